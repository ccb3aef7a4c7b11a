# shellcheck shell=sh
# wait_for_commands TARGET: fails if a command did. It only watches, because a second start would
# run a failed command again. It gives up on commands that are themselves waiting for cloud-init,
# by their order or in a `systemctl start`, since that would never end.
# shellcheck disable=SC2046,SC2086 # One word for each unit.
wait_for_commands() {
  set -f
  units=$(systemctl show --value -p Wants "$1")
  ! follows_cloud_init "$1" || return 0
  while [ -n "$(systemctl show --value -p Job "$1")" ]; do
    ! follows_cloud_init $(systemctl status --full --lines=0 $units | while read -r line; do
      case $line in *systemctl\ *start* | *systemctl\ *--now*) printf '%s\n' "${line#*systemctl }" ;; esac
    done) || return 0
    sleep 0.5
  done
  ! systemctl is-failed --quiet $units || { systemctl list-units --failed $units >&2; false; }
}

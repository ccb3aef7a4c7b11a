# shellcheck shell=sh
# wait_for_commands TARGET: fails if a command did. It only watches, because a second start would
# run a failed command again.
wait_for_commands() {
  while [ -n "$(systemctl show --value -p Job "$1")" ]; do sleep 0.5; done
  failed=$(systemctl list-units --failed --plain --no-legend 'firstboot-command-*')
  [ -z "$failed" ] || { printf '%s\nSee journalctl --unit for the output.\n' "$failed" >&2; false; }
}

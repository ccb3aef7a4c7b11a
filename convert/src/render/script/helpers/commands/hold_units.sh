# shellcheck shell=sh
# hold_units UNIT...: an image that was made from another instance has these enabled already. Calls off
# their start, so that they wait for this instance's setup.
# shellcheck disable=SC2086 # One word for each unit.
hold_units() {
  [ -d /var/lib/firstboot ] || return 0
  for unit; do
    case $unit in firstboot-commands.target)
      rm -f "/etc/systemd/system/multi-user.target.wants/$unit"
      unit="$unit $(systemctl show --value -p Wants "$unit")" ;;
    esac
    systemctl stop --no-block -- $unit || true
  done
}

# shellcheck shell=sh
# wait_for_units UNIT...: until each has started or failed, unless it is waiting for cloud-init.
wait_for_units() {
  for name; do
    while [ -n "$(systemctl show --value -p Job -- "$name")" ] && ! follows_cloud_init "$name"; do sleep 0.2; done
  done
}

# shellcheck shell=sh
# follows_cloud_init UNIT: whether its start is held up, however indirectly, by cloud-init's last
# stage. On some images `multi-user.target` is.
# shellcheck disable=SC2046 # One word for each unit.
follows_cloud_init() {
  seen=
  while [ $# != 0 ]; do
    unit=$1 && shift
    case $seen in *" $unit "*) continue ;; esac
    seen="$seen $unit "
    [ "$unit" != cloud-final.service ] || return 0
    [ -n "$(systemctl show --value -p Job -- "$unit" 2>/dev/null)" ] || continue
    set -- "$@" $(systemctl show --value -p After -- "$unit")
  done
  false
}

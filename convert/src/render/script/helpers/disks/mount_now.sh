# shellcheck shell=sh
# mount_now WHAT WHERE TYPE OPTIONS: as systemd would, which also makes the source of a bind mount.
mount_now() {
  case $1 in
  /dev/*) wait_for_device "$1" || return ;;
  //*) ;;
  /*) [ -e "$1" ] || mkdir -pZ "$1" ;;
  esac
  [ -e "$2" ] || mkdir -pZ "$2"
  mountpoint -q "$2" || mount -t "$3" -o "$4" -- "$1" "$2"
}

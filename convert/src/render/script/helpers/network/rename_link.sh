# shellcheck shell=sh
# rename_link MAC NAME: does in this boot what udev does in the later ones. A card that has the name makes way.
# Old kernels rename no link that is up.
rename_link() {
  old=$(links_of "$1" | head -n 1)
  [ "${old:-$2}" != "$2" ] || return 0
  [ ! -e "/sys/class/net/$2" ] || set -- "$2" "was$(cat "/sys/class/net/$2/ifindex")" "$old" "$2"
  [ $# = 4 ] || set -- "$old" "$2"
  while [ $# != 0 ]; do
    ip link set dev "$1" down
    ip link set dev "$1" name "$2" || ip link set dev "$1" up
    shift 2
  done
}

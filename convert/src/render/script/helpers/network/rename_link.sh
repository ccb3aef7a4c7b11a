# shellcheck shell=sh
# rename_link MAC NAME: does in this boot what udev does in the later ones. Old kernels rename no link that is up.
rename_link() {
  old=$(links_of "$1" | head -n 1)
  [ "${old:-$2}" = "$2" ] || { ip link set dev "$old" down && ip link set dev "$old" name "$2"; }
}

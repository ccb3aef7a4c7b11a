# shellcheck shell=sh
# links_of WANTED...: prints the links that have these names, match these patterns, or are cards with these MAC addresses.
# A VLAN, a bond or a bridge takes its card's address, but has a DEVTYPE.
links_of() {
  for wanted; do
    for link in /sys/class/net/*/; do
      name=$(basename "$link")
      # shellcheck disable=SC2254
      case $name in
        $wanted) echo "$name" ;;
        *) ! grep -qxF "$wanted" "$link/address" || grep -q ^DEVTYPE= "$link/uevent" || echo "$name" ;;
      esac
    done
  done
}

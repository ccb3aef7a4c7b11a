# shellcheck shell=sh
# connect FILE...: activates NetworkManager's profiles, which it would not prefer to those that are
# active. Ports come last, since a bridge or bond drops them when it is activated.
connect() {
  nmcli connection reload || return 0
  for ports in 0 1; do
    for file; do
      [ "$(grep -Ecim1 '^(master|controller|bridge) *=' "$file")" != $ports ] ||
        grep -Eqi '^(autoconnect|onboot) *= *"?(false|no|0)' "$file" ||
        nmcli connection up filename "$file" || true
    done
  done
}

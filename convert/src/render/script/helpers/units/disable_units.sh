# shellcheck shell=sh
# disable_units UNIT...: also calls off their start in this boot. As for Ignition, a unit that the
# image lacks is no failure.
disable_units() {
  for unit; do systemctl disable -- "$unit" || true; done
  for unit; do is_wanted "$unit" || systemctl stop --no-block -- "$unit" || true; done
}

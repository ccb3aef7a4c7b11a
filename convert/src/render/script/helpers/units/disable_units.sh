# shellcheck shell=sh
# disable_units UNIT...: also calls off their start in this boot, and that of every unit that lost a
# link: an alias's unit, a template's instances and `Also=`. As for Ignition, a unit that the image
# lacks is no failure.
disable_units() {
  links=$(find /etc/systemd/system -mindepth 2 -type l)
  for unit; do systemctl disable --no-reload -- "$unit" || true; done
  systemctl daemon-reload
  for link in "$@" $links; do
    [ -L "$link" ] || is_wanted "${link##*/}" || systemctl stop --no-block -- "${link##*/}" || true
  done
}

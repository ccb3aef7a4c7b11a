# shellcheck shell=sh
# mask_units UNIT...: also calls off their start in this boot. `systemctl mask` would not replace a file.
mask_units() {
  for unit; do ln -sfT /dev/null "/etc/systemd/system/$unit"; done
  systemctl daemon-reload
  systemctl stop --no-block -- "$@" || true
}

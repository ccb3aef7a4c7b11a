# shellcheck shell=sh
# enable_units UNIT...: leaves in $enabled every unit that got a link, `Also=` and default instances
# included. As for Ignition, a unit that the image lacks is no failure.
# shellcheck disable=SC2034 # start_units reads it.
enable_units() {
  before=$(printf '%s\n' /etc/systemd/system/*/*)
  for unit; do SYSTEMCTL_SKIP_SYSV=1 systemctl enable --no-reload -- "$unit" || true; done
  enabled=$(printf '%s\n' "$before" "$before" /etc/systemd/system/*/* | LC_ALL=C sort | uniq -u | sed 's,.*/,,')
}

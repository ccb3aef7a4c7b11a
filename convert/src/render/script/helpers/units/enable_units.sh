# shellcheck shell=sh
# enable_units UNIT...: leaves in $enabled every unit that got a link, `Also=` and default instances
# included. As for Ignition, a unit that the image lacks is no failure.
enable_units() {
  before=$(printf ' %s ' /etc/systemd/system/*/*)
  for unit; do SYSTEMCTL_SKIP_SYSV=1 systemctl enable --no-reload -- "$unit" || true; done
  for link in /etc/systemd/system/*/*; do
    case $before in *" $link "*) ;; *) enabled="$enabled ${link##*/}" ;; esac
  done
}

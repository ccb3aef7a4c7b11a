# shellcheck shell=sh
# start_units UNIT...: starts those units, and those in $enabled, that the boot would have started
# had they been there from its beginning. Restarts those in $changed that it did start.
# A gate holds them all until every job is queued, so that `After=` is kept. Nothing here waits for
# a unit, since a unit may be waiting for cloud-init.
# shellcheck disable=SC2154 # The caller sets the two variables.
start_units() {
  stale=$(for unit in $changed; do ! is_started "$unit" || printf '%s\n' "$unit"; done)
  {
    printf '%s\n' '[Service]' Type=oneshot 'ExecStart=-/bin/sleep infinity' '[Unit]' DefaultDependencies=no
    for unit in "$@" $enabled; do
      printf 'Before=%s\n' "$unit"
      is_started "$unit" || ! { [ "$unit" = default.target ] || is_wanted "$unit"; } || printf 'Wants=%s\n' "$unit"
    done
  } >/run/systemd/system/firstboot-gate.service
  systemctl start --no-block firstboot-gate.service
  for unit in $stale; do systemctl restart --no-block -- "$unit" || true; done
  systemctl stop firstboot-gate.service
}

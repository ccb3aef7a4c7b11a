# shellcheck shell=sh
# start_units UNIT...: starts those units, and those in $enabled, that the boot would have started
# had they been there from its beginning. Restarts those in $changed that it did start.
# A gate holds them all until every job is queued, so that `After=` is kept. Nothing here waits for
# a unit, since a unit may be waiting for cloud-init.
# shellcheck disable=SC2154 # The caller sets the two variables.
start_units() {
  wanted='' stale=''
  for unit in "$@" $enabled; do
    if ! is_started "$unit" && is_wanted "$unit"; then wanted="$wanted $unit"; fi
  done
  for unit in $changed; do
    if is_started "$unit"; then stale="$stale $unit"; fi
  done
  printf '%s\n' '[Unit]' DefaultDependencies=no "Wants=$wanted" "Before=$* $enabled" \
    '[Service]' Type=oneshot 'ExecStart=-/bin/sleep infinity' >/run/systemd/system/firstboot-gate.service
  systemctl start --no-block firstboot-gate.service
  for unit in $stale; do systemctl restart --no-block -- "$unit" || true; done
  systemctl stop firstboot-gate.service
}

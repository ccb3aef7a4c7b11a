# shellcheck shell=sh
# preset_units PATTERN...: enables those units as the presets say. The units in $disabled have a rule
# where Ignition would have put it.
# shellcheck disable=SC2154,SC2086 # The caller sets the variable, with one word for each unit.
preset_units() {
  mkdir -p /run/systemd/system-preset
  for unit in $disabled; do printf 'disable %s\n' "$unit"; done >/run/systemd/system-preset/20-ignition.preset
  systemctl list-unit-files --no-legend -- "$@" | while read -r unit _; do
    systemctl preset --preset-mode=enable-only --no-reload -- "$unit" || true
  done
}

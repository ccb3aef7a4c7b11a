//! Preset files, which tell a first boot which units to enable.

use super::is_read_from;

/// The preset in which Ignition enables and disables units. One whose name sorts before it wins.
pub(crate) const IGNITIONS_PRESET: &str = "20-ignition.preset";

pub(crate) fn is_preset(path: &str) -> bool {
    is_read_from(path, "systemd/system-preset", ".preset")
}

/// The verb of each rule in a preset, with the pattern of the units that it is about.
pub(crate) fn preset_rules(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let rules =
        text.lines().map(str::split_whitespace).filter_map(|mut it| it.next().zip(it.next()));
    rules.filter(|(verb, _)| ["enable", "disable", "ignore"].contains(verb))
}

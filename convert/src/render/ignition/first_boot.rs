//! Ignition enables and disables units by a preset, which systemd applies only at a first boot, and
//! only if no earlier preset names the unit.

use std::collections::HashMap;

use ignition_types::Config;

use crate::Engine;
use crate::native::reserved::is_own_unit;
use crate::render::catch_up::{IGNITIONS_PRESET, preset_rules};
use crate::render::plan::replacement::{Replacement, is_for};
use crate::render::plan::{Entries, Report};
use crate::target::paths::MACHINE_ID;

/// Each unit is held against at most this many patterns. Any further one is taken to match.
const MAX_PATTERNS: usize = 100;

/// Refuses what would keep systemd from enabling and disabling the units of `config`.
pub(crate) fn check(config: &Config, machine: Entries<'_>, findings: &Report) {
    let units = config.systemd.units.iter().filter_map(|it| Some((it.name.as_str(), it.enabled?)));
    // A file that was written for Ignition may do as it likes with its author's units.
    let concerns = |file: &Replacement, unit: &str| {
        is_own_unit(unit) || !is_for(Engine::Ignition, file.method)
    };
    let refuse = |file: &Replacement, why: &str, unit: &str, help: &'static str| {
        let message = format!("{why}, so Ignition could not enable or disable `{unit}`");
        findings.contradiction(file.at.clone(), message, help);
    };

    let files = config.storage.files.iter().map(|it| it.path.as_str());
    let mut paths = files.chain(config.storage.links.iter().map(|it| it.path.as_str()));
    if paths.any(|path| path == MACHINE_ID) {
        let appended = || machine.files.iter().position(|it| it.path.as_str() == MACHINE_ID);
        let file = Replacement::find(machine, MACHINE_ID)
            .or_else(|| Some(Replacement::of_file(machine, appended()?)));
        if let Some(file) = file
            && let Some((unit, _)) = units.clone().find(|(unit, _)| concerns(&file, unit))
        {
            refuse(
                &file,
                "with this file systemd sees no first boot",
                unit,
                "give the ID as the content of a file in a model file, or write it in a command",
            );
        }
    }

    let presets = early_presets(machine);
    if presets.is_empty() {
        return;
    }
    let rules = Rules::of(&presets);
    for (unit, enabled) in units {
        if let Some(file) = rules.against(unit, enabled).filter(|file| concerns(file, unit)) {
            return refuse(
                file,
                "this preset comes before Ignition's own",
                unit,
                "give it a name that sorts after `20-ignition.preset`",
            );
        }
    }
}

/// The machine's presets that systemd reads before Ignition's, in that order.
fn early_presets(machine: Entries<'_>) -> Vec<Replacement> {
    let names = machine.files.iter().enumerate().filter_map(|(index, file)| {
        let path = Some(&file.path).filter(|path| path.ends_with(".preset"))?;
        let (_, name) = path.rsplit_once("/systemd/system-preset/")?;
        (name <= IGNITIONS_PRESET).then_some((name, index))
    });
    let mut names = Vec::from_iter(names);
    names.sort_unstable();
    names.into_iter().map(|(_, index)| Replacement::of_file(machine, index)).collect()
}

/// A line of a preset: its place among all lines, its verb, and its file.
type Rule<'p> = (usize, &'p str, &'p Replacement);

#[derive(Default)]
struct Rules<'p> {
    names: HashMap<&'p str, Rule<'p>>,
    patterns: Vec<(&'p str, Rule<'p>)>,
}

impl<'p> Rules<'p> {
    fn of(presets: &'p [Replacement]) -> Self {
        let lines = presets.iter().flat_map(|file| {
            // A file that is downloaded may say anything.
            preset_rules(file.text.as_deref().unwrap_or("ignore *")).map(move |rule| (rule, file))
        });
        let mut rules = Self::default();
        for (place, ((verb, name), file)) in lines.enumerate() {
            if !name.contains(['*', '?', '[']) {
                rules.names.entry(name).or_insert((place, verb, file));
            } else if rules.patterns.len() < MAX_PATTERNS {
                rules.patterns.push((name, (place, verb, file)));
            } else {
                rules.patterns.push(("*", (place, "ignore", file)));
                break;
            }
        }
        rules
    }

    /// The file whose rule decides otherwise about `unit`.
    fn against(&self, unit: &str, enabled: bool) -> Option<&'p Replacement> {
        let pattern = self.patterns.iter().find(|(pattern, _)| may_match(pattern, unit));
        let rules = pattern.map(|(_, rule)| rule).into_iter().chain(self.names.get(unit));
        let &(_, verb, file) = rules.min_by_key(|(place, ..)| *place)?;
        (verb != if enabled { "enable" } else { "disable" }).then_some(file)
    }
}

/// Whether `name` has the pattern's literal pieces in order, with anything in place of a wildcard.
fn may_match(pattern: &str, name: &str) -> bool {
    let open = pattern.split_once('[').map(|(start, _)| format!("{start}*"));
    let mut pieces = open.as_deref().unwrap_or(pattern).split(['*', '?']);
    let (first, last) = (pieces.next().unwrap_or_default(), pieces.next_back().unwrap_or_default());
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

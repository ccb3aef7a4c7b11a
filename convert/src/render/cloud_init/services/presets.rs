//! Preset files, which systemd applies on its first boot before cloud-init has written them.

use std::collections::BTreeSet;

use bootstrap_document::path;

use super::names;
use crate::render::catch_up::{IGNITIONS_PRESET, is_preset, preset_rules, written_units};
use crate::render::plan::{Plan, lossy_text};
use crate::render::script::{Helper, Script};

/// Adds the lines that enable what the machine's presets name, and tells whether there are any.
pub(super) fn add(plan: &Plan<'_>, script: &mut Script) -> bool {
    let machine = plan.machine;
    let refuse = |at, message: &str| {
        plan.findings.unsupported(at, message.to_owned(), "set `enabled` on each unit instead")
    };
    for (index, _) in machine.links.iter().enumerate().filter(|(_, it)| is_preset(&it.path)) {
        refuse(path!["links", index], UNKNOWN);
    }
    let files = machine.files.iter().enumerate();
    let presets: Vec<_> =
        files.filter(|(_, it)| is_preset(&it.path) && !it.method.is_plain()).collect();
    if presets.is_empty() {
        return false;
    }
    let enabled: BTreeSet<_> = names(plan, |unit| unit.enabled == Some(true)).collect();
    let disabled: BTreeSet<_> = names(plan, |unit| unit.enabled == Some(false)).collect();
    let own = written_units(plan);

    let mut patterns = BTreeSet::new();
    for (index, file) in presets {
        let Some(text) = lossy_text(file).ok().filter(|_| file.metadata.is_empty()) else {
            refuse(path!["files", index], UNKNOWN);
            continue;
        };
        let mut problem = None;
        let outranks_ignition = file.path.rsplit('/').next() < Some(IGNITIONS_PRESET);
        for (verb, pattern) in preset_rules(&text).filter(|(verb, _)| *verb != "ignore") {
            let enables = verb == "enable";
            let opposite = if enables { &disabled } else { &enabled };
            if let Some(unit) = first_match(pattern, opposite).filter(|_| outranks_ignition) {
                problem.get_or_insert_with(|| {
                    format!("this preset may overrule `enabled` of `{unit}`")
                });
            } else if enables {
                patterns.insert(pattern.to_owned());
            } else if !own.contains(pattern) && !disabled.contains(pattern) {
                problem.get_or_insert_with(|| DISABLES.into());
            }
        }
        problem.iter().for_each(|message| refuse(path!["files", index], message));
    }
    if !patterns.is_empty() {
        script.assign("disabled", &Vec::from_iter(disabled).join(" "));
    }
    script.call(Helper::PRESET_UNITS, &patterns);
    !patterns.is_empty()
}

const UNKNOWN: &str = "cloud-init can apply a preset only if its text is given here";
const DISABLES: &str = "a preset cannot disable the image's units under cloud-init, which writes it after they are enabled";

/// The first of `names` that the pattern may match, judged by what precedes its first wildcard.
fn first_match<'n>(pattern: &'n str, names: &BTreeSet<&'n str>) -> Option<&'n str> {
    match pattern.split_once(['*', '?', '[']) {
        Some((start, _)) => names.range(start..).next().copied().filter(|it| it.starts_with(start)),
        None => names.get(pattern).copied(),
    }
}

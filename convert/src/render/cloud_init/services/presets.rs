//! Preset files, which systemd applies on its first boot before cloud-init has written them.

use std::collections::BTreeSet;

use bootstrap_document::{Finding, Findings, path};

use super::names;
use crate::render::catch_up::{IGNITIONS_PRESET, is_preset, preset_rules, written_units};
use crate::render::plan::{Plan, lossy_text};
use crate::render::script::{Helper, Script};
use crate::render::unsupported;

/// Adds the lines that enable what the machine's presets name, and tells whether there are any.
pub(super) fn add(plan: &Plan<'_>, script: &mut Script, findings: &mut Findings) -> bool {
    let machine = plan.machine;
    for (index, _) in machine.links.iter().enumerate().filter(|(_, it)| is_preset(&it.path)) {
        findings.push(refusal(path!["links", index], UNKNOWN.into()));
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
            findings.push(refusal(path!["files", index], UNKNOWN.into()));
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
        findings.extend(problem.map(|message| refusal(path!["files", index], message)));
    }
    if !patterns.is_empty() {
        script.assign("disabled", &Vec::from_iter(disabled).join(" "));
    }
    script.call(Helper::PRESET_UNITS, &patterns);
    !patterns.is_empty()
}

const UNKNOWN: &str = "cloud-init can apply a preset only if its text is given here";
const DISABLES: &str = "a preset cannot disable the image's units under cloud-init, which writes it after they are enabled";

fn refusal(at: bootstrap_document::Path, message: String) -> Finding {
    unsupported(at, message, "set `enabled` on each unit instead")
}

/// The first of `names` that the pattern may match, judged by what precedes its first wildcard.
fn first_match<'n>(pattern: &'n str, names: &BTreeSet<&'n str>) -> Option<&'n str> {
    match pattern.split_once(['*', '?', '[']) {
        Some((start, _)) => names.range(start..).next().copied().filter(|it| it.starts_with(start)),
        None => names.get(pattern).copied(),
    }
}

//! Preset files, which systemd applies on its first boot before cloud-init has written them.

use std::collections::BTreeSet;

use bootstrap_document::{Finding, Findings, code, path};

use super::names;
use crate::render::catch_up::{UnitFile, is_preset, known_text};
use crate::render::plan::Plan;
use crate::render::script::{Helper, Script};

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
    let in_files = machine.files.iter().filter_map(|file| Some(UnitFile::at(&file.path)?.name));
    let own: BTreeSet<_> = names(plan, |unit| unit.contents.is_some()).chain(in_files).collect();

    let mut patterns = BTreeSet::new();
    for (index, file) in presets {
        let Some(text) = known_text(file).filter(|_| file.metadata.is_empty()) else {
            findings.push(refusal(path!["files", index], UNKNOWN.into()));
            continue;
        };
        let mut problem = None;
        for (enables, pattern) in text.lines().filter_map(rule) {
            let opposite = if enables { &disabled } else { &enabled };
            if let Some(unit) =
                first_match(pattern, opposite).filter(|_| outranks_ignition(&file.path))
            {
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
    Finding::error(code::UNSUPPORTED, at, message).help("set `enabled` on each unit instead")
}

/// Whether the rules of the preset at `path` win over those that Ignition writes for `enabled`.
fn outranks_ignition(path: &str) -> bool {
    path.rsplit('/').next() < Some("20-ignition.preset")
}

/// Whether a line enables or disables, and the pattern of the units that it is about.
fn rule(line: &str) -> Option<(bool, &str)> {
    let mut words = line.split_whitespace();
    match words.next()? {
        "enable" => Some((true, words.next()?)),
        "disable" => Some((false, words.next()?)),
        _ => None,
    }
}

/// The first of `names` that the pattern may match, judged by what precedes its first wildcard.
fn first_match<'n>(pattern: &'n str, names: &BTreeSet<&'n str>) -> Option<&'n str> {
    match pattern.split_once(['*', '?', '[']) {
        Some((start, _)) => names.range(start..).next().copied().filter(|it| it.starts_with(start)),
        None => names.get(pattern).copied(),
    }
}

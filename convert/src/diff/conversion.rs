//! Comparing inputs of which one may have been rendered from the other.
//!
//! Rendering keeps the machine but not its wording: a setting is translated for the other engine, or
//! becomes a file, or a command loses its name. So the two are also compared as a target has them.

use bootstrap_document::{Finding, Path};
use bootstrap_model::{Machine, Ntp};

use super::Diff;
use crate::canonical::carried;
use crate::import::Side;
use crate::{Input, Os, Pack, Platform, ReadOptions, Target, canonical_for};

/// The clearest of the comparisons, and a warning if it holds only on some systems.
pub(super) fn closest(sides: &[Side<'_>; 2], given: Option<&Target>) -> (Diff, Option<Finding>) {
    let mut engines: Vec<_> = sides.iter().rev().filter_map(|side| side.format.engine()).collect();
    engines.dedup();
    let targets = match given {
        Some(target) => vec![target.clone()],
        None => engines.into_iter().map(Target::new).collect(),
    };
    let mut best = Diff::between(sides[0].input.machine(), sides[1].input.machine());
    for target in &targets {
        if !best.is_empty() {
            best = clearer(best, on(sides, target));
        }
    }
    let mut doubt = None;
    for target in targets.iter().filter(|target| target.os.is_none()) {
        if let Some(better) = (!best.is_empty()).then(|| on_some_system(sides, target))
            && let Some(better) = better.filter(|(found, _)| obscurity(found) < obscurity(&best))
        {
            (best, doubt) = better;
        }
    }
    (best, doubt)
}

/// The comparison on those systems of the engine where the least differs.
fn on_some_system(sides: &[Side<'_>; 2], target: &Target) -> Option<(Diff, Option<Finding>)> {
    let systems = Os::ALL.iter().filter(|os| os.has_engine(target.engine));
    let compare = |os: &Os| {
        let target = target.clone().os(os.clone());
        // Between two inputs of one kind, nothing less than the very bytes suggests a system.
        let is_likely = is_translated(sides, &target) || is_output(sides, &target);
        is_likely.then(|| (os.name, on(sides, &target)))
    };
    let mut found: Vec<_> = systems.clone().filter_map(compare).collect();
    let least = found.iter().map(|(_, diff)| obscurity(diff)).min()?;
    found.retain(|(_, diff)| obscurity(diff) == least);
    let names: Vec<_> = found.iter().map(|(name, _)| *name).collect();
    let message = format!("compared as on {}, where they differ least", names.join(" or "));
    let doubt =
        Finding::warning("needs-os", Path::root(), message).help("name the system with `--os`");
    Some((found.swap_remove(0).1, (names.len() < systems.count()).then_some(doubt)))
}

/// Whether just one of the inputs is ready for the target's engine.
fn is_translated(sides: &[Side<'_>; 2], target: &Target) -> bool {
    sides.iter().filter(|side| side.format.engine() == Some(target.engine)).count() == 1
}

fn is_output(sides: &[Side<'_>; 2], target: &Target) -> bool {
    [(0, 1), (1, 0)].into_iter().any(|(source, output)| {
        let outputs = outputs(&sides[source].input, target);
        outputs.iter().any(|(_, bytes)| bytes == sides[output].bytes)
    })
}

fn on(sides: &[Side<'_>; 2], target: &Target) -> Diff {
    let forms = sides.each_ref().map(|side| canonical_for(side.input.machine(), target));
    let mut best = Diff::of_canonical(forms[0].clone(), forms[1].clone());
    // Not all of an output can be read as what it was made for, but it always reads as itself.
    for (source, output) in [(0, 1), (1, 0)] {
        if best.is_empty() || sides[output].format.engine() != Some(target.engine) {
            continue;
        }
        for (target, user_data) in outputs(&sides[source].input, target) {
            let Ok(back) = Input::read(&user_data, &ReadOptions::new()) else { continue };
            let mut pair =
                [&back, &sides[output].input].map(|it| canonical_for(it.machine(), &target));
            pair.rotate_left(source);
            let [before, after] = pair;
            let found = Diff::of_canonical(before, after);
            // Between two inputs of one engine, what they say themselves is the clearest.
            if found.is_empty() || is_translated(sides, &target) {
                best = clearer(best, found);
            }
        }
    }
    best
}

/// What an input renders as: on each platform too, if that may matter and none is named.
fn outputs(input: &Input<'_>, target: &Target) -> Vec<(Target, Vec<u8>)> {
    let mut targets = vec![target.clone()];
    if target.platform.is_none() && depends_on_platform(&carried(input.machine(), target)) {
        targets.extend(Platform::ALL.iter().map(|it| target.clone().platform(it.clone())));
    }
    let mut outputs: Vec<(_, Vec<u8>)> = Vec::new();
    for target in targets.into_iter().map(|it| it.pack(Pack::Never).kept_elsewhere()) {
        let bytes = input.render(&target).ok().map(|rendered| rendered.value.into_bytes());
        let new = bytes.filter(|bytes| outputs.iter().all(|(_, earlier)| earlier != bytes));
        outputs.extend(new.map(|bytes| (target, bytes)));
    }
    outputs
}

fn depends_on_platform(machine: &Machine) -> bool {
    machine.ntp != Ntp::new() || machine.has_references()
}

fn clearer(first: Diff, second: Diff) -> Diff {
    if obscurity(&second) < obscurity(&first) { second } else { first }
}

/// Differences in an engine's own terms say less than those in the model's.
fn obscurity(diff: &Diff) -> (usize, usize) {
    (diff.changes.iter().filter(|it| it.place.starts_with("native")).count(), diff.changes.len())
}

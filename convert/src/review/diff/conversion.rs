//! Comparing inputs of which one may have been rendered from the other.
//!
//! Rendering keeps the machine but not its wording: a setting is translated for the other engine, or
//! a command loses its name. So the two are also compared as a target has them.

use bootstrap_document::{Finding, Path, code};
use bootstrap_model::Machine;

use super::{Diff, methods};
use crate::pipeline::{Side, Verdict, completed};
use crate::{Input, Os, Pack, ReadOptions, Target, canonical_for};

/// The clearest of the comparisons, and a warning if it holds only on some systems.
pub(super) fn closest(sides: &[Side<'_>; 2], given: Option<&Target>) -> (Diff, Option<Finding>) {
    let mut best = Diff::between(machine(&sides[0]), machine(&sides[1]));
    let mut doubt = None;
    for (target, is_known) in targets(sides, given) {
        if !best.is_empty() {
            best = clearer(best, on(sides, &target));
        }
        let is_open = !is_known && target.os.is_none();
        if let Some(better) = (is_open && !best.is_empty()).then(|| on_some_system(sides, &target))
            && let Some(better) = better.filter(|(found, _)| score(found) < score(&best))
        {
            (best, doubt) = better;
        }
    }
    (best, doubt)
}

/// An input's machine. Helpers of an earlier release would bury every real difference, so a stale
/// receipt counts here. Reading has warned that they were not checked.
fn machine<'s>(side: &'s Side<'_>) -> &'s Machine {
    match side.input.receipts().next() {
        Some(Verdict::Stale(_, machine)) => machine,
        _ => side.input.machine(),
    }
}

/// The targets to compare on, and whether a receipt has told each.
fn targets(sides: &[Side<'_>; 2], given: Option<&Target>) -> Vec<(Target, bool)> {
    let mut targets = Vec::new();
    for side in sides.iter().rev() {
        let Some(mut target) = given.cloned().or(side.format.engine().map(Target::new)) else {
            continue;
        };
        let told = side.input.receipts().find_map(Verdict::target);
        let told = told.filter(|told| told.engine == target.engine);
        if let Some(told) = told {
            target = completed(&target, told);
        }
        targets.push((target, told.is_some()));
    }
    targets.dedup();
    targets
}

/// The comparison on those systems of the engine where the least differs. Output without a receipt
/// can still depend on its system, as when a group that the system has is left out.
fn on_some_system(sides: &[Side<'_>; 2], target: &Target) -> Option<(Diff, Option<Finding>)> {
    let systems = Os::ALL.iter().filter(|os| os.has_engine(target.engine));
    let compare = |os: &Os| {
        let target = target.clone().os(os.clone());
        // Between two inputs of one kind, nothing less than the very bytes suggests a system.
        let is_likely = is_translated(sides, &target) || is_output(sides, &target);
        is_likely.then(|| (os.name, on(sides, &target)))
    };
    let mut found: Vec<_> = systems.clone().filter_map(compare).collect();
    let least = found.iter().map(|(_, diff)| score(diff)).min()?;
    found.retain(|(_, diff)| score(diff) == least);
    let names: Vec<_> = found.iter().map(|(name, _)| *name).collect();
    let message = format!("compared as on {}, where they differ least", names.join(" or "));
    let doubt =
        Finding::warning(code::NEEDS_OS, Path::root(), message).help("name the system with `--os`");
    Some((found.swap_remove(0).1, (names.len() < systems.count()).then_some(doubt)))
}

/// Whether just one of the inputs is ready for the target's engine.
fn is_translated(sides: &[Side<'_>; 2], target: &Target) -> bool {
    sides.iter().filter(|side| side.format.engine() == Some(target.engine)).count() == 1
}

fn is_output(sides: &[Side<'_>; 2], target: &Target) -> bool {
    [(0, 1), (1, 0)].into_iter().any(|(source, output)| {
        is_as_it_stands(&sides[output], target)
            && sides[source]
                .input
                .render(target)
                .is_ok_and(|it| it.value.as_bytes() == sides[output].bytes)
    })
}

/// Whether an input is user-data for the target's engine, and no receipt says what its machine is.
fn is_as_it_stands(side: &Side<'_>, target: &Target) -> bool {
    let has_receipt = side.input.receipts().any(|it| !matches!(it, Verdict::Invalid(_)));
    side.format.engine() == Some(target.engine) && !has_receipt
}

fn on(sides: &[Side<'_>; 2], target: &Target) -> Diff {
    let form = |machine: &Machine| methods::restored(canonical_for(machine, target), machine);
    let [before, after] = sides.each_ref().map(|side| form(machine(side)));
    let mut best = Diff::of_canonical(before, after, Some(target.engine));
    // Such an input is compared with what the other renders as, read in the same way.
    for (source, output) in [(0, 1), (1, 0)] {
        if best.is_empty() || !is_as_it_stands(&sides[output], target) {
            continue;
        }
        let Some(back) = as_it_would_stand(machine(&sides[source]), target) else { continue };
        let mut pair = [&back, sides[output].input.machine()].map(form);
        pair.rotate_left(source);
        let [before, after] = pair;
        let found = Diff::of_canonical(before, after, Some(target.engine));
        // Between two inputs of one engine, what they say themselves is the clearest.
        if found.is_empty() || !is_as_it_stands(&sides[source], target) {
            best = clearer(best, found);
        }
    }
    best
}

/// The user-data for a machine, read without regard to its receipt.
fn as_it_would_stand(machine: &Machine, target: &Target) -> Option<Machine> {
    let target = target.clone().pack(Pack::Never).kept_elsewhere();
    let user_data = crate::render(machine, &target).ok()?.value;
    let options = ReadOptions { ignores_receipts: true, ..ReadOptions::new() };
    Input::read(user_data.as_bytes(), &options).ok().map(Input::into_machine)
}

fn clearer(first: Diff, second: Diff) -> Diff {
    if score(&second) < score(&first) { second } else { first }
}

/// Lower is clearer. Differences in an engine's own terms say less than those in the model's.
fn score(diff: &Diff) -> (usize, usize) {
    (diff.changes.iter().filter(|it| it.place.starts_with("native")).count(), diff.changes.len())
}

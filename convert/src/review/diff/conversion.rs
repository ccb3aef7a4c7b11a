//! Comparing inputs of which one may have been rendered from the other.
//!
//! Rendering keeps the machine but not its wording: a setting is translated for the other engine, or
//! a command loses its name. So the two are also compared as a target has them.

use bootstrap_model::Machine;

use super::{Diff, methods};
use crate::pipeline::Verdict;
use crate::{Input, Pack, ReadOptions, Target, canonical_for};

/// The shortest comparison: of the machines as they were read, or as one of the targets has them.
pub(super) fn compare(inputs: &[Input<'_>; 2], given: Option<&Target>) -> Diff {
    let machines = inputs.each_ref().map(machine);
    let mut best = Diff::between(machines[0], machines[1]);
    for target in targets(inputs, given) {
        if best.is_empty() {
            break;
        }
        best = shorter(best, on_target(machines, &target));
        // User-data without a receipt that counts is compared with what the other input renders as.
        let is_literal = inputs.each_ref().map(|input| is_read_literally(input, &target));
        for (source, output) in [(0, 1), (1, 0)] {
            if best.is_empty() || !is_literal[output] {
                continue;
            }
            let Some(rendered) = render_and_read(machines[source], &target) else { continue };
            let mut pair = machines;
            pair[source] = &rendered;
            let found = on_target(pair, &target);
            // Two configs for one engine are best compared in their own words.
            if found.is_empty() || !is_literal[source] {
                best = shorter(best, found);
            }
        }
    }
    best
}

/// An input's machine. Helpers of an earlier release would bury every real difference, so a stale
/// receipt counts here. Reading has warned that they were not checked.
fn machine<'i>(input: &'i Input<'_>) -> &'i Machine {
    match input.receipts().next() {
        Some(Verdict::Stale(_, machine)) => machine,
        _ => input.machine(),
    }
}

/// For each input, the given target or else the engine that reads it, completed by its receipt.
fn targets(inputs: &[Input<'_>; 2], given: Option<&Target>) -> Vec<Target> {
    let mut targets: Vec<_> = inputs.iter().rev().filter_map(|it| it.compared_on(given)).collect();
    targets.dedup();
    targets
}

/// Whether an input is user-data for the target's engine, and no receipt says what its machine is.
fn is_read_literally(input: &Input<'_>, target: &Target) -> bool {
    let has_receipt = input.receipts().any(|it| !matches!(it, Verdict::Invalid(_)));
    input.formats[0].engine() == Some(target.engine) && !has_receipt
}

fn on_target(machines: [&Machine; 2], target: &Target) -> Diff {
    let [before, after] = machines.map(|it| methods::restore(canonical_for(it, target), it));
    Diff::of_canonical(before, after, Some(target.engine))
}

/// The user-data for a machine, read without regard to its receipt.
fn render_and_read(machine: &Machine, target: &Target) -> Option<Machine> {
    let target = target.clone().pack(Pack::Never).kept_elsewhere();
    let user_data = crate::render(machine, &target).ok()?.value;
    let options = ReadOptions { ignores_receipts: true, ..ReadOptions::new() };
    Input::read(user_data.as_bytes(), &options).ok().map(Input::into_machine)
}

/// Differences in an engine's own terms say less than those in the model's, so they count first.
fn shorter(first: Diff, second: Diff) -> Diff {
    std::cmp::min_by_key(first, second, |diff| {
        let native = diff.changes.iter().filter(|change| change.place().starts_with("native"));
        (native.count(), diff.changes.len())
    })
}

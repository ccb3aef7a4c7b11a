//! Units that are ordered after each other, of which systemd drops one.

use bootstrap_document::{Finding, Findings, Severity, code};

use super::fragment::warning;
use super::install::triggered_by;
use super::order::{Edge, Order};

/// How many units of a cycle a message names.
const NAMED: usize = 8;

#[derive(Clone, Copy)]
enum State {
    New,
    /// On the path, at this depth.
    Open(usize),
    Done,
}

pub(super) fn check(order: &Order<'_, '_, '_>, found: &mut Findings) {
    if order.context.units.is_empty() {
        return;
    }
    // A later start finds the standard targets reached, so only the machine's own units have jobs then.
    let requests = order.context.requests.iter().filter(|it| it.starts).flat_map(|it| &it.units);
    let triggers = order.context.units.iter().zip(&order.at_boot).filter(|(_, is_on)| **is_on);
    let triggered = triggers.filter_map(|(unit, _)| order.node(&triggered_by(unit)?));
    let later = order
        .pulled_in(requests.filter_map(|(name, _)| order.node(name)).chain(triggered).collect());
    let mut is_reported = vec![false; order.len()];
    search(order, |node| order.at_boot[node], &mut is_reported, found);
    let is_own = |node: usize| order.unit(node).is_some_and(|it| it.is_written);
    if later.contains(&true) {
        search(order, |node| later[node] && is_own(node), &mut is_reported, found);
    }
}

/// Walks in depth, and reports each cycle that shares none of the machine's units with an earlier one.
fn search(
    order: &Order<'_, '_, '_>,
    has_job: impl Fn(usize) -> bool,
    is_reported: &mut [bool],
    found: &mut Findings,
) {
    let mut states = vec![State::New; order.len()];
    // For each node of the path, the edge that led to it and those that are still to be followed.
    let mut path: Vec<(usize, Option<&Edge<'_>>, &[Edge<'_>])> = Vec::new();
    let mut room = 16 * (order.edges.len() + order.len());
    for root in (0..order.len()).filter(|&node| has_job(node)) {
        if matches!(states[root], State::New) {
            states[root] = State::Open(0);
            path.push((root, None, order.before(root)));
        }
        while let Some((node, _, rest)) = path.last_mut() {
            let Some(edge) = rest.split_off_first() else {
                states[*node] = State::Done;
                path.pop();
                continue;
            };
            match states[edge.earlier] {
                State::New if has_job(edge.earlier) => {
                    states[edge.earlier] = State::Open(path.len());
                    path.push((edge.earlier, Some(edge), order.before(edge.earlier)));
                }
                State::Open(depth) => {
                    let Some(left) = room.checked_sub(path.len() - depth) else { return };
                    room = left;
                    let cycle = path[depth + 1..].iter().filter_map(|it| it.1).chain([edge]);
                    let cycle = Vec::from_iter(cycle);
                    if cycle.iter().all(|it| !is_reported[it.later])
                        && found.has_room_for(Severity::Warning)
                    {
                        for edge in &cycle {
                            is_reported[edge.later] = order.unit(edge.later).is_some();
                        }
                        found.extend(finding(order, &cycle));
                    }
                }
                _ => {}
            }
        }
    }
}

fn finding(order: &Order<'_, '_, '_>, cycle: &[&Edge<'_>]) -> Option<Finding> {
    let is_own = |node: usize| order.unit(node).is_some_and(|it| it.is_written);
    if cycle.iter().filter_map(|it| order.unit(it.later)).any(|it| order.context.is_edited(it.name))
    {
        return None;
    }
    // The likeliest line to be wrong states an order, and names a unit of the image.
    let blame = |edge: &&&Edge<'_>| {
        let states_order = edge.source.map(|(it, _)| matches!(it.key, "After" | "Before"));
        (states_order, !is_own(edge.later) || !is_own(edge.earlier))
    };
    let (place, edge) = cycle.iter().enumerate().max_by_key(|(_, edge)| blame(edge))?;
    let (setting, name) = edge.source?;
    let around = cycle.iter().cycle().skip(place).take(cycle.len() + 1);
    let names = around.take(NAMED).map(|it| format!("`{}`", order.name(it.later)));
    let more = if cycle.len() >= NAMED { " and so on" } else { "" };
    let message = format!(
        "systemd drops one unit of this cycle: {}{more}",
        Vec::from_iter(names).join(" after ")
    );
    let is_early = |node| matches!(order.name(node), "basic.target" | "sysinit.target");
    let by_default =
        cycle.iter().find(|it| it.source.is_none() && is_own(it.later) && is_early(it.earlier));
    let is_local =
        |it: &&&Edge<'_>| it.source.is_none() && order.name(it.earlier).ends_with(".mount");
    let help = match (by_default, cycle.iter().find(is_local)) {
        _ if name.starts_with("cloud-") && setting.key == "After" => {
            "add `After=multi-user.target`, so that this target does not wait for the unit".into()
        }
        _ if setting.section == "Install" && name != "multi-user.target" => {
            "name a later target, such as `multi-user.target`".into()
        }
        (Some(edge), _) => format!(
            "set `DefaultDependencies=no` in `{}`, or drop this order",
            order.name(edge.later)
        ),
        (None, Some(edge)) => {
            format!("add `_netdev` or `nofail` to the options of `{}`", order.name(edge.earlier))
        }
        (None, None) => "drop this order, or another of the cycle".into(),
    };
    Some(warning(setting.text, code::ORDERING_CYCLE, name, message).help(help))
}

//! Units that are enabled to no effect. Those with `contents` and `enabled` are a rule of the model or of Ignition.

use std::cell::LazyCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Severity, code};

use super::context::Context;
use super::files::place;
use super::unit::{Manager, Unit, suffix};

/// `is_sound` tells for each unit whether its sections and keys are right.
pub(super) fn check(context: &Context<'_, '_>, is_sound: &[bool], found: &mut Findings) {
    let started = LazyCell::new(|| started_by_others(context));
    // Each unit is judged once, however often it is enabled.
    let mut is_judged = vec![false; context.units.len()];
    let mut judge = |name: &str| {
        let index = context.written(Manager::System, name)?;
        let unit = &context.units[index];
        let is_vain = !std::mem::replace(&mut is_judged[index], true)
            && is_sound[index]
            && !has_install(unit)
            && unit.is_whole()
            && !started.contains(name)
            && !context.is_edited(unit.name)
            && !context.view.is_partial();
        is_vain.then(|| {
            let target = match suffix(name) {
                "timer" => "timers",
                "socket" => "sockets",
                _ => "multi-user",
            };
            (unit, format!("add `WantedBy={target}.target` under `[Install]` in `{}`", unit.name))
        })
    };
    for entry in context.view.units.iter().filter(|it| it.enabled == Some(true)) {
        let Some((unit, help)) = judge(entry.name) else { continue };
        if let Some(file) = unit.file.filter(|_| unit.entry.is_none_or(|it| it.contents.is_none()))
        {
            let message =
                "the unit's file has no `[Install]` settings, so enabling it does nothing";
            let finding =
                Finding::warning(code::NEVER_STARTS, entry.at.clone().join("enabled"), message);
            found.push(finding.help(help).other(file.at.clone().join("path")));
        }
    }
    for request in context.requests.iter().filter(|it| it.enables) {
        for (name, range) in &request.units {
            let Some((_, help)) = judge(name).filter(|_| found.has_room_for(Severity::Warning))
            else {
                continue;
            };
            let message = format!("`{name}` has no `[Install]` settings, so no boot starts it");
            found.push(
                request.call.text.warning(code::NEVER_STARTS, range.clone(), message).help(help),
            );
        }
    }
}

fn has_install(unit: &Unit<'_>) -> bool {
    unit.settings().any(|it| it.section == "Install" && !it.value.is_empty())
}

/// The name of the unit that a timer, a socket or a path starts.
pub(super) fn triggered_by(unit: &Unit<'_>) -> Option<String> {
    let (stem, kind) = unit.name.rsplit_once('.')?;
    let stated = match kind {
        "timer" | "path" => unit.last(unit.section(), "Unit"),
        "socket" if unit.last("Socket", "Accept").is_some_and(|it| it.boolean() != Some(false)) => {
            return Some(format!("{stem}@.service"));
        }
        "socket" => unit.last("Socket", "Service"),
        "automount" => return Some(format!("{stem}.mount")),
        _ => return None,
    };
    Some(stated.map_or_else(|| format!("{stem}.service"), |it| it.value.into()))
}

/// Whether a key of `[Unit]` has systemd start the units that it names.
pub(super) fn pulls_in(key: &str) -> bool {
    matches!(key, "Wants" | "Requires" | "BindsTo" | "Upholds")
}

/// The unit that the link at `path` pulls in, and the unit that does so.
pub(super) fn linked(path: &str) -> Option<(&str, &str)> {
    let (_, _, rest) = place(path).filter(|(manager, ..)| *manager == Manager::System)?;
    let (directory, name) = rest.split_once('/')?;
    let (by, kind) = directory.rsplit_once('.')?;
    matches!(kind, "wants" | "requires" | "upholds").then_some((name, by))
}

fn started_by_others(context: &Context<'_, '_>) -> HashSet<String> {
    let settings = context.units.iter().flat_map(Unit::settings);
    let named = settings.filter(|it| pulls_in(it.key)).flat_map(|it| it.names());
    let links = context.view.links.iter().filter_map(|it| Some(linked(it.path)?.0));
    named
        .chain(links)
        .map(String::from)
        .chain(context.units.iter().filter_map(triggered_by))
        .collect()
}

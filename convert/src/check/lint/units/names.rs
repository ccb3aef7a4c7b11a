//! Names of units that nothing has, and that are one slip away from a name that something has.

use std::cell::OnceCell;
use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Severity, code, did_you_mean, path};

use super::context::Context;
use super::fragment::warning;
use super::install::{linked, triggered_by};
use super::known_units;
use super::unit::{Manager, TYPES, Unit, is_name, suffix, template_of};
use super::values::takes_names;
use crate::check::lint::call::Caller;

/// How many pairs of names are compared, which keeps the time linear.
const COMPARISONS: usize = 1_000_000;

struct Names<'a, 'c, 'v> {
    context: &'a Context<'c, 'v>,
    /// The machine's own names and then the standard ones, each with its folded stem.
    known: OnceCell<Vec<(&'a str, Vec<u8>)>>,
    /// The units that commands, links and packages bring.
    supplied: OnceCell<HashSet<String>>,
    room: usize,
}

pub(super) fn check(context: &Context<'_, '_>, found: &mut Findings) {
    if context.view.is_partial() {
        return;
    }
    let mut names =
        Names { context, known: OnceCell::new(), supplied: OnceCell::new(), room: COMPARISONS };
    // A slip that is repeated, as in `Requires=` and `After=`, is one mistake.
    let mut reported = HashSet::new();
    let mut report = |name: &str, right: String, finding: &dyn Fn(String) -> Finding| {
        if found.has_room_for(Severity::Warning) && reported.insert(name.to_owned()) {
            let message = format!("neither the machine nor a usual image has a unit `{name}`");
            found.push(finding(message).help(right));
        }
    };
    let meant = |right: String| format!("did you mean `{right}`?");
    for unit in context.units {
        for setting in unit.settings().filter(takes_names) {
            for name in setting.names() {
                let Some(right) = names.meant(unit.manager, name, unit.name) else { continue };
                report(name, meant(right), &|message| {
                    warning(setting.text, code::UNIT_NAME, name, message)
                });
            }
        }
        let in_script = || Some(unit.fragments().next()?.text.at.clone());
        let at = || {
            unit.entry
                .map(|it| it.at.clone().join("name"))
                .or_else(|| Some(unit.file?.at.clone().join("path")))
                .or_else(in_script)
        };
        let at_name =
            |message| Finding::warning(code::UNIT_NAME, at().unwrap_or_default(), message);
        if !unit.is_written && !unit.is_shared() {
            let Some(right) = names.meant(unit.manager, unit.name, "") else { continue };
            report(unit.name, meant(right), &at_name);
        } else if let Some((service, help)) = names.missing_service(unit) {
            report(&service, help, &|message| at_name(format!("{message}, for this one to start")));
        }
    }
    for link in &context.view.links {
        let Some((_, by)) = linked(link.path) else { continue };
        let Some(right) = names.meant(Manager::System, by, "") else { continue };
        report(by, meant(right), &|message| {
            Finding::warning(code::UNIT_NAME, link.at.clone().join("path"), message)
        });
    }
    for request in &context.requests {
        for (name, range) in &request.units {
            let Some(right) = names.meant(Manager::System, name, "") else { continue };
            report(name, meant(right), &|message| {
                request.call.text.warning(code::UNIT_NAME, range.clone(), message)
            });
        }
    }
    for (index, command) in context.view.sections.machine.commands.iter().enumerate() {
        for (place, name) in command.after.iter().enumerate() {
            let Some(right) = names.meant(Manager::System, name, "") else { continue };
            let at = path!["commands", index, "after", place];
            report(name, meant(right), &|message| {
                Finding::warning(code::UNIT_NAME, at.clone(), message)
            });
        }
    }
}

impl<'a, 'v> Names<'a, '_, 'v> {
    /// The name that was meant, if `name` is of no unit. `by` is the unit that names it.
    fn meant(&mut self, manager: Manager<'v>, name: &str, by: &str) -> Option<String> {
        if known_units::exists(name)
            || self.context.written(manager, name).is_some()
            || !is_name(name)
        {
            return None;
        }
        // systemctl takes `app.servcie` for `app.servcie.service`.
        if let Some((stem, kind)) = name.strip_suffix(".service").and_then(|it| it.rsplit_once('.'))
        {
            let is_near = |it: &&str| did_you_mean(kind, [*it]).is_some();
            let right =
                TYPES.iter().map(|it| it.0).find(is_near).map(|kind| format!("{stem}.{kind}"));
            let exists = |it: &String| {
                known_units::exists(it) || self.context.written(manager, it).is_some()
            };
            if let Some(right) = right.filter(exists) {
                return Some(right);
            }
        }
        let instance = name.split_once('@').and_then(|(_, rest)| Some(rest.rsplit_once('.')?.0));
        let template = template_of(name);
        let name = template.as_deref().unwrap_or(name);
        let (stem, kind) = (fold(name), suffix(name));
        let known = self.known.get_or_init(|| known(self.context));
        self.room = self.room.checked_sub(known.len())?;
        let is_meant = |(other, its_stem): &&(&str, Vec<u8>)| match (kind, suffix(other)) {
            ("target", "service") | ("service", "target" | "mount") => stem == *its_stem,
            (kind, its_kind) => kind == its_kind && is_slip(&stem, its_stem, other),
        };
        let (right, _) = known.iter().filter(|it| it.0 != by && it.0 != name).find(is_meant)?;
        let right = right.replacen("@.", &format!("@{}.", instance.unwrap_or_default()), 1);
        (!self.is_supplied(name)).then_some(right)
    }

    fn is_supplied(&self, name: &str) -> bool {
        let view = self.context.view;
        let supplied = self.supplied.get_or_init(|| {
            let machine = view.sections.machine;
            let links = view.links.iter().filter_map(|it| it.path.rsplit_once('/'));
            let links = links.filter(|(above, _)| above.ends_with("/system")).map(|it| it.1);
            let own = self.context.units.iter().filter(|it| it.is_written).map(|it| it.name);
            let commands = machine.commands.iter().filter_map(|it| it.unit.as_deref());
            let installs = self.context.calls.iter().map(|it| it.arguments());
            let installs =
                installs.filter(|all| all.iter().any(|it| it.as_str() == Some("install")));
            let packages = installs.flatten().filter_map(|it| it.as_str());
            let packages =
                packages.chain(machine.packages.install.iter().map(|it| it.name.as_str()));
            let packages = packages.map(|it| format!("{it}.service"));
            links.chain(own).chain(commands).map(String::from).chain(packages).collect()
        });
        supplied.contains(name)
            || view.scope.os.is_some_and(|os| os.aliased_by(name).is_some())
            || self.context.is_edited(name)
            || name.strip_suffix(".service").is_some_and(|stem| self.context.is_edited(stem))
    }

    /// The service of the same name that a timer, a socket or a path would start, if surely nothing has it.
    fn missing_service(&mut self, unit: &Unit<'v>) -> Option<(String, String)> {
        let key = if suffix(unit.name) == "socket" { "Service" } else { "Unit" };
        let service = triggered_by(unit).filter(|it| it.ends_with(".service") && is_name(it))?;
        let context = self.context;
        let is_found =
            known_units::exists(&service) || context.written(unit.manager, &service).is_some();
        if is_found || !unit.is_whole() || unit.settings().any(|it| it.key == key) {
            return None;
        }
        if let Some(right) = self.meant(unit.manager, &service, "") {
            return Some((service, format!("name this unit like `{right}`, or set `{key}=`")));
        }
        self.room = self.room.checked_sub(context.units.len() + context.calls.len())?;
        let is_idle = |it: &Unit<'_>| {
            it.is_written
                && it.name.ends_with(".service")
                && it.last("Install", "WantedBy").is_none()
        };
        let only_manages = context
            .calls
            .iter()
            .all(|it| matches!(it.caller, Caller::Unit(_)) || it.name() == Some("systemctl"));
        let is_bare = only_manages && context.view.sections.machine.packages.install.is_empty();
        let is_sure = (is_bare || context.units.iter().any(is_idle))
            && !service.starts_with("systemd-")
            && !service.contains('@')
            && context.place(unit.manager, &service).is_none()
            && !self.is_supplied(&service);
        is_sure.then(|| (service, format!("write that service, or name another with `{key}=`")))
    }
}

fn known<'a>(context: &'a Context<'_, '_>) -> Vec<(&'a str, Vec<u8>)> {
    let own = context.units.iter().filter(|it| it.is_written && !it.is_quadlet).map(|it| it.name);
    let second = context.second_names.keys().map(|(_, name)| name.as_str());
    let commands =
        context.view.sections.machine.commands.iter().filter_map(|it| it.unit.as_deref());
    let all = own.chain(second).chain(commands).chain(known_units::STANDARD.iter().copied());
    all.filter(|name| is_name(name)).map(|name| (name, fold(name))).collect()
}

/// The stem of a name without case and separators.
fn fold(name: &str) -> Vec<u8> {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace("\\x2d", "");
    stem.bytes().filter(|byte| !b"-_.".contains(byte)).map(|it| it.to_ascii_lowercase()).collect()
}

/// Whether two folded stems differ by at most one slip of a key, and not as siblings do.
fn is_slip(written: &[u8], known: &[u8], name: &str) -> bool {
    let start = written.iter().zip(known).take_while(|(a, b)| a == b).count();
    let (written, known) = (&written[start..], &known[start..]);
    let end = written.iter().rev().zip(known.iter().rev()).take_while(|(a, b)| a == b).count();
    let (written, known) = (&written[..written.len() - end], &known[..known.len() - end]);
    if written.len().max(known.len()) > 2
        || written.iter().chain(known).any(|it| !it.is_ascii_alphabetic())
    {
        return false;
    }
    // Siblings differ in a short word, as `worker-a` and `worker-b` do.
    let mut offset = 0;
    let mut lengths = name.split(['-', '_', '.', '@']).map(str::len);
    let length = lengths.find(|length| {
        offset += length;
        offset >= start + known.len().min(1)
    });
    let (length, whole) = (length.unwrap_or_default(), start + known.len() + end);
    let is_standard = known_units::exists(name);
    let is_long = whole >= 5 && (length >= 4 || is_standard);
    match (written, known) {
        ([], []) => true,
        // `chrony` and `chronyd` are both real.
        ([b'd'], []) | ([], [b'd']) if end == 0 => {
            name.starts_with("systemd-") || !is_standard && !written.ends_with(b"d")
        }
        ([b's'], []) | ([], [b's']) if end == 0 => length >= 3,
        ([_], [_] | []) | ([], [_]) => is_long && start > 0,
        ([a, b], [c, d]) => {
            (a == d && b == c && (is_long || length >= 3)) || (length >= 7 && start >= 3)
        }
        _ => false,
    }
}

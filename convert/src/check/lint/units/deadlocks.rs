//! Calls that wait for a unit which waits for their caller.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bootstrap_document::{Findings, Severity, code};

use super::context::Context;
use super::known_units;
use super::order::Order;
use super::unit::Manager;
use crate::Engine;
use crate::check::lint::call::{Call, Caller, Word};
use crate::check::lint::shell::{Use, backgrounds};
use crate::check::lint::text::Text;
use crate::check::lint::view::{Runner, Script};
use crate::native::reserved::command_unit;
use crate::target::systemd::CLOUD_INIT_END;

const FINAL: &str = "cloud-final.service";
const EARLY: &str = "cloud-init.service";
const FOLLOW: &str = "leave it out; a unit with `After=cloud-final.service` can follow cloud-init, if it is started by `systemctl --no-block`";
/// How many steps all searches may take together, which keeps the time linear.
const STEPS: usize = 1_000_000;

struct Search<'a, 'c, 'v> {
    order: &'a Order<'a, 'c, 'v>,
    /// The unit that waits for each script among the files, by its path.
    runners: HashMap<&'v str, &'v str>,
    backgrounds: HashMap<*const Text<'v>, Vec<Range<usize>>>,
    room: usize,
}

pub(super) fn check<'c, 'v>(
    context: &Context<'c, 'v>,
    order: &Order<'_, 'c, 'v>,
    found: &mut Findings,
) {
    let ends = Vec::from_iter(context.calls.iter().filter_map(|it| Some((it, awaits_end(it)?))));
    if ends.is_empty() && !context.requests.iter().any(|it| it.waits) {
        return;
    }
    let mut search =
        Search { order, runners: HashMap::new(), backgrounds: HashMap::new(), room: STEPS };
    search.note_scripts();
    let mut report = |call: &Call<'_>, range: Range<usize>, message: String, help: &'static str| {
        if found.has_room_for(Severity::Warning) {
            found.push(call.text.warning(code::DEADLOCK, range, message).help(help));
        }
    };
    // The units that cloud-init's end waits for because its scripts do.
    let mut awaited = HashSet::from([FINAL, EARLY]);
    for request in context.requests.iter().filter(|it| it.waits) {
        let Some(runner) = search.runner(request.call) else { continue };
        if [FINAL, EARLY].contains(&&*runner) && search.is_awaited(request.call) {
            awaited.extend(request.units.iter().map(|(name, _)| &**name));
        }
        // cloud-init waits for the machine's commands, unless they follow it.
        let is_in_final = context.view.scope.engine == Some(Engine::CloudInit)
            && matches!(request.call.caller, Caller::Script(Script { command: Some(it), runner: Runner::Service, .. })
                if !it.after.iter().any(|name| CLOUD_INIT_END.contains(&name.as_str())));
        let runners = [&*runner].into_iter().chain(is_in_final.then_some(FINAL));
        let mut pairs = runners.flat_map(|runner| request.units.iter().map(move |it| (runner, it)));
        let stuck = pairs.find(|(runner, (name, _))| search.is_behind(name, runner));
        if let Some((runner, (name, range))) = stuck.filter(|_| search.is_awaited(request.call)) {
            let runner = if runner == EARLY {
                "the stage of cloud-init".into()
            } else {
                format!("`{runner}`")
            };
            let message =
                format!("this waits for `{name}`, which starts only after {runner} that runs this");
            report(request.call, range.clone(), message, "use `systemctl --no-block`");
        }
    }
    let has_cloud_init = context.view.scope.engine != Some(Engine::Ignition);
    for (call, range) in ends.into_iter().filter(|_| has_cloud_init) {
        let Some(runner) = search.runner(call) else { continue };
        // cloud-init waits for the machine's commands too.
        let is_inside = matches!(call.caller, Caller::Script(_)) || awaited.contains(&*runner);
        if (is_inside || search.is_behind(FINAL, &runner)) && search.is_awaited(call) {
            let message = "this waits for the end of cloud-init, which waits for this".into();
            report(call, range, message, FOLLOW);
        }
    }
}

/// The word by which a call waits until cloud-init or the whole boot has finished.
fn awaits_end(call: &Call<'_>) -> Option<Range<usize>> {
    let find = |is_it: &dyn Fn(&str) -> bool| {
        call.arguments().iter().find(|it| it.as_str().is_some_and(is_it))
    };
    let word = match call.name()? {
        "cloud-init" => find(&|it| it == "status").and(find(&|it| it == "--wait" || it == "-w"))?,
        "systemctl" => find(&|it| it == "is-system-running").and(find(&|it| it == "--wait"))?,
        "[" | "[[" | "test" => {
            let mark = find(&|it| it == "/var/lib/cloud/instance/boot-finished")?;
            let before = call.text.body.get(..call.words[0].range.start)?.trim_end();
            let is_negated = find(&|it| it == "!").is_some() != before.ends_with('!');
            let keyword = if is_negated { "while" } else { "until" };
            before.trim_end_matches(['!', ' ']).ends_with(keyword).then_some(mark)?
        }
        _ => return None,
    };
    Some(word.range.clone())
}

impl<'v> Search<'_, '_, 'v> {
    /// Notes the files that cloud-init or a unit runs, and those that they run in turn.
    fn note_scripts(&mut self) {
        let context = self.order.context;
        for call in context.calls {
            let Some(Use::Given(_, path) | Use::Sourced(path) | Use::Executed(path)) =
                Use::of(call)
            else {
                continue;
            };
            let Some(file) = call.file(path, context.view) else { continue };
            let runner = match call.caller {
                Caller::Script(it) if it.runner == Runner::CloudInitEarly => Some(EARLY),
                Caller::Script(it) if it.runner == Runner::CloudInitLate => Some(FINAL),
                Caller::Unit(name) | Caller::ShellOfUnit(name) => {
                    Some(name).filter(|_| self.holds_up(name, call))
                }
                Caller::File(file) => self.runners.get(file.path).copied(),
                Caller::Script(_) => None,
            };
            if let Some(runner) = runner.filter(|_| self.is_awaited(call)) {
                self.runners.entry(file.path).or_insert(runner);
            }
        }
    }

    /// The unit whose start cannot finish before the call has.
    fn runner(&mut self, call: &Call<'v>) -> Option<String> {
        Some(match call.caller {
            Caller::Script(script) => match script.runner {
                Runner::CloudInitEarly => EARLY.into(),
                Runner::CloudInitLate => FINAL.into(),
                Runner::Service => command_unit(script.command?),
            },
            Caller::Unit(name) | Caller::ShellOfUnit(name) => {
                self.holds_up(name, call).then(|| name.into())?
            }
            Caller::File(file) if file.path.starts_with("/var/lib/cloud/scripts/per-") => {
                FINAL.into()
            }
            Caller::File(file) => (*self.runners.get(file.path)?).into(),
        })
    }

    /// Whether the call is a part of the start of the system's unit of this name.
    fn holds_up(&mut self, name: &str, call: &Call<'v>) -> bool {
        let context = self.order.context;
        let Some(unit) = context.place(Manager::System, name).map(|it| &context.units[it]) else {
            return false;
        };
        let lines = unit.fragments().map(|it| it.lines.len()).take(self.room).sum::<usize>();
        if !self.take(lines + unit.commands.len()) {
            return false;
        }
        let at = call.words.first().map_or(0, |it| it.range.start);
        let mut settings =
            unit.commands.iter().map(|it| it.setting).filter(|it| std::ptr::eq(it.text, call.text));
        let setting = settings.find(|it| it.text.range_of(it.value).contains(&at));
        setting.is_some_and(|it| match it.key {
            "ExecStart" => unit.is_oneshot == Some(true),
            key => matches!(key, "ExecStartPre" | "ExecStartPost"),
        })
    }

    fn take(&mut self, steps: usize) -> bool {
        self.room = self.room.saturating_sub(steps);
        self.room > 0
    }

    /// Whether nothing ends the wait early, or puts it in the background.
    fn is_awaited(&mut self, call: &Call<'v>) -> bool {
        let detaches = |words: &[Word<'_>]| {
            matches!(
                words.first().and_then(|it| it.file_name()),
                Some("timeout" | "systemd-run" | "setsid")
            )
        };
        let all = self.backgrounds.entry(call.text).or_insert_with(|| backgrounds(&call.text.body));
        let start = call.words.first().map_or(0, |it| it.range.start);
        let next = all.get(all.partition_point(|it| it.end <= start));
        next.is_none_or(|it| it.start > start && !call.is_in_function)
            && !call.layers().any(detaches)
    }

    /// Whether starting the unit `name` needs a job that is ordered after `runner`.
    fn is_behind(&mut self, name: &str, runner: &str) -> bool {
        let order = self.order;
        let Some(goal) = order.node(runner).filter(|_| !order.at_boot.is_empty()) else {
            return false;
        };
        let start = order.context.written(Manager::System, name).or_else(|| order.node(name));
        let start =
            start.or_else(|| order.node("basic.target").filter(|_| known_units::is_ordinary(name)));
        let Some(start) = start.filter(|&it| {
            it != goal && self.take(order.len() + order.pulls.len() + order.edges.len())
        }) else {
            return false;
        };
        let is_pulled = order.pulled_in(vec![start]);
        // At the first boot under cloud-init, the boot has no job for a unit that a script enables.
        let has_job = |node: usize| {
            is_pulled[node]
                || (order.at_boot[node]
                    && order.unit(node).is_none_or(|it| !it.is_written || it.entry.is_some()))
        };
        let (mut is_seen, mut pending) = (vec![false; order.len()], vec![start]);
        while let Some(node) = pending.pop() {
            for edge in order.before(node) {
                if edge.earlier == goal {
                    return !order.context.is_edited(name);
                }
                if has_job(edge.earlier) && !std::mem::replace(&mut is_seen[edge.earlier], true) {
                    pending.push(edge.earlier);
                }
            }
        }
        false
    }
}

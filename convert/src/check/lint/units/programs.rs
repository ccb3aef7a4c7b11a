//! Commands that systemd cannot run as they are written.

use bootstrap_document::{Finding, Findings, Severity, code};

use super::context::Context;
use super::exec::{Command, Fault};
use super::fragment::{has_hole, is_filled, warning};
use super::shell_syntax::{self, USE_SHELL, Variables};
use super::unit::Unit;

/// Tells whether nothing was found.
pub(super) fn check<'v>(unit: &Unit<'v>, context: &Context<'_, 'v>, found: &mut Findings) -> bool {
    let (variables, mut last) = (Variables::of(unit), None);
    let directory = unit.last(unit.section(), "WorkingDirectory").map(|it| it.value);
    let has_search_path = unit.settings().any(|it| it.key == "ExecSearchPath");
    for command in &unit.commands {
        let line = Some(command.setting.value.as_ptr());
        if last == line || !found.has_room_for(Severity::Warning) {
            continue;
        }
        let finding = match command.fault() {
            _ if command.has('|') => None,
            Some(fault @ (Fault::Builtin | Fault::Assignment)) => refusal(command, fault),
            fault => shell_syntax::find(command, &variables)
                .or_else(|| refusal(command, fault?))
                .or_else(|| unfound(command, directory, context).filter(|_| !has_search_path)),
        };
        last = finding.as_ref().and(line).or(last);
        found.extend(finding);
    }
    last.is_none()
}

fn refusal(command: &Command<'_>, fault: Fault) -> Option<Finding> {
    let (text, first) = (command.setting.text, command.words[0].raw);
    let refused = |part, message: &'static str| warning(text, code::UNIT_REFUSED, part, message);
    Some(match fault {
        Fault::Unclosed if is_filled(command.setting.value, text) => return None,
        Fault::Unclosed => refused(
            command.words.last()?.raw,
            "a quote never closes, so systemd rejects the command",
        )
        .help("close it; a command of several lines needs `\\` at the end of each but the last"),
        Fault::Assignment => {
            warning(text, code::NEEDS_SHELL, first, "systemd takes this assignment for the program")
                .help("set the variable with `Environment=`")
        }
        Fault::Builtin => {
            let help = match &*command.program {
                "cd" | "pushd" => "set `WorkingDirectory=`",
                "export" => "set the variable with `Environment=`",
                "source" | "." => "read the variables with `EnvironmentFile=`",
                "exec" => "leave the word out",
                _ => USE_SHELL,
            };
            let message = format!(
                "`{}` is a shell's own command, and no shell reads this line",
                command.program
            );
            warning(text, code::NEEDS_SHELL, first, message).help(help)
        }
        _ if has_hole(&command.program, text) => return None,
        Fault::Relative => refused(first, "systemd rejects a relative path to a program")
            .help("give the absolute path; neither `WorkingDirectory=` nor `~` counts here"),
        Fault::Directory | Fault::BadName => {
            refused(first, "systemd does not take this for the name of a program")
                .help("give the program's absolute path, right after any prefix such as `-`")
        }
    })
}

/// A bare name for a script of the machine, which lies where systemd does not look.
fn unfound(
    command: &Command<'_>,
    directory: Option<&str>,
    context: &Context<'_, '_>,
) -> Option<Finding> {
    let name = Some(&*command.program).filter(|it| !it.contains('/'))?;
    let is_in_directory = |directory: &str| {
        context.view.file(&format!("{}/{name}", directory.trim_end_matches('/'))).is_some()
    };
    let is_lost =
        (name.ends_with(".sh") || name.ends_with(".py") || directory.is_some_and(is_in_directory))
            && context.is_on_path(name) == Some(false)
            && !context.is_edited(name);
    let message =
        "systemd looks for a bare name only in `/usr/local/bin`, `/usr/bin` and their like";
    is_lost.then(|| {
        warning(command.setting.text, code::UNIT_REFUSED, command.words[0].raw, message)
            .help("give the absolute path of the machine's file")
    })
}

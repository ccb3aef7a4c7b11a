//! Commands as scripts and systemd units, which are the same under both engines.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, InvalidValue, path};
use bootstrap_model::{Command, File, Machine, OnFailure, Run, Unit};

use super::values::{Needs, Values};
use super::{CLOUD_INIT_END, Plan, STATE, distinct};
use crate::render::script::{Helper, Script, Word};

/// Wants every command. It has no default dependencies, so `multi-user.target` does not wait for
/// it, and a command may follow any unit of the boot.
pub(crate) const TARGET: &str = "firstboot-commands.target";
pub(crate) const UNIT_PREFIX: &str = "firstboot-command-";
/// Runs the rest of the line with its output going through a pipe, as it does under cloud-init.
/// systemd's own is a socket, on which `>/dev/stderr` fails.
pub(crate) const THROUGH_PIPE: &str = r#"/bin/sh -ec 'p=$$(mktemp -up /tmp); mkfifo -m 600 $$p; (cat $$p &); exec >$$p 2>&1; rm $$p; exec "$$@"' -"#;

/// What an engine adds to the order of commands.
#[derive(Default)]
pub(in crate::render) struct Order<'a> {
    /// Units without whose success no command runs.
    pub(in crate::render) setup: &'a [&'a str],
    /// Mount and swap units, which the boot need not wait for.
    pub(in crate::render) mounts: &'a [String],
    /// Units that `multi-user.target` would wait for, had they been there when the boot began.
    pub(in crate::render) latecomers: &'a [&'a str],
}

pub(in crate::render) fn add(
    plan: &mut Plan<'_>,
    order: &Order<'_>,
    findings: &mut Findings,
) -> Result<(), InvalidValue> {
    let commands = &plan.machine.commands;
    if commands.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = commands.iter().map(unit_name).collect();
    check_order(commands, &names, findings);
    // The machine may have drop-ins for these units.
    let mentioned: HashMap<_, _> =
        plan.machine.units.iter().enumerate().map(|(at, unit)| (unit.name.as_str(), at)).collect();
    let mut add_unit = |name: &str, contents: String, enabled| -> Result<(), InvalidValue> {
        let mut unit = Unit::new(name)?.contents(contents)?;
        unit.enabled = enabled;
        match mentioned.get(name) {
            Some(&at) => {
                unit.dropins = plan.units[at].dropins.clone();
                plan.units[at] = Cow::Owned(unit);
            }
            None => plan.units.push(Cow::Owned(unit)),
        }
        Ok(())
    };
    let (mut previous, mut required) = (None, None);
    for (command, name) in commands.iter().zip(&names) {
        let (needs, own_files) = files_of(command, &plan.values)?;
        plan.files.extend(own_files.into_iter().map(Cow::Owned));
        let (unit, service) = plan.values.wiring(&needs);
        let mut text = unit_section(command, previous, required, order)
            + &unit
            + &service_section(command, &service);
        // Whoever knows a unit by name expects `systemctl is-enabled` to say yes.
        let enabled = command.unit.is_some().then_some(true);
        text.extend(enabled.iter().flat_map(|_| ["\n[Install]\nWantedBy=", TARGET, "\n"]));
        add_unit(name, text, enabled)?;
        previous = Some(name);
        if command.on_failure == OnFailure::Stop {
            required = previous;
        }
    }
    add_unit(TARGET, target(&names), Some(true))
}

fn unit_name(command: &Command) -> String {
    let usual = || format!("{UNIT_PREFIX}{}.service", command.name);
    command.unit.as_deref().map_or_else(usual, String::from)
}

/// Tells whether a name is that of a unit that is made for the commands.
pub(in crate::render) fn own_names(machine: &Machine) -> impl Fn(&str) -> bool {
    let named: HashSet<_> = machine.commands.iter().filter_map(|it| it.unit.as_deref()).collect();
    move |name| name == TARGET || name.starts_with(UNIT_PREFIX) || named.contains(name)
}

fn check_order(commands: &[Command], names: &[String], findings: &mut Findings) {
    let places: HashMap<_, _> =
        names.iter().enumerate().map(|(place, name)| (name.as_str(), place)).collect();
    for (index, command) in commands.iter().enumerate() {
        for (at, unit) in command.after.iter().enumerate() {
            let is_later = places.get(unit.as_str()).is_some_and(|&place| place >= index);
            if is_later || unit.as_str() == TARGET || CLOUD_INIT_END.contains(&unit.as_str()) {
                let finding = Finding::error(
                    "deadlock",
                    path!["commands", index, "after", at],
                    format!("`{unit}` waits for this command"),
                );
                findings.push(
                    finding.help(
                        "leave it out; `multi-user.target` is the end of the rest of the boot",
                    ),
                );
            }
        }
    }
}

/// The path of one of a command's files: its `script`, its `environment`, what is to `fill` those
/// two with metadata, or the mark that it is `done`.
pub(crate) fn file_of(command: &Command, part: &str) -> String {
    format!("{STATE}/commands/{}.{part}", command.name)
}

/// The script and environment of a command or, if they have placeholders, the script that writes them.
fn files_of(command: &Command, values: &Values<'_>) -> Result<(Needs, Vec<File>), InvalidValue> {
    let private = |part, text: String| File::new(file_of(command, part), text)?.mode(0o400);
    let mut needs = Needs::default();
    let mut environment = Vec::new();
    for (name, value) in &command.environment {
        let words = values.resolve(value, &command.metadata, &mut needs).into_iter().map(escaped);
        environment.push(Word::Text(format!("{name}=\"").into()));
        environment.extend(words.chain([Word::Text("\"\n".into())]));
    }
    if command.metadata.is_empty() {
        let mut files = vec![private("script", command.script.as_str().into())?];
        files[0].owner = command.user.as_deref().map(str::parse).transpose()?;
        if !environment.is_empty() {
            files
                .push(private("environment", environment.iter().filter_map(Word::text).collect())?);
        }
        return Ok((needs, files));
    }
    let script = values.resolve(&command.script, &command.metadata, &mut needs);
    let variables = |words: &[Word<'_>]| {
        distinct(
            words
                .iter()
                .filter_map(Word::variable)
                .map(String::from)
                .collect::<Vec<_>>()
                .into_iter(),
        )
    };
    let mut fill = Script::default();
    values.check(&needs, &mut fill);
    fill.call(Helper::NEED_PLAIN, variables(&script));
    let owner = command.user.as_deref().unwrap_or("root");
    fill.print(&script)
        .run(" | install -m 0400 -o", [owner, "/dev/stdin", &file_of(command, "script")]);
    if !environment.is_empty() {
        fill.call(Helper::ESCAPE, variables(&environment));
        fill.print(&environment)
            .run(" | install -m 0400 /dev/stdin", [file_of(command, "environment")]);
    }
    Ok((needs, vec![private("fill", fill.finish("#!/bin/sh\n", ""))?]))
}

/// As systemd reads it between double quotes.
fn escaped(word: Word<'_>) -> Word<'_> {
    let Word::Text(text) = word else { return word };
    let characters =
        text.chars().flat_map(|c| "\\\"$`".contains(c).then_some('\\').into_iter().chain([c]));
    Word::Text(characters.collect())
}

fn unit_section(
    command: &Command,
    previous: Option<&str>,
    required: Option<&str>,
    order: &Order<'_>,
) -> String {
    let mut text = format!(
        "[Unit]\nDescription=firstboot command {}\nWants=network-online.target\n",
        command.name
    );
    // A command that is required has these requirements itself.
    let required = required.as_ref().map_or(order.setup, std::slice::from_ref);
    text.extend(required.iter().flat_map(|unit| ["Requires=", unit, "\n"]));
    let follows_boot = command.after.iter().any(|unit| unit.as_str() == "multi-user.target");
    let stated = command.after.iter().map(|unit| unit.as_str());
    // `Requires=` holds a unit back only together with `After=`.
    let earlier =
        previous.into_iter().chain(required.iter().copied().filter(|&unit| Some(unit) != previous));
    let latecomers = order.latecomers.iter().copied().filter(|_| follows_boot);
    text.extend(
        ["network-online.target"]
            .into_iter()
            .chain(earlier)
            .chain(order.mounts.iter().map(String::as_str))
            .chain(stated)
            .chain(latecomers)
            .flat_map(|unit| ["After=", unit, "\n"]),
    );
    if command.run == Run::Once {
        text += &format!("ConditionPathExists=!{}\n", file_of(command, "done"));
    }
    text
}

fn service_section(command: &Command, metadata: &str) -> String {
    // What a script leaves in the background lives on, as it does under cloud-init.
    let mut text = String::from(
        "\n[Service]\nType=oneshot\nRemainAfterExit=yes\nKillMode=process\nIgnoreSIGPIPE=no\n",
    );
    text.extend(command.user.iter().flat_map(|user| ["User=", user, "\n"]));
    text += metadata;
    let is_filled = !command.metadata.is_empty();
    if !command.environment.is_empty() {
        let optional = if is_filled { "-" } else { "" };
        text += &format!("EnvironmentFile={optional}{}\n", file_of(command, "environment"));
    }
    if is_filled {
        text += &format!("ExecStartPre=+/bin/sh {}\n", file_of(command, "fill"));
    }
    let start = format!(
        "ExecStart={THROUGH_PIPE} {} {}\n",
        command.invocation(),
        file_of(command, "script")
    );
    let mark = format!("/bin/touch {}", file_of(command, "done"));
    text + &match (command.run, command.on_failure) {
        (Run::Once, OnFailure::Continue) => format!("ExecStartPre=+{mark}\n{start}"),
        // A script that ends in `reboot` is being stopped when it succeeds. Unless it may finish
        // and is marked then too, the machine reboots for ever.
        (Run::Once, _) => format!(
            "{start}ExecStartPost=+{mark}\nExecStopPost=+/bin/sh -c '[ \"$$EXIT_STATUS\" != 0 ] || {mark}'\n\
             KillSignal=SIGCONT\nTimeoutStopSec=15\n"
        ),
        _ => start,
    }
}

fn target(names: &[String]) -> String {
    let members: String =
        names.iter().flat_map(|name| ["Wants=", name, "\nAfter=", name, "\n"]).collect();
    format!(
        "[Unit]\nDescription=firstboot commands\nDefaultDependencies=no\n{members}\n[Install]\nWantedBy=multi-user.target\n"
    )
}

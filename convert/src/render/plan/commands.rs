//! Commands as scripts and systemd units, which are the same under both engines.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, code, path};
use bootstrap_model::{AccountName, Command, File, OnFailure, Run, Unit};

use super::metadata::{NeededMetadata, Variables};
use super::reboot::Rebooting;
use super::{Entries, Origin, Plan, Planned, Report, distinct};
use crate::native::reserved::{COMMAND_PREFIX, STATE, command_unit};
use crate::render::script::{Helper, Script, Word};
use crate::target::systemd::CLOUD_INIT_END;

/// Wants every command. It has no default dependencies, so `multi-user.target` does not wait for
/// it, and a command may follow any unit of the boot.
pub(crate) const TARGET: &str = "firstboot-commands.target";
/// Runs the rest of the line with its output going through a pipe, as it does under cloud-init.
/// systemd's own is a socket, on which `>/dev/stderr` fails. The environment is the author's, so this
/// sets no variable and relies on no `PATH`.
///
/// The pipe has no name, because SELinux lets confined programs such as `nft` and `useradd` write to
/// no FIFO in a directory. The command has to be the service's main process, and so cannot be part
/// of a pipeline: `sleep` holds the pipe open until the shell has taken it from `/proc`.
const THROUGH_PIPE: &str = r#"/bin/sh -ec 'exec 3>&1; set -- "$$( ({ /bin/sleep infinity 4>&- & echo $$! >&4; } | /bin/cat >&3 4>&- &) 4>&1)" "$$@"; exec >"/proc/$$1/fd/1" 2>&1 3>&-; kill "$$1"; shift; exec "$$@"' -"#;
/// Where the files of a command that has only one attempt are moved to as it starts.
const RUNNING: &str = "/run/firstboot";

/// What an engine adds to the order of commands.
#[derive(Default)]
pub(crate) struct Order<'a> {
    /// Units without whose success no command runs.
    pub(crate) setup: &'a [&'a str],
    /// The place of the first command that needs a unit.
    pub(crate) first: usize,
    /// Further units to wait for, such as mounts that the boot itself does not wait for.
    pub(crate) earlier: &'a [String],
    /// Units that `multi-user.target` would wait for, had they been there when the boot began.
    pub(crate) late_units: &'a [&'a str],
}

pub(crate) fn add(plan: &mut Plan<'_>, order: &Order<'_>) -> Result<(), InvalidValue> {
    let commands = &plan.machine.commands[order.first..];
    if commands.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = commands.iter().map(command_unit).collect();
    check_order(commands, order.first, &names, &plan.findings);
    // The machine may have drop-ins for these units.
    let mentioned: HashMap<_, _> =
        plan.machine.units.iter().enumerate().map(|(at, unit)| (unit.name.as_str(), at)).collect();
    let mut add_unit =
        |origin, name: &str, contents: String, enabled| -> Result<(), InvalidValue> {
            let mut unit = Unit::new(name)?.contents(contents)?;
            unit.enabled = enabled;
            match mentioned.get(name) {
                Some(&at) => {
                    unit.dropins = plan.units[at].dropins.clone();
                    *plan.units[at].to_mut() = unit;
                }
                None => plan.units.push(Planned::new(origin, unit)),
            }
            Ok(())
        };
    let machine = plan.machine;
    let restarts = |name: &str| {
        mentioned.get(name).is_some_and(|&at| machine.units[at].setting("Restart").next().is_some())
    };
    let rebooting = Rebooting::among(plan.machine);
    let (mut previous, mut required, mut late_units) = (None, None, order.late_units);
    for (index, (command, name)) in (order.first..).zip(commands.iter().zip(&names)) {
        let origin = Origin::Entry("commands", index);
        let (needs, own_files) = files_of(command, &plan.variables)?;
        plan.files.extend(own_files.into_iter().map(|file| Planned::new(origin, file)));
        let (unit, service) = plan.variables.wiring(&needs);
        // Each command follows the one before, so only the first that follows the boot waits for the late units.
        let follows_boot = command.after.iter().any(|unit| unit.as_str() == "multi-user.target");
        let late_units = if follows_boot { std::mem::take(&mut late_units) } else { &[] };
        let earlier = order.earlier.iter().map(String::as_str).take_while(|_| previous.is_none());
        let awaited = earlier.chain(late_units.iter().copied());
        let mut text = unit_section(
            command,
            previous,
            required.as_ref().map_or(order.setup, std::slice::from_ref),
            awaited,
        ) + &condition(command, restarts(name))
            + &unit
            + &service_section(command, &service, rebooting.has(command, name), restarts(name));
        // Whoever knows a unit by name expects `systemctl is-enabled` to say yes.
        let enabled = command.unit.is_some().then_some(true);
        text.extend(enabled.iter().flat_map(|_| ["\n[Install]\nWantedBy=", TARGET, "\n"]));
        add_unit(origin, name, text, enabled)?;
        previous = Some(name);
        if command.on_failure == OnFailure::Stop {
            required = previous;
        }
    }
    add_unit(Origin::Field("commands"), TARGET, target(&names), Some(true))
}

/// A test for the names of the units that the machine's commands become.
pub(crate) fn own_names(machine: Entries<'_>) -> impl Fn(&str) -> bool {
    let named: HashSet<_> = machine.commands.iter().filter_map(|it| it.unit.as_deref()).collect();
    move |name| name == TARGET || name.starts_with(COMMAND_PREFIX) || named.contains(name)
}

fn check_order(commands: &[Command], first: usize, names: &[String], findings: &Report) {
    let places: HashMap<_, _> =
        names.iter().enumerate().map(|(place, name)| (name.as_str(), place)).collect();
    for (index, command) in commands.iter().enumerate() {
        for (at, unit) in command.after.iter().enumerate() {
            let is_later = places.get(unit.as_str()).is_some_and(|&place| place >= index);
            if is_later || unit.as_str() == TARGET || CLOUD_INIT_END.contains(&unit.as_str()) {
                findings.push(
                    Finding::error(
                        code::DEADLOCK,
                        path!["commands", first + index, "after", at],
                        format!("`{unit}` waits for this command"),
                    )
                    .help("leave it out; `multi-user.target` is the end of the rest of the boot"),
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

/// Has `setup` give each script to its command's user, if that is among the accounts that `setup` makes.
/// Returns the paths of those scripts, which the engine has to write for root.
pub(crate) fn give_scripts(
    machine: Entries<'_>,
    accounts: &HashSet<AccountName>,
    setup: &mut Script,
) -> HashSet<String> {
    let written = machine.commands.iter().filter(|command| command.metadata.is_empty());
    let given = written.filter_map(|command| {
        let user = command.user.as_ref().filter(|user| accounts.contains(*user))?;
        let path = file_of(command, "script");
        setup.run("chown --", [user.as_str(), &path]);
        Some(path)
    });
    given.collect()
}

/// The script and environment of a command or, if they have placeholders, the script that writes them.
fn files_of(
    command: &Command,
    variables: &Variables<'_>,
) -> Result<(NeededMetadata, Vec<File>), InvalidValue> {
    let private = |part, text: String| File::new(file_of(command, part), text)?.mode(0o400);
    let mut needs = NeededMetadata::default();
    let mut environment = Vec::new();
    for (name, value) in &command.environment {
        let words =
            variables.resolve(value, &command.metadata, &mut needs).into_iter().map(escaped);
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
    let script = variables.resolve(&command.script, &command.metadata, &mut needs);
    let names = |words: &[Word<'_>]| {
        let all = words.iter().filter_map(Word::variable).map(String::from);
        distinct(Vec::from_iter(all).into_iter())
    };
    let mut fill = Script::default();
    if command.environment.contains_key("PATH") {
        fill.text("PATH=/usr/sbin:/usr/bin\n");
    }
    variables.check(&needs, &mut fill);
    fill.call(Helper::NEED_PLAIN, names(&script));
    let owner = command.user.as_deref().unwrap_or("root");
    let path = file_of(command, "script");
    fill.run("install -m 0400 -o", [owner, "/dev/null", &path]);
    fill.print(&script).run(" >", [path]);
    if !environment.is_empty() {
        let path = file_of(command, "environment");
        fill.call(Helper::ESCAPE, names(&environment));
        fill.run("install -m 0400 /dev/null", [&path]);
        fill.print(&environment).run(" >", [path]);
    }
    Ok((needs, vec![private("fill", fill.finish("#!/bin/sh\n", ""))?]))
}

/// The word escaped for double quotes in an `EnvironmentFile`.
fn escaped(word: Word<'_>) -> Word<'_> {
    let Word::Text(text) = word else { return word };
    let characters =
        text.chars().flat_map(|c| "\\\"$`".contains(c).then_some('\\').into_iter().chain([c]));
    Word::Text(characters.collect())
}

/// `required` is the last command that holds back those after it, or else the engine's setup.
fn unit_section<'u>(
    command: &'u Command,
    previous: Option<&'u str>,
    required: &[&'u str],
    awaited: impl Iterator<Item = &'u str>,
) -> String {
    let mut text = format!(
        "[Unit]\nDescription=firstboot command {}\nWants=network-online.target\n",
        command.name
    );
    text.extend(required.iter().flat_map(|unit| ["Requires=", unit, "\n"]));
    // `Requires=` holds a unit back only together with `After=`.
    let required = required.iter().copied().filter(|&unit| Some(unit) != previous);
    let stated = command.after.iter().map(|unit| unit.as_str());
    let after = ["network-online.target"].into_iter().chain(previous).chain(required).chain(stated);
    text.extend(after.chain(awaited).flat_map(|unit| ["After=", unit, "\n"]));
    text
}

/// Keeps a command that is done from running again. One that carries on after a failure is done as it
/// starts. Before 254, systemd checks conditions when it `restarts` a service, so a second mark lets those through.
fn condition(command: &Command, restarts: bool) -> String {
    let done = || file_of(command, "done");
    match (command.run, command.on_failure) {
        (Run::Once, OnFailure::Continue) if restarts => {
            format!(
                "ConditionPathExists=|!{}\nConditionPathExists=|{}\n",
                done(),
                started_mark(command)
            )
        }
        (Run::Once, _) => format!("ConditionPathExists=!{}\n", done()),
        _ => String::new(),
    }
}

/// Exists from a command's first attempt until it succeeds or the machine stops.
fn started_mark(command: &Command) -> String {
    format!("{RUNNING}-{}.started", command.name)
}

/// `waits_for_reboot` tells that the script asks for a reboot, and then waits to be ended by it, and
/// `restarts` that a drop-in may have systemd run it again.
fn service_section(
    command: &Command,
    metadata: &str,
    waits_for_reboot: bool,
    restarts: bool,
) -> String {
    // What a script leaves in the background lives on, as it does under cloud-init.
    let mut text = String::from(
        "\n[Service]\nType=oneshot\nRemainAfterExit=yes\nKillMode=process\nIgnoreSIGPIPE=no\n",
    );
    text.extend(command.user.iter().flat_map(|user| ["User=", user, "\n"]));
    text += metadata;
    let (name, stored) = (&command.name, format!("{STATE}/commands"));
    let has_one_attempt =
        (command.run, command.on_failure) == (Run::Once, OnFailure::Continue) && !restarts;
    let directory = if has_one_attempt { RUNNING } else { &stored };
    let mut files = format!("./{name}.script");
    if !command.environment.is_empty() {
        // The file is not there before it is filled, nor once the command is done.
        text += &format!("EnvironmentFile=-{directory}/{name}.environment\n");
        files += &format!(" ./{name}.environment");
    }
    // The script and its environment may hold secrets, and so are removed once the command cannot run again.
    let mut done = format!("cd {stored}; : >./{name}.done");
    if !command.metadata.is_empty() {
        text += &format!("ExecStartPre=+/bin/sh {}\n", file_of(command, "fill"));
        done += &format!("; /bin/rm -f ./{name}.fill");
    }
    let start =
        format!("ExecStart={THROUGH_PIPE} {} {directory}/{name}.script\n", command.invocation());
    if waits_for_reboot {
        text += "SuccessExitStatus=TERM\n";
    }
    if command.run != Run::Once {
        return text + &start;
    }
    if has_one_attempt {
        let remove = format!("+/bin/sh -c 'cd {RUNNING} && /bin/rm -f {files}'");
        return text
            + &format!(
                "ExecStartPre=+/bin/sh -ec '{done}; /bin/mkdir -p {RUNNING}; /bin/mv {files} {RUNNING}'\n\
             {start}ExecStartPost={remove}\nExecStopPost=-{remove}\n"
            );
    }
    if command.on_failure == OnFailure::Continue {
        let started = started_mark(command);
        text += &format!("ExecStartPre=+/bin/touch {} {started}\n", file_of(command, "done"));
        files += &format!(" {started}");
    }
    // A script that ends in `reboot` is being stopped when it succeeds. Unless it may finish and is
    // marked then too, the machine reboots for ever.
    let (succeeded, stop) = match waits_for_reboot {
        true => ("0|TERM", ""),
        false => ("0", "KillSignal=SIGCONT\nTimeoutStopSec=15\n"),
    };
    text + &format!(
        "{start}ExecStartPost=+/bin/sh -ec '{done}; /bin/rm -f {files}'\n\
         ExecStopPost=+/bin/sh -ec 'case $$EXIT_STATUS in {succeeded}) {done}; /bin/rm -f {files};; esac'\n{stop}"
    )
}

fn target(names: &[String]) -> String {
    let members: String =
        names.iter().flat_map(|name| ["Wants=", name, "\nAfter=", name, "\n"]).collect();
    format!(
        "[Unit]\nDescription=firstboot commands\nDefaultDependencies=no\n{members}\n[Install]\nWantedBy=multi-user.target\n"
    )
}

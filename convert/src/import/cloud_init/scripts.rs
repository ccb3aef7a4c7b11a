//! `bootcmd`, `runcmd`, boothooks and scripts, as commands in cloud-init's order.

use std::collections::{BTreeMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, Path, path};
use bootstrap_model::{Command, CommandName, Interpreter, OnFailure, References, Run};
use cloudinit_types::user_data::{Part, PartKind};
use cloudinit_types::{self as cloud, CloudConfig};

use super::role::{Role, Stage, rendered};
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::import::helpers;

/// cloud-init's last stage follows this, and so a script may count on the image's services.
pub(super) const END_OF_BOOT: &str = "multi-user.target";

/// By stage and by the name under which cloud-init saves each.
#[derive(Default)]
pub(super) struct Scripts(BTreeMap<(Stage, String, usize), (Option<Command>, Entry)>);

impl Scripts {
    pub(super) fn add_config(&mut self, config: &CloudConfig, draft: &Draft<'_>) {
        for (key, stage, commands) in
            [("bootcmd", Stage::Bootcmd, &config.bootcmd), ("runcmd", Stage::User, &config.runcmd)]
        {
            if commands.is_empty() {
                continue;
            }
            let mut entry = draft.entry(path![key]);
            if commands.iter().any(helpers::is_boot_script)
                || stage == Stage::User && helpers::is_cloud_config(config)
            {
                entry.fault(helpers::refusal(entry.path("")));
            }
            let (mut script, mut references) = (String::new(), References::new());
            for (index, command) in commands.iter().enumerate() {
                let mut line = entry.part(entry.path("").join(index));
                let text = shell_line(command, line.is_template);
                check_needs(&text, stage, draft, &mut line);
                script += &line.filled("", &text, &mut references);
                script += if script.ends_with('\n') { "" } else { "\n" };
                entry.absorb(line);
            }
            let mut command = command(key, script, stage, references, &mut entry);
            if let Some(command) = command.as_mut().filter(|it| it.script.starts_with("#!")) {
                command.interpreter = Interpreter::new("sh").ok();
            }
            self.add(stage, key.into(), command, entry);
        }
    }

    pub(super) fn add_part(
        &mut self,
        part: &Part,
        role: &Role,
        index: usize,
        at: Path,
        draft: &Draft<'_>,
    ) {
        let &Role::Script(stage) = role else { return };
        let mut entry = draft.entry(at);
        entry.is_template = part.kind() == Some(PartKind::Jinja);
        let body = if entry.is_template { rendered(&part.body) } else { &part.body };
        let text = str::from_utf8(body)
            .map_err(|_| InvalidValue::new("only a script that is UTF-8 text can be converted"));
        let mut text = entry.check("", text).unwrap_or_default();
        if stage == Stage::Boothook && text.trim_start().starts_with("#cloud-boothook") {
            text = text.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
        }
        // As in cloud-init, the first line tells whether the script has the line ends of DOS.
        let is_dos = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let text = if is_dos { text.replace("\r\n", "\n") } else { text.into() };
        check_needs(&text, stage, draft, &mut entry);
        let mut references = References::new();
        let script = entry.filled("", &text, &mut references);

        let mut name = part.filename.clone().unwrap_or_default().replace('/', "_");
        name.retain(|c| c.is_ascii_alphanumeric() || "_-.()".contains(c));
        if name.is_empty() {
            name = format!("part-{:03}", index + 1);
        }
        let command = command(&name, script, stage, references, &mut entry);
        // Boothooks run as they are met.
        self.add(stage, if stage.is_late() { name } else { String::new() }, command, entry);
    }

    pub(super) fn add(
        &mut self,
        stage: Stage,
        name: String,
        command: Option<Command>,
        mut entry: Entry,
    ) {
        let namesakes = (stage, name.clone(), 0)..(stage, name.clone(), usize::MAX);
        if stage.is_late() && name != "runcmd" && self.0.range(namesakes).next().is_some() {
            let message = "cloud-init saves this script over an earlier one with the same name";
            entry.fault(
                Finding::error("duplicate", entry.path(""), message).help("give each its own name"),
            );
        }
        self.0.insert((stage, name, self.0.len()), (command, entry));
    }

    /// Adds the commands to the machine, and says whether those of the last stage were taken. To keep
    /// their order, they all are or none is.
    pub(super) fn finish(self, draft: &mut Draft<'_>) -> bool {
        let (late, early): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|((stage, ..), _)| stage.is_late());
        if draft.is_import() && !late.iter().all(|(_, (_, entry))| draft.takes(entry)) {
            return false;
        }
        let own = std::mem::take(&mut draft.machine.commands);
        let mut names: HashSet<_> = own.iter().map(|command| command.name.clone()).collect();
        let mut add = |(_, (mut command, entry)): ((_, _, _), (Option<Command>, Entry)),
                       draft: &mut Draft<'_>| {
            if let Some(command) = command.as_mut().filter(|it| !names.insert(it.name.clone())) {
                let numbered = (names.len()..)
                    .filter_map(|n| CommandName::new(format!("{}-{n}", command.name)).ok());
                command.name = numbered
                    .into_iter()
                    .find(|name| names.insert(name.clone()))
                    .unwrap_or(command.name.clone());
            }
            draft.add(entry, command, "commands", |machine| &mut machine.commands);
        };
        early.into_iter().for_each(|script| add(script, draft));
        for (index, command) in own.into_iter().enumerate() {
            draft
                .origins
                .add(path!["commands", draft.machine.commands.len()], path!["commands", index]);
            draft.machine.commands.push(command);
        }
        late.into_iter().for_each(|script| add(script, draft));
        true
    }
}

/// One entry as cloud-init writes it into its script.
fn shell_line(command: &cloud::Command, is_template: bool) -> String {
    let words = match command {
        cloud::Command::Shell(line) => return line.clone(),
        cloud::Command::Args(words) => words,
    };
    let quote = |word: &String| {
        let (mut quoted, mut rest) = (String::from("'"), word.as_str());
        // A quote inside a Jinja tag is gone by the time that cloud-init quotes the word.
        while let Some(tag) = cloud::jinja::find_tag(rest).filter(|_| is_template) {
            quoted.extend([&rest[..tag.start].replace('\'', r"'\''"), &rest[tag.clone()]]);
            rest = &rest[tag.end..];
        }
        quoted + &rest.replace('\'', r"'\''") + "'"
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// A script that carries on after a failure, and is not tried again.
fn command(
    name: &str,
    script: String,
    stage: Stage,
    references: References,
    entry: &mut Entry,
) -> Option<Command> {
    let name: String = name
        .trim_start_matches(['-', '.'])
        .chars()
        .filter(|c| !"()".contains(*c))
        .take(100)
        .collect();
    let command = Command::new(if name.is_empty() { "script" } else { &name }, script);
    let mut command = entry.check("", command)?.on_failure(OnFailure::Continue);
    entry.check("", Interpreter::new(command.program()));
    command.metadata = references;
    if matches!(stage, Stage::Boothook | Stage::Bootcmd | Stage::PerBoot) {
        command.run = Run::EveryBoot;
    }
    if stage.is_late() {
        return command.after(END_OF_BOOT).ok();
    }
    entry.inexact_if(true);
    entry.differs("", "under Ignition this runs at every boot before the other commands, but after files are written and beside the image's services");
    Some(command)
}

/// Refuses for Ignition what needs cloud-init on the machine, or needs to run before Ignition's own work.
fn check_needs(script: &str, stage: Stage, draft: &Draft<'_>, entry: &mut Entry) {
    let code = || script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let runs = |programs: &[&str]| {
        let words = code()
            .flat_map(|line| line.split(|c: char| c.is_whitespace() || "'\"`;&|()/".contains(c)));
        programs.iter().any(|it| script.contains(it))
            && words.into_iter().any(|it| programs.contains(&it))
    };
    let asks_cloud_init = runs(&["cloud-init-per"])
        || script.contains("cloud-init query")
            && code().any(|line| line.contains("cloud-init query"))
        || !stage.is_late()
            && runs(&["$INSTANCE_ID", "${INSTANCE_ID}"])
            && !script.contains("INSTANCE_ID=");
    let advice = "in a model file, use a command's `run` and `metadata`";
    entry.refuse_if(asks_cloud_init, "", "this needs cloud-init on the machine", advice);
    if stage.is_late() {
        return;
    }
    let machine = &draft.machine;
    let has_storage =
        !machine.disks.is_empty() || !machine.filesystems.is_empty() || !machine.mounts.is_empty();
    let prepares_disks = has_storage
        && (script.contains("mkfs")
            || runs(&[
                "mdadm",
                "pvcreate",
                "lvcreate",
                "cryptsetup",
                "parted",
                "sgdisk",
                "sfdisk",
                "wipefs",
            ]));
    let why = "this prepares a disk for the config, and under Ignition no command runs that early";
    entry.refuse_if(prepares_disks, "", why, "do all the work on the disk in `runcmd`");
    let makes_accounts = runs(&["groupadd", "useradd", "addgroup", "adduser"])
        && (!machine.users.is_empty() || machine.files.iter().any(|file| file.owner.is_some()));
    let why = "this makes an account for the config, and under Ignition no command runs that early";
    entry.refuse_if(makes_accounts, "", why, "declare it under `groups` or `users`");
}

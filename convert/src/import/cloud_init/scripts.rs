//! `bootcmd`, `runcmd`, boothooks and scripts, as commands in cloud-init's order.

use std::collections::{BTreeMap, HashMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, JoinedText, code, path};
use bootstrap_model::{Command, CommandName, Interpreter, OnFailure, References, Run};
use cloudinit_types::CloudConfig;
use cloudinit_types::user_data::{Part, PartKind};

use super::needs::Needs;
use super::role::{Role, Stage};
use crate::import::draft::Draft;
use crate::import::entry::Entry;
use crate::native::cloud_init::shell_line;
use crate::native::{parts, reserved};

/// cloud-init's last stage follows this, and so a script may count on the image's services.
const END_OF_BOOT: &str = "multi-user.target";

/// The scripts in the order in which they run: by stage, by saved name, and then as they were added.
#[derive(Default)]
pub(super) struct Scripts(BTreeMap<(Stage, String, usize), Script>);

pub(super) struct Script {
    pub(super) command: Option<Command>,
    pub(super) entry: Entry,
    /// Its place among the parts, if it is one.
    pub(super) part: Option<usize>,
    pub(super) lines: JoinedText,
}

impl Scripts {
    pub(super) fn add_config(&mut self, config: &CloudConfig, draft: &Draft) {
        for (key, stage, commands) in [
            ("bootcmd", Stage::Bootcmd, &config.bootcmd),
            ("runcmd", Stage::RUNCMD, &config.runcmd),
        ] {
            if commands.is_empty() {
                continue;
            }
            let mut entry = draft.entry(path![key]);
            entry.takes_references = draft.is_followed && stage.is_late();
            let follows_helpers = stage == Stage::RUNCMD && reserved::has_helpers(config);
            entry
                .refuse_if_helper(follows_helpers || commands.iter().any(reserved::is_boot_script));
            let (mut script, mut references) = (String::new(), References::new());
            let (needs, mut lines) = (Needs::of(stage, draft), JoinedText::default());
            for (index, command) in commands.iter().enumerate() {
                let text = shell_line(command, entry.is_template);
                lines.add(&text, entry.path("").join(index));
                script += &entry.within(entry.path("").join(index), |line| {
                    needs.check(&text, line);
                    line.with_references("", &text, &mut references)
                });
                script += if script.ends_with('\n') { "" } else { "\n" };
            }
            let mut command = command(key, script, stage, references, &mut entry);
            if let Some(command) = command.as_mut().filter(|it| it.script.starts_with("#!")) {
                command.interpreter = Interpreter::new("sh").ok();
            }
            self.add(stage, key.into(), Script { command, entry, part: None, lines });
        }
    }

    pub(super) fn add_parts(&mut self, parts: &[Part], roles: &[Role], draft: &Draft) {
        let (early, late) = (Needs::of(Stage::Boothook, draft), Needs::default());
        for (index, (part, role)) in parts.iter().zip(roles).enumerate() {
            let &Role::Script(stage) = role else { continue };
            let mut entry = draft.entry(path!["parts", index]);
            entry.is_template = part.kind() == Some(PartKind::Jinja);
            entry.takes_references = draft.is_followed && stage.is_late();
            let header = part.body.split_inclusive(|&byte| byte == b'\n').next();
            let body = &part.body[header.filter(|_| entry.is_template).map_or(0, <[u8]>::len)..];
            let text = str::from_utf8(body).map_err(|_| {
                InvalidValue::new("only a script that is UTF-8 text can be converted")
            });
            let mut text = entry.check("", text).unwrap_or_default();
            if stage == Stage::Boothook && text.trim_start().starts_with("#cloud-boothook") {
                text = text.trim_start().split_once('\n').map_or("", |(_, rest)| rest);
            }
            // As in cloud-init, the first line tells whether the script has the line ends of DOS.
            let is_dos = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
            let text = if is_dos { text.replace("\r\n", "\n") } else { text.into() };
            let needs = if stage.is_late() { &late } else { &early };
            needs.check(&text, &mut entry);
            // It returns to cloud-init with its header.
            entry.inexact_if(entry.is_template && !entry.takes_references);
            let mut references = References::new();
            let script = entry.with_references("", &text, &mut references);

            let name = Part::saved_name(part.filename.as_deref(), index);
            let command = command(&name, script, stage, references, &mut entry);
            // Boothooks run in the order of their parts, whatever their names.
            let name = if stage.is_late() { name } else { String::new() };
            let mut lines = JoinedText::default();
            lines.add(&text, entry.path(""));
            self.add(stage, name, Script { command, entry, part: Some(index), lines });
        }
    }

    pub(super) fn add(&mut self, stage: Stage, name: String, mut script: Script) {
        let namesakes = (stage, name.clone(), 0)..(stage, name.clone(), usize::MAX);
        if stage.is_late() && name != "runcmd" && self.0.range(namesakes).next().is_some() {
            let message = "cloud-init saves this script over an earlier one with the same name";
            let finding = Finding::error(code::DUPLICATE, script.entry.path(""), message);
            script.entry.fault(finding.help("give each its own name"));
        }
        self.0.insert((stage, name, self.0.len()), script);
    }

    /// Adds the commands to the machine, and gives the name of each that was a part, by its place. To
    /// keep their order, those of the last stage are all taken or, with no result, none is.
    pub(super) fn finish(self, draft: &mut Draft) -> Option<HashMap<usize, CommandName>> {
        let (late, early): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|((stage, ..), _)| stage.is_late());
        if draft.is_import && !late.iter().all(|(_, script)| draft.takes(&script.entry)) {
            return None;
        }
        let own = std::mem::take(&mut draft.machine.commands);
        let mut names: HashSet<_> = own.iter().map(|command| command.name.clone()).collect();
        let mut by_part = HashMap::new();
        let mut add = |(_, Script { mut command, entry, part, lines }), draft: &mut Draft| {
            if let Some(command) = command.as_mut().filter(|it| !names.insert(it.name.clone())) {
                let numbered = |number| CommandName::new(format!("{}-{number}", command.name)).ok();
                let free = (names.len()..).filter_map(numbered).find(|it| names.insert(it.clone()));
                command.name = free.unwrap_or(command.name.clone());
            }
            let name = command.as_ref().map(|command| command.name.clone());
            let script = path!["commands", draft.machine.commands.len(), "script"];
            if draft.add(entry, command, "commands", |machine| &mut machine.commands) {
                draft.origins.add_joined(script, lines);
                by_part.extend(part.zip(name));
            }
        };
        early.into_iter().for_each(|script| add(script, draft));
        for (index, command) in own.into_iter().enumerate() {
            let moved_to = path!["commands", draft.machine.commands.len()];
            draft.origins.add(moved_to, path!["commands", index]);
            draft.machine.commands.push(command);
        }
        late.into_iter().for_each(|script| add(script, draft));
        Some(by_part)
    }
}

/// A script that carries on after a failure, and is not tried again.
fn command(
    name: &str,
    script: String,
    stage: Stage,
    references: References,
    entry: &mut Entry,
) -> Option<Command> {
    let allowed = name.trim_start_matches(['-', '.']).chars().filter(|c| !"()".contains(*c));
    let name: String = allowed.take(100).collect();
    let command = Command::new(if name.is_empty() { "script" } else { &name }, script);
    let mut command = entry.check("", command)?.on_failure(OnFailure::Continue);
    entry.check("", Interpreter::new(command.program()));
    // cloud-init runs a script itself only if that needs no metadata.
    let is_plain = !entry.takes_references || references.is_empty();
    command.metadata = references;
    if matches!(stage, Stage::Boothook | Stage::Bootcmd | Stage::Last(parts::Stage::PerBoot)) {
        command.run = Run::EveryBoot;
    }
    if stage.is_late() {
        return command.plain(is_plain).after(END_OF_BOOT).ok();
    }
    entry.inexact_if(true);
    entry.differs("", "under Ignition this runs at every boot before the other commands, but after files are written and beside the image's services");
    Some(command)
}

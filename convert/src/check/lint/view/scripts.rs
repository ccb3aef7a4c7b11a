//! The machine's commands, and the scripts that cloud-init runs from its native sections.

use bootstrap_document::{JoinedText, Origins, path};
use bootstrap_model::Command;
use cloudinit_types::user_data::PartKind;

use super::LONGEST_TEXT;
use crate::Engine;
use crate::check::Scope;
use crate::check::lint::text::{Holes, Text};
use crate::native::cloud_init::shell_line;
use crate::native::parts::Stage;
use crate::native::{Sections, reserved};

/// A script that runs at boot.
pub(crate) struct Script<'m> {
    pub(crate) text: Text<'m>,
    /// The program that is given the script, with its options. If there is none, the `#!` line tells.
    pub(crate) interpreter: Option<&'m str>,
    pub(crate) runner: Runner,
    /// The machine's command, unless the script is native.
    pub(crate) command: Option<&'m Command>,
}

/// What runs a script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Runner {
    /// cloud-init, before it writes files or makes users: a boothook, or `bootcmd`.
    CloudInitEarly,
    /// cloud-init's last stage, `cloud-final.service`: `runcmd`, or a script part.
    CloudInitLate,
    /// A service of ours.
    Service,
}

pub(super) fn all<'m>(
    sections: &'m Sections<'m>,
    scope: Scope<'_>,
    origins: &mut Origins,
) -> Vec<Script<'m>> {
    let mut all = Vec::new();
    for (index, part) in sections.parts.iter().enumerate() {
        let runner = match part.rendered_kind() {
            Some(PartKind::Boothook) => Runner::CloudInitEarly,
            Some(kind) if Stage::of(&kind).is_some() => Runner::CloudInitLate,
            _ => continue,
        };
        let is_template = part.kind() == Some(PartKind::Jinja);
        let mut body = str::from_utf8(&part.body).unwrap_or_default();
        for has_header in [is_template, body.contains("#cloud-boothook")] {
            body = body.split_once('\n').filter(|_| has_header).map_or(body, |(_, rest)| rest);
        }
        let holes = if is_template { Holes::Jinja } else { Holes::None };
        // cloud-init mends the line ends of a part.
        let text = Text::new(body.replace("\r\n", "\n"), path!["native", "parts", index], holes);
        all.push(Script { text, interpreter: None, runner, command: None });
    }
    let by_cloud_init =
        if scope.engine == Some(Engine::Ignition) { 0 } else { sections.layout.commands };
    for (index, command) in sections.machine.commands.iter().enumerate() {
        all.push(Script {
            text: Text::new(
                command.script.as_str(),
                path!["commands", index, "script"],
                &command.metadata,
            ),
            interpreter: Some(command.program()),
            runner: if index < by_cloud_init { Runner::CloudInitLate } else { Runner::Service },
            command: Some(command),
        });
    }
    for (base, config, jinja) in
        sections.configs.iter().filter(|(_, it, _)| !reserved::has_helpers(it))
    {
        let holes = Holes::from(*jinja);
        for (key, runner, entries) in [
            ("bootcmd", Runner::CloudInitEarly, &config.bootcmd),
            ("runcmd", Runner::CloudInitLate, &config.runcmd),
        ] {
            let (at, mut body, mut lines) =
                (base.clone().join(key), String::new(), JoinedText::default());
            for (index, entry) in entries.iter().enumerate() {
                let line = shell_line(entry, matches!(holes, Holes::Jinja)) + "\n";
                lines.add(&line, at.clone().join(index));
                body += &line;
            }
            origins.add_joined(at.clone(), lines);
            all.push(Script {
                text: Text::new(body, at, holes),
                interpreter: Some("/bin/sh"),
                runner,
                command: None,
            });
        }
    }
    all.retain(|script| (1..=LONGEST_TEXT).contains(&script.text.body.len()));
    all.sort_by_key(|script| script.runner);
    all
}

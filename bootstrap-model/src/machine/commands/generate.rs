//! Generated commands.

use crate::generate::Draw;
use crate::machine::accounts::generate::any_user;
use crate::machine::metadata;
use crate::machine::units::generate::UNITS;
use crate::{Command, CommandName, Machine, OnFailure, Run, Text};

const COMMANDS: &[&str] = &["first", "a.b-c_d", "no", "0644", "runcmd", "bootcmd"];
/// Names that mean something to YAML, to the shell or to systemd, or that a wrapper is likely to use.
const VARIABLES: &[&str] =
    &["VALUE", "no", "_1", "PATH", "p", "HOME", "USER", "TMPDIR", "name", "value", "unit"];

pub(crate) fn generate(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    let names = draw.some_of(3, COMMANDS).into_iter();
    machine.commands = names.filter_map(|name| command(draw, name, machine)).collect();
}

fn command(draw: &mut Draw<'_, '_>, name: CommandName, machine: &Machine) -> Option<Command> {
    let (metadata, uses) = metadata::generate(draw);
    let (in_script, in_variable) = draw.pick(&[(&*uses, ""), ("", &*uses)]);
    let first_line = draw.pick(&["", "", "", "#!/bin/sh\n", "#!/usr/bin/env bash\n"]);
    let script =
        Text::new([first_line, &draw.text().replace('\0', ""), in_script].concat()).ok()?;
    let command = Command {
        run: draw.pick(&[Run::Once, Run::EveryBoot]),
        on_failure: draw.pick(&[OnFailure::Stop, OnFailure::Continue]),
        after: draw.sometimes(3, |draw| Some(draw.some_of(2, UNITS))).unwrap_or_default(),
        unit: draw.maybe_one_of(8, &[&format!("{name}-runner.service")]),
        user: draw.sometimes(3, |draw| any_user(draw, machine)),
        environment: draw
            .many(3, |draw| Some((draw.one_of(VARIABLES)?, draw.text().parse().ok()?))),
        interpreter: draw.maybe_one_of(6, &["bash", "/bin/bash -x", "/usr/bin/python3 -u"]),
        metadata,
        plain: draw.one_in(4),
        script,
        name,
    };
    if in_variable.is_empty() { Some(command) } else { command.env("FACT", in_variable).ok() }
}

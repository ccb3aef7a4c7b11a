use super::Draw;
use super::accounts::someone;
use crate::{Command, CommandName, Dropin, Machine, OnFailure, Run, Text, Unit, UnitName};

#[rustfmt::skip]
const UNITS: &[&str] = &[
    "app.service", "no.service", "a\\x2db:c.service", "x.y-.service", "work@.service", "work@one.service", "tick.timer", "all.target",
];
const COMMANDS: &[&str] = &["first", "a.b-c_d", "no", "0644", "runcmd", "bootcmd"];

pub(super) fn add(draw: &mut Draw<'_, '_>, machine: &mut Machine) {
    machine.units = draw.some_of(3, UNITS).into_iter().map(|name| unit(draw, name)).collect();
    let names = draw.some_of(3, COMMANDS).into_iter();
    machine.commands = names.filter_map(|name| command(draw, name, machine)).collect();
}

fn unit(draw: &mut Draw<'_, '_>, name: UnitName) -> Unit {
    let masked = draw.maybe_flag(6);
    let is_given = masked != Some(true) && !draw.one_in(4);
    let is_service = name.ends_with(".service");
    let (metadata, uses) = if is_given && is_service { draw.references() } else { <_>::default() };
    let body = match name.rsplit('.').next() {
        Some("service") => format!("[Service]\nType=oneshot\nExecStart=/bin/echo{uses}\n"),
        Some("timer") => "[Timer]\nOnBootSec=1d\nUnit=app.service\n".into(),
        _ => String::new(),
    };
    let install = draw.pick(&[
        "[Install]\nWantedBy=multi-user.target\n",
        "[Install]\nWantedBy=multi-user.target",
        "",
    ]);
    let contents = is_given.then(|| draw.around("[Unit]\n# ", &format!(".\n{body}{install}")));
    Unit {
        enabled: draw.pick(&[None, Some(masked != Some(true)), Some(false)]),
        masked,
        contents: contents.flatten(),
        metadata,
        dropins: draw.many(2, |draw| dropin(draw, is_service)),
        name,
    }
}

fn dropin(draw: &mut Draw<'_, '_>, is_service: bool) -> Option<Dropin> {
    let (metadata, uses) = if is_service { draw.references() } else { <_>::default() };
    let rest = match uses.is_empty() {
        true => ".\n".into(),
        false => format!(".\n[Service]\nExecStartPost=/bin/echo{uses}\n"),
    };
    Some(Dropin {
        name: draw.around("10", ".conf")?,
        contents: draw.around("[Unit]\n# ", &rest)?,
        metadata,
    })
}

fn command(draw: &mut Draw<'_, '_>, name: CommandName, machine: &Machine) -> Option<Command> {
    let (metadata, uses) = draw.references();
    let (in_script, in_variable) = draw.pick(&[(&*uses, ""), ("", &*uses)]);
    let first_line = draw.pick(&["", "", "", "#!/bin/sh\n", "#!/usr/bin/env bash\n"]);
    let script =
        Text::new([first_line, &draw.text().replace('\0', ""), in_script].concat()).ok()?;
    let command = Command {
        run: draw.pick(&[Run::Once, Run::EveryBoot]),
        on_failure: draw.pick(&[OnFailure::Stop, OnFailure::Continue]),
        after: draw.sometimes(3, |draw| Some(draw.some_of(2, UNITS))).unwrap_or_default(),
        unit: draw.maybe_one_of(8, &[&format!("{name}-runner.service")]),
        user: draw.sometimes(3, |draw| someone(draw, machine)),
        environment: draw.many(2, |draw| {
            Some((draw.one_of(&["VALUE", "no", "_1"])?, draw.text().parse().ok()?))
        }),
        interpreter: draw.maybe_one_of(6, &["bash", "/bin/bash -x", "/usr/bin/python3 -u"]),
        metadata,
        plain: draw.one_in(4),
        script,
        name,
    };
    if in_variable.is_empty() { Some(command) } else { command.env("FACT", in_variable).ok() }
}

//! The canonical form of commands.

use crate::canonical::as_set;
use crate::machine::metadata::rename_placeholders;
use crate::{Command, Machine, OnFailure, Run, Text};

pub(crate) fn canonicalize(machine: &mut Machine) {
    let commands = &mut machine.commands;
    if let Some(last) = commands.last_mut().filter(|it| it.run == Run::EveryBoot) {
        // The last command holds no other back, and this one runs again anyway, so `stop` only means `-e`.
        let invocation = last.invocation();
        let stopping = last.clone().on_failure(OnFailure::Stop).invoked_as(&invocation);
        *last = stopping.unwrap_or_else(|| last.clone());
    }
    commands.iter_mut().for_each(command);
}

fn command(command: &mut Command) {
    command.after.retain(|unit| unit.as_str() != "network-online.target");
    as_set(&mut command.after);
    command.plain = false;
    let mut invocation = command.invocation();
    if invocation.split(' ').next() == Some("sh") {
        invocation.insert_str(0, "/bin/");
    }
    if !command.metadata.is_empty() {
        let values = command.environment.values().map(|value| value.as_str());
        let texts: Vec<_> = values.chain([command.script.as_str()]).collect();
        let mut references = command.metadata.clone();
        let mut texts = rename_placeholders(&texts, &mut references).into_iter();
        let names = command.environment.keys().cloned();
        let environment = names.map(|name| Some((name, texts.next()?.parse().ok()?)));
        if let Some(environment) = environment.collect()
            && let Some(Ok(script)) = texts.next().map(Text::new)
        {
            (command.environment, command.script) = (environment, script);
            command.metadata = references;
        }
    }
    // `runcmd` ends every script with a line feed. After a backslash, a line feed would change the script.
    if invocation.starts_with("/bin/sh") && !command.script.ends_with(['\n', '\\']) {
        let ended = Text::new([&command.script, "\n"].concat());
        command.script = ended.unwrap_or_else(|_| command.script.clone());
    }
    *command = command.clone().invoked_as(&invocation).unwrap_or_else(|| command.clone());
}

//! Placeholders from the variables that bring facts about the instance.

use std::sync::LazyLock;

use bootstrap_model::{File, Machine, Piece, References, Text, Unit};

use super::{shell, text_at};
use crate::render::plan::references::{HOSTNAME_FILE, HOSTNAME_SCRIPT};
use crate::render::plan::values::{AFTER_NETWORK, INSTANCE_DATA, is_named, spellings};
use crate::{Engine, Os, Platform, Target};

/// How the commands start that check a unit's variables: that they are there, and that they are plain.
const CHECKS: [&str; 2] =
    ["ExecStartPre=+/bin/sh -c ': \"$${", "ExecStartPre=+/bin/sh -c 'case \"$${"];

static IN_SCRIPTS: LazyLock<References> = LazyLock::new(|| on_any_target(shell::variable));
static IN_UNITS: LazyLock<References> =
    LazyLock::new(|| on_any_target(|name| format!("${{{name}}}")));

/// No spelling means one fact on one target and another fact on another.
fn on_any_target(variable: fn(&str) -> String) -> References {
    let with_afterburn = Os::ALL.iter().map(|os| Target::new(Engine::Ignition).os(os.clone()));
    let targets = with_afterburn.chain([Target::new(Engine::CloudInit)]).flat_map(|target| {
        Platform::ALL.iter().map(move |platform| target.clone().platform(platform.clone()))
    });
    let all = targets.flat_map(|target| spellings(&target, variable));
    all.filter_map(|(text, fact)| Some((text.parse().ok()?, fact))).collect()
}

/// The words of a script, with placeholders for their variables.
pub(super) fn in_script(texts: &[impl AsRef<str>]) -> (Vec<String>, References) {
    Piece::join(&Vec::from_iter(texts.iter().map(|it| Piece::split(it.as_ref(), &IN_SCRIPTS))))
}

/// Whether a unit has the check that comes with a platform's variables.
pub(in crate::import) fn is_wired(unit: &str) -> bool {
    unit.contains(CHECKS[0])
}

pub(super) fn restore_units(machine: &mut Machine, own: &[File]) -> Option<()> {
    let asks_kernel = text_at(own, HOSTNAME_SCRIPT).is_some_and(|it| it.contains("$(uname -n)"));
    let waits = asks_kernel && !is_named(machine);
    for Unit { contents, metadata, dropins, .. } in &mut machine.units {
        let dropins = dropins.iter_mut().map(|it| (&mut it.contents, &mut it.metadata));
        for (text, references) in
            contents.as_mut().map(|text| (text, metadata)).into_iter().chain(dropins)
        {
            if is_wired(text) || text.contains(HOSTNAME_SCRIPT) {
                let texts;
                (texts, *references) =
                    Piece::join(&[Piece::split(&unwired(text, waits), &IN_UNITS)]);
                *text = Text::new(texts.concat()).ok()?;
            }
        }
    }
    Some(())
}

/// The unit without the lines that bring and check its variables. One that `waits` gets its host name
/// only once the network is up.
fn unwired(unit: &str, waits: bool) -> String {
    let is_check = |line: &&str| CHECKS.iter().any(|start| line.starts_with(start));
    let mut text: String = unit.split_inclusive('\n').filter(|line| !is_check(line)).collect();
    let mut remove = |lines: &str| {
        text.find(lines).map(|at| text.replace_range(at..at + lines.len(), "")).is_some()
    };
    let mut has_needs = false;
    if remove(&format!("ExecStartPre=+/bin/sh {HOSTNAME_SCRIPT}\n")) {
        remove(&format!("EnvironmentFile=-{HOSTNAME_FILE}\n"));
        has_needs = waits && remove(AFTER_NETWORK);
    }
    if is_wired(unit) && !remove(&format!("EnvironmentFile={INSTANCE_DATA}\n")) {
        has_needs |= Os::ALL.iter().filter_map(|os| os.afterburn).any(|afterburn| {
            remove(&format!("Requires={0}\nAfter={0}\n", afterburn.unit))
                && remove(&format!("EnvironmentFile={}\n", afterburn.file))
        });
    }
    // The section was added for those lines.
    text.strip_prefix("[Unit]\n\n").filter(|_| has_needs).unwrap_or(&text).into()
}

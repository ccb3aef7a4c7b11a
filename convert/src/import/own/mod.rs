//! What our own renderers wrote, read back as the machine that it was rendered from.
//!
//! An engine's importer first takes helper scripts and their units as plain files and units, and
//! [`restore`] turns them into the settings that they were made for. That is only a guess. It counts
//! once [`Proof`] has rendered it again and got the input, so the readers here pass over whatever they
//! do not know. Without a proof the helpers stay native, and are refused for the other engine.

mod commands;
mod disks;
mod facts;
mod order;
mod origins;
mod proof;
mod scripts;
mod settings;
mod shell;

use std::str::FromStr;

use bootstrap_document::{Finding, Path};
use bootstrap_model::{Content, Dropin, File, Machine, Unit};
use cloudinit_types::{CloudConfig, Command};

pub(super) use self::facts::is_wired;
pub(super) use self::origins::Written;
pub(super) use self::proof::Proof;
use self::scripts::Scripts;
pub(super) use self::settings::is_time_server_file;
pub(super) use self::shell::{Statement, statements};
use crate::Engine;
use crate::render::cloud_init::count_latecomers;
use crate::render::plan::ORDER_DROPIN;
use crate::render::{EARLY_MARK, OWN_PREFIX, is_own_path};

pub(super) fn is_file(path: &str) -> bool {
    is_own_path(path)
}

pub(super) fn is_unit(name: &str) -> bool {
    name.starts_with(OWN_PREFIX)
}

pub(super) fn is_boot_script(command: &Command) -> bool {
    matches!(command, Command::Shell(script) if script.contains(EARLY_MARK))
}

/// Whether a config has helper scripts. They depend on all its other keys, and on their order.
pub(super) fn is_cloud_config(config: &CloudConfig) -> bool {
    config.bootcmd.iter().any(is_boot_script)
        || config.write_files.iter().any(|it| is_file(&it.path))
}

/// Whether the name of a file or unit is one that a renderer may have chosen.
pub(super) fn has_our_name(name: &str) -> bool {
    name.contains("firstboot")
}

pub(super) fn refusal(at: Path) -> Finding {
    let message = "this is a helper for the other engine, and not what firstboot writes for the rest of this file";
    Finding::error("unsupported", at, message)
        .help("render the file that this one was rendered from, and make any change there")
}

/// The valid machines that may have been rendered as `flat`, which has helpers among its files and units,
/// the likeliest first. `early` is the script in `bootcmd`.
pub(super) fn restore(flat: Machine, early: &[Statement], engine: Engine) -> Vec<Machine> {
    let Some((machine, scripts)) = without_helpers(flat, early, engine) else { return Vec::new() };
    // An author may have written what the last two steps take for ours.
    let mut machines = Vec::new();
    for takes_mounts in [true, false] {
        let mut machine = machine.clone();
        let mounts = if takes_mounts { disks::mounts(&mut machine, &scripts, engine) } else { 0 };
        for command in &mut machine.commands {
            command.after.drain(..mounts.min(command.after.len()));
        }
        // The rules also limit how many mounts and filesystems are compared with each other.
        if machine.validate().has_errors() {
            continue;
        }
        disks::drop_implied_types(&mut machine);
        let mut with_time = machine.clone();
        settings::time(&mut with_time, engine);
        for machine in [with_time, machine] {
            if !machines.contains(&machine) {
                machines.push(machine);
            }
        }
    }
    machines
}

fn without_helpers(
    mut machine: Machine,
    early: &[Statement],
    engine: Engine,
) -> Option<(Machine, Scripts)> {
    let own: Vec<_> = machine.files.extract_if(.., |file| is_file(&file.path)).collect();
    let scripts = Scripts::apply(&mut machine, early, &own)?;
    commands::restore(&mut machine, &own)?;
    if engine == Engine::CloudInit {
        commands::drop_latecomers(count_latecomers(&machine), &mut machine);
    }
    facts::restore_units(&mut machine, &own)?;
    for unit in &mut machine.units {
        unit.dropins.retain(|dropin| dropin.name.as_str() != ORDER_DROPIN);
    }
    clear_units(&mut machine, engine, |unit| is_unit(&unit.name));
    settings::restore(&mut machine, engine)?;
    Some((machine, scripts))
}

/// Leaves of the chosen units only their drop-ins, which are the author's. cloud-config lists units in
/// the machine's order, so there each keeps its place until the proof is done.
fn clear_units(
    machine: &mut Machine,
    engine: Engine,
    mut is_chosen: impl FnMut(&mut Unit) -> bool,
) {
    machine.units.retain_mut(|unit| {
        if !is_chosen(unit) {
            return true;
        }
        unit.contents = None;
        unit.enabled.take_if(|enabled| *enabled);
        engine == Engine::CloudInit || !unit.is_unchanged()
    });
}

/// Makes the file at `path` the contents or a drop-in of `unit`.
pub(super) fn add_to_unit(unit: &mut Unit, path: &str, text: &str) -> Option<()> {
    match Unit::at_path(path)?.1 {
        Some(name) => unit.dropins.push(Dropin::new(name, text).ok()?),
        None => unit.contents = Some(parse(text)?),
    }
    Some(())
}

pub(super) fn text_of(file: &File) -> Option<&str> {
    match &file.content {
        Content::Text(text) => Some(text),
        _ => None,
    }
}

fn text_at<'f>(files: &'f [File], path: &str) -> Option<&'f str> {
    text_of(files.iter().find(|file| file.path.as_str() == path)?)
}

/// The rest of each line that has this start.
fn values<'t>(text: &'t str, start: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| line.strip_prefix(start))
}

pub(super) fn parse<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// Likewise, where empty text says nothing.
pub(super) fn given<T: FromStr>(text: &str) -> Option<Option<T>> {
    if text.is_empty() { Some(None) } else { parse(text).map(Some) }
}

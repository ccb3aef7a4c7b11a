//! A config that our renderer wrote, as the machine that it was rendered from.

use std::collections::HashMap;

use bootstrap_document::{Findings, Origins, Path, path};
use bootstrap_model::{Content, File, Machine, Table, Unit};
use ignition_types::{self as ign, Config, Source, Version};

use super::{accounts, convert, disks};
use crate::import::draft::Draft;
use crate::import::own::{self, Proof, Written};
use crate::render::ignition::disks::{is_native, is_native_disk};
use crate::render::ignition::settings::LOCALTIME;
use crate::render::script::SETUP;
use crate::render::settings::HOSTNAME;
use crate::{Engine, Target, native};

/// The machine, if it renders as this config. `size` is that of its text.
pub(super) fn read_back(config: &Config, size: usize) -> Option<(Machine, Origins, Findings)> {
    if !may_be_ours(config) {
        return None;
    }
    let (input, mut draft) = (config.clone().into_latest(), Draft::reading_back());
    let mut rest = convert(&input, &[], &mut draft);
    if draft.findings.has_errors() {
        return None;
    }
    let contents = draft.machine.files.iter().filter_map(|file| file.content.bytes(0).ok());
    let size = size.max(contents.map(|bytes| bytes.len()).sum());
    take_unit_files(&mut draft.machine)?;
    // The renderer repeats the machine's authorities here, for its downloads.
    let has_certificates = |file: &ign::File| file.path.contains("/firstboot-1.");
    let is_remote = |file: &File| matches!(file.content, Content::Remote(_));
    if input.storage.files.iter().any(has_certificates) && draft.machine.files.iter().any(is_remote)
    {
        rest.ignition.security = Default::default();
    }
    let input = comparable(input);
    let is_input = |output: &[u8]| {
        Config::parse_bytes(output).is_ok_and(|it| comparable(it.value.into_latest()) == input)
    };
    let mut proof = Proof::new(Target::new(Engine::Ignition).spec(config.version()), is_input);
    let without_disks = (draft.machine.clone(), rest);
    let flat = with_disks(&without_disks.0, &without_disks.1).into_iter().chain([without_disks]);
    let (mut machine, warnings) = flat.into_iter().find_map(|(mut flat, rest)| {
        flat.native.ignition = native::ignition::to_section(&rest).ok()?;
        let counts = (flat.disks.len(), flat.filesystems.len());
        let mut guesses = own::restore(flat, &[], Engine::Ignition);
        guesses.iter_mut().for_each(|machine| mark_early(machine, counts));
        proof.find(guesses, size)
    })?;
    machine.native.ignition_spec = super::needed_spec(config);
    let origins = origins(config, &machine, draft.origins);
    let warnings = warnings.into_iter().map(|it| origins.trace(it)).collect();
    Some((machine, origins, warnings))
}

/// Some settings leave no name of ours behind. Those are looked for only in a config whose files are
/// all spelt in our way, which another program's first file seldom is.
fn may_be_ours(config: &Config) -> bool {
    let (storage, units) = (&config.storage, &config.systemd.units);
    let has_our_name = |unit: &ign::Unit| {
        own::is_unit(&unit.name) || unit.dropins.iter().any(|it| own::is_unit(&it.name))
    };
    if storage.files.iter().any(|it| own::has_our_name(&it.path)) || units.iter().any(has_our_name)
    {
        return true;
    }
    let is_spelt_so = |file: &ign::File| match file.contents.source {
        Some(_) => file.overwrite == Some(true),
        None => file.append.len() == 1,
    };
    let is_wired = |unit: &ign::Unit| {
        let mut texts = unit.dropins.iter().map(|it| &it.contents).chain([&unit.contents]);
        texts.any(|text| text.as_deref().is_some_and(own::is_wired))
    };
    let has_our_text = || {
        storage.files.iter().any(|it| own::is_time_server_file(&it.path))
            || units.iter().any(is_wired)
    };
    // Anyone may have written these, but seldom in the lowest spec, which packing raises to 3.1.
    let has_setting = || {
        (storage.files.iter().any(|it| &*it.path == HOSTNAME)
            || storage.links.first().is_some_and(|it| &*it.path == LOCALTIME)
            || storage.disks.len() + storage.filesystems.len() > 0
            || units.iter().any(|it| it.name.ends_with(".mount") || it.name.ends_with(".swap"))
            || config.passwd.groups.iter().any(|it| accounts::is_in_some_image(&it.name)))
            && config.version() <= config.lowest_version().max(Version::V3_1)
    };
    storage.files.iter().all(is_spelt_so) && (has_our_text() || has_setting())
}

/// A unit that Ignition would refuse was written as a file.
fn take_unit_files(machine: &mut Machine) -> Option<()> {
    let Machine { files, units, .. } = machine;
    let places: HashMap<_, _> = units.iter().map(|unit| unit.name.clone()).zip(0..).collect();
    let unit_of = |file: &File| {
        let place: usize = *places.get(&Unit::at_path(&file.path)?.0)?;
        let is_plain = file.mode.is_none() && file.owner.is_none() && !file.append;
        (is_plain && !ign::Unit::accepts_contents(own::text_of(file)?)).then_some(place)
    };
    for file in files.extract_if(.., |file| unit_of(file).is_some()) {
        own::add_to_unit(&mut units[unit_of(&file)?], &file.path, own::text_of(&file)?)?;
    }
    Some(())
}

/// The machine with the disks and filesystems of `rest`, and what then remains of that.
fn with_disks(machine: &Machine, rest: &Config) -> Option<(Machine, Config)> {
    let storage = &rest.storage;
    if storage.disks.is_empty() && storage.filesystems.is_empty() {
        return None;
    }
    let (mut machine, mut rest, mut entry) = (machine.clone(), rest.clone(), Default::default());
    for disk in std::mem::take(&mut rest.storage.disks) {
        machine.disks.push(disks::disk(&disk, &mut entry)?);
    }
    for filesystem in std::mem::take(&mut rest.storage.filesystems) {
        machine.filesystems.push(disks::filesystem(&filesystem, &mut entry)?);
    }
    Some((machine, rest))
}

/// Ignition itself prepares the first so many disks and filesystems, and a script the others.
fn mark_early(machine: &mut Machine, (disks, filesystems): (usize, usize)) {
    machine.disks.iter_mut().take(disks).for_each(|disk| disk.early = !is_native_disk(disk));
    // A script shows no table for a disk that it only wipes, but Ignition would have wiped a GPT.
    for disk in machine.disks.iter_mut().skip(disks).filter(|it| it.partitions.is_empty()) {
        disk.table = Table::Mbr;
    }
    for index in 0..filesystems {
        machine.filesystems[index].early = !is_native(&machine.filesystems[index], machine);
    }
}

/// Without what packing changes, and the order of what Ignition takes in any order.
fn comparable(mut config: Config) -> Config {
    let storage = &mut config.storage;
    storage.files.sort_by(|a, b| a.path.cmp(&b.path));
    config.systemd.units.sort_by(|a, b| a.name.cmp(&b.name));
    for file in &mut storage.files {
        let resources = [&mut file.contents].into_iter().chain(&mut file.append);
        for source in resources.filter_map(|resource| resource.source.as_mut()) {
            if let Some(bytes) = source.inline_bytes() {
                *source = Source::base64(&bytes);
            }
        }
    }
    for options in storage.filesystems.iter_mut().map(|it| &mut it.mount_options) {
        let each = options.iter().flat_map(|it| it.split(','));
        *options = each.map(Into::into).collect();
    }
    config
}

fn origins(config: &Config, machine: &Machine, mut origins: Origins) -> Origins {
    let (storage, mut written) = (&config.storage, Written::default());
    let mut note = |section: &'static str, list: &'static str, paths: Vec<String>| {
        written.paths.extend(paths.into_iter().zip((0_usize..).map(|at| path![section, list, at])));
    };
    let unit_path = |unit: &ign::Unit| format!("{}/{}", Unit::DIRECTORY, &*unit.name);
    note(
        "storage",
        "directories",
        storage.directories.iter().map(|it| it.path.to_string()).collect(),
    );
    note("storage", "files", storage.files.iter().map(|it| it.path.to_string()).collect());
    note("storage", "links", storage.links.iter().map(|it| it.path.to_string()).collect());
    note("systemd", "units", config.systemd.units.iter().map(unit_path).collect());
    let users = config.passwd.users.iter().enumerate();
    written.users = users.map(|(at, it)| (it.name.clone(), path!["passwd", "users", at])).collect();
    written.rest = written.paths.get(SETUP).cloned().unwrap_or_else(|| path!["storage"]);
    written.add_origins(machine, &mut origins);
    for list in ["disks", "filesystems"] {
        origins.add(path![list], path!["storage", list]);
    }
    origins.add(native::ignition::base(), Path::root());
    origins
}

//! Partitions and filesystems from the scripts, and mounts and swap from their units.

use std::collections::HashMap;

use bootstrap_model::{
    Disk, Filesystem, Format, Machine, Mount, MountOption, Partition, Size, Swap, Table, Unit,
};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::order::Order;
use super::scripts::Scripts;
use super::{clear_units, given, parse, values};
use crate::Engine;
use crate::render::plan::mounts::{has, kind_of};
use crate::render::script::name;

#[derive(Default)]
pub(super) struct Scripted {
    /// The sizes of swap files, by path.
    swap_files: HashMap<String, u32>,
    /// The mount points, in the order in which a script mounts them.
    mounted: Vec<String>,
}

impl Scripted {
    pub(super) fn read(&mut self, words: &[&str], machine: &mut Machine) -> Option<()> {
        let Machine { disks, filesystems, .. } = machine;
        let mut take_wiped = |device: &str| {
            disks.pop_if(|it| it.device.as_str() == device && it.wipe && it.partitions.is_empty())
        };
        match *words {
            [name::WIPE, device] => disks.push(Disk::new(device).ok()?.wipe(true)),
            [name::MAKE_TABLE, device, table] => {
                let disk = take_wiped(device).or(Disk::new(device).ok())?;
                disks.push(disk.table(if table == "gpt" { Table::Gpt } else { Table::Mbr }));
            }
            [name::MAKE_PARTITION, _, number, label, start, size, kind, guid] => {
                let mut partition = Partition::new();
                (partition.number, partition.label) = (given(number)?, given(label)?);
                (partition.kind, partition.guid) = (given(kind)?, given(guid)?);
                partition.start_mib = given(start)?;
                partition.size = match size.strip_suffix('%') {
                    Some(percent) => Some(Size::Percent(parse(percent)?)),
                    None => given(size)?.map(Size::Mib),
                };
                disks.last_mut()?.partitions.push(partition);
            }
            [name::MAKE_FILESYSTEM, device, format, label, uuid, _, ref arguments @ ..] => {
                let format = Format::deserialize(StrDeserializer::<Error>::new(format)).ok()?;
                let mut filesystem = Filesystem::new(device, format).ok()?;
                filesystem.wipe = take_wiped(device).is_some();
                (filesystem.label, filesystem.uuid) = (given(label)?, given(uuid)?);
                // Each of the two ends the command with an option and its value.
                let named = [label, uuid].iter().filter(|it| !it.is_empty()).count();
                let options = arguments.get(..arguments.len().checked_sub(2 * named)?)?;
                filesystem.options = options.iter().map(|it| parse(it)).collect::<Option<_>>()?;
                filesystems.push(filesystem);
            }
            [name::MAKE_SWAP_FILE, path, size] => {
                self.swap_files.insert(path.into(), parse(size)?);
            }
            [name::MOUNT_NOW, _, path, ..] => self.mounted.push(path.into()),
            _ => {}
        }
        Some(())
    }
}

/// Turns mount and swap units into the machine's entries, and tells how many of them the boot starts.
pub(super) fn mounts(machine: &mut Machine, scripts: &Scripts, engine: Engine) -> usize {
    let (mut mounts, mut swap, mut started) = (Vec::new(), Vec::new(), 0);
    clear_units(machine, engine, |unit| {
        let Some(section) = section_of(unit) else { return false };
        let name = unit.name.to_string();
        let options = match unit.name.ends_with(".mount") {
            true => mount(&section).map(|it| {
                mounts.push((name, it.clone()));
                it.options
            }),
            false => swap_area(&section, &scripts.disks).map(|it| {
                swap.push((name, it.clone()));
                it.options
            }),
        };
        let Some(options) = options else { return false };
        started += usize::from(unit.enabled == Some(true));
        // An option that keeps the unit from starting is overruled only by the author's own entry.
        !(has(&options, "noauto") && unit.enabled == Some(true) && unit.contents.take().is_some())
    });
    // A unit that the author mentions has the place of that entry, so these tell the order better.
    let mut order = Order::default();
    match machine.commands.first() {
        Some(command) => order.note(command.after.iter().take(started).map(|it| it.as_str())),
        None => {
            let units: HashMap<_, _> =
                mounts.iter().map(|(name, it)| (&*it.path, &**name)).collect();
            order.note(scripts.disks.mounted.iter().filter_map(|path| units.get(&**path).copied()));
        }
    }
    order.sort(&mut mounts, |(name, _)| name);
    machine.mounts = mounts.into_iter().map(|(_, mount)| mount).collect();
    machine.swap = swap.into_iter().map(|(_, swap)| swap).collect();
    started
}

/// The `[Mount]` or `[Swap]` section of a unit that has nothing but what we write.
fn section_of(unit: &Unit) -> Option<String> {
    let kind = [(".mount", "\n[Mount]\n"), (".swap", "\n[Swap]\n")];
    let (_, header) = kind.into_iter().find(|(kind, _)| unit.name.ends_with(kind))?;
    let (needs, rest) = unit.contents.as_ref()?.strip_prefix("[Unit]\n")?.split_once(header)?;
    let (section, install) = rest.split_once("\n[Install]\n")?;
    let only = |text: &str, keys: &[&str]| {
        text.lines().all(|line| line.split_once('=').is_some_and(|(key, _)| keys.contains(&key)))
    };
    let is_ours = only(needs, &["Requires", "After"])
        && only(section, &["What", "Where", "Type", "Options"])
        && install.lines().count() == 1
        && ["-fs.target\n", "=swap.target\n"].iter().any(|target| install.ends_with(target));
    is_ours.then(|| section.replace("%%", "%"))
}

fn mount(section: &str) -> Option<Mount> {
    let value = |key| values(section, key).next();
    let mut mount = Mount::new(value("What=")?, value("Where=")?).ok()?;
    mount.kind = Some(parse(value("Type=")?)?);
    mount.options = options(section)?;
    Some(mount)
}

/// A unit always states its type.
pub(super) fn drop_implied_types(Machine { mounts, filesystems, .. }: &mut Machine) {
    for mount in mounts {
        let kind = mount.kind.take();
        let implied = kind_of(mount, mount.filesystem(filesystems));
        mount.kind = kind.filter(|kind| kind.as_str() != implied);
    }
}

fn swap_area(section: &str, scripted: &Scripted) -> Option<Swap> {
    let mut swap = Swap::new(values(section, "What=").next()?).ok()?;
    swap.size_mib = scripted.swap_files.get(swap.device.as_str()).copied();
    swap.options = options(section)?;
    Some(swap)
}

fn options(section: &str) -> Option<Vec<MountOption>> {
    let Some(joined) = values(section, "Options=").next() else { return Some(Vec::new()) };
    joined.split(',').map(parse).collect::<Option<_>>().or_else(|| Some(vec![parse(joined)?]))
}

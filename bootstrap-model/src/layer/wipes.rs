//! One layer's `wipe` must not erase what another layer means to keep.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, Path, path};

use super::Layer;
use crate::{Data, Device, Machine, Section};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Partitions,
    Formats,
    Mounts,
}

/// What an entry does with a device.
struct Claim {
    /// The device's path.
    device: String,
    work: Work,
    wipes: bool,
    at: Path,
}

/// A layer may use a partition of a disk that another wipes only if the filesystem there is itself to
/// be wiped, or if an earlier layer both wipes the disk and makes that filesystem.
pub(super) fn check(layers: &[Layer], merged: &Machine, findings: &mut Findings) {
    // What a later layer has removed or replaced does not count.
    let left = claims(merged);
    let wiped: HashSet<_> = left.iter().filter(|it| it.wipes).map(Claim::key).collect();
    if wiped.is_empty() {
        return;
    }
    let left: HashSet<_> = left.iter().map(Claim::key).collect();
    let layers: Vec<_> = layers.iter().map(|layer| claims(&layer.machine)).collect();
    let all = || layers.iter().enumerate().flat_map(|(n, it)| it.iter().map(move |it| (n, it)));
    let said: HashSet<_> = all().map(|(layer, it)| (layer, it.key(), it.wipes)).collect();
    let mut wipers = HashMap::new();
    for (layer, claim) in all().filter(|(_, it)| it.wipes && wiped.contains(&it.key())) {
        wipers.entry(claim.key()).or_insert((layer, claim));
    }
    let labelled = labelled(merged);
    for (layer, claim) in all().filter(|(_, it)| it.work != Work::Partitions) {
        let filesystem = (claim.device.as_str(), Work::Formats);
        if !left.contains(&claim.key()) || wiped.contains(&filesystem) {
            continue;
        }
        let disks = disks_of(&claim.device).chain(labelled.get(&claim.device).map(String::as_str));
        let keys = disks.flat_map(|disk| [(disk, Work::Partitions), (disk, Work::Formats)]);
        let keys = keys.chain([(claim.device.as_str(), Work::Partitions)]);
        let is_agreed = |&(wiper, wipe): &(usize, &Claim)| {
            said.contains(&(layer, wipe.key(), true))
                || wiper < layer && said.contains(&(wiper, filesystem, false))
        };
        if let Some((wiper, wipe)) = keys.filter_map(|it| wipers.get(&it)).find(|it| !is_agreed(it))
        {
            let message = format!("another layer wipes `{}`, and this with it", wipe.device);
            let finding =
                Finding::error("conflict", path![layer].concat(claim.at.segments()), message)
                    .other(path![*wiper].concat(wipe.at.segments()));
            findings.push(
                finding.help("if the data may go, give this device's filesystem `wipe: true`"),
            );
        }
    }
}

impl Claim {
    fn key(&self) -> (&str, Work) {
        (&self.device, self.work)
    }
}

/// The disks of which `device` may be a partition, going by its name.
fn disks_of(device: &str) -> impl Iterator<Item = &str> {
    let stem = device.trim_end_matches(|last: char| last.is_ascii_digit());
    let disks = ["", "p", "-part"].into_iter().filter_map(|between| stem.strip_suffix(between));
    disks.filter(move |disk| {
        let partition = Device::new(*disk).ok().zip(device[stem.len()..].parse().ok());
        partition.is_some_and(|(disk, number)| disk.partition(number).as_str() == device)
    })
}

/// The disk of each partition that has a label, by the path of that label.
fn labelled(machine: &Machine) -> HashMap<String, String> {
    let own = machine.disks.iter().flat_map(|disk| {
        disk.partitions.iter().filter_map(|it| Some((it.label.as_deref()?, disk.device.path())))
    });
    let native = entries(storage(machine), "disks").flat_map(|(_, disk)| {
        entries(Some(disk), "partitions")
            .filter_map(|(_, it)| Some((text(it, "label")?, text(disk, "device")?.into())))
    });
    let path = |label| Some(Device::new(format!("PARTLABEL={label}")).ok()?.path().into_owned());
    own.chain(native).filter_map(|(label, disk)| Some((path(label)?, disk.into_owned()))).collect()
}

/// Imported storage stays in the native sections, so those count too.
fn claims(machine: &Machine) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut claim = |device: Option<Device>, work, wipes, at| {
        claims.extend(device.map(|it| Claim { device: it.path().into(), work, wipes, at }));
    };
    for (index, it) in machine.disks.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Partitions, it.wipe, path!["disks", index]);
    }
    for (index, it) in machine.filesystems.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Formats, it.wipe, path!["filesystems", index]);
    }
    for (index, it) in machine.mounts.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Mounts, false, path!["mounts", index]);
    }
    for (index, it) in machine.swap.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Mounts, false, path!["swap", index]);
    }

    for (list, work, wipe) in [
        ("disks", Work::Partitions, "wipeTable"),
        ("filesystems", Work::Formats, "wipeFilesystem"),
        ("luks", Work::Formats, "wipeVolume"),
    ] {
        for (index, entry) in entries(storage(machine), list) {
            let device = text(entry, "device").and_then(|it| it.parse().ok());
            let at = path!["native", "ignition", "storage", list, index];
            claim(device, work, is_true(entry, wipe), at);
        }
    }

    let config = &machine.native.cloud_config;
    let at = |key: &'static str| path!["native", "cloudConfig", key];
    let aliases = mapping(config.get("device_aliases")).into_iter().flat_map(|it| &it.0);
    let aliases = aliases.filter_map(|(name, it)| Some((name.as_str()?, it.as_str()?))).collect();
    let device = |name: Option<&str>, number| cloud_device(name?, number, &aliases);
    for (name, setup) in mapping(config.get("disk_setup")).into_iter().flat_map(|it| &it.0) {
        let wipes = mapping(Some(setup)).is_some_and(|setup| is_true(setup, "overwrite"));
        let at = at("disk_setup").join(name.key_text());
        claim(device(name.as_str(), None), Work::Partitions, wipes, at);
    }
    for (index, setup) in entries(Some(config), "fs_setup") {
        // `auto` and `any` are some partition, and the first stands for it.
        let number =
            setup.get("partition").map(Data::key_text).filter(|it| it != "none" && it != "?");
        let device = device(text(setup, "device"), number.map(|it| it.parse().unwrap_or(1)));
        claim(device, Work::Formats, is_true(setup, "overwrite"), at("fs_setup").join(index));
    }
    for (index, line) in list(config.get("mounts")).iter().enumerate() {
        let name = list(Some(line)).first().and_then(Data::as_str);
        claim(device(name, None), Work::Mounts, false, at("mounts").join(index));
    }
    claims
}

/// A device as cloud-config may name it: `/dev/sdb1`, `sdb1`, `sdb.1`, or by an alias.
fn cloud_device(name: &str, number: Option<u32>, aliases: &HashMap<&str, &str>) -> Option<Device> {
    let dotted = name.rsplit_once('.').and_then(|(disk, it)| Some((disk, Some(it.parse().ok()?))));
    let (name, number) = dotted.unwrap_or((name, number));
    let name = aliases.get(name).unwrap_or(&name);
    let folder = if name.contains(['/', '=']) { "" } else { "/dev/" };
    let disk = Device::new([folder, name].concat()).ok()?;
    Some(number.filter(|&it| it > 0).map_or_else(|| disk.clone(), |it| disk.partition(it)))
}

fn storage(machine: &Machine) -> Option<&Section> {
    mapping(machine.native.ignition.get("storage"))
}

fn mapping(data: Option<&Data>) -> Option<&Section> {
    if let Some(Data::Map(section)) = data { Some(section) } else { None }
}

fn list(data: Option<&Data>) -> &[Data] {
    if let Some(Data::List(items)) = data { items } else { &[] }
}

fn entries<'s>(
    section: Option<&'s Section>,
    key: &str,
) -> impl Iterator<Item = (usize, &'s Section)> + use<'s> {
    let items = list(section.and_then(|section| section.get(key))).iter().enumerate();
    items.filter_map(|(index, item)| Some((index, mapping(Some(item))?)))
}

fn text<'s>(section: &'s Section, key: &str) -> Option<&'s str> {
    section.get(key)?.as_str()
}

/// As Python has it, for which `yes` and `1` are true as well.
fn is_true(section: &Section, key: &str) -> bool {
    let is_false = |data: &Data| {
        matches!(data, Data::Null | Data::Bool(false) | Data::Integer(0))
            || data.as_str() == Some("")
    };
    section.get(key).is_some_and(|data| !is_false(data))
}

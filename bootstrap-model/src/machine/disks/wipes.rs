//! One layer's `wipe` must not erase what another layer means to keep.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, Findings, Path, code, path};

use crate::{Data, Device, Layer, Machine, Section};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Partitions,
    Formats,
    Mounts,
}

/// What an entry does with a device.
struct Claim {
    /// The device's path, once its labels and UUIDs are resolved.
    device: String,
    /// The path as the entry spells it. Entries are merged only if this is the same.
    spelling: String,
    /// The paths that the label and UUID of its filesystem give the device.
    links: Vec<String>,
    work: Work,
    wipes: bool,
    at: Path,
}

/// A layer may use a partition of a disk that another wipes only if the filesystem there is itself to
/// be wiped, or if an earlier layer both wipes the disk and makes that filesystem.
pub(crate) fn check(layers: &[Layer], merged: &Machine, findings: &mut Findings) {
    // What a later layer has removed or replaced does not count.
    let left = claims(merged);
    if !left.iter().any(|it| it.wipes) {
        return;
    }
    let names = DeviceLinks::of(merged, &left);
    let left = names.resolve(left);
    let wiped: HashSet<_> = left.iter().filter(|it| it.wipes).map(Claim::key).collect();
    let wiped_as: HashSet<_> = left.iter().filter(|it| it.wipes).map(|it| &it.spelling).collect();
    let left: HashSet<_> = left.iter().map(Claim::key).collect();
    let layers: Vec<_> = layers.iter().map(|it| names.resolve(claims(&it.machine))).collect();
    let all = || layers.iter().enumerate().flat_map(|(n, it)| it.iter().map(move |it| (n, it)));
    let said: HashSet<_> = all().map(|(layer, it)| (layer, it.key(), it.wipes)).collect();
    let mut wipers = HashMap::new();
    for (layer, claim) in all().filter(|(_, it)| it.wipes && wiped.contains(&it.key())) {
        wipers.entry(claim.key()).or_insert((layer, claim));
    }
    for (layer, claim) in all().filter(|(_, it)| it.work != Work::Partitions) {
        let filesystem = (claim.device.as_str(), Work::Formats);
        let is_wiped_too = match claim.work {
            Work::Formats => wiped.contains(&filesystem) && wiped_as.contains(&claim.spelling),
            _ => wiped.contains(&filesystem),
        };
        if !left.contains(&claim.key()) || is_wiped_too {
            continue;
        }
        let disks = Device::disks_of(&claim.device)
            .chain(names.disks.get(&claim.device).map(String::as_str));
        let keys = disks.flat_map(|disk| [(disk, Work::Partitions), (disk, Work::Formats)]);
        let keys = keys.chain([(claim.device.as_str(), Work::Partitions), filesystem]);
        let is_agreed = |&(wiper, wipe): &(usize, &Claim)| {
            said.contains(&(layer, wipe.key(), true))
                || wiper < layer && said.contains(&(wiper, filesystem, false))
        };
        if let Some((wiper, wipe)) = keys.filter_map(|it| wipers.get(&it)).find(|it| !is_agreed(it))
        {
            let message = format!("another layer wipes `{}`, and this with it", wipe.device);
            let finding =
                Finding::error(code::CONFLICT, path![layer].concat(claim.at.segments()), message)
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

/// What the paths under `/dev/disk` for labels and UUIDs lead to, as far as the machine tells.
#[derive(Default)]
struct DeviceLinks {
    /// Another path of the same device.
    devices: HashMap<String, String>,
    /// The disk of a partition whose number is not known.
    disks: HashMap<String, String>,
}

impl DeviceLinks {
    fn of(machine: &Machine, claims: &[Claim]) -> Self {
        let mut names = Self::default();
        for disk in &machine.disks {
            for (number, it) in disk.numbered() {
                names.add_partition(&disk.device, number, it.label.as_deref(), it.guid.as_deref());
            }
        }
        for (_, entry) in machine.native.ignition.section("storage").records("disks") {
            let Some(disk) = entry.text("device").and_then(|it| it.parse().ok()) else { continue };
            for (_, it) in entry.records("partitions") {
                let number = it.get("number").and_then(|number| number.key_text().parse().ok());
                names.add_partition(&disk, number, it.text("label"), it.text("guid"));
            }
        }
        for claim in claims {
            for link in claim.links.iter().filter(|link| **link != claim.device) {
                names.devices.entry(link.clone()).or_insert_with(|| claim.device.clone());
            }
        }
        names
    }

    fn add_partition(
        &mut self,
        disk: &Device,
        number: Option<u32>,
        label: Option<&str>,
        guid: Option<&str>,
    ) {
        let mut links = links([("PARTLABEL", label), ("PARTUUID", guid)]).into_iter();
        let device = match number.filter(|&number| number > 0) {
            Some(number) => path_of(&disk.partition(number)),
            None => {
                let Some(first) = links.next() else { return };
                self.disks.insert(first.clone(), path_of(disk));
                first
            }
        };
        self.devices.extend(links.map(|link| (link, device.clone())));
    }

    fn resolve(&self, mut claims: Vec<Claim>) -> Vec<Claim> {
        for claim in &mut claims {
            // The longest chain leads from a label through a UUID and a partition's label to its number.
            let chain =
                std::iter::successors(self.devices.get(&claim.device), |it| self.devices.get(*it));
            if let Some(device) = chain.take(3).last() {
                claim.device.clone_from(device);
            }
        }
        claims
    }
}

/// The paths for those of the tags that have a value.
fn links(tags: [(&str, Option<&str>); 2]) -> Vec<String> {
    let device = |(tag, name): (&str, Option<&str>)| Device::new(format!("{tag}={}", name?)).ok();
    tags.into_iter().filter_map(device).map(|device| path_of(&device)).collect()
}

/// The device's path, with a UUID in lower case.
fn path_of(device: &Device) -> String {
    let path = device.path();
    let is_uuid =
        ["/dev/disk/by-uuid/", "/dev/disk/by-partuuid/"].iter().any(|it| path.starts_with(it));
    if is_uuid { path.to_lowercase() } else { path.into() }
}

/// Imported storage stays in the native sections, so those count too.
fn claims(machine: &Machine) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut claim = |device: Option<Device>, work, wipes, at, [label, uuid]: [Option<&str>; 2]| {
        claims.extend(device.map(|device| Claim {
            device: path_of(&device),
            spelling: device.path().into(),
            links: links([("LABEL", label), ("UUID", uuid)]),
            work,
            wipes,
            at,
        }));
    };
    let unnamed = [None, None];
    for (index, it) in machine.disks.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Partitions, it.wipe, path!["disks", index], unnamed);
    }
    for (index, it) in machine.filesystems.iter().enumerate() {
        let names = [it.label.as_deref(), it.uuid.as_deref()];
        claim(Some(it.device.clone()), Work::Formats, it.wipe, path!["filesystems", index], names);
    }
    for (index, it) in machine.mounts.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Mounts, false, path!["mounts", index], unnamed);
    }
    for (index, it) in machine.swap.iter().enumerate() {
        claim(Some(it.device.clone()), Work::Mounts, false, path!["swap", index], unnamed);
    }

    for (list, work, wipe) in [
        ("disks", Work::Partitions, "wipeTable"),
        ("filesystems", Work::Formats, "wipeFilesystem"),
        ("luks", Work::Formats, "wipeVolume"),
    ] {
        for (index, entry) in machine.native.ignition.section("storage").records(list) {
            let device = entry.text("device").and_then(|it| it.parse().ok());
            let at = path!["native", "ignition", "storage", list, index];
            claim(
                device,
                work,
                is_truthy(entry, wipe),
                at,
                [entry.text("label"), entry.text("uuid")],
            );
        }
    }

    let native = &machine.native;
    for (section, config) in
        [("cloudConfig", &native.cloud_config), ("jinjaConfig", &native.jinja_config)]
    {
        let at = |key: &'static str| path!["native", section, key];
        let aliases = config.section("device_aliases").named();
        let aliases = aliases.filter_map(|(name, it)| Some((name, it.as_str()?))).collect();
        let device = |name: Option<&str>, number| cloud_device(name?, number, &aliases);
        for (name, setup) in &config.section("disk_setup").0 {
            let wipes = setup.as_section().is_some_and(|it| {
                is_truthy(it, "overwrite") || it.text("layout") == Some("remove")
            });
            let at = at("disk_setup").join(name.key_text());
            claim(device(name.as_str(), None), Work::Partitions, wipes, at, unnamed);
        }
        for (index, setup) in config.records("fs_setup") {
            // `auto` and `any` mean an unknown partition, which counts as the first here.
            let number =
                setup.get("partition").map(Data::key_text).filter(|it| it != "none" && it != "?");
            let device = device(setup.text("device"), number.map(|it| it.parse().unwrap_or(1)));
            let (wipes, at) = (is_truthy(setup, "overwrite"), at("fs_setup").join(index));
            claim(device, Work::Formats, wipes, at, [setup.text("label"), None]);
        }
        for (index, line) in config.list("mounts").iter().enumerate() {
            let name = line.items().first().and_then(Data::as_str);
            claim(device(name, None), Work::Mounts, false, at("mounts").join(index), unnamed);
        }
    }
    claims
}

/// A device as cloud-config may name it: `/dev/sdb1`, `sdb1`, `sdb.1`, or by an alias.
fn cloud_device(name: &str, number: Option<u32>, aliases: &HashMap<&str, &str>) -> Option<Device> {
    let dotted = name.rsplit_once('.').and_then(|(disk, it)| Some((disk, Some(it.parse().ok()?))));
    let (name, number) = dotted.filter(|_| !name.contains('=')).unwrap_or((name, number));
    let name = aliases.get(name).unwrap_or(&name);
    let folder = if name.contains(['/', '=']) { "" } else { "/dev/" };
    let disk = Device::new([folder, name].concat()).ok()?;
    Some(number.filter(|&it| it > 0).map_or_else(|| disk.clone(), |it| disk.partition(it)))
}

/// Whether Python takes the value for true, as it does `yes` and `1`.
fn is_truthy(section: &Section, key: &str) -> bool {
    let is_false = |data: &Data| {
        matches!(data, Data::Null | Data::Bool(false) | Data::Integer(0))
            || data.as_str() == Some("")
    };
    section.get(key).is_some_and(|data| !is_false(data))
}

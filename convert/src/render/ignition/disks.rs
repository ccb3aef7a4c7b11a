//! Disks. Ignition partitions a disk that one filesystem fills, and formats a disk that has
//! partitions, without being told to wipe. Wherever it could, a service does the work instead.

use bootstrap_document::{Finding, InvalidValue, code, path};
use bootstrap_model::{Device, Disk, Filesystem, Format, Mount, Size, Table};
use ignition_types::{self as ign, Config};

use crate::native::reserved::STATE;
use crate::render::plan::mounts::{self, Mounted, is_on};
use crate::render::plan::{Entries, Origin, Plan};
use crate::render::script::{Helper, Script, disks};
use crate::target::paths;

pub(super) const UNIT: &str = "firstboot-disks.service";
const SCRIPT: &str = "/var/lib/firstboot/disks.sh";
const NOT_EARLY: &str = "change that, or leave `early` out";

/// What the disks ask of the rest of the config.
#[derive(Default)]
pub(super) struct Disks<'m> {
    /// The mounts that Ignition does not make while it writes files.
    pub(super) late: Vec<&'m Mount>,
    /// The units of the late mounts that the setup script works on.
    pub(super) before_setup: Vec<String>,
    /// The mount and swap units.
    pub(super) units: Vec<String>,
    /// Whether there is a [`UNIT`].
    pub(super) has_service: bool,
}

/// `unmounted` are the system's own mount points that Ignition does not see, and so cannot mount anything under.
pub(super) fn add<'m>(
    plan: &mut Plan<'m>,
    unmounted: &[&str],
    config: &mut Config,
    setup: &mut Script,
) -> Result<Disks<'m>, InvalidValue> {
    let (machine, mounted) = (plan.machine, Mounted::all(plan));
    let (mut script, mut result) = (Script::default(), Disks::default());
    for (index, disk) in machine.disks.iter().enumerate() {
        if is_native_disk(disk) {
            let entry = disk_entry(disk)?;
            plan.findings.extend(check_partitions(&entry, index));
            config.storage.disks.push(entry);
        } else if is_early(disk) {
            let message = "Ignition knows only GPT, and sizes in MiB";
            plan.findings.unsupported(path!["disks", index], message, NOT_EARLY);
        } else {
            disks::partition(&mut script, disk);
        }
    }
    let mut native = Vec::new();
    for (index, filesystem) in machine.filesystems.iter().enumerate() {
        if is_native(filesystem, machine) {
            let is_its = |it: &&Mounted<'_>| {
                it.filesystem == Some(filesystem)
                    && !mounts::is_network(it.mount)
                    && !unmounted.iter().any(|point| paths::is_within(&it.mount.path, point))
            };
            let mount = mounted.iter().find(is_its).map(|it| it.mount);
            native.extend(mount);
            config.storage.filesystems.push(filesystem_entry(filesystem, mount)?);
        } else if filesystem.early {
            let message = "Ignition makes no ext3, and formats only the partitions of a disk that is `early` or wiped";
            plan.findings.unsupported(path!["filesystems", index, "early"], message, NOT_EARLY);
        } else {
            disks::format(&mut script, filesystem);
        }
    }
    let mut checks = String::new();
    for it in mounted.iter().filter(|it| !native.contains(&it.mount)) {
        check_late(it, plan);
        result.late.push(it.mount);
        if it.filesystem.is_some() {
            checks += &format!("Before={}\n", mounts::check_unit(it.mount));
        }
        if (it.has_content || it.filesystem.is_some()) && !mounts::is_network(it.mount) {
            result.before_setup.push(mounts::unit_name(it.mount));
            setup.call(Helper::RELABEL, it.filesystem.map(|_| it.mount.path.as_str()));
        }
    }
    result.has_service = !script.is_empty();
    if result.has_service {
        plan.add_script(Origin::Field("disks"), SCRIPT, script.finish_as_retried())?;
        plan.add_enabled(Origin::Field("disks"), UNIT, service(&checks))?;
    }
    let waits = |mount: Option<&Mount>| {
        mount.is_none_or(|it| it.device.is_block() && !native.contains(&it))
    };
    result.units = mounts::add(plan, |mount| (result.has_service && waits(mount)).then_some(UNIT))?;
    Ok(result)
}

/// Ignition stops at partitions that overlap or share a label. It may list them in another order.
fn check_partitions(entry: &ign::Disk, index: usize) -> Option<Finding> {
    let mut alone = Config::new(ign::Version::LATEST);
    alone.storage.disks.push(entry.clone());
    let fault = alone.validate().into_iter().find(Finding::is_error)?;
    let message = format!("Ignition refuses one of these: {}", fault.message);
    Some(Finding::error(code::UNSUPPORTED, path!["disks", index, "partitions"], message))
}

/// Refuses a mount that comes too late for what Ignition has to write on it.
fn check_late(mounted: &Mounted<'_>, plan: &Plan<'_>) {
    let homes = plan
        .accounts
        .users
        .iter()
        .filter(|user| user.gets_home() && !user.absent)
        .map(|user| user.home());
    let mut needed = [STATE, "/etc", "/home"].map(String::from).into_iter().chain(homes);
    if let Some(path) = needed.find(|path| {
        is_on(path, mounted.mount, plan.target.os.as_ref()) && !paths::is_volatile(path)
    }) {
        let message = format!(
            "`{path}` is on this mount, so Ignition itself has to prepare it, and it might overwrite data"
        );
        let help = "list it in `filesystems`, and give that entry and its disk `wipe: true`, or `early: true` to rely on Ignition's own checks";
        plan.findings.unsupported(path!["mounts", mounted.index, "path"], message, help);
    }
}

/// Whether only Ignition can do it. The boot disk has a table, and is in use once the system is up.
fn is_early(disk: &Disk) -> bool {
    disk.early
        || disk.device.ends_with("/coreos-boot-disk")
        || disk.partitions.iter().any(|it| it.resize)
}

pub(crate) fn is_native_disk(disk: &Disk) -> bool {
    let in_mib = disk.partitions.iter().all(|it| !matches!(it.size, Some(Size::Percent(..100))));
    (disk.wipe || is_early(disk)) && disk.table == Table::Gpt && in_mib
}

pub(crate) fn is_native(filesystem: &Filesystem, machine: Entries<'_>) -> bool {
    let Filesystem { device, early, wipe, .. } = filesystem;
    let is_partition = is_partition(device);
    let mut disks =
        machine.disks.iter().filter(|it| it.wipe || it.early || !it.partitions.is_empty());
    let has_device = match disks.clone().find(|disk| holds(disk, device)) {
        Some(disk) => is_native_disk(disk),
        // The device may be another name for one of the partitions that the service makes.
        None => *early || !is_partition || disks.all(is_native_disk),
    };
    has_device && (*early || *wipe || is_partition) && filesystem.format != Format::Ext3
}

fn holds(disk: &Disk, device: &Device) -> bool {
    let path = device.path();
    disk.device == *device
        || disk.numbered().into_iter().any(|(number, partition)| {
            let by_label = partition
                .label
                .as_ref()
                .and_then(|label| Device::new(format!("PARTLABEL={label}")).ok());
            by_label
                .into_iter()
                .chain(number.map(|number| disk.device.partition(number)))
                .any(|it| it.path() == path)
        })
}

/// Whether the name alone shows that this is no whole disk with partitions on it.
fn is_partition(device: &Device) -> bool {
    let path = device.path();
    let stem = path.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_numbered = stem.len() < path.len()
        && (stem.ends_with("-part")
            || ["/dev/sd", "/dev/vd", "/dev/xvd"].iter().any(|start| stem.starts_with(start))
            || (stem.ends_with('p')
                && ["/dev/nvme", "/dev/mmcblk"].iter().any(|start| stem.starts_with(start))));
    is_numbered
        || ["partlabel", "partuuid", "label", "uuid"]
            .iter()
            .any(|by| path.starts_with(&format!("/dev/disk/by-{by}/")))
}

fn disk_entry(disk: &Disk) -> Result<ign::Disk, InvalidValue> {
    let mut entry = ign::Disk::new(ign::AbsolutePath::new(disk.device.path())?);
    entry.wipe_table = disk.wipe.then_some(true);
    for (number, partition) in disk.numbered() {
        let mut part = ign::Partition::default();
        part.number = number.unwrap_or_default().into();
        part.label = partition.label.as_deref().map(str::parse).transpose()?;
        part.start_mib = partition.start_mib.filter(|&start| start > 0).map(Into::into);
        part.size_mib = match partition.size {
            Some(Size::Mib(size)) => Some(size.into()),
            // For an existing partition 0 means all the room there is, and no size means as it is.
            _ => partition.resize.then_some(0),
        };
        part.type_guid =
            partition.kind.as_ref().and_then(|kind| kind.guid()).map(str::parse).transpose()?;
        part.guid = partition.guid.as_deref().map(str::parse).transpose()?;
        part.resize = partition.resize.then_some(true);
        entry.partitions.push(part);
    }
    Ok(entry)
}

fn filesystem_entry(
    filesystem: &Filesystem,
    mount: Option<&Mount>,
) -> Result<ign::Filesystem, InvalidValue> {
    let mut entry = ign::Filesystem::new(ign::AbsolutePath::new(filesystem.device.path())?);
    entry.format = Some(filesystem.format.to_string().parse()?);
    entry.label = filesystem.label.clone().map(Into::into);
    entry.uuid = filesystem.uuid.clone().map(Into::into);
    entry.wipe_filesystem = filesystem.wipe.then_some(true);
    entry.options = filesystem.options.iter().map(ToString::to_string).collect();
    if let Some(mount) = mount {
        entry.path = Some(mount.path.parse()?);
        entry.mount_options = mount.options.iter().map(|option| option.as_str().into()).collect();
    }
    Ok(entry)
}

fn service(before: &str) -> String {
    format!(
        "[Unit]\nDescription=firstboot disks\nDefaultDependencies=no\nConditionPathExists={SCRIPT}\n\
         RequiresMountsFor={STATE}\nAfter=systemd-udevd.service systemd-udev-trigger.service systemd-remount-fs.service\n\
         Before=sysinit.target\n{before}\n\
         [Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/sh {SCRIPT}\n\n\
         [Install]\nWantedBy=sysinit.target\n"
    )
}

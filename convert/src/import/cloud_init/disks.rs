//! cloud-init's `disk_setup`, `fs_setup` and `mounts` as the model's disks, filesystems and mounts.
//!
//! The result is what cloud-init makes of empty disks. On one with data it may skip its work or
//! format unasked; the model keeps the data, or fails.

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Finding, InvalidValue, Path, code, path};
use bootstrap_model::{
    Device, Disk, Filesystem, Format, Machine, Mount, MountOption, Partition, Size, Swap, Table,
};
use cloudinit_types::{CloudConfig, DiskLayout, DiskSetup, FsPartition, FsSetup, PartitionTable};

use super::without_final_slash;
use crate::import::entry::Checked;
use crate::native::devices::resolve;

const FORMATS: [Format; 6] =
    [Format::Ext4, Format::Ext3, Format::Xfs, Format::Btrfs, Format::Vfat, Format::Swap];

/// What became of each entry. Paths in the config are such as `fs_setup.0`.
#[derive(Default)]
pub(crate) struct Converted {
    /// The path in the machine and the path in the config, for each entry that was added.
    pub(crate) origins: Vec<(Path, Path)>,
    /// For each entry that was not, why only cloud-init can do it.
    pub(crate) refusals: Vec<Finding>,
}

/// Adds the entries of the three keys to `machine`. `device_aliases` and `mount_default_fields`
/// are applied. A disk without a `table_type` gets `default_table`, which is MBR to cloud-init.
pub(crate) fn convert(
    config: &CloudConfig,
    default_table: Table,
    machine: &mut Machine,
) -> Converted {
    let mut to = Converter { config, disks: HashMap::new(), in_use: HashSet::new() };
    let mut done = Converted::default();
    for (name, setup) in &config.disk_setup {
        let Some(disk) = to.disk(name, setup, default_table).transpose() else { continue };
        done.add(disk, "disks", &mut machine.disks, path!["disk_setup", name.clone()]);
    }
    for (index, setup) in config.fs_setup.iter().enumerate() {
        let filesystem = to.filesystem(setup);
        done.add(filesystem, "filesystems", &mut machine.filesystems, path!["fs_setup", index]);
    }
    for (index, line) in config.mounts.iter().enumerate() {
        let at = path!["mounts", index];
        match line.filesystem.as_deref() {
            Some("swap") => done.add(to.swap(line), "swap", &mut machine.swap, at),
            _ => done.add(to.mount(line), "mounts", &mut machine.mounts, at),
        }
    }
    done
}

impl Converted {
    fn add<T>(&mut self, entry: Attempt<T>, key: &'static str, list: &mut Vec<T>, at: Path) {
        match entry {
            Ok(entry) => {
                self.origins.push((path![key, list.len()], at));
                list.push(entry);
            }
            Err(why) => self.refusals.push(Finding::error(code::UNSUPPORTED, at, why.to_string())),
        }
    }
}

type Attempt<T> = Result<T, InvalidValue>;

/// A disk that the config partitions.
struct Partitioned {
    count: u32,
    /// The partitions that have a filesystem so far, and the formats of those.
    taken: HashSet<u32>,
    formats: Vec<Format>,
}

struct Converter<'c> {
    config: &'c CloudConfig,
    disks: HashMap<Device, Partitioned>,
    /// Disks that get a filesystem on a partition, and so have partitions.
    in_use: HashSet<Device>,
}

impl Converter<'_> {
    fn disk(&mut self, name: &str, setup: &DiskSetup, default: Table) -> Attempt<Option<Disk>> {
        let partitions = match &setup.layout {
            Some(DiskLayout::Whole(true)) => vec![Partition::new()],
            Some(DiskLayout::Partitions(shares)) if !shares.is_empty() => partitions(shares)?,
            Some(DiskLayout::Remove) => Vec::new(),
            _ => return Ok(None),
        };
        let mut disk = Disk::new(resolve(self.config, name)?.0)?;
        disk.table = match setup.table_type {
            Some(PartitionTable::Gpt) => Table::Gpt,
            Some(_) => Table::Mbr,
            None => default,
        };
        disk.wipe = setup.overwrite == Some(true) || partitions.is_empty();
        if let Ok(count @ 1..) = u32::try_from(partitions.len()) {
            let state = Partitioned { count, taken: HashSet::new(), formats: Vec::new() };
            self.disks.insert(disk.device.clone(), state);
        }
        disk.partitions = partitions;
        Ok(Some(disk))
    }

    fn filesystem(&mut self, setup: &FsSetup) -> Attempt<Filesystem> {
        let (disk, dotted) = resolve(self.config, setup.device.as_deref().unwrap_or_default())?;
        let why = "only cloud-init runs a command in place of mkfs";
        InvalidValue::unless(setup.cmd.is_none(), why)?;
        let format = FORMATS.into_iter().find(|it| setup.filesystem == Some(it.to_string()));
        let why = "only cloud-init makes other than ext4, ext3, xfs, btrfs, vfat and swap";
        let format = format.ok_or(InvalidValue::new(why))?;
        let (state, place) = (self.disks.get_mut(&disk), setup.partition.clone());
        let (number, is_searched) = match dotted.map(FsPartition::Number).or(place) {
            Some(FsPartition::Number(0)) => {
                let why = "partitions are counted from 1; the whole disk is `none`";
                return Err(InvalidValue::new(why));
            }
            Some(FsPartition::Number(number)) => (Some(number), false),
            Some(FsPartition::None) => (None, false),
            Some(FsPartition::Auto) => (first_free(state.as_deref())?, true),
            _ => {
                InvalidValue::unless(
                    setup.replace_fs.is_none(),
                    "only cloud-init replaces just one kind of filesystem; name the partition",
                )?;
                InvalidValue::unless(
                    state.as_ref().is_none_or(|state| !state.formats.contains(&format)),
                    "cloud-init would take the earlier filesystem for this one; name the partition",
                )?;
                (first_free(state.as_deref())?, true)
            }
        };
        if let Some(state) = state {
            state.taken.extend(number);
            state.formats.extend((!state.formats.contains(&format)).then_some(format));
        }
        self.in_use.extend(number.map(|_| disk.clone()));
        let device = number.map_or_else(|| disk.clone(), |number| disk.partition(number));
        let mut filesystem = Filesystem::new(device, format)?;
        filesystem.label = given(&setup.label)?;
        // A search passes over whatever holds data, whatever `overwrite` says.
        filesystem.wipe = setup.overwrite == Some(true) && !is_searched;
        setup.extra_opts.iter().try_fold(filesystem, |it, option| it.option(option.as_str()))
    }

    /// The device of a line of fstab. A disk stands for its first partition, if it has any.
    fn source(&self, line: &cloudinit_types::Mount) -> Attempt<Device> {
        let (device, number) = resolve(self.config, &line.device)?;
        let has_partitions = self.disks.contains_key(&device) || self.in_use.contains(&device);
        Ok(match number.or(has_partitions.then_some(1)) {
            Some(number) => device.partition(number),
            None => device,
        })
    }

    /// A field of a line, or else the default for its place.
    fn field(&self, own: &Option<String>, place: usize) -> Option<String> {
        own.clone().or_else(|| self.config.mount_default_fields.as_ref()?[place].clone())
    }

    fn options(&self, line: &cloudinit_types::Mount) -> Attempt<Vec<MountOption>> {
        let says_nothing = |option: &str| {
            ["", "defaults", "sw", "nobootwait", "comment=cloudconfig"].contains(&option)
                || option.starts_with("x-systemd.") && option.contains("=cloud-init")
        };
        let options = self.field(&line.options, 3);
        let options = options.as_deref().unwrap_or("nofail").split(',');
        options.filter(|option| !says_nothing(option)).map(str::parse).collect()
    }

    fn mount(&self, line: &cloudinit_types::Mount) -> Attempt<Mount> {
        let path = self.field(&line.mount_point, 1).ok_or_else(|| {
            InvalidValue::new("only cloud-init has mounts of its own to take away; leave this out")
        })?;
        let path = without_final_slash(&path).replace("\\040", " ");
        let mut mount = Mount::new(self.source(line)?, path)?;
        mount.kind = given(&self.field(&line.filesystem, 2).filter(|kind| kind != "auto"))?;
        mount.options = self.options(line)?;
        Ok(mount)
    }

    fn swap(&self, line: &cloudinit_types::Mount) -> Attempt<Swap> {
        let mut swap = Swap::new(self.source(line)?)?;
        let why = "a swap file needs a size; make it with `swap`";
        InvalidValue::unless(swap.device.is_block(), why)?;
        swap.options = self.options(line)?;
        Ok(swap)
    }
}

/// Where a search ends: at the disk itself, unless the config partitions it.
fn first_free(disk: Option<&Partitioned>) -> Attempt<Option<u32>> {
    let find = |disk: &Partitioned| {
        let free = (1..=disk.count).find(|number| !disk.taken.contains(number));
        free.ok_or_else(|| InvalidValue::new("no partition of this disk is left for a filesystem"))
    };
    disk.map(find).transpose()
}

fn partitions(shares: &[cloudinit_types::Partition]) -> Attempt<Vec<Partition>> {
    InvalidValue::unless(shares.len() <= 128, "a disk has at most 128 partitions")?;
    let convert = |(index, share): (usize, &cloudinit_types::Partition)| {
        let mut partition = Partition::new();
        // The last one takes what is left, whatever its share.
        if index + 1 < shares.len() {
            partition.size = Some(Size::Percent(u8::try_from(share.percent).unwrap_or(u8::MAX)));
        }
        // sgdisk's codes are MBR's with two zeros, and a number has lost its leading one.
        let code = |kind: &String| {
            let short = kind.strip_suffix("00").filter(|_| kind.len() <= 4);
            format!("{:0>2}", short.unwrap_or(kind))
        };
        partition.kind = given(&share.kind.as_ref().map(code))?;
        Ok(partition)
    };
    shares.iter().enumerate().map(convert).collect()
}

fn given<T: Checked>(text: &Option<String>) -> Attempt<Option<T>> {
    text.as_deref().filter(|text| !text.is_empty()).map(str::parse).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(body: &str) -> (Machine, Vec<String>) {
        let config = CloudConfig::from_yaml(&format!("#cloud-config\n{body}")).unwrap().value;
        let mut machine = Machine::new();
        let refusals = convert(&config, Table::Mbr, &mut machine).refusals;
        (machine, refusals.iter().map(|finding| finding.path.to_string()).collect())
    }

    #[test]
    fn entries_mean_what_they_do_to_cloud_init() {
        for (config, model) in [
            (
                "disk_setup: {/dev/nvme1n1: {table_type: gpt, layout: true}}\n\
                 fs_setup: [{device: /dev/nvme1n1, filesystem: ext4, label: a, overwrite: true}]\n\
                 mounts: [[/dev/nvme1n1, /a/]]",
                "disks: [{device: /dev/nvme1n1, partitions: [{}]}]\n\
                 filesystems: [{device: /dev/nvme1n1p1, format: ext4, label: a}]\n\
                 mounts: [{device: /dev/nvme1n1p1, path: /a, options: [nofail]}]",
            ),
            (
                "device_aliases: {data: /dev/sdb}\n\
                 disk_setup: {data: {layout: [[25, 82], 50], overwrite: true}, /dev/sdc: {layout: false}}\n\
                 fs_setup: [{device: data.1, filesystem: swap, overwrite: true}, {device: data, filesystem: xfs}]\n\
                 mounts: [[sdb.1, none, swap, sw], [LABEL=a.1, /a, xfs, 'defaults,ro']]",
                "disks: [{device: /dev/sdb, table: mbr, wipe: true, partitions: [{size: {percent: 25}, type: '82'}, {}]}]\n\
                 filesystems: [{device: /dev/sdb1, format: swap, wipe: true}, {device: /dev/sdb2, format: xfs}]\n\
                 swap: [{device: /dev/sdb1}]\nmounts: [{device: LABEL=a.1, path: /a, type: xfs, options: [ro]}]",
            ),
            (
                "fs_setup: [{device: /dev/sdb, partition: 1, filesystem: ext4}]\nmounts: [[/dev/sdb, /a]]",
                "filesystems: [{device: /dev/sdb1, format: ext4}]\nmounts: [{device: /dev/sdb1, path: /a, options: [nofail]}]",
            ),
            (
                "fs_setup: [{device: /dev/sdb, partition: none, filesystem: ext4, extra_opts: [-m, '0']}]",
                "filesystems: [{device: /dev/sdb, format: ext4, options: [-m, '0']}]",
            ),
        ] {
            let expected = Machine::from_yaml(&format!("firstboot: v1\n{model}")).unwrap().value;
            assert_eq!(converted(config), (expected, Vec::new()), "{config}");
        }
    }

    #[test]
    fn what_only_cloud_init_can_do_is_named() {
        let (machine, refused) = converted(
            "disk_setup: {ephemeral0: {layout: true}}\n\
             fs_setup: [{device: /dev/sdb, filesystem: ntfs}, {device: /dev/sdb, filesystem: xfs, replace_fs: ntfs}]\n\
             mounts: [[/dev/sdb], [ephemeral0.1, /a]]",
        );
        assert_eq!(machine, Machine::new());
        assert_eq!(
            refused,
            ["disk_setup.ephemeral0", "fs_setup.0", "fs_setup.1", "mounts.0", "mounts.1"]
        );
    }
}

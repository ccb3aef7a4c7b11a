//! Mounts and swap as systemd units, which are the same under both engines.

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{Filesystem, Mount, MountOption, Swap};

use super::{Origin, Plan};
use crate::native::reserved::{STATE, is_own_path};
use crate::render::script::{Helper, Script};
use crate::target::paths::{self, real_path};
use crate::target::systemd::escape_path;

const NETWORK_TYPES: [&str; 9] =
    ["nfs", "nfs4", "cifs", "smb3", "ceph", "glusterfs", "efs", "lustre", "fuse.sshfs"];
/// systemd acts on these only in fstab.
const FSTAB_ONLY: [&str; 3] = ["x-systemd.automount", "x-systemd.makefs", "x-systemd.growfs"];

/// A mount that the boot makes, with what the rest of the machine says of it.
pub(crate) struct Mounted<'m> {
    pub(crate) index: usize,
    pub(crate) mount: &'m Mount,
    /// The filesystem that is created for it.
    pub(crate) filesystem: Option<&'m Filesystem>,
    /// Whether the machine or one of its features has files, directories or links on it.
    pub(crate) has_content: bool,
}

impl<'m> Mounted<'m> {
    /// The boot's mounts. Each comes after the mounts that hold its path or, for a bind mount, its source.
    pub(crate) fn all(plan: &Plan<'m>) -> Vec<Self> {
        let mounts =
            plan.machine.mounts.iter().enumerate().filter(|(_, it)| !has(&it.options, "noauto"));
        let paths = || {
            let added = plan.files.iter().filter(|file| file.origin.field() != "files");
            let added = added.map(|file| file.path.as_str()).filter(|path| !is_own_path(path));
            plan.machine.nodes().map(|(.., path)| path).chain(added)
        };
        let mut all: Vec<_> = mounts
            .map(|(index, mount)| Self {
                index,
                mount,
                filesystem: mount.filesystem(plan.machine.filesystems),
                has_content: paths().any(|path| is_on(path, mount, plan.target.os.as_ref())),
            })
            .collect();
        let mut ordered = Vec::with_capacity(all.len());
        while !all.is_empty() {
            let is_ready = |it: &Self| {
                let mut others = all
                    .iter()
                    .filter(|other| other.index != it.index)
                    .map(|other| &other.mount.path);
                !others.any(|path| {
                    paths::is_within(&it.mount.path, path)
                        || paths::is_within(&it.mount.device, path)
                })
            };
            ordered.push(all.remove(all.iter().position(is_ready).unwrap_or(0)));
        }
        ordered
    }

    pub(crate) fn is_optional(&self) -> bool {
        has(&self.mount.options, "nofail")
    }
}

/// Whether `path` lands on `mount`.
pub(crate) fn is_on(path: &str, mount: &Mount, os: Option<&crate::Os>) -> bool {
    paths::is_within(os.and_then(|os| real_path(path, os)).as_deref().unwrap_or(path), &mount.path)
}

pub(crate) fn has(options: &[MountOption], name: &str) -> bool {
    options.iter().any(|option| option.split(',').any(|it| it == name))
}

pub(crate) fn joined(options: &[MountOption]) -> String {
    options.iter().map(|option| option.as_str()).collect::<Vec<_>>().join(",")
}

pub(crate) fn is_network(mount: &Mount) -> bool {
    let is_remote =
        !mount.device.is_block() && (mount.device.contains(":/") || mount.device.starts_with("//"));
    is_remote
        || has(&mount.options, "_netdev")
        || mount.kind.as_deref().is_some_and(|it| NETWORK_TYPES.contains(&it))
}

/// What `mount -t` is to be given.
pub(crate) fn kind_of(mount: &Mount, filesystem: Option<&Filesystem>) -> String {
    let stated = mount.kind.as_deref().map(String::from);
    stated.or(filesystem.map(|it| it.format.to_string())).unwrap_or_else(|| "auto".into())
}

pub(crate) fn unit_name(mount: &Mount) -> String {
    escape_path(&mount.path) + ".mount"
}

/// The unit that checks the filesystem before it is mounted.
pub(crate) fn check_unit(mount: &Mount) -> String {
    format!("systemd-fsck@{}.service", escape_path(&mount.device.path()))
}

/// Adds the units, and gives the names of those that the boot starts. `formatter` tells which unit,
/// if any, has to prepare the device of a mount, or of swap.
pub(crate) fn add<'a>(
    plan: &mut Plan<'_>,
    formatter: impl Fn(Option<&Mount>) -> Option<&'a str>,
) -> Result<Vec<String>, InvalidValue> {
    let machine = plan.machine;
    for mounted in Mounted::all(plan).iter().filter(|it| it.has_content && is_network(it.mount)) {
        let message = "the machine's files are written before this is mounted over the network, and would be hidden";
        let help = "write them in a command";
        plan.findings.unsupported(path!["mounts", mounted.index, "path"], message, help);
    }
    let mut started = Vec::new();
    for (index, mount) in machine.mounts.iter().enumerate() {
        if let Some(option) = FSTAB_ONLY.iter().find(|option| has(&mount.options, option)) {
            let message = format!("`{option}` works only in fstab, and this becomes a mount unit");
            plan.findings.unsupported(path!["mounts", index, "options"], message, "leave it out");
        }
        let filesystem = mount.filesystem(machine.filesystems);
        let check = filesystem.map(|_| check_unit(mount));
        let unit = StorageUnit {
            name: unit_name(mount),
            required: formatter(Some(mount)).map(String::from).into_iter().chain(check).collect(),
            section: format!(
                "[Mount]\nWhat={}\nWhere={}\nType={}\n",
                mount.device.path(),
                mount.path,
                kind_of(mount, filesystem)
            ),
            options: &mount.options,
            target: if is_network(mount) { "remote-fs.target" } else { "local-fs.target" },
        };
        started.extend(unit.add(plan, Origin::Entry("mounts", index), "path")?);
    }
    for (index, swap) in machine.swap.iter().enumerate() {
        let maker = match swap.size_mib {
            Some(size) => Some(add_swap_file(plan, swap, size, index)?),
            None => formatter(None).map(String::from),
        };
        let unit = StorageUnit {
            name: escape_path(&swap.device.path()) + ".swap",
            required: maker.into_iter().collect(),
            section: format!("[Swap]\nWhat={}\n", swap.device.path()),
            options: &swap.options,
            target: "swap.target",
        };
        started.extend(unit.add(plan, Origin::Entry("swap", index), "device")?);
    }
    Ok(started)
}

struct StorageUnit<'m> {
    name: String,
    required: Vec<String>,
    section: String,
    options: &'m [MountOption],
    target: &'static str,
}

impl StorageUnit<'_> {
    /// Adds the unit, and returns its name if the boot starts it. `key` is the field of the entry that the name comes from.
    fn add(
        self,
        plan: &mut Plan<'_>,
        origin: Origin,
        key: &'static str,
    ) -> Result<Option<String>, InvalidValue> {
        let Self { name, required, mut section, options, target } = self;
        if !options.is_empty() {
            section += &format!("Options={}\n", joined(options));
        }
        let needs = required.iter().map(|unit| format!("Requires={unit}\nAfter={unit}\n"));
        let need = if has(options, "nofail") { "WantedBy" } else { "RequiredBy" };
        let contents = format!(
            "[Unit]\n{}\n{}\n[Install]\n{need}={target}\n",
            needs.collect::<String>(),
            section.replace('%', "%%")
        );
        let unit = plan.unit_mut(origin, &name)?;
        let is_taken =
            unit.contents.replace(contents.try_into()?).is_some() || unit.masked == Some(true);
        unit.enabled = unit.enabled.or((!has(options, "noauto")).then_some(true));
        let is_started = unit.enabled == Some(true);
        if is_taken {
            let message = format!("this becomes `{name}`, which `units` has too");
            plan.findings.duplicate(origin.path().join(key), message);
        }
        Ok(is_started.then_some(name))
    }
}

/// Adds the service that creates a swap file, and gives its name.
fn add_swap_file(
    plan: &mut Plan<'_>,
    swap: &Swap,
    size: u32,
    index: usize,
) -> Result<String, InvalidValue> {
    let (name, path) =
        (format!("firstboot-swap-{index}.service"), format!("{STATE}/swap-{index}.sh"));
    let mut script = Script::default();
    script.call(Helper::MAKE_SWAP_FILE, [swap.device.as_str(), &size.to_string()]);
    let origin = Origin::Entry("swap", index);
    plan.add_script(origin, &path, script.finish("#!/bin/sh\n", ""))?;
    let file = swap.device.replace('%', "%%");
    // Swap comes before `local-fs.target`, and so before any ordinary service.
    let contents = format!(
        "[Unit]\nDescription=firstboot swap file\nDefaultDependencies=no\nConditionPathExists=!{file}\n\
         RequiresMountsFor={file} {path}\nAfter=systemd-remount-fs.service\n\n\
         [Service]\nType=oneshot\nExecStart=/bin/sh {path}\n"
    );
    plan.unit_mut(origin, &name)?.contents = Some(contents.try_into()?);
    Ok(name)
}

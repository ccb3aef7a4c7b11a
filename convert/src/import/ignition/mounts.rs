//! A filesystem's `path` and its mount unit, as one of the model's mounts.
//!
//! Ignition mounts `path` only while it writes files, and a unit mounts it at each boot. cloud-init
//! has to know of the mount, or it would write the files underneath.

use std::collections::{BTreeSet, HashMap};

use bootstrap_model::{AbsolutePath, Device, Machine, Mount, Unit};
use ignition_types as ign;

use crate::Os;
use crate::import::draft::Draft;
use crate::import::entry::Entry;

pub(super) struct Mounts {
    /// The enabled mount units, by their mount point.
    units: HashMap<String, usize>,
    /// The paths of files and links, and those of directories with a final slash.
    written: BTreeSet<String>,
}

impl Mounts {
    pub(super) fn of(machine: &Machine) -> Self {
        let units = machine.units.iter().enumerate();
        let units =
            units.filter(|(_, unit)| unit.name.ends_with(".mount") && unit.enabled == Some(true));
        let files = machine.files.iter().map(|it| it.path.to_string());
        let links = machine.links.iter().map(|it| it.path.to_string());
        let directories = machine.directories.iter().map(|it| it.path.to_string() + "/");
        Self {
            units: units
                .map(|(index, unit)| (Vec::from_iter(unit.setting("Where")).join(" "), index))
                .collect(),
            written: files.chain(links).chain(directories).collect(),
        }
    }

    pub(super) fn carry(&self, item: &ign::Filesystem, mut entry: Entry, draft: &mut Draft) {
        let Some(path) = item.path.as_deref().filter(|path| !path.is_empty()) else { return };
        let Some(&index) = self.units.get(path) else {
            let inside = format!("{}/", path.trim_end_matches('/'));
            let next = self.written.range(inside.clone()..).next();
            let is_used = next.is_some_and(|path| path.starts_with(&inside));
            let why = "only Ignition mounts a filesystem just to write files to it";
            let is_subvolume = item.mount_options.iter().any(|it| it.starts_with("subvol="));
            let help = match Os::with_subvolumes_on(&item.device).filter(|_| is_subvolume) {
                Some(_) => "leave the entry out, since cloud-init needs none",
                None => "enable a mount unit for it",
            };
            entry.refuse_if(is_used, "path", why, help);
            draft.accept(entry);
            return;
        };
        let unit = &mut draft.machine.units[index];
        let mount = mount(item, path, unit, &mut entry);
        if is_plain(unit) {
            (unit.contents, unit.enabled) = (None, None);
        }
        draft.add(entry, mount, "mounts", |machine| &mut machine.mounts);
    }
}

fn mount(item: &ign::Filesystem, path: &str, unit: &Unit, entry: &mut Entry) -> Option<Mount> {
    let device: Device =
        entry.parse("device", unit.setting("What").last().unwrap_or(&item.device))?;
    let mut mount = Mount::new(device, entry.parse::<AbsolutePath>("path", path)?).ok()?;
    mount.kind = entry.given("format", item.format.map(ign::Format::as_str));
    let options = unit.setting("Options").last().unwrap_or_default().split(',');
    let is_optional = unit.setting("RequiredBy").next().is_none();
    let options = options.chain(is_optional.then_some("nofail"));
    mount.options =
        options.filter_map(|option| entry.given("mountOptions", Some(option))).collect();
    Some(mount)
}

/// Whether a line of fstab says all that the unit does. Any other unit stays, and overrides the line.
fn is_plain(unit: &Unit) -> bool {
    let says_no_more =
        |line: &str| match line.split_once('=').filter(|_| !line.starts_with(['#', ';'])) {
            None | Some(("Description" | "What" | "Where" | "Type" | "Options", _)) => true,
            Some(("Requires" | "After", other)) => {
                other.starts_with("systemd-fsck@") && !other.contains(' ')
            }
            Some(("Before" | "WantedBy" | "RequiredBy", other)) => {
                ["local-fs.target", "remote-fs.target", "multi-user.target"].contains(&other)
            }
            Some(_) => false,
        };
    unit.contents.iter().flat_map(|text| text.lines()).map(str::trim).all(says_no_more)
}

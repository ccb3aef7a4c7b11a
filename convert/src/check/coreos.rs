//! What only CoreOS and Flatcar provide, and a machine for another system cannot rely on.

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{Content, Device, Filesystem, Format, Machine, Unit};

use crate::Os;
use crate::native::{Sections, ignition};

const SERVICES: [&str; 2] = ["afterburn.service", "coreos-metadata.service"];
const FILES: [&str; 3] =
    ["/run/metadata/afterburn", "/run/metadata/coreos", "/run/metadata/flatcar"];
/// The image's own partitions, in lower case.
const LABELS: [&str; 6] = ["root", "boot", "oem", "efi-system", "usr-a", "usr-b"];

pub(super) fn refuse_afterburn(machine: &Machine, findings: &mut Findings) {
    let replaces_afterburn =
        |unit: &Unit| unit.contents.is_some() && SERVICES.contains(&unit.name.as_str());
    if machine.units.iter().any(replaces_afterburn) {
        return;
    }
    let mut check = |text: &str, at: &dyn Fn() -> Path| {
        if let Some(needed) = needed_by(text) {
            let message =
                format!("this needs Afterburn's `{needed}`, which a system with cloud-init lacks");
            findings.push(Finding::error(code::UNSUPPORTED, at(), message).help(
                "convert it to a model file, and put typed `metadata` references in place of Afterburn's variables",
            ));
        }
    };
    for (index, unit) in machine.units.iter().enumerate() {
        check(unit.contents.as_deref().unwrap_or_default(), &|| path!["units", index]);
        for (place, dropin) in unit.dropins.iter().enumerate() {
            check(&dropin.contents, &|| path!["units", index, "dropins", place]);
        }
    }
    for (index, file) in machine.files.iter().enumerate() {
        let is_run = file.path.starts_with(Unit::DIRECTORY)
            || file.mode.is_some_and(|mode| mode.bits() & 0o111 != 0);
        if let (Content::Text(text), true) = (&file.content, is_run) {
            check(text, &|| path!["files", index]);
        }
    }
}

fn needed_by(unit: &str) -> Option<&'static str> {
    // Each of `SERVICES` and `FILES` holds one of these words, and most texts hold neither.
    (unit.contains("metadata") || unit.contains("afterburn")).then_some(())?;
    let mentioned = SERVICES.iter().chain(&FILES).filter(|name| unit.contains(**name));
    let needs = |line: &str, name: &str| {
        // Mere order with a unit that does not exist is harmless.
        !["#", ";", "After=", "Before="].iter().any(|start| line.starts_with(start))
            && line
                .split(|c: char| c.is_whitespace() || "='\";".contains(c))
                .any(|word| word.trim_start_matches('-') == name)
    };
    mentioned.copied().find(|name| unit.lines().any(|line| needs(line.trim_start(), name)))
}

pub(super) fn refuse_boot_disk(machine: &Machine, findings: &mut Findings) {
    let partitions = || machine.disks.iter().flat_map(|disk| &disk.partitions);
    let is_made_here = |label: &str| partitions().any(|it| it.label.as_deref() == Some(label));
    let is_boot_disk = |link: &str| match link.split_once('/') {
        Some(("id", name)) => name.starts_with("coreos-boot-disk"),
        Some(("label" | "partlabel", name)) => {
            LABELS.contains(&&*name.to_lowercase()) && !is_made_here(name)
        }
        _ => false,
    };
    let mut check = |at: Path, device: &Device, subvolumes_of: Option<&Os>| {
        if !device.strip_prefix("/dev/disk/by-").is_some_and(is_boot_disk) {
            return;
        }
        let (message, help) = match subvolumes_of {
            Some(os) => (
                format!("this is the root filesystem of {os}, which is listed only for Ignition to reach a subvolume such as `/home`"),
                "leave the entry out, since cloud-init needs none",
            ),
            None => (
                "this is the disk that the system boots from, and only Ignition runs early enough to change it".into(),
                "use a second disk",
            ),
        };
        findings.push(Finding::error(code::UNSUPPORTED, at, message).help(help));
    };
    for (index, disk) in machine.disks.iter().enumerate() {
        check(path!["disks", index], &disk.device, None);
    }
    for (index, Filesystem { device, format, wipe, .. }) in machine.filesystems.iter().enumerate() {
        let is_kept = *format == Format::Btrfs && !wipe;
        check(
            path!["filesystems", index],
            device,
            Os::with_subvolumes_on(device).filter(|_| is_kept),
        );
    }
}

/// Refuses CoreOS' link to the boot disk on a system that lacks it, where Ignition would wait for it in vain.
pub(super) fn refuse_missing_boot_link(sections: &Sections<'_>, os: &Os, findings: &mut Findings) {
    const LINK: &str = "/dev/disk/by-id/coreos-boot-disk";
    if os.ignition_setup.boot_disk.as_deref() == Some(LINK) {
        return;
    }
    let mut check = |base: &Path, list: &'static str, index: usize, device: &str| {
        if device.starts_with(LINK) {
            let at = base.clone().join(list).join(index).join("device");
            let finding =
                Finding::error(code::UNSUPPORTED, at, format!("{} has no `{LINK}`", os.name));
            findings.push(finding.help("give the disk's own path, such as `/dev/vda`"));
        }
    };
    let (machine, root) = (sections.machine, Path::root());
    (0..).zip(&machine.disks).for_each(|(at, it)| check(&root, "disks", at, &it.device));
    (0..)
        .zip(&machine.filesystems)
        .for_each(|(at, it)| check(&root, "filesystems", at, &it.device));
    if let Some(storage) = sections.ignition.as_ref().map(|config| &config.storage) {
        let base = ignition::base().join("storage");
        (0..).zip(&storage.disks).for_each(|(at, it)| check(&base, "disks", at, &it.device));
        (0..)
            .zip(&storage.filesystems)
            .for_each(|(at, it)| check(&base, "filesystems", at, &it.device));
    }
}

//! Disks, mounts and swap.
//!
//! What cloud-init does with these depends on what it finds on each disk, so they return to it as
//! they are, but for a guard against formatting. Ignition gets what cloud-init makes of empty disks.

use bootstrap_document::path;
use bootstrap_model::{Device, Section, Swap, Table};
use cloudinit_types::{CloudConfig, SwapSize};

use crate::import::cloud_disks;
use crate::import::draft::Draft;
use crate::import::entry::unsupported;
use crate::native;

const MIB: f64 = 1024.0 * 1024.0;

pub(super) fn carry(config: &CloudConfig, draft: &mut Draft<'_>) {
    if draft.is_import() {
        return;
    }
    if draft.is_template && refuse_jinja(config, draft) {
        return;
    }
    // Ignition makes no other table, and an author who names none has no need of MBR.
    let converted = cloud_disks::convert(config, Table::Gpt, &mut draft.machine);
    for (in_machine, in_config) in converted.origins {
        draft.origins.add(in_machine, draft.at(in_config));
    }
    for refusal in converted.refusals {
        draft.findings.push(unsupported(
            draft.at(refusal.path.clone()),
            refusal.message.clone(),
            "",
        ));
    }
    let Some(swap) = &config.swap else { return };
    let mut entry = draft.entry(path!["swap"]);
    let mib = match &swap.size {
        None => return,
        Some(SwapSize::Bytes(bytes)) => Some(*bytes as f64 / MIB),
        Some(SwapSize::WithUnit(text)) => mebibytes(text),
        Some(_) => None,
    };
    entry.refuse_if(
        mib.is_none(),
        "size",
        "only cloud-init chooses a size",
        "give one, such as `2G`",
    );
    let is_tiny = mib.is_some_and(|mib| mib > 0.0 && mib < 1.0);
    entry.refuse_if(is_tiny, "size", "a swap file under Ignition has at least 1 MiB", "give more");
    let device = entry.parse::<Device>("filename", swap.filename.as_deref().unwrap_or("/swap.img"));
    let file = device.and_then(|device| Swap::new(device).ok()).zip(mib.filter(|mib| *mib >= 1.0));
    let named = if swap.filename.is_some() { entry.path("filename") } else { entry.path("") };
    draft.origins.add(path!["swap", draft.machine.swap.len(), "device"], named);
    draft.add(entry, file.map(|(file, mib)| file.size_mib(mib as u32)), "swap", |machine| {
        &mut machine.swap
    });
}

/// Whether any of the keys that [`cloud_disks`] reads has a tag, which it would take for text.
fn refuse_jinja(config: &CloudConfig, draft: &mut Draft<'_>) -> bool {
    const KEYS: [&str; 5] =
        ["device_aliases", "disk_setup", "fs_setup", "mount_default_fields", "mounts"];
    let mut has_tags = false;
    for (key, value) in Section::of(config).unwrap_or_default().named() {
        if KEYS.contains(&key) && native::cloud_init::has_tags(value) {
            draft.only_native(
                path![key.to_owned()],
                "only cloud-init can fill in Jinja here",
                "write the value itself",
            );
            has_tags = true;
        }
    }
    has_tags
}

fn mebibytes(size: &str) -> Option<f64> {
    let size = size.trim_end_matches(['i', 'B']);
    let power =
        ['K', 'M', 'G', 'T'].iter().position(|unit| size.ends_with(*unit)).map_or(0, |at| at + 1);
    let number: f64 = size.trim_end_matches(['K', 'M', 'G', 'T']).trim().parse().ok()?;
    Some(number * (1_u64 << (10 * power)) as f64 / MIB)
}

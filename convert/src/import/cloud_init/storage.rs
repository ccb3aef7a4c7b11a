//! Disks, mounts and swap.
//!
//! What cloud-init does with these depends on what it finds on each disk, so they return to it as
//! they are, but for a guard against formatting. Ignition gets what cloud-init makes of empty disks.

use bootstrap_document::{Path, path};
use bootstrap_model::{Device, Swap, Table};
use cloudinit_types::{CloudConfig, SwapSize};

use super::disks;
use crate::import::draft::Draft;

const MIB: f64 = 1024.0 * 1024.0;

pub(super) fn carry(config: &CloudConfig, draft: &mut Draft) {
    if draft.is_import || refuse_jinja(config, draft) {
        return;
    }
    // Ignition makes no other table, and an author who names none has no need of MBR.
    let converted = disks::convert(config, Table::Gpt, &mut draft.machine);
    for (in_machine, in_config) in converted.origins {
        draft.note_origin(in_machine, in_config);
    }
    for refusal in converted.refusals {
        draft.refuse(refusal.path.clone(), refusal.message.clone(), "");
    }
    let Some(swap) = &config.swap else { return };
    let mut entry = draft.entry(path!["swap"]);
    let mib = match &swap.size {
        None => return,
        Some(SwapSize::Bytes(bytes)) => Some(*bytes as f64 / MIB),
        Some(SwapSize::WithUnit(text)) => mebibytes(text),
        Some(_) => None,
    };
    let why = "only cloud-init chooses a size";
    entry.refuse_if(mib.is_none(), "size", why, "give one, such as `2G`");
    let is_tiny = mib.is_some_and(|mib| mib > 0.0 && mib < 1.0);
    entry.refuse_if(is_tiny, "size", "a swap file under Ignition has at least 1 MiB", "give more");
    let device = entry.parse::<Device>("filename", swap.filename.as_deref().unwrap_or("/swap.img"));
    let file = device.and_then(|device| Swap::new(device).ok()).zip(mib.filter(|mib| *mib >= 1.0));
    let named = if swap.filename.is_some() { entry.path("filename") } else { entry.path("") };
    draft.origins.add(path!["swap", draft.machine.swap.len(), "device"], named);
    let file = file.map(|(file, mib)| file.size_mib(mib as u32));
    draft.add(entry, file, "swap", |machine| &mut machine.swap);
}

/// Refuses Jinja in the keys that [`disks`] reads, which would take it for text. Tells whether there was any.
fn refuse_jinja(config: &CloudConfig, draft: &mut Draft) -> bool {
    let mut entry = draft.entry(Path::root());
    entry.refuse_jinja("device_aliases", &config.device_aliases);
    entry.refuse_jinja("disk_setup", &config.disk_setup);
    entry.refuse_jinja("fs_setup", &config.fs_setup);
    entry.refuse_jinja("mounts", &config.mounts);
    entry.refuse_jinja("mount_default_fields", &config.mount_default_fields);
    !draft.accept(entry)
}

fn mebibytes(size: &str) -> Option<f64> {
    let size = size.trim_end_matches(['i', 'B']);
    let power =
        ['K', 'M', 'G', 'T'].iter().position(|unit| size.ends_with(*unit)).map_or(0, |at| at + 1);
    let number: f64 = size.trim_end_matches(['K', 'M', 'G', 'T']).trim().parse().ok()?;
    Some(number * (1_u64 << (10 * power)) as f64 / MIB)
}

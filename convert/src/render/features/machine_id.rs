//! The author's own `/etc/machine-id`. If Ignition wrote it, systemd would see no first boot and enable no unit.

use bootstrap_document::InvalidValue;
use bootstrap_model::Dropin;

use crate::Engine;
use crate::render::plan::replacement::{Replacement, is_for};
use crate::render::plan::{ORDER_DROPIN, Origin, Plan};
use crate::render::script::{FileWork, SETUP_UNIT};
use crate::target::paths::MACHINE_ID;

/// Leaves the ID to the setup script. As under cloud-init, it is then written during a first boot. A
/// file without an ID asks for a new one, as no file does.
pub(super) fn lower(plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if plan.target.engine != Engine::Ignition {
        return Ok(());
    }
    let Some(Replacement { index: Some(index), text: Some(text), method, .. }) =
        Replacement::find(plan.machine, MACHINE_ID)
    else {
        return Ok(());
    };
    let file = &plan.machine.files[index];
    if is_for(Engine::Ignition, method) || !file.metadata.is_empty() {
        return Ok(());
    }
    plan.files.retain(|planned| planned.origin != Origin::Entry("files", index));
    if ["", "uninitialized"].contains(&text.trim()) {
        return Ok(());
    }
    // Until systemd commits the ID that it has made up, that one is mounted over the file.
    let order = Dropin::new(ORDER_DROPIN, "[Unit]\nBefore=systemd-machine-id-commit.service\n")?;
    plan.unit_mut(Origin::Setup, SETUP_UNIT)?.dropins.push(order);
    plan.setup.text(&format!("! mountpoint -q {MACHINE_ID} || umount {MACHINE_ID}\n"));
    let mut work = FileWork::default();
    work.write_whole(file);
    work.add_to(&mut plan.setup, &plan.variables).map(drop)
}

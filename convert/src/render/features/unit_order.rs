//! Units that order themselves after the end of cloud-init, which Ignition's images do not have.

use bootstrap_document::InvalidValue;
use bootstrap_model::{Dropin, Unit};

use crate::render::plan::{ORDER_DROPIN, Plan};
use crate::target::systemd::CLOUD_INIT_END;

/// Gives each such unit a drop-in that ties it to the end of the boot instead.
pub(super) fn lower(plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    // This search is far quicker than reading a unit's settings, and few units name cloud-init.
    let names_cloud_init = |unit: &Unit| unit.texts().any(|text| text.contains("cloud-"));
    for unit in plan.units.iter_mut().filter(|unit| names_cloud_init(unit)) {
        let names = |key, others: &[&str]| unit.setting(key).any(|other| others.contains(&other));
        let mut dropin = String::new();
        // Under Ignition nothing would start it.
        if names("WantedBy", &CLOUD_INIT_END) && !names("WantedBy", &["multi-user.target"]) {
            dropin += "[Install]\nWantedBy=multi-user.target\n";
        }
        // cloud-init ends after `multi-user.target`, which waits for the units that it wants unless they
        // say that they follow it. systemd would drop a job at the second boot.
        if names("After", &CLOUD_INIT_END) && !names("After", &["multi-user.target"]) {
            dropin += "[Unit]\nAfter=multi-user.target\n";
        }
        if !dropin.is_empty() {
            unit.to_mut().dropins.push(Dropin::new(ORDER_DROPIN, dropin)?);
        }
    }
    Ok(())
}

//! The time zone.

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Timezone};
use ignition_types::{AbsolutePath, Link};

use crate::Engine;
use crate::render::plan::Plan;

pub(crate) const LOCALTIME: &str = "/etc/localtime";
pub(crate) const ZONES: &str = "/usr/share/zoneinfo/";

pub(super) fn lower(timezone: Option<&Timezone>, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    let Some(timezone) = timezone else { return Ok(()) };
    plan.check_free("timezone", LOCALTIME);
    if plan.target.engine == Engine::CloudInit {
        plan.cloud_config.timezone = Some(timezone.to_string());
        return Ok(());
    }
    let mut link = Link::new(AbsolutePath::new(LOCALTIME)?);
    (link.target, link.overwrite) = (Some(format!("{ZONES}{timezone}")), Some(true));
    plan.ignition.storage.links.push(link);
    if let Some(path) = plan.target.os.as_ref().and_then(|os| os.timezone_file.as_deref()) {
        plan.add_file("timezone", File::new(path, format!("{timezone}\n"))?);
    }
    Ok(())
}

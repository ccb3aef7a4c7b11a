//! The machine's name.

use bootstrap_document::InvalidValue;
use bootstrap_model::{File, Hostname};

use crate::Engine;
use crate::render::plan::Plan;
use crate::target::paths::HOSTNAME;

pub(super) fn lower(hostname: Option<&Hostname>, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    let Some(hostname) = hostname else { return Ok(()) };
    if plan.target.engine == Engine::Ignition {
        plan.add_file("hostname", File::new(HOSTNAME, format!("{hostname}\n"))?);
        return Ok(());
    }
    plan.check_free("hostname", HOSTNAME);
    // Left to itself, cloud-init cuts a name at its dot on some systems, and prefers the platform's on others.
    let (keys, is_dotted) = (&mut plan.cloud_config, hostname.contains('.'));
    keys.hostname = Some(hostname.to_string());
    keys.fqdn = is_dotted.then(|| hostname.to_string());
    keys.prefer_fqdn_over_hostname = Some(is_dotted);
    keys.preserve_hostname = Some(false);
    Ok(())
}

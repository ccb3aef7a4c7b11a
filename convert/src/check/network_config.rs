//! What becomes of `native.networkConfig` on a system.

use bootstrap_document::Findings;
use cloudinit_types::network::NetworkConfig;

use crate::Os;
use crate::native::{self, Sections};

pub(super) fn check(sections: &Sections<'_>, os: &Os, findings: &mut Findings) {
    if let Some(NetworkConfig::V2(config)) = &sections.network
        && os.network_manager.as_deref().is_some_and(|it| it != "netplan")
    {
        findings.extend(native::under(&native::network::base(), config.without_netplan()));
    }
}

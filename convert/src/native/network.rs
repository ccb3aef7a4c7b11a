//! `native.networkConfig`.

use bootstrap_document::{Document, Finding, Findings, Path, path};
use bootstrap_model::Machine;
use cloudinit_types::network::NetworkConfig;

use super::under;

pub(crate) fn base() -> Path {
    path!["native", "networkConfig"]
}

/// The section, unless it is empty or not valid.
pub(crate) fn config(machine: &Machine, findings: &mut Findings) -> Option<NetworkConfig> {
    let section = Some(&machine.native.network_config).filter(|it| !it.is_empty())?;
    // Under this key, a `network` inside the section is the mistake that it would be for cloud-init.
    let wrapped = std::collections::BTreeMap::from([("network", section)]);
    let read = Document::of(&wrapped)
        .map_err(Findings::from)
        .and_then(|it| NetworkConfig::from_document(&it));
    let unwrapped = |it: Finding| {
        let path = Path::root().concat(it.path.segments().get(1..).unwrap_or_default());
        it.with_path(path)
    };
    let report = |found: Findings| {
        findings.extend(under(&base(), found.into_iter().filter(Finding::is_error).map(unwrapped)))
    };
    Some(read.map_err(report).ok()?.value)
}

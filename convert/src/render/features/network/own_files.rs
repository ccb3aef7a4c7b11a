//! The author's own network files, which ours would override in silence.

use std::collections::HashMap;

use super::{Links, at, keyfiles, netplan, networkd};
use crate::render::plan::Plan;
use crate::target::paths::parent;

/// Refuses each link that one of those files configures too.
pub(super) fn check(links: &Links<'_>, plan: &Plan<'_>) {
    let is_wanted = |path: &str| match parent(path) {
        Some(networkd::DIRECTORY) => path.ends_with(".network"),
        directory => matches!(directory, Some(keyfiles::DIRECTORY | netplan::DIRECTORY)),
    };
    let texts = plan.authors_texts(is_wanted);
    let mut claimed = HashMap::new();
    for (path, text) in &texts {
        claimed.extend(text.lines().filter_map(subject).map(|it| (it.to_ascii_lowercase(), path)));
    }
    for (index, link) in links.all.iter().enumerate() {
        let mut known_by = link.kernel_name().into_iter().chain(link.matching.mac.as_deref());
        if let Some(path) = known_by.find_map(|it| claimed.get(&it.to_ascii_lowercase())) {
            let message = format!("`{path}` configures this link too");
            plan.findings.contradiction(at(index), message, "keep one of the two");
        }
    }
}

/// The name or MAC address by which a line of any of the three formats may choose a link.
fn subject(line: &str) -> Option<&str> {
    let line = line.trim();
    let keys = [
        "Name=",
        "MACAddress=",
        "PermanentMACAddress=",
        "interface-name=",
        "mac-address=",
        "macaddress:",
    ];
    let value =
        keys.iter().find_map(|key| line.strip_prefix(key)).or_else(|| line.strip_suffix(':'));
    Some(value?.trim_matches([' ', '"', '\'']))
}

//! The author's own network files, which ours would override in silence.

use std::collections::HashMap;

use bootstrap_model::NamePattern;

use super::{Links, PREFIX, at, keyfiles, netplan, networkd};
use crate::render::plan::Plan;
use crate::target::paths::{base_name, parent};

/// Each is held against every link.
const MOST_PATTERNS: usize = 32;

/// Refuses each link that one of those files configures too.
pub(super) fn check(links: &Links<'_>, plan: &Plan<'_>) {
    let is_wanted = |path: &str| match parent(path) {
        Some(networkd::DIRECTORY) => path.ends_with(".network"),
        directory => matches!(directory, Some(keyfiles::DIRECTORY | netplan::DIRECTORY)),
    };
    let texts = plan.authors_texts(is_wanted);
    let (mut claimed, mut patterns) = (HashMap::new(), Vec::new());
    for (path, text) in &texts {
        let subjects = text.lines().filter_map(subject).flat_map(str::split_whitespace);
        claimed.extend(subjects.clone().map(|it| (it.to_ascii_lowercase(), path)));
        // A pattern does no harm in a file that comes after ours.
        if parent(path) == Some(networkd::DIRECTORY) && base_name(path) < PREFIX {
            patterns.extend(subjects.filter_map(|it| Some((NamePattern::new(it).ok()?, path))));
        }
    }
    patterns.retain(|(pattern, _)| !pattern.is_exact());
    patterns.truncate(MOST_PATTERNS);
    for (index, link) in links.all.iter().enumerate() {
        let mut known_by = link.kernel_name().into_iter().chain(link.matching.mac.as_deref());
        let by_pattern = || {
            patterns
                .iter()
                .find(|it| link.kernel_name().is_some_and(|name| it.0.matches(name)))
                .map(|it| &it.1)
        };
        if let Some(path) =
            known_by.find_map(|it| claimed.get(&it.to_ascii_lowercase())).or_else(by_pattern)
        {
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

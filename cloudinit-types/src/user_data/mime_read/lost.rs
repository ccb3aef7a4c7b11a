//! Text that was meant for the machine, and that Python's parser keeps out of every part.

use super::headers::{Header, Headers};
use super::lines::Lines;
use crate::CloudConfig;
use crate::form::record::Record;
use crate::part_kind::{PartKind, strip_prefix_in_any_case};

/// The first line of `ignored` that looks like the start of a part, or like a key of cloud-config.
pub(super) fn in_ignored(ignored: &str) -> Option<&str> {
    Lines::new(ignored).map(str::trim_start).find(|line| {
        PartKind::of_body(line.as_bytes()).is_some()
            || has_prefix(line, "content-type:")
            || line.split_once(':').is_some_and(|(name, _)| is_config_key(name))
    })
}

/// The first header of a part that is really a line of its body, as `runcmd:` or `https://…` is
/// when no blank line comes before it.
pub(super) fn in_headers<'m>(headers: &Headers<'m>, body: &str) -> Option<&'m str> {
    let may_start_earlier = PartKind::of_body(body.as_bytes()).is_none()
        && (!headers.ends_in_blank_line || body.trim().is_empty());
    headers.list.iter().find_map(|&Header { name, value }| {
        if is_config_key(name) || may_start_earlier && !is_usual_header(name) {
            return Some(name);
        }
        in_ignored(&value[value.find(['\r', '\n'])?..])
    })
}

fn is_config_key(name: &str) -> bool {
    CloudConfig::RECORD.find(name).is_some()
}

fn is_usual_header(name: &str) -> bool {
    ["content-", "x-", "mime-version", "merge-type", "launch-index", "number-attachments"]
        .iter()
        .any(|start| has_prefix(name, start))
}

fn has_prefix(text: &str, prefix: &str) -> bool {
    strip_prefix_in_any_case(text.as_bytes(), prefix).is_some()
}

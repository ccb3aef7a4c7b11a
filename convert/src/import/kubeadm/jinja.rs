//! Cluster API's cloud-config is always a Jinja template, so braces in a manifest are not text.

use bootstrap_document::{Finding, Path};

const TAGS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

/// The refusal of the first Jinja tag in `text`, if it has one.
pub(super) fn refusal(text: &str, at: impl FnOnce() -> Path) -> Option<Finding> {
    let inside = TAGS
        .iter()
        .find_map(|(open, close)| Some(text.split_once(open)?.1.split_once(close)?.0.trim()))?;
    // Anything but a plain name could be part of a secret.
    let is_name = inside.len() <= 80
        && inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-[]\"'".contains(&byte));
    let what = if is_name { format!("the Jinja expression `{inside}`") } else { "Jinja".into() };
    let finding = Finding::error("unsupported", at(), format!("{what} is not supported"));
    Some(
        finding.help("write the value itself; a file keeps literal braces with `encoding: base64`"),
    )
}

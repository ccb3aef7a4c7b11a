//! Documents that are no user-data, but hold it in base64.

use bootstrap_document::{Finding, Node, Path, code};

use crate::template::skip::is_alike;

/// What the platforms' APIs call it, in any case and with or without `_`.
const KEYS: [&str; 3] = ["userData", "customData", "OS-EXT-SRV-ATTR:user_data"];

/// The remedy for the answer of a platform's API, such as `aws ec2 describe-instance-attribute`.
pub(super) fn in_answer(root: &Node<'_>) -> Option<Finding> {
    let filter = filter(root)?;
    let filter = if filter.starts_with('.') { filter } else { format!(".{filter}") };
    let finding =
        Finding::error(code::UNKNOWN_FORMAT, Path::root(), "the user-data is inside this document");
    Some(finding.help(format!("get it out with `jq -r '{filter}' | base64 -d`")))
}

/// The filter with which jq gets the first user-data within `node`.
fn filter(node: &Node<'_>) -> Option<String> {
    let in_entry = |(key, value): &(Node<'_>, Node<'_>)| {
        let key = key.as_str()?;
        let rest = match KEYS.iter().any(|known| is_alike(key, known)) {
            true if value.as_str().is_some() => String::new(),
            true if value.get("Value").is_some() => ".Value".into(),
            _ => filter(value)?,
        };
        let is_word = key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        // A quote in a key must not end the quotes of the command that is advised.
        let quoted = || format!("{key:?}").replace('\'', "\\u0027");
        Some(if is_word { format!(".{key}{rest}") } else { format!(".{}{rest}", quoted()) })
    };
    let in_item = |(index, item)| Some(format!("[{index}]{}", filter(item)?));
    let in_entries = node.entries().iter().find_map(in_entry);
    in_entries.or_else(|| node.items().iter().enumerate().find_map(in_item))
}

/// The remedy for a Secret of the kind in which Cluster API or OpenShift keeps a machine's user-data.
#[cfg(feature = "kubernetes")]
pub(crate) fn in_secret(root: &Node<'_>) -> Option<Finding> {
    root.get("kind").filter(|kind| kind.as_str() == Some("Secret"))?;
    let is_known = |key: &&str| *key == "value" || is_alike(key, KEYS[0]);
    let (section, key) = ["data", "stringData"].into_iter().find_map(|section| {
        let mut keys = root.get(section)?.entries().iter().filter_map(|(key, _)| key.as_str());
        Some((section, keys.find(is_known)?))
    })?;
    let at = Path::root().join(section).join(key.to_owned());
    let finding = Finding::error(code::NEEDS_OBJECT, at, "the user-data is inside this Secret");
    Some(finding.help(format!(
        "get it out with `kubectl get secret NAME -o jsonpath='{{.data.{key}}}' | base64 -d`"
    )))
}

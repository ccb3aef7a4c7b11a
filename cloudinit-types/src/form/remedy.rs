//! What to tell the author of a key or a value that has no place in cloud-config.

use std::sync::LazyLock;

use bootstrap_document::{Finding, Form as Outline, Segment, Severity, code, mode};

use super::{Form, Shape};
use crate::CloudConfig;

static OUTLINE: LazyLock<Outline> = LazyLock::new(|| outline(&CloudConfig::SHAPE, false));

/// Keys that people expect in a section, or for `""` at the top level, and what takes their place.
#[rustfmt::skip]
const EXPECTED_KEYS: &[(&str, &[&str], &str)] = &[
    ("", &["network", "ethernets", "bonds", "bridges", "vlans"],
     "cloud-init ignores a network in user-data; this belongs in a `network-config`, a file of its own without `#cloud-config`, or in a file of the image's `/etc/cloud/cloud.cfg.d`"),
    ("", &["datasource", "datasource_list"], "this belongs in a file of the image's `/etc/cloud/cloud.cfg.d`"),
    ("", &["instance-id", "local-hostname"], "this belongs in the platform's `meta-data`"),
    ("", &["storage", "systemd"], "this belongs in a Butane config; here, write files and units in `write_files`"),
    ("users", &["password"], "a user takes `hashed_passwd` or `plain_text_passwd`; `password` belongs at the top level, for the default user"),
    ("write_files", &["user", "group", "groups"], "write `owner: USER:GROUP`"),
];

/// Adds the remedy to a finding about an unknown key, or about a value of the wrong kind.
pub(crate) fn explain(mut finding: Finding) -> Finding {
    let (section, key) = match (finding.code, finding.path.segments()) {
        (code::UNKNOWN_KEY, [Segment::Key(key)]) => ("", &**key),
        (code::UNKNOWN_KEY, [Segment::Key(section), .., Segment::Key(key)]) => (&**section, &**key),
        (code::WRONG_TYPE, _) => return OUTLINE.explain(finding),
        _ => return finding,
    };
    if section == "write_files" && mode::is_key(key) {
        finding.severity = Severity::Error;
        finding.message = "cloud-init ignores this key, so anyone could read the file".into();
        return finding.help("write the mode beside `path`, as in `permissions: \"0600\"`");
    }
    match EXPECTED_KEYS.iter().find(|(within, keys, _)| *within == section && keys.contains(&key)) {
        Some(&(.., help)) => finding.help(help),
        None => OUTLINE.explain(finding),
    }
}

/// One form stands for a union: under a key a list if it may be one, and within a list anything else.
fn outline(shape: &Shape, is_item: bool) -> Outline {
    let rank = |form: &&Shape| match form {
        Shape::List(_) if is_item => 0,
        Shape::List(_) => 4,
        Shape::Record(_) => 3,
        Shape::Map(_) => 2,
        _ => 1,
    };
    match shape.current_forms().into_iter().max_by_key(rank) {
        Some(Shape::List(item)) => Outline::List(outline(item, true).into()),
        Some(Shape::Map(value)) => Outline::Map(outline(value, false).into()),
        Some(Shape::Record(record)) => {
            let keys = record.keys.iter().filter(|key| key.deprecation.is_none());
            Outline::Record(keys.map(|key| (key.name, outline(key.shape, false))).collect())
        }
        _ => Outline::Scalar,
    }
}

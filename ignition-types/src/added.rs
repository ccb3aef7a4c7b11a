//! The table of what each spec added to 3.0.

use crate::Version::{self, V3_1, V3_2, V3_3, V3_4, V3_5, V3_6};

/// A field that older specs do not know, and so ignore.
pub(crate) struct AddedField {
    /// The keys of the mappings that have the field, or of their lists. The root's is empty.
    within: &'static [&'static str],
    pub(crate) key: &'static str,
    pub(crate) since: Version,
}

const fn field(within: &'static [&'static str], key: &'static str, since: Version) -> AddedField {
    AddedField { within, key, since }
}

pub(crate) const RESOURCES: &[&str] =
    &["merge", "replace", "certificateAuthorities", "contents", "append", "keyFile"];

pub(crate) const FIELDS: &[AddedField] = &[
    field(&["ignition"], "proxy", V3_1),
    field(&["merge", "replace", "certificateAuthorities"], "compression", V3_1),
    field(RESOURCES, "httpHeaders", V3_1),
    field(&["filesystems"], "mountOptions", V3_1),
    field(&["storage"], "luks", V3_2),
    field(&["partitions"], "resize", V3_2),
    field(&["users", "groups"], "shouldExist", V3_2),
    field(&[""], "kernelArguments", V3_3),
    field(&["luks"], "discard", V3_4),
    field(&["luks"], "openOptions", V3_4),
    field(&["tang"], "advertisement", V3_4),
    field(&["luks"], "cex", V3_5),
];

/// The first spec that has `key` in a mapping named `within`, unless that is 3.0.
#[inline]
pub(crate) fn field_since(within: &str, key: &str) -> Option<Version> {
    let found = FIELDS.iter().find(|field| field.key == key && field.within.contains(&within));
    found.map(|field| field.since)
}

/// A value that older specs refuse, or do not act on.
#[derive(Clone, Copy)]
pub(crate) struct AddedValue {
    pub(crate) what: &'static str,
    pub(crate) since: Version,
}

const fn value(what: &'static str, since: Version) -> AddedValue {
    AddedValue { what, since }
}

pub(crate) const SHA256: AddedValue = value("a sha256 hash", V3_1);
pub(crate) const GS_SOURCE: AddedValue = value("a `gs` source", V3_2);
pub(crate) const FORMAT_NONE: AddedValue = value("the format `none`", V3_3);
pub(crate) const IDLE_CUSTOM: AddedValue =
    value("a `custom` without a pin beside other pins", V3_3);
pub(crate) const ARN_SOURCE: AddedValue = value("an `arn` source", V3_4);
pub(crate) const ANY_PIN: AddedValue = value("a pin other than `tpm2`, `tang` or `sss`", V3_6);
pub(crate) const SPECIAL_BITS: AddedValue = value("a setuid, setgid or sticky bit", V3_6);

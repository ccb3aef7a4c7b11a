//! The keys that netplan 1.2 has beyond our fields. It refuses a whole document for any other key.

use bootstrap_document::{Finding, Findings, Path, code, did_you_mean};

use self::Kind::{Flag, List, Map, Number, Scalar, Word};
use super::key_path;
use crate::form::record::Record;
use crate::network::v2::flag_word;
use crate::{Mapping, Value};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Scalar,
    Flag,
    Number,
    Word(&'static [&'static str]),
    List,
    Map,
}

pub(super) type Keys = &'static [(Kind, &'static [&'static str])];

pub(super) const OTHER_DEVICES: &[&str] =
    &["wifis", "tunnels", "vrfs", "modems", "dummy-devices", "virtual-ethernets", "nm-devices"];

pub(super) const CONFIG: Keys = &[(Map, OTHER_DEVICES), (Map, &["openvswitch"])];

#[rustfmt::skip]
pub(super) const DEVICE: Keys = &[
    (Flag, &["critical", "ignore-carrier", "ipv6-privacy", "hairpin", "port-mac-learning", "neigh-suppress"]),
    (Word(&["manual", "off"]), &["activation-mode"]),
    (Word(&["duid", "mac"]), &["dhcp-identifier"]),
    (Word(&["eui64", "stable-privacy"]), &["ipv6-address-generation"]),
    (Scalar, &["ipv6-address-token"]),
    (Number, &["ipv6-mtu"]),
    (List, &["optional-addresses", "routing-policy"]),
    (Map, &["ra-overrides", "networkmanager", "openvswitch"]),
];

#[rustfmt::skip]
pub(super) const ETHERNET: Keys = &[
    (Flag, &[
        "emit-lldp", "delay-virtual-functions-rebind", "receive-checksum-offload", "transmit-checksum-offload",
        "tcp-segmentation-offload", "tcp6-segmentation-offload", "generic-segmentation-offload",
        "generic-receive-offload", "large-receive-offload",
    ]),
    (Scalar, &["link", "embedded-switch-mode", "infiniband-mode"]),
    (Number, &["virtual-function-count"]),
    (List, &["wakeonwlan"]),
    (Map, &["auth"]),
];

pub(super) const ROUTE: Keys = &[
    (Scalar, &["from", "type"]),
    (Number, &["mtu", "congestion-window", "advertised-receive-window", "advertised-mss"]),
];

#[rustfmt::skip]
pub(super) const BOND: Keys = &[
    (Scalar, &[
        "ad-select", "arp-interval", "arp-validate", "arp-all-targets", "fail-over-mac-policy", "primary-reselect-policy",
        "learn-packet-interval",
    ]),
    (Flag, &["all-members-active", "all-slaves-active"]),
    (Number, &["gratuitous-arp", "gratuitious-arp", "packets-per-member", "packets-per-slave", "resend-igmp"]),
    (List, &["arp-ip-targets"]),
];

pub(super) const BRIDGE: Keys =
    &[(Scalar, &["aging-time"]), (Map, &["path-cost", "port-priority"])];

/// Judges the `extra` of a record `R`, which may have the keys of these tables.
pub(super) fn check<R: Record>(
    extra: &Mapping,
    tables: &[Keys],
    at: &Path,
    findings: &mut Findings,
) {
    let rows = || tables.iter().copied().flatten();
    for (key, value) in extra {
        let (name, at) = (key.key_text(), key_path(at, key));
        match rows().find(|(_, names)| names.contains(&&*name)) {
            Some((kind, _)) => findings.extend(kind.check(value, at)),
            None if findings.has_room_for(crate::Severity::Error) => {
                let message = "netplan does not know this key, and then applies nothing";
                let typed = R::RECORD.keys.iter().map(|key| key.name);
                let known = typed.chain(rows().flat_map(|(_, names)| *names).copied());
                let mut finding = Finding::error(code::UNKNOWN_KEY, at, message);
                finding.help = did_you_mean(&name, known).map(Into::into);
                findings.push(finding);
            }
            None => {}
        }
    }
}

impl Kind {
    pub(super) fn check(self, value: &Value, at: Path) -> Option<Finding> {
        let is_scalar = !matches!(value, Value::List(_) | Value::Mapping(_));
        let (is_right, expected) = match self {
            Scalar => (is_scalar, "text".into()),
            Flag => (flag_word(&value.key_text()).is_ok(), "`true` or `false`".into()),
            Number => (value.key_text().parse::<u32>().is_ok(), "a whole number".into()),
            Word(words) => {
                (words.contains(&&*value.key_text()), format!("one of `{}`", words.join("`, `")))
            }
            List => (matches!(value, Value::List(_)), "a list".into()),
            Map => (matches!(value, Value::Mapping(_)), "a mapping".into()),
        };
        (!is_right).then(|| crate::rules::invalid(at, format!("expected {expected}")))
    }
}

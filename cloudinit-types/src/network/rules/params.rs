//! The `params` of version 1's bonds and bridges, as cloud-init's schema has them.

use bootstrap_document::{Finding, Findings, Path, code, did_you_mean};

use self::Wanted::{Flag, List, Number, Text, UpTo, Word};
use super::key_path;
use crate::Value;
use crate::network::v1::{Entry, EntryKind};
use crate::rules::{invalid, off_schema};

#[derive(Clone, Copy)]
enum Wanted {
    Text,
    Number,
    UpTo(i128),
    Flag,
    List,
    Word(&'static [&'static str]),
}

pub(super) const BOND_MODES: [&str; 9] = [
    "balance-rr",
    "active-backup",
    "balance-xor",
    "broadcast",
    "802.3ad",
    "balance-tlb",
    "balance-alb",
    "balance-tcp",
    "balance-slb",
];

#[rustfmt::skip]
const OF_BOND: &[(Wanted, &[&str])] = &[
    (Text, &[
        "bond-active_slave", "bond-ad_actor_key", "bond-ad_actor_system", "bond-ad_aggregator", "bond-ad_partner_key",
        "bond-ad_partner_mac", "bond-ad_select", "bond-ad_user_port_key", "bond-all_slaves_active", "bond-arp_all_targets",
        "bond-arp_ip_target", "bond-fail_over_mac", "bond-lacp_rate", "bond-mii_status", "bond-primary", "bond-queue_id",
        "bond-resend_igmp", "bond-slaves", "bond-tlb_dynamic_lb", "bond-updelay", "bond-use_carrier", "bond-xmit_hash_policy",
    ]),
    (Number, &[
        "bond-ad_actor_sys_prio", "bond-ad_num_ports", "bond-arp_interval", "bond-downdelay", "bond-lp_interval",
        "bond-miimon", "bond-min_links", "bond-peer_notif_delay",
    ]),
    (UpTo(255), &["bond-num_grat_arp", "bond-num_unsol_na"]),
    (UpTo(65535), &["bond-packets_per_slave"]),
    (Flag, &["bond-arp_validate"]),
    (Word(&BOND_MODES), &["bond-mode"]),
    (Word(&["always", "better", "failure"]), &["bond-primary_reselect"]),
];

#[rustfmt::skip]
const OF_BRIDGE: &[(Wanted, &[&str])] = &[
    (Number, &["bridge_ageing", "bridge_bridgeprio", "bridge_fd", "bridge_hello", "bridge_maxage", "bridge_maxwait"]),
    (Text, &["bridge_hw"]),
    (List, &["bridge_pathcost", "bridge_portprio", "bridge_ports", "bridge_waitport"]),
    (Word(&["on", "off"]), &["bridge_stp"]),
];

pub(super) fn check(entry: &Entry, at: &Path, findings: &mut Findings) {
    let table = match entry.kind {
        EntryKind::Bond => OF_BOND,
        EntryKind::Bridge => OF_BRIDGE,
        _ => return,
    };
    for (key, value) in entry.params.iter().flatten() {
        let (name, at) = (key.key_text(), key_path(at, key));
        match table.iter().find(|(_, names)| names.contains(&&*name)) {
            None => {
                let mut finding = Finding::warning(
                    code::UNKNOWN_KEY,
                    at,
                    "cloud-init's schema does not know this key",
                );
                finding.help =
                    did_you_mean(&name, table.iter().flat_map(|(_, names)| *names).copied())
                        .map(Into::into);
                findings.push(finding);
            }
            Some(_) if name == "bridge_stp" && !is_switch(value) => {
                findings.push(invalid(at, "expected `\"on\"` or `\"off\"`"));
            }
            Some((wanted, _)) => {
                let message = |wanted| format!("cloud-init's schema wants {wanted} here");
                findings.extend(wanted.instead_of(value).map(|it| off_schema(at, message(it))));
            }
        }
    }
}

fn is_switch(value: &Value) -> bool {
    matches!(value, Value::Null | Value::Bool(_) | Value::Integer(0 | 1))
        || matches!(value.as_str(), Some("on" | "off" | "1" | "0"))
}

impl Wanted {
    /// What is wanted, if `value` is not that.
    fn instead_of(self, value: &Value) -> Option<String> {
        match (self, value) {
            (Text, Value::Text(_)) | (Number, Value::Integer(_)) | (Flag, Value::Bool(_)) => None,
            (UpTo(most), Value::Integer(number)) if (0..=most).contains(number) => None,
            (List, Value::List(items)) if items.iter().all(|it| it.as_str().is_some()) => None,
            (Word(words), Value::Text(text)) if words.contains(&text.as_str()) => None,
            (Text, _) => Some("text".into()),
            (Number, _) => Some("a whole number".into()),
            (UpTo(most), _) => Some(format!("a whole number up to {most}")),
            (Flag, _) => Some("a boolean".into()),
            (List, _) => Some("a list of text".into()),
            (Word(words), _) => Some(format!("one of `\"{}\"`", words.join("\"`, `\""))),
        }
    }
}

//! The options of bonds and bridges, which the two versions only spell differently.

use bootstrap_document::{Path, path};
use bootstrap_model::{Bond, BondMode, Bridge, HashPolicy, InterfaceName, LacpRate};
use cloudinit_types::Value;

use super::link::{FALSE, Inert, Link, Report};

/// An option under its name in version 2, with its value and its place.
pub(super) type Given<'c> = (&'c str, Value, Path);

const OF_BOND: &[Inert] = &[
    ("min-links", &["0"]),
    ("ad-select", &["stable", "0"]),
    ("arp-interval", &["0"]),
    ("arp-validate", &["none", "0", "false"]),
    ("arp-all-targets", &["any", "0"]),
    ("all-slaves-active", &["0", "false"]),
    ("all-members-active", FALSE),
    ("fail-over-mac-policy", &["none", "0"]),
    ("gratuitous-arp", &["1"]),
    ("gratuitious-arp", &["1"]),
    ("packets-per-slave", &["1"]),
    ("packets-per-member", &["1"]),
    ("primary-reselect-policy", &["always", "0"]),
    ("resend-igmp", &["1"]),
    ("learn-packet-interval", &["1"]),
    // cloud-init overwrites it.
    ("slaves", &[]),
];

const OF_BRIDGE: &[Inert] = &[
    ("priority", &["32768"]),
    ("hello-time", &["2"]),
    ("max-age", &["20"]),
    ("ageing-time", &["300"]),
    ("aging-time", &["300"]),
    // Only ifupdown waits for ports, and 0 tells it not to.
    ("maxwait", &["0"]),
];

/// Makes `link` a bond. `name_of` gives the model's name for a member's.
pub(super) fn bond(
    link: &mut Link,
    members: Vec<InterfaceName>,
    options: Vec<Given<'_>>,
    name_of: impl Fn(&str) -> String,
    report: &mut Report,
) {
    // The kernel watches no member unless it is told to, where the model does by default.
    let mut bond = Bond::new(BondMode::BalanceRr).monitor_ms(0);
    bond.members = members;
    for (key, value, at) in options {
        let text = value.key_text();
        let (field, taken) = match key {
            "mode" => {
                ("mode", choose(BondMode::ALL, BondMode::as_str, &text).map(|it| bond.mode = it))
            }
            "lacp-rate" => (
                "lacpRate",
                choose(LacpRate::ALL, LacpRate::as_str, &text).map(|it| bond.lacp_rate = Some(it)),
            ),
            "transmit-hash-policy" => (
                "hashPolicy",
                choose(HashPolicy::ALL, HashPolicy::as_str, &text)
                    .map(|it| bond.hash_policy = Some(it)),
            ),
            "primary" => ("primary", name_of(&text).parse().ok().map(|it| bond.primary = Some(it))),
            "mii-monitor-interval" => {
                ("monitorMs", milliseconds(&text, 1).map(|it| bond.monitor_ms = Some(it)))
            }
            "up-delay" => {
                ("upDelayMs", milliseconds(&text, 1).map(|it| bond.up_delay_ms = Some(it)))
            }
            "down-delay" => {
                ("downDelayMs", milliseconds(&text, 1).map(|it| bond.down_delay_ms = Some(it)))
            }
            _ => {
                report.unless_inert(key, &value, OF_BOND, at);
                continue;
            }
        };
        settle(link, path!["bond", field], taken, at, report);
    }
    link.interface.bond = Some(bond);
}

/// Makes `link` a bridge. netplan turns the spanning tree on for one that `has_parameters`.
pub(super) fn bridge(
    link: &mut Link,
    members: Vec<InterfaceName>,
    has_parameters: bool,
    options: Vec<Given<'_>>,
    report: &mut Report,
) {
    let mut bridge = Bridge::new().stp(has_parameters);
    bridge.members = members;
    for (key, value, at) in options {
        let text = value.key_text();
        match key {
            "stp" => bridge.stp = matches!(&*text, "true" | "on" | "1"),
            "forward-delay" => {
                let delay = milliseconds(&text, 1000).filter(|it| it % 1000 == 0);
                bridge.forward_delay = delay.and_then(|it| (it / 1000).try_into().ok());
                settle(
                    link,
                    path!["bridge", "forwardDelay"],
                    bridge.forward_delay.map(drop),
                    at,
                    report,
                );
            }
            _ => report.unless_inert(key, &value, OF_BRIDGE, at),
        }
    }
    bridge.forward_delay.take_if(|_| !bridge.stp);
    link.interface.bridge = Some(bridge);
}

fn settle(link: &mut Link, field: Path, taken: Option<()>, at: Path, report: &mut Report) {
    match taken {
        Some(()) => link.note(field, at),
        None => report.refuse(
            at,
            "only cloud-init can apply this, since the model has no such value",
            "",
        ),
    }
}

/// The kernel takes a choice by its name or by its number.
fn choose<T: Copy>(all: &[T], name: fn(T) -> &'static str, text: &str) -> Option<T> {
    let by_number = || all.get(text.parse::<usize>().ok()?);
    all.iter().find(|it| name(**it) == text).or_else(by_number).copied()
}

/// A length of time, of which a bare number counts `unit` milliseconds.
fn milliseconds(text: &str, unit: u32) -> Option<u32> {
    let (digits, unit) = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (Some(digits), _) => (digits, 1),
        (None, Some(digits)) => (digits, 1000),
        (None, None) => (text, unit),
    };
    digits.parse::<u32>().ok()?.checked_mul(unit)
}

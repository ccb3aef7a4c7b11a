//! What each link is, and how links are built on each other.

use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, Path, code, did_you_mean};

use super::{at, invalid};
use crate::rules::{contradiction, unique};
use crate::{Bond, BondMode, Interface, InterfaceName, Match};

/// The kernel's `IFNAMSIZ`, without the final NUL.
const LONGEST_NAME: usize = 15;
/// The kernel's `MAX_NEST_DEV`.
const DEEPEST: usize = 8;
/// Each is held against every link.
const MOST_PATTERNS: usize = 32;
/// Among more links, no name is guessed for one that does not exist.
const MOST_TO_GUESS: usize = 100;

pub(super) fn check(all: &[Interface], findings: &mut Findings) {
    all.iter().enumerate().for_each(|(index, link)| check_kind(link, at(index), findings));
    let macs = Vec::from_iter(all.iter().map(|it| Some(it.matching.mac.as_ref()?.to_lowercase())));
    unique(macs.iter().map(Option::as_ref), |it| at(it).join("match").join("mac"), findings);
    let vlans = Vec::from_iter(
        all.iter().map(|it| it.vlan.as_ref().map(|it| format!("{} on {}", it.id, it.parent))),
    );
    unique(vlans.iter().map(Option::as_ref), |it| at(it).join("vlan").join("id"), findings);
    check_patterns(all, findings);
    let places: HashMap<_, _> = all.iter().map(|it| it.name.as_str()).zip(0..).collect();
    // Entries with one name have been reported.
    if places.len() == all.len() {
        unique(all.iter().map(Interface::kernel_name), at, findings);
        check_stacking(all, &places, findings);
    }
}

/// netplan would give a pattern's settings to a VLAN, a bond or a bridge whose name matches.
fn check_patterns(all: &[Interface], findings: &mut Findings) {
    let patterns = all.iter().enumerate().filter_map(|(index, it)| Some((index, it.pattern()?)));
    for (count, (index, pattern)) in patterns.enumerate() {
        let at = at(index).join("match").join("name");
        if count == MOST_PATTERNS {
            let message = format!("a network has at most {MOST_PATTERNS} patterns");
            return findings.push(Finding::error(code::LIMIT_EXCEEDED, at, message));
        }
        if let Some(other) = all.iter().find(|it| !it.is_card() && pattern.matches(&it.name)) {
            let finding = Finding::error(
                code::CONTRADICTION,
                at,
                format!("this matches `{}` too", other.name),
            );
            findings.push(finding.help("narrow the pattern, or give that link another name"));
        }
    }
}

fn check_kind(link: &Interface, at: Path, findings: &mut Findings) {
    let field = |key: &'static str| at.clone().join(key);
    let kinds = [
        ("match", link.matching != Match::new()),
        ("vlan", link.vlan.is_some()),
        ("bond", link.bond.is_some()),
        ("bridge", link.bridge.is_some()),
    ];
    if let Some((second, _)) = kinds.into_iter().filter(|(_, is_given)| *is_given).nth(1) {
        let message = "a link has only one of `match`, `vlan`, `bond` and `bridge`";
        findings.push(contradiction(field(second), message));
    }
    if link.rename && (link.matching.mac.is_none() || link.matching.name.is_some()) {
        let message = "only a card that is matched by its MAC address alone can be renamed";
        findings.push(invalid(field("rename"), message, "give `match` a `mac` and no `name`"));
    }
    if link.set_mac.is_some() && link.is_card() {
        let help = "to choose the card by its address, give `match.mac`";
        findings.push(invalid(field("setMac"), "a card keeps its own MAC address", help));
    }
    if link.set_mac.as_ref().is_some_and(|it| !it.is_assignable()) {
        findings.push(invalid(
            field("setMac"),
            "no link can be given this address",
            "start it with `02:`",
        ));
    }
    if let Some(name) = link.kernel_name() {
        let at =
            || if name == link.name.as_str() { field("name") } else { field("match").join("name") };
        if name.len() > LONGEST_NAME {
            findings.push(invalid(
                at(),
                "the kernel takes no name this long",
                "use at most 15 characters",
            ));
        } else if ["all", "default", "lo"].contains(&name) || is_index(name) {
            findings.push(invalid(
                at(),
                "no card, VLAN, bond or bridge can have this name",
                "use one such as `eth0`",
            ));
        }
    }
    if link.vlan.as_ref().is_some_and(|it| !(1..=4094).contains(&it.id)) {
        findings.push(invalid(
            field("vlan").join("id"),
            "no VLAN has this tag",
            "give one from 1 to 4094",
        ));
    }
    let is_delay_wrong = |delay: u8| !(2..=30).contains(&delay);
    if link.bridge.as_ref().is_some_and(|it| it.stp && it.forward_delay.is_some_and(is_delay_wrong))
    {
        let at = field("bridge").join("forwardDelay");
        findings.push(invalid(
            at,
            "the spanning tree protocol takes no such delay",
            "give 2 to 30 seconds",
        ));
    }
    link.bond.iter().for_each(|bond| check_bond(bond, &field("bond"), findings));
}

fn check_bond(bond: &Bond, at: &Path, findings: &mut Findings) {
    let mut report = |key: &'static str, message, help| {
        findings.push(invalid(at.clone().join(key), message, help))
    };
    if bond.members.is_empty() {
        report("members", "a bond without members carries nothing", "name its cards");
    }
    let has_primary =
        matches!(bond.mode, BondMode::ActiveBackup | BondMode::BalanceTlb | BondMode::BalanceAlb);
    match &bond.primary {
        Some(_) if !has_primary => {
            report("primary", "this mode has no primary member", "leave it out")
        }
        Some(name) if !bond.members.contains(name) => {
            report("primary", "this is not among `members`", "name one of them")
        }
        _ => {}
    }
    let has_delay =
        [bond.up_delay_ms, bond.down_delay_ms].iter().any(|it| it.is_some_and(|it| it > 0));
    if has_delay && bond.effective_monitor_ms() == 0 {
        report(
            "monitorMs",
            "the delays count only while the members are checked",
            "leave this out",
        );
    }
}

/// Whether systemd takes the name for the number of a link.
fn is_index(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    [("", 10), ("0x", 16), ("0o", 8), ("0b", 2)].into_iter().any(|(prefix, radix)| {
        name.strip_prefix(prefix)
            .is_some_and(|it| !it.is_empty() && it.chars().all(|it| it.is_digit(radix)))
    })
}

/// The entries that a link is built on, each with the path that names it.
fn lower(link: &Interface, index: usize) -> impl Iterator<Item = (&InterfaceName, Path)> {
    let kind = if link.bond.is_some() { "bond" } else { "bridge" };
    let members = link.members().iter().enumerate();
    let members =
        members.map(move |(number, it)| (it, at(index).join(kind).join("members").join(number)));
    members
        .chain(link.vlan.iter().map(move |it| (&it.parent, at(index).join("vlan").join("parent"))))
}

fn check_stacking(all: &[Interface], places: &HashMap<&str, usize>, findings: &mut Findings) {
    let (mut controllers, mut edges) = (HashMap::new(), Vec::new());
    for (index, link) in all.iter().enumerate() {
        for (name, named_at) in lower(link, index) {
            let Some(&place) = places.get(name.as_str()) else {
                let names =
                    all.iter().map(|it| it.name.as_str()).filter(|_| all.len() <= MOST_TO_GUESS);
                let help = did_you_mean(name, names)
                    .unwrap_or_else(|| format!("add the entry `{{name: {name}}}`"));
                let finding = Finding::error(
                    code::NOT_THERE,
                    named_at,
                    "no entry of `interfaces` has this name",
                );
                findings.push(finding.help(help));
                continue;
            };
            edges.push((index, place));
            let below = &all[place];
            if link.vlan.is_some() {
                if link.mtu.zip(below.mtu).is_some_and(|(own, parents)| own > parents) {
                    let message = "a VLAN cannot have a larger MTU than its parent";
                    findings.push(invalid(at(index).join("mtu"), message, "raise the parent's"));
                }
            } else if let Some(first) = controllers.insert(place, named_at.clone()) {
                let message = format!("`{name}` is a member already");
                findings.push(Finding::error(code::DUPLICATE, named_at, message).other(first));
            } else if link.bond.is_some() && !below.is_card() || below.bridge.is_some() {
                let help = "a bond takes cards, and a bridge also VLANs and bonds";
                findings.push(invalid(
                    named_at,
                    "a link of this kind cannot be a member here",
                    help,
                ));
            } else if below.is_addressed() || below.accepts_ra() {
                let message =
                    format!("`{name}` is a member of `{}`, so it cannot have addresses", link.name);
                let finding =
                    Finding::error(code::CONTRADICTION, at(place), message).other(named_at);
                findings.push(finding.help(format!("move them to `{}`", link.name)));
            }
        }
    }
    // Each round raises a link above those that it is built on, so only a cycle or a tall stack keeps rising.
    let mut heights = vec![0; all.len()];
    for &(upper, below) in edges.iter().cycle().take(DEEPEST * edges.len()) {
        heights[upper] = heights[upper].max(heights[below] + 1);
    }
    if let Some(index) = heights.iter().position(|&height| height >= DEEPEST) {
        let message = "this link is built on itself, or on more links than the kernel stacks";
        findings.push(Finding::error(code::CONTRADICTION, at(index), message));
    }
}

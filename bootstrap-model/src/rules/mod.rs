//! The rules that span several values. They speak in paths, and know no target.

mod accounts;
mod commands;
mod disks;
mod filesystem;
mod metadata;
mod units;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::Hash;

use bootstrap_document::{Finding, Findings, Path, code, path};

pub(crate) use self::disks::MOST_ENTRIES;
pub(crate) use self::metadata::{MOST_OCCURRENCES, MOST_REFERENCES};
use crate::{KernelArguments, Machine};

/// Each of these becomes several files or lines of a script, and so takes kilobytes to render.
const MOST_COSTLY: usize = 50_000;

pub(crate) fn check(machine: &Machine) -> Findings {
    let mut findings = Findings::new();
    let Machine { users, units, commands, .. } = machine;
    for (list, count) in
        [("users", users.len()), ("units", units.len()), ("commands", commands.len())]
    {
        if count > MOST_COSTLY {
            let message = format!("a machine has at most {MOST_COSTLY} {list}");
            return Finding::error(code::LIMIT_EXCEEDED, path![list], message).into();
        }
    }
    accounts::check(machine, &mut findings);
    filesystem::check(machine, &mut findings);
    units::check(machine, &mut findings);
    commands::check(machine, &mut findings);
    metadata::check(machine, &mut findings);
    disks::check(machine, &mut findings);
    let KernelArguments { present, absent } = &machine.kernel_arguments;
    let present: HashSet<_> = present.iter().collect();
    for (index, _) in absent.iter().enumerate().filter(|(_, it)| present.contains(it)) {
        findings.push(contradiction(
            path!["kernelArguments", "absent", index],
            "this argument is also in `present`",
        ));
    }
    if machine.default_user.keep == Some(false)
        && !machine.default_user.ssh_authorized_keys.is_empty()
    {
        findings.push(
            contradiction(
                path!["defaultUser", "sshAuthorizedKeys"],
                "keys are of no use to a user that is not kept",
            )
            .other(path!["defaultUser", "keep"]),
        );
    }
    if machine.ntp.enabled == Some(false) && !machine.ntp.servers.is_empty() {
        findings.push(
            contradiction(
                path!["ntp", "servers"],
                "servers are of no use while NTP is not enabled",
            )
            .other(path!["ntp", "enabled"]),
        );
    }
    findings
}

fn contradiction(at: Path, message: &'static str) -> Finding {
    Finding::error(code::CONTRADICTION, at, message).help("remove one of the two")
}

/// Reports each key that an earlier entry has too. `at` gives the path for an entry's index.
fn unique<K: Copy + Eq + Hash + Display>(
    keys: impl ExactSizeIterator<Item = Option<K>>,
    at: impl Fn(usize) -> Path,
    findings: &mut Findings,
) {
    if keys.len() < 2 {
        return;
    }
    let mut seen = HashMap::with_capacity(keys.len());
    for (index, key) in keys.enumerate().filter_map(|(index, key)| Some((index, key?))) {
        let first = *seen.entry(key).or_insert(index);
        if first != index {
            let message = format!("an earlier entry has `{key}` too");
            findings.push(Finding::error(code::DUPLICATE, at(index), message).other(at(first)));
        }
    }
}

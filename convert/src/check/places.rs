//! Paths that would stop the boot of a system whose files are read-only or lie behind links.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::Machine;

use crate::Os;
use crate::target::paths::{self, nodes, real_path};

const PROGRAMS: [&str; 6] =
    ["/usr/local/bin", "/usr/local/sbin", "/usr/bin", "/usr/sbin", "/bin", "/sbin"];

/// The directories from which Debian, Red Hat and SUSE each take further certificate authorities.
const CA_STORES: [[&str; 2]; 3] = [
    ["/usr/local/share/ca-certificates", "/usr/share/ca-certificates"],
    ["/etc/pki/ca-trust/source", "/usr/share/pki/ca-trust-source"],
    ["/etc/pki/trust", "/usr/share/pki/trust"],
];
const TRUST_INSTEAD: &str = "to trust a certificate, list it in `ca_certs.trusted` of a cloud-config, or in `caCertificates` of a model file";

pub(crate) fn check(machine: &Machine, os: &Os, findings: &mut Findings) {
    let nodes = nodes(&machine.directories, &machine.files, &machine.links);
    let mut linked = Vec::new();
    for (list, index, path) in nodes.clone() {
        let at = || path![list, index, "path"];
        let real = real_path(path, os);
        if is_read_only(real.as_deref().unwrap_or(path), os) {
            findings.push(read_only(path, os, at()));
            continue;
        }
        if list == "files" && is_in_foreign_store(path, os) {
            let message = format!("{} takes no certificates from this directory", os.name);
            findings.push(Finding::warning(code::NO_EFFECT, at(), message).help(TRUST_INSTEAD));
        }
        if let Some(real) = real {
            if os.links.iter().any(|(link, _)| *link == path) {
                findings.push(behind_link(path, &real, os, at()));
            }
            linked.push((real, list, index));
        }
    }
    if !linked.is_empty() {
        let direct: HashSet<_> = nodes.map(|(.., path)| path).collect();
        for (real, list, index) in linked.iter().filter(|(real, ..)| direct.contains(real.as_str()))
        {
            let message = format!("on {} this is `{real}`, which has an entry too", os.name);
            findings.push(
                Finding::error(code::DUPLICATE, path![*list, *index, "path"], message)
                    .help("give each path one entry"),
            );
        }
    }
    for (index, user) in machine.users.iter().enumerate().filter(|(_, user)| user.gets_home()) {
        let Some(home) = &user.home_dir else { continue };
        if is_read_only(real_path(home, os).as_deref().unwrap_or(home), os) {
            findings.push(read_only(home, os, path!["users", index, "homeDir"]));
        }
    }
    // systemd wants a mount or swap unit named after the real path.
    let mounts = machine
        .mounts
        .iter()
        .enumerate()
        .map(|(at, it)| (path!["mounts", at, "path"], it.path.as_str()));
    let swap = machine.swap.iter().enumerate().filter(|(_, it)| it.size_mib.is_some());
    for (at, path) in
        mounts.chain(swap.map(|(at, it)| (path!["swap", at, "device"], it.device.as_str())))
    {
        match real_path(path, os) {
            Some(real) if !is_read_only(&real, os) => {
                findings.push(behind_link(path, &real, os, at))
            }
            real if is_read_only(real.as_deref().unwrap_or(path), os) => {
                findings.push(read_only(path, os, at))
            }
            _ => {}
        }
    }
}

fn is_read_only(path: &str, os: &Os) -> bool {
    os.read_only.iter().any(|place| *place == "/" || paths::is_within(path, place))
        && !os.writable.iter().any(|place| paths::is_within(path, place))
        && !paths::is_volatile(path)
}

fn read_only(path: &str, os: &Os, at: Path) -> Finding {
    let moved = |from: &str, to: &str| {
        paths::is_within(path, from).then(|| [to, &path[from.len()..]].concat())
    };
    let instead = (PROGRAMS.iter().find_map(|from| moved(from, os.programs)))
        .or_else(|| ["/usr/lib", "/lib", "/usr/etc"].iter().find_map(|from| moved(from, "/etc")))
        .or_else(|| ["/usr/local", "/usr"].iter().find_map(|from| moved(from, "/opt")))
        .unwrap_or_else(|| format!("/var{path}"));
    let finding =
        Finding::error(code::READ_ONLY, at, format!("{} cannot write to `{path}`", os.name));
    let is_certificate = [".crt", ".pem", ".cer"].iter().any(|ending| path.ends_with(ending));
    match store_of(path).is_some() || is_certificate && paths::is_within(path, "/usr/local/share") {
        true => finding.help(TRUST_INSTEAD),
        false => finding.help(format!("use `{instead}`")),
    }
}

/// The directories of the store of certificates that `path` lies in.
fn store_of(path: &str) -> Option<&'static [&'static str; 2]> {
    CA_STORES.iter().find(|store| store.iter().any(|directory| paths::is_within(path, directory)))
}

fn is_in_foreign_store(path: &str, os: &Os) -> bool {
    store_of(path).is_some_and(|store| store_of(os.ca_store.directory) != Some(store))
}

fn behind_link(path: &str, real: &str, os: &Os, at: Path) -> Finding {
    Finding::error(
        code::UNSUPPORTED,
        at,
        format!("on {}, `{path}` is reached through a symbolic link", os.name),
    )
    .help(format!("use `{real}`"))
}

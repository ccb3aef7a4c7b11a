//! Paths that would stop the boot of a system whose files are read-only or lie behind links.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{AbsolutePath, Machine};
use ignition_types::Config;

use crate::Os;
use crate::native::ignition;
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

pub(super) fn check(machine: &Machine, os: &Os, findings: &mut Findings) {
    let nodes = nodes(&machine.directories, &machine.files, &machine.links);
    check_nodes(&Path::root(), nodes, os, findings);
    for (index, user) in machine.users.iter().enumerate().filter(|(_, user)| user.gets_home()) {
        if let Some(home) = user.home_dir.as_ref().filter(|home| is_read_only(home, os)) {
            findings.push(read_only(home, os, path!["users", index, "homeDir"]));
        }
    }
    for (index, mount) in machine.mounts.iter().enumerate() {
        findings.extend(check_mounted(&mount.path, os, path!["mounts", index, "path"]));
    }
    for (index, swap) in machine.swap.iter().enumerate().filter(|(_, it)| it.size_mib.is_some()) {
        findings.extend(check_mounted(&swap.device, os, path!["swap", index, "device"]));
    }
}

/// Applies the same rules to `native.ignition`.
pub(super) fn check_native(native: &Config, machine: &Machine, os: &Os, findings: &mut Findings) {
    let (base, storage) = (ignition::base().join("storage"), &native.storage);
    let is_valid = |path: &&str| AbsolutePath::new(*path).is_ok();
    let is_on_root = |path| is_valid(&path) && !ignition::is_on_the_images_partition(path, storage);
    let on_root = ignition::nodes(storage).filter(|(.., path)| is_on_root(path));
    check_nodes(&base, on_root, os, findings);
    // Without a mount unit, a filesystem is mounted only while Ignition writes to it.
    let units = machine.units.iter().filter(|unit| unit.name.ends_with(".mount"));
    let mounted: HashSet<_> = units.flat_map(|it| it.setting("Where")).filter(is_valid).collect();
    for (index, filesystem) in storage.filesystems.iter().enumerate() {
        let at = base.clone().join("filesystems").join(index).join("path");
        let path = filesystem.path.as_deref().filter(|path| mounted.contains(path));
        findings.extend(path.and_then(|path| check_mounted(path, os, at)));
    }
}

/// `nodes` gives the path of each directory, file and link, with its list under `base` and its index.
fn check_nodes<'p>(
    base: &Path,
    nodes: impl Iterator<Item = (&'static str, usize, &'p str)> + Clone,
    os: &Os,
    findings: &mut Findings,
) {
    let place = |list: &'static str, index: usize| base.clone().join(list).join(index).join("path");
    let mut linked = Vec::new();
    for (list, index, path) in nodes.clone() {
        let (at, real) = (|| place(list, index), real_path(path, os));
        if is_read_only_place(real.as_deref().unwrap_or(path), os) {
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
        for (real, list, index) in
            linked.into_iter().filter(|(real, ..)| direct.contains(real.as_str()))
        {
            let message = format!("on {} this is `{real}`, which has an entry too", os.name);
            let finding = Finding::error(code::DUPLICATE, place(list, index), message);
            findings.push(finding.help("give each path one entry"));
        }
    }
}

/// systemd wants a mount or swap unit to be named after the real path.
fn check_mounted(path: &str, os: &Os, at: Path) -> Option<Finding> {
    if is_read_only(path, os) {
        return Some(read_only(path, os, at));
    }
    real_path(path, os).map(|real| behind_link(path, &real, os, at))
}

/// Whether the system cannot write to where `path` leads.
fn is_read_only(path: &str, os: &Os) -> bool {
    is_read_only_place(real_path(path, os).as_deref().unwrap_or(path), os)
}

/// Whether the system cannot write to `path`, which goes through none of its links.
fn is_read_only_place(path: &str, os: &Os) -> bool {
    os.read_only.texts().any(|place| place == "/" || paths::is_within(path, place))
        && !os.writable.texts().any(|place| paths::is_within(path, place))
        && !paths::is_volatile(path)
}

fn read_only(path: &str, os: &Os, at: Path) -> Finding {
    let moved = |from: &str, to: &str| {
        paths::is_within(path, from).then(|| [to, &path[from.len()..]].concat())
    };
    let instead = (PROGRAMS.iter().find_map(|from| moved(from, &os.program_directory)))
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
    store_of(path).is_some_and(|store| store_of(&os.ca_store.directory) != Some(store))
}

fn behind_link(path: &str, real: &str, os: &Os, at: Path) -> Finding {
    let message = format!("on {}, `{path}` is reached through a symbolic link", os.name);
    Finding::error(code::UNSUPPORTED, at, message).help(format!("use `{real}`"))
}

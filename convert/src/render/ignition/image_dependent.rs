//! Files of cloud-config whose right treatment depends on what the image has, which only a script can see.
//!
//! Ignition replaces either nothing or anything, a directory with all its data included, and it gives
//! new parents to root. cloud-init replaces only a file, and gives new parents to the file's owner.

use std::collections::HashSet;

use bootstrap_model::Method;

use crate::Target;
use crate::render::catch_up::is_read_early;
use crate::render::plan::Entries;
use crate::target::paths;

#[rustfmt::skip]
const FILE_ENDINGS: [&str; 50] = [
    ".bash", ".cer", ".cfg", ".cnf", ".conf", ".container", ".crt", ".css", ".env", ".gpg", ".gz", ".hcl", ".html", ".ini",
    ".js", ".json", ".key", ".kube", ".link", ".list", ".md", ".mount", ".netdev", ".network", ".nft", ".nmconnection",
    ".pem", ".php", ".pod", ".properties", ".pub", ".py", ".raw", ".repo", ".rules", ".service", ".sh", ".socket", ".sql",
    ".timer", ".tmpl", ".toml", ".txt", ".volume", ".xml", ".yaml", ".yml", "_profile", "/.profile", "/authorized_keys",
];
/// How the directories that hold nothing but files end.
#[rustfmt::skip]
const FLAT_DIRECTORIES: [&str; 10] = [
    "/bin", "/sbin", "/etc/default", "/cron.d", "/cron.daily", "/cron.hourly", "/logrotate.d", "/sudoers.d", "/apt.conf.d", "/systemd/linger",
];
const FILES: [&str; 6] = [
    "/etc/crypttab",
    "/etc/fstab",
    "/etc/hostname",
    "/etc/localtime",
    "/etc/machine-id",
    "/etc/motd",
];
/// A link on many systems. It runs after the setup script, though systemd looks for it before.
const RC_LOCAL: &str = "/etc/rc.local";

/// The paths of the files and links that the setup script has to write.
pub(super) fn files<'m>(machine: Entries<'m>, target: &Target) -> HashSet<&'m str> {
    let with = |method| machine.files.iter().filter(move |file| file.method == method);
    let listed: HashSet<_> = machine
        .directories
        .iter()
        .map(|it| it.path.to_string())
        .chain(machine.users.iter().map(|it| it.home()))
        .collect();
    let (mut scripted, mut owned_parents) = (HashSet::new(), HashSet::new());
    for file in with(Method::Plain).chain(with(Method::Deferred)) {
        let path = file.path.as_str();
        // Ignition stops rather than append through a link.
        let may_be_link = file.append && path == RC_LOCAL;
        // Ignition itself writes what the boot reads before the setup script runs.
        if is_read_early(path) && !may_be_link || paths::shapes_accounts(path) {
            continue;
        }
        let is_there = |parent: &str| {
            paths::is_usual_directory(parent)
                || paths::parent(parent) == Some("/home")
                || listed.contains(parent)
        };
        let mut parents = paths::ancestors(path).skip(1).take_while(|parent| !is_there(parent));
        if file.owner.as_ref().is_some_and(|owner| !owner.is_root()) {
            owned_parents.extend(parents.clone());
        }
        if parents.any(|parent| owned_parents.contains(parent)) || !is_no_directory(path, target) {
            scripted.insert(path);
        }
    }
    let files = with(Method::ReplaceFile).filter(|file| !file.append).map(|file| &file.path);
    let links = machine.links.iter().filter(|link| link.method == Method::ReplaceFile);
    let paths = files.chain(links.map(|link| &link.path)).map(|path| path.as_str());
    scripted.extend(paths.filter(|path| !is_read_early(path) && !is_no_directory(path, target)));
    scripted
}

fn is_no_directory(path: &str, target: &Target) -> bool {
    let name = paths::base_name(path);
    FILE_ENDINGS.iter().any(|ending| path.ends_with(ending) && name != *ending)
        || name.starts_with('.') && name.ends_with("rc")
        || paths::parent(path)
            .is_some_and(|parent| FLAT_DIRECTORIES.iter().any(|it| parent.ends_with(it)))
        || FILES.contains(&path)
        || target.systems().any(|os| os.files.has(path))
}

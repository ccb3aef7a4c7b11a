//! Files, directories, links, units and drop-ins share one tree, in which each needs a place of its own.

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path, code, limits, path};

use crate::rules::contradiction;
use crate::{AbsolutePath, Content, Machine, is_within};

/// A file or link here would replace the directory, and with it the system.
const SYSTEM_DIRECTORIES: [&str; 22] = [
    "/",
    "/bin",
    "/boot",
    "/dev",
    "/etc",
    "/etc/systemd",
    "/etc/systemd/system",
    "/home",
    "/lib",
    "/lib64",
    "/proc",
    "/root",
    "/run",
    "/sbin",
    "/sys",
    "/tmp",
    "/usr",
    "/usr/bin",
    "/usr/lib",
    "/usr/sbin",
    "/var",
    "/var/lib",
];

/// A link at one of these moves the directory elsewhere. A file there is a mistake: its path lacks the file's name.
#[rustfmt::skip]
const MOVABLE_DIRECTORIES: [&str; 16] = [
    "/etc/apt", "/etc/cron.d", "/etc/default", "/etc/profile.d", "/etc/ssh", "/etc/ssl", "/etc/sudoers.d",
    "/etc/sysctl.d", "/mnt", "/opt", "/srv", "/usr/local", "/usr/local/bin", "/usr/share", "/var/log", "/var/tmp",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Unit(usize),
    Dropin(usize, usize),
    Directory(usize),
    File(usize),
    Link(usize),
}

impl Entry {
    fn at(self) -> Path {
        match self {
            Self::Unit(index) => path!["units", index, "name"],
            Self::Dropin(unit, index) => path!["units", unit, "dropins", index, "name"],
            Self::Directory(index) => path!["directories", index, "path"],
            Self::File(index) => path!["files", index, "path"],
            Self::Link(index) => path!["links", index, "path"],
        }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Unit(_) => "unit",
            Self::Dropin(..) => "drop-in",
            Self::Directory(_) => "directory",
            Self::File(_) => "file",
            Self::Link(_) => "link",
        }
    }
}

/// Every entry, sorted so that what is inside a path comes right after it.
struct Tree<'m>(Vec<(Cow<'m, str>, Entry)>);

impl<'m> Tree<'m> {
    fn of(machine: &'m Machine) -> Self {
        let mut entries: Vec<(Cow<'m, str>, Entry)> = Vec::new();
        let borrowed = |path: &'m AbsolutePath| Cow::Borrowed(path.as_str());
        entries.extend(
            machine
                .directories
                .iter()
                .enumerate()
                .map(|(at, it)| (borrowed(&it.path), Entry::Directory(at))),
        );
        entries.extend(
            machine.files.iter().enumerate().map(|(at, it)| (borrowed(&it.path), Entry::File(at))),
        );
        entries.extend(
            machine.links.iter().enumerate().map(|(at, it)| (borrowed(&it.path), Entry::Link(at))),
        );
        for (index, unit) in machine.units.iter().enumerate() {
            if unit.contents.is_some() || unit.masked.is_some() {
                entries.push((unit.path().into(), Entry::Unit(index)));
            }
            let dropins = unit.dropins.iter().enumerate();
            entries.extend(
                dropins.map(|(at, dropin)| {
                    (unit.dropin_path(dropin).into(), Entry::Dropin(index, at))
                }),
            );
        }
        entries.sort_unstable_by(|(a, first), (b, second)| by_names(a, b).then(first.cmp(second)));
        Self(entries)
    }

    fn find(&self, path: &str) -> Option<Entry> {
        self.0
            .binary_search_by(|(other, _)| by_names(other, path))
            .ok()
            .map(|index| self.0[index].1)
    }
}

/// Orders paths with `/` before every other character.
fn by_names(a: &str, b: &str) -> std::cmp::Ordering {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let rank =
        |path: &str| path.as_bytes().get(shared).map(|&byte| if byte == b'/' { 0 } else { byte });
    rank(a).cmp(&rank(b))
}

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    let tree = Tree::of(machine);
    check_places(&tree, findings);
    check_hard_links(machine, &tree, findings);
    check_key_files(machine, &tree, findings);
    check_gzip(machine, findings);
    for (index, _) in machine.links.iter().enumerate().filter(|(_, link)| link.method.is_plain()) {
        let message = "cloud-init has no way of its own to make a link";
        let finding = Finding::error(code::INVALID_VALUE, path!["links", index, "method"], message);
        findings.push(finding.help("use `replace`, `replaceFile` or `create`"));
    }
}

fn check_places(tree: &Tree<'_>, findings: &mut Findings) {
    let mut previous: Option<(&str, Entry)> = None;
    for (path, entry) in &tree.0 {
        let entry = *entry;
        match previous {
            // Two units of one name are reported as that.
            Some((earlier, Entry::Unit(_)))
                if earlier == path && matches!(entry, Entry::Unit(_)) => {}
            Some((earlier, other)) if earlier == path => {
                let message = format!("`{path}` is also the path of a {}", other.kind());
                findings.push(
                    Finding::error(code::DUPLICATE, entry.at(), message)
                        .other(other.at())
                        .help("give each path one entry"),
                );
            }
            Some((earlier, other))
                if !matches!(other, Entry::Directory(_)) && is_within(path, earlier) =>
            {
                let message =
                    format!("`{path}` is inside `{earlier}`, which is a {}", other.kind());
                let help = if matches!(other, Entry::Link(_)) {
                    "use the path that the link points at"
                } else {
                    "move one"
                };
                findings.push(
                    Finding::error(code::NOT_A_DIRECTORY, entry.at(), message)
                        .other(other.at())
                        .help(help),
                );
            }
            _ if replaces_system_directory(entry, path) => {
                let message =
                    format!("this would replace the directory `{path}` and all that is in it");
                findings.push(
                    Finding::error(code::SYSTEM_DIRECTORY, entry.at(), message)
                        .help("name a path inside it"),
                );
            }
            _ => previous = Some((path, entry)),
        }
    }
}

fn replaces_system_directory(entry: Entry, path: &str) -> bool {
    match entry {
        Entry::Directory(_) => false,
        Entry::File(_) if MOVABLE_DIRECTORIES.contains(&path) => true,
        _ => SYSTEM_DIRECTORIES.contains(&path),
    }
}

fn check_hard_links(machine: &Machine, tree: &Tree<'_>, findings: &mut Findings) {
    for (index, link) in machine.links.iter().enumerate().filter(|(_, link)| link.hard) {
        let is_file =
            !matches!(tree.find(&link.target), Some(Entry::Directory(_) | Entry::Link(_)));
        if !is_file || AbsolutePath::new(link.target.as_str()).is_err() {
            let message = "a hard link needs the absolute path of a regular file";
            findings.push(Finding::error(
                code::INVALID_VALUE,
                path!["links", index, "target"],
                message,
            ));
        }
        if link.owner.is_some() {
            findings.push(contradiction(
                path!["links", index, "owner"],
                "a hard link has the owner of its target",
            ));
        }
    }
}

/// A file or link at `authorized_keys` would replace a user's keys on some systems, and not on others.
fn check_key_files(machine: &Machine, tree: &Tree<'_>, findings: &mut Findings) {
    for user in machine.users.iter().filter(|user| !user.ssh_authorized_keys.is_empty()) {
        match tree.find(&(user.home() + "/.ssh/authorized_keys")) {
            Some(Entry::File(index)) if machine.files[index].append => {}
            Some(entry) => {
                let message = format!("this would replace the SSH keys of `{}`", user.name);
                findings.push(
                    Finding::error(code::CONTRADICTION, entry.at(), message)
                        .help("give the user all the keys"),
                );
            }
            None => {}
        }
    }
}

/// One limit covers all files, so that many small bombs do not add up to a large one.
fn check_gzip(machine: &Machine, findings: &mut Findings) {
    let mut budget = limits::DECOMPRESSED_BYTES;
    for (index, file) in machine
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| matches!(file.content, Content::Gzip(_)))
    {
        match file.content.bytes(budget) {
            Ok(bytes) => budget -= bytes.len(),
            // Going on would mean decompressing up to the limit again for each further file.
            Err(error) => {
                return findings
                    .push(error.finding(code::INVALID_VALUE, path!["files", index, "content"]));
            }
        }
    }
}

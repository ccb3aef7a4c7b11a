//! The parts of the file system that an engine cannot simply write to.

pub(crate) use bootstrap_model::is_within;
pub(crate) use bootstrap_model::zone::{is_kernel, is_volatile, shapes_accounts};

/// Directories with the setgid bit, in which a new file would not have root's group.
const SETGID: [&str; 3] = ["/var/local", "/var/mail", "/var/log/journal"];

/// Directories that every image has, or that nobody would mean to give to a user.
#[rustfmt::skip]
const USUAL_DIRECTORIES: [&str; 31] = [
    "/etc", "/home", "/media", "/mnt", "/opt", "/opt/bin", "/opt/cni", "/root", "/run", "/srv", "/tmp", "/var", "/var/cache",
    "/var/lib", "/var/lib/containerd", "/var/lib/docker", "/var/lib/kubelet", "/var/lib/systemd", "/var/local",
    "/var/log", "/var/mail", "/var/opt", "/var/run", "/var/spool", "/var/spool/cron", "/var/tmp", "/usr/local/bin",
    "/usr/local/sbin", "/etc/default", "/etc/ssh", "/root/.ssh",
];

pub(crate) fn is_usual_directory(path: &str) -> bool {
    USUAL_DIRECTORIES.contains(&path)
}

pub(crate) fn inherits_group(path: &str) -> bool {
    SETGID.iter().any(|directory| is_within(path, directory))
}

/// The directory that holds `path`, unless that is the root.
pub(super) fn parent(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
}

/// `path` and the directories above it, short of the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(path), |path| parent(path))
}

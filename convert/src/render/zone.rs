//! The parts of the file system that an engine cannot simply write to.

pub(crate) use bootstrap_model::is_within;

/// Filled by the kernel, which takes a file's content as a setting.
const KERNEL: [&str; 2] = ["/proc", "/sys"];
/// Mounted or emptied during the boot, so that what was written earlier is lost.
const VOLATILE: [&str; 5] = ["/run", "/tmp", "/dev", "/var/run", "/var/lock"];
/// Directories with the setgid bit, in which a new file would not have root's group.
const SETGID: [&str; 3] = ["/var/local", "/var/mail", "/var/log/journal"];

/// What `useradd` and `groupadd` read.
const SHAPES_ACCOUNTS: [&str; 8] = [
    "/etc/skel",
    "/etc/login.defs",
    "/etc/default/useradd",
    "/etc/passwd",
    "/etc/group",
    "/etc/shadow",
    "/etc/subuid",
    "/etc/subgid",
];

/// Directories that every image has, or that nobody would mean to give to a user.
#[rustfmt::skip]
const USUAL_DIRECTORIES: [&str; 31] = [
    "/etc", "/home", "/media", "/mnt", "/opt", "/opt/bin", "/opt/cni", "/root", "/run", "/srv", "/tmp", "/var", "/var/cache",
    "/var/lib", "/var/lib/containerd", "/var/lib/docker", "/var/lib/kubelet", "/var/lib/systemd", "/var/local",
    "/var/log", "/var/mail", "/var/opt", "/var/run", "/var/spool", "/var/spool/cron", "/var/tmp", "/usr/local/bin",
    "/usr/local/sbin", "/etc/default", "/etc/ssh", "/root/.ssh",
];

/// Whether a file at `path` has a say in how the accounts that follow it are made.
pub(crate) fn shapes_accounts(path: &str) -> bool {
    SHAPES_ACCOUNTS.iter().any(|place| is_within(path, place))
}

pub(crate) fn is_usual_directory(path: &str) -> bool {
    USUAL_DIRECTORIES.contains(&path)
}

pub(super) fn is_kernel(path: &str) -> bool {
    KERNEL.iter().any(|directory| is_within(path, directory))
}

/// Whether `path` can be written only once the system is up.
pub(crate) fn is_volatile(path: &str) -> bool {
    is_kernel(path) || VOLATILE.iter().any(|directory| is_within(path, directory))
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

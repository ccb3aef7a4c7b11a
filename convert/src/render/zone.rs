//! The parts of the file system that an engine cannot simply write to.

pub(crate) use bootstrap_model::is_within;

/// Filled by the kernel, which takes a file's content as a setting.
const KERNEL: [&str; 2] = ["/proc", "/sys"];
/// Mounted or emptied during the boot, so that what was written earlier is lost.
const VOLATILE: [&str; 5] = ["/run", "/tmp", "/dev", "/var/run", "/var/lock"];
/// Directories with the setgid bit, in which a new file would not have root's group.
const SETGID: [&str; 3] = ["/var/local", "/var/mail", "/var/log/journal"];

pub(super) fn is_kernel(path: &str) -> bool {
    KERNEL.iter().any(|directory| is_within(path, directory))
}

/// Whether `path` can be written only once the system is up.
pub(crate) fn is_volatile(path: &str) -> bool {
    is_kernel(path) || VOLATILE.iter().any(|directory| is_within(path, directory))
}

pub(super) fn inherits_group(path: &str) -> bool {
    SETGID.iter().any(|directory| is_within(path, directory))
}

/// The directory that holds `path`, unless that is the root.
pub(super) fn parent(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
}

/// `path` and the directories above it, short of the root.
pub(super) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

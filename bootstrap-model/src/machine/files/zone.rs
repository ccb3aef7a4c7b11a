//! The parts of the file system where it matters when a file is written.

use crate::is_within;

/// Filled by the kernel, which takes a file's content as a setting.
const KERNEL: [&str; 2] = ["/proc", "/sys"];
/// Mounted or emptied during the boot, so that what was written earlier is lost.
const VOLATILE: [&str; 5] = ["/run", "/tmp", "/dev", "/var/run", "/var/lock"];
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

/// Whether a write to `path` is a setting for the kernel.
pub fn is_kernel(path: &str) -> bool {
    KERNEL.iter().any(|directory| is_within(path, directory))
}

/// Whether `path` can be written only once the system is up.
pub fn is_volatile(path: &str) -> bool {
    is_kernel(path) || VOLATILE.iter().any(|directory| is_within(path, directory))
}

/// Whether a file at `path` has a say in how the accounts that follow it are made.
pub fn shapes_accounts(path: &str) -> bool {
    SHAPES_ACCOUNTS.iter().any(|place| is_within(path, place))
}

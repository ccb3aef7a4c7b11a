//! The parts of the file system that an engine cannot simply write to.

pub(crate) use bootstrap_model::is_within;
pub(crate) use bootstrap_model::zone::{is_kernel, is_volatile, shapes_accounts};
use bootstrap_model::{Directory, File, Link};

use super::Os;

/// A boot is the first if this file is missing.
pub(crate) const MACHINE_ID: &str = "/etc/machine-id";
pub(crate) const HOSTNAME: &str = "/etc/hostname";
/// Where Cluster API puts kubeadm's configuration: under Ignition, and else for `init` and for `join`.
#[cfg(any(feature = "checks", feature = "kubernetes"))]
pub(crate) const KUBEADM_IGNITION: &str = "/etc/kubeadm.yml";
#[cfg(any(feature = "checks", feature = "kubernetes"))]
pub(crate) const KUBEADM_INIT: &str = "/run/kubeadm/kubeadm.yaml";
#[cfg(any(feature = "checks", feature = "kubernetes"))]
pub(crate) const KUBEADM_JOIN: &str = "/run/kubeadm/kubeadm-join-config.yaml";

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
pub(crate) fn parent(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(parent, _)| parent).filter(|parent| !parent.is_empty())
}

/// What follows the last slash.
pub(crate) fn base_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

/// `path` and the directories above it, short of the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(path), |path| parent(path))
}

/// Where `path` leads, if it goes through one of the system's links.
pub(crate) fn real_path(path: &str, os: &Os) -> Option<String> {
    let links = os.links.iter().filter(|(link, _)| is_within(path, link));
    let (link, target) = links.min_by_key(|(link, _)| link.len())?;
    Some([target, &path[link.len()..]].concat())
}

/// The path of each directory, file and link, with its list and its place there.
pub(crate) fn nodes<'m>(
    directories: &'m [Directory],
    files: &'m [File],
    links: &'m [Link],
) -> impl Iterator<Item = (&'static str, usize, &'m str)> + Clone {
    let directories = (0..).zip(directories).map(|(at, it)| ("directories", at, it.path.as_str()));
    let files = (0..).zip(files).map(|(at, it)| ("files", at, it.path.as_str()));
    let links = (0..).zip(links).map(|(at, it)| ("links", at, it.path.as_str()));
    directories.chain(files).chain(links)
}

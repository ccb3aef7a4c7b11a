//! The order of the units that images have.
//!
//! It follows systemd's `units` directory, cloud-init's `systemd` directory and Docker's own units.

use std::sync::LazyLock;

/// Each with whether every boot has it, and the units that it follows. It is sorted.
#[rustfmt::skip]
pub(super) const STANDARD: [(&str, bool, &[&str]); 32] = [
    ("basic.target", true, &["sysinit.target", "sockets.target", "paths.target"]),
    ("cloud-config.service", false, &["basic.target", "network-online.target", "cloud-config.target"]),
    ("cloud-config.target", false, &["cloud-init.service"]),
    ("cloud-final.service", false, &["multi-user.target", "cloud-config.service"]),
    ("cloud-init-local.service", false, &[]),
    ("cloud-init.service", false, &["cloud-init-local.service", "network-pre.target"]),
    ("cloud-init.target", false, &["cloud-final.service"]),
    ("containerd.service", false, &["basic.target"]),
    ("cryptsetup.target", true, &[]),
    ("default.target", true, &["basic.target"]),
    ("docker.service", false, &["basic.target", "containerd.service", "network-online.target"]),
    ("graphical.target", false, &["multi-user.target"]),
    ("kubelet.service", false, &["basic.target"]),
    ("local-fs-pre.target", true, &[]),
    ("local-fs.target", true, &["local-fs-pre.target"]),
    ("multi-user.target", true, &["basic.target"]),
    ("network-online.target", false, &["network.target"]),
    ("network-pre.target", false, &[]),
    ("network.target", true, &["network-pre.target"]),
    ("paths.target", true, &[]),
    ("remote-fs.target", true, &[]),
    ("sockets.target", true, &[]),
    ("sshd.service", true, &["basic.target", "network.target"]),
    ("swap.target", true, &[]),
    ("sysinit.target", true, &[
        "cryptsetup.target", "local-fs.target", "swap.target", "systemd-journald.service", "systemd-modules-load.service",
        "systemd-sysctl.service", "systemd-sysusers.service", "systemd-tmpfiles-setup.service", "systemd-udevd.service",
    ]),
    ("systemd-journald.service", true, &[]),
    ("systemd-modules-load.service", true, &[]),
    ("systemd-sysctl.service", true, &["systemd-modules-load.service"]),
    ("systemd-sysusers.service", true, &[]),
    ("systemd-tmpfiles-setup.service", true, &["local-fs.target", "systemd-sysusers.service"]),
    ("systemd-udevd.service", true, &[]),
    ("timers.target", true, &[]),
];

/// Standard targets with `DefaultDependencies=no`, which do not wait for what they want.
pub(super) const UNORDERED: [&str; 3] = ["local-fs.target", "remote-fs.target", "timers.target"];

/// For each standard unit, the places of those that it follows.
pub(super) static EARLIER: LazyLock<[Vec<usize>; STANDARD.len()]> = LazyLock::new(|| {
    STANDARD.map(|(.., earlier)| earlier.iter().copied().filter_map(place).collect())
});

/// The place of the standard unit that has this name.
pub(super) fn place(name: &str) -> Option<usize> {
    let name = match name {
        // cloud-init's second stage has this name from 24.3 on.
        "cloud-init-network.service" => "cloud-init.service",
        "ssh.service" => "sshd.service",
        _ => name,
    };
    STANDARD.binary_search_by_key(&name, |it| it.0).ok()
}

#[cfg(test)]
mod tests {
    use super::{EARLIER, STANDARD};

    #[test]
    fn the_table_is_sorted_and_has_each_unit_that_it_names() {
        assert!(STANDARD.is_sorted_by_key(|it| it.0));
        assert!(STANDARD.iter().zip(&*EARLIER).all(|(it, places)| it.2.len() == places.len()));
    }
}

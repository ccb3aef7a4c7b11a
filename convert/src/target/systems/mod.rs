//! The systems that are known by name. Each states all its facts, and takes none from another family.

mod amazon_linux;
mod debian;
mod debian_family;
mod fedora;
mod fedora_coreos;
mod fedora_family;
mod flatcar;
mod opensuse_microos;
mod rhcos;
mod rhel;
mod ubuntu;

use ignition_types::Version;

use super::TimeDaemon::{self, ChronySources, Ntpd, Timesyncd};
use super::accounts::{fixed, unused, user};
use super::values::{list, map, text, texts};
use super::{
    Afterburn, CaStore, Engine, IgnitionSetup, Inventory, KEYS_FRAGMENT, List, Map, Os, Release,
    Releases, Sudo, Text, Variant,
};

const CHRONYD: TimeDaemon =
    TimeDaemon::Chrony { unit: text("chronyd.service"), config: text("/etc/chrony.conf") };
/// The platforms that boot a distribution's own image with its usual default user.
#[rustfmt::skip]
const GENERIC_PLATFORMS: List = texts![
    "azure", "gcp", "openstack", "digitalocean", "hetzner", "vsphere", "proxmox", "qemu", "metal", "kubevirt",
    "nutanix", "cloudstack",
];
const MERGED_USR: Map = map! { "/bin" => "/usr/bin", "/sbin" => "/usr/sbin", "/lib" => "/usr/lib", "/lib64" => "/usr/lib64" };

/// The files of [`Os::sshd_settings`], each with its keywords and values.
macro_rules! sshd_settings {
    ($($file:literal => $settings:expr),* $(,)?) => {
        Map::of(const { &[$((text($file), $settings)),*] })
    };
}
use sshd_settings;

static USUAL: [Os; 7] =
    [Os::FEDORA_COREOS, Os::RHCOS, Os::FLATCAR, Os::UBUNTU, Os::DEBIAN, Os::RHEL, Os::AMAZON_LINUX];

impl Os {
    /// Every system that is known by name.
    pub const ALL: &[Self] = &[
        Self::FEDORA_COREOS,
        Self::RHCOS,
        Self::FLATCAR,
        Self::UBUNTU,
        Self::DEBIAN,
        Self::RHEL,
        Self::AMAZON_LINUX,
        Self::FEDORA,
        Self::ROCKY,
        Self::ALMALINUX,
        Self::OPENSUSE_MICROOS,
    ];

    /// The systems that an image of unknown system is taken to be one of. A new system does not join
    /// them, so that it changes nothing for those who do not name it.
    pub const USUAL: &[Self] = &USUAL;

    /// Fedora CoreOS.
    pub const FEDORA_COREOS: Self = fedora_coreos::OS;

    /// Red Hat Enterprise Linux CoreOS.
    pub const RHCOS: Self = rhcos::OS;

    /// Flatcar Container Linux.
    pub const FLATCAR: Self = flatcar::OS;

    /// openSUSE MicroOS and SLE Micro.
    pub const OPENSUSE_MICROOS: Self = opensuse_microos::OS;

    /// Ubuntu's server images of 22.04 and later, from 2025 on. The minimal ones lack some accounts and programs.
    pub const UBUNTU: Self = ubuntu::OS;

    /// Debian's cloud images of 12 and 13. Debian packages Ignition too, but not Afterburn, which an image
    /// needs for metadata under Ignition.
    pub const DEBIAN: Self = debian::OS;

    /// Red Hat Enterprise Linux 8.10, 9.4 and later, or any of its rebuilds, such as CentOS Stream.
    pub const RHEL: Self = rhel::RHEL;

    /// Amazon Linux 2023.
    pub const AMAZON_LINUX: Self = amazon_linux::OS;

    /// Fedora Cloud 43 and later.
    pub const FEDORA: Self = fedora::OS;

    /// Rocky Linux 8.10, 9.4 and later.
    pub const ROCKY: Self = rhel::ROCKY;

    /// AlmaLinux 8.10, 9.4 and later.
    pub const ALMALINUX: Self = rhel::ALMALINUX;
}

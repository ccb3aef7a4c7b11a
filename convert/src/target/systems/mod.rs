//! The systems that are known by name. Each states all its facts, and takes none from another family.

mod amazon_linux;
mod debian;
mod fedora_coreos;
mod flatcar;
mod rhcos;
mod rhel;
mod ubuntu;

use ignition_types::Version;

use super::TimeDaemon::{self, ChronySources, Ntpd, Timesyncd};
use super::accounts::{fixed, unused, user};
use super::values::{list, map, text, texts};
use super::{
    Afterburn, CaStore, Engine, IgnitionSetup, Inventory, KEYS_FRAGMENT, List, Map, Os, Release,
    Releases, Sudo, Variant,
};

const CHRONYD: TimeDaemon =
    TimeDaemon::Chrony { unit: text("chronyd.service"), config: text("/etc/chrony.conf") };
const DEBIAN_CHRONY: TimeDaemon =
    TimeDaemon::Chrony { unit: text("chrony.service"), config: text("/etc/chrony/chrony.conf") };
const MERGED_USR: Map = map! { "/bin" => "/usr/bin", "/sbin" => "/usr/sbin", "/lib" => "/usr/lib", "/lib64" => "/usr/lib64" };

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

    /// Ubuntu.
    pub const UBUNTU: Self = ubuntu::OS;

    /// Debian, which packages Ignition and Afterburn too.
    pub const DEBIAN: Self = debian::OS;

    /// Red Hat Enterprise Linux and its rebuilds.
    pub const RHEL: Self = rhel::OS;

    /// Amazon Linux 2023.
    pub const AMAZON_LINUX: Self = amazon_linux::OS;
}

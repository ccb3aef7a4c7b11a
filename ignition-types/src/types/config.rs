//! The top of a config, and the settings of Ignition itself.

use crate::{HttpUrl, Passwd, Resource, Storage, Systemd, Version};

record! {
    /// What Ignition does to a machine, once, before its first boot reaches the real root.
    ///
    /// A field that names no spec has been there since 3.0.
    pub struct Config {
        /// The spec version, other configs to take in, and how to download.
        pub ignition: Ignition;
        /// Changes to the kernel's command line, made first. Since spec 3.3.
        pub kernel_arguments: KernelArguments,
        /// Users and groups, made before any file is written.
        pub passwd: Passwd,
        /// Disks, filesystems and what goes on them.
        pub storage: Storage,
        /// Units, written last.
        pub systemd: Systemd,
    }
}

impl Config {
    /// The spec that this config is read by.
    pub fn version(&self) -> Version {
        self.ignition.version
    }
}

/// A config of the latest spec that changes nothing. Few images read that spec: [merge](Config::merge)
/// it into another config, which keeps its own, or start from [`Config::new`].
impl Default for Config {
    fn default() -> Self {
        Self::new(Version::LATEST)
    }
}

record! {
    /// Settings for Ignition itself. None of them stays on the machine.
    pub struct Ignition {
        /// The spec that the config is read by. An Ignition that does not know it fails the boot.
        pub version: Version;
        /// Other configs to merge into this one, or to use in its place.
        pub config: Children,
        /// Proxies for Ignition's downloads. By default there are none. Since spec 3.1.
        pub proxy: Proxy,
        /// Whom Ignition's downloads trust.
        pub security: Security,
        /// How long Ignition's downloads may take.
        pub timeouts: Timeouts,
    }
}

impl From<Version> for Ignition {
    fn from(version: Version) -> Self {
        Self::new(version)
    }
}

record! {
    /// References to other configs, each of which has a spec version of its own.
    pub struct Children {
        /// Configs laid over this one in order, so the last has the final word. Each needs a
        /// source of its own.
        pub merge: Vec<Resource>,
        /// A config that is applied instead of this one, `merge` included.
        pub replace: Resource,
    }
}

record! {
    /// Proxies for Ignition's downloads. Since spec 3.1.
    pub struct Proxy {
        /// Carries `http` downloads, and `https` ones too unless they have their own proxy.
        pub http_proxy: Option<HttpUrl>,
        /// Carries `https` downloads.
        pub https_proxy: Option<HttpUrl>,
        /// Domains, addresses and CIDR ranges to reach directly. A domain covers its subdomains,
        /// and `*` covers everything.
        pub no_proxy: Vec<String>,
    }
}

record! {
    /// Whom Ignition's downloads trust.
    pub struct Security {
        /// Trust for `https` downloads.
        pub tls: Tls,
    }
}

record! {
    /// Trust for Ignition's `https` downloads. The machine's own trust store is not changed.
    pub struct Tls {
        /// PEM bundles to trust beside the system's authorities. Each needs a source of its own.
        pub certificate_authorities: Vec<Resource>,
    }
}

record! {
    /// Time limits on Ignition's HTTP downloads, in seconds. 0 lifts a limit.
    pub struct Timeouts {
        /// How long one attempt waits for the server to begin its answer. The default is 10.
        pub http_response_headers: Option<i64>,
        /// How long a download may take with all its attempts. By default it is tried for ever.
        pub http_total: Option<i64>,
    }
}

record! {
    /// Changes to the kernel's command line. If there is anything to change, the machine reboots
    /// before its disks are touched. Since spec 3.3.
    pub struct KernelArguments {
        /// Arguments to add where they are missing.
        pub should_exist: Vec<String>,
        /// Arguments to take away.
        pub should_not_exist: Vec<String>,
    }
}

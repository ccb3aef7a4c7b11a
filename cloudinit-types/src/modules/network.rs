//! Names, name resolution, trust and tunnels.

use serde::de::IgnoredAny;

use crate::Mapping;
use crate::form::{Listed, Printed, Worded};

union! {
    /// What cloud-init does to /etc/hosts at every boot.
    pub enum ManageEtcHosts {
        /// It keeps only the line for 127.0.1.1 right.
        Localhost = "localhost",;
        /// `true` rewrites the whole file from a template, and `false` leaves it alone.
        Rewrite(bool as Worded),
    }
}

either! {
    /// `manage_etc_hosts`, with its old word for `true`.
    pub(crate) struct EtcHosts: Option<ManageEtcHosts> {
        IgnoredAny [Old("use `true`") "template"] => |_| Ok(Some(ManageEtcHosts::Rewrite(true))),
        ManageEtcHosts => |how| Ok(Some(how)),
    }
}

record! {
    /// The contents of /etc/resolv.conf. It is written only with `manage_resolv_conf`.
    pub struct ResolvConf {
        /// The addresses of name servers.
        nameservers: Vec<String> as Vec<Printed>,
        /// Domains to try short names in.
        searchdomains: Vec<String> as Vec<Printed>,
        /// The local domain.
        domain: Option<String>,
        /// Networks whose addresses are preferred.
        sortlist: Vec<String> as Vec<Printed>,
        /// Resolver options. One that is `true` is written without a value.
        options: Mapping,
    }
}

record! {
    /// The system's store of trusted certificate authorities.
    pub struct CaCerts {
        /// Whether to stop trusting the distribution's own.
        remove_defaults: Option<bool> | "remove-defaults",
        /// Certificates to trust, in PEM.
        trusted: Vec<String> as Listed [filled, secret],
    }
}

record! {
    /// WireGuard tunnels.
    pub struct Wireguard(
        /// The interfaces to bring up.
        interfaces: Vec<WireguardInterface> [filled],
    ) {
        /// Shell commands that must succeed once they are up.
        readinessprobe: Vec<String> [unique, secret],
    }
}

record! {
    /// One WireGuard interface.
    pub struct WireguardInterface(
        /// Its name, such as `wg0`.
        name: String,
        /// The path that `content` is written to.
        config_path: String,
        /// Its configuration, for `wg-quick`.
        content: String [secret],
    ) {}
}

record! {
    /// Ubuntu's fan overlay network.
    pub struct Fan(
        /// The contents of its configuration file.
        config: String [secret],
    ) {
        /// That file's path, /etc/network/fan by default.
        config_path: Option<String>,
    }
}

record! {
    /// When cloud-init applies the platform's settings again.
    pub struct Updates {
        /// For the network.
        network: Option<NetworkUpdates>,
    }
}

record! {
    /// When the network is configured.
    pub struct NetworkUpdates(
        /// The occasions.
        when: Vec<UpdateEvent>,
    ) {}
}

choice! {
    /// An occasion for applying the platform's settings.
    pub enum UpdateEvent {
        /// An instance's first boot.
        BootNewInstance = "boot-new-instance",
        /// Every boot, in both the local and the network stage.
        BootLegacy = "boot-legacy",
        /// Every boot.
        Boot = "boot",
        /// A device is added or removed.
        Hotplug = "hotplug",
    }
}

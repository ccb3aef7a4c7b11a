//! Keeping the clock right.

use crate::form::Worded;

record! {
    /// Time synchronisation. The client's own configuration file is replaced.
    pub struct Ntp {
        /// Whether to configure a client at all. The default is true; false stops no running one.
        enabled: Option<bool> as Option<Worded>,
        /// `chrony`, `ntp`, `ntpdate`, `openntpd` or `systemd-timesyncd`. The default, `auto`,
        /// takes one that is installed, or else installs the distribution's choice.
        ntp_client: Option<String>,
        /// Servers to ask. With no servers and no pools, the distribution's pool is used.
        servers: Vec<String> [unique],
        /// Pools to ask.
        pools: Vec<String> [unique],
        /// Machines to keep time with as equals.
        peers: Vec<String> [unique],
        /// Networks that may ask this machine for the time.
        allow: Vec<String> [unique],
        /// How to set up a client that cloud-init does not know, or one that it does differently.
        config: Option<Box<NtpClient>> [filled],
    }
}

record! {
    /// How an NTP client is installed and configured.
    pub struct NtpClient {
        /// The path of its configuration file.
        confpath: Option<String>,
        /// The program whose presence shows that it is installed.
        check_exe: Option<String>,
        /// The packages that provide it.
        packages: Vec<String> [unique],
        /// The service to restart.
        service_name: Option<String>,
        /// A Jinja template for its configuration file.
        template: Option<String> [secret],
    }
}

//! Registration with vendors' services.

use crate::form::{Count, Digits};

record! {
    /// Attaches the machine to Ubuntu Pro.
    pub struct UbuntuPro {
        /// The contract token. An Ubuntu Pro image needs none.
        token: Option<String> [secret],
        /// Services to enable, in place of the contract's default ones.
        enable: Option<Vec<String>>,
        /// Beta services to enable.
        enable_beta: Option<Vec<String>>,
        /// Switches for the client.
        features: Option<UbuntuProFeatures>,
        /// Settings for the client.
        config: Option<UbuntuProConfig>,
    }
}

record! {
    /// Switches for the Ubuntu Pro client.
    pub struct UbuntuProFeatures {
        /// Whether an Ubuntu Pro image is kept from attaching by itself.
        disable_auto_attach: Option<bool>,
    }
}

record! {
    /// Settings for `pro config set`. Other keys are passed on too.
    pub struct UbuntuProConfig: open {
        /// The client's proxy for HTTP.
        http_proxy: Option<String> [nullable, secret],
        /// The client's proxy for HTTPS.
        https_proxy: Option<String> [nullable, secret],
        /// APT's proxy for HTTP, for all repositories.
        global_apt_http_proxy: Option<String> [nullable, secret],
        /// APT's proxy for HTTPS, for all repositories.
        global_apt_https_proxy: Option<String> [nullable, secret],
        /// APT's proxy for HTTP, for Ubuntu Pro's repositories only.
        ua_apt_http_proxy: Option<String> [nullable, secret],
        /// APT's proxy for HTTPS, for Ubuntu Pro's repositories only.
        ua_apt_https_proxy: Option<String> [nullable, secret],
    }
}

record! {
    /// Registers with Red Hat, by user name and password or by activation key and organisation.
    pub struct RhSubscription {
        /// The account's name.
        username: Option<String>,
        /// The account's password.
        password: Option<String> [secret],
        /// The activation key.
        activation_key: Option<String> | "activation-key" [secret],
        /// The organisation's id.
        org: Option<String> as Option<Organisation>,
        /// Whether suitable subscriptions are attached automatically.
        auto_attach: Option<bool> | "auto-attach",
        /// The service level for that.
        service_level: Option<String> | "service-level",
        /// The ids of pools to attach.
        add_pool: Vec<String> | "add-pool",
        /// Repositories to enable.
        enable_repo: Vec<String> | "enable-repo",
        /// Repositories to disable.
        disable_repo: Vec<String> | "disable-repo",
        /// The release to stay on.
        release_version: Option<String>,
        /// The address of the content server.
        rhsm_baseurl: Option<String> | "rhsm-baseurl" [secret],
        /// The host name of the registration server.
        server_hostname: Option<String> | "server-hostname",
    }
}

either! {
    struct Organisation: String {
        String => Ok,
        Digits [Old("put it in quotes")] => Ok,
    }
}

record! {
    /// Registers with a Spacewalk server.
    pub struct Spacewalk {
        /// The server's host name. Without it, nothing is done.
        server: Option<String>,
        /// The proxy to reach it through.
        proxy: Option<String> [secret],
        /// The activation key.
        activation_key: Option<String> [secret],
    }
}

record! {
    /// Installs the Landscape client and registers it.
    pub struct Landscape(
        /// The client's settings.
        client: LandscapeClient,
    ) {}
}

record! {
    /// Settings for the Landscape client. Other keys are passed on too.
    pub struct LandscapeClient(
        /// The account that the machine joins.
        account_name: String,
        /// The name that it is listed under.
        computer_title: String,
    ): open {
        /// The account's registration key.
        registration_key: Option<String> [secret],
        /// Tags for the machine, with commas between them.
        tags: Option<String>,
        /// The address of the message server.
        url: Option<String> [secret],
        /// The address that is polled for news.
        ping_url: Option<String> [secret],
        /// The directory for the client's data.
        data_path: Option<String>,
        /// How much is logged, `info` by default.
        log_level: Option<LandscapeLogLevel>,
        /// The proxy for HTTP.
        http_proxy: Option<String> [secret],
        /// The proxy for HTTPS.
        https_proxy: Option<String> [secret],
    }
}

choice! {
    /// The least grave message that the Landscape client logs.
    pub enum LandscapeLogLevel {
        /// Debug.
        Debug = "debug",
        /// Information.
        Info = "info",
        /// Warning.
        Warning = "warning",
        /// Error.
        Error = "error",
        /// Critical error.
        Critical = "critical",
    }
}

record! {
    /// Answers for Ubuntu's installer. cloud-init only hands them over, with all other keys.
    pub struct Autoinstall(
        /// The version of their format.
        version: u32 as Count,
    ): open {}
}

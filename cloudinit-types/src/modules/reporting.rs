//! Where logs and news of the boot are sent.

use super::Number;
use crate::Mapping;
use crate::form::{Count, off_schema};

record! {
    /// One receiver of cloud-init's progress events.
    pub struct Reporter(
        /// What it is. This decides which other keys apply.
        kind: ReporterKind = "type",
    ) {
        /// For a log: the level to log at, `DEBUG` by default.
        level: Option<ReportLevel>,
        /// For a webhook, which needs it: the address to post to.
        endpoint: Option<String> [secret],
        /// For a webhook: the OAuth consumer key.
        consumer_key: Option<String> [secret],
        /// For a webhook: the OAuth consumer secret.
        consumer_secret: Option<String> [secret],
        /// For a webhook: the OAuth token.
        token_key: Option<String> [secret],
        /// For a webhook: the OAuth token's secret.
        token_secret: Option<String> [secret],
        /// For a webhook: seconds to wait for an answer.
        timeout: Option<Number>,
        /// For a webhook: how often to try again.
        retries: Option<u32>,
        /// For Hyper-V: the path of the key-value pool.
        kvp_file_path: Option<String>,
        /// For Hyper-V: the kinds of event to pass on. The default is all.
        event_types: Vec<String>,
    }
}

either! {
    /// A receiver, or null to remove the image's one of that name.
    pub(crate) struct ReporterOrNone: Option<Reporter> {
        Reporter => |reporter| Ok(Some(reporter)),
        () [Tolerated(|_| off_schema("cloud-init's schema wants a receiver here", "give its `type`"))]
            => |()| Ok(None),
    }
}

choice! {
    /// A kind of receiver for events.
    pub enum ReporterKind {
        /// cloud-init's log.
        Log = "log",
        /// Standard output.
        Print = "print",
        /// An HTTP endpoint.
        Webhook = "webhook",
        /// The Hyper-V host.
        HyperV = "hyperv",
    }
}

choice! {
    /// The level at which events are logged.
    pub enum ReportLevel {
        /// Debug.
        Debug = "DEBUG",
        /// Information.
        Info = "INFO",
        /// Warning.
        Warn = "WARN",
        /// Error.
        Error = "ERROR",
        /// Fatal error.
        Fatal = "FATAL",
    }
}

record! {
    /// Posts facts about the machine to an address, at the end of the first boot.
    pub struct PhoneHome(
        /// The address. `$INSTANCE_ID` in it is filled in.
        url: String [secret],
    ) {
        /// What to post. The default is everything.
        post: Option<PhoneHomePost>,
        /// How often to try, 10 times by default.
        tries: Option<u32> as Option<Count>,
    }
}

union! {
    /// What is posted.
    pub enum PhoneHomePost {
        /// Every fact.
        All = "all",;
        /// These facts.
        Only(Vec<PhoneHomeFact>),
    }
}

choice! {
    /// A fact that can be posted.
    pub enum PhoneHomeFact {
        /// The public RSA host key.
        PubKeyRsa = "pub_key_rsa",
        /// The public ECDSA host key.
        PubKeyEcdsa = "pub_key_ecdsa",
        /// The public Ed25519 host key.
        PubKeyEd25519 = "pub_key_ed25519",
        /// The instance id.
        InstanceId = "instance_id",
        /// The host name.
        Hostname = "hostname",
        /// The fully qualified name.
        Fqdn = "fqdn",
    }
}

record! {
    /// Configures rsyslog.
    pub struct Rsyslog {
        /// Pieces of configuration.
        configs: Vec<RsyslogConfig>,
        /// Servers to forward to, under any names: `*.* @@host:port`.
        remotes: Mapping,
        /// The directory to write to, /etc/rsyslog.d by default.
        config_dir: Option<String>,
        /// The file for pieces that name none, 20-cloud-config.conf by default.
        config_filename: Option<String>,
        /// How the service is made to read them.
        service_reload_command: Option<ReloadCommand>,
        /// Whether to install rsyslog if it is missing.
        install_rsyslog: Option<bool>,
        /// The program whose presence shows that it is installed.
        check_exe: Option<String>,
        /// The packages that provide it.
        packages: Vec<String> [unique],
    }
}

union! {
    /// A piece of rsyslog's configuration.
    pub enum RsyslogConfig [secret] {;
        /// Text for the default file.
        Text(String),
        /// Text for a named file.
        File(Box<RsyslogFile>),
    }
}

record! {
    /// A file of rsyslog's configuration.
    pub struct RsyslogFile(
        /// Its text.
        content: String [secret],
    ) {
        /// Its name.
        filename: Option<String>,
    }
}

union! {
    /// How a service is reloaded.
    pub enum ReloadCommand [secret] {
        /// As the distribution does it.
        Auto = "auto",;
        /// With this program and its arguments.
        Args(Vec<String>),
    }
}

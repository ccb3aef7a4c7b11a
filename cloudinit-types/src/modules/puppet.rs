//! Puppet, MCollective and Salt.

use crate::Mapping;
use crate::form::{Printed, Worded};

record! {
    /// Installs and configures the Puppet agent.
    pub struct Puppet {
        /// Whether to install it. The default is true.
        install: Option<bool> as Option<Worded>,
        /// Where it comes from. The default is packages.
        install_type: Option<PuppetInstall>,
        /// The version to install.
        version: Option<String> as Option<Printed>,
        /// The package to install.
        package_name: Option<String>,
        /// The collection that the all-in-one installer uses, such as `puppet8`.
        collection: Option<String>,
        /// The address of the all-in-one installer.
        aio_install_url: Option<String> [secret],
        /// Whether that installer removes its repository afterwards. The default is true.
        cleanup: Option<bool> as Option<Worded>,
        /// Whether to run the agent once.
        exec: Option<bool> as Option<Worded>,
        /// The arguments of that run, `--test` by default.
        exec_args: Vec<String> [secret],
        /// Whether to enable and start the service. The default is true.
        start_service: Option<bool> as Option<Worded>,
        /// Settings for puppet.conf.
        conf: Option<PuppetConf>,
        /// The path of puppet.conf.
        conf_file: Option<String>,
        /// The directory for certificates.
        ssl_dir: Option<String>,
        /// What to add to the agent's certificate request.
        csr_attributes: Option<PuppetCsrAttributes>,
        /// The path that those are written to.
        csr_attributes_path: Option<String>,
    }
}

choice! {
    /// Where Puppet is installed from.
    pub enum PuppetInstall {
        /// The distribution's packages.
        Packages = "packages",
        /// Puppet's all-in-one installer.
        Aio = "aio",
    }
}

record! {
    /// The sections of puppet.conf. In `certname`, `%i` is the instance id and `%f` the FQDN.
    pub struct PuppetConf {
        /// Settings for every command.
        main: Mapping,
        /// Settings for the server.
        server: Mapping,
        /// Settings for the agent.
        agent: Mapping,
        /// Settings for `puppet apply`.
        user: Mapping,
        /// The server's CA certificate, in PEM.
        ca_cert: Option<String> [secret],
    }
}

record! {
    /// Additions to a certificate request.
    pub struct PuppetCsrAttributes {
        /// Attributes that are dropped on signing.
        custom_attributes: Mapping,
        /// Extensions that go into the certificate.
        extension_requests: Mapping,
    }
}

record! {
    /// Installs and starts MCollective.
    pub struct Mcollective {
        /// Settings for its server.cfg.
        conf: Option<McollectiveConf>,
    }
}

record! {
    /// MCollective's certificates. Other keys are settings, written as they are.
    pub struct McollectiveConf: open {
        /// The public certificate.
        public_cert: Option<String> = "public-cert" [secret],
        /// The private key.
        private_cert: Option<String> = "private-cert" [secret],
    }
}

record! {
    /// Installs and starts a Salt minion.
    pub struct SaltMinion {
        /// The package to install.
        pkg_name: Option<String>,
        /// The service to start.
        service_name: Option<String>,
        /// The directory of its configuration.
        config_dir: Option<String>,
        /// The contents of its `minion` file.
        conf: Mapping,
        /// The contents of its `grains` file.
        grains: Mapping,
        /// Its public key. Both keys are needed for either to be written.
        public_key: Option<String> [secret],
        /// Its private key.
        private_key: Option<String> [secret],
        /// The directory for the keys.
        pki_dir: Option<String>,
    }
}

//! Chef.

use crate::Mapping;
use crate::form::{Count, Printed, Worded};

record! {
    /// Installs and configures the Chef client.
    pub struct Chef {
        /// The Chef server's address.
        server_url: Option<String> [secret],
        /// The name to register with. The default is the instance id.
        node_name: Option<String>,
        /// The environment, `_default` by default.
        environment: Option<String>,
        /// Recipes and roles for the first run.
        run_list: Vec<String>,
        /// Attributes for the first run.
        initial_attributes: Mapping,
        /// The validator's name.
        validation_name: Option<String>,
        /// The validator's key, or `system` to keep the file that is there.
        validation_cert: Option<String> [secret],
        /// The path that `validation_cert` is written to.
        validation_key: Option<String> [secret],
        /// The path of the client's key.
        client_key: Option<String> [secret],
        /// The path of the secret for encrypted data bags.
        encrypted_data_bag_secret: Option<String> [secret],
        /// How the server's certificate is checked. The default is `:verify_none`.
        ssl_verify_mode: Option<String>,
        /// Whether, and how, Chef's licence is accepted.
        chef_license: Option<ChefLicense>,
        /// Where the client comes from. The default is packages.
        install_type: Option<ChefInstall>,
        /// Whether to install even if a client is there.
        force_install: Option<bool> as Option<Worded>,
        /// The address of the Omnibus installer.
        omnibus_url: Option<String> [secret],
        /// How often to retry that download, 5 times by default.
        omnibus_url_retries: Option<u32> as Option<Count>,
        /// The version that Omnibus installs.
        omnibus_version: Option<String> as Option<Printed>,
        /// Whether to run the client once it is set up.
        exec: Option<bool> as Option<Worded>,
        /// Directories to make, in place of Chef's usual ones.
        directories: Vec<String> [filled, unique],
        /// The path of client.rb.
        config_path: Option<String>,
        /// The path that the run list and attributes are written to.
        firstboot_path: Option<String>,
        /// The path that the client reads attributes from.
        json_attribs: Option<String>,
        /// The directory for backups.
        file_backup_path: Option<String>,
        /// The directory for the cache.
        file_cache_path: Option<String>,
        /// The path of the client's process id file.
        pid_file: Option<String>,
        /// How much is logged, `:info` by default.
        log_level: Option<String>,
        /// The path of the log.
        log_location: Option<String>,
        /// Whether log lines show the time. The default is true.
        show_time: Option<bool>,
    }
}

choice! {
    /// Where the Chef client is installed from.
    pub enum ChefInstall {
        /// The distribution's packages.
        Packages = "packages",
        /// RubyGems.
        Gems = "gems",
        /// Chef's own installer.
        Omnibus = "omnibus",
    }
}

choice! {
    /// Ways to accept Chef's licence.
    pub enum ChefLicense {
        /// Accept it and record that.
        Accept = "accept",
        /// The same, without a message.
        AcceptSilent = "accept-silent",
        /// Accept it without a record.
        AcceptNoPersist = "accept-no-persist",
    }
}

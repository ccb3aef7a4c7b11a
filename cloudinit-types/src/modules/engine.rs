//! How cloud-init itself runs: its modules, its merging, its logs and the vendor's data.

use bootstrap_document::{Finding, Node, Path, code, did_you_mean};

use super::Command;
use crate::form::{Digits, OnceWorded, off_schema};

union! {
    /// One module of a boot stage.
    pub enum StageModule {;
        /// Its name.
        Name(String) [Checked(known_module)],
        /// Its name, then `always`, `once` or `once-per-instance`, then its arguments.
        WithFrequency(Vec<String>) [Checked(known_frequency)],
    }
}

const MODULES: &str = "ansible apk_configure apt_configure apt_pipelining bootcmd byobu ca_certs \
    chef disable_ec2_metadata disk_setup fan final_message growpart grub_dpkg install_hotplug \
    keyboard keys_to_console landscape locale lxd mcollective mounts ntp \
    package_update_upgrade_install phone_home power_state_change puppet raspberry_pi reset_rmc \
    resizefs resolv_conf rh_subscription rsyslog runcmd salt_minion scripts_per_boot \
    scripts_per_instance scripts_per_once scripts_user scripts_vendor seed_random set_hostname \
    set_passwords snap spacewalk ssh ssh_authkey_fingerprints ssh_import_id timezone \
    ubuntu_advantage ubuntu_autoinstall ubuntu_drivers ubuntu_pro update_etc_hosts update_hostname \
    users_groups wireguard write_files write_files_deferred yum_add_repo zypper_add_repo";

fn known_module(node: &Node<'_>) -> Option<Finding> {
    let name = node.as_str()?.replace('-', "_");
    if MODULES.split(' ').any(|module| module == name) {
        return None;
    }
    let message = "cloud-init has no such module, unless the image adds it";
    let mut finding = Finding::warning(code::UNKNOWN_MODULE, Path::root(), message);
    finding.help = did_you_mean(&name, MODULES.split(' ')).map(Into::into);
    Some(finding)
}

fn known_frequency(node: &Node<'_>) -> Option<Finding> {
    match node.items().get(1).and_then(Node::as_str) {
        None | Some("always" | "once" | "once-per-instance") => known_module(node.items().first()?),
        Some(_) => off_schema(
            "cloud-init does not know this frequency",
            "use `always`, `once` or `once-per-instance`",
        ),
    }
}

union! {
    /// How a part is merged into the parts before it.
    pub enum MergeHow {;
        /// Rules as text: `list(append)+dict(no_replace,recurse_list)+str()`.
        Text(String),
        /// Rules as a list.
        Rules(Vec<MergeRule>),
    }
}

record! {
    /// How one kind of value is merged.
    pub struct MergeRule(
        /// The kind of the earlier value.
        name: MergeKind,
        /// What to do with the later one.
        settings: Vec<MergeSetting>,
    ) {}
}

choice! {
    /// A kind of value that can be merged.
    pub enum MergeKind {
        /// Lists.
        List = "list",
        /// Mappings.
        Dict = "dict",
        /// Text.
        Str = "str",
    }
}

choice! {
    /// One setting of a merge rule.
    pub enum MergeSetting {
        /// The later value wins: by key in a mapping, by position in a list.
        Replace = "replace",
        /// The earlier value wins.
        NoReplace = "no_replace",
        /// The later items or text go at the end.
        Append = "append",
        /// The later items go at the start.
        Prepend = "prepend",
        /// A later null removes the key.
        AllowDelete = "allow_delete",
        /// Mappings inside are merged too.
        RecurseDict = "recurse_dict",
        /// Lists inside are merged too.
        RecurseList = "recurse_list" | "recurse_array",
        /// Text inside is merged too.
        RecurseStr = "recurse_str",
    }
}

record! {
    /// Whether the platform's own scripts and config are used.
    pub struct VendorData {
        /// Whether they are. The default is true.
        enabled: Option<bool> as Option<OnceWorded>,
        /// A command to run each of the vendor's scripts through.
        prefix: Option<Command> as Prefix,
    }
}

either! {
    struct Prefix: Option<Command> {
        String => |program| Ok(Some(Command::Shell(program))),
        Vec<Digits> => |args| Ok(Some(Command::Args(args))),
    }
}

record! {
    /// Where the output of each boot stage goes.
    pub struct Output {
        /// For the stages that are not named.
        all: Option<OutputTarget>,
        /// For the network stage.
        init: Option<OutputTarget>,
        /// For the config stage.
        config: Option<OutputTarget>,
        /// For the final stage.
        final_stage: Option<OutputTarget> = "final",
    }
}

union! {
    /// Where output goes: `> file`, `>> file` or `| command`.
    pub enum OutputTarget [secret] {;
        /// One place for standard output and errors.
        Both(String),
        /// A place for standard output, then one for errors.
        Pair(Vec<String>) [Checked(crate::form::pair)],
        /// A place for each, by name.
        Streams(OutputStreams),
    }
}

record! {
    /// A place for each stream.
    pub struct OutputStreams {
        /// For standard output.
        output: Option<String> [secret],
        /// For errors. `&1` sends them with the output.
        error: Option<String> [secret],
    }
}

//! Ansible.

use super::Number;

record! {
    /// Installs Ansible and runs playbooks.
    pub struct Ansible {
        /// Where Ansible comes from. The default is the distribution.
        install_method: Option<AnsibleInstall>,
        /// The package to install, `ansible` by default.
        package_name: Option<String>,
        /// The user whom Ansible runs as.
        run_user: Option<String>,
        /// The path that `ANSIBLE_CONFIG` is set to.
        ansible_config: Option<String>,
        /// Calls of `ansible-galaxy`, made first.
        galaxy: Option<AnsibleGalaxy>,
        /// Runs of `ansible-pull`.
        pull: Vec<AnsiblePull> as Pulls,
        /// Makes this machine one that runs playbooks on others.
        setup_controller: Option<AnsibleController>,
    }
}

choice! {
    /// Where Ansible is installed from.
    pub enum AnsibleInstall {
        /// The distribution's packages.
        Distro = "distro",
        /// The Python package index.
        Pip = "pip",
    }
}

record! {
    /// What to fetch with `ansible-galaxy`.
    pub struct AnsibleGalaxy(
        /// Whole commands, each a program and its arguments.
        actions: Vec<Vec<String>> [secret],
    ) {}
}

either! {
    struct Pulls: Vec<AnsiblePull> {
        Vec<AnsiblePull> => Ok,
        AnsiblePull [Old("make this an item of a list")] => |pull| Ok(vec![pull]),
    }
}

either! {
    struct Playbooks: Vec<String> {
        Vec<String> => Ok,
        String [Old("use a list, under `playbook_names`")] => |name| Ok(vec![name]),
    }
}

record! {
    /// One run of `ansible-pull`. Most keys become its option of the same name.
    pub struct AnsiblePull(
        /// The repository that holds the playbooks.
        url: String [secret],
    ) {
        /// The playbooks to run. At least one is needed.
        playbook_names: Vec<String> as Playbooks | "playbook_name",
        /// The branch, tag or commit to use.
        checkout: Option<String>,
        /// Whether to trust the repository's host key unseen.
        accept_host_key: Option<bool>,
        /// Whether to discard local changes to the checkout.
        clean: Option<bool>,
        /// Whether to clone the whole history.
        full: Option<bool>,
        /// Whether to show how files change.
        diff: Option<bool>,
        /// Whether the commit must have a good signature.
        verify_commit: Option<bool>,
        /// The inventory's path, or hosts with commas between them.
        inventory: Option<String>,
        /// The kind of connection.
        connection: Option<String>,
        /// The path of the SSH key to use.
        private_key: Option<String> [secret],
        /// Further arguments for ssh, scp and sftp.
        ssh_common_args: Option<String> [secret],
        /// Further arguments for scp.
        scp_extra_args: Option<String> [secret],
        /// Further arguments for sftp.
        sftp_extra_args: Option<String> [secret],
        /// The module that checks out the repository.
        module_name: Option<String>,
        /// Further places to look for modules.
        module_path: Option<String>,
        /// Seconds to wait for a connection.
        timeout: Option<String>,
        /// The most seconds to wait, at random, before starting.
        sleep: Option<String>,
        /// The vault identity.
        vault_id: Option<String>,
        /// The file that holds the vault's password.
        vault_password_file: Option<String>,
        /// Runs only the tasks with these tags.
        tags: Option<String>,
        /// Leaves out the tasks with these tags.
        skip_tags: Option<String>,
    }
}

record! {
    /// Playbooks to fetch and run from this machine.
    pub struct AnsibleController {
        /// Git repositories to clone.
        repositories: Vec<AnsibleRepository>,
        /// Runs of `ansible-playbook`.
        run_ansible: Vec<AnsibleRun>,
    }
}

record! {
    /// A Git repository to clone.
    pub struct AnsibleRepository(
        /// Where to put it.
        path: String,
        /// Its address.
        source: String [secret],
    ) {}
}

record! {
    /// One run of `ansible-playbook`. Other keys, too, become its option of the same name.
    pub struct AnsibleRun: open {
        /// The playbook.
        playbook_name: Option<String>,
        /// The directory to run in.
        playbook_dir: Option<String>,
        /// The inventory's path, or hosts with commas between them.
        inventory: Option<String>,
        /// Variables, as `name=value` or YAML.
        extra_vars: Option<String> [secret],
        /// The module to run.
        module_name: Option<String>,
        /// The module's arguments.
        args: Option<String> [secret],
        /// Further places to look for modules.
        module_path: Option<String>,
        /// The kind of connection.
        connection: Option<String>,
        /// The path of the SSH key to use.
        private_key: Option<String> [secret],
        /// Further arguments for scp.
        scp_extra_args: Option<String> [secret],
        /// Further arguments for sftp.
        sftp_extra_args: Option<String> [secret],
        /// The file that holds the password for connecting.
        connection_password_file: Option<String>,
        /// The file that holds the password for becoming another user.
        become_password_file: Option<String>,
        /// The vault identity.
        vault_id: Option<String>,
        /// The file that holds the vault's password.
        vault_password_file: Option<String>,
        /// Whether only to list the hosts that match.
        list_hosts: Option<bool>,
        /// Whether only to check the playbook's syntax.
        syntax_check: Option<bool>,
        /// Whether only to predict the changes.
        check: Option<bool>,
        /// Whether to show how files change.
        diff: Option<bool>,
        /// Seconds to wait for a connection.
        timeout: Option<Number>,
        /// Runs in the background, for at most this many seconds.
        background: Option<Number>,
        /// Seconds between looks at a background run.
        poll: Option<Number>,
        /// How many hosts to work on at once.
        forks: Option<Number>,
        /// The most seconds to wait, at random, before starting.
        sleep: Option<String>,
        /// Runs only the tasks with these tags.
        tags: Option<String>,
        /// Leaves out the tasks with these tags.
        skip_tags: Option<String>,
    }
}

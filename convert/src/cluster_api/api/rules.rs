//! What Cluster API's webhook and CRD refuse, except their objections to `format: ignition`.

use std::collections::HashSet;

use bootstrap_document::{Finding, Findings, Path, code, path};

use super::{
    ApiVersion, Args, Format, IgnitionSpec, KubeadmConfigSpec, PARTITION_TYPES, SecretSource,
};
use crate::cluster_api::Token;

impl KubeadmConfigSpec {
    /// Everything that Cluster API would refuse in an object of `version`, in paths within the spec.
    ///
    /// What it refuses only because its Ignition output cannot do it, such as gzip, is allowed.
    pub fn validate(&self, version: ApiVersion) -> Findings {
        let mut check = Check { spec: self, findings: Findings::new() };
        check.files_and_users();
        check.disks();
        check.kubeadm();
        if self.format != Format::Ignition && self.ignition != IgnitionSpec::default() {
            check.contradiction(path!["ignition"], "this needs `format: ignition`");
        }
        if version >= ApiVersion::V1Beta2 {
            check.sizes();
        }
        check.findings
    }

    /// Like [`Self::validate`], for the `kubeadmConfigSpec` of a `KubeadmControlPlane` or its template.
    pub fn validate_control_plane(&self, version: ApiVersion) -> Findings {
        let mut check = Check { spec: self, findings: self.validate(version) };
        let waits = [
            self.init_configuration.as_ref().map(|init| &init.timeouts),
            self.join_configuration.as_ref().map(|join| &join.timeouts),
        ];
        let [init, join] = waits.map(|it| it?.control_plane_component_health_check_seconds);
        // Older versions have one field for both.
        if init != join && version >= ApiVersion::V1Beta2 {
            let section = if init.is_some() { "initConfiguration" } else { "joinConfiguration" };
            check.contradiction(
                path![section, "timeouts", "controlPlaneComponentHealthCheckSeconds"],
                "this must be the same in `initConfiguration` and `joinConfiguration`",
            );
        }
        check.findings
    }
}

struct Check<'s> {
    spec: &'s KubeadmConfigSpec,
    findings: Findings,
}

impl Check<'_> {
    fn contradiction(&mut self, at: Path, message: &'static str) {
        self.findings.push(Finding::error(code::CONTRADICTION, at, message));
    }

    fn expect(&mut self, holds: bool, at: impl FnOnce() -> Path, message: &'static str) {
        self.findings.extend((!holds).then(|| Finding::error(code::INVALID_VALUE, at(), message)));
    }

    fn unique<'n>(&mut self, names: impl Iterator<Item = &'n String>, at: impl Fn(usize) -> Path) {
        let mut seen = HashSet::new();
        for (index, name) in names.enumerate().filter(|(_, name)| !seen.insert(*name)) {
            let message = format!("an earlier entry has `{}` too", name.escape_debug());
            self.findings
                .push(Finding::error(code::DUPLICATE, at(index), message).help("join the two"));
        }
    }

    fn source(&mut self, source: &Option<SecretSource>, is_inline: bool, at: impl Fn() -> Path) {
        let Some(SecretSource { secret }) = source else { return };
        if is_inline {
            self.contradiction(at(), "the value is both written here and taken from a Secret");
        }
        for (key, text) in [("name", &secret.name), ("key", &secret.key)] {
            self.expect(!text.is_empty(), || at().join("secret").join(key), "this cannot be empty");
        }
    }

    fn files_and_users(&mut self) {
        let KubeadmConfigSpec { files, users, .. } = self.spec;
        self.unique(files.iter().map(|file| &file.path), |index| path!["files", index, "path"]);
        for (index, file) in files.iter().enumerate() {
            let is_inline = file.content != Default::default();
            self.source(&file.content_from, is_inline, || path!["files", index, "contentFrom"]);
        }
        for (index, user) in users.iter().enumerate() {
            let is_inline = !user.passwd.is_empty();
            self.source(&user.passwd_from, is_inline, || path!["users", index, "passwdFrom"]);
        }
    }

    fn disks(&mut self) {
        for (index, disk) in self.spec.disk_setup.partitions.iter().enumerate() {
            let entry = || path!["diskSetup", "partitions", index];
            let is_one = disk.layout.is_some() == disk.disk_layout.is_empty();
            self.expect(is_one, entry, "expected one of `layout` and `diskLayout`");
            let layout = || entry().join("diskLayout");
            let total: u64 = disk.disk_layout.iter().map(|it| u64::from(it.percentage)).sum();
            self.expect(total <= 100, layout, "the percentages add up to more than 100");
            for (place, partition) in disk.disk_layout.iter().enumerate() {
                let at = |key: &'static str| move || layout().join(place).join(key);
                self.expect(partition.percentage > 0, at("percentage"), "expected 1 to 100");
                let kind = partition.partition_type.as_str();
                let is_guid = kind.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                    && kind.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
                self.expect(
                    kind.is_empty() || is_guid || PARTITION_TYPES.iter().any(|it| it.0 == kind),
                    at("partitionType"),
                    "expected a GUID, or one of Linux, LinuxSwap, LinuxRAID, LVM, Fat32, NTFS, LinuxExtended",
                );
            }
        }
    }

    fn args(&mut self, args: &Args, at: impl Fn() -> Path) {
        self.unique(args.iter().map(|arg| &arg.name), |index| at().join(index).join("name"));
    }

    fn kubeadm(&mut self) {
        let kubelet =
            |section: &'static str| move || path![section, "nodeRegistration", "kubeletExtraArgs"];
        if let Some(cluster) = &self.spec.cluster_configuration {
            let at = |key: &'static str| path!["clusterConfiguration", key];
            for (key, args) in [
                ("apiServer", &cluster.api_server.extra_args),
                ("controllerManager", &cluster.controller_manager.extra_args),
                ("scheduler", &cluster.scheduler.extra_args),
            ] {
                self.args(args, || at(key).join("extraArgs"));
            }
            if let Some(etcd) = &cluster.etcd.local {
                self.args(&etcd.extra_args, || at("etcd").join("local").join("extraArgs"));
                if cluster.etcd.external.is_some() {
                    self.contradiction(at("etcd"), "etcd is either `local` or `external`");
                }
            }
            let [own, ca] = ["certificateValidityPeriodDays", "caCertificateValidityPeriodDays"];
            for (key, days, most, message) in [
                (own, cluster.certificate_validity_period_days, 1095, "expected 1 to 1,095"),
                (ca, cluster.ca_certificate_validity_period_days, 36_500, "expected 1 to 36,500"),
            ] {
                self.expect(days.is_none_or(|it| (1..=most).contains(&it)), || at(key), message);
            }
        }
        if let Some(init) = &self.spec.init_configuration {
            self.args(&init.node_registration.kubelet_extra_args, kubelet("initConfiguration"));
            for (index, entry) in init.bootstrap_tokens.iter().enumerate() {
                if let Err(error) = Token::new(&*entry.token) {
                    let at = path!["initConfiguration", "bootstrapTokens", index, "token"];
                    self.findings.push(error.finding(code::INVALID_VALUE, at));
                }
            }
        }
        if let Some(join) = &self.spec.join_configuration {
            self.args(&join.node_registration.kubelet_extra_args, kubelet("joinConfiguration"));
            let kubeconfig = join.discovery.file.as_ref().and_then(|it| it.kube_config.as_ref());
            if kubeconfig
                .is_some_and(|it| it.user.auth_provider.is_some() && it.user.exec.is_some())
            {
                let at = path!["joinConfiguration", "discovery", "file", "kubeConfig", "user"];
                self.contradiction(at, "a user has either `authProvider` or `exec`");
            }
        }
    }

    fn at_most(&mut self, found: usize, most: usize, unit: &str, at: impl FnOnce() -> Path) {
        if found > most {
            let message = format!("Cluster API takes at most {most} {unit} here, not {found}");
            self.findings.push(Finding::error(code::LIMIT_EXCEEDED, at(), message));
        }
    }

    fn length(&mut self, text: &str, most: usize, at: impl FnOnce() -> Path) {
        if text.len() > most {
            self.at_most(text.chars().count(), most, "characters", at);
        }
    }

    fn sizes(&mut self) {
        const LONGEST_TEXT: usize = 10_240;
        let spec = self.spec;
        for (at, found, most) in [
            (path!["files"], spec.files.len(), 200),
            (path!["users"], spec.users.len(), 100),
            (path!["mounts"], spec.mounts.len(), 100),
            (path!["ntp", "servers"], spec.ntp.servers.len(), 100),
            (path!["diskSetup", "partitions"], spec.disk_setup.partitions.len(), 100),
            (path!["diskSetup", "filesystems"], spec.disk_setup.filesystems.len(), 100),
        ] {
            self.at_most(found, most, "entries", || at);
        }
        for (key, lines) in [
            ("bootCommands", &spec.boot_commands),
            ("preKubeadmCommands", &spec.pre_kubeadm_commands),
            ("postKubeadmCommands", &spec.post_kubeadm_commands),
        ] {
            self.at_most(lines.len(), 1000, "entries", || path![key]);
            for (index, line) in lines.iter().enumerate() {
                self.length(line, LONGEST_TEXT, || path![key, index]);
            }
        }
        for (index, file) in spec.files.iter().enumerate() {
            if let bootstrap_model::Content::Text(text) = &file.content {
                self.length(text, LONGEST_TEXT, || path!["files", index, "content"]);
            }
        }
        self.length(&spec.ignition.container_linux_config.additional_config, 32_768, || {
            path!["ignition", "containerLinuxConfig", "additionalConfig"]
        });
    }
}

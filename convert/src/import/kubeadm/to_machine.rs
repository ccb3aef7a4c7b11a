//! A spec as the machine that Cluster API's own output would give.

use std::str::FromStr;

use bootstrap_document::{Finding, Findings, InvalidValue, Path, path};
use bootstrap_model::{Command, Content, File, Machine, OnFailure, User};

use super::jinja;
use super::spec::{self, ContentFormat, Format, Spec};
use crate::import::origins::Origins;

/// The machine, and the origins of its parts within the spec.
pub(super) fn convert(spec: Spec, findings: &mut Findings) -> (Machine, Origins) {
    let format = spec.format.unwrap_or(Format::CloudConfig);
    let mut to =
        Converter { format, machine: Machine::new(), origins: Origins::default(), findings };
    let extra_ignition =
        spec.ignition.container_linux_config.additional_config.as_deref().unwrap_or_default();
    to.refuse_if(!spec.boot_commands.is_empty(), || path!["bootCommands"]);
    to.refuse_if(!spec.mounts.is_empty(), || path!["mounts"]);
    to.refuse_if(
        !spec.disk_setup.partitions.is_empty() || !spec.disk_setup.filesystems.is_empty(),
        || path!["diskSetup"],
    );
    to.refuse_if(!extra_ignition.trim().is_empty(), || {
        path!["ignition", "containerLinuxConfig", "additionalConfig"]
    });

    // Cluster API's `users` list has no `default`, so it takes the place of the image's user.
    if format == Format::CloudConfig && !spec.users.is_empty() {
        to.machine.default_user.keep = Some(false);
        to.origins.add(path!["defaultUser", "keep"], path!["users"]);
    }
    spec.files
        .into_iter()
        .enumerate()
        .for_each(|(index, file)| to.file(file, &path!["files", index]));
    spec.users.iter().enumerate().for_each(|(index, user)| to.user(user, &path!["users", index]));
    spec.ntp.iter().for_each(|ntp| to.ntp(ntp));
    to.commands([
        ("preKubeadmCommands", &spec.pre_kubeadm_commands),
        ("postKubeadmCommands", &spec.post_kubeadm_commands),
    ]);
    (to.machine, to.origins)
}

struct Converter<'f> {
    format: Format,
    machine: Machine,
    origins: Origins,
    findings: &'f mut Findings,
}

impl Converter<'_> {
    fn refuse_if(&mut self, is_set: bool, at: impl FnOnce() -> Path) {
        if is_set {
            self.findings.push(Finding::error("unsupported", at(), "this field is not supported"));
        }
    }

    /// Whether `text` stands for itself. If not, that is reported.
    fn is_literal(&mut self, text: &str, at: impl FnOnce() -> Path) -> bool {
        let refusal =
            (self.format == Format::CloudConfig).then(|| jinja::refusal(text, at)).flatten();
        refusal.map(|finding| self.findings.push(finding)).is_none()
    }

    fn checked<T>(
        &mut self,
        value: Result<T, InvalidValue>,
        at: impl FnOnce() -> Path,
    ) -> Option<T> {
        value
            .map_err(|error| {
                self.findings.push(Finding::error("invalid-value", at(), error.to_string()))
            })
            .ok()
    }

    fn parse<T: FromStr<Err = InvalidValue>>(
        &mut self,
        text: &str,
        at: impl Fn() -> Path,
    ) -> Option<T> {
        // These values go into Cluster API's YAML without quotes, which trims them.
        self.is_literal(text, &at).then(|| self.checked(text.trim().parse(), at))?
    }

    /// An optional field, in which Go does not tell empty from absent.
    fn field<T: FromStr<Err = InvalidValue>>(
        &mut self,
        text: &Option<String>,
        entry: &Path,
        key: &'static str,
    ) -> Option<T> {
        self.parse(text.as_deref().filter(|text| !text.is_empty())?, || entry.clone().join(key))
    }

    fn file(&mut self, file: spec::File, entry: &Path) {
        let at = |key: &'static str| move || entry.clone().join(key);
        self.refuse_if(file.content_from.is_some(), at("contentFrom"));
        self.refuse_if(file.content_format == Some(ContentFormat::Template), at("contentFormat"));
        let (mode, owner) = (
            self.field(&file.permissions, entry, "permissions"),
            self.field(&file.owner, entry, "owner"),
        );
        let content = match (file.content.unwrap_or_default(), file.encoding) {
            (content, Some(encoding)) if file.content_from.is_none() => {
                self.checked(content.decode(encoding), at("content"))
            }
            (Content::Text(text), _) => {
                self.is_literal(&text, at("content")).then(|| as_block_scalar(text).into())
            }
            (bytes, _) => Some(bytes),
        };
        let Some(path) =
            self.parse::<bootstrap_model::AbsolutePath>(&simplified(&file.path), at("path"))
        else {
            return;
        };
        let Ok(mut converted) = File::new(path, content.unwrap_or_default()) else { return };
        (converted.mode, converted.owner, converted.append) =
            (mode, owner, file.append == Some(true));
        self.origins.add(path!["files", self.machine.files.len()], entry.clone());
        self.machine.files.push(converted);
    }

    fn user(&mut self, user: &spec::User, entry: &Path) {
        let at = |key: &'static str| move || entry.clone().join(key);
        self.refuse_if(user.passwd_from.is_some(), at("passwdFrom"));
        let Some(name) = self.parse::<bootstrap_model::AccountName>(&user.name, at("name")) else {
            return;
        };
        let mut converted = User::from(name);
        converted.gecos = self.field(&user.gecos, entry, "gecos");
        converted.home_dir =
            self.field(&user.home_dir.as_deref().map(simplified), entry, "homeDir");
        converted.shell = self.field(&user.shell, entry, "shell");
        converted.primary_group = self.field(&user.primary_group, entry, "primaryGroup");
        converted.password_hash = self.field(&user.passwd, entry, "passwd");
        converted.sudo.extend(self.field(&user.sudo, entry, "sudo"));
        for group in user
            .groups
            .iter()
            .flat_map(|groups| groups.split(','))
            .filter(|group| !group.trim().is_empty())
        {
            converted.groups.extend(self.parse(group, at("groups")));
        }
        for (index, key) in user.ssh_authorized_keys.iter().enumerate() {
            converted
                .ssh_authorized_keys
                .extend(self.parse(key, || at("sshAuthorizedKeys")().join(index)));
        }
        // cloud-init locks a password unless it is told not to.
        converted.lock_password =
            user.lock_password.or((self.format == Format::CloudConfig).then_some(true));
        converted.inactive = user.inactive == Some(true);
        if converted.inactive {
            let message = "this account will allow no login, although Cluster API's own output ignores the field";
            self.findings.push(Finding::warning(
                "differs-from-upstream",
                at("inactive")(),
                message,
            ));
        }
        let in_machine = path!["users", self.machine.users.len()];
        self.origins.add(in_machine.clone().join("passwordHash"), at("passwd")());
        self.origins.add(in_machine, entry.clone());
        self.machine.users.push(converted);
    }

    fn ntp(&mut self, ntp: &spec::Ntp) {
        // To cloud-init `false` means "leave the image's settings", not "stop the daemon".
        if ntp.enabled == Some(false) {
            let unused = Finding::warning(
                "no-effect",
                path!["ntp", "servers"],
                "these are not used while `enabled` is false",
            );
            return self.findings.extend((!ntp.servers.is_empty()).then_some(unused));
        }
        for (index, server) in ntp.servers.iter().enumerate() {
            let server = self.parse(server, || path!["ntp", "servers", index]);
            self.machine.ntp.servers.extend(server);
        }
    }

    /// All the commands are one script, with the shell and failure handling that they were written for.
    fn commands(&mut self, lists: [(&'static str, &Vec<String>); 2]) {
        let Some(&(first, _)) = lists.iter().find(|(_, lines)| !lines.is_empty()) else { return };
        let mut script = String::new();
        for (key, lines) in lists {
            for (index, line) in lines.iter().enumerate() {
                self.is_literal(line, || path![key, index]);
                script.extend([line, "\n"]);
            }
        }
        let command = Command::new("kubeadm", script).and_then(|command| match self.format {
            Format::CloudConfig => command
                .on_failure(OnFailure::Continue)
                .interpreter("/bin/sh")?
                .after("multi-user.target"),
            Format::Ignition => command.interpreter("/bin/bash"),
        });
        let command = self.checked(command, || path![first]);
        self.machine.commands.extend(command);
        self.origins.add(path!["commands", 0], path![first]);
    }
}

/// Cluster API writes text as a YAML block, which ends in exactly one line break unless it is empty.
fn as_block_scalar(mut text: String) -> String {
    text.truncate(text.trim_end_matches('\n').len());
    if !text.is_empty() {
        text.push('\n');
    }
    text
}

/// Without the `//`, `/./` and final `/` that cloud-init takes out.
fn simplified(path: &str) -> String {
    if !path.starts_with('/') || path == "/" {
        return path.into();
    }
    path.split('/').filter(|name| !matches!(*name, "" | ".")).flat_map(|name| ["/", name]).collect()
}

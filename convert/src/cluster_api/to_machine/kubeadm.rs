//! The files that kubeadm reads: certificates, its configuration and a kubeconfig for discovery.

use std::collections::BTreeSet;

use bootstrap_document::yaml::Writer;
use bootstrap_document::{Finding, Path, Segment, code, path};
use bootstrap_model::{Content, File};
use serde_json::Value;

use super::files::as_block_scalar;
use super::templated::{Tags, first_tag};
use super::{Converter, simplified};
use crate::cluster_api::config_file::{self, Schema, Section};
use crate::cluster_api::{Role, certificates};
use crate::target::paths::{KUBEADM_IGNITION, KUBEADM_INIT, KUBEADM_JOIN};

impl Converter<'_> {
    pub(super) fn config_path(&self) -> &'static str {
        match self.role {
            _ if self.is_for_ignition() => KUBEADM_IGNITION,
            Role::Init => KUBEADM_INIT,
            _ => KUBEADM_JOIN,
        }
    }

    /// Adds a file for kubeadm, which the spec must not list itself.
    pub(super) fn add_own(
        &mut self,
        path: &str,
        mode: u32,
        content: Content,
        tags: Tags,
        origin: Path,
    ) {
        if let Some(index) = self.place_in_files(path) {
            let at = path!["files", index, "path"];
            let help = "leave it out, or change it with a command";
            return self.refuse(code::DUPLICATE, at, "this file is written for kubeadm", help);
        }
        let file = File::new(simplified(path), content).and_then(|file| file.mode(mode));
        if let Some(file) = self.checked(file, || origin.clone()) {
            self.add_file(file, tags, origin);
        }
    }

    fn place_in_files(&self, path: &str) -> Option<usize> {
        let path = simplified(path);
        self.spec.files.iter().position(|file| simplified(&file.path) == path)
    }

    pub(super) fn certificates(&mut self) {
        if !matches!(self.role, Role::Init | Role::ControlPlane) {
            return;
        }
        let (spec, facts) = (self.spec, self.facts);
        let mut files = certificates::of_control_plane(spec.cluster_configuration.as_ref());
        // The author's own file comes later in Cluster API's output, and wins.
        files.retain(|file| self.place_in_files(&file.path).is_none());
        let secret = |purpose| certificates::secret_name(&facts.cluster_name, purpose);
        let names: BTreeSet<_> = files.iter().map(|file| secret(file.purpose)).collect();
        let has_none = !names.is_empty() && !names.iter().any(|name| facts.secrets.contains(name));
        let is_external =
            spec.cluster_configuration.as_ref().is_some_and(|it| it.etcd.external.is_some());
        if has_none && self.role == Role::Init && self.purpose.is_standalone && !is_external {
            let message =
                "no certificates are given, so kubeadm will make CAs that only this machine has";
            let finding = Finding::warning(code::DIFFERS_FROM_UPSTREAM, Path::root(), message);
            let names: Vec<_> = names.iter().map(|name| name.escape_debug().to_string()).collect();
            let help = format!("give the Secrets {}", names.join(", "));
            return self.findings.push(finding.help(help));
        }
        let mut missing = BTreeSet::new();
        for file in &files {
            let (name, key) = (secret(file.purpose), file.key);
            match facts.secrets.get(&name, key) {
                Ok([]) => {
                    let name = name.escape_debug();
                    missing.insert(format!("`{key}` of the Secret `{name}` is empty"));
                }
                Ok(bytes) => {
                    let content = match bytes.into() {
                        Content::Text(text) => as_block_scalar(text).into(),
                        other => other,
                    };
                    let origin = path!["clusterConfiguration"];
                    self.add_own(&file.path, file.mode(), content, Tags::default(), origin);
                }
                Err(why) => drop(missing.insert(why)),
            }
        }
        for why in missing {
            let help = "a control plane takes `tls.crt` and `tls.key` from it";
            self.refuse(code::MISSING_CERTIFICATE, Path::root(), why, help);
        }
    }

    pub(super) fn kubeadm_files(&mut self) {
        if self.role == Role::None {
            return;
        }
        if self.spec.use_experimental_retry_join {
            let at = path!["useExperimentalRetryJoin"];
            self.findings.push(Finding::warning(code::NO_EFFECT, at, "kubeadm retries by itself"));
        }
        let documents = self.documents();
        let mode = if self.is_for_ignition() { 0o600 } else { 0o640 };
        self.add_yaml(self.config_path(), mode, documents, "---\n");
        if !self.is_for_ignition() {
            let path = "/run/cluster-api/placeholder";
            let text = "This file makes the directory of bootstrap-success.complete.\n";
            self.add_own(path, 0o640, text.into(), Tags::default(), Path::root());
        }
    }

    /// The documents of kubeadm's configuration. A kubeconfig for discovery becomes a file of its own.
    fn documents(&mut self) -> Vec<Section> {
        let version = self.version();
        // Without a version, the rest is still checked.
        let schema = version.as_ref().and_then(Schema::of).unwrap_or(Schema::V1Beta4);
        if self.role == Role::Init {
            let init = self.spec.init_configuration.clone().unwrap_or_default();
            return schema.init(&self.cluster(version), &init, self.findings);
        }
        let mut join = self.join();
        let file = join.discovery.file.as_mut();
        let kubeconfig =
            file.and_then(|it| it.kube_config.take().zip(Some(it.kube_config_path.clone())));
        let documents = schema.join(&join, self.findings);
        if let Some((kubeconfig, path)) = kubeconfig {
            let at = path!["joinConfiguration", "discovery", "file"];
            self.add_yaml(&path, 0o640, vec![(at, config_file::kubeconfig(&kubeconfig))], "");
        }
        documents
    }

    fn add_yaml(&mut self, path: &str, mode: u32, documents: Vec<Section>, start: &str) {
        let writer = match self.is_for_ignition() {
            true => Writer::new(),
            false => Writer::new().keeping_tags(first_tag),
        };
        let (mut text, mut tags, mut origin) = (String::new(), Tags::default(), Path::root());
        for (at, mut document) in documents {
            // Another crate may have told serde_json to keep the order of keys.
            document.sort_all_objects();
            self.scan_all(&document, &mut at.segments().to_vec(), &mut tags);
            text += start;
            if let Err(error) = writer.append(&mut text, &document) {
                self.error(code::INVALID_VALUE, at.clone(), error.to_string());
            }
            origin = at;
        }
        self.add_own(path, mode, text.into(), tags, origin);
    }

    fn scan_all(&mut self, value: &Value, at: &mut Vec<Segment>, tags: &mut Tags) {
        let children: Vec<(Segment, _)> = match value {
            Value::String(text) => {
                let field = || Path::root().concat(at);
                tags.add_field(text, field);
                return self.scan(text, field, tags);
            }
            Value::Array(items) => {
                items.iter().enumerate().map(|(at, it)| (at.into(), it)).collect()
            }
            Value::Object(fields) => {
                fields.iter().map(|(key, it)| (key.clone().into(), it)).collect()
            }
            _ => return,
        };
        for (segment, child) in children {
            at.push(segment);
            self.scan_all(child, at, tags);
            at.pop();
        }
    }
}

//! The files that kubeadm reads: certificates, its configuration and a kubeconfig for discovery.

use std::collections::BTreeSet;

use bootstrap_document::yaml::Writer;
use bootstrap_document::{Finding, InvalidValue, Path, Segment, code, path};
use bootstrap_model::{Content, File};
use serde_json::Value;

use super::files::as_block_scalar;
use super::templated::{Tags, first_tag};
use super::{Converter, simplified};
use crate::cluster_api::{Role, certificates, node};

pub(super) const IGNITION_CONFIG: &str = "/etc/kubeadm.yml";

impl Converter<'_> {
    pub(super) fn config_path(&self) -> &'static str {
        match self.role {
            _ if self.is_for_ignition() => IGNITION_CONFIG,
            Role::Init => "/run/kubeadm/kubeadm.yaml",
            _ => "/run/kubeadm/kubeadm-join-config.yaml",
        }
    }

    /// Adds one of root's files that the spec does not list itself.
    pub(super) fn add_own(
        &mut self,
        path: &str,
        mode: u32,
        content: Content,
        tags: Tags,
        origin: Path,
    ) {
        let path = simplified(path);
        if let Some(index) = self.spec.files.iter().position(|file| simplified(&file.path) == path)
        {
            let finding = Finding::error(
                code::DUPLICATE,
                path!["files", index, "path"],
                "this file is written for kubeadm",
            );
            return self.findings.push(finding.help("leave it out, or change it with a command"));
        }
        let file = File::new(path, content).and_then(|file| file.mode(mode));
        if let Some(file) = self.checked(file, || origin.clone()) {
            self.add_file(file, tags, origin);
        }
    }

    pub(super) fn certificates(&mut self) {
        if !matches!(self.role, Role::Init | Role::ControlPlane) {
            return;
        }
        let (spec, facts) = (self.spec, self.facts);
        let mut files = certificates::of_control_plane(spec.cluster_configuration.as_ref());
        // The author's own file comes later in Cluster API's output, and wins.
        files.retain(|it| {
            spec.files.iter().all(|file| simplified(&file.path) != simplified(&it.path))
        });
        let secret = |purpose| certificates::secret_name(&facts.cluster_name, purpose);
        let names: BTreeSet<_> = files.iter().map(|file| secret(file.purpose)).collect();
        let has_none = !names.is_empty() && !names.iter().any(|name| facts.secrets.contains(name));
        let list = || {
            names.iter().map(|name| name.escape_debug().to_string()).collect::<Vec<_>>().join(", ")
        };
        let is_external =
            spec.cluster_configuration.as_ref().is_some_and(|it| it.etcd.external.is_some());
        if has_none && self.role == Role::Init && self.purpose.is_standalone && !is_external {
            let message =
                "no certificates are given, so kubeadm will make CAs that only this machine has";
            let finding = Finding::warning(code::DIFFERS_FROM_UPSTREAM, Path::root(), message);
            return self.findings.push(finding.help(format!("give the Secrets {}", list())));
        }
        let mut missing = BTreeSet::new();
        for file in &files {
            match facts.secrets.get(&secret(file.purpose), file.key) {
                Ok([]) => {
                    let name = secret(file.purpose);
                    missing.insert(format!(
                        "`{}` of the Secret `{}` is empty",
                        file.key,
                        name.escape_debug()
                    ));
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
            let finding = Finding::error(code::MISSING_CERTIFICATE, Path::root(), why);
            self.findings
                .push(finding.help("a control plane takes `tls.crt` and `tls.key` from it"));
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
        let configuration = node::configuration(self.spec, self.role, self.facts, self.findings);
        if let Some((path, kubeconfig)) = configuration.kubeconfig {
            let at = path!["joinConfiguration", "discovery", "file"];
            self.add_yaml(&path, 0o640, vec![(at, kubeconfig)], "");
        }
        let documents = configuration.documents.into_iter().map(|it| (path![it.key], it.value));
        let mode = if self.is_for_ignition() { 0o600 } else { 0o640 };
        self.add_yaml(self.config_path(), mode, documents.collect(), "---\n");
        if !self.is_for_ignition() {
            let text = "This file makes the directory of bootstrap-success.complete.\n".into();
            self.add_own(
                "/run/cluster-api/placeholder",
                0o640,
                text,
                Tags::default(),
                Path::root(),
            );
        }
    }

    fn add_yaml(&mut self, path: &str, mode: u32, documents: Vec<(Path, Value)>, start: &str) {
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
            let written = writer.append(&mut text, &document);
            self.checked(written.map_err(|error| InvalidValue::new(error.to_string())), || {
                at.clone()
            });
            origin = at;
        }
        self.add_own(path, mode, text.into(), tags, origin);
    }

    fn scan_all(&mut self, value: &Value, at: &mut Vec<Segment>, tags: &mut Tags) {
        let children: Vec<(Segment, _)> = match value {
            Value::String(text) => return self.scan(text, || Path::root().concat(at), tags),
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

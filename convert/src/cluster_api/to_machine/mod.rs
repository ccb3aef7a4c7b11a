//! A spec as the machine that Cluster API's own output would give.

mod additional;
mod commands;
mod configuration;
mod disks;
mod files;
mod kubeadm;
mod templated;
mod users;

use std::collections::{BTreeSet, HashSet};
use std::str::FromStr;

use bootstrap_document::{Finding, Findings, InvalidValue, Origins, Outcome, Path, code, path};
use bootstrap_model::{Data, Machine, Section};

use super::api::{ApiVersion, Format, KubeadmConfigSpec, SecretSource};
use super::{Facts, Role, certificates};
use crate::Engine;
use crate::import::normalize_path;
use crate::target::WrittenFor;

impl KubeadmConfigSpec {
    /// The machine of `role`, to add to or [render](crate::render).
    ///
    /// # Errors
    ///
    /// Every fault of the spec, and every fact or Secret that is missing, in paths within the spec.
    pub fn to_machine(&self, role: Role, facts: &Facts) -> Outcome<Machine> {
        // Only an object that is to be stored has to keep to v1beta2's sizes.
        let mut findings = self.validate(ApiVersion::V1Beta1);
        let purpose = Purpose { is_standalone: false, is_layer: true };
        let (machine, origins) = convert(self, role, facts, purpose, &mut findings);
        add_new(&mut findings, &origins, machine.validate());
        findings.conclude(machine)
    }

    /// The Secrets to fetch into [`Facts::secrets`] for a machine of `role` in the cluster of that name.
    pub fn secret_names(&self, role: Role, cluster_name: &str) -> BTreeSet<String> {
        let purposes = match role {
            Role::None => Vec::new(),
            Role::Worker => vec!["ca"],
            Role::Init | Role::ControlPlane => {
                let files = certificates::of_control_plane(self.cluster_configuration.as_ref());
                files.iter().map(|file| file.purpose).collect()
            }
        };
        let of_cluster = purposes.iter().map(|it| certificates::secret_name(cluster_name, it));
        let of_files = self.files.iter().map(|file| &file.content_from);
        let sources = of_files.chain(self.users.iter().map(|user| &user.passwd_from)).flatten();
        of_cluster.chain(sources.map(|source| source.secret.name.clone())).collect()
    }
}

/// What differs from one caller to another.
#[derive(Clone, Copy)]
pub(crate) struct Purpose {
    /// Whether kubeadm may make its own certificates. Cluster API could not reach such a cluster.
    pub(crate) is_standalone: bool,
    /// Whether other layers may put commands before and after the spec's.
    pub(crate) is_layer: bool,
}

/// The machine, and the origins of its parts within the spec.
pub(crate) fn convert(
    spec: &KubeadmConfigSpec,
    role: Role,
    facts: &Facts,
    purpose: Purpose,
    findings: &mut Findings,
) -> (Machine, Origins) {
    let (machine, origins) = (Machine::new(), Origins::default());
    let mut to =
        Converter { spec, role, facts, purpose, machine, origins, findings, secret_bytes: 0 };
    to.certificates();
    to.files();
    to.kubeadm_files();
    to.users();
    to.ntp();
    to.disks();
    to.additional_config();
    to.commands();
    (to.machine, to.origins)
}

/// Adds findings about the machine, except those that the spec's own rules have reported.
pub(crate) fn add_new(findings: &mut Findings, origins: &Origins, about_machine: Findings) {
    let known: HashSet<_> = findings.iter().map(|it| (it.code, it.path.clone())).collect();
    let traced = about_machine.into_iter().map(|finding| origins.trace(finding));
    findings.extend(traced.filter(|it| !known.contains(&(it.code, it.path.clone()))));
}

/// The engine that a spec's commands were written for.
pub(crate) fn written_for(spec: &KubeadmConfigSpec) -> WrittenFor {
    if spec.format == Format::Ignition { Engine::Ignition } else { Engine::CloudInit }.into()
}

struct Converter<'c> {
    spec: &'c KubeadmConfigSpec,
    role: Role,
    facts: &'c Facts,
    purpose: Purpose,
    machine: Machine,
    origins: Origins,
    findings: &'c mut Findings,
    /// The bytes that were taken from Secrets so far. Many files may name the same Secret.
    secret_bytes: usize,
}

impl<'c> Converter<'c> {
    fn is_for_ignition(&self) -> bool {
        self.spec.format == Format::Ignition
    }

    fn error(&mut self, code: &'static str, at: Path, message: impl Into<String>) {
        self.findings.push(Finding::error(code, at, message.into()));
    }

    /// An error with its remedy.
    fn refuse(
        &mut self,
        code: &'static str,
        at: Path,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.findings.push(Finding::error(code, at, message.into()).help(help.into()));
    }

    fn checked<T>(
        &mut self,
        value: Result<T, InvalidValue>,
        at: impl FnOnce() -> Path,
    ) -> Option<T> {
        value.map_err(|error| self.error(code::INVALID_VALUE, at(), error.reason().to_owned())).ok()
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
        text: &str,
        entry: &Path,
        key: &'static str,
    ) -> Option<T> {
        (!text.is_empty()).then(|| self.parse(text, || entry.clone().join(key)))?
    }

    fn secret(&mut self, SecretSource { secret }: &SecretSource, at: Path) -> Option<&'c [u8]> {
        if secret.name.is_empty() || secret.key.is_empty() {
            return None;
        }
        let value = self.facts.secrets.get(&secret.name, &secret.key);
        let help = "give it beside this object";
        let value =
            value.map_err(|why| self.refuse(code::MISSING_SECRET, at.clone(), why, help)).ok()?;
        self.secret_bytes += value.len();
        if self.secret_bytes > bootstrap_document::limits::INPUT_BYTES {
            let message = "together, the values from Secrets are past the limit on one input";
            self.error(code::LIMIT_EXCEEDED, at, message);
            return None;
        }
        Some(value)
    }

    /// Adds to a list of cloud-config that goes to cloud-init as it is, and gives the entry's path.
    fn add_native(&mut self, key: &'static str, entry: Data, is_jinja: bool) -> Path {
        let (name, section) = match is_jinja {
            true => ("jinjaConfig", &mut self.machine.native.jinja_config),
            false => ("cloudConfig", &mut self.machine.native.cloud_config),
        };
        section.merge(Section(vec![(Data::Text(key.into()), Data::List(vec![entry]))]));
        path!["native", name, key, section.list(key).len() - 1]
    }

    fn ntp(&mut self) {
        let ntp = &self.spec.ntp;
        // To cloud-init `false` means "leave the image's settings", not "stop the daemon".
        if ntp.enabled == Some(false) {
            let message = "these are not used while `enabled` is false";
            let unused = Finding::warning(code::NO_EFFECT, path!["ntp", "servers"], message);
            return self.findings.extend((!ntp.servers.is_empty()).then_some(unused));
        }
        if ntp.enabled == Some(true) && ntp.servers.is_empty() {
            self.machine.ntp.enabled = Some(true);
            let message = "without `servers` this changes nothing, as every known image keeps time";
            let unused = Finding::warning(code::NO_EFFECT, path!["ntp", "enabled"], message);
            self.findings.push(unused.help("for an image without a time daemon, give `servers`"));
        }
        for (index, server) in ntp.servers.iter().enumerate() {
            let server = self.parse(server, || path!["ntp", "servers", index]);
            self.machine.ntp.servers.extend(server);
        }
    }
}

/// Without the `//`, `/./` and final `/` that cloud-init takes out. A relative path, or one with
/// `..`, is left for the model to refuse.
fn simplified(path: &str) -> String {
    let is_plain = path.starts_with('/') && path.split('/').all(|name| name != "..");
    normalize_path(path).filter(|_| is_plain).map_or_else(|| path.into(), |path| format!("/{path}"))
}

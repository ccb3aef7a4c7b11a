//! Cluster API's types, and a `KubeadmConfig` to a machine.

pub mod api;
mod certificates;
mod clc;
mod config_file;
mod facts;
mod go_template;
mod infrastructure;
mod manifest;
mod related_objects;
pub(crate) mod to_machine;
mod versions;

use bootstrap_document::{Document, Finding, Findings, Outcome, Path, Setting, code, path};

use self::api::KubeadmConfigSpec;
pub use self::facts::{CaCertHash, Endpoint, Facts, KubernetesVersion, Secrets, Token};
pub(crate) use self::manifest::{Manifest, choose, examine, secret_files};
use self::related_objects::RelatedObjects;
use self::to_machine::Purpose;
use crate::Engine;
use crate::import::{Imported, Locator};
use crate::target::Provider;

/// What the machine is to become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The first control plane, which runs `kubeadm init`.
    Init,
    /// A further control plane, which runs `kubeadm join`.
    ControlPlane,
    /// A worker, which runs `kubeadm join`.
    Worker,
    /// No node: kubeadm does not run, and its configuration is not read.
    None,
}

/// What to take from manifests. What is given here overrides them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the machine is to become. It is required unless the spec suits only one role.
    pub role: Option<Role>,
    /// Which object to read where there are several: `NAMESPACE/KIND/NAME`, of which the namespace
    /// and the kind may each be left out if the rest is unique.
    pub object: Option<String>,
    /// The machine's version.
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The address that stands for the cluster's API servers.
    pub endpoint: Option<Endpoint>,
    /// The token to join with.
    pub token: Option<Token>,
    /// Whether [`token`](Self::token) is a default for all machines, such as one from the
    /// environment. A machine that does not use it then gives no warning.
    pub is_token_optional: bool,
    /// The CAs that a joining node trusts.
    pub ca_cert_hashes: Vec<CaCertHash>,
    /// Whether to make no machine, and only judge the objects as an API server would.
    pub(super) only_rules: bool,
}

impl Options {
    /// Options that read the only object, for `role`.
    pub fn new(role: Role) -> Self {
        Self { role: Some(role), ..Self::default() }
    }

    /// Whether every object is validated, because none was named and no machine is wanted.
    fn validates_all(&self) -> bool {
        self.only_rules && self.object.is_none()
    }

    /// A warning for the options that were given and are not used. `used` tells that of the version,
    /// the endpoint, the token and the CA hashes, in this order.
    fn unused(&self, used: [bool; 4], why: &str) -> Option<Finding> {
        let given = [
            self.kubernetes_version.is_some().then_some("Kubernetes version"),
            self.endpoint.is_some().then_some("endpoint"),
            (self.token.is_some() && !self.is_token_optional).then_some("token"),
            (!self.ca_cert_hashes.is_empty()).then_some("CA hash"),
        ];
        let unused = given.into_iter().zip(used).filter(|(_, is_used)| !is_used);
        let unused: Vec<_> = unused.filter_map(|(name, _)| name).collect();
        let verb = if unused.len() == 1 { "is" } else { "are" };
        let message = format!("the given {} {verb} not used {why}", unused.join(" and "));
        (!unused.is_empty()).then(|| Finding::warning(code::NO_EFFECT, Path::root(), message))
    }

    fn unused_by(&self, spec: &KubeadmConfigSpec, role: Role) -> Option<Finding> {
        match role {
            Role::None => {
                let mut formats = spec.files.iter().map(|file| file.content_format);
                let has_template = formats.any(|format| format == api::ContentFormat::Template);
                self.unused([has_template, false, false, false], "where no kubeadm runs")
            }
            Role::Init => self.unused([true, true, false, false], "by the first control plane"),
            // Discovery by `file` takes its trust and credentials from that file alone.
            Role::Worker | Role::ControlPlane => {
                let file = spec.join_configuration.as_ref()?.discovery.file.as_ref()?;
                let used = [true, file.kube_config.is_some(), false, false];
                let mut finding = self.unused(used, "with discovery by file")?;
                finding.path = path!["joinConfiguration", "discovery", "file"];
                let help = "that file names the cluster, and `tlsBootstrapToken` takes a token";
                Some(finding.help(help))
            }
        }
    }

    /// Facts only fill in what a spec leaves empty, so this empties what the options replace.
    fn clear_overridden(&self, spec: &mut KubeadmConfigSpec) {
        let has_endpoint = self.endpoint.is_some();
        if let Some(cluster) = spec.cluster_configuration.as_mut().filter(|_| has_endpoint) {
            cluster.control_plane_endpoint.clear();
        }
        let Some(api::JoinConfiguration { discovery, .. }) = &mut spec.join_configuration else {
            return;
        };
        let by_token = &mut discovery.bootstrap_token;
        if has_endpoint {
            by_token.api_server_endpoint.clear();
            let kubeconfig = discovery.file.as_mut().and_then(|file| file.kube_config.as_mut());
            kubeconfig.into_iter().for_each(|config| config.cluster.server.clear());
        }
        if self.token.is_some() {
            // Without one of its own, the kubelet uses the token of discovery.
            if discovery.tls_bootstrap_token == by_token.token {
                discovery.tls_bootstrap_token = Default::default();
            }
            by_token.token = Default::default();
        }
        if !self.ca_cert_hashes.is_empty() {
            by_token.ca_cert_hashes.clear();
        }
    }
}

/// Imports the chosen object. `others` are the remaining manifests of all inputs.
pub(super) fn import<'a>(
    mut document: Document<'a>,
    others: &[Manifest<'a>],
    options: &Options,
    is_alone: bool,
) -> Outcome<Imported<'a>> {
    if options.only_rules {
        let mut findings = validate(&document);
        findings.extend(options.unused([false; 4], "without a role or a target"));
        for other in others.iter().filter(|other| options.validates_all() && other.has_spec()) {
            findings.extend(other.claim(validate(&other.document)));
        }
        return findings.conclude(Imported {
            machine: Default::default(),
            locator: document.into(),
            written_for: Default::default(),
        });
    }
    let object = examine(&document)?;
    if options.role == Some(Role::None) {
        manifest::leave_out_kubeadm(&mut document, &object.base);
    }
    let related = RelatedObjects::of(document.root(), others);
    let mut in_related = Findings::new();
    let (read, mut findings) = object.read(&document, |mut spec, findings| {
        let role = options.role.or_else(|| only_role(&spec, object.is_control_plane));
        findings.extend(role.map_or_else(|| Some(needs_role()), |it| options.unused_by(&spec, it)));
        let role = role.unwrap_or(Role::None);
        options.clear_overridden(&mut spec);
        let facts = related.facts(&spec, role, options, &mut in_related);
        let purpose = Purpose { is_standalone: true, is_layer: !is_alone };
        let (machine, origins) = to_machine::convert(&spec, role, &facts, purpose, findings);
        // One of several layers need not pass the rules, which are applied to the merged machine.
        if is_alone {
            to_machine::add_new(findings, &origins, machine.validate());
        }
        (machine, origins, to_machine::written_for(&spec))
    });
    findings.extend(in_related);
    let Some((machine, origins, written_for)) = read else { return Err(findings) };
    let locator = Locator::from(document).tracing(origins.under(&object.base));
    findings.conclude(Imported { machine, locator, written_for })
}

/// The machine of each object that [`import`] only judges by its rules, as far as it can be made without a role, Secrets
/// or facts. It is good for finding mistakes, and not for booting.
pub(super) fn drafts<'m, 'a>(
    chosen: &'m Manifest<'a>,
    others: &'m [Manifest<'a>],
    options: &'m Options,
) -> impl Iterator<Item = (&'m Manifest<'a>, Imported<'a>)> {
    let others = others.iter().filter(|other| options.validates_all() && other.has_spec());
    [chosen].into_iter().chain(others).filter_map(|manifest| {
        let object = examine(&manifest.document).ok()?;
        let (draft, _) = object.read(&manifest.document, |spec, _| {
            let usual = if object.is_control_plane { Role::Init } else { Role::Worker };
            let role = only_role(&spec, object.is_control_plane).unwrap_or(usual);
            let purpose = Purpose { is_standalone: true, is_layer: false };
            let (facts, ignored) = (Facts::default(), &mut Findings::new());
            (
                to_machine::convert(&spec, role, &facts, purpose, ignored),
                to_machine::written_for(&spec),
            )
        });
        let ((machine, origins), written_for) = draft?;
        let locator = Locator::from(manifest.document.clone()).tracing(origins.under(&object.base));
        Some((manifest, Imported { machine, locator, written_for }))
    })
}

/// Under each engine, the infrastructure provider of the machines that the `chosen` object bootstraps, if the
/// `others` tell.
pub(super) fn providers(chosen: &Manifest<'_>, others: &[Manifest<'_>]) -> Vec<(Engine, Provider)> {
    let related = RelatedObjects::of(chosen.root(), others);
    Engine::ALL.into_iter().filter_map(|engine| Some((engine, related.provider(engine)?))).collect()
}

/// What an API server would refuse in one object.
fn validate(document: &Document<'_>) -> Findings {
    examine(document).map_or_else(|errors| errors, |object| object.read(document, |_, _| ()).1)
}

/// The role, if the spec suits only one.
fn only_role(spec: &KubeadmConfigSpec, is_control_plane: bool) -> Option<Role> {
    let can_init = spec.cluster_configuration.is_some() || spec.init_configuration.is_some();
    match (can_init, &spec.join_configuration) {
        (true, None) => Some(Role::Init),
        (false, Some(join)) if is_control_plane || join.control_plane.is_some() => {
            Some(Role::ControlPlane)
        }
        (false, Some(_)) => Some(Role::Worker),
        _ => None,
    }
}

fn needs_role() -> Finding {
    let message = "this does not say what the machine is to become";
    Finding::error(code::NEEDS_ROLE, Path::root(), message)
        .help("choose `init`, `control-plane`, `worker` or `none`, which runs no kubeadm, as its role")
.setting(Setting::Role)
}

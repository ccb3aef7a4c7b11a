//! The facts that the manifests around an object give: its cluster, version, endpoint and Secrets.

use std::collections::{BTreeSet, HashMap};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, InvalidValue, Node, Path, Setting, Value, code, path};

use super::api::KubeadmConfigSpec;
use super::{Endpoint, Facts, KubernetesVersion, Manifest, Options, Role, Secrets, infrastructure};
use crate::Engine;
use crate::target::Provider;

/// The sections of a Secret, and what their values must be. As at an API server, the later one wins.
const SECRET_SECTIONS: [(&str, &str); 2] =
    [("data", "expected base64"), ("stringData", "expected text")];

/// The value at a path such as `metadata.name`.
pub(super) fn at<'n, 'a>(node: &'n Node<'a>, path: &str) -> Option<&'n Node<'a>> {
    path.split('.').try_fold(node, |node, key| node.get(key))
}

pub(super) fn text<'n>(node: &'n Node<'_>, path: &str) -> Option<&'n str> {
    at(node, path)?.as_str().filter(|text| !text.is_empty())
}

fn name<'n>(object: &'n Node<'_>) -> Option<&'n str> {
    text(object, "metadata.name")
}

fn version(object: Option<&Node<'_>>, path: &str) -> Option<KubernetesVersion> {
    text(object?, path)?.parse().ok()
}

fn refers(reference: Option<&Node<'_>>, object: &Node<'_>) -> bool {
    reference.is_some_and(|it| {
        (text(it, "kind"), text(it, "name")) == (text(object, "kind"), name(object))
    })
}

/// The first value, if all the others are equal to it.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}

/// The chosen object, and the other manifests that may tell of its cluster.
pub(super) struct RelatedObjects<'s, 'a> {
    chosen: &'s Node<'a>,
    /// The manifests that may be in the chosen object's namespace.
    others: Vec<&'s Manifest<'a>>,
}

impl<'s, 'a> RelatedObjects<'s, 'a> {
    pub(super) fn of(chosen: &'s Node<'a>, others: &'s [Manifest<'a>]) -> Self {
        let namespace = |object| text(object, "metadata.namespace");
        let is_near = |other: &&'s Manifest<'a>| {
            namespace(chosen).zip(namespace(other.root())).is_none_or(|(a, b)| a == b)
        };
        Self { chosen, others: others.iter().filter(is_near).collect() }
    }

    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &'s Manifest<'a>> {
        self.others.iter().copied().filter(move |it| text(it.root(), "kind") == Some(kind))
    }

    /// The specs of the Machines that the object bootstraps.
    fn machines(&self) -> impl Iterator<Item = &'s Node<'a>> {
        let objects = self.others.iter().map(|it| it.root());
        let specs = objects.filter_map(|it| at(it, "spec.template.spec").or(it.get("spec")));
        specs.filter(|spec| refers(at(spec, "bootstrap.configRef"), self.chosen))
    }

    /// The provider of the infrastructure that the object's machines refer to. Where nothing refers to any, as in
    /// a ClusterClass, it is the one that all infrastructure among the manifests has.
    pub(super) fn provider(&self, engine: Engine) -> Option<Provider> {
        const OF_CONTROL_PLANE: [&str; 3] = [
            "spec.machineTemplate.spec.infrastructureRef",
            "spec.machineTemplate.infrastructureRef",
            "spec.infrastructureTemplate",
        ];
        let own = OF_CONTROL_PLANE.iter().filter_map(|path| at(self.chosen, path));
        let of_machines = self.machines().filter_map(|spec| spec.get("infrastructureRef"));
        let references: Vec<_> = own.chain(of_machines).collect();
        let mut objects: Vec<_> = self.others.iter().map(|it| it.root()).collect();
        if !references.is_empty() {
            let by_name: HashMap<_, _> =
                objects.iter().map(|&it| ((text(it, "kind"), name(it)), it)).collect();
            let object = |it| by_name.get(&(text(it, "kind"), text(it, "name"))).copied();
            objects = references.into_iter().map(|it| object(it).unwrap_or(it)).collect();
        }
        agreed(objects.into_iter().filter_map(|it| infrastructure::of_object(it, engine)))
    }

    fn cluster_name(&self) -> Option<&'s str> {
        let clusters = || self.of_kind("Cluster").map(|it| it.root());
        let label = || at(self.chosen, "metadata.labels")?.get("cluster.x-k8s.io/cluster-name");
        let is_its_cluster = |it: &&Node<'_>| refers(at(it, "spec.controlPlaneRef"), self.chosen);
        agreed(self.machines().filter_map(|spec| text(spec, "clusterName")))
            .or_else(|| name(clusters().find(is_its_cluster)?))
            .or_else(|| label()?.as_str())
            .or_else(|| agreed(clusters().filter_map(name)))
    }

    /// The `NAME` of the only Secret `NAME-ca` with a key. One that the spec puts in a file is another CA.
    fn cluster_name_by_ca(&self, spec: &KubeadmConfigSpec) -> Option<&'s str> {
        let has_key = |secret: &&Node<'_>| {
            SECRET_SECTIONS
                .iter()
                .any(|(key, _)| secret.find(path![*key, "tls.key"].segments()).is_some())
        };
        let secrets = self.of_kind("Secret").map(|it| it.root()).filter(has_key);
        let in_files = spec.secret_names(Role::None, "");
        let names =
            secrets.filter_map(name).filter(|name| in_files.iter().all(|other| other != name));
        agreed(names.filter_map(|name| name.strip_suffix("-ca")))
    }

    /// Findings about other manifests go to `findings`, with their file and line.
    pub(super) fn facts(
        &self,
        spec: &KubeadmConfigSpec,
        role: Role,
        options: &Options,
        findings: &mut Findings,
    ) -> Facts {
        let own_name = spec.cluster_configuration.as_ref().map(|it| it.cluster_name.as_str());
        let cluster_name = self.cluster_name().or(own_name.filter(|name| !name.is_empty()));
        let cluster_name = cluster_name.or_else(|| self.cluster_name_by_ca(spec));
        let mut facts = Facts {
            cluster_name: cluster_name.unwrap_or_default().into(),
            token: options.token.clone(),
            ca_cert_hashes: options.ca_cert_hashes.clone(),
            endpoint: options.endpoint.clone(),
            ..Facts::default()
        };
        let cluster = self.of_kind("Cluster").find(|it| name(it.root()) == cluster_name);
        let part = |reference| {
            let reference = at(cluster?.root(), reference);
            self.others.iter().copied().find(|it| refers(reference, it.root()))
        };
        let control_plane = part("spec.controlPlaneRef").map(|it| it.root());
        let of_cluster = version(control_plane, "spec.version")
            .or(version(cluster.map(Manifest::root), "spec.topology.version"));
        facts.kubernetes_version = (options.kubernetes_version.clone())
            .or_else(|| self.machine_version(of_cluster.as_ref(), role, findings));
        facts.control_plane_version = of_cluster.or(facts.kubernetes_version.clone());
        if let Some(cluster) = cluster.filter(|_| role == Role::Init) {
            network(cluster, &mut facts, findings);
        }
        if role != Role::None && facts.endpoint.is_none() {
            let mut holders = [cluster, part("spec.infrastructureRef")].into_iter().flatten();
            let own = "spec.kubeadmConfigSpec.clusterConfiguration.controlPlaneEndpoint";
            facts.endpoint = holders
                .find_map(|holder| endpoint(holder, findings))
                .or_else(|| Endpoint::with_default_port(text(control_plane?, own)?).ok());
        }
        facts.secrets = self.secrets(&spec.secret_names(role, &facts.cluster_name), findings);
        self.warn_of_patches(findings);
        facts
    }

    fn secrets(&self, needed: &BTreeSet<String>, findings: &mut Findings) -> Secrets {
        let (mut secrets, mut namespaces) = (Secrets::default(), HashMap::new());
        for secret in self.of_kind("Secret") {
            let Some(name) = name(secret.root()).filter(|it| needed.contains(*it)) else {
                continue;
            };
            if let Some(namespace) = text(secret.root(), "metadata.namespace")
                && namespaces.insert(name, namespace).is_some_and(|other| other != namespace)
            {
                let message = "another namespace has a Secret of this name";
                let finding = Finding::error(code::DUPLICATE, path!["metadata", "name"], message);
                let help = "give the kubeadm configuration a `namespace`";
                findings.extend(secret.locate(finding.help(help)));
            }
            read_secret(name, secret, &mut secrets, findings);
        }
        secrets
    }

    /// The version of the object's Machines. If they name none, it is its own or else the cluster's.
    fn machine_version(
        &self,
        of_cluster: Option<&KubernetesVersion>,
        role: Role,
        findings: &mut Findings,
    ) -> Option<KubernetesVersion> {
        let texts: Vec<_> = self.machines().filter_map(|spec| text(spec, "version")).collect();
        if texts.is_empty() {
            return version(Some(self.chosen), "spec.version").or(of_cluster.cloned());
        }
        // A mistyped version must not give way to another one.
        let error = texts.iter().find_map(|text| text.parse::<KubernetesVersion>().err());
        if let Some(error) = error.filter(|_| role != Role::None) {
            let message = format!("in the `version` of this object's Machine: {error}");
            findings.push(invalid(Path::root(), message));
        }
        agreed(texts.into_iter())?.parse().ok()
    }

    /// A ClusterClass changes its templates before any machine sees them.
    fn warn_of_patches(&self, findings: &mut Findings) {
        for class in self.of_kind("ClusterClass") {
            let patches = at(class.root(), "spec.patches").map_or(&[][..], Node::items);
            let may_apply = |patch: &Node<'_>| {
                let kind = text(self.chosen, "kind");
                let definitions = patch.get("definitions").map_or(&[][..], Node::items);
                patch.get("external").is_some()
                    || definitions.iter().any(|it| text(it, "selector.kind") == kind)
            };
            if let Some(index) = patches.iter().position(may_apply) {
                let message = "the patches of a ClusterClass are not applied to its templates";
                let at = path!["spec", "patches", index];
                let finding = Finding::warning(code::DIFFERS_FROM_UPSTREAM, at, message);
                let help = "give those that you need as patches";
                findings.extend(class.locate(finding.help(help).setting(Setting::Patch)));
            }
        }
    }
}

fn invalid(at: Path, why: impl ToString) -> Finding {
    Finding::error(code::INVALID_VALUE, at, why.to_string())
}

fn network(cluster: &Manifest<'_>, facts: &mut Facts, findings: &mut Findings) {
    let Some(network) = at(cluster.root(), "spec.clusterNetwork") else { return };
    facts.service_domain = text(network, "serviceDomain").unwrap_or_default().into();
    for (key, ranges) in [("pods", &mut facts.pod_cidrs), ("services", &mut facts.service_cidrs)] {
        let Some(blocks) = network.get(key).and_then(|it| it.get("cidrBlocks")) else { continue };
        let texts: Option<Vec<_>> =
            blocks.items().iter().map(|it| it.as_str().map(String::from)).collect();
        match texts.filter(|_| matches!(blocks.value, Value::List(_) | Value::Null)) {
            Some(texts) => *ranges = texts,
            None => {
                let at = path!["spec", "clusterNetwork", key, "cidrBlocks"];
                findings.extend(cluster.locate(invalid(at, "expected a list of address ranges")));
            }
        }
    }
}

/// The `controlPlaneEndpoint`, which is empty until a provider has made the load balancer.
fn endpoint(holder: &Manifest<'_>, findings: &mut Findings) -> Option<Endpoint> {
    let given = at(holder.root(), "spec.controlPlaneEndpoint")?;
    let (host, port) = (text(given, "host")?, given.get("port")?.key_text());
    let endpoint = match port.parse() {
        Ok(0) => return None,
        Ok(port) => Endpoint::from_parts(host, port),
        Err(_) => Err(InvalidValue::new("expected a `port` from 1 to 65535")),
    };
    let at = path!["spec", "controlPlaneEndpoint"];
    endpoint.map_err(|error| findings.extend(holder.locate(invalid(at, error)))).ok()
}

fn read_secret(name: &str, secret: &Manifest<'_>, secrets: &mut Secrets, findings: &mut Findings) {
    for (section, expected) in SECRET_SECTIONS {
        let entries = secret.root().get(section).map_or(&[][..], Node::entries);
        let decoded = entries.iter().map(|(key, value)| {
            let key = key.key_text().into_owned();
            let bytes =
                value.as_str().or(value.is_null().then_some("")).and_then(|text| match section {
                    "data" => STANDARD.decode(text.replace(['\r', '\n'], "")).ok(),
                    _ => Some(text.into()),
                });
            if bytes.is_none() {
                findings.extend(secret.locate(invalid(path![section, key.clone()], expected)));
            }
            (key, bytes.unwrap_or_default())
        });
        secrets.insert(name, decoded);
    }
}

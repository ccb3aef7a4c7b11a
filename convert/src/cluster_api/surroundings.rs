//! The facts that the manifests around an object give: its cluster, version, endpoint and Secrets.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, InvalidValue, Node, Path, Value, code, path};

use super::api::KubeadmConfigSpec;
use super::{Endpoint, Facts, KubernetesVersion, Manifest, Options, Role, Secrets};

/// The value at a path with dots.
fn at<'n, 'a>(node: &'n Node<'a>, path: &str) -> Option<&'n Node<'a>> {
    path.split('.').try_fold(node, |node, key| node.get(key))
}

fn text<'n>(node: &'n Node<'_>, path: &str) -> Option<&'n str> {
    at(node, path)?.as_str().filter(|text| !text.is_empty())
}

fn name<'n>(object: &'n Node<'_>) -> Option<&'n str> {
    text(object, "metadata.name")
}

fn refers(reference: Option<&Node<'_>>, object: &Node<'_>) -> bool {
    reference.is_some_and(|it| {
        (text(it, "kind"), text(it, "name")) == (text(object, "kind"), name(object))
    })
}

/// The one value that all agree on.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|other| other == *first))
}

pub(super) struct Surroundings<'s, 'a> {
    chosen: &'s Node<'a>,
    /// Those that may be in its namespace.
    others: Vec<&'s Manifest<'a>>,
}

impl<'s, 'a> Surroundings<'s, 'a> {
    pub(super) fn of(chosen: &'s Node<'a>, others: &'s [Manifest<'a>]) -> Self {
        let namespace = |object| text(object, "metadata.namespace");
        let is_near = |other: &&'s Manifest<'a>| {
            namespace(chosen).zip(namespace(other.document.root())).is_none_or(|(a, b)| a == b)
        };
        Self { chosen, others: others.iter().filter(is_near).collect() }
    }

    fn objects(&self) -> impl Iterator<Item = &'s Node<'a>> {
        self.others.iter().map(|other| other.document.root())
    }

    fn of_kind(&self, kind: &str) -> impl Iterator<Item = &'s Manifest<'a>> {
        self.others.iter().copied().filter(move |it| text(it.document.root(), "kind") == Some(kind))
    }

    /// The specs of the Machines that the object bootstraps.
    fn machines(&self) -> impl Iterator<Item = &'s Node<'a>> {
        let specs = self.objects().filter_map(|it| at(it, "spec.template.spec").or(it.get("spec")));
        specs.filter(|spec| refers(at(spec, "bootstrap.configRef"), self.chosen))
    }

    fn cluster_name(&self) -> Option<&'s str> {
        let clusters = || self.of_kind("Cluster").map(|it| it.document.root());
        let label = || at(self.chosen, "metadata.labels")?.get("cluster.x-k8s.io/cluster-name");
        let is_its_cluster = |it: &&Node<'_>| refers(at(it, "spec.controlPlaneRef"), self.chosen);
        agreed(self.machines().filter_map(|spec| text(spec, "clusterName")))
            .or_else(|| name(clusters().find(is_its_cluster)?))
            .or_else(|| label()?.as_str())
            .or_else(|| agreed(clusters().filter_map(name)))
    }

    /// The name that the only CA among the Secrets implies. One that the spec puts in a file is some other CA.
    fn cluster_name_by_ca(&self, spec: &KubeadmConfigSpec) -> Option<&'s str> {
        let has_key = |secret: &&Node<'_>| {
            ["data", "stringData"]
                .iter()
                .any(|it| secret.get(it).is_some_and(|it| it.get("tls.key").is_some()))
        };
        let secrets = self.of_kind("Secret").map(|it| it.document.root()).filter(has_key);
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
        let cluster = self.of_kind("Cluster").find(|it| name(it.document.root()) == cluster_name);
        let part = |reference| {
            let reference = at(cluster?.document.root(), reference);
            self.others.iter().copied().find(|it| refers(reference, it.document.root()))
        };
        let control_plane = part("spec.controlPlaneRef").map(|it| it.document.root());
        self.versions(cluster.map(|it| it.document.root()), control_plane, options, &mut facts);
        if role != Role::None && options.kubernetes_version.is_none() {
            self.check_versions(findings);
        }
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
        let needed: HashSet<_> = spec.secret_names(role, &facts.cluster_name).into_iter().collect();
        let mut namespaces = HashMap::new();
        for secret in self.of_kind("Secret") {
            if let Some(name) = name(secret.document.root()).filter(|name| needed.contains(*name)) {
                let namespace = text(secret.document.root(), "metadata.namespace");
                if namespace.is_some_and(|own| {
                    namespaces.insert(name, own).is_some_and(|other| other != own)
                }) {
                    let finding = Finding::error(
                        code::DUPLICATE,
                        path!["metadata", "name"],
                        "another namespace has a Secret of this name",
                    );
                    report(
                        secret,
                        finding.help("give the kubeadm configuration a `namespace`"),
                        findings,
                    );
                }
                read_secret(name, secret, &mut facts.secrets, findings);
            }
        }
        self.warn_of_patches(findings);
        facts
    }

    fn versions(
        &self,
        cluster: Option<&Node<'_>>,
        control_plane: Option<&Node<'_>>,
        options: &Options,
        facts: &mut Facts,
    ) {
        let version = |node: Option<&Node<'_>>, path| -> Option<KubernetesVersion> {
            text(node?, path)?.parse().ok()
        };
        let of_cluster =
            version(control_plane, "spec.version").or(version(cluster, "spec.topology.version"));
        let mut of_machines = self.machines().filter_map(|spec| text(spec, "version")).peekable();
        let found = match of_machines.peek() {
            Some(_) => agreed(of_machines).and_then(|text| text.parse().ok()),
            None => version(Some(self.chosen), "spec.version").or(of_cluster.clone()),
        };
        facts.kubernetes_version = options.kubernetes_version.clone().or(found);
        facts.control_plane_version = of_cluster.or(facts.kubernetes_version.clone());
    }

    /// A Machine's mistyped version must not give way to another one.
    fn check_versions(&self, findings: &mut Findings) {
        let versions = self.machines().filter_map(|spec| text(spec, "version"));
        if let Some(error) =
            versions.filter_map(|text| text.parse::<KubernetesVersion>().err()).next()
        {
            findings.push(invalid(
                Path::root(),
                format!("in the `version` of this object's Machine: {error}"),
            ));
        }
    }

    /// A ClusterClass changes its templates before any machine sees them.
    fn warn_of_patches(&self, findings: &mut Findings) {
        for class in self.of_kind("ClusterClass") {
            let patches = at(class.document.root(), "spec.patches").map_or(&[][..], Node::items);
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
                report(class, finding.help("give those that you need with `--patch`"), findings);
            }
        }
    }
}

fn report(manifest: &Manifest<'_>, finding: Finding, findings: &mut Findings) {
    findings.extend(manifest.locate(finding));
}

fn invalid(at: Path, why: impl ToString) -> Finding {
    Finding::error(code::INVALID_VALUE, at, why.to_string())
}

fn network(cluster: &Manifest<'_>, facts: &mut Facts, findings: &mut Findings) {
    let Some(network) = at(cluster.document.root(), "spec.clusterNetwork") else { return };
    facts.service_domain = text(network, "serviceDomain").unwrap_or_default().into();
    for (key, ranges) in [("pods", &mut facts.pod_cidrs), ("services", &mut facts.service_cidrs)] {
        let Some(blocks) = network.get(key).and_then(|it| it.get("cidrBlocks")) else { continue };
        let texts: Option<Vec<_>> =
            blocks.items().iter().map(|it| it.as_str().map(String::from)).collect();
        match texts.filter(|_| matches!(blocks.value, Value::List(_) | Value::Null)) {
            Some(texts) => *ranges = texts,
            None => {
                let at = path!["spec", "clusterNetwork", key, "cidrBlocks"];
                report(cluster, invalid(at, "expected a list of address ranges"), findings);
            }
        }
    }
}

/// The `controlPlaneEndpoint`, which is empty until a provider has made the load balancer.
fn endpoint(holder: &Manifest<'_>, findings: &mut Findings) -> Option<Endpoint> {
    let given = at(holder.document.root(), "spec.controlPlaneEndpoint")?;
    let (host, port) = (text(given, "host")?, given.get("port")?.key_text());
    let endpoint = match port.parse() {
        Ok(0) => return None,
        Ok(port) => Endpoint::from_parts(host, port),
        Err(_) => Err(InvalidValue::new("expected a `port` from 1 to 65535")),
    };
    let at = path!["spec", "controlPlaneEndpoint"];
    endpoint.map_err(|error| report(holder, invalid(at, error), findings)).ok()
}

fn read_secret(name: &str, secret: &Manifest<'_>, secrets: &mut Secrets, findings: &mut Findings) {
    // As at an API server, `stringData` wins.
    for (section, expected) in [("data", "expected base64"), ("stringData", "expected text")] {
        let entries = secret.document.root().get(section).map_or(&[][..], Node::entries);
        let decoded = entries.iter().map(|(key, value)| {
            let key = key.key_text().into_owned();
            let bytes =
                value.as_str().or(value.is_null().then_some("")).and_then(|text| match section {
                    "data" => STANDARD.decode(text.replace(['\r', '\n'], "")).ok(),
                    _ => Some(text.into()),
                });
            if bytes.is_none() {
                report(secret, invalid(path![section, key.clone()], expected), findings);
            }
            (key, bytes.unwrap_or_default())
        });
        secrets.insert(name, decoded);
    }
}

//! Refusing fields that the manifest's API version does not have. Our types read those of every version.

use bootstrap_document::{Document, Finding, Node, Path, Value, code};

use super::api::ApiVersion;
use super::manifest::Object;

/// What v1beta2 took away, and what to do instead. `*` is every item of a list.
const UNTIL_V1BETA1: [(&str, &str); 15] = [
    ("clusterConfiguration.networking", "give it in the Cluster's `clusterNetwork`"),
    ("clusterConfiguration.kubernetesVersion", "give it as the Machine's `version`"),
    ("clusterConfiguration.clusterName", "leave it out; the Cluster's name is used"),
    (
        "clusterConfiguration.apiServer.timeoutForControlPlane",
        "use `timeouts.controlPlaneComponentHealthCheckSeconds`",
    ),
    ("joinConfiguration.discovery.timeout", "use `timeouts.tlsBootstrapSeconds`"),
    ("initConfiguration.bootstrapTokens.*.ttl", "use `ttlSeconds`"),
    ("clusterConfiguration.useHyperKubeImage", LEAVE_OUT),
    ("clusterConfiguration.dns.type", LEAVE_OUT),
    ("clusterConfiguration.apiVersion", LEAVE_OUT),
    ("clusterConfiguration.kind", LEAVE_OUT),
    ("initConfiguration.apiVersion", LEAVE_OUT),
    ("initConfiguration.kind", LEAVE_OUT),
    ("joinConfiguration.apiVersion", LEAVE_OUT),
    ("joinConfiguration.kind", LEAVE_OUT),
    ("useExperimentalRetryJoin", LEAVE_OUT),
];
const LEAVE_OUT: &str = "leave it out";

/// What v1beta2 added, and what to use before it.
const SINCE_V1BETA2: [(&str, &str); 3] = [
    ("initConfiguration.timeouts", "use `apiServer.timeoutForControlPlane`"),
    ("joinConfiguration.timeouts", "use `discovery.timeout`"),
    ("initConfiguration.bootstrapTokens.*.ttlSeconds", "use `ttl`"),
];

/// What v1beta2 turned from a mapping into a list.
const OPTIONS: [&str; 6] = [
    "clusterConfiguration.apiServer.extraArgs",
    "clusterConfiguration.controllerManager.extraArgs",
    "clusterConfiguration.scheduler.extraArgs",
    "clusterConfiguration.etcd.local.extraArgs",
    "initConfiguration.nodeRegistration.kubeletExtraArgs",
    "joinConfiguration.nodeRegistration.kubeletExtraArgs",
];

/// What an API server would refuse for the sake of the object's version.
pub(super) fn check(document: &Document<'_>, object: &Object) -> Vec<Finding> {
    let Object { base, version, .. } = object;
    let Some(spec) = document.root().find(base.segments()) else { return Vec::new() };
    let is_new = *version >= ApiVersion::V1Beta2;
    let mut findings = Vec::new();
    for (pattern, help) in if is_new { &UNTIL_V1BETA1[..] } else { &SINCE_V1BETA2 } {
        for (at, _) in matching(spec, base.clone(), pattern) {
            let message = format!("{version} has no such key");
            findings.push(Finding::error(code::UNKNOWN_KEY, at, message).help(*help));
        }
    }
    for (at, node) in OPTIONS.into_iter().flat_map(|it| matching(spec, base.clone(), it)) {
        let expected = match node.value {
            Value::Map(_) if is_new => "a list of entries with `name` and `value`",
            Value::List(_) if !is_new => "a mapping from names to values",
            _ => continue,
        };
        findings.push(Finding::error(code::WRONG_TYPE, at, format!("{version} takes {expected}")));
    }
    findings
}

/// The values below `node` that `pattern` names and that are not null, each with its path.
fn matching<'n>(node: &'n Node<'n>, at: Path, pattern: &'static str) -> Vec<(Path, &'n Node<'n>)> {
    match pattern.split_once('.').unwrap_or((pattern, "")) {
        ("", _) => Vec::from_iter((!node.is_null()).then_some((at, node))),
        ("*", rest) => {
            let items = node.items().iter().enumerate();
            items.flat_map(|(index, item)| matching(item, at.clone().join(index), rest)).collect()
        }
        (key, rest) => node.get(key).map_or(Vec::new(), |it| matching(it, at.join(key), rest)),
    }
}

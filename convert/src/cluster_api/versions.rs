//! Fields that one form reads, and that the manifest's own version does not have.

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

/// What it added.
const SINCE_V1BETA2: [(&str, &str); 3] = [
    ("initConfiguration.timeouts", "use `apiServer.timeoutForControlPlane`"),
    ("joinConfiguration.timeouts", "use `discovery.timeout`"),
    ("initConfiguration.bootstrapTokens.*.ttlSeconds", "use `ttl`"),
];

/// What it turned from a mapping into a list.
const OPTIONS: [&str; 6] = [
    "clusterConfiguration.apiServer.extraArgs",
    "clusterConfiguration.controllerManager.extraArgs",
    "clusterConfiguration.scheduler.extraArgs",
    "clusterConfiguration.etcd.local.extraArgs",
    "initConfiguration.nodeRegistration.kubeletExtraArgs",
    "joinConfiguration.nodeRegistration.kubeletExtraArgs",
];

/// What an API server would refuse for the sake of the object's version.
pub(super) fn check(
    document: &Document<'_>,
    Object { base, version, .. }: &Object,
) -> Vec<Finding> {
    let Some(spec) = document.root().find(base.segments()) else { return Vec::new() };
    let is_new = *version >= ApiVersion::V1Beta2;
    let mut findings = Vec::new();
    for (pattern, help) in if is_new { &UNTIL_V1BETA1[..] } else { &SINCE_V1BETA2 } {
        visit(spec, pattern, base, &mut |at, _| {
            let message = format!("{version} has no such key");
            findings.push(Finding::error(code::UNKNOWN_KEY, at, message).help(*help));
        });
    }
    for pattern in OPTIONS {
        visit(spec, pattern, base, &mut |at, node| {
            let expected = match node.value {
                Value::Map(_) if is_new => "a list of entries with `name` and `value`",
                Value::List(_) if !is_new => "a mapping from names to values",
                _ => return,
            };
            findings.push(Finding::error(
                code::WRONG_TYPE,
                at,
                format!("{version} takes {expected}"),
            ));
        });
    }
    findings
}

fn visit(
    node: &Node<'_>,
    pattern: &'static str,
    at: &Path,
    found: &mut dyn FnMut(Path, &Node<'_>),
) {
    match pattern.split_once('.').unwrap_or((pattern, "")) {
        ("", _) if node.is_null() => {}
        ("", _) => found(at.clone(), node),
        ("*", rest) => {
            for (index, item) in node.items().iter().enumerate() {
                visit(item, rest, &at.clone().join(index), found);
            }
        }
        (key, rest) => {
            if let Some(child) = node.get(key) {
                visit(child, rest, &at.clone().join(key), found);
            }
        }
    }
}

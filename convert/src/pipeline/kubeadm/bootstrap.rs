//! One step of a provider: from an object and its cluster's facts to a Secret and a status.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::{Finding, Findings, code, path};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::cluster_api::api::{
    Condition, ConditionStatus, Format, GROUP, KubeadmConfig, ObjectMeta, OwnerReference, Status,
};
use crate::cluster_api::to_machine::{self, Purpose};
use crate::cluster_api::{Facts, Role};
use crate::pipeline::render::{Linted, as_severe_as_due, conclude, render_and_lint};
use crate::{Engine, Target, UserData};

/// Codes of findings about what the caller has yet to supply, so that a later try may succeed.
const NOT_YET: [&str; 6] = [
    code::MISSING_SECRET,
    code::MISSING_CERTIFICATE,
    code::NEEDS_CA,
    code::NEEDS_ENDPOINT,
    code::NEEDS_TOKEN,
    code::NEEDS_VERSION,
];
const ABOUT_CERTIFICATES: [&str; 3] =
    [code::MISSING_CERTIFICATE, code::INVALID_CERTIFICATE, code::NEEDS_CA];
/// The most that a condition's message may hold in every version.
const LONGEST_MESSAGE: usize = 10_240;

/// What a provider is to do about one `KubeadmConfig`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bootstrap {
    /// The Secret to create, unless there are errors.
    pub secret: Option<BootstrapSecret>,
    /// The status to report once that is done. [`OlderStatus`](super::api::OlderStatus) is made from it.
    pub status: Status,
    /// Every error and warning, with its path in the object.
    pub findings: Findings,
}

/// The Secret that an infrastructure provider reads. It is written as a whole `v1` Secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BootstrapSecret {
    /// The object's name and namespace, the cluster's label, and the object as its owner.
    pub metadata: ObjectMeta,
    /// Its `value`.
    pub value: UserData,
    /// Its `format`: that of `value`, whatever the spec was written for.
    pub format: Format,
}

impl Serialize for BootstrapSecret {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": self.metadata,
            "type": "cluster.x-k8s.io/secret",
            "data": {
                "format": STANDARD.encode(self.format.to_string()),
                "value": STANDARD.encode(self.value.as_bytes()),
            },
        });
        secret.serialize(to)
    }
}

/// Renders `config` for a machine of `role`, and says how it went.
///
/// `now` is the time in RFC 3339's form, for conditions that change. A failure that only waits for
/// a Secret or a fact sets the conditions; any other also sets the failure's reason and message.
///
/// The data is for the target's [provider](field@Target::provider), or else the usual one of its platform.
///
/// `examples/reconcile.rs` shows it in a reconcile step.
pub fn bootstrap(
    config: &KubeadmConfig,
    role: Role,
    facts: &Facts,
    target: &Target,
    now: &str,
) -> Bootstrap {
    let mut findings = config.spec.validate(config.read_from);
    let purpose = Purpose { is_standalone: false, is_layer: false };
    let (machine, origins) = to_machine::convert(&config.spec, role, facts, purpose, &mut findings);
    let (mut found, target) = (Findings::new(), target.clone().bootstrap_data());
    let written_for = to_machine::written_for(&config.spec);
    let Linted { rendered, mistakes } =
        render_and_lint(&machine, &target, machine.validate(), written_for);
    let user_data = found.absorb(rendered);
    to_machine::add_new(&mut findings, &origins, found);
    let in_object = |finding: Finding| finding.under(&path!["spec"]);
    let mistakes =
        mistakes.map(|it| in_object(origins.trace(as_severe_as_due(it, written_for, &target))));
    let outcome = findings.map(in_object).conclude_some(user_data);
    let mut findings = Findings::new();
    let user_data = findings.absorb(conclude(outcome, mistakes, &target.policy));
    let secret = user_data.map(|it| secret(config, facts, it));
    Bootstrap { secret, status: status(config, &findings, now), findings }
}

fn secret(config: &KubeadmConfig, facts: &Facts, value: UserData) -> BootstrapSecret {
    let ObjectMeta { name, namespace, uid, .. } = config.metadata.clone();
    let owner = OwnerReference {
        api_version: format!("{GROUP}/{}", config.read_from),
        kind: "KubeadmConfig".into(),
        name: name.clone(),
        uid,
        controller: true,
        block_owner_deletion: true,
    };
    let metadata = ObjectMeta {
        name,
        namespace,
        labels: [("cluster.x-k8s.io/cluster-name".into(), facts.cluster_name.clone())].into(),
        // An object that no API server has seen can own nothing.
        owner_references: Vec::from_iter((!owner.uid.is_empty()).then_some(owner)),
        ..ObjectMeta::default()
    };
    let format = match value.engine() {
        Engine::Ignition => Format::Ignition,
        Engine::CloudInit => Format::CloudConfig,
    };
    BootstrapSecret { metadata, value, format }
}

fn status(config: &KubeadmConfig, findings: &Findings, now: &str) -> Status {
    let errors = || findings.iter().filter(|finding| finding.is_error());
    let message = |codes: Option<&[&str]>| {
        let chosen = errors().filter(|it| codes.is_none_or(|codes| codes.contains(&it.code)));
        chosen.cloned().collect::<Findings>().summary(LONGEST_MESSAGE)
    };
    let any = message(None);
    let of_certificates = message(Some(&ABOUT_CERTIFICATES));
    let is_final = errors().any(|finding| !NOT_YET.contains(&finding.code));

    let mut status = config.status.clone();
    status.observed_generation = config.metadata.generation;
    // Once a Machine has been told of its data, Cluster API's contract does not take that back.
    if any.is_empty() {
        status.initialization.data_secret_created = true;
        status.data_secret_name.clone_from(&config.metadata.name);
    }
    let older = &mut status.deprecated.v1beta1;
    (older.failure_reason, older.failure_message) = match is_final {
        true => ("InvalidConfiguration".into(), any.clone()),
        false => Default::default(),
    };
    for (kind, message, reason, older_reason) in [
        ("Ready", &any, "Ready", "DataSecretGenerationFailed"),
        ("DataSecretAvailable", &any, "Available", "DataSecretGenerationFailed"),
        ("CertificatesAvailable", &of_certificates, "Available", "CertificatesCorrupted"),
    ] {
        let holds = message.is_empty();
        let mut condition = Condition {
            kind: kind.into(),
            status: if holds { ConditionStatus::True } else { ConditionStatus::False },
            last_transition_time: now.into(),
            ..Condition::default()
        };
        let mut in_older_form = condition.clone();
        if !holds {
            in_older_form.severity = if is_final { "Error" } else { "Warning" }.into();
            in_older_form.reason = older_reason.into();
            in_older_form.message = Some(message.clone());
        }
        set(&mut older.conditions, in_older_form);
        condition.reason = if holds { reason.into() } else { format!("Not{reason}") };
        condition.message = Some(message.clone());
        condition.observed_generation = config.metadata.generation;
        set(&mut status.conditions, condition);
    }
    status
}

/// Replaces the condition of that kind, whose time stays unless its status changes.
fn set(conditions: &mut Vec<Condition>, mut new: Condition) {
    let Some(old) = conditions.iter_mut().find(|old| old.kind == new.kind) else {
        return conditions.push(new);
    };
    if old.status == new.status {
        new.last_transition_time = std::mem::take(&mut old.last_transition_time);
    }
    *old = new;
}

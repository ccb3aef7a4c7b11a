//! What a provider reports about a `KubeadmConfig`.

use serde::{Deserialize, Serialize};

use super::Sensitive;
use super::record::records;

records! {
    /// What a provider reports, in v1beta2's form.
    pub struct Status {
        /// `Ready`, `DataSecretAvailable` and `CertificatesAvailable`.
        conditions: Vec<Condition>,
        /// What the Machine waits for.
        initialization: Initialization,
        /// The Secret that holds the bootstrap data.
        data_secret_name: String,
        /// The generation of the object that this is about.
        observed_generation: i64,
        /// What only older versions have.
        deprecated: DeprecatedStatus,
    }

    /// What a Machine waits for.
    pub struct Initialization {
        /// Whether the Secret with the bootstrap data exists.
        data_secret_created: bool,
    }

    /// What only older versions have.
    pub struct DeprecatedStatus {
        /// That of v1beta1.
        v1beta1: V1Beta1Remains,
    }

    /// What v1beta2 keeps of v1beta1's status.
    pub struct V1Beta1Remains {
        /// The conditions in their older form.
        conditions: Vec<Condition>,
        /// One word for a failure that trying again cannot mend.
        failure_reason: String,
        /// That failure, for people.
        failure_message: String,
    }

    /// One thing that is or is not so.
    pub struct Condition {
        /// When `status` last changed, in RFC 3339's form.
        last_transition_time: String,
        /// One word for why.
        reason: String,
        /// In v1beta2's form: the generation of the object that this is about.
        observed_generation: i64,
        /// In the older form: `Error`, `Warning` or `Info`, if `status` is false.
        severity: String,
        /// Why, for people. v1beta2 requires it, even if it is empty.
        message: Option<String>,
    } required {
        /// Which thing.
        #[serde(rename = "type")]
        kind: String,
        /// Whether it is so.
        status: ConditionStatus,
    }

    /// What a provider reports, in the form of v1alpha2 to v1beta1. It converts to and from [`Status`].
    pub struct OlderStatus {
        /// Whether the bootstrap data exists.
        ready: bool,
        /// The Secret that holds it. From v1alpha3.
        data_secret_name: String,
        /// The data itself, in base64. Up to v1alpha3; [`Status`] has no place for it.
        bootstrap_data: Sensitive,
        /// One word for a failure that trying again cannot mend. v1alpha2 calls it `errorReason`.
        #[serde(alias = "errorReason")]
        failure_reason: String,
        /// That failure, for people. v1alpha2 calls it `errorMessage`.
        #[serde(alias = "errorMessage")]
        failure_message: String,
        /// The generation of the object that this is about.
        observed_generation: i64,
        /// The conditions in their older form.
        conditions: Vec<Condition>,
        /// What v1beta1 has of v1beta2's status.
        v1beta2: V1Beta2Preview,
    }

    /// What v1beta1 has of v1beta2's status.
    pub struct V1Beta2Preview {
        /// The conditions in their newer form.
        conditions: Vec<Condition>,
    }
}

/// Whether a condition holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConditionStatus {
    /// It does.
    True,
    /// It does not.
    False,
    /// That is not known.
    #[default]
    Unknown,
}

impl From<OlderStatus> for Status {
    fn from(older: OlderStatus) -> Self {
        let OlderStatus { conditions, failure_reason, failure_message, .. } = older;
        Self {
            conditions: older.v1beta2.conditions,
            initialization: Initialization { data_secret_created: older.ready },
            data_secret_name: older.data_secret_name,
            observed_generation: older.observed_generation,
            deprecated: DeprecatedStatus {
                v1beta1: V1Beta1Remains { conditions, failure_reason, failure_message },
            },
        }
    }
}

impl From<Status> for OlderStatus {
    fn from(status: Status) -> Self {
        let V1Beta1Remains { conditions, failure_reason, failure_message } =
            status.deprecated.v1beta1;
        Self {
            ready: status.initialization.data_secret_created,
            data_secret_name: status.data_secret_name,
            bootstrap_data: Sensitive::default(),
            failure_reason,
            failure_message,
            observed_generation: status.observed_generation,
            conditions,
            v1beta2: V1Beta2Preview { conditions: status.conditions },
        }
    }
}

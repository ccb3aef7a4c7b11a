//! Whole objects, as an API server hands them out.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::record::{is_default, records};
use super::{KubeadmConfigSpec, OlderStatus, Sensitive, Status};

pub(crate) const GROUP: &str = "bootstrap.cluster.x-k8s.io";

/// A version of Cluster API's kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ApiVersion {
    /// That of Cluster API 0.2.
    V1Alpha2,
    /// That of Cluster API 0.3.
    V1Alpha3,
    /// That of Cluster API 0.4.
    V1Alpha4,
    /// That of Cluster API 1.0.
    V1Beta1,
    /// That of Cluster API 1.11.
    #[default]
    V1Beta2,
}

impl ApiVersion {
    const ALL: [Self; 5] =
        [Self::V1Alpha2, Self::V1Alpha3, Self::V1Alpha4, Self::V1Beta1, Self::V1Beta2];

    fn name(self) -> &'static str {
        ["v1alpha2", "v1alpha3", "v1alpha4", "v1beta1", "v1beta2"][self as usize]
    }

    /// The version in an `apiVersion` of `group`, or what was expected.
    pub(crate) fn within(group: &str, text: &str) -> Result<Self, String> {
        let found =
            Self::ALL.into_iter().find(|it| text.split_once('/') == Some((group, it.name())));
        found.ok_or_else(|| {
            format!("expected `{group}/` and one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

impl fmt::Display for ApiVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How one machine becomes a node. It reads every API version, and is written as v1beta2.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KubeadmConfig {
    /// The version that it was read from.
    pub read_from: ApiVersion,
    /// Its name and relations.
    pub metadata: ObjectMeta,
    /// What the machine is to be.
    pub spec: KubeadmConfigSpec,
    /// What a provider has reported.
    pub status: Status,
}

/// The pattern for the `KubeadmConfig`s of a set of machines, read and written as they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KubeadmConfigTemplate {
    /// The version that it was read from.
    pub read_from: ApiVersion,
    /// Its own name and relations.
    pub metadata: ObjectMeta,
    /// The pattern, from `spec.template`.
    pub template: Template,
}

records! {
    /// What each `KubeadmConfig` of a template starts as.
    pub struct Template {
        /// Its labels and annotations.
        metadata: ObjectMeta,
        /// What the machine is to be.
        spec: KubeadmConfigSpec,
    }

    /// The parts of an object's `metadata` that a provider needs. Reading skips the others.
    pub struct ObjectMeta {
        /// Its name.
        name: String,
        /// Its namespace.
        namespace: String,
        /// What tells it from an earlier object of that name.
        uid: String,
        /// A number that grows with each change to its spec.
        generation: i64,
        /// Its labels.
        labels: BTreeMap<String, String>,
        /// Its annotations, one of which may repeat the whole object.
        annotations: BTreeMap<String, Sensitive>,
        /// The objects that it is deleted with.
        owner_references: Vec<OwnerReference>,
    }

    /// An object that another is deleted with.
    pub struct OwnerReference {
        /// Whether it is the one owner that manages the other.
        controller: bool,
        /// Whether it waits for the other to be deleted.
        block_owner_deletion: bool,
    } required {
        /// Its group and version.
        api_version: String,
        /// Its kind.
        kind: String,
        /// Its name.
        name: String,
        /// Its `metadata.uid`.
        uid: String,
    }
}

/// Either kind, as it is written.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written<Spec, State: Default + PartialEq> {
    api_version: String,
    kind: String,
    #[serde(default)]
    metadata: ObjectMeta,
    #[serde(default)]
    spec: Spec,
    #[serde(default, skip_serializing_if = "is_default")]
    status: State,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TemplateSpec<T> {
    template: T,
}

impl<Spec, State: Default + PartialEq> Written<Spec, State> {
    fn new(kind: &str, metadata: &ObjectMeta, spec: Spec, status: State) -> Self {
        let api_version = format!("{GROUP}/{}", ApiVersion::V1Beta2);
        Self { api_version, kind: kind.into(), metadata: metadata.clone(), spec, status }
    }

    fn version<E: de::Error>(&self, kind: &str) -> Result<ApiVersion, E> {
        if self.kind != kind {
            return Err(E::custom(format!("expected `kind: {kind}`")));
        }
        ApiVersion::within(GROUP, &self.api_version).map_err(E::custom)
    }
}

impl<'de> Deserialize<'de> for KubeadmConfig {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = Written::<_, serde_json::Value>::deserialize(from)?;
        let read_from = written.version("KubeadmConfig")?;
        let status = match read_from {
            _ if written.status.is_null() => Ok(Status::default()),
            ApiVersion::V1Beta2 => Status::deserialize(written.status),
            _ => OlderStatus::deserialize(written.status).map(Status::from),
        };
        let status = status.map_err(|_| de::Error::custom("`status` is not of this version"))?;
        Ok(Self { read_from, metadata: written.metadata, spec: written.spec, status })
    }
}

impl Serialize for KubeadmConfig {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Written::new("KubeadmConfig", &self.metadata, &self.spec, self.status.clone()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for KubeadmConfigTemplate {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = Written::<TemplateSpec<Template>, serde_json::Value>::deserialize(from)?;
        let read_from = written.version("KubeadmConfigTemplate")?;
        Ok(Self { read_from, metadata: written.metadata, template: written.spec.template })
    }
}

impl Serialize for KubeadmConfigTemplate {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let spec = TemplateSpec { template: &self.template };
        Written::new("KubeadmConfigTemplate", &self.metadata, spec, ()).serialize(to)
    }
}

//! What a renderer needs to know of a cloud or hypervisor.

use std::str::FromStr;

use bootstrap_document::InvalidValue;
use bootstrap_model::Metadata;

/// A cloud or hypervisor, as data. To describe one of your own, change a copy of the closest one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Platform {
    /// The name that `--platform` takes.
    pub name: &'static str,
    /// The most bytes of user-data that it takes, before any base64.
    pub limit: Option<usize>,
    /// Whether user-data can be any bytes, and not only text.
    pub takes_binary: bool,
    /// Afterburn's name for each fact that it has, without the prefix: `AWS_REGION`.
    pub afterburn: &'static [(Metadata, &'static str)],
    /// The Jinja expression for each fact that cloud-init's instance data has: `v1.region`.
    pub instance_data: &'static [(Metadata, &'static str)],
    /// How the provider ID is made of other facts: its start, and the facts that follow it with `/` between them.
    pub provider_id: Option<(&'static str, &'static [Metadata])>,
}

impl FromStr for Platform {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        super::by_name(Self::ALL, |platform| platform.name, name)
    }
}

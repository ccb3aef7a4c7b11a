//! What a renderer needs to know of a cloud or hypervisor.

use bootstrap_model::Metadata;
use serde::{Deserialize, Serialize};

use super::description::{Described, described};
use super::{List, Map, Release, Text};

described! {
    /// A cloud or hypervisor, as data. To describe one of your own, change a copy of the closest one.
    ///
    /// With serde it is the name of a known platform, and any differences from that.
    pub struct Platform {
        /// The name that the platform goes by, such as `aws`.
        pub name: Text,
        /// The name of the known platform that this is, or is a changed copy of.
        pub(crate) base: Text,
        /// The most bytes of user-data that it takes, before any base64.
        pub limit: Option<usize>,
        /// Whether user-data can be any bytes, and not only text.
        pub takes_binary: bool,
        /// The first release of Ignition that knows it. No image for it can have an older one.
        pub ignition_since: Option<Release>,
        /// Whether it can give cloud-init vendor-data.
        pub has_vendor_data: bool,
        /// The names that it gives cloud-init's default user, in place of the system's.
        pub default_users: List,
        /// Whether cloud-init's default user may have any other name than the system's, unless `defaultUsers` has one.
        pub may_rename_default_user: bool,
        /// Whether a machine's creator can name it in VMware's `guestinfo.metadata`.
        pub has_guestinfo: bool,
        /// The first release of Ignition that reads its config from a NoCloud drive there, if any does.
        pub ignition_seed_since: Option<Release>,
        /// Whether Afterburn reads that drive's network-config, and gives its addresses to the initramfs.
        pub afterburn_reads_seed: bool,
        /// Afterburn's name for each fact that it has, without the prefix: `AWS_REGION`.
        pub afterburn: Map<Metadata>,
        /// The first release of Afterburn that has each of those facts, unless every supported one has.
        pub afterburn_since: Map<Metadata, Release>,
        /// The Jinja expression for each fact that cloud-init's instance data has: `v1.region`.
        pub instance_data: Map<Metadata>,
        /// The first release of cloud-init that has each of those facts, unless every supported one has.
        pub instance_data_since: Map<Metadata, Release>,
        /// How the provider ID is made of other facts.
        pub provider_id: Option<ProviderId>,
    }
}

/// What Kubernetes knows an instance by, as the facts that it is made of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProviderId {
    /// Its start, such as `aws:///`.
    pub prefix: Text,
    /// The facts that follow that, with `/` between them.
    pub parts: List<Metadata>,
}

impl Platform {
    /// Whether it leaves open what cloud-init's default user is called.
    pub(crate) fn hides_default_name(&self) -> bool {
        self.may_rename_default_user && self.default_users.is_empty()
    }

    /// The same, but with its base's facts where they decide only how the output is packed.
    pub(crate) fn packing_as_base(&self) -> Self {
        let Self { limit, takes_binary, .. } = *self.original();
        Self { limit, takes_binary, ..self.clone() }
    }
}

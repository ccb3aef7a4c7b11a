//! Cluster API's infrastructure providers, as far as they differ in what they do with bootstrap data.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use bootstrap_document::InvalidValue;
use serde::{Deserialize, Serialize};

use super::{Platform, Target};

/// The infrastructure provider that takes the output as Cluster API's bootstrap data, with those of its
/// settings that decide how the data reaches the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Provider {
    /// AWS as it is by default. The data is kept in Secrets Manager or S3, so EC2's limit does not apply.
    Aws,
    /// AWS, with `spec.ignition.version` set to 3.0 or later.
    AwsIgnition3,
    /// AWS, where the data itself is EC2's user-data: for a machine pool, and with
    /// `insecureSkipSecretsManager` or `storageType: UnencryptedUserData`.
    AwsUserData,
    /// Docker, which reads the data itself and runs neither engine.
    Docker,
    /// Proxmox, which parses Ignition's config to add to it.
    Proxmox,
    /// One that gives the data to the platform unread, as those for Azure, vSphere and Hetzner do.
    Other,
}

impl Provider {
    /// Every provider.
    pub const ALL: &'static [Self] = &[
        Self::Aws,
        Self::AwsIgnition3,
        Self::AwsUserData,
        Self::Docker,
        Self::Proxmox,
        Self::Other,
    ];

    /// As serde spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::AwsIgnition3 => "aws-ignition3",
            Self::AwsUserData => "aws-user-data",
            Self::Docker => "docker",
            Self::Proxmox => "proxmox",
            Self::Other => "other",
        }
    }

    /// The usual provider of a platform, with its default settings.
    ///
    /// ```
    /// use bootstrap_convert::Platform;
    /// use bootstrap_convert::kubeadm::Provider;
    ///
    /// assert_eq!(Provider::usual_on(Some(&Platform::AWS)), Provider::Aws);
    /// assert_eq!(Provider::usual_on(None), Provider::Other);
    /// ```
    pub fn usual_on(platform: Option<&Platform>) -> Self {
        match platform.map(|platform| &*platform.base) {
            Some("aws") => Self::Aws,
            Some("proxmox") => Self::Proxmox,
            _ => Self::Other,
        }
    }
}

impl FromStr for Provider {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        let found = Self::ALL.iter().find(|provider| provider.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|provider| provider.name()));
            InvalidValue::new(format!("expected one of {}", names.join(", "))).of("provider")
        })
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Target {
    /// Sets [`provider`](field@Self::provider).
    #[must_use]
    pub fn provider(self, provider: Provider) -> Self {
        Self { provider: Some(provider), ..self }
    }

    /// Makes the output bootstrap data, for the platform's [usual](Provider::usual_on) provider unless one is set.
    #[must_use]
    pub fn bootstrap_data(self) -> Self {
        let usual = Provider::usual_on(self.platform.as_ref());
        Self { provider: self.provider.or(Some(usual)), ..self }
    }

    /// The same, with the limit on size that holds once the provider has passed the data on.
    pub(crate) fn with_providers_limit(&self) -> Cow<'_, Self> {
        match self.provider {
            Some(Provider::Aws | Provider::AwsIgnition3 | Provider::Docker) => {
                Cow::Owned(self.clone().kept_elsewhere())
            }
            Some(Provider::AwsUserData) if self.platform.is_none() => {
                Cow::Owned(self.clone().platform(Platform::AWS))
            }
            _ => Cow::Borrowed(self),
        }
    }
}

//! Where a machine is to boot.

mod accounts;
mod delivery;
mod description;
#[cfg(feature = "arbitrary")]
mod generate;
mod ignition_setup;
mod os;
pub(crate) mod paths;
mod platform;
mod platforms;
mod policy;
mod provider;
mod releases;
pub(crate) mod sshd;
pub(crate) mod systemd;
mod systems;
mod time_daemon;
mod values;
mod written_for;

use std::fmt;
use std::str::FromStr;

use bootstrap_document::{Findings, InvalidValue};
use bootstrap_model::Sudo;
use ignition_types::Version;
use serde::{Deserialize, Serialize};

pub use self::accounts::SystemUser;
pub(crate) use self::accounts::{
    CLOUD_USERS, CORE, NAME_OF_GROUP_HELP, refuse_name_of_group, sudo_under_ignition,
};
pub use self::delivery::Delivery;
pub(crate) use self::description::Described;
#[cfg(feature = "schemars")]
pub use self::description::schema::{os_schema, platform_schema};
pub(crate) use self::ignition_setup::KEYS_FRAGMENT;
pub use self::ignition_setup::{IgnitionSetup, Subvolumes};
pub use self::os::{Afterburn, CaStore, Inventory, Os, Releases, Variant};
pub use self::platform::{Platform, ProviderId};
pub use self::policy::{Allowance, Policy};
pub use self::provider::Provider;
pub use self::time_daemon::TimeDaemon;
pub use self::values::{List, Map, Release, Text};
pub(crate) use self::written_for::WrittenFor;

/// The program that reads user-data at first boot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    /// Ignition, which reads JSON of spec 3.
    Ignition,
    /// cloud-init, which reads cloud-config.
    CloudInit,
}

impl Engine {
    pub(crate) const ALL: [Self; 2] = [Self::Ignition, Self::CloudInit];

    /// As serde spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ignition => "ignition",
            Self::CloudInit => "cloud-init",
        }
    }
}

/// Takes `ignition` and `cloud-init`, in any case.
impl FromStr for Engine {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        let found = Self::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
        found.ok_or(InvalidValue::new("expected `ignition` or `cloud-init`").of("engine"))
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ignition => "Ignition",
            Self::CloudInit => "cloud-init",
        })
    }
}

/// When user-data is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pack {
    /// If it does not fit the platform otherwise.
    #[default]
    Auto,
    /// Whatever its size.
    Always,
    /// Not at all, so that what does not fit is refused.
    Never,
}

/// What to render for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The program that will read the output.
    pub engine: Engine,
    /// The system of the image. Without it, whatever depends on the system is refused.
    pub os: Option<Os>,
    /// Where the instance runs. Without it, whatever depends on the platform is refused.
    pub platform: Option<Platform>,
    /// The Ignition spec to write. Without it, the lowest that suffices is written.
    pub spec: Option<Version>,
    /// When the output is compressed.
    pub pack: Pack,
    /// How the output gets to the machine.
    pub delivery: Delivery,
    /// The infrastructure provider that takes the output as Cluster API's bootstrap data. Without it, a machine
    /// whose commands name Cluster API's sentinel file is for the platform's usual provider, and any other for none.
    pub provider: Option<Provider>,
    /// Which findings are accepted, and whether warnings refuse the machine. It changes no byte of the output.
    pub policy: Policy,
}

impl Target {
    /// Any image that has `engine`.
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            os: None,
            platform: None,
            spec: None,
            pack: Pack::Auto,
            delivery: Delivery::UserData,
            provider: None,
            policy: Policy::new(),
        }
    }

    /// An image of `os`, with that system's usual engine.
    pub fn for_os(os: Os) -> Self {
        Self::new(os.engine).os(os)
    }

    /// Sets [`os`](field@Self::os).
    #[must_use]
    pub fn os(self, os: Os) -> Self {
        Self { os: Some(os), ..self }
    }

    /// Sets [`platform`](field@Self::platform).
    #[must_use]
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// Sets [`spec`](field@Self::spec).
    #[must_use]
    pub fn spec(self, spec: Version) -> Self {
        Self { spec: Some(spec), ..self }
    }

    /// Sets [`pack`](field@Self::pack).
    #[must_use]
    pub fn pack(self, pack: Pack) -> Self {
        Self { pack, ..self }
    }

    /// Sets [`delivery`](field@Self::delivery).
    #[must_use]
    pub fn delivery(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    /// Sets [`policy`](field@Self::policy).
    #[must_use]
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Lifts the platform's limit on size, for user-data that the platform gets only a
    /// [pointer](crate::UserData::pointer) to.
    #[must_use]
    pub fn kept_elsewhere(self) -> Self {
        Self {
            platform: self.platform.map(|platform| Platform { limit: None, ..platform }),
            ..self
        }
    }

    /// Refuses facts that code has changed to what no description may say.
    pub(crate) fn check(&self) -> Result<(), Findings> {
        self.os.iter().try_for_each(Os::check)?;
        self.platform.iter().try_for_each(|platform| platform.packing_as_base().check())
    }

    /// Whether the image may have a cloud-init that is older than `release`.
    pub(crate) fn may_have_cloud_init_before(&self, release: Release) -> bool {
        self.systems().any(|os| os.oldest.cloud_init.is_some_and(|oldest| oldest < release))
    }

    /// The systems that the image may be: the one that is named, or else the usual ones that have the engine.
    pub(crate) fn systems(&self) -> impl Iterator<Item = &Os> + Clone {
        let known = if self.os.is_some() { &[] } else { Os::USUAL };
        self.os.iter().chain(known.iter().filter(|os| os.has_engine(self.engine)))
    }
}

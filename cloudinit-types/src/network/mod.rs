//! The two documents beside user-data: `network-config`, in versions 1 and 2, and NoCloud's `meta-data`.
//!
//! ```
//! use cloudinit_types::network::{NetworkConfig, v2};
//!
//! let uplink = v2::Ethernet::default()
//!     .matches(v2::Match::default().macaddress("52:54:00:12:34:56"))
//!     .addresses("192.0.2.10/24")
//!     .routes(v2::Route::new("0.0.0.0/0").via("192.0.2.1"));
//! let config = NetworkConfig::from(v2::Config::default().ethernets([("uplink", uplink)]));
//! assert!(config.to_yaml()?.contains("macaddress: \"52:54:00:12:34:56\""));
//! # Ok::<(), cloudinit_types::WriteError>(())
//! ```

mod address;
mod forms;
mod meta_data;
mod read;
mod rules;
#[cfg(feature = "schemars")]
mod schema;
pub mod v1;
pub mod v2;

use bootstrap_document::yaml::{WriteError, Writer};
use serde::{Serialize, Serializer};

pub use self::forms::Version;
pub use self::meta_data::MetaData;
#[cfg(feature = "schemars")]
pub use self::schema::json_schema;

/// A network-config document. With serde it is written without the `network:` key.
#[derive(Clone, Debug, PartialEq)]
#[allow(
    clippy::large_enum_variant,
    reason = "a machine has one, and a box would only hinder matching"
)]
pub enum NetworkConfig {
    /// `config: disabled`: cloud-init leaves the network to the image.
    Disabled,
    /// Version 1, cloud-init's own list of entries.
    V1(v1::Config),
    /// Version 2, which is netplan's format.
    V2(v2::Config),
}

impl NetworkConfig {
    /// The text of a seed's `network-config`, without the `network:` key, which old releases of
    /// cloud-init and Afterburn do not expect. Fails only if a key in an `extra` mapping is itself
    /// a list or mapping.
    pub fn to_yaml(&self) -> Result<String, WriteError> {
        Writer::new().to_string(self)
    }

    /// The same under the `network:` key, as files of `/etc/netplan` and `/etc/cloud/cloud.cfg.d` have it.
    pub fn to_wrapped_yaml(&self) -> Result<String, WriteError> {
        Writer::new().to_string(&indexmap::indexmap! { "network" => self })
    }
}

impl Serialize for NetworkConfig {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Disabled => to.collect_map([("config", "disabled")]),
            Self::V1(config) => config.serialize(to),
            Self::V2(config) => config.serialize(to),
        }
    }
}

impl From<v1::Config> for NetworkConfig {
    fn from(config: v1::Config) -> Self {
        Self::V1(config)
    }
}

impl From<v2::Config> for NetworkConfig {
    fn from(config: v2::Config) -> Self {
        Self::V2(config)
    }
}

//! What cloud-init, or netplan after it, objects to though every value has the right type.

mod entries;
mod netplan;
mod netplan_keys;
mod params;
mod without_netplan;

use std::borrow::Cow;

use bootstrap_document::{Finding, Findings, Path};

use super::NetworkConfig;
use crate::Value;
use crate::rules::invalid;

impl NetworkConfig {
    /// Checks the rules across values, for a config that was built or changed in code. Reading a
    /// config applies them too.
    pub fn validate(&self) -> Findings {
        match self {
            Self::Disabled => Findings::new(),
            Self::V1(config) => config.validate(),
            Self::V2(config) => config.validate(),
        }
    }
}

/// The path of an untyped key of the mapping at `at`.
fn key_path(at: &Path, key: &Value) -> Path {
    at.clone().join(key.key_text().into_owned())
}

impl Value {
    /// How this appears in a path when it is a key.
    #[doc(hidden)]
    pub fn key_text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) | Self::Timestamp(text) => text.into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Float(number) => number.to_string().into(),
            Self::Bool(value) => value.to_string().into(),
            _ => "null".into(),
        }
    }
}

/// The error for a text that is no address of Ethernet, or of InfiniBand with its 20 bytes.
fn check_mac(text: &str, at: Path) -> Option<Finding> {
    let is_byte = |it: &str| it.len() == 2 && it.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_mac = matches!(text.len(), 17 | 59) && text.split(':').all(is_byte);
    (!is_mac).then(|| invalid(at, "expected a MAC address, such as `52:54:00:12:34:56`"))
}

//! The source of time.

use serde::{Deserialize, Serialize};

use crate::Host;
use crate::setter::setters;

/// Settings for whichever time daemon the system runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ntp {
    /// Whether the clock is kept in step, as it is on every known image. `false` masks the daemon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enabled: Option<bool>,
    /// Servers to use in place of the distribution's pool.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Host>,
}

impl Ntp {
    /// The image's own settings.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        set enabled(bool);
        check_add server(Host) to servers;
    }
}

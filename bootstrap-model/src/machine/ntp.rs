//! The source of time.

use std::net::IpAddr;

use bootstrap_document::{Findings, path};
use serde::{Deserialize, Serialize};

use crate::canonical::drop_repeats;
use crate::feature::Feature;
use crate::layer::{Merge, merge_by_field};
use crate::rules::contradiction;
use crate::setter::setters;
use crate::value::{checked_string, is_word};
use crate::{InvalidValue, Machine};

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
        set enabled(bool) and maybe_enabled;
        check_add server(Host) to servers as "NTP server";
    }
}

checked_string! {
    /// A host's name or IP address, without a port.
    pub struct Host: host;
}

fn host(text: &str) -> Result<(), InvalidValue> {
    let is_label =
        |label: &str| label.len() <= 63 && is_word(label, b"-_") && !label.starts_with('-');
    let is_name =
        text.len() <= 254 && text.strip_suffix('.').unwrap_or(text).split('.').all(is_label);
    InvalidValue::unless(
        is_name || text.parse::<IpAddr>().is_ok(),
        "expected a host name or an IP address",
    )
}

impl Machine {
    setters! {
        set ntp(Ntp);
    }
}

merge_by_field! {
    Ntp { enabled, servers }
}

impl Merge for Host {}

impl Feature for Ntp {
    fn check(&self, findings: &mut Findings) {
        if self.enabled == Some(false) && !self.servers.is_empty() {
            let message = "servers are of no use while NTP is not enabled";
            findings.push(
                contradiction(path!["ntp", "servers"], message).other(path!["ntp", "enabled"]),
            );
        }
    }

    fn canonicalize(&mut self) {
        self.enabled.take_if(|enabled| *enabled);
        drop_repeats(&mut self.servers);
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        self.enabled = draw.maybe_flag(6);
        if self.enabled != Some(false) {
            self.servers = draw.some_of(2, &["time.example.net", "192.0.2.1", "2001:db8::1", "no"]);
        }
    }
}

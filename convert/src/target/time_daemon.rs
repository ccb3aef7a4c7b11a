//! The programs that keep the clock in step.

use bootstrap_document::InvalidValue;
use serde::{Deserialize, Serialize};

use super::Text;

/// A program that keeps the clock in step, and the file from which it takes its servers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(try_from = "TimeDaemonFields", into = "TimeDaemonFields")]
#[non_exhaustive]
pub enum TimeDaemon {
    /// `systemd-timesyncd`, through a drop-in.
    Timesyncd,
    /// chrony, whose main configuration is replaced.
    Chrony {
        /// Its unit.
        unit: Text,
        /// Its configuration file.
        config: Text,
    },
    /// chrony, where its main configuration is read-only and names no pool.
    ChronySources,
    /// `ntpd`, whose configuration is replaced.
    Ntpd,
}

/// A time daemon.
// A field of a custom resource has one shape, so each is a mapping.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct TimeDaemonFields {
    /// Which it is.
    name: TimeDaemonName,
    /// For `chrony`, its unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<Text>,
    /// For `chrony`, its configuration file.
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
enum TimeDaemonName {
    Timesyncd,
    Chrony,
    ChronySources,
    Ntpd,
}

impl From<TimeDaemon> for TimeDaemonFields {
    fn from(daemon: TimeDaemon) -> Self {
        let (name, files) = match daemon {
            TimeDaemon::Timesyncd => (TimeDaemonName::Timesyncd, None),
            TimeDaemon::Chrony { unit, config } => (TimeDaemonName::Chrony, Some((unit, config))),
            TimeDaemon::ChronySources => (TimeDaemonName::ChronySources, None),
            TimeDaemon::Ntpd => (TimeDaemonName::Ntpd, None),
        };
        let (unit, config) = files.unzip();
        Self { name, unit, config }
    }
}

impl TryFrom<TimeDaemonFields> for TimeDaemon {
    type Error = InvalidValue;

    fn try_from(fields: TimeDaemonFields) -> Result<Self, InvalidValue> {
        match (fields.name, fields.unit, fields.config) {
            (TimeDaemonName::Timesyncd, None, None) => Ok(Self::Timesyncd),
            (TimeDaemonName::Chrony, Some(unit), Some(config)) => Ok(Self::Chrony { unit, config }),
            (TimeDaemonName::ChronySources, None, None) => Ok(Self::ChronySources),
            (TimeDaemonName::Ntpd, None, None) => Ok(Self::Ntpd),
            _ => Err(InvalidValue::new(
                "`chrony` needs `unit` and `config`, and no other takes them",
            )),
        }
    }
}

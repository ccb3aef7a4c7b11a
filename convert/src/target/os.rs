//! What a renderer needs to know of an operating system.

use std::str::FromStr;

use bootstrap_document::InvalidValue;
use ignition_types::Version;

use super::Engine;

/// An operating system, as data. To describe an image of your own, change a copy of the closest one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Os {
    /// The name that `--os` takes.
    pub name: &'static str,
    /// The engine that its images usually have.
    pub engine: Engine,
    /// The newest Ignition spec that its oldest supported release reads, if it can have Ignition.
    pub ignition: Option<Version>,
    /// The names that its default user has under `engine`, on one platform or another.
    pub default_users: &'static [&'static str],
    /// The other accounts that every image has.
    pub users: &'static [&'static str],
    /// The groups that every image has.
    pub groups: &'static [&'static str],
    /// The time daemons of which an image runs one.
    pub time_daemons: &'static [TimeDaemon],
    /// Whether its cloud-init has an `ntp` module that knows the system.
    pub has_ntp_module: bool,
}

/// A program that keeps the clock in step, and the file from which it takes its servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeDaemon {
    /// `systemd-timesyncd`, through a drop-in.
    Timesyncd,
    /// chrony, whose main configuration is replaced.
    Chrony {
        /// Its unit.
        unit: &'static str,
        /// Its configuration file.
        config: &'static str,
    },
    /// chrony, where its main configuration is read-only and names no pool.
    ChronySources,
    /// `ntpd`, whose configuration is replaced.
    Ntpd,
}

impl Os {
    /// Whether its images can have `engine`.
    pub fn has_engine(&self, engine: Engine) -> bool {
        engine == self.engine || (engine == Engine::Ignition && self.ignition.is_some())
    }
}

impl FromStr for Os {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        super::by_name(Self::ALL, |os| os.name, name)
    }
}

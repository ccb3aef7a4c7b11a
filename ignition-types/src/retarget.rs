//! Changes of spec version.

use crate::rules::Walk;
use crate::{Config, Mode, Outcome, Version, added};

impl Config {
    /// The oldest spec in which this config means the same.
    pub fn lowest_version(&self) -> Version {
        Walk::without_units(self, Version::LATEST).lowest
    }

    /// The same config under another spec, older or newer, and validated there. It is refused with
    /// a finding for each field that the spec lacks, or that breaks one of its rules.
    ///
    /// Setuid, setgid and sticky bits do nothing before 3.6, so on the way up to it they are
    /// cleared, with a warning. On the way down from it they are an error.
    ///
    /// ```
    /// use ignition_types::{Config, Version};
    ///
    /// let mut config = Config::new(Version::V3_6);
    /// config.kernel_arguments.should_exist.push("nosmt".into());
    /// assert_eq!(config.lowest_version(), Version::V3_3);
    ///
    /// let findings = config.retarget(Version::V3_2).unwrap_err();
    /// assert_eq!(findings[0].path.to_string(), "kernelArguments");
    /// ```
    pub fn retarget(mut self, version: Version) -> Outcome<Self> {
        let mut findings = Walk::over(&self, version).findings;
        self.stale_resources(&mut findings);
        self.relabel(version);
        findings.conclude(self)
    }

    /// The config as Ignition holds it once it is loaded: under the latest spec, with the mode bits
    /// that its own spec ignored cleared. Unlike [`Self::retarget`], this validates nothing.
    #[must_use]
    pub fn into_latest(mut self) -> Self {
        self.relabel(Version::LATEST);
        self
    }

    /// Changes the version, and with it whatever a later spec would understand differently.
    pub(crate) fn relabel(&mut self, version: Version) {
        let reaches = |spec| self.ignition.version < spec && spec <= version;
        let storage = &mut self.storage;
        if reaches(Version::V3_3) {
            // Until then these could not be absent, only empty, and so they win in a merge.
            for link in &mut storage.links {
                link.target.get_or_insert_default();
            }
            let customs = storage.luks.iter_mut().map(|luks| &mut luks.clevis.custom);
            for custom in customs.filter(|custom| !custom.is_empty()) {
                custom.pin.get_or_insert_default();
                custom.config.get_or_insert_default();
            }
        }
        if reaches(added::SPECIAL_BITS.since) {
            let files = storage.files.iter_mut().map(|file| &mut file.mode);
            let directories = storage.directories.iter_mut().map(|it| &mut it.mode);
            files.chain(directories).for_each(|mode| *mode = mode.map(Mode::without_special_bits));
        }
        self.ignition.version = version;
    }
}

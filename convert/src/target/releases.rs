//! What follows from the release of an image's Ignition.

use ignition_types::Version;

use super::{Described, Os, Release, Target};

/// The first release of Ignition that reads each spec, newest first.
const FIRST_READERS: [(Release, Version); 6] = [
    (Release::new(2, 26), Version::V3_6),
    (Release::new(2, 20), Version::V3_5),
    (Release::new(2, 15), Version::V3_4),
    (Release::new(2, 11), Version::V3_3),
    (Release::new(2, 7), Version::V3_2),
    (Release::new(2, 3), Version::V3_1),
];

/// Releases of Ignition, newest first, and the release of Afterburn that was out by then.
const AFTERBURNS: [(Release, Release); 1] = [(Release::new(2, 22), Release::new(5, 9))];

/// What the newest row of `table` says that `ignition` has reached.
fn reached<T: Copy>(table: &[(Release, T)], ignition: Option<Release>) -> Option<T> {
    table.iter().find(|(first, _)| Some(*first) <= ignition).map(|&(_, value)| value)
}

fn spec_of(ignition: Option<Release>) -> Version {
    reached(&FIRST_READERS, ignition).unwrap_or(Version::V3_0)
}

impl Os {
    /// The newest spec that all its images read, if they can have Ignition.
    pub(crate) fn newest_spec(&self) -> Option<Version> {
        let (stated, base) = (self.ignition?, self.original());
        let release = self.oldest.ignition.filter(|&it| Some(it) != base.oldest.ignition);
        let follows_release = release.is_some() && self.ignition == base.ignition;
        Some(if follows_release { spec_of(release) } else { stated })
    }
}

impl Target {
    /// The newest Ignition spec that the target reads, if that is known.
    pub(crate) fn newest_spec(&self) -> Option<Version> {
        let of_image =
            || Some(self.os.as_ref()?.newest_spec()?.max(spec_of(self.ignition_since())));
        self.spec.or_else(of_image)
    }

    /// The oldest Afterburn that the image may have, if that is known.
    pub(crate) fn oldest_afterburn(&self) -> Option<Release> {
        let os = self.os.as_ref()?;
        let follows_ignition = os.afterburn.as_ref()?.follows_ignition;
        let ignition = os.oldest.ignition.max(self.ignition_since()).filter(|_| follows_ignition);
        os.oldest.afterburn.max(reached(&AFTERBURNS, ignition))
    }

    fn ignition_since(&self) -> Option<Release> {
        self.platform.as_ref()?.ignition_since
    }
}

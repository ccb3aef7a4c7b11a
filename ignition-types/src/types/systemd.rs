//! systemd units.

use crate::{DropinName, Secret, UnitName};

record! {
    /// What systemd finds when the machine first boots.
    pub struct Systemd {
        /// Units to write, change, enable or mask, each name once.
        pub units: Vec<Unit>,
    }
}

record! {
    /// A unit of this config or of the image.
    pub struct Unit {
        /// The unit's name, such as `kubelet.service`.
        pub name: UnitName;
        /// Whether a preset enables or disables the unit. Enabling does nothing without an
        /// `[Install]` section. By default the image's presets decide.
        pub enabled: Option<bool>,
        /// `true` links the unit to `/dev/null`, so that nothing can start it, and `false` removes
        /// such a link. By default neither is done.
        pub mask: Option<bool>,
        /// The text of `/etc/systemd/system/NAME`. If absent or empty, no file is written.
        pub contents: Option<Secret>,
        /// Files that add to the unit, each name once.
        pub dropins: Vec<Dropin>,
    }
}

record! {
    /// A file in `/etc/systemd/system/UNIT.d`.
    pub struct Dropin {
        /// The file's name, such as `10-limits.conf`.
        pub name: DropinName;
        /// The file's text. If absent, no file is written.
        pub contents: Option<Secret>,
    }
}

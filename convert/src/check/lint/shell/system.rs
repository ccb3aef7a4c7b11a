//! Which shell `sh` is on the machine.

use crate::check::lint::call::{Call, Word};
use crate::check::lint::view::View;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sh {
    /// The target's system has dash.
    Dash,
    /// No system is named, but the machine is written for Debian or one of its kind.
    LikelyDash,
    /// It is bash, or is not known.
    Other,
}

impl Sh {
    pub(super) fn of(view: &View<'_>, calls: &[Call<'_>]) -> Self {
        let is_sh = |path: &str| matches!(path, "/bin/sh" | "/usr/bin/sh");
        let replaces = |call: &Call<'_>| match call.name() {
            Some("ln" | "cp" | "update-alternatives") => {
                call.arguments().iter().filter_map(Word::as_str).any(is_sh)
            }
            Some("dpkg-reconfigure") => {
                call.arguments().iter().any(|it| it.as_str() == Some("dash"))
            }
            _ => false,
        };
        if view.links.iter().any(|it| is_sh(it.path)) || calls.iter().any(replaces) {
            return Self::Other;
        }
        let is_of_debian = |call: &Call<'_>| {
            !call.is_optional
                && matches!(
                    call.name(),
                    Some("add-apt-repository" | "apt" | "apt-get" | "apt-key" | "dpkg")
                )
        };
        match view.scope.os {
            Some(os) if os.sh_is_dash => Self::Dash,
            None if calls.iter().any(is_of_debian) || configures_apt(view) => Self::LikelyDash,
            _ => Self::Other,
        }
    }
}

fn configures_apt(view: &View<'_>) -> bool {
    view.files.iter().any(|file| file.path.starts_with("/etc/apt/"))
        || view.sections.configs.iter().any(|(_, config, _)| config.apt.is_some())
}

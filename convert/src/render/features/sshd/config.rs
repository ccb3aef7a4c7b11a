//! The author's own configuration of sshd, which keeps the first value that it reads for a keyword.

use crate::render::plan::Plan;
use crate::render::plan::replacement::Replacement;
use crate::target::sshd::{self, CLOUD_INIT_DROPIN, DROPINS, MAIN, settings};

/// The author's files.
pub(super) struct Files<'d> {
    pub(super) directory: &'d str,
    pub(super) main: Option<Replacement>,
    /// The drop-ins with their names, in the order in which sshd reads them.
    dropins: Vec<(&'d str, Replacement)>,
}

/// A value in one of the [`Files`]. That of a file that is downloaded is not known.
pub(super) struct Setting<'f> {
    pub(super) file: &'f Replacement,
    pub(super) value: Option<&'f str>,
    /// Whether it is read before each engine's drop-in.
    pub(super) is_early: bool,
}

impl<'m> Files<'m> {
    pub(super) fn of(plan: &Plan<'m>) -> Self {
        let (machine, os) = (plan.machine, plan.target.os.as_ref());
        let directory = os.map_or(DROPINS, |os| &os.sshd_dropins);
        let dropins = machine.files.iter().enumerate().filter_map(|(index, file)| {
            let name = file.path.strip_prefix(directory)?.strip_prefix('/')?;
            name.ends_with(".conf").then(|| (name, Replacement::of_file(machine, index)))
        });
        let mut dropins = Vec::from_iter(dropins);
        dropins.sort_unstable_by_key(|(name, _)| *name);
        Self { directory, main: Replacement::find(machine, MAIN), dropins }
    }

    pub(super) fn main_text(&self) -> &str {
        self.main.as_ref().and_then(|main| main.text.as_deref()).unwrap_or_default()
    }

    pub(super) fn ignores_dropins(&self) -> bool {
        self.main.is_some() && self.include().is_none()
    }

    /// The place among the main file's settings at which it reads the drop-ins.
    pub(super) fn include(&self) -> Option<usize> {
        sshd::include(self.main_text(), self.directory)
    }

    /// The first value for `keyword`. With `counts_unknown`, a downloaded drop-in is taken to have one.
    pub(super) fn first(&self, keyword: &str, counts_unknown: bool) -> Option<Setting<'_>> {
        let include = if self.main.is_some() { self.include() } else { Some(0) };
        let in_main = self.main.as_ref().zip(find(self.main_text(), keyword)).map(
            |(file, (place, value))| Setting {
                file,
                value: Some(value),
                is_early: include.is_none_or(|it| place < it),
            },
        );
        if include.is_none() || in_main.as_ref().is_some_and(|it| it.is_early) {
            return in_main;
        }
        let in_dropin = self.dropins.iter().find_map(|(name, file)| {
            let value = match &file.text {
                Some(text) => Some(find(text, keyword)?.1),
                None => counts_unknown.then_some(None)?,
            };
            Some(Setting { file, value, is_early: *name <= CLOUD_INIT_DROPIN })
        });
        in_dropin.or(in_main)
    }
}

pub(super) fn find<'t>(text: &'t str, keyword: &str) -> Option<(usize, &'t str)> {
    let mut all = settings(text).enumerate();
    all.find(|(_, (it, _))| it.eq_ignore_ascii_case(keyword))
        .map(|(place, (_, value))| (place, value))
}

//! What the machine's own files tell sshd about who may log in, as far as their order does not matter.

use std::ops::Range;

use crate::check::lint::later::Later;
use crate::check::lint::text::{Text, is_template, lines};
use crate::check::lint::view::View;
use crate::target::sshd::{DROPINS, MAIN, include, is_match, settings};

/// One line of sshd's configuration.
pub(super) struct Setting<'v> {
    keyword: &'v str,
    pub(super) value: &'v str,
    pub(super) text: &'v Text<'v>,
    pub(super) range: Range<usize>,
    /// Whether it holds for every connection.
    is_global: bool,
}

pub(super) struct Sshd<'c, 'v> {
    later: &'c Later<'v>,
    settings: Vec<Setting<'v>>,
    paths: Vec<&'v str>,
    /// Whether sshd may read something else than these settings.
    is_unsure: bool,
}

impl<'c, 'v> Sshd<'c, 'v> {
    pub(super) fn of(view: &'v View<'v>, later: &'c Later<'v>) -> Self {
        let is_dropin = |path: &str| path.starts_with(DROPINS) && path.ends_with(".conf");
        let mut sshd = Self { later, settings: Vec::new(), paths: Vec::new(), is_unsure: false };
        let mut skips_dropins = false;
        for file in view.files.iter().filter(|it| it.path == MAIN || is_dropin(it.path)) {
            sshd.paths.push(file.path);
            let Some(text) = file.text().filter(|it| !it.body.contains("{%")) else {
                sshd.is_unsure = true;
                continue;
            };
            skips_dropins |=
                file.path == MAIN && !file.appends && include(&text.body, DROPINS).is_none();
            let mut is_global = true;
            for (range, line) in lines(&text.body) {
                is_global &= !is_match(line);
                let Some((keyword, value)) = settings(line).next() else { continue };
                sshd.is_unsure |=
                    keyword.eq_ignore_ascii_case("Include") && !value.contains("sshd_config.d");
                sshd.settings.push(Setting { keyword, value, text, range, is_global });
            }
        }
        sshd.is_unsure |= skips_dropins && sshd.paths.iter().any(|path| *path != MAIN);
        sshd
    }

    /// Every line with this keyword.
    pub(super) fn all(&self, keyword: &str) -> impl Iterator<Item = &Setting<'v>> {
        self.settings.iter().filter(move |it| it.keyword.eq_ignore_ascii_case(keyword))
    }

    /// The lines with this keyword, or none unless they surely hold for everyone.
    pub(super) fn sure(&self, keyword: &str) -> Vec<&Setting<'v>> {
        let all = Vec::from_iter(self.all(keyword));
        let is_open =
            |it: &&Setting<'_>| !it.is_global || is_template(it.value) || it.value.contains('$');
        let is_edited = || self.paths.iter().chain([&MAIN]).any(|path| self.later.edits(path));
        let is_sure = || !self.is_unsure && !all.iter().any(is_open) && !is_edited();
        if all.is_empty() || is_sure() { all } else { Vec::new() }
    }

    /// Whether this keyword may have a value that is not `is_usual`, by a file or by a command.
    pub(super) fn may_change(&self, keyword: &str, is_usual: impl Fn(&str) -> bool) -> bool {
        self.is_unsure
            || self.all(keyword).any(|it| !is_usual(it.value))
            || self.later.mentions(&[keyword], MAIN)
    }
}

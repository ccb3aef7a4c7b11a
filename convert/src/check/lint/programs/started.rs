//! Which of the machine's units surely run.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::check::lint::later::Later;
use crate::check::lint::view::{Unit, View};
use crate::target::paths::base_name;

pub(super) struct Started<'c, 'v> {
    view: &'v View<'v>,
    later: &'c Later<'v>,
    by_name: OnceCell<HashMap<&'v str, bool>>,
}

impl<'c, 'v> Started<'c, 'v> {
    pub(super) fn of(view: &'v View<'v>, later: &'c Later<'v>) -> Self {
        Self { view, later, by_name: OnceCell::new() }
    }

    /// Whether the machine has the unit's own file, starts it, and sets it no condition that may fail.
    pub(super) fn has(&self, name: &str) -> bool {
        self.by_name.get_or_init(|| self.all()).get(name).copied().unwrap_or(false)
    }

    fn all(&self) -> HashMap<&'v str, bool> {
        let stem = |name: &'v str| name.split(['@', '.']).next().unwrap_or(name);
        // An instance, a timer or a socket starts the service with its stem.
        let is_on = |unit: &&Unit<'_>| unit.enabled == Some(true);
        let enabled: HashSet<_> =
            self.view.units.iter().filter(is_on).map(|it| stem(it.name)).collect();
        let entries =
            self.view.units.iter().filter_map(|it| Some((it.name, it.contents.as_ref()?)));
        let files = self.view.files.iter().filter(|it| it.path.contains("/systemd/"));
        let files = files.filter_map(|it| Some((base_name(it.path), it.text()?)));
        let verdict = |name: &'v str, text: &str| {
            let is_named = || {
                [name, stem(name), &format!("{}.timer", stem(name))]
                    .iter()
                    .any(|it| self.later.says(it))
            };
            // Podman enables what a quadlet's `[Install]` says.
            let is_quadlet = name.ends_with(".container") && text.contains("WantedBy");
            (enabled.contains(stem(name)) || is_quadlet || is_named())
                && !text.lines().any(may_fail)
        };
        entries.chain(files).map(|(name, text)| (name, verdict(name, &text.body))).collect()
    }
}

/// Whether the line is a condition that the first boot may not meet. One that is negated mostly asks for a stamp file.
fn may_fail(line: &str) -> bool {
    let condition = line.trim_start().strip_prefix("Condition").and_then(|it| it.split_once('='));
    condition.is_some_and(|(name, value)| name != "FirstBoot" && !value.starts_with('!'))
}

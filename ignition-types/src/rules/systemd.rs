//! Rules for units and drop-ins.

use std::collections::HashSet;

use bootstrap_document::code;

use super::Walk;
use super::unit_file::{self, Summary};
use crate::place::Place;
use crate::{Secret, Unit};

const ADD_INSTALL: &str = "add `[Install]` with, for example, `WantedBy=multi-user.target`";

impl Walk {
    pub(super) fn units(&mut self, at: Place<'_>, units: &[Unit]) {
        self.unique(at, units, "name");
        let mut bare_templates = HashSet::new();
        for (at, unit) in at.each(units) {
            let summary = self.unit_file(at.key("contents"), unit.contents.as_ref());
            if summary.is_some_and(|summary| !summary.has_install) {
                if unit.enabled == Some(true) {
                    let message =
                        "the unit has no `[Install]` settings, so enabling it does nothing";
                    self.warn(code::NO_INSTALL_SECTION, at.key("contents"), message, ADD_INSTALL);
                }
                bare_templates.extend(unit.name.strip_suffix("@.service"));
            }
            self.unique(at.key("dropins"), &unit.dropins, "name");
            for (at, dropin) in at.key("dropins").each(&unit.dropins) {
                self.unit_file(at.key("contents"), dropin.contents.as_ref());
            }
        }
        if bare_templates.is_empty() {
            return;
        }
        for (at, unit) in at.each(units).filter(|(_, unit)| unit.enabled == Some(true)) {
            if template_of(&unit.name).is_some_and(|template| bare_templates.contains(template)) {
                let message =
                    "the unit's template has no `[Install]` settings, so enabling it does nothing";
                self.warn(code::NO_INSTALL_SECTION, at.key("contents"), message, ADD_INSTALL);
            }
        }
    }

    fn unit_file(&mut self, at: Place<'_>, contents: Option<&Secret>) -> Option<Summary> {
        match unit_file::read(contents.filter(|text| !text.is_empty())?) {
            Ok(summary) => Some(summary),
            Err((line, fault)) => {
                let message = format!("line {line} of this text {}", fault.what);
                self.error(code::UNIT_SYNTAX, at, message, fault.help);
                None
            }
        }
    }
}

/// `getty` for `getty@tty1.service`.
fn template_of(name: &str) -> Option<&str> {
    let (template, instance) = name.strip_suffix(".service")?.split_once('@')?;
    (!template.is_empty() && !instance.is_empty()).then_some(template)
}

//! The rules for units.

use bootstrap_document::{Finding, Findings, code, path};

use crate::Machine;
use crate::rules::{contradiction, unique};

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    unique(
        machine.units.iter().map(|unit| Some(&unit.name)),
        |index| path!["units", index, "name"],
        findings,
    );
    for (index, unit) in machine.units.iter().enumerate() {
        let at = |field: &'static str| path!["units", index, field];
        if unit.masked == Some(true) && unit.contents.is_some() {
            findings.push(
                contradiction(at("masked"), "a mask takes the place of the unit's contents")
                    .other(at("contents")),
            );
        }
        if unit.masked == Some(true) && unit.enabled == Some(true) {
            findings.push(
                contradiction(at("masked"), "a masked unit cannot be enabled").other(at("enabled")),
            );
        }
        // Ignition would pass the name to `systemctl` as an option, and stop the boot.
        if unit.enabled == Some(false) && unit.name.starts_with('-') {
            let message = "the root mount and the root slice cannot be disabled";
            findings.push(Finding::error(code::INVALID_VALUE, at("enabled"), message));
        }
        if unit.contents.as_ref().is_some_and(|contents| contents.is_empty()) {
            let finding = Finding::error(
                code::INVALID_VALUE,
                at("contents"),
                "systemd takes an empty unit for a masked one",
            );
            findings.push(finding.help("leave `contents` out, or set `masked`"));
        } else if unit.enabled == Some(true) && !unit.can_be_enabled() {
            let help = match unit.name.is_template() {
                true => "enable an instance of it, and give it an `[Install]` section",
                false if unit.name.ends_with(".timer") => {
                    "add `WantedBy=timers.target` under `[Install]`"
                }
                false => "add `WantedBy=multi-user.target` under `[Install]`",
            };
            findings.push(
                Finding::warning(
                    code::NEVER_STARTS,
                    at("enabled"),
                    "enabling this unit does not start it",
                )
                .help(help),
            );
        }
    }
}

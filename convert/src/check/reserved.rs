//! Paths and unit names that are not an author's to write.

use bootstrap_document::{Finding, Findings, Path, code, path};
use bootstrap_model::{Machine, Owner};

use crate::native::reserved::{STATE, is_own_unit};
use crate::target::paths::{self, nodes};

fn reserved(at: Path, what: String) -> Finding {
    Finding::error(code::RESERVED, at, format!("{what} is kept for firstboot's own use"))
        .help("choose another")
}

pub(super) fn check_paths(machine: &Machine, findings: &mut Findings) {
    for (list, index, path) in nodes(&machine.directories, &machine.files, &machine.links) {
        if paths::is_within(path, STATE) {
            findings.push(reserved(path![list, index, "path"], format!("`{STATE}`")));
        } else if paths::is_kernel(path) {
            let is_setting = list == "files"
                && machine.files[index].mode.is_none_or(|mode| mode.bits() == 0o644)
                && machine.files[index].owner.as_ref().is_none_or(Owner::is_root);
            if !is_setting {
                let message = "under `/proc` and `/sys` only the content of a file can be set";
                let finding = Finding::error(code::UNSUPPORTED, path![list, index], message);
                findings.push(finding.help("leave out its mode and owner"));
            }
        }
    }
}

pub(super) fn check_unit_names(machine: &Machine, findings: &mut Findings) {
    for (index, unit) in machine.units.iter().enumerate() {
        let is_set = unit.contents.is_some() || unit.enabled.is_some() || unit.masked.is_some();
        if is_set && is_own_unit(&unit.name) {
            let what = format!("the name `{}`", unit.name);
            findings.push(reserved(path!["units", index, "name"], what));
        }
    }
}

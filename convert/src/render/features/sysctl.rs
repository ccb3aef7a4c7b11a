//! Kernel variables, as a file for `systemd-sysctl`.

use std::collections::BTreeMap;

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{File, Sysctl};

use crate::render::catch_up::is_read_from;
use crate::render::plan::{Plan, lossy_text};

/// The last file to name a variable decides, and those of images go up to `99-`.
const FILE: &str = "/etc/sysctl.d/zz-firstboot.conf";

pub(super) fn lower(sysctl: &Sysctl, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if sysctl.is_empty() {
        return Ok(());
    }
    check_own_files(sysctl, plan);
    let mut variables = Vec::from_iter(sysctl);
    // To write one of these changes every interface, and would undo what was set for a single one.
    variables.sort_by_key(|(name, _)| {
        (name.as_str() != "net.ipv4.ip_forward", !name.contains(".conf.all."))
    });
    let lines = variables.iter().flat_map(|(name, value)| [name, " = ", value.as_str(), "\n"]);
    let mut file = File::new(FILE, String::from_iter(lines))?;
    if sysctl.keys().any(|name| name.is_secret()) {
        file = file.mode(0o600)?;
    }
    plan.add_file("sysctl", file);
    plan.early_files.push(FILE);
    Ok(())
}

/// Refuses a variable to which one of the machine's own files gives another value.
fn check_own_files(sysctl: &Sysctl, plan: &Plan<'_>) {
    let is_for_sysctl = |file: &&File| {
        file.path.as_str() == "/etc/sysctl.conf" || is_read_from(&file.path, "sysctl.d", ".conf")
    };
    for file in plan.machine.files.iter().filter(is_for_sysctl) {
        let text = lossy_text(file).unwrap_or_default();
        // Within a file too, the last line to name a variable decides.
        let stated = BTreeMap::from_iter(text.lines().filter_map(assignment));
        for (name, theirs) in stated {
            if let Some(ours) = sysctl.get(name.as_str())
                && !ours.split_whitespace().eq(theirs.split_whitespace())
            {
                let message = format!("`{}` gives this variable another value", file.path);
                plan.findings.contradiction(path!["sysctl", name], message, "keep one of the two");
            }
        }
    }
}

/// The name in a line, spelt with dots, and its value. A `-` before the name only silences a failure.
fn assignment(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim().trim_start_matches(['-', '/']);
    let is_path = name.find(['.', '/']).is_some_and(|at| name[at..].starts_with('/'));
    let swapped = |letter| match letter {
        '/' if is_path => '.',
        '.' if is_path => '/',
        other => other,
    };
    Some((name.chars().map(swapped).collect(), value))
}

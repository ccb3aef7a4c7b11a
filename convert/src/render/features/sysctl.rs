//! Kernel variables, as a file for `systemd-sysctl`.

use std::collections::BTreeMap;

use bootstrap_document::{InvalidValue, path};
use bootstrap_model::{File, Sysctl};

use super::kernel_modules;
use crate::render::catch_up::is_read_from;
use crate::render::plan::Plan;

/// The last file to name a variable decides, and those of images go up to `99-`.
const FILE: &str = "/etc/sysctl.d/zz-firstboot.conf";
const UNIT: &str = "systemd-sysctl.service";
/// Once this is set, the kernel loads no further module.
const MODULES_DISABLED: &str = "kernel.modules_disabled";

pub(super) fn lower(sysctl: &Sysctl, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    if sysctl.is_empty() {
        return Ok(());
    }
    plan.check_unmasked("sysctl", UNIT);
    check_own_files(sysctl, plan);
    let mut variables = Vec::from_iter(sysctl);
    variables.sort_by_key(|(name, value)| rank(name, value));
    let lines = variables.iter().flat_map(|(name, value)| [name, " = ", value.as_str(), "\n"]);
    let mut file = File::new(FILE, String::from_iter(lines))?;
    if sysctl.keys().any(|name| name.is_secret()) {
        file = file.mode(0o600)?;
    }
    plan.add_file("sysctl", file);
    // The modules come first, and a package may bring one.
    let awaits_packages =
        sysctl.contains_key(MODULES_DISABLED) && !plan.cloud_config.packages.is_empty();
    if kernel_modules::can_load_early(plan) && !awaits_packages {
        for unit in [kernel_modules::UNIT, UNIT] {
            plan.before_services.text("systemctl restart ").text(unit).text(" || true\n");
        }
    }
    Ok(())
}

/// When a variable is written. To write some changes others, and must not undo what the machine says of those.
fn rank(name: &str, value: &str) -> u8 {
    match name {
        // These two kinds change every interface.
        "net.ipv4.ip_forward" => 0,
        _ if name.contains(".conf.all.") => 1,
        // A limit such as `vm.dirty_ratio` clears its twin in bytes, even when it is set to 0.
        _ if name.starts_with("vm.") && value.trim() == "0" => 2,
        // Others load a module as they are set, as `net.ipv4.tcp_congestion_control` does.
        MODULES_DISABLED => 4,
        _ => 3,
    }
}

/// Refuses a variable to which one of the machine's own files gives another value.
fn check_own_files(sysctl: &Sysctl, plan: &Plan<'_>) {
    let is_for_sysctl = |path: &str| {
        path == "/etc/sysctl.conf"
            || is_read_from(path, "sysctl.d", ".conf")
            || ["/run/sysctl.d/", "/proc/sys/"].iter().any(|start| path.starts_with(start))
    };
    for (path, mut text) in plan.authors_texts(is_for_sysctl) {
        if let Some(name) = path.strip_prefix("/proc/sys/") {
            text = format!("{name}={text}");
        }
        // Within a file too, the last line to name a variable decides.
        let stated = BTreeMap::from_iter(text.lines().filter_map(assignment));
        for (name, theirs) in stated {
            if let Some(ours) = sysctl.get(name.as_str())
                && !ours.split_whitespace().eq(theirs.split_whitespace())
            {
                let message = format!("`{path}` gives this variable another value");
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

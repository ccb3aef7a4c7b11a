//! The lists of a platform's vendor-data that ours would hide.
//!
//! cloud-init takes each list from user-data alone if that has it, and no user-data can ask for a merge
//! with vendor-data. So a script has cloud-init run each module once more, for the vendor's list. A list
//! that the author wrote as cloud-config hides the vendor's, as it did in the original.

use cloudinit_types::CloudConfig;

use crate::native::cloud_init::has_sections;
use crate::native::parts::{RUNCMD, may_be_config};
use crate::native::reserved::EARLY_MARK;
use crate::render::plan::Plan;
use crate::render::script::{Helper, Script};

/// The modules that run with the vendor's scripts, in cloud-init's order. Each has its key, and a setting
/// that keeps it from doing our part again.
const LATE_MODULES: [(&str, &str, Option<&str>); 6] = [
    ("groups", "users_groups", Some("users: []")),
    ("users", "users_groups", Some("groups: []")),
    ("ssh_authorized_keys", "ssh", Some("ssh_deletekeys: false")),
    // The vendor's passwords may be for its users, whom `users_groups` has just made or locked.
    ("users", "set_passwords", None),
    ("packages", "package_update_upgrade_install", None),
    ("write_files", "write_files_deferred", None),
];

/// Puts the script before the early one, if `config` hides a list. Without a platform, a config that
/// has no setup script stays as short as it is.
pub(super) fn keep(plan: &mut Plan<'_>, has_setup: bool, config: &mut CloudConfig) {
    let is_needed = plan.target.platform.as_ref().map_or(has_setup, |it| it.has_vendor_data);
    plan.depends_on_platform |= is_needed != has_setup;
    // What another part adds to the config is not known.
    if !is_needed || plan.sections.parts.iter().any(may_be_config) {
        return;
    }
    let (keys, hides_bootcmd) = (hidden_keys(plan, config), !is_native(plan, "bootcmd"));
    if keys.is_empty() && (config.bootcmd.is_empty() || !hides_bootcmd) {
        return;
    }
    let mut text = script(&keys, hides_bootcmd);
    if let Some(cloudinit_types::Command::Shell(early)) = config.bootcmd.pop() {
        text += &early;
    }
    config.bootcmd.push(text.into());
}

/// Whether the certificates have to be files, since the module would write the vendor's under the same names.
pub(crate) fn needs_certificate_files(plan: &Plan<'_>) -> bool {
    let has_vendor_data = plan.target.platform.as_ref().is_some_and(|it| it.has_vendor_data);
    has_vendor_data && plan.target.os.is_some() && !may_be_cloud_config(plan)
}

/// The lists in `config`, beside `bootcmd`, that the author has not written as cloud-config.
fn hidden_keys(plan: &Plan<'_>, config: &CloudConfig) -> Vec<&'static str> {
    let machine = plan.machine;
    let scripts = machine.native.parts.iter().filter(|part| part.command.is_some()).count();
    let has_runcmd = machine.commands.iter().filter(|command| command.plain).count() > scripts;
    // The vendor's list may name the default user.
    let has_users =
        machine.default_user.keep == Some(false) || machine.users.iter().any(|it| it.plain);
    let has_files = machine.files.iter().any(|file| file.method.is_plain());
    let is_model = !may_be_cloud_config(plan);
    let lists = [
        (RUNCMD, !config.runcmd.is_empty() && !has_runcmd),
        ("write_files", !config.write_files.is_empty() && !has_files),
        ("users", config.users.is_some() && !has_users),
        ("groups", !config.groups.is_empty() && !machine.groups.iter().any(|it| it.plain)),
        ("packages", !config.packages.is_empty() && is_model),
        ("ssh_authorized_keys", !config.ssh_authorized_keys.is_empty() && is_model),
    ];
    let hidden = lists.into_iter().filter(|&(key, is_ours)| is_ours && !is_native(plan, key));
    hidden.map(|(key, _)| key).collect()
}

fn is_native(plan: &Plan<'_>, key: &str) -> bool {
    let native = plan.machine.native;
    [&native.cloud_config, &native.jinja_config].iter().any(|keys| keys.get(key).is_some())
}

/// Packages, keys and certificates do not record where they came from, so the machine's entries have to tell.
fn may_be_cloud_config(plan: &Plan<'_>) -> bool {
    let machine = plan.machine;
    let marks = || {
        (machine.files.iter().map(|file| file.method.is_plain()))
            .chain(machine.users.iter().map(|user| user.plain))
            .chain(machine.groups.iter().map(|group| group.plain))
            .chain(machine.commands.iter().map(|command| command.plain))
            .chain(machine.units.iter().map(|_| false))
    };
    has_sections(plan.sections.machine) || marks().next().is_none() || marks().any(|it| it)
}

/// A failure of the vendor's is in cloud-init's log, and stops nothing of ours.
fn script(keys: &[&str], hides_bootcmd: bool) -> String {
    let mut script = Script::default();
    let run_now = |key: &str, script: &mut Script| {
        script.helper(Helper::VENDOR_LIST).word(key).word(key).text(" | sh || :\n");
    };
    script.text("cd /var/lib/cloud/instance\ngrep -qs . vendor*-cloud-config.txt || exit 0\n");
    if hides_bootcmd {
        run_now("bootcmd", &mut script);
    }
    script.text(&format!(
        "mkdir {EARLY_MARK}-vendor 2>/dev/null || exit 0\nmkdir -p scripts/vendor\n"
    ));
    if keys.contains(&"write_files") {
        run_now("write_files", &mut script);
    }
    if keys.contains(&RUNCMD) {
        // The module only writes this script. cloud-init writes ours there later.
        run_now(RUNCMD, &mut script);
        script.text("[ ! -e scripts/runcmd ] || mv scripts/runcmd scripts/vendor\n");
    }
    let mut late = LATE_MODULES.iter().filter(|(key, ..)| keys.contains(key)).peekable();
    if late.peek().is_some() {
        script.text("{\necho '#!/bin/sh'\n");
        for &(key, module, setting) in late {
            script.call(Helper::VENDOR_LIST, [key, module].into_iter().chain(setting));
        }
        script.text("} >scripts/vendor/firstboot\nchmod 0700 scripts/vendor/firstboot\n");
    }
    script.finish("(\n", ")\n")
}

//! The author's own `sudoers`, `passwd` and the like, beside the machine's accounts.

use crate::Engine;
use crate::render::plan::Plan;
use crate::render::plan::accounts::sudo;
use crate::render::plan::replacement::{Replacement, followed_by, is_for};

pub(super) fn lower(plan: &mut Plan<'_>) {
    include_sudoers(plan);
    check_account_files(plan);
}

/// Users' rules are in `/etc/sudoers.d`. cloud-init adds the line that reads them by itself.
fn include_sudoers(plan: &mut Plan<'_>) {
    if plan.accounts.rights.is_empty()
        && plan.accounts.users.iter().all(|user| user.sudo.is_empty())
    {
        return;
    }
    let Some(sudoers) = Replacement::find(plan.machine, sudo::MAIN) else { return };
    let is_include = |line: &str| {
        let mut words = line.split_whitespace();
        matches!(words.next(), Some("#includedir" | "@includedir"))
            && words.next().is_some_and(|it| it.trim_end_matches('/') == "/etc/sudoers.d")
    };
    let is_left_to_cloud_init =
        plan.target.engine == Engine::CloudInit && sudoers.method.is_plain();
    if !is_left_to_cloud_init && !sudoers.text.as_ref().is_some_and(|it| it.lines().any(is_include))
    {
        let amended =
            sudoers.text.as_ref().map(|it| followed_by(it, "#includedir /etc/sudoers.d\n"));
        sudoers.amend(amended, "`@includedir /etc/sudoers.d`, which users' `sudo` needs", plan);
    }
}

/// Refuses a whole `/etc/passwd` or its like, which would be written after the accounts and undo them.
fn check_account_files(plan: &Plan<'_>) {
    let has_users = !plan.accounts.users.is_empty();
    let has_groups = has_users || !plan.accounts.groups.is_empty();
    let files = [
        ("/etc/passwd", has_users),
        ("/etc/shadow", has_users),
        ("/etc/group", has_groups),
        ("/etc/gshadow", has_groups),
    ];
    for (path, _) in files.into_iter().filter(|(_, is_changed)| *is_changed) {
        let found = Replacement::find(plan.machine, path);
        if let Some(file) = found.filter(|file| !is_for(plan.target.engine, file.method)) {
            let message = format!("a new `{path}` would undo the machine's own users and groups");
            let help = "describe its accounts in `users` and `groups`, or append to it";
            plan.findings.contradiction(file.at, message, help);
        }
    }
}

//! SSH logins: `sshPasswordLogin`, and what it takes for users' keys to count beside the author's own
//! configuration of sshd.

mod config;

use bootstrap_document::InvalidValue;
use bootstrap_model::File;

use self::config::{Files, Setting, find};
use crate::Engine;
use crate::render::plan::replacement::{Replacement, followed_by, is_for};
use crate::render::plan::{Plan, Report};
use crate::render::script::Helper;
use crate::target::KEYS_FRAGMENT;
use crate::target::sshd::{OWN_DROPIN, WRITES_DROPIN, is_match};

const USUAL_KEYS: &str = ".ssh/authorized_keys";

pub(super) fn lower(password_login: Option<bool>, plan: &mut Plan<'_>) -> Result<(), InvalidValue> {
    let has_keys = !plan.machine.default_user.ssh_authorized_keys.is_empty()
        || plan.accounts.users.iter().any(|user| !user.ssh_authorized_keys.is_empty());
    if !has_keys && password_login.is_none() {
        return Ok(());
    }
    let (files, engine) = (Files::of(plan), plan.target.engine);
    if let Some(is_allowed) = password_login {
        amend_for_password_login(&files, is_allowed, plan);
        if engine == Engine::CloudInit {
            plan.cloud_config.ssh_pwauth = password_login;
        }
        let needs_dropin = engine == Engine::Ignition
            || outweigh_main_file(&files) && plan.target.may_have_cloud_init_before(WRITES_DROPIN);
        if needs_dropin && !files.ignores_dropins() {
            plan.add_file("sshPasswordLogin", dropin(is_allowed, files.directory)?);
        }
    }
    let ignitions_keys =
        plan.target.os.as_ref().map_or(KEYS_FRAGMENT, |os| &os.ignition_setup.keys_file);
    let misses_keys = has_keys && check_keys_file(&files, engine, ignitions_keys, &plan.findings);
    if engine == Engine::CloudInit {
        keep_default_keys(plan);
    } else if misses_keys && ignitions_keys != USUAL_KEYS {
        let users = plan.accounts.users.iter().filter(|user| !user.ssh_authorized_keys.is_empty());
        plan.setup.call(Helper::COPY_KEYS, users.map(|user| user.name.as_str()));
    }
    Ok(())
}

/// Whether the author's files would keep a `PasswordAuthentication` at the main file's end from counting.
fn outweigh_main_file(files: &Files<'_>) -> bool {
    let is_main = |file: &Replacement| files.main.as_ref().is_some_and(|main| main.at == file.at);
    match files.first("PasswordAuthentication", true) {
        Some(Setting { file, is_early, .. }) => {
            !is_early && !is_main(file) && !file.method.is_plain()
        }
        None => {
            files.main.as_ref().is_some_and(|main| !main.method.is_plain())
                && files.main_text().lines().any(is_match)
        }
    }
}

fn dropin(is_allowed: bool, directory: &str) -> Result<File, InvalidValue> {
    // PAM would ask for the password by the second method.
    let text = match is_allowed {
        true => "PasswordAuthentication yes\n",
        false => "PasswordAuthentication no\nChallengeResponseAuthentication no\n",
    };
    File::new(format!("{directory}/{OWN_DROPIN}"), text)?.mode(0o600)
}

/// Makes sure that the author's own files say the same as `sshPasswordLogin`.
fn amend_for_password_login(files: &Files<'_>, is_allowed: bool, plan: &mut Plan<'_>) {
    let engine = plan.target.engine;
    let is_left_to_cloud_init =
        |file: &Replacement| engine == Engine::CloudInit && file.method.is_plain();
    let wanted = if is_allowed { "yes" } else { "no" };
    let first = files.first("PasswordAuthentication", true).filter(|it| it.is_early);
    if let Some(Setting { file, value, .. }) = first
        && !value.is_some_and(|value| value.trim_matches('"').eq_ignore_ascii_case(wanted))
        && !is_left_to_cloud_init(file)
    {
        let says = if value.is_some() { "says" } else { "may say" };
        let message =
            format!("sshd reads this file first, and it {says} otherwise than `sshPasswordLogin`");
        return plan.findings.contradiction(file.at.clone(), message, "keep one of the two");
    }
    let Some(main) = files.main.as_ref().filter(|main| !is_left_to_cloud_init(main)) else {
        return;
    };
    let text = files.main_text();
    let has = |keyword| find(text, keyword).is_some();
    // cloud-init writes its drop-in only where it sees this very line, and else edits the main file.
    let has_usual_include = files.include().is_some()
        && text
            .lines()
            .any(|line| line.starts_with(&format!("Include {}/*.conf", files.directory)));
    let mut lines = String::new();
    if !has_usual_include && !has("PasswordAuthentication") {
        lines += &format!("PasswordAuthentication {wanted}\n");
    }
    // PAM would ask for the password by this method, which the image's own file turns off.
    let asks_by_pam = find(text, "UsePAM").is_some_and(|(_, it)| it.eq_ignore_ascii_case("yes"))
        && !has("KbdInteractiveAuthentication")
        && !has("ChallengeResponseAuthentication");
    let is_turned_off =
        engine == Engine::Ignition && is_for(engine, main.method) && has_usual_include;
    if !is_allowed && asks_by_pam && !main.method.is_plain() && !is_turned_off {
        lines += "ChallengeResponseAuthentication no\n";
    }
    if !lines.is_empty() {
        let amended = main.text.as_ref().map(|text| {
            let global = text.split_inclusive('\n').take_while(|line| !is_match(line));
            let (global, matches) = text.split_at(global.map(str::len).sum());
            followed_by(global, &lines) + matches
        });
        let lacks = format!(
            "`{}`, which `sshPasswordLogin` needs",
            lines.trim_end().replace('\n', "` and `")
        );
        main.amend(amended, &lacks, plan);
    }
}

/// Refuses an `AuthorizedKeysFile` that would lose the keys, and tells whether sshd reads only the usual
/// file and not the one that the engine writes.
fn check_keys_file(
    files: &Files<'_>,
    engine: Engine,
    ignitions_keys: &str,
    findings: &Report,
) -> bool {
    let Some(Setting { file, value: Some(value), .. }) = files.first("AuthorizedKeysFile", false)
    else {
        // It is one of the image's drop-ins that makes sshd read Ignition's file.
        let is_amendable = files.main.as_ref().is_some_and(|main| !is_for(engine, main.method));
        return files.ignores_dropins() && is_amendable;
    };
    if is_for(engine, file.method) {
        return false;
    }
    let paths = value.split_whitespace().map(|path| path.trim_matches('"'));
    let paths =
        paths.map(|path| path.strip_prefix("%h/").or(path.strip_prefix("~/")).unwrap_or(path));
    let has = |wanted| paths.clone().any(|path| path == wanted);
    let is_read = match engine {
        Engine::Ignition => has(ignitions_keys),
        // cloud-init follows the main file, to any place that is a user's own.
        Engine::CloudInit => {
            files.main.as_ref().is_some_and(|main| {
                main.at == file.at && find(files.main_text(), "AuthorizedKeysFile").is_some()
            }) && paths
                .clone()
                .any(|path| path.contains("%u") || path != "none" && !path.starts_with('/'))
        }
    };
    if !is_read && !has(USUAL_KEYS) {
        let message = "with this `AuthorizedKeysFile` sshd would not read the users' keys";
        let help = format!("add `{USUAL_KEYS}` to it, or write the keys as files");
        findings.contradiction(file.at.clone(), message, help);
    }
    !is_read
}

/// Adds the default user's keys to the author's `authorized_keys` for it, which replaces the one that
/// cloud-init has put them in. Under Ignition they are in a file of their own.
fn keep_default_keys(plan: &mut Plan<'_>) {
    let (machine, target) = (plan.machine, plan.target);
    let keys = &machine.default_user.ssh_authorized_keys;
    for (index, file) in machine.files.iter().enumerate().filter(|_| !keys.is_empty()) {
        let in_home = file.path.strip_prefix("/home/").and_then(|rest| rest.split_once('/'));
        let place = in_home.or_else(|| Some(("root", file.path.strip_prefix("/root/")?)));
        let is_its = place.is_some_and(|(name, rest)| {
            rest == USUAL_KEYS && target.may_be_default(name, machine.default_user)
        });
        if is_its && !file.append && !file.method.is_plain() {
            let file = Replacement::of_file(machine, index);
            let lines: String = keys.iter().map(|key| key.line() + "\n").collect();
            let amended = file.text.as_ref().map(|text| followed_by(text, &lines));
            file.amend(amended, "the default user's keys", plan);
        }
    }
}

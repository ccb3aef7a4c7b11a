//! The author's own configuration of sshd, beside `sshPasswordLogin` and users' keys. sshd keeps the
//! first value that it reads for a keyword.

use bootstrap_document::{Finding, Findings, code};

use super::{Replacement, followed_by, is_for};
use crate::Engine;
use crate::render::plan::Plan;
use crate::render::plan::accounts::may_be_default;

const MAIN: &str = "/etc/ssh/sshd_config";
const DROPINS: &str = "/etc/ssh/sshd_config.d";
/// Of the two engines' drop-ins for `sshPasswordLogin`, this is read later.
const LAST_OWN_DROPIN: &str = "50-cloud-init.conf";
const USUAL_KEYS: &str = ".ssh/authorized_keys";
const IGNITIONS_KEYS: &str = ".ssh/authorized_keys.d/ignition";

/// What is left for Ignition's renderer to do.
#[derive(Default)]
pub(crate) struct Sshd {
    /// Whether the author's `sshd_config` reads no drop-ins.
    pub(crate) ignores_dropins: bool,
    /// Whether sshd may not read keys from where Ignition puts them.
    pub(crate) ignores_ignitions_keys: bool,
}

/// The author's files.
struct Files<'d> {
    directory: &'d str,
    main: Option<Replacement>,
    /// By name, in the order in which they are read.
    dropins: Vec<(&'d str, Replacement)>,
}

/// A value in one of the [`Files`]. That of a file that is downloaded is not known.
struct Setting<'f> {
    file: &'f Replacement,
    value: Option<&'f str>,
    /// Whether it is read before each engine's drop-in.
    is_early: bool,
}

pub(super) fn resolve(plan: &mut Plan<'_>, findings: &mut Findings) {
    let machine = plan.machine;
    let has_keys = !machine.default_user.ssh_authorized_keys.is_empty()
        || plan.accounts.users.iter().any(|user| !user.ssh_authorized_keys.is_empty());
    if !has_keys && machine.ssh_password_login.is_none() {
        return;
    }
    let files = Files::of(plan);
    plan.sshd.ignores_dropins = files.main.is_some() && files.include().is_none();
    if let Some(is_allowed) = machine.ssh_password_login {
        set_password_login(&files, is_allowed, plan, findings);
    }
    if has_keys {
        check_keys_file(&files, plan, findings);
        if plan.target.engine == Engine::CloudInit {
            keep_default_keys(plan, findings);
        }
    }
}

impl<'m> Files<'m> {
    fn of(plan: &Plan<'m>) -> Self {
        let (machine, os) = (plan.machine, plan.target.os.as_ref());
        let directory = os.map_or(DROPINS, |os| os.sshd_dropins);
        let dropins = machine.files.iter().enumerate().filter_map(|(index, file)| {
            let name = file.path.strip_prefix(directory)?.strip_prefix('/')?;
            name.ends_with(".conf").then(|| (name, Replacement::of_file(machine, index)))
        });
        let mut dropins = Vec::from_iter(dropins);
        dropins.sort_unstable_by_key(|(name, _)| *name);
        Self { directory, main: Replacement::find(machine, MAIN), dropins }
    }

    fn main_text(&self) -> &str {
        self.main.as_ref().and_then(|main| main.text.as_deref()).unwrap_or_default()
    }

    /// The place among the main file's settings at which it reads the drop-ins.
    fn include(&self) -> Option<usize> {
        let relative = self.directory.strip_prefix("/etc/ssh/");
        let is_all = |pattern: &str| {
            let (directory, names) = pattern.trim_matches('"').rsplit_once('/').unwrap_or_default();
            (directory == self.directory || Some(directory) == relative)
                && ["*.conf", "*"].contains(&names)
        };
        settings(self.main_text()).position(|(keyword, value)| {
            keyword.eq_ignore_ascii_case("Include") && value.split_whitespace().any(is_all)
        })
    }

    /// The first value for `keyword`. With `doubt`, a drop-in whose text is not known has one.
    fn first(&self, keyword: &str, doubt: bool) -> Option<Setting<'_>> {
        let include = if self.main.is_some() { self.include() } else { Some(0) };
        let in_main = self.main.as_ref().zip(find(self.main_text(), keyword)).map(
            |(file, (place, value))| Setting {
                file,
                value: Some(value),
                is_early: include.is_none_or(|it| place < it),
            },
        );
        if include.is_none() || in_main.as_ref().is_some_and(|it| it.is_early) {
            return in_main;
        }
        let in_dropin = self.dropins.iter().find_map(|(name, file)| {
            let value = match &file.text {
                Some(text) => Some(find(text, keyword)?.1),
                None => doubt.then_some(None)?,
            };
            Some(Setting { file, value, is_early: *name <= LAST_OWN_DROPIN })
        });
        in_dropin.or(in_main)
    }
}

/// A line's keyword and value.
fn setting(line: &str) -> Option<(&str, &str)> {
    let is_gap = |character: char| character.is_whitespace() || character == '=';
    let (keyword, value) =
        line.trim().split_once(is_gap).filter(|(keyword, _)| !keyword.starts_with('#'))?;
    Some((keyword, value.split(" #").next()?.trim_start_matches(is_gap).trim_end()))
}

fn is_match(line: &str) -> bool {
    setting(line).is_some_and(|(keyword, _)| keyword.eq_ignore_ascii_case("Match"))
}

/// The settings that hold for every connection.
fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().take_while(|line| !is_match(line)).filter_map(setting)
}

fn find<'t>(text: &'t str, keyword: &str) -> Option<(usize, &'t str)> {
    let mut all = settings(text).enumerate();
    all.find(|(_, (it, _))| it.eq_ignore_ascii_case(keyword))
        .map(|(place, (_, value))| (place, value))
}

fn set_password_login(
    files: &Files<'_>,
    is_allowed: bool,
    plan: &mut Plan<'_>,
    findings: &mut Findings,
) {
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
        let finding = Finding::error(code::CONTRADICTION, file.at.clone(), message);
        return findings.push(finding.help("keep one of the two"));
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
        main.amend(amended, &lacks, plan, findings);
    }
}

fn check_keys_file(files: &Files<'_>, plan: &mut Plan<'_>, findings: &mut Findings) {
    let engine = plan.target.engine;
    let Some(Setting { file, value: Some(value), .. }) = files.first("AuthorizedKeysFile", false)
    else {
        // It is one of the image's drop-ins that makes sshd read Ignition's file.
        let is_amendable = files.main.as_ref().is_some_and(|main| !is_for(engine, main.method));
        plan.sshd.ignores_ignitions_keys = plan.sshd.ignores_dropins && is_amendable;
        return;
    };
    if is_for(engine, file.method) {
        return;
    }
    let paths = value.split_whitespace().map(|path| path.trim_matches('"'));
    let paths =
        paths.map(|path| path.strip_prefix("%h/").or(path.strip_prefix("~/")).unwrap_or(path));
    let has = |wanted| paths.clone().any(|path| path == wanted);
    let is_read = match engine {
        Engine::Ignition => has(IGNITIONS_KEYS),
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
        let finding = Finding::error(code::CONTRADICTION, file.at.clone(), message);
        findings
            .push(finding.help(format!("add `{USUAL_KEYS}` to it, or write the keys as files")));
    }
    plan.sshd.ignores_ignitions_keys = !is_read;
}

/// Adds the default user's keys to the author's `authorized_keys` for it, which replaces the one that
/// cloud-init has put them in. Under Ignition they are in a file of their own.
fn keep_default_keys(plan: &mut Plan<'_>, findings: &mut Findings) {
    let (machine, target) = (plan.machine, plan.target);
    let keys = &machine.default_user.ssh_authorized_keys;
    for (index, file) in machine.files.iter().enumerate().filter(|_| !keys.is_empty()) {
        let place = file.path.strip_prefix("/home/").and_then(|rest| rest.split_once('/'));
        let is_its =
            place.is_some_and(|(name, rest)| rest == USUAL_KEYS && may_be_default(name, target));
        if is_its && !file.append && !machine.method_of(file).is_plain() {
            let file = Replacement::of_file(machine, index);
            let lines: String = keys.iter().map(|key| key.line() + "\n").collect();
            let amended = file.text.as_ref().map(|text| followed_by(text, &lines));
            file.amend(amended, "the default user's keys", plan, findings);
        }
    }
}

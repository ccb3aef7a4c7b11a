//! Settings of sshd that lose to one that it reads earlier.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bootstrap_document::{Findings, Severity, code};

use super::order::written;
use crate::Engine;
use crate::check::lint::call::{Call, Callee, Word};
use crate::check::lint::later::Later;
use crate::check::lint::text::Text;
use crate::check::lint::view::{File, View};
use crate::target::paths::base_name;
use crate::target::sshd::{self, CLOUD_INIT_DROPIN, DROPINS, MAIN, OWN_DROPIN, WRITES_DROPIN};

const PASSWORDS: &str = "PasswordAuthentication";
/// The keywords that add to a list or take the last value, by `process_server_config_line_depth` in `servconf.c`.
#[rustfmt::skip]
const REPEATABLE: [&str; 12] = [
    "acceptenv", "allowgroups", "allowusers", "denygroups", "denyusers", "hostcertificate", "hostkey", "include",
    "listenaddress", "maxstartups", "port", "subsystem",
];

/// How many settings of one command are looked at.
const LONGEST_COMMAND: usize = 100;
/// No value that is written by hand is longer.
const LONGEST_VALUE: usize = 2000;

/// When sshd reads a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'v> {
    BeforeDropins,
    Dropin(&'v str),
    AfterDropins,
    /// At the end of the main file, where the machine has added it.
    Appended,
}

#[derive(Clone)]
struct Setting<'v> {
    keyword: &'v str,
    value: &'v str,
    source: Source<'v>,
}

#[derive(Clone)]
enum Source<'v> {
    Image,
    PasswordLogin,
    File(&'v Text<'v>, Range<usize>),
    Command(&'v Text<'v>, Range<usize>),
}

/// What sshd reads, in its order. A file that cannot be read here has no settings.
type Config<'v> = BTreeMap<Place<'v>, Option<Vec<Setting<'v>>>>;

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    later: &Later<'_>,
    findings: &mut Findings,
) {
    let directory = view.scope.os.map_or(DROPINS, |os| &os.sshd_dropins);
    let is_its = |path: &str| path.starts_with(MAIN) || path.starts_with(directory);
    let files = Vec::from_iter(view.files.iter().filter(|file| is_its(file.path)));
    let names_it = |call: &&Call<'_>| {
        let mut words = call.arguments().iter().chain(call.outputs());
        words.any(|word| is_its(call.spelling(word).trim_start_matches(['"', '\''])))
    };
    let editors = Vec::from_iter(calls.iter().filter(names_it));
    if files.is_empty() && editors.is_empty() {
        return;
    }
    let mut config = of_image(view);
    for link in view.links.iter().filter(|link| is_its(link.path)) {
        let place = place(link.path, directory).filter(|it| *it != Place::Appended);
        config.insert(
            place.unwrap_or(Place::BeforeDropins),
            (link.target == "/dev/null").then(Vec::new),
        );
    }
    let is_known = files.iter().all(|file| add_file(&mut config, file, directory).is_some())
        && editors.iter().all(|call| add_call(&mut config, call, directory, view).is_some());
    let may_edit =
        |it: &Call<'_>| it.callee == Callee::Unread && it.spelling(&it.words[0]).contains("sshd");
    // A variable, a pattern or `find` may stand for any of sshd's files.
    let is_vague = |it: &Call<'_>| match it.name() {
        Some("find" | "xargs") => true,
        Some("mv" | "rm" | "sed") => it.arguments().last().is_some_and(|it| it.value.is_none()),
        _ => false,
    };
    let is_known =
        is_known && !(calls.iter().any(is_vague) && later.mentions(&["/etc/ssh"], "/etc/ssh"));
    if is_known && !view.is_partial() && !calls.iter().any(may_edit) {
        report(&config, view, findings);
    }
}

fn place<'v>(path: &'v str, directory: &str) -> Option<Place<'v>> {
    let name = path.strip_prefix(directory).and_then(|it| it.strip_prefix('/'));
    match name {
        Some(name) => {
            (name.ends_with(".conf") && !name.contains('/')).then_some(Place::Dropin(name))
        }
        None => (path == MAIN).then_some(Place::Appended),
    }
}

/// What is there before the machine's files and commands.
fn of_image<'v>(view: &View<'v>) -> Config<'v> {
    let mut config = Config::new();
    for (name, settings) in view.scope.os.iter().flat_map(|os| os.sshd_settings.iter()) {
        let place = if name == base_name(MAIN) { Place::AfterDropins } else { Place::Dropin(name) };
        let settings = settings.iter().map(|(keyword, value)| Setting {
            keyword,
            value,
            source: Source::Image,
        });
        config.insert(place, Some(settings.collect()));
    }
    let native = view.sections.configs.iter().find_map(|(_, it, _)| it.ssh_pwauth);
    if let Some(is_allowed) = view.sections.machine.ssh_password_login.or(native) {
        let is_ignition = view.scope.engine == Some(Engine::Ignition);
        let oldest = view.scope.os.and_then(|os| os.oldest.cloud_init);
        if is_ignition || oldest.is_none_or(|it| it >= WRITES_DROPIN) {
            let value = if is_allowed { "yes" } else { "no" };
            let setting = Setting { keyword: PASSWORDS, value, source: Source::PasswordLogin };
            let name = if is_ignition { OWN_DROPIN } else { CLOUD_INIT_DROPIN };
            config.insert(Place::Dropin(name), Some(vec![setting]));
        }
    }
    config
}

/// Gives nothing if sshd may not read the drop-ins at all.
fn add_file<'v>(config: &mut Config<'v>, file: &'v File<'v>, directory: &str) -> Option<()> {
    let Some(place) = place(file.path, directory) else { return Some(()) };
    let text = file.text().filter(|text| !text.body.contains("{%") && !text.body.contains("%{"));
    let mut settings = text.map(|text| {
        let setting = |(keyword, value)| Setting {
            keyword,
            value,
            source: Source::File(text, text.range_of(keyword)),
        };
        Vec::from_iter(sshd::settings(&text.body).map(setting))
    });
    if file.path == MAIN && !file.appends {
        let after = settings.as_mut()?.split_off(sshd::include(&text?.body, directory)?);
        config.extend([(Place::BeforeDropins, settings), (Place::AfterDropins, Some(after))]);
    } else {
        put(config, place, settings, file.appends);
    }
    Some(())
}

fn put<'v>(
    config: &mut Config<'v>,
    place: Place<'v>,
    new: Option<Vec<Setting<'v>>>,
    appends: bool,
) {
    let known = config.entry(place).or_insert(Some(Vec::new()));
    match (known.as_mut().filter(|_| appends), new) {
        (Some(known), Some(new)) => known.extend(new),
        (_, new) if !appends || new.is_none() => *known = new,
        _ => {}
    }
}

/// Adds what a call writes. Gives nothing if it may change the configuration in a way that is not understood.
fn add_call<'v>(
    config: &mut Config<'v>,
    call: &'v Call<'v>,
    directory: &str,
    view: &View<'_>,
) -> Option<()> {
    let (name, arguments) = (call.name()?, call.arguments());
    let setting = |word: &'v Word<'v>, (keyword, value)| {
        let within = call.spelling(word).find(keyword).unwrap_or(0) + word.range.start;
        Setting {
            keyword,
            value,
            source: Source::Command(call.text, within..within + keyword.len()),
        }
    };
    let Some(output) = written(call)
        .find(|it| !call.spelling(it).starts_with('-') && it.as_str() != Some("/dev/null"))
    else {
        return match name {
            "cat" | "chmod" | "chown" | "grep" | "ls" | "mkdir" | "sshd" | "test" | "[" => Some(()),
            "sed" => {
                let is_beyond = |it: &str| {
                    it.contains(directory) || it.contains("Include") || it.contains("1i")
                };
                if arguments.iter().any(|it| is_beyond(call.spelling(it)))
                    || config.contains_key(&Place::BeforeDropins)
                {
                    return None;
                }
                // An edit replaces the main file's own line. Only for some systems is it sure that drop-ins precede that.
                let is_after =
                    view.scope.os.is_some_and(|os| os.sshd_settings.get(base_name(MAIN)).is_some());
                let edits = arguments.iter().filter(|_| is_after).filter_map(|word| {
                    Some(setting(word, sshd::settings(replacement(word.as_str()?)?).next()?))
                });
                config.remove(&Place::AfterDropins);
                put(config, Place::Appended, Some(edits.collect()), true);
                Some(())
            }
            _ => None,
        };
    };
    let Some(place) = place(output.as_str()?, directory) else {
        return (name == "cp" && !output.as_str()?.starts_with(directory)).then_some(());
    };
    let (appends, content) = (call.appends(), call.written_text());
    let settings = content.and_then(|word| {
        let lines = word.as_str().filter(|it| !it.contains('\\'))?;
        Some(sshd::settings(lines).take(LONGEST_COMMAND).map(|it| setting(word, it)).collect())
    });
    (appends || place != Place::Appended).then(|| put(config, place, settings, appends))
}

/// The line that a command of sed such as `/Port/s/.*/Port 2222/g` or `$a Port 2222` puts in.
fn replacement(command: &str) -> Option<&str> {
    let line = command.strip_prefix("$a").or_else(|| {
        let mut rest = command.trim_end_matches(['g', 'I']).chars();
        let delimiter = rest.next_back().filter(char::is_ascii_punctuation)?;
        Some(rest.as_str().rsplit_once(delimiter)?.1)
    });
    line.filter(|it| !it.contains(['\\', '&']))
}

fn report(config: &Config<'_>, view: &View<'_>, findings: &mut Findings) {
    let mut firsts = HashMap::new();
    // A file that cannot be read here may set anything, so nothing is sure from there on.
    for (&place, settings) in config.iter().map_while(|(place, it)| Some((place, it.as_ref()?))) {
        for setting in settings {
            if setting.value.len() > LONGEST_VALUE || !findings.has_room_for(Severity::Error) {
                return;
            }
            let (first_place, first) = match firsts.entry(canonical(setting.keyword)) {
                Entry::Occupied(it) if !REPEATABLE.contains(&it.key().as_str()) => *it.get(),
                entry => {
                    entry.or_insert((place, setting));
                    continue;
                }
            };
            let (Source::File(text, range) | Source::Command(text, range)) = &setting.source else {
                continue;
            };
            let is_open = |it: &Setting<'_>| match it.source {
                Source::File(text, _) => text.is_open(it.value),
                _ => false,
            };
            // The main file is usually a copy of the image's, whose lines are meant to be overridden.
            let is_default = place == Place::AfterDropins && !matches!(first.source, Source::Image);
            // Rendering refuses such a file as a contradiction.
            let is_refused = matches!(
                (&first.source, &setting.source),
                (Source::PasswordLogin, Source::File(..))
            ) && place <= Place::Dropin(CLOUD_INIT_DROPIN);
            if first_place == place
                || is_refused
                || canonical(first.value) == canonical(setting.value)
                || is_default
                || is_open(first)
                || is_open(setting)
            {
                continue;
            }
            let name = if let Place::Dropin(name) = first_place { name } else { base_name(MAIN) };
            let whose = match (&first.source, view.scope.os) {
                (Source::Image, Some(os)) => format!("{}'s own `{name}`", os.name),
                (Source::PasswordLogin, _) => {
                    format!("`{name}`, for the machine's setting of password logins,")
                }
                _ => format!("`{name}`"),
            };
            let message = format!(
                "sshd keeps the first value that it reads, and {whose} gives `{}` another one first",
                first.keyword
            );
            let help = match (&first.source, first_place) {
                (Source::Image, Place::Dropin(_)) => {
                    format!("put it in a drop-in whose name sorts before `{name}`")
                }
                (Source::Image, _) => "put it in a drop-in".into(),
                _ => "keep one of the two".into(),
            };
            let is_by_system =
                matches!((&first.source, &setting.source), (Source::Image, Source::File(..)));
            let severity = if is_by_system { Severity::Error } else { Severity::Warning };
            let finding = text.warning(code::SSHD_ORDER, range.clone(), message);
            findings.push(finding.help(help).with_severity(severity));
        }
    }
}

/// A keyword or value in lower case, and by its present name.
fn canonical(word: &str) -> String {
    let word = word.trim_matches('"').to_ascii_lowercase();
    match word.as_str() {
        "challengeresponseauthentication" => "kbdinteractiveauthentication".into(),
        "pubkeyacceptedkeytypes" => "pubkeyacceptedalgorithms".into(),
        "without-password" => "prohibit-password".into(),
        _ => word,
    }
}

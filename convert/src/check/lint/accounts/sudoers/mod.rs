//! Rules and files that sudo cannot parse.

mod grammar;
mod settings;
mod tokens;
mod words;

use bootstrap_document::{Finding, Findings, Severity, code};
use bootstrap_model::Sudo;

use self::grammar::{FORM, Parser};
use super::people::Person;
use crate::check::lint::call::Call;
use crate::check::lint::later::Later;
use crate::check::lint::text::is_template;
use crate::check::lint::view::{File, View};

/// Stands for the name that the engine puts before a user's rule.
const USER: &str = "user ";
const USERS_FORM: &str =
    "a user's rule has the form `HOST=(RUNAS) TAG: COMMAND`, as in `ALL=(ALL) NOPASSWD: ALL`";

pub(super) fn check(
    view: &View<'_>,
    people: &[Person<'_>],
    calls: &[Call<'_>],
    later: &Later<'_>,
    findings: &mut Findings,
) {
    for person in people {
        findings.extend(
            person.sudo.iter().filter_map(|&(index, rule)| check_rule(person, index, rule)),
        );
    }
    for file in view.files.iter().filter(|file| is_sudoers(file.path)) {
        check_file(file, later, findings);
    }
    // After a part of a line, a rule has to be read together with that.
    let writers =
        calls.iter().filter(|it| it.written().any(|it| it.as_str().is_some_and(is_sudoers)));
    let ends_line = |call: &&Call<'_>| {
        call.name() != Some("printf")
            && call.arguments().first().and_then(|it| it.as_str()) != Some("-n")
    };
    findings.extend(writers.take_while(ends_line).filter_map(check_call));
}

fn is_sudoers(path: &str) -> bool {
    let is_read = |name: &str| !name.contains(['.', '/']);
    path == "/etc/sudoers" || path.strip_prefix("/etc/sudoers.d/").is_some_and(is_read)
}

fn check_rule(person: &Person<'_>, index: usize, rule: &str) -> Option<Finding> {
    if Some(rule) == Sudo::WithoutPassword.rule() || is_template(rule) {
        return None;
    }
    let fault = Parser::new(&[USER, rule].concat()).next()?;
    let help = match rule.split_whitespace().next() == Some(person.name) {
        true => "leave out the user's name, which is put before the rule".into(),
        false if fault.help == FORM => USERS_FORM.into(),
        false => fault.help,
    };
    let at = person.at.clone().join("sudo").join(index);
    Some(Finding::warning(code::SUDOERS_SYNTAX, at, fault.message).help(help))
}

fn check_file(file: &File<'_>, later: &Later<'_>, findings: &mut Findings) {
    // A statement may make a comment or an entry of several lines.
    let Some(text) = file.text().filter(|it| !it.body.contains("{%") && !it.body.contains("{#"))
    else {
        return;
    };
    for fault in Parser::new(&text.body).filter(|it| !text.is_open(&text.body[it.entry.clone()])) {
        if !findings.has_room_for(Severity::Warning) || later.edits(file.path) {
            return;
        }
        let start = fault.range.start.min(text.body[..fault.entry.end].trim_end().len());
        let finding = text.warning(code::SUDOERS_SYNTAX, start..fault.range.end, fault.message);
        findings.push(finding.help(fault.help));
    }
}

/// A rule that `echo` or a here-document writes.
fn check_call(call: &Call<'_>) -> Option<Finding> {
    // Some shells' `echo` undoes escapes.
    let word = call
        .written_text()
        .filter(|it| call.name() != Some("echo") || !call.spelling(it).contains('\\'))?;
    let fault = Parser::new(word.as_str().filter(|it| !is_template(it))?).next()?;
    Some(
        call.text.warning(code::SUDOERS_SYNTAX, word.range.clone(), fault.message).help(fault.help),
    )
}

//! The lines of cron's tables. Debian's cron drops a whole file for one bad line, and cronie that line.
//!
//! The syntax is what either takes, by Debian's crontab(5) and cronie's `src/entry.c`.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use bootstrap_document::{Finding, code};

use super::{Place, crlf};
use crate::check::lint::later::Later;
use crate::check::lint::text::entries;
use crate::check::lint::view::{File, View};
use crate::native::ignition;

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const FIELDS: [(&str, RangeInclusive<u32>, &[&str]); 5] = [
    ("minute", 0..=59, &[]),
    ("hour", 0..=23, &[]),
    ("day of the month", 1..=31, &[]),
    ("month", 1..=12, MONTHS),
    ("day of the week", 0..=7, DAYS),
];
const TIMES: [&str; 8] =
    ["@reboot", "@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually"];
/// What jobs often start with, and no package names an account after.
#[rustfmt::skip]
const PROGRAMS: &[&str] = &[
    "apt", "apt-get", "aws", "bash", "cd", "certbot", "curl", "date", "dnf", "docker", "echo", "find", "flock", "logger",
    "php", "podman", "python", "python3", "reboot", "rm", "rsync", "run-parts", "service", "sh", "sleep", "sudo",
    "systemctl", "tar", "test", "touch", "wget", "yum",
];

const FORM: &str = "write the minute, hour, day of the month, month and day of the week, and keep each job on one line";

/// What is wrong with a line, where, and what to do about it.
type Fault = (Range<usize>, String, &'static str);

pub(super) struct Tables<'c, 'v> {
    view: &'v View<'v>,
    later: &'c Later<'v>,
    users: OnceCell<HashSet<&'v str>>,
    /// The last entry for each path.
    last: OnceCell<HashMap<&'v str, &'v File<'v>>>,
}

impl<'c, 'v> Tables<'c, 'v> {
    pub(super) fn of(view: &'v View<'v>, later: &'c Later<'v>) -> Self {
        Self { view, later, users: OnceCell::new(), last: OnceCell::new() }
    }

    /// Only the first fault is given, since one slip often spoils the lines after it as well.
    pub(super) fn check(&self, place: Place<'_>, file: &File<'_>) -> Option<Finding> {
        let has_users = match (place.directory, place.name) {
            ("cron.d", _) | ("", "crontab") => true,
            ("/var/spool/cron" | "/var/spool/cron/crontabs", _) => false,
            _ => return None,
        };
        let text = file.text().filter(|it| !it.body.contains("{% ") && !it.body.contains("{%-"))?;
        let finding = entries(&text.body).find_map(|(range, line)| {
            if line.ends_with("\r\n") {
                return Some(crlf("cron", text, range));
            }
            // `${NAME}` in a command is the shell's own, so only what comes before a fault has to be known.
            let is_known = |(at, ..): &Fault| {
                !text.is_open(&text.body[range.start..range.start + at.end])
                    && !line.trim_start().starts_with('$')
                    && !line[at.clone()].contains(['$', '{', '<'])
            };
            let fault = job_fault(line, has_users, |name| self.is_no_user(name)).filter(is_known);
            let (at, message, help) = fault.or_else(|| self.last_line_fault(line, file))?;
            let at = range.start + at.start..range.start + at.end;
            Some(text.warning(code::IGNORED_FILE, at, message).help(help))
        })?;
        // A script here may be run by another table.
        let is_script = text.body.starts_with("#!") && self.later.names(file.path);
        (!is_script && !self.later.edits(file.path)).then_some(finding)
    }

    fn last_line_fault(&self, line: &str, file: &File<'_>) -> Option<Fault> {
        let is_like_debian = self.view.is_like_debian() == Some(true);
        // What is filled in at the end may bring the line break.
        if line.ends_with('\n')
            || line.ends_with("}}")
            || is_assignment(line) && !is_like_debian
            || !self.ends_file(file)
        {
            return None;
        }
        let lost = if is_like_debian { "the whole file" } else { "it, or the whole file" };
        let message = format!("this last line has no line break, so cron ignores {lost}");
        Some((0..line.len(), message, "end the text with one, as YAML's `|` does"))
    }

    /// Whether nothing is added to the text of this entry.
    fn ends_file(&self, file: &File<'_>) -> bool {
        let last =
            self.last.get_or_init(|| self.view.files.iter().map(|it| (it.path, it)).collect());
        // Ignition's entry may have further pieces.
        let has_pieces =
            file.appends && file.at.segments().starts_with(ignition::base().segments());
        !has_pieces && last.get(file.path).is_none_or(|last| last.at == file.at)
    }

    fn is_no_user(&self, name: &str) -> bool {
        let users = || self.view.sections.machine.users.iter().map(|it| it.name.as_str()).collect();
        PROGRAMS.contains(&name) && !self.users.get_or_init(users).contains(name)
    }
}

fn is_assignment(line: &str) -> bool {
    line.trim_start().split_once('=').is_some_and(|(name, _)| {
        name.starts_with(['"', '\'']) || !name.trim_end().contains([' ', '\t'])
    })
}

fn job_fault(line: &str, has_user: bool, is_no_user: impl Fn(&str) -> bool) -> Option<Fault> {
    let line = Some(line.trim_end()).filter(|line| !is_assignment(line))?;
    let mut start = 0;
    let mut words = line.split([' ', '\t']).filter_map(|word| {
        let range = start..start + word.len();
        start = range.end + 1;
        (!word.is_empty()).then_some((range, word))
    });
    let (range, first) = words.next()?;
    // cronie logs no job that starts with `-`.
    let first = first.strip_prefix('-').unwrap_or(first);
    if first.starts_with('@') && !TIMES.contains(&first) {
        return Some((
            range,
            "cron has no such time".into(),
            "use `@reboot`, `@daily` or the like",
        ));
    }
    let mut words = (!first.starts_with('@')).then_some((range, first)).into_iter().chain(words);
    for (name, numbers, names) in FIELDS.iter().filter(|_| !first.starts_with('@')) {
        let (range, field) = words.next().unwrap_or((0..line.len(), ""));
        if !field.split(',').all(|item| is_item(item, numbers, names)) {
            let (low, high) = (numbers.start(), numbers.end());
            let message = format!("cron expects the {name} here, from {low} to {high}");
            return Some((range, message, FORM));
        }
    }
    let (range, user) = words.next().unwrap_or((0..line.len(), ""));
    let next = words.next().map(|(_, word)| word);
    if user.starts_with('*') || user == "?" {
        return Some((range, "cron takes only five fields for the time".into(), FORM));
    }
    let is_name = user.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-.@:\\".contains(&it));
    if has_user
        && (!is_name
            || user == "."
            || next.is_none_or(|it| it != "-n" && it.starts_with(['-', '>']))
            || is_no_user(user))
    {
        let message = "in this file the time has to be followed by a user and then by a command";
        return Some((range, message.into(), "put `root` or another user before the command"));
    }
    if !has_user && user == "root" {
        return Some((range, "a user's own table has no field for the user".into(), "remove it"));
    }
    let cut = cutting_percent(line)?;
    Some((cut..cut + 1, "cron ends the command at this `%`".into(), "write `\\%`"))
}

/// One item of a field's list, such as `*/5`, `1-5` or cronie's `0~30`.
fn is_item(item: &str, numbers: &RangeInclusive<u32>, names: &[&str]) -> bool {
    let (range, step) = item.split_once('/').unwrap_or((item, "1"));
    let is_name = |text: &str| {
        names.iter().any(|name| text.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(name)))
    };
    let is_value = |text: &str| text.parse().is_ok_and(|it| numbers.contains(&it)) || is_name(text);
    let is_range = match (range.split_once('~'), range.split_once('-')) {
        (Some((low, high)), _) => [low, high].iter().all(|it| it.is_empty() || is_value(it)),
        (_, Some((low, high))) => is_value(low) && is_value(high),
        // Debian's cron passes over what follows a star.
        _ => range.starts_with('*') || is_value(range),
    };
    is_range && step.parse::<u32>().is_ok_and(|step| step > 0)
}

/// The first bare `%`, if it is plainly not meant to start the command's input.
fn cutting_percent(line: &str) -> Option<usize> {
    let line = line.split(" # ").next()?;
    let at = line.match_indices('%').map(|(at, _)| at).find(|&at| !line[..at].ends_with('\\'))?;
    let count = |sign: char| line[..at].matches(sign).count();
    let is_inside =
        count('(') > count(')') || ['"', '\'', '`'].into_iter().any(|it| count(it) % 2 == 1);
    // `%{ ` starts a directive of Terraform's templates.
    (line[..at].ends_with('+') || is_inside)
        .then_some(at)
        .filter(|_| !line[at..].starts_with("%{ "))
}

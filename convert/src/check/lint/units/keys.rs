//! Lines that systemd skips: those that are no settings, and unknown or misplaced sections and keys.

use bootstrap_document::{Finding, Findings, Severity, code, did_you_mean};

use super::fragment::{Fragment, Line, Setting, is_generated, warning};
use super::known_keys;
use super::lines::BLANKS;
use super::unit::{TYPES, Unit};
use super::words::words;
use crate::check::lint::text::Text;

const CONTINUE: &str =
    "to continue a value, end the line before with `\\`, with no space or blank line after it";

/// What people write for a key, where the nearest spelling is another key or none.
#[rustfmt::skip]
const OTHER_WORDS: [(&str, &str); 9] = [
    ("Env", "Environment"), ("EnvFile", "EnvironmentFile"), ("ExecPostStart", "ExecStartPost"), ("ExecPostStop", "ExecStopPost"),
    ("ExecPreStart", "ExecStartPre"), ("ExecRestart", "ExecReload"), ("RestartDelay", "RestartSec"), ("WorkDir", "WorkingDirectory"),
    ("WorkingDir", "WorkingDirectory"),
];

/// Tells whether a value is cut short or runs on, so that nothing more can be said of the commands.
pub(super) fn check(unit: &Unit<'_>, found: &mut Findings) -> bool {
    let mut has_broken_line = false;
    for fragment in unit.fragments() {
        check_fragment(unit, fragment, &mut has_broken_line, found);
    }
    has_broken_line
}

fn check_fragment(
    unit: &Unit<'_>,
    fragment: &Fragment<'_>,
    has_broken_line: &mut bool,
    found: &mut Findings,
) {
    let (text, sections) = (fragment.text, ["Unit", unit.section(), "Install"]);
    // The lines after a stray one are of the same mistake, up to the next that systemd takes.
    let mut is_astray = false;
    // Whether systemd surely reads the section. A line that a template fills in may start any.
    let mut is_read = !fragment.appends;
    for &line in &fragment.lines {
        if !found.has_room_for(Severity::Warning) {
            return;
        }
        let stray = match line {
            Line::Header(name) if is_astray && !is_word(name) => continue,
            Line::Header(name) => {
                (is_astray, is_read) = (false, sections.contains(&name));
                found.extend(header(unit, name, text).filter(|_| !is_generated(name, text)));
                continue;
            }
            Line::Other(line, _) if is_generated(line, text) => {
                is_read = false;
                continue;
            }
            Line::Other(line, _) if line.starts_with('[') && !is_astray => {
                let message = "systemd cannot read this header, and so loads none of the file";
                let finding = warning(text, code::UNIT_SYNTAX, line, message);
                found.push(finding.help("put `[Name]` on a line of its own, without a comment"));
                *has_broken_line = true;
                return;
            }
            _ if !is_read => continue,
            Line::Other(line, None) => {
                found.push(outside(line, &sections, text));
                is_read = false;
                continue;
            }
            Line::Other(line, _) => line,
            Line::Setting(it) if known_keys::has(it.section, it.key) => {
                is_astray = false;
                let swallowed = swallowed(it, &sections).filter(|_| fragment.is_whole);
                *has_broken_line |= swallowed.is_some();
                found.extend(swallowed);
                continue;
            }
            Line::Setting(it) if it.key.starts_with("X-") || is_generated(it.key, text) => continue,
            Line::Setting(it) if is_word(it.key) && !is_astray && !is_variable(it.key) => {
                found.push(unknown(it, &sections));
                continue;
            }
            Line::Setting(it) => it.key,
        };
        *has_broken_line = true;
        if !std::mem::replace(&mut is_astray, true) && fragment.is_whole {
            let message = "this line is no setting, so systemd skips it";
            let first =
                stray.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
            let help = match sections.iter().any(|it| known_keys::has(it, first)) {
                true => format!("write `{first}=` and then its value"),
                false if first == "export" => "write `Environment=NAME=value`".into(),
                false if is_variable(stray) => "a variable needs `Environment=` before it".into(),
                false => CONTINUE.into(),
            };
            found.push(warning(text, code::UNIT_SYNTAX, stray, message).help(help));
        }
    }
}

fn is_word(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Whether `key` looks like the name of a variable, such as `HTTP_PROXY`.
fn is_variable(key: &str) -> bool {
    key.contains('_') && key.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn header(unit: &Unit<'_>, name: &str, text: &Text<'_>) -> Option<Finding> {
    let sections = ["Unit", unit.section(), "Install"];
    let finding = |message| warning(text, code::UNIT_KEY, name, message);
    if name == "Install" && !unit.name.contains('.') && !unit.is_quadlet {
        let message = "`[Install]` has no effect in a drop-in for all units of a type".into();
        return Some(finding(message).help("put it into a drop-in of the unit itself"));
    }
    if sections.contains(&name) || name.starts_with("X-") {
        return None;
    }
    let other = TYPES.iter().find(|(_, section)| *section == name);
    let help = did_you_mean(name.trim(), sections).filter(|_| other.is_none());
    Some(match (other, help) {
        // Podman has sections of its own.
        (_, None) if unit.is_quadlet => return None,
        _ if matches!(name, "Container" | "Kube" | "Pod") => {
            finding("systemd skips this section, which is of a quadlet".into()).help(format!(
                "put the file into `containers/systemd`, with the suffix `.{}`",
                name.to_lowercase()
            ))
        }
        (Some((kind, _)), _) => finding(format!("systemd skips `[{name}]` in a unit of this type"))
            .help(format!("put the section into a unit whose name ends in `.{kind}`")),
        (None, help) => finding("systemd does not know this section, and skips it".into()).help(
            help.unwrap_or_else(|| {
                format!("expected `[Unit]`, `[{}]` or `[Install]`", sections[1])
            }),
        ),
    })
}

fn outside(line: &str, sections: &[&str; 3], text: &Text<'_>) -> Finding {
    let key = line.split('=').next().unwrap_or_default().trim_end();
    let section = sections.iter().find(|it| known_keys::has(it, key));
    let code = if section.is_some() { code::UNIT_KEY } else { code::UNIT_SYNTAX };
    warning(text, code, line, "this line is in no section, so systemd skips it")
        .help(format!("put `[{}]` on a line above it", section.unwrap_or(&sections[0])))
}

fn unknown(setting: Setting<'_>, sections: &[&str; 3]) -> Finding {
    let Setting { section, key, text, .. } = setting;
    let finding = |message| warning(text, code::UNIT_KEY, key, message);
    let skipped = || finding(format!("systemd skips `{key}=` under `[{section}]`"));
    if let Some(right) = sections.iter().find(|it| known_keys::has(it, key)) {
        return skipped().help(format!("move it under `[{right}]`"));
    }
    if let Some((kind, right)) = TYPES.iter().find(|(_, it)| known_keys::has(it, key)) {
        return skipped().help(format!("it belongs under `[{right}]`, in a `.{kind}` unit"));
    }
    if let Some((_, right)) = OTHER_WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(key)) {
        return finding(format!("`[{section}]` has no such key, so systemd skips it"))
            .help(format!("did you mean `{right}`?"));
    }
    let nearest = |section: &str| {
        let keys = known_keys::of(section).iter().flat_map(|keys| keys.iter().copied());
        did_you_mean(key, keys.filter(|it| it.len().abs_diff(key.len()) <= 4))
    };
    let elsewhere =
        || sections.iter().find_map(|it| Some(format!("{} It goes under `[{it}]`", nearest(it)?)));
    let help = nearest(section).or_else(elsewhere);
    finding(format!("`[{section}]` has no such key, so systemd skips it")).help(
        help.unwrap_or_else(|| {
            "leave it out, or start it with `X-` if it is for another program".into()
        }),
    )
}

/// A setting or a header that a stray `\` makes a part of the value above it.
fn swallowed(setting: Setting<'_>, sections: &[&str; 3]) -> Option<Finding> {
    let (text, mut previous) = (setting.text, "");
    let word = words(Some(setting.value).filter(|it| it.contains('\n'))?, false).find(|word| {
        let name = word.raw.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
        let key = word.raw.split_once('=').map(|(key, _)| key);
        let is_line = name.is_some_and(|name| sections.contains(&name))
            || key.is_some_and(|key| known_keys::has(setting.section, key));
        // An option such as `-p` of systemd-run takes a setting as its value.
        let follows_option = matches!(
            std::mem::replace(&mut previous, word.raw),
            "-p" | "--property" | "-e" | "--env" | "-o"
        );
        let before = || text.body[..text.range_of(word.raw).start].trim_end_matches(&BLANKS[..2]);
        is_line && !follows_option && before().ends_with('\n')
    })?;
    let message = format!("the `\\` above makes this line a part of `{}=`", setting.key);
    Some(warning(text, code::UNIT_SYNTAX, word.raw, message).help("take the last `\\` away"))
}

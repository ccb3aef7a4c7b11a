//! A `%` that was meant for the program, and that systemd takes for a specifier.

use bootstrap_document::{Finding, Findings, Severity, code};

use super::fragment::{Setting, is_filled, warning};
use super::unit::Unit;
use super::{exec, known_keys};
use crate::check::lint::text::Holes;

/// Those of `unit_full_printf_full` in systemd's src/core/unit-printf.c, in any release from 239 to 262.
const KNOWN: &[u8] = b"aAbBcCdDEfgGhHiIjJlLmMnNoPpqrRsStTuUvVwWyY";
/// Parts of a format of strftime, whose specifiers make no sense side by side.
const DATES: [&str; 8] = ["%Y%m", "%Y-%m", "%Y/%m", "%Y_%m", "%y%m", "%H%M", "%H:%M", "%d-%m"];

pub(super) fn check(unit: &Unit<'_>, found: &mut Findings) {
    let is_expanded = |it: &Setting<'_>| {
        !matches!(it.key, "SetCredential" | "SetCredentialEncrypted" | "LogFilterPatterns")
            && [unit.section(), "Unit"].contains(&it.section)
            && known_keys::has(it.section, it.key)
    };
    for setting in unit.settings().filter(|it| it.value.contains('%') && is_expanded(it)) {
        if found.has_room_for(Severity::Warning) {
            found.extend(first(setting).filter(|_| !is_templated(setting)));
        }
    }
}

/// A template's own code may have a `%`.
fn is_templated(setting: Setting<'_>) -> bool {
    setting.value.contains("%%{")
        || (matches!(setting.text.holes, Holes::Jinja) && is_filled(setting.value, setting.text))
}

fn first(setting: Setting<'_>) -> Option<Finding> {
    // The program of the simple command so far, if it takes a format.
    let mut program = "";
    let ends = |it: char| matches!(it, ';' | '|' | '&' | '(' | ')' | '`');
    for piece in setting.value.split_inclusive(|it: char| it.is_ascii_whitespace() || ends(it)) {
        let word = piece.trim_matches(|it: char| it.is_ascii_whitespace() || "'\"\\".contains(it));
        let mut rest = piece;
        while let Some(at) = rest.find('%') {
            let from = &rest[at..];
            let Some(&letter) = from.as_bytes().get(1) else { break };
            let is_meant_for_program = match (program, letter) {
                ("date", _) if word.starts_with('+') => !b"iInp".contains(&letter),
                ("printf", b's' | b'd') => !from[2..].starts_with('/'),
                ("stat", _) => b"asyY".contains(&letter),
                // As in `100%VG`.
                _ if rest[..at].ends_with(|it: char| it.is_ascii_digit())
                    && from.as_bytes().get(2).is_some_and(u8::is_ascii_alphabetic) =>
                {
                    true
                }
                _ => DATES.iter().any(|date| from.starts_with(date)),
            };
            if letter.is_ascii_alphanumeric() && (is_meant_for_program || !KNOWN.contains(&letter))
            {
                let message = match (KNOWN.contains(&letter), exec::KEYS.contains(&setting.key)) {
                    (true, _) => "systemd puts a value of its own in place of this specifier",
                    (false, true) => "this is no specifier, so systemd rejects the command",
                    (false, false) => "this is no specifier, so systemd drops the setting",
                };
                let finding = warning(setting.text, code::UNIT_SPECIFIER, &from[..2], message);
                return Some(finding.help("write `%%` for each `%` that is to stay"));
            }
            rest = &from[if letter == b'%' { 2 } else { 1 }..];
        }
        match word.rsplit('/').next() {
            _ if piece.ends_with(ends) => program = "",
            Some(name @ ("date" | "printf" | "stat")) => program = name,
            _ => {}
        }
    }
    None
}

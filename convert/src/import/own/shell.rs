//! The words of a script that `render::script` wrote. Any other shell text gives nonsense, and no error.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// One line's words without their quotes. An operator is a word like any other.
pub(in crate::import) type Statement = Vec<String>;

/// Encloses the name of a variable in a word. It is one of Unicode's characters for private use.
pub(super) const VARIABLE: char = '\u{f8fb}';

pub(super) fn variable(name: &str) -> String {
    format!("{VARIABLE}{name}{VARIABLE}")
}

/// The statements that follow the definitions of the helpers.
pub(in crate::import) fn statements(script: &str) -> Vec<Statement> {
    let mut rest = script.split_once("set -e\n").map_or("", |(_, rest)| rest);
    let is_definition = |line: &str| line.strip_suffix("() {").is_some_and(|it| !it.contains(' '));
    while rest.lines().next().is_some_and(is_definition) {
        rest = rest.split_once("\n}\n").map_or("", |(_, rest)| rest);
    }
    let (mut statements, mut words, mut word) = (Vec::new(), Vec::new(), String::new());
    while let Some(at) = rest.find([' ', '\n', '\'', '"', '\\']) {
        word += &rest[..at];
        let special = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        match special {
            b'\'' | b'"' => {
                let quoted;
                (quoted, rest) = rest.split_once(char::from(special)).unwrap_or_default();
                match quoted.strip_prefix('$').filter(|_| special == b'"') {
                    Some(name) => word += &variable(name),
                    None => word += quoted,
                }
            }
            b'\\' => {
                word.push('\'');
                rest = rest.strip_prefix('\'').unwrap_or(rest);
            }
            _ => words.push(std::mem::take(&mut word)),
        }
        if special == b'\n' {
            statements.push(std::mem::take(&mut words));
        }
    }
    statements
}

pub(super) fn words(statement: &Statement) -> Vec<&str> {
    statement.iter().map(String::as_str).collect()
}

/// What a command that starts a pipe prints.
pub(super) fn printed(command: &[&str]) -> Option<Vec<u8>> {
    match command {
        ["printf", "%s", digits, "|", "base64", "-d"] => STANDARD.decode(digits).ok(),
        ["printf", "%s", words @ ..] => Some(words.concat().into_bytes()),
        _ => None,
    }
}

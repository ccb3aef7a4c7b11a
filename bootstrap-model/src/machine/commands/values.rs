//! The checked texts of a command.

use crate::InvalidValue;
use crate::value::{checked_string, is_word};

checked_string! {
    /// The name of a command, which becomes part of its unit's name.
    pub struct CommandName: command_name;
}

checked_string! {
    /// A program and any options, separated by spaces: `bash`, `/usr/bin/python3 -u`.
    pub struct Interpreter: interpreter;
}

checked_string! {
    /// The name of an environment variable.
    pub struct EnvName as "variable name": env_name;
}

checked_string! {
    /// The value of an environment variable. `$`, `%`, quotes and line breaks arrive as they are.
    pub secret struct EnvValue as "variable value": env_value;
}

fn command_name(text: &str) -> Result<(), InvalidValue> {
    let is_valid = text.len() <= 128 && is_word(text, b"-_.") && !text.starts_with(['-', '.']);
    InvalidValue::unless(
        is_valid,
        "expected at most 128 letters, digits, `-`, `_` and `.`, starting with neither `-` nor `.`",
    )
}

fn interpreter(text: &str) -> Result<(), InvalidValue> {
    let mut words = text.split_ascii_whitespace();
    let is_program = |word: &str| {
        word.starts_with('/') || (!word.contains('/') && !word.starts_with(['-', '+', ':', '=']))
    };
    let is_valid = words.clone().next().is_some_and(is_program)
        && words.all(|word| is_word(word, b"/._-+=:,"));
    InvalidValue::unless(
        is_valid,
        "expected a program's name or absolute path and any options, without quotes: `bash -x`",
    )
}

fn env_name(text: &str) -> Result<(), InvalidValue> {
    let is_valid = is_word(text, b"_") && !text.starts_with(|first: char| first.is_ascii_digit());
    InvalidValue::unless(
        is_valid,
        "expected a name of letters, digits and `_` that does not start with a digit",
    )
}

fn env_value(text: &str) -> Result<(), InvalidValue> {
    // systemd drops a variable that holds one of these, and Linux starts no program with a longer one.
    let is_noncharacter = |code: u32| (0xfdd0..=0xfdef).contains(&code) || code & 0xfffe == 0xfffe;
    let is_dropped =
        |c: char| (c.is_ascii_control() && !matches!(c, '\n' | '\t')) || is_noncharacter(c.into());
    InvalidValue::unless(
        !text.contains(is_dropped),
        "of the control characters, only line feeds and tabs are allowed",
    )?;
    InvalidValue::unless(
        text.len() <= 128_000,
        "a variable holds at most 128,000 bytes; use a file",
    )
}

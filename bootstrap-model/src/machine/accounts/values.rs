//! The checked texts of an account.

use crate::InvalidValue;
use crate::value::{checked_string, is_word, one_line};

checked_string! {
    /// The name of a user or group, as `useradd` takes it.
    pub struct AccountName as "user or group name": name;
}

checked_string! {
    /// The description of an account: one line without `:`.
    pub struct Gecos as "user description": |text: &str| one_line(text).and(InvalidValue::unless(!text.contains(':'), "`:` is not allowed here"));
}

checked_string! {
    /// The password field of `/etc/shadow`.
    pub secret struct PasswordHash: password_hash;
}

checked_string! {
    /// What follows the user's name on one line of sudoers.
    pub struct SudoRule: sudo_rule;
}

fn name(text: &str) -> Result<(), InvalidValue> {
    let is_valid = text.len() <= 32
        && is_word(text, b"_.-")
        && !text.starts_with(['-', '.'])
        && !text.bytes().all(|byte| byte.is_ascii_digit());
    InvalidValue::unless(
        is_valid,
        "expected a name of at most 32 letters, digits, `_`, `.` and `-` that is not a number and starts with neither `.` nor `-`",
    )
}

fn password_hash(text: &str) -> Result<(), InvalidValue> {
    let is_valid =
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':');
    InvalidValue::unless(
        is_valid,
        "expected a password hash such as `openssl passwd -6` prints, without spaces or `:`",
    )
}

fn sudo_rule(text: &str) -> Result<(), InvalidValue> {
    one_line(text)?;
    InvalidValue::unless(
        !text.trim_end().ends_with('\\'),
        "a final `\\` would join the rule to the next line",
    )?;
    let is_rule = text.split_once('=').is_some_and(|(hosts, rest)| {
        let rest = rest.trim_start();
        let commands = if rest.starts_with('(') {
            rest.split_once(')').map_or("", |(_, after)| after)
        } else {
            rest
        };
        // Two words in a row mean that the user's name was written too; a first comma would add another user.
        let are_hosts = hosts.split(',').all(|host| is_word(host.trim(), b"_.-:/!+*?[]"));
        are_hosts && !commands.trim().is_empty()
    });
    InvalidValue::unless(
        is_rule,
        "expected a sudoers rule without the user's name, such as `ALL=(ALL) NOPASSWD:ALL`",
    )
}

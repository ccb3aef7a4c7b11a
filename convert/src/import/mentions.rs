//! Whether a script, a unit or a configuration file names an account.

use std::borrow::Cow;

use bootstrap_document::limits;
use bootstrap_model::{Content, File, is_within};

/// Words of a line in which a name is an account's.
#[rustfmt::skip]
const ABOUT_ACCOUNTS: [&str; 16] = [
    "--autologin", "AllowGroups", "AllowUsers", "Group", "User", "adduser", "chgrp", "chown", "chpasswd", "gpasswd",
    "loginctl", "passwd", "runuser", "su", "usermod", "-u",
];

/// How sure it is that a text names an account.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mention {
    None,
    /// It has the word, which may be an image's or a package's name.
    Word,
    Account,
}

pub(super) fn in_text(text: &str, name: &str) -> Mention {
    if !text.contains(name) {
        return Mention::None;
    }
    let home = format!("/home/{name}");
    let in_line = |line: &str| {
        let words = line.split(|c: char| c.is_whitespace() || "=:;,~'\"()".contains(c));
        let is_home = |word: &str| word.find(&home).is_some_and(|at| is_within(&word[at..], &home));
        // A rule of sudoers starts with its user.
        let is_rule = line.starts_with(name) && line.contains("ALL");
        match words.clone().any(|word| word == name) {
            _ if words.clone().any(is_home) => Mention::Account,
            true if is_rule || words.clone().any(|it| ABOUT_ACCOUNTS.contains(&it)) => {
                Mention::Account
            }
            true => Mention::Word,
            false => Mention::None,
        }
    };
    let lines = text.lines().map(str::trim_start).filter(|line| !line.starts_with('#'));
    lines.map(in_line).max().unwrap_or(Mention::None)
}

pub(super) fn in_file(file: &File, name: &str) -> Mention {
    // Some files are a user's by their name, such as a crontab.
    if file.path.starts_with("/var/") && file.path.rsplit('/').next() == Some(name) {
        return Mention::Account;
    }
    in_text(&text_of(file), name)
}

pub(super) fn text_of(file: &File) -> Cow<'_, str> {
    match &file.content {
        Content::Text(text) => text.into(),
        other => {
            let bytes = other.bytes(limits::DECOMPRESSED_BYTES).unwrap_or_default();
            String::from_utf8_lossy(&bytes).into_owned().into()
        }
    }
}

/// Whether the file decides who logs in, who may be root, or whom a service runs as.
pub(super) fn is_about_accounts(file: &File) -> bool {
    ["/etc/ssh/", "/etc/sudoers", "/etc/systemd/"].iter().any(|start| file.path.starts_with(start))
}

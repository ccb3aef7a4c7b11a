//! Lines of `authorized_keys` that hold no key.

use bootstrap_document::{Finding, code};
use bootstrap_model::SshKey;

use crate::check::lint::text::{Text, entries};

const ONE_LINE: &str = "give the one line of the key's `.pub` file, without breaking it";

/// The first line that is plainly meant as a key, and is none.
pub(super) fn check(text: &Text<'_>) -> Option<Finding> {
    entries(&text.body).find_map(|(range, line)| {
        let (message, help) =
            fault(line.trim()).filter(|_| !text.is_open(&text.body[range.clone()]))?;
        Some(text.warning(code::UNREAD_KEYS, range, message).help(help))
    })
}

fn fault(line: &str) -> Option<(&'static str, &'static str)> {
    if line.contains('$') || SshKey::new(line).is_ok_and(|key| key.is_whole()) {
        return None;
    }
    let is_type = |word: &str| {
        ["ssh-rsa", "ssh-ed25519"].contains(&word) || word.starts_with("ecdsa-sha2-nistp")
    };
    let mut words =
        line.split_whitespace().skip_while(|word| !is_type(word.trim_start_matches(['"', '\''])));
    // Anything else after the type is a word that someone has yet to replace.
    let has_data = words.next().is_some()
        && words.next().is_none_or(|it| it.starts_with("AAAA") && !it.contains("..."));
    let is_place = !line.contains(' ')
        && (line.starts_with(['/', '~']) || line.ends_with(".pub") || line.contains("://"));
    Some(match line {
        _ if line.contains("PRIVATE KEY-----") || line.starts_with("PuTTY-User-Key-File") => {
            ("this is a private key, which lets nobody in here", ONE_LINE)
        }
        _ if line.starts_with("---") && line.contains("PUBLIC KEY") => {
            ("sshd does not read a key in this format", "convert it with `ssh-keygen -i`")
        }
        _ if is_place => ("sshd takes keys here, and does not follow a path or a URL", ONE_LINE),
        _ if line.starts_with("AAAA") => {
            ("this key lacks its type, such as `ssh-ed25519`", ONE_LINE)
        }
        _ if has_data => ("this key is cut short or damaged, so sshd skips it", ONE_LINE),
        _ => return None,
    })
}

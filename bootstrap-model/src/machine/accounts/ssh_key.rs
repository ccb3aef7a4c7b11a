//! Public SSH keys.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::InvalidValue;
use crate::canonical::drop_repeats;
use crate::value::{checked_string, one_line};

/// The types that both OpenSSH and cloud-init know. Each also has a certificate form.
const TYPES: [&str; 7] = [
    "ssh-ed25519",
    "ssh-rsa",
    "ecdsa-sha2-nistp256",
    "ecdsa-sha2-nistp384",
    "ecdsa-sha2-nistp521",
    "sk-ssh-ed25519@openssh.com",
    "sk-ecdsa-sha2-nistp256@openssh.com",
];

checked_string! {
    /// One line of `authorized_keys`: any options, the key's type, its data and any comment.
    pub struct SshKey as "SSH key": check;
}

impl SshKey {
    /// The line with single spaces between its parts, and no line break at its end.
    pub fn line(&self) -> String {
        let Fields { options, kind, data, comment } = Fields::of(self);
        [options, kind, data, comment]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The key itself, in base64.
    fn data(&self) -> &str {
        Fields::of(self).data
    }

    /// Whether the data ends where its own length fields say that it does.
    pub fn is_whole(&self) -> bool {
        let Fields { kind, data, .. } = Fields::of(self);
        let data = STANDARD.decode(data).unwrap_or_default();
        // A certificate has fields of fixed width too.
        kind.contains("-cert-")
            || std::iter::successors(Some(&*data), |rest| Some(field(rest)?.1))
                .any(<[u8]>::is_empty)
    }
}

struct Fields<'k> {
    options: &'k str,
    kind: &'k str,
    data: &'k str,
    comment: &'k str,
}

impl<'k> Fields<'k> {
    fn of(line: &'k str) -> Self {
        let line = line.trim();
        let (options, rest) =
            Some(word(line)).filter(|(first, _)| !is_type(first)).unwrap_or(("", line));
        let (kind, rest) = word(rest);
        let (data, comment) = word(rest);
        Self { options, kind, data, comment }
    }
}

/// The text up to the first blank outside double quotes, and what follows the blanks.
fn word(text: &str) -> (&str, &str) {
    let (mut quoted, mut previous) = (false, b' ');
    let end = text.bytes().position(|byte| {
        quoted ^= byte == b'"' && previous != b'\\';
        previous = byte;
        !quoted && matches!(byte, b' ' | b'\t')
    });
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn is_type(word: &str) -> bool {
    let certified = word.strip_suffix("-cert-v01@openssh.com");
    TYPES
        .iter()
        .any(|known| *known == word || certified == Some(known.trim_end_matches("@openssh.com")))
}

/// The first length-prefixed field of a key's data, and the rest.
fn field(data: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = data.split_first_chunk()?;
    rest.split_at_checked(u32::from_be_bytes(*length) as usize)
}

fn check(line: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !line.contains("PRIVATE KEY-----"),
        "this is a private key; give the public one, from its `.pub` file",
    )?;
    InvalidValue::unless(
        !line.trim().contains('\n'),
        "expected one key on one line; give each key an entry of its own",
    )?;
    line.trim().split('\t').try_for_each(one_line)?;
    let Fields { options, kind, data, .. } = Fields::of(line);
    InvalidValue::unless(
        is_type(kind) && !options.starts_with('#'),
        "expected an OpenSSH public key: `ssh-ed25519`, `ssh-rsa` or `ecdsa-sha2-*`, and then its data",
    )?;
    let data = STANDARD.decode(data).unwrap_or_default();
    let names_its_type =
        field(&data).is_some_and(|(name, rest)| name == kind.as_bytes() && !rest.is_empty());
    InvalidValue::unless(
        names_its_type,
        "the key's data is damaged, or is not of the type that stands before it",
    )
}

/// Sorts the keys. sshd takes the first line that matches, so the lines for one key keep their order.
pub(super) fn canonicalize_keys(keys: &mut Vec<SshKey>) {
    for key in keys.iter_mut() {
        *key = SshKey::new(key.line()).unwrap_or_else(|_| key.clone());
    }
    drop_repeats(keys);
    keys.sort_by_cached_key(|key| key.data().to_owned());
}

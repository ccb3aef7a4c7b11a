//! Taking the secret out of a text that is otherwise shown.

use std::borrow::Cow;

/// Stands where something was taken out.
pub(crate) const GAP: &str = "…";

/// Options of `mount` and of the kernel whose values say nothing secret.
#[rustfmt::skip]
const HARMLESS_OPTIONS: &[&str] = &[
    "compress", "console", "errors", "gid", "hugepages", "hugepagesz", "mitigations", "mode",
    "nfsvers", "pri", "size", "subvol", "uid", "vers",
];
const SWITCHES: [&str; 9] = ["0", "1", "auto", "false", "no", "off", "on", "true", "yes"];

/// The text without the credentials, query and fragment of an address in it.
pub(crate) fn address(text: &str) -> Cow<'_, str> {
    // A share of Windows has no scheme.
    let start = text.find("://").map(|at| at + 3).or(text.starts_with("//").then_some(2));
    let Some(start) = start.or(text.starts_with("arn:").then_some(text.len().min(4))) else {
        return without_password(text);
    };
    let (scheme, rest) = text.split_at(start);
    // People leave `/`, `?` and `@` in a password unescaped, so the last `@` ends it.
    let has_login = rest.split('/').next().is_some_and(|host| host.contains([':', '@']))
        || rest.contains("://");
    let login = rest.rfind('@').filter(|_| has_login);
    let query = rest.find(['?', '#']);
    let kept = rest.get(login.unwrap_or(0)..query.map_or(rest.len(), |at| at + 1));
    let gap = |cut: Option<usize>| cut.map_or("", |_| GAP);
    match kept {
        Some(kept) => [scheme, gap(login), kept, gap(query)].concat().into(),
        None => [scheme, GAP].concat().into(),
    }
}

/// FUSE helpers take `user:password@host` for a device.
fn without_password(text: &str) -> Cow<'_, str> {
    let login =
        text.rsplit_once('@').filter(|(login, _)| !login.starts_with('/') && !login.contains(' '));
    match login.and_then(|(login, host)| Some((login.split_once(':')?.0, host))) {
        Some((user, host)) => [user, ":", GAP, "@", host].concat().into(),
        None => text.into(),
    }
}

/// The text up to the first value that is not known to be harmless, since that may hold a comma.
pub(super) fn options(text: &str) -> String {
    let mut kept = String::new();
    for option in address(text).split_inclusive([',', ' ']) {
        if let Some((name, value)) = option.trim_end_matches([',', ' ']).split_once('=')
            && !HARMLESS_OPTIONS.contains(&name)
            && !SWITCHES.contains(&value)
        {
            return [&kept, name, "=", GAP].concat();
        }
        kept += option;
    }
    kept
}

/// A public key by its type, the end of its data and its comment. Its options may hold anything.
pub(super) fn ssh_key(line: &str) -> Option<String> {
    const END: usize = 12;
    let words: Vec<_> = line.split_whitespace().collect();
    let is_key = |pair: &[&str]| {
        ["ssh-", "ecdsa-", "sk-"].iter().any(|it| pair[0].starts_with(it))
            && pair[1].starts_with("AAAA")
    };
    let at = words.windows(2).position(is_key)?;
    let end = words[at + 1].get(words[at + 1].len().saturating_sub(END)..)?;
    let comment: String = words[at + 2..].iter().flat_map(|word| [" ", word]).collect();
    let options = if at == 0 { "" } else { " (with options)" };
    Some(format!("{} {GAP}{end}{comment}{options}", words[at]))
}

/// A line of a file that anyone can read, without what its author should not have put there.
#[cfg(feature = "diff")]
pub(crate) fn line(line: &str) -> String {
    #[rustfmt::skip]
    const HINTS: &[&str] = &[
        "password", "passwd", "passphrase", "secret", "token", "credential", "authorization",
        "bearer", "apikey", "api-key", "privatekey", "presharedkey", "key-data", "certificatekey",
        "certificate-key", "_key", "_pass", "_pwd", "psk", "\"auth\"",
    ];
    const HASHES: [&str; 7] = ["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$"];
    let lower = line.to_ascii_lowercase();
    let is_separator = |c: char| c.is_whitespace() || ":=>\"'".contains(c);
    let value_after = |hint: &&str| {
        let name_end = lower.find(hint)? + hint.trim_end_matches('"').len();
        let rest = lower[name_end..].trim_start_matches(|c| !is_separator(c));
        let value = rest.trim_start_matches(is_separator);
        let word = value.trim_end_matches(|c| c == ',' || is_separator(c));
        (!word.is_empty() && !SWITCHES.contains(&word)).then_some(lower.len() - value.len())
    };
    let hashes = HASHES.iter().filter_map(|start| line.find(start));
    let cut = HINTS.iter().filter_map(value_after).chain(hashes).min();
    let words = line[..cut.unwrap_or(line.len())].split_inclusive(char::is_whitespace);
    let mut kept = String::new();
    for word in words {
        let bare = word.trim_end();
        kept += &if bare.contains("://") { address(bare) } else { bare.into() };
        kept += &word[bare.len()..];
    }
    kept + cut.map_or("", |_| GAP)
}

//! Taking the secret out of a value that is otherwise shown. These secrets are recognised by their syntax.

use std::borrow::Cow;

use bootstrap_document::Findings;

use super::Detail;

/// Stands where something was taken out.
pub(crate) const GAP: &str = "…";

/// Options of `mount` and of the kernel whose values say nothing secret.
#[rustfmt::skip]
const HARMLESS_OPTIONS: &[&str] = &[
    "compress", "console", "errors", "gid", "hugepages", "hugepagesz", "mitigations", "mode",
    "nfsvers", "pri", "size", "subvol", "uid", "vers",
];
const SWITCHES: [&str; 9] = ["0", "1", "auto", "false", "no", "off", "on", "true", "yes"];

/// The text without the credentials, query and fragment of an address in it. The path goes too, with
/// all that follows it, unless content is asked for.
pub(crate) fn address(text: &str, detail: Detail) -> Cow<'_, str> {
    // A share of Windows has no scheme, and its path is the name of a disk.
    let is_share = text.starts_with("//") && !text.contains("://");
    let start = text.find("://").map(|at| at + 3).or(text.starts_with("arn:").then_some(4));
    let (scheme, rest) = match start.or(is_share.then_some(2)) {
        _ if detail == Detail::Secrets => return text.into(),
        Some(start) => text.split_at(start),
        None => return without_password(text),
    };
    let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    // People leave `/`, `?` and `@` in a password unescaped, and then nothing tells where it ends.
    if tail.contains('@') && authority.contains([':', '@']) {
        return [scheme, GAP].concat().into();
    }
    let (login, host) = authority.rfind('@').map_or(("", authority), |at| (GAP, &authority[at..]));
    let port = host.rsplit_once(':').filter(|_| scheme != "arn:" && !host.ends_with(']'));
    // A port that is not a number is a password whose `@` was forgotten.
    if detail == Detail::Facts
        && port.is_some_and(|(_, it)| it.contains(|c: char| !c.is_ascii_digit()))
    {
        return [scheme, GAP].concat().into();
    }
    let has_second_login = tail.contains("://") && tail.contains('@');
    let kept = match (detail == Detail::Content || is_share) && !has_second_login {
        true => tail.find(['?', '#']).map_or(tail.len(), |at| at + 1),
        false => tail.len().min(1),
    };
    let gap = if kept < tail.len() { GAP } else { "" };
    [scheme, login, host, &tail[..kept], gap].concat().into()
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
pub(super) fn options(text: &str, detail: Detail) -> String {
    let mut kept = String::new();
    for option in address(text, detail).split_inclusive([',', ' ']) {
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

/// A public key by its type, the end of its data, its comment and the names of its options.
pub(super) fn ssh_key(line: &str, detail: Detail) -> Option<String> {
    const END: usize = 12;
    let is_type = |word: &str| ["ssh-", "ecdsa-", "sk-"].iter().any(|it| word.starts_with(it));
    let line = line.trim();
    let first = split_unquoted(line, char::is_whitespace).next()?;
    let options = if is_type(first) { "" } else { first };
    let mut words = line[options.len()..].split_whitespace();
    let kind = words.next().filter(|word| is_type(word))?;
    let data = words.next().filter(|word| word.starts_with("AAAA"))?;
    let end = data.get(data.len().saturating_sub(END)..)?;
    let comment: String = words.flat_map(|word| [" ", word]).collect();
    let option = |option: &str| match option.split_once('=') {
        Some((name, _)) if detail == Detail::Facts || name.eq_ignore_ascii_case("environment") => {
            [name, "=", GAP].concat()
        }
        _ => self::line(option),
    };
    let options = match options {
        "" => String::new(),
        _ => format!(
            " ({})",
            split_unquoted(options, |c| c == ',').map(option).collect::<Vec<_>>().join(",")
        ),
    };
    Some(format!("{kind} {GAP}{end}{}{options}", address(&comment, detail)))
}

/// Splits as sshd does, which passes over whatever stands in double quotes.
fn split_unquoted(text: &str, is_separator: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut previous) = (false, ' ');
    text.split(move |c| {
        is_quoted ^= c == '"' && previous != '\\';
        previous = c;
        !is_quoted && is_separator(c)
    })
}

/// The findings without the paths of the addresses that their messages name.
pub(crate) fn findings(findings: Findings) -> Findings {
    findings.map(|mut finding| {
        finding.message = addresses(&finding.message, Detail::Facts).into();
        finding.help = finding.help.as_ref().map(|help| addresses(help, Detail::Facts).into());
        finding
    })
}

/// A line of content without password hashes, bootstrap tokens, and the credentials and queries of addresses.
pub(super) fn line(line: &str) -> String {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "./$\\=,+-{}".contains(c);
    let redacted = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_inside(c));
        match hash_in(word).into_iter().chain(token_in(word)).min() {
            Some(start) => [&word[..start], GAP, &piece[word.len()..]].concat(),
            None => piece.into(),
        }
    };
    addresses(line, Detail::Content).split_inclusive(|c| !is_inside(c)).map(redacted).collect()
}

/// Applies [`address`] to each word that holds one.
fn addresses(text: &str, detail: Detail) -> String {
    let redacted = |piece: &str| {
        let word = piece.trim_end().trim_end_matches(['"', '\'', '`', ')', ']', ',', ';']);
        match word.contains("://") {
            true => [&address(word, detail), &piece[word.len()..]].concat(),
            false => piece.into(),
        }
    };
    text.split_inclusive(char::is_whitespace).map(redacted).collect()
}

/// Where a password hash starts. A script may spell each `$` of it as `\$`, and a unit as `$$`.
fn hash_in(word: &str) -> Option<usize> {
    #[rustfmt::skip]
    const SCHEMES: &[&str] = &[
        "1", "2a", "2b", "2x", "2y", "5", "6", "7", "y", "gy", "sha1", "apr1", "argon2d", "argon2i", "argon2id",
    ];
    /// No hash is as short as the shell's `$1$2$3`.
    const SHORTEST: usize = 12;
    let is_crypt = |&start: &usize| {
        let rest = &word[start + 1..];
        let mut after_scheme = SCHEMES.iter().filter_map(|scheme| rest.strip_prefix(scheme));
        rest.len() >= SHORTEST
            && after_scheme.any(|it| it.starts_with('$') || it.starts_with("\\$"))
    };
    let others = ["grub.pbkdf2.", "{SHA}", "{SSHA}"].into_iter().filter_map(|mark| word.find(mark));
    others.chain(word.match_indices('$').map(|(start, _)| start).find(is_crypt)).min()
}

/// Where the secret half of one of kubeadm's tokens starts, as in `abcdef.0123456789abcdef`.
fn token_in(word: &str) -> Option<usize> {
    let is_other = |c: char| !c.is_ascii_lowercase() && !c.is_ascii_digit();
    let is_token = |&dot: &usize| {
        word[..dot].rsplit(is_other).next().is_some_and(|id| id.len() == 6)
            && word[dot + 1..].split(is_other).next().is_some_and(|secret| secret.len() == 16)
    };
    word.match_indices('.').map(|(dot, _)| dot).find(is_token).map(|dot| dot + 1)
}

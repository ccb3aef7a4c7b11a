//! Passwords that are not in the form that their place wants.

use bootstrap_document::{Finding, Findings, Path, code};
use cloudinit_types::{CloudConfig, PasswordKind};

use super::people::Person;
use crate::Engine;
use crate::check::lint::call::Call;
use crate::check::lint::text::is_template;
use crate::check::lint::view::View;
use crate::native::locks::is_password;

/// A message and its remedy. Neither repeats the text, which is a secret.
type Fault = (&'static str, &'static str);

const COPY_IT: &str = "copy all that `openssl passwd -6` prints, as it is";
const NO_HASH: Fault = (
    "this does not look like a password hash",
    "make one with `openssl passwd -6`; a plain password here will not work",
);

pub(super) fn check(
    view: &View<'_>,
    people: &[Person<'_>],
    calls: &[Call<'_>],
    findings: &mut Findings,
) {
    for person in people {
        check_person(person, view, findings);
    }
    for (base, config, _) in &view.sections.configs {
        check_module(base, config, findings);
    }
    findings.extend(calls.iter().filter_map(check_call));
}

fn not_a_hash(at: Path, (message, help): Fault) -> Finding {
    Finding::warning(code::NOT_A_HASH, at, message).help(help)
}

fn check_person(person: &Person<'_>, view: &View<'_>, findings: &mut Findings) {
    // The model's own rules report a text that does not even start like a hash.
    let fault = |text: &str| as_hash(text).filter(|_| !person.is_in_model || text.starts_with('$'));
    if let Some((key, hash)) = person.hash {
        findings.extend(fault(hash).map(|it| not_a_hash(person.at.clone().join(key), it)));
    }
    findings
        .extend(person.passwd.and_then(fault).map(|it| not_a_hash(person.further("passwd"), it)));
    let as_text = person.plain_password.and_then(|it| as_text(it, "give it as `hashed_passwd`"));
    findings.extend(as_text.map(|it| not_a_hash(person.further("plain_text_passwd"), it)));
    if person.name == "root"
        && person.passwd.is_some_and(is_password)
        && (person.hash, person.plain_password) == (None, None)
        && view.scope.engine != Some(Engine::Ignition)
    {
        let message =
            "cloud-init sets `passwd` only for an account that it creates, and root exists";
        let finding = Finding::warning(code::NO_EFFECT, person.further("passwd"), message);
        findings.push(finding.help("use `hashed_passwd`"));
    }
}

/// `password` and `chpasswd`, as `cc_set_passwords.py` reads them.
fn check_module(base: &Path, config: &CloudConfig, findings: &mut Findings) {
    let guessed = |text: &str| {
        let is_known = ["$1$", "$2a$", "$2y$", "$5$", "$6$"].iter().any(|it| text.starts_with(it));
        let help = "here cloud-init knows only older kinds of hash; give it in `chpasswd.users`";
        if is_known && text.matches('$').count() > 2 { as_hash(text) } else { as_text(text, help) }
    };
    let fault = config.password.as_deref().and_then(guessed);
    findings.extend(fault.map(|it| not_a_hash(base.clone().join("password"), it)));
    let Some(chpasswd) = &config.chpasswd else { return };
    let at =
        |list: &'static str, index: usize| base.clone().join("chpasswd").join(list).join(index);
    for (index, line) in chpasswd.list.iter().enumerate() {
        let fault = line.split_once(':').and_then(|(_, it)| guessed(it));
        findings.extend(fault.map(|it| not_a_hash(at("list", index), it)));
    }
    for (index, user) in chpasswd.users.iter().enumerate() {
        let fault = user.password.as_deref().and_then(|text| match user.kind {
            Some(PasswordKind::Text) => as_text(text, "write `type: hash`"),
            None | Some(PasswordKind::Hash) => as_hash(text).map(|fault| match fault {
                NO_HASH => (fault.0, "give a hash from `openssl passwd -6`, or write `type: text`"),
                _ => fault,
            }),
            _ => None,
        });
        findings.extend(fault.map(|it| not_a_hash(at("users", index).join("password"), it)));
    }
}

/// `useradd` and `usermod` take a hash too.
fn check_call(call: &Call<'_>) -> Option<Finding> {
    call.name().filter(|name| matches!(*name, "useradd" | "usermod"))?;
    let mut words = call.arguments().iter();
    let word =
        words.find(|it| matches!(it.as_str(), Some("-p" | "--password"))).and(words.next())?;
    let (message, help) = match word.as_str() {
        Some(text) => as_hash(text)?,
        None if is_whole(call.spelling(word).trim_matches('"'))? => {
            ("the shell takes the parts of this hash for variables", "put it in single quotes")
        }
        None => return None,
    };
    Some(call.text.warning(code::NOT_A_HASH, word.range.clone(), message).help(help))
}

fn as_text(text: &str, help: &'static str) -> Option<Fault> {
    is_whole(text)?.then_some(("this is a hash, but its own text would become the password", help))
}

/// Why no password matches `text` as a hash, unless it is meant so or is yet to be filled in.
fn as_hash(text: &str) -> Option<Fault> {
    let is_variable = |name: &str| {
        let is_plain = name.bytes().all(|it| it.is_ascii_alphabetic() || it == b'_');
        name.starts_with('(') || is_plain
    };
    // crypt has further methods, which nobody uses by accident. It has not those of Apache and Argon2.
    let is_rare_kind = || {
        text.starts_with('$')
            && text.matches('$').count() > 2
            && !["$apr1$", "$argon2"].iter().any(|it| text.starts_with(it))
    };
    match is_whole(text) {
        Some(true) => None,
        _ if !is_password(text) || is_template(text) || text.contains("...") => None,
        _ if text.strip_prefix('$').is_some_and(is_variable) => None,
        _ if text.contains("\\$") || text.starts_with("$$") => {
            Some(("the `$` signs of this hash are escaped, and nothing undoes that", COPY_IT))
        }
        // So short a digest was made up for an example.
        Some(false)
            if text.rsplit('$').next().is_some_and(|it| (1..16).contains(&it.len()))
                && text.matches('$').count() > 2 =>
        {
            None
        }
        Some(false) => Some(("this hash is cut short or damaged, so no password matches", COPY_IT)),
        None => (!is_rare_kind()).then_some(NO_HASH),
    }
}

/// Whether a hash has the fields that crypt(5) gives its method, if that is a usual one.
fn is_whole(text: &str) -> Option<bool> {
    let (method, rest) = text.strip_prefix('$')?.split_once('$')?;
    let rounds = usize::from(rest.starts_with("rounds="));
    let (fields, length) = match method {
        "1" => (1, 22),
        "5" => (1 + rounds, 43),
        "6" => (1 + rounds, 86),
        "y" | "gy" => (2, 43),
        "7" => (1, 43),
        "2a" | "2b" | "2x" | "2y" => (1, 53),
        _ => return None,
    };
    let digest = rest.splitn(fields + 1, '$').nth(fields).unwrap_or_default();
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"./".contains(&byte);
    Some(digest.len() == length && digest.bytes().all(is_digit))
}

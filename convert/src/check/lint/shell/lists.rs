//! An entry of `runcmd` or `bootcmd` that is a list, and is written as if a shell read it.
//!
//! cloud-init puts each item between single quotes, which is how such an entry is recognised in the script.

use bootstrap_document::{Finding, code};

use super::interpreter::Use;
use crate::check::lint::call::{Call, Word};
use crate::check::lint::view::View;

pub(super) fn check(call: &Call<'_>, view: &View<'_>) -> Option<Finding> {
    let is_quoted =
        |word| call.spelling(word).starts_with('\'') && call.spelling(word).ends_with('\'');
    if !call.words.iter().all(is_quoted) || !call.redirects.is_empty() {
        return None;
    }
    let (word, message) = fault(call, view)?;
    let finding = call.text.warning(code::NEEDS_SHELL, word.range.clone(), message);
    Some(finding.help("write the entry as one string and not as a list, so that a shell reads it"))
}

fn fault<'c, 'v>(call: &'c Call<'v>, view: &View<'_>) -> Option<(&'c Word<'v>, &'static str)> {
    let (program, arguments) = call.command().split_first()?;
    // A hole takes the value away, and leaves the rest as it was written.
    let written = |word: &'c Word<'v>| {
        word.as_str().unwrap_or_else(|| call.spelling(word).trim_matches('\''))
    };
    let path =
        program.as_str().unwrap_or_else(|| written(program).split('{').next().unwrap_or_default());
    if let Some((start, rest)) = path.split_once([' ', '\n']) {
        let may_be_path = start.starts_with('/')
            && !rest.starts_with(['-', '/'])
            && rest.contains('/')
            && !rest.contains(' ');
        let message =
            "each item of a list is one word, so all of this is taken for the name of a program";
        return (!may_be_path && view.file(path).is_none()).then_some((program, message));
    }
    if path.split_once('=').is_some_and(|(name, _)| is_name(name)) {
        return Some((program, "the first item of a list is the program, and sets no variable"));
    }
    let name = program.file_name()?;
    if has_operators(name) || arguments.iter().any(|it| it.as_str() == Some("-exec")) {
        return None;
    }
    if let Some(word) = arguments.first().filter(|it| holds_arguments(name, written(it))) {
        return Some((
            word,
            "each item of a list is one word, so the program gets all of this as one argument",
        ));
    }
    let script = match Use::of(call) {
        Some(Use::Inline(_, script)) => Some(script),
        _ => None,
    };
    let mut previous = "";
    for word in arguments {
        let item = written(word);
        // The value of an option, as in `cut -d '|'`.
        let is_value =
            matches!(previous, "-d" | "-F" | "-s" | "-t" | "--delimiter" | "--separator");
        previous = item;
        if script.is_some_and(|it| it.range == word.range) {
            continue;
        } else if is_operator(item) && !is_value || name == "echo" && ends_in_redirection(item) {
            return Some((
                word,
                "no shell reads the items of a list, so the program gets this operator as an argument",
            ));
        } else if !has_variables(name) && has_expansion(item, takes_paths(name)) {
            return Some((
                word,
                "no shell reads the items of a list, so nothing in this one is expanded",
            ));
        }
    }
    let script = script.filter(|it| it.range != call.words[call.words.len() - 1].range)?;
    let message = "the shell takes only this item for its script, and the program gets none of those after it";
    (!script.as_str()?.contains([' ', '$', '\n'])).then_some((script, message))
}

/// Whether a program has operators of its own, or hands its arguments to a shell.
#[rustfmt::skip]
fn has_operators(name: &str) -> bool {
    matches!(
        name,
        "[" | "eval" | "expr" | "find" | "nft" | "parallel" | "screen" | "ssh" | "test" | "tmux" | "tr" | "trap" | "watch"
    )
}

/// Whether a program gives `$` a meaning of its own, or may start a shell that does.
#[rustfmt::skip]
fn has_variables(name: &str) -> bool {
    matches!(
        name,
        "awk" | "chroot" | "docker" | "egrep" | "envsubst" | "grep" | "jq" | "kubectl" | "nsenter" | "perl" | "podman"
        | "sed" | "systemd-run" | "xargs" | "yq"
    )
}

/// Whether the first argument of a program is surely several, as `install -y jq` and `-p /srv/www` are.
#[rustfmt::skip]
fn holds_arguments(name: &str, first: &str) -> bool {
    let has_verbs = matches!(
        name,
        "apt" | "apt-get" | "chmod" | "dnf" | "docker" | "git" | "kubeadm" | "pip" | "pip3" | "podman" | "snap"
        | "systemctl" | "ufw" | "yum" | "zypper"
    );
    let word = first.split_once(' ').map(|(word, _)| word).filter(|it| !it.contains(['=', '{']));
    word.is_some_and(|it| has_verbs || takes_paths(name) && it.starts_with('-'))
}

/// Whether an item ends like `text >> /etc/hosts`.
fn ends_in_redirection(item: &str) -> bool {
    let Some((text, target)) = item.rsplit_once('>') else { return false };
    let target = target.trim();
    text.trim_end_matches('>').ends_with(' ') && target.starts_with('/') && !target.contains(' ')
}

/// Whether a program expects no `*` or `$` among its arguments.
#[rustfmt::skip]
fn takes_paths(name: &str) -> bool {
    matches!(
        name,
        "cat" | "cd" | "chgrp" | "chmod" | "chown" | "cp" | "export" | "hostname" | "hostnamectl" | "install" | "ln"
        | "ls" | "mkdir" | "mv" | "rm" | "touch"
    )
}

fn is_operator(item: &str) -> bool {
    let rest = item.trim_start_matches(['1', '2', '&']);
    matches!(item, "|" | "||" | "&&" | "&" | ";" | "<")
        || rest.strip_prefix('>').is_some_and(|it| {
            let target = it.trim_start_matches(['>', ' ']);
            target.is_empty() || target.starts_with(['/', '&'])
        })
}

/// `${name}` does not count, since a template may have been meant to fill it.
fn has_expansion(item: &str, is_path: bool) -> bool {
    let is_variable = |rest: &str| {
        let name = rest.split(['/', ':']).next().unwrap_or_default();
        is_name(name) && !name.contains(|it: char| it.is_ascii_lowercase()) || name == "{HOME}"
    };
    let is_command = |rest: &str| rest.starts_with('(') && rest.contains(')');
    match item.split_once('$') {
        Some((before, rest))
            if is_path
                || before.is_empty()
                || before.starts_with("http") && !before.contains(' ') =>
        {
            is_variable(rest) || is_command(rest)
        }
        _ => is_path && !item.starts_with('-') && (item.contains('*') || item.starts_with("~/")),
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

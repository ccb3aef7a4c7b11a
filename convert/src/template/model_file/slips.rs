//! Conditions on `target` that would be false on every target, unnoticed.

use bootstrap_document::{Finding, Path, code, did_you_mean};

use super::engine::OPEN;
use super::tags::tokens;
use super::target::Fact;

/// The first attribute in `source` that `target` lacks, or that is compared with a text that it never
/// is, and the finding for it.
pub(super) fn first<'s>(source: &'s str, facts: &[Fact]) -> Option<(&'s str, Finding)> {
    let tags = source.split(OPEN).skip(1).filter(|tag| !tag.starts_with('#'));
    tags.filter_map(|tag| tokens(tag.as_bytes())).find_map(|tag| {
        (0..tag.len()).find_map(|at| {
            let (name, after) = match tag.split_at(at) {
                ([.., b"."], _) => return None,
                (_, [b"target", b".", name, after @ ..]) => (str::from_utf8(name).ok()?, after),
                (_, [b"target", b"[", name, b"]", after @ ..]) => (literal(name)?, after),
                _ => return None,
            };
            let (before, after) = without_parentheses(&tag[..at], after);
            Some((name, in_attribute(name, before, after, facts)?))
        })
    })
}

type Tokens<'a, 't> = &'a [&'t [u8]];

/// The tokens around `(target.os)`, unless those are the parentheses of a call.
fn without_parentheses<'a, 't>(
    before: Tokens<'a, 't>,
    after: Tokens<'a, 't>,
) -> (Tokens<'a, 't>, Tokens<'a, 't>) {
    let is_callee = |token: &&[u8]| {
        token[0].is_ascii_alphabetic()
            && !matches!(*token, b"if" | b"elif" | b"and" | b"or" | b"not" | b"in")
    };
    match (before, after) {
        ([outer @ .., b"("], [b")", rest @ ..]) if !outer.last().is_some_and(is_callee) => {
            (outer, rest)
        }
        _ => (before, after),
    }
}

/// The finding for one attribute, which stands between the tokens `before` and `after`.
fn in_attribute(
    name: &str,
    before: Tokens<'_, '_>,
    after: Tokens<'_, '_>,
    facts: &[Fact],
) -> Option<Finding> {
    let fault = |code, message: String, written: &str, known: &[&str]| {
        let all = || format!("there are `{}`", known.join("`, `"));
        let help = did_you_mean(written, known.iter().copied()).unwrap_or_else(all);
        Some(Finding::error(code, Path::root(), message).help(help))
    };
    let Some(Fact { choices, .. }) = facts.iter().find(|fact| fact.name == name) else {
        let names: Vec<_> = facts.iter().map(|fact| fact.name).collect();
        return fault(code::UNKNOWN_VARIABLE, format!("`target` has no `{name}`"), name, &names);
    };
    (!choices.is_empty() && !after.first().is_some_and(|next| continues(next))).then_some(())?;
    let (equal, contained) = match before {
        [rest @ .., b"=" | b"!", b"="] => (literal_at_end(rest), None),
        [rest @ .., b"not", b"in"] | [rest @ .., b"in"] => (None, literal_at_end(rest)),
        // The attribute is only the end of a longer expression.
        [.., b"~"] => return None,
        _ => (None, None),
    };
    if let Some(never) = contained.filter(|text| !choices.iter().any(|it| it.contains(text))) {
        return fault(
            code::TEMPLATE,
            format!("`target.{name}` never has `{never}`"),
            never,
            choices,
        );
    }
    let never = compared(after).chain(equal).find(|text| !choices.contains(text))?;
    fault(code::TEMPLATE, format!("`target.{name}` is never `{never}`"), never, choices)
}

/// The literal texts in `== "a"`, `is eq("a")` or `in ["a", "b"]`, or their negations, at the start of `tokens`.
fn compared<'t>(tokens: Tokens<'_, 't>) -> impl Iterator<Item = &'t str> {
    let tokens = tokens.strip_prefix(&[&b"is"[..]]).unwrap_or(tokens);
    let (operand, count) = match tokens.strip_prefix(&[&b"not"[..]]).unwrap_or(tokens) {
        [b"=" | b"!", b"=", rest @ ..]
        | [b"eq" | b"ne" | b"equalto", b"(", rest @ ..]
        | [b"eq" | b"ne" | b"equalto", rest @ ..] => (rest, 1),
        [b"in", b"(", b"[", rest @ ..] | [b"in", b"[" | b"(", rest @ ..] => {
            (rest, rest.iter().position(|it| matches!(*it, b"]" | b")")).unwrap_or(1))
        }
        _ => (&[][..], 0),
    };
    operand.chunks(2).take(count.div_ceil(2)).map_while(|pair| match pair {
        [_, next] if continues(next) => None,
        _ => literal(pair[0]),
    })
}

/// The literal text that `tokens` end in, unless it is only the end of a longer expression.
fn literal_at_end<'t>(tokens: Tokens<'_, 't>) -> Option<&'t str> {
    match tokens {
        [.., b"~" | b"+" | b"*", _] => None,
        _ => literal(tokens.last()?),
    }
}

/// Whether a value that this token follows is only the start of a longer expression.
fn continues(token: &[u8]) -> bool {
    matches!(token, b"|" | b"~" | b"+" | b"*" | b"[" | b".")
}

fn literal(token: &[u8]) -> Option<&str> {
    match token {
        [b'"' | b'\'', text @ .., _] => str::from_utf8(text).ok(),
        _ => None,
    }
}

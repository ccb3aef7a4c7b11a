//! The Go templates of `contentFormat: Template`, whose only datum is the control plane's version.

use bootstrap_document::InvalidValue;

use super::KubernetesVersion;

const MOST_BYTES: usize = 1 << 20;

/// A value of the template's data, which is `{controlPlane: {version: ...}}` or else empty.
#[derive(Clone, Copy, PartialEq)]
enum Datum {
    Whole,
    ControlPlane,
    Version,
}

/// An open `if` or `with`.
#[derive(Clone, Copy)]
struct Block {
    is_written: bool,
    dot: Datum,
}

/// Fills in the version. Of the language it takes fields, plain strings, comments, `if` and `with`.
pub(super) fn render(
    template: &str,
    version: Option<&KubernetesVersion>,
) -> Result<String, InvalidValue> {
    let top = Block { is_written: true, dot: Datum::Whole };
    let (mut out, mut rest, mut blocks) = (String::new(), template, Vec::new());
    let unbalanced =
        || InvalidValue::new("the template's `if`, `with`, `else` and `end` do not match");
    loop {
        let here = blocks.last().copied().unwrap_or(top);
        let (mut text, tail) = rest.split_at(rest.find("{{").unwrap_or(rest.len()));
        let action = action(tail)?;
        if action.as_ref().is_some_and(|action| action.trims_before) {
            text = text.trim_ascii_end();
        }
        out.extend(here.is_written.then_some(text));
        InvalidValue::unless(out.len() <= MOST_BYTES, "the template gives more than 1 MiB")?;
        let Some(action) = action else { break };
        rest = action.rest;
        let (word, argument) = action.text.split_once(' ').unwrap_or((action.text, ""));
        match (word, argument.trim()) {
            _ if action.text.starts_with("/*") && action.text.ends_with("*/") => {}
            ("if" | "with", field) => {
                let datum = look_up(field, here.dot)?;
                let dot = if word == "with" { datum } else { here.dot };
                blocks.push(Block { is_written: here.is_written && version.is_some(), dot });
            }
            ("else", "") => {
                blocks.pop().ok_or_else(unbalanced)?;
                let outer = blocks.last().copied().unwrap_or(top);
                blocks.push(Block { is_written: outer.is_written && !here.is_written, ..outer });
            }
            ("end", "") => drop(blocks.pop().ok_or_else(unbalanced)?),
            _ => match literal(action.text) {
                Some(text) => out.extend(here.is_written.then_some(text)),
                None if look_up(action.text, here.dot)? != Datum::Version => return Err(unknown()),
                None if here.is_written => out += &version.ok_or_else(no_version)?.to_string(),
                None => {}
            },
        }
    }
    if blocks.is_empty() { Ok(out) } else { Err(unbalanced()) }
}

struct Action<'t> {
    text: &'t str,
    trims_before: bool,
    /// What follows it in the template.
    rest: &'t str,
}

/// The action that `text` starts with, unless that is empty.
fn action(text: &str) -> Result<Option<Action<'_>>, InvalidValue> {
    let Some(inside) = text.strip_prefix("{{") else { return Ok(None) };
    let trimmed = inside.strip_prefix('-').filter(|it| it.starts_with(char::is_whitespace));
    let inside = trimmed.unwrap_or(inside).trim_start();
    // A string or comment may hold `}}`.
    let closer = [("\"", "\""), ("`", "`"), ("/*", "*/")]
        .into_iter()
        .find_map(|(open, close)| Some(inside.strip_prefix(open)?.find(close)? + open.len()));
    let from = closer.unwrap_or_default();
    let end = inside[from..].find("}}").map(|at| at + from);
    let end = end.ok_or_else(|| InvalidValue::new("a `{{` of the template is never closed"))?;
    let (text, rest) = (&inside[..end], &inside[end + 2..]);
    let (text, rest) = match text.strip_suffix('-').filter(|it| it.ends_with(char::is_whitespace)) {
        Some(text) => (text, rest.trim_ascii_start()),
        None => (text, rest),
    };
    Ok(Some(Action { text: text.trim_end(), trims_before: trimmed.is_some(), rest }))
}

fn literal(text: &str) -> Option<&str> {
    let between =
        |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains(quote));
    between('`').or(between('"').filter(|inside| !inside.contains('\\')))
}

fn look_up(field: &str, dot: Datum) -> Result<Datum, InvalidValue> {
    let (from, field) = field.strip_prefix('$').map_or((dot, field), |rest| (Datum::Whole, rest));
    match (from, field) {
        (_, ".") => Ok(from),
        (Datum::Whole, ".controlPlane") => Ok(Datum::ControlPlane),
        (Datum::Whole, ".controlPlane.version") | (Datum::ControlPlane, ".version") => {
            Ok(Datum::Version)
        }
        _ => Err(unknown()),
    }
}

fn unknown() -> InvalidValue {
    InvalidValue::new(
        "of Go's templates, only `.controlPlane.version`, plain strings, `if` and `with` are read",
    )
}

fn no_version() -> InvalidValue {
    InvalidValue::new("the template needs the control plane's version, which is not known")
}

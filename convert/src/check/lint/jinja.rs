//! Names in Jinja that cloud-init cannot resolve.
//!
//! The names are those of `persist_instance_data` in cloud-init's `sources/__init__.py`, from 22.4 to 26.2.

use std::collections::HashSet;
use std::ops::Range;

use bootstrap_document::{Findings, Path, Severity, code, did_you_mean, path};
use bootstrap_model::Data;
use cloudinit_types::jinja::find_tag;
use cloudinit_types::user_data::PartKind;

use super::text::{Holes, Text};
use super::view::View;
use crate::Engine;

/// The keys of `v1`, which are at the top level too.
#[rustfmt::skip]
const V1: [&str; 18] = [
    "_beta_keys", "availability_zone", "cloud_id", "cloud_name", "distro", "distro_release", "distro_version",
    "instance_id", "kernel_release", "local_hostname", "machine", "platform", "public_ssh_keys", "python_version",
    "region", "subplatform", "system_platform", "variant",
];
#[rustfmt::skip]
const TOP_LEVEL: [&str; 9] = [
    "base64_encoded_keys", "ds", "features", "merged_cfg", "merged_system_cfg", "sensitive_keys", "sys_info",
    "system_info", "v1",
];
/// What Jinja itself has, and the methods of a mapping.
#[rustfmt::skip]
const BUILT_IN: [&str; 22] = [
    "False", "None", "True", "caller", "copy", "cycler", "dict", "false", "get", "items", "joiner", "keys", "lipsum",
    "loop", "namespace", "none", "not", "range", "self", "super", "true", "values",
];
/// An expression with one of these words may expect a name to be missing.
const FALLBACKS: [&str; 5] = ["d", "default", "if", "is", "or"];

const DROPPED: &str = "so cloud-init drops this whole part of the user-data";

pub(super) fn check(view: &View<'_>, findings: &mut Findings) {
    // For Ignition, such a tag has been refused.
    if view.scope.engine == Some(Engine::Ignition) {
        return;
    }
    // A platform whose facts stand right below `ds` gives its own document, which may have `metadata`.
    let has_own_keys = |it: &str| it.starts_with("ds.") && !it.starts_with("ds.meta_data");
    let mut facts = view.scope.platform.iter().flat_map(|it| it.instance_data.iter());
    let of_platform = facts.any(|(_, it)| has_own_keys(it)).then_some("metadata");
    for (key, value) in &view.sections.machine.native.jinja_config.0 {
        let at = path!["native", "jinjaConfig", key.key_text()];
        check_data(value, &at, of_platform, findings);
    }
    for (index, part) in view.sections.parts.iter().enumerate() {
        if let (Some(PartKind::Jinja), Ok(body)) = (part.kind(), str::from_utf8(&part.body)) {
            check_text(
                &Text::new(body, path!["native", "parts", index], Holes::Jinja),
                of_platform,
                findings,
            );
        }
    }
}

fn check_data(data: &Data, at: &Path, of_platform: Option<&str>, findings: &mut Findings) {
    match data {
        Data::Text(text) if text.contains("{{") => {
            check_text(&Text::new(text.as_str(), at.clone(), Holes::Jinja), of_platform, findings);
        }
        Data::List(items) => {
            let items = items.iter().enumerate();
            items.for_each(|(index, item)| {
                check_data(item, &at.clone().join(index), of_platform, findings)
            });
        }
        Data::Map(section) => {
            for (key, value) in &section.0 {
                check_data(value, &at.clone().join(key.key_text()), of_platform, findings);
            }
        }
        _ => {}
    }
}

fn check_text(text: &Text<'_>, of_platform: Option<&str>, findings: &mut Findings) {
    let tags = tags(&text.body);
    let inside = |tag: &Range<usize>, opener| text.body[tag.clone()].strip_prefix(opener);
    // A statement may define a name, or test for it.
    let statements = tags.iter().filter_map(|tag| inside(tag, "{%"));
    let mut of_statements: HashSet<_> = statements.flat_map(words).collect();
    of_statements.extend(of_platform);
    for tag in &tags {
        let fault = inside(tag, "{{").and_then(|it| fault(it, &of_statements));
        if let Some((message, help)) = fault.filter(|_| findings.has_room_for(Severity::Warning)) {
            findings.push(text.warning(code::JINJA_NAME, tag.clone(), message).help(help));
        }
    }
}

/// The tags outside `raw` blocks.
fn tags(text: &str) -> Vec<Range<usize>> {
    let (mut tags, mut done) = (Vec::new(), 0);
    while let Some(tag) = find_tag(&text[done..]).map(|tag| done + tag.start..done + tag.end) {
        done = tag.end;
        if text[tag.clone()].starts_with("{%") && words(&text[tag.clone()]).eq(["raw"]) {
            done = text[done..].find("endraw").map_or(text.len(), |at| done + at);
        }
        tags.push(tag);
    }
    tags
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_in_name(character)).filter(|word| !word.is_empty())
}

/// The names that `expression` starts with, as in `a.b['c']`, and what follows them.
fn chain(expression: &str) -> (Vec<&str>, &str) {
    let name = |text: &str| text.find(|it| !is_in_name(it)).unwrap_or(text.len());
    let (root, mut rest) = expression.split_at(name(expression));
    let mut names = vec![root];
    loop {
        let quoted =
            |quote: char, end| rest.strip_prefix('[')?.strip_prefix(quote)?.split_once(end);
        let dotted = rest.strip_prefix('.').map(|after| after.split_at(name(after)));
        let Some((next, after)) =
            dotted.or_else(|| quoted('\'', "']")).or_else(|| quoted('"', "\"]"))
        else {
            return (names, rest);
        };
        names.push(next);
        rest = after;
    }
}

/// The message and the remedy for an expression, given without its opening braces. Neither repeats an unknown name,
/// which could be a secret that only looks like Jinja.
fn fault(expression: &str, of_statements: &HashSet<&str>) -> Option<(String, String)> {
    let (names, rest) = chain(expression.trim_start_matches(['-', '+']).trim_start());
    let root = *names.first().filter(|it| it.starts_with(|first: char| first.is_alphabetic()))?;
    let is_defined = |name: &str| of_statements.contains(name) || BUILT_IN.contains(&name);
    let is_data = TOP_LEVEL.contains(&root) || V1.contains(&root);
    if !is_data && is_defined(root) {
        return None;
    }
    let subtrahend = rest.strip_prefix('-').filter(|it| it.starts_with(char::is_alphabetic));
    if subtrahend.and_then(|it| words(it).next()).is_some_and(|name| !is_defined(name)) {
        let message = format!("Jinja takes the hyphen in this name for a subtraction, {DROPPED}");
        return Some((message, "write `_` in place of each `-`".into()));
    }
    let (unknown, guess) = match names[..] {
        ["v1", key, ..] if !V1.contains(&&*key.replace('-', "_")) => (1, did_you_mean(key, V1)),
        ["ds", key, ..] if !["meta_data", "ec2_metadata"].contains(&&*key.replace('-', "_")) => {
            (1, Some(did_you_mean(key, ["meta_data"])?))
        }
        _ if is_data => return None,
        _ => (0, did_you_mean(root, V1.into_iter().chain(TOP_LEVEL))),
    };
    let is_last = unknown + 1 == names.len();
    if is_defined(names[unknown]) || is_last && words(rest).any(|word| FALLBACKS.contains(&word)) {
        return None;
    }
    let outcome =
        if is_last { "so cloud-init writes `CI_MISSING_JINJA_VAR` here" } else { DROPPED };
    let message = format!("the instance data has no such name, {outcome}");
    let help = guess.unwrap_or_else(|| {
        "use a name such as `v1.local_hostname`, or put another program's template between `{% raw %}` and `{% endraw %}`".into()
    });
    Some((message, help))
}

//! Jinja in a part that cloud-init does not take for a template. A machine no longer shows that, so it is checked here.

use std::ops::Range;

use bootstrap_document::{Finding, Path, Span, code};
use cloudinit_types::jinja::find_tag;
use cloudinit_types::user_data::{Part, PartKind};

use crate::import::jinja::instance_data;

/// What shows that the expressions are meant for a later rendering, on this machine or another.
const RENDERED_LATER: [&str; 4] =
    ["## template:", "cloud-init query", "cloud-init devel render", ".j2"];

/// The warning for a config or script whose Jinja is written as it stands.
pub(super) fn check(part: &Part) -> Option<Finding> {
    let text = str::from_utf8(&part.body).ok()?;
    if part.kind() == Some(PartKind::Jinja) || find_tag(text).is_none() {
        return None;
    }
    let (place, why, help) = match header(text) {
        Some(_) if !text.contains("{{") && !text.contains("{%") => return None,
        Some(header) if header.start == 0 => {
            (header, "this part's MIME type overrules its header", "give it the type `text/jinja2`")
        }
        Some(header) => (header, "this header counts only in the first line", "move it there"),
        None if RENDERED_LATER.iter().any(|sign| text.contains(sign)) => return None,
        None => {
            let help = "make `## template: jinja` the first line";
            (outside_comments(text)?, "this is not marked as a template", help)
        }
    };
    let message = format!("{why}, so cloud-init leaves the Jinja as it stands");
    Some(
        Finding::warning(code::JINJA_HEADER, Path::root(), message).help(help).at(Span::new(place)),
    )
}

/// Each line with its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line.trim_end()))
    })
}

/// The Jinja header among the comments that the text starts with.
fn header(text: &str) -> Option<Range<usize>> {
    let mut heading =
        lines(text).take_while(|(_, it)| matches!(*it, "" | "---") || it.starts_with('#'));
    let (start, line) =
        heading.find(|(_, line)| line.to_lowercase().starts_with("## template: jinja"))?;
    Some(start..start + line.len())
}

/// The first expression that names instance data, unless it is in a comment.
fn outside_comments(text: &str) -> Option<Range<usize>> {
    let mut code = lines(text).filter(|(_, line)| !line.trim_start().starts_with('#'));
    code.find_map(|(start, line)| {
        let names_data = |tag: &Range<usize>| {
            let mut words = line[tag.clone()].split_whitespace();
            line[tag.start..].starts_with("{%")
                && words.any(|it| it.starts_with("v1.") || it.starts_with("ds."))
        };
        let tag = instance_data(line).next().or_else(|| find_tag(line).filter(names_data))?;
        Some(start + tag.start..start + tag.end)
    })
}

//! Cluster API's cloud-config is always a Jinja template, so braces in such a spec are not text.
//!
//! What has tags goes into the model's Jinja section. From there cloud-init gets it as it is, and
//! Ignition gets metadata references.

use std::collections::BTreeMap;
use std::ops::Range;

use bootstrap_document::{Finding, JoinedText, Origins, Path, code, path};
use bootstrap_model::{Metadata, Placeholder, References};
use cloudinit_types::jinja::{escape, find_tag};

use super::Converter;
use crate::import::jinja;

/// The tags of one file or script, which may come from several fields.
#[derive(Default)]
pub(crate) struct Tags {
    /// The tags that are metadata references, each with the first field that has it.
    references: BTreeMap<Placeholder, (Metadata, Path)>,
    /// The first field with any other tag.
    other: Option<Path>,
    /// The field of each tag, if the text is put together from many fields.
    fields: Vec<Path>,
}

impl Tags {
    /// The field that a finding about the Jinja most likely concerns, if there is any Jinja.
    pub(super) fn field(&self) -> Option<&Path> {
        self.other.as_ref().or(self.references.values().next().map(|(_, field)| field))
    }

    pub(super) fn are_all_references(&self) -> bool {
        self.other.is_none()
    }

    /// Notes where the metadata references of the file or command at `in_machine` were written.
    pub(super) fn trace(&self, in_machine: &Path, origins: &mut Origins) {
        for (placeholder, (_, field)) in &self.references {
            let reference = in_machine.clone().join("metadata").join(placeholder.to_string());
            origins.add(reference, field.clone());
        }
    }

    /// Notes that `text` is the next field of a text that is put together.
    pub(super) fn add_field(&mut self, text: &str, at: impl Fn() -> Path) {
        self.fields.extend(places(text).map(|_| at()));
    }

    /// For each line of such a `text`, the field of its tags or of the last one before it.
    pub(super) fn lines(&self, text: &str) -> JoinedText {
        let (mut lines, mut seen) = (JoinedText::default(), 0usize);
        for line in text.lines().filter(|_| !self.fields.is_empty()) {
            seen += places(line).count();
            lines.add(line, self.fields[seen.clamp(1, self.fields.len()) - 1].clone());
        }
        lines
    }

    pub(super) fn into_references(self) -> References {
        self.references
            .into_iter()
            .map(|(placeholder, (metadata, _))| (placeholder, metadata))
            .collect()
    }
}

impl Converter<'_> {
    /// Adds the tags of a field's text to `tags`.
    pub(super) fn scan(&mut self, text: &str, at: impl Fn() -> Path, tags: &mut Tags) {
        if self.is_for_ignition() {
            let message =
                "with `format: ignition` nothing fills in Jinja, so this stays as it is written";
            let finding = || {
                Finding::warning(code::JINJA_HEADER, at(), message)
                    .help("write the value, or have a command fill it in")
            };
            return self.findings.extend(jinja::names_instance_data(text).then(finding));
        }
        let mut is_raw = false;
        for tag in places(text).map(|place| &text[place]) {
            let statement =
                tag.strip_prefix("{%").map(|it| it.trim_matches(['-', '+', '%', '}', ' ']));
            let was_raw = is_raw;
            is_raw = statement == Some("raw") || (was_raw && statement != Some("endraw"));
            if was_raw {
                continue;
            }
            if is_go(tag) {
                let message =
                    "this has a Go template, for which cloud-init would skip all its work";
                let help = "fill it in; a file keeps literal braces with `encoding: base64`";
                return self.refuse(code::INVALID_VALUE, at(), message, help);
            }
            match jinja::tags(tag).references.pop_first() {
                Some((placeholder, metadata)) => {
                    tags.references.entry(placeholder).or_insert_with(|| (metadata, at()));
                }
                None if tags.other.is_some() => {}
                None => {
                    // For a finding about the template as a whole.
                    self.origins.add(path!["native", "jinjaConfig"], at());
                    tags.other = Some(at());
                }
            }
        }
    }

    /// Whether `text` has no Jinja tag. A tag is reported as an error.
    pub(super) fn is_literal(&mut self, text: &str, at: impl FnOnce() -> Path) -> bool {
        let Some(place) = places(text).next().filter(|_| !self.is_for_ignition()) else {
            return true;
        };
        let message = format!("{} cannot stand in this field", jinja::describe(&text[place]));
        let help = "write the value itself; Jinja is read in file contents, commands and kubeadm's settings";
        self.refuse(code::UNSUPPORTED, at(), message, help);
        false
    }
}

/// The places of the tags. What is never closed, such as the shell's `${#list}`, is text.
fn places(text: &str) -> impl Iterator<Item = Range<usize>> {
    let last =
        ["}}", "%}", "#}"].map(|closer| text.contains('{').then(|| text.rfind(closer)).flatten());
    let mut done = 0;
    text.match_indices('{').filter_map(move |(start, _)| {
        let kind = b"{%#".iter().position(|it| Some(it) == text.as_bytes().get(start + 1))?;
        if start < done || last[kind]? < start + 2 {
            return None;
        }
        done = start + find_tag(&text[start..])?.end;
        Some(start..done)
    })
}

/// The first tag, for the writer of YAML.
pub(super) fn first_tag(text: &str) -> Option<Range<usize>> {
    let is_closed = |tag: &str| ["}}", "%}", "#}"].iter().any(|closer| tag.ends_with(closer));
    find_tag(text).filter(|place| is_closed(&text[place.clone()]))
}

fn is_go(tag: &str) -> bool {
    let inside = tag.strip_prefix("{{").unwrap_or_default().trim_start_matches(['-', ' ']);
    let starts_field = |word: &str| {
        word.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    inside.starts_with(['.', '`', '$']) || inside.split(' ').nth(1).is_some_and(starts_field)
}

/// A Jinja template with the tags of `text`, in which all else is text.
pub(super) fn as_template(text: &str) -> String {
    let (mut template, mut done) = (String::new(), 0);
    for place in places(text) {
        template.extend([&*escape(&text[done..place.start]), &text[place.clone()]]);
        done = place.end;
    }
    template + &escape(&text[done..])
}

//! From a path in user-data back to its part, and to the line in the input.

use std::collections::BTreeMap;
use std::sync::Arc;

use bootstrap_document::inside::Lines;
use bootstrap_document::{Document, Finding, Findings, Node, Path, Segment, Span, code, path};
use cloudinit_types::user_data::Part;

use super::role::{Role, source};
use crate::import::Locator;
use crate::template::skip::{Skipped, is_alike};

/// Keys that are read under a newer name.
pub(super) const RENAMED: [(&str, &str); 4] = [
    ("package_update", "apt_update"),
    ("package_upgrade", "apt_upgrade"),
    ("package_reboot_if_required", "apt_reboot_if_required"),
    ("ubuntu_pro", "ubuntu_advantage"),
];
/// Each search for a part that is encoded reads the whole input in vain.
const MOST_MISSES: usize = 16;

/// The input, and what is needed to find each of its parts there.
pub(crate) struct Places<'a> {
    input: &'a [u8],
    name: Option<Arc<str>>,
    /// Whether the input is one part, whose number then goes without saying.
    is_lone: bool,
    pub(super) parts: Vec<Place>,
}

#[derive(Default)]
pub(super) struct Place {
    /// The part as it was read.
    part: Part,
    is_config: bool,
    /// The part as its author wrote it, if it was changed since.
    pub(super) written: Option<Part>,
    pub(super) skipped: Skipped,
}

impl<'a> Places<'a> {
    pub(crate) fn new(input: &'a [u8], name: Option<Arc<str>>, is_lone: bool) -> Self {
        Self { input, name, is_lone, parts: Vec::new() }
    }

    /// The way back to the input from paths in these parts, as they were read.
    pub(super) fn into_locator(mut self, parts: Vec<Part>, roles: &[Role]) -> Locator<'a> {
        self.parts.resize_with(parts.len(), Place::default);
        for ((place, part), role) in self.parts.iter_mut().zip(parts).zip(roles) {
            (place.part, place.is_config) = (part, *role == Role::Config);
        }
        Locator::new(move |findings| self.locate(findings))
    }

    fn locate(&self, findings: Vec<Finding>) -> Findings {
        let configs = self.parts.iter().enumerate().filter(|(_, place)| place.is_config);
        let sources: Vec<_> =
            configs.filter_map(|(at, it)| Some((at, source(&it.part).ok()?))).collect();
        // Only among several configs is there any doubt which one gave a value.
        let several = sources.iter().filter(|_| sources.len() > 1);
        let documents: Vec<_> =
            several.filter_map(|(at, it)| Some((*at, it.document().ok()?))).collect();
        let mut by_part = BTreeMap::<usize, Vec<Finding>>::new();
        for mut finding in findings {
            let (index, inside) = match finding.path.segments() {
                [Segment::Key(key), Segment::Index(index), inside @ ..] if key == "parts" => {
                    (*index, Path::root().concat(inside))
                }
                _ => self.owner(&finding.path, &documents).unwrap_or_else(|| {
                    (sources.last().map_or(0, |(index, _)| *index), finding.path.clone())
                }),
            };
            finding.path = without_reference(inside);
            by_part.entry(index).or_default().push(finding);
        }
        let (text, mut from, mut misses) = (str::from_utf8(self.input).unwrap_or_default(), 0, 0);
        let (mut in_input, mut elsewhere) = (Vec::new(), Vec::new());
        for (index, found) in by_part {
            let Some(place) = self.parts.get(index) else { continue };
            let body = str::from_utf8(&place.written.as_ref().unwrap_or(&place.part).body).ok();
            // Most input is one part, and a search would first have to study all of that.
            let find =
                |body| if text == body { Some(0) } else { Some(from + text[from..].find(body)?) };
            let start = body.filter(|_| misses < MOST_MISSES).and_then(find);
            from = start.map_or(from, |at| at + body.map_or(0, str::len));
            misses += usize::from(start.is_none());
            for mut finding in place.locate(found) {
                // The refusal of a whole part needs a path for `--skip`.
                if !self.is_lone
                    || finding.code == code::UNSUPPORTED && finding.path == Path::root()
                {
                    finding = finding.under(&path!["parts", index]);
                }
                let span = finding.span.take().unwrap_or_default().range();
                if let Some(start) = start {
                    finding.position = None;
                    in_input.push(finding.at(Span::new(start + span.start..start + span.end)));
                } else {
                    let name = self.name.as_ref().filter(|_| !self.is_lone);
                    finding.file = name.map(|name| format!("{name} (part {index})").into());
                    elsewhere.push(finding);
                }
            }
        }
        bootstrap_document::locate(text, in_input).into_iter().chain(elsewhere).collect()
    }

    /// The part that gave the merged config the value at `path`, and the path there.
    fn owner(&self, path: &Path, documents: &[(usize, Document<'_>)]) -> Option<(usize, Path)> {
        let [Segment::Key(key), rest @ ..] = path.segments() else { return None };
        let mut givers: Vec<(usize, &Node<'_>)> = Vec::new();
        for (index, document) in documents {
            let Some((_, value)) = written_as(key, document.root()) else { continue };
            let has_key = |key| document.root().get(key).is_some();
            let mut headers = self.parts[*index].part.headers.keys();
            let has_rules = has_key("merge_how")
                || has_key("merge_type")
                || headers.any(|name| name.ends_with("Merge-Type"));
            if !has_rules {
                givers.clear();
            }
            givers.push((*index, value));
        }
        let [Segment::Index(item), inner @ ..] = rest else {
            let giver =
                givers.iter().rfind(|(_, value)| value.find(rest).is_some()).or(givers.last())?;
            return Some((giver.0, path.clone()));
        };
        let mut item = *item;
        let (index, _) = givers.iter().find(|(_, list)| {
            item.checked_sub(list.items().len()).map(|left| item = left).is_none()
        })?;
        Some((*index, path![key.to_string(), item].concat(inner)))
    }
}

impl Place {
    /// Places findings inside the part.
    fn locate(&self, findings: Vec<Finding>) -> Findings {
        let part = self.written.as_ref().unwrap_or(&self.part);
        // Parsing up to a limit once more would find nothing new.
        let is_placed =
            findings.iter().all(|it| it.code == code::LIMIT_EXCEEDED && it.span.is_some());
        let needs_document = self.is_config && (!is_placed || self.written.is_some());
        let Some(source) = needs_document.then(|| source(part).ok()).flatten() else {
            return in_script(&part.body, findings);
        };
        let document = source.document().ok();
        let findings = findings.into_iter().map(|finding| {
            // A span in a part that was written anew is not one of the author's text.
            let finding = if self.written.is_some() { finding.unplaced() } else { finding };
            let mut finding = self.skipped.restore(finding);
            if let Some(document) = &document {
                finding.path = as_written(&finding.path, document.root());
            }
            finding
        });
        match &document {
            Some(document) => source.locate_in(document, findings),
            None => {
                bootstrap_document::locate(str::from_utf8(&part.body).unwrap_or_default(), findings)
            }
        }
    }
}

/// Places findings about lines in a part that is no config.
fn in_script(body: &[u8], mut findings: Vec<Finding>) -> Findings {
    let text = str::from_utf8(body).unwrap_or_default();
    let lines = Lines::new(text, Span::new(0..text.len()));
    findings.iter_mut().for_each(|finding| lines.place(finding));
    bootstrap_document::locate(text, findings)
}

/// The way back to a config that was read as a tree. `written` is that tree before skipping.
pub(super) fn tree_locator(written: Document<'_>, skipped: Skipped) -> Locator<'_> {
    Locator::new(move |findings| {
        written.locate(findings.into_iter().map(|finding| {
            let finding = skipped.restore(finding);
            let path = as_written(&without_reference(finding.path.clone()), written.root());
            finding.with_path(path)
        }))
    })
}

/// A metadata reference has no place of its own in the input, so its path is that of its text.
fn without_reference(path: Path) -> Path {
    match path.segments() {
        [text @ .., Segment::Key(key), Segment::Key(tag)]
            if key == "metadata" && tag.starts_with("{{") =>
        {
            Path::root().concat(text)
        }
        _ => path,
    }
}

/// The entry for a key, under any of its spellings.
fn written_as<'n, 'a>(key: &str, mapping: &'n Node<'a>) -> Option<(String, &'n Node<'a>)> {
    let is_spelling = |name: &str| is_alike(name, key) || RENAMED.contains(&(key, name));
    let other = || {
        let (name, value) =
            mapping.entries().iter().find(|(name, _)| is_spelling(&name.key_text()))?;
        Some((name.key_text().into_owned(), value))
    };
    mapping.get(key).map(|value| (key.into(), value)).or_else(other)
}

fn as_written(path: &Path, root: &Node<'_>) -> Path {
    let mut node = Some(root);
    let spelt = |step: &Segment| {
        let entry = node.zip(Some(step)).and_then(|(node, step)| match step {
            Segment::Key(key) => written_as(key, node).map(|(name, value)| (name.into(), value)),
            Segment::Index(_) => node.child(step).map(|item| (step.clone(), item)),
        });
        node = entry.as_ref().map(|(_, value)| *value);
        entry.map_or_else(|| step.clone(), |(step, _)| step)
    };
    path.segments().iter().map(spelt).collect()
}

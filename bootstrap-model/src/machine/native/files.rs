//! Files that a layer keeps in cloud-config's `write_files`, such as those with Jinja, against those of other layers.
//!
//! cloud-init writes such a file after the model's own, and gives it a mode and an owner even when it appends.

use std::collections::HashMap;

use bootstrap_document::{Finding, Path, code, path};

use crate::layer::{LayerPart, Merger};
use crate::{Content, Data, Layer, Native, Owner};

/// What one layer says of a file.
struct Entry<'l> {
    path: &'l str,
    at: Path,
    /// The native section that holds it, or else `None`. cloud-init gets the entries in this order.
    section: Option<usize>,
    appends: bool,
    /// Whether it gives all of the content.
    is_whole: bool,
    /// Whether it is the model's, with another mode or owner than cloud-init's defaults.
    has_attributes: bool,
}

impl Entry<'_> {
    /// Whether both take effect, as this entry and then `later` say. Two of the model's merge field by field.
    fn can_precede(&self, later: &Self) -> bool {
        let is_in_order = self.section <= later.section || self.appends && !later.has_attributes;
        self.section.or(later.section).is_none()
            || later.appends && is_in_order && !self.has_attributes
    }
}

fn native_entries(native: &Native) -> impl Iterator<Item = Entry<'_>> {
    let sections = [("cloudConfig", &native.cloud_config), ("jinjaConfig", &native.jinja_config)];
    sections.into_iter().zip(0..).flat_map(|((name, section), number)| {
        section.records("write_files").filter_map(move |(index, entry)| {
            let appends = !matches!(entry.get("append"), None | Some(Data::Bool(false)));
            Some(Entry {
                path: entry.text("path")?,
                at: path!["native", name, "write_files", index],
                section: Some(number),
                appends,
                is_whole: !appends,
                has_attributes: false,
            })
        })
    })
}

/// The paths of which a native entry gives all the content.
pub(crate) fn native_files(native: &Native) -> impl Iterator<Item = &str> {
    native_entries(native).filter(|entry| entry.is_whole).map(|entry| entry.path)
}

/// The layer's entries. Each one's place starts with the layer's number, as that of `part` does.
fn entries<'l>(part: &LayerPart<'l, Native>) -> Vec<Entry<'l>> {
    let own = part.layer.machine.files.iter().enumerate().map(|(index, file)| Entry {
        path: &file.path,
        at: path!["files", index],
        section: None,
        appends: file.append,
        is_whole: !file.append && file.content != Content::default(),
        has_attributes: file.mode.is_some_and(|mode| mode.bits() != 0o644)
            || !file.owner.as_ref().is_none_or(Owner::is_root),
    });
    let number = Path::root().concat(&part.at.segments()[..1]);
    let in_layer = |entry: Entry<'l>| Entry { at: number.concat(entry.at.segments()), ..entry };
    own.chain(native_entries(&part.layer.machine.native)).map(in_layer).collect()
}

/// The paths whose content the layer replaces or removes by a selector.
fn replaced(layer: &Layer) -> impl Iterator<Item = String> {
    layer.replace.iter().chain(&layer.remove).filter_map(|selector| match &selector.steps()[..] {
        [list, path, rest @ ..] if list == "files" && (rest.is_empty() || rest == ["content"]) => {
            Some(path.clone())
        }
        _ => None,
    })
}

/// Reports the entries of which one would undo the other in silence. A layer that overrides or replaces
/// the file settles that, and the entries that lose are then noted in `merger`.
pub(super) fn settle(parts: &[LayerPart<'_, Native>], merger: &mut Merger) {
    if parts.iter().all(|part| native_entries(&part.layer.machine.native).next().is_none()) {
        return;
    }
    let mut earlier: HashMap<&str, Vec<Entry<'_>>> = HashMap::new();
    for part in parts {
        let entries = entries(part);
        let overriding = entries.iter().filter(|entry| part.layer.overrides && entry.is_whole);
        for path in replaced(part.layer).chain(overriding.map(|entry| entry.path.into())) {
            merger.overridden.extend(earlier.remove(&*path).into_iter().flatten().map(|it| it.at));
        }
        for entry in &entries {
            let others = earlier.get(entry.path).map_or(&[][..], Vec::as_slice);
            // The first has the content and the last the latest word. To ask all would take quadratic time.
            let mut ends = others.first().into_iter().chain(others.last());
            if let Some(other) = ends.find(|other| !other.can_precede(entry)) {
                let path = entry.path.escape_debug();
                let message = format!(
                    "an earlier layer writes `{path}` too, and what only cloud-init can write is not joined"
                );
                let finding = Finding::error(code::CONFLICT, entry.at.clone(), message);
                merger.report(finding.other(other.at.clone()).help("write it in one place"));
            }
        }
        entries.into_iter().for_each(|entry| earlier.entry(entry.path).or_default().push(entry));
    }
}

//! Changes to a part's text before it is read.

use bootstrap_document::{Finding, Findings, Node, Segment, Severity, Value, code};
use bootstrap_model::Section;
use cloudinit_types::user_data::Part;

use super::locate::{Place, Places};
use super::role::{Role, source};
use crate::template::skip::Skips;

/// Leaves out the part, or what is named inside it. A path without `parts.N` holds for every config.
pub(super) fn skip(part: &mut Part, index: usize, skips: &Skips<'_>) -> Place {
    let mut place = Place::default();
    if skips.is_empty() {
        return place;
    }
    let name = format!("parts.{index}");
    if skips.has(&name) {
        *part = Part::default();
    } else if Role::of(part) == Role::Config {
        let within = |path: &'_ str| -> Option<usize> {
            match path.strip_prefix(&name).and_then(|rest| rest.strip_prefix('.')) {
                Some(rest) => Some(path.len() - rest.len()),
                None => (!path.starts_with("parts.")).then_some(0),
            }
        };
        let mut skipped = Default::default();
        rewrite(part, &mut place, |root| {
            skipped = skips.apply_as(root, |path| Some(&path[within(path)?..]));
            !skipped.is_empty()
        });
        place.skipped = skipped;
    }
    place
}

/// cloud-init fails on a file whose owner it has yet to create, unless the file is deferred.
pub(super) fn defer_files(
    findings: &Findings,
    parts: &mut [Part],
    places: &mut Places<'_>,
) -> Findings {
    let mut files = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    let mut mended = Findings::new();
    for finding in findings.iter().filter(|it| it.code == code::NEEDS_DEFER && it.is_error()) {
        let &[_, Segment::Index(part), _, Segment::Index(file), ..] = finding.path.segments()
        else {
            continue;
        };
        files.entry(part).or_default().push(file);
        let message =
            "cloud-init would fail here, since this owner is not made yet; the file is deferred";
        mended.push(Finding::new(
            Severity::Warning,
            code::DIFFERS_FROM_UPSTREAM,
            finding.path.clone(),
            message,
        ));
    }
    for (index, files) in files {
        rewrite(&mut parts[index], &mut places.parts[index], |root| {
            for (_, entries) in
                files_of(root).filter(|(place, _)| files.binary_search(place).is_ok())
            {
                let node = |value| Node::new(value, Default::default());
                entries.retain(|(key, _)| key.as_str() != Some("defer"));
                entries.push((node(Value::String("defer".into())), node(Value::Bool(true))));
            }
            true
        });
    }
    mended
}

/// The keys of each entry of `write_files`, with its place.
fn files_of<'n, 'a>(
    root: &'n mut Node<'a>,
) -> impl Iterator<Item = (usize, &'n mut Vec<(Node<'a>, Node<'a>)>)> {
    let keys = if let Value::Map(keys) = &mut root.value { &mut keys[..] } else { &mut [] };
    let list = keys.iter_mut().find(|(key, _)| key.as_str() == Some("write_files"));
    let files = if let Some((_, Node { value: Value::List(files), .. })) = list {
        &mut files[..]
    } else {
        &mut []
    };
    files.iter_mut().enumerate().filter_map(|(place, file)| match &mut file.value {
        Value::Map(entries) => Some((place, entries)),
        _ => None,
    })
}

/// Writes a config anew, if `change` says that it changed its tree.
fn rewrite(part: &mut Part, place: &mut Place, change: impl FnOnce(&mut Node<'_>) -> bool) {
    let changed = source(part).ok().and_then(|source| {
        let mut document = source.document().ok()?;
        change(document.root_mut()).then_some(())?;
        keep_spellings(document.root_mut());
        source.jinja().write(&Section::from(document.root())).ok()
    });
    if let Some(text) = changed {
        let written = part.clone();
        part.body = text.into_bytes();
        place.written.get_or_insert(written);
    }
}

/// Written anew, `0644` would be 420 and `1.10` would be 1.1, with nothing left to show the mistake.
fn keep_spellings(node: &mut Node<'_>) {
    let rewritten = match &mut node.value {
        Value::List(items) => return items.iter_mut().for_each(keep_spellings),
        Value::Map(entries) => {
            return entries.iter_mut().for_each(|(_, value)| keep_spellings(value));
        }
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        _ => return,
    };
    if let Some(spelling) = node.bare.filter(|&spelling| spelling != rewritten) {
        node.value = Value::String(spelling.into());
    }
}

//! Changes to a part's text before it is read.

use bootstrap_document::{Finding, Findings, Node, Segment, Value, code};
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
        let (prefix, mut skipped) = (name + ".", Default::default());
        rewrite(part, &mut place, |root| {
            skipped = skips.apply_as(root, |path| {
                path.strip_prefix(&prefix).or(Some(path).filter(|it| !it.starts_with("parts.")))
            });
            !skipped.is_empty()
        });
        place.skipped = skipped;
    }
    place
}

/// If `finding` says that cloud-init has yet to create a file's owner: the index of the file to
/// [`defer`], and the warning that replaces the error.
pub(super) fn deferral(finding: &Finding) -> Option<(usize, Finding)> {
    let is_meant = finding.code == code::NEEDS_DEFER && finding.is_error();
    let mut steps = finding.path.segments().iter().rev().filter(|_| is_meant);
    let file =
        steps.find_map(|step| if let Segment::Index(at) = step { Some(*at) } else { None })?;
    let message =
        "cloud-init would fail here, since this owner is not made yet; the file is deferred";
    Some((file, Finding::warning(code::DIFFERS_FROM_UPSTREAM, finding.path.clone(), message)))
}

/// Defers the files of each [`deferral`], and gives their warnings.
pub(super) fn defer_files(
    findings: &Findings,
    parts: &mut [Part],
    places: &mut Places<'_>,
) -> Findings {
    let mut files = std::collections::BTreeMap::<usize, Vec<usize>>::new();
    let mut mended = Findings::new();
    for (file, warning) in findings.iter().filter_map(deferral) {
        if let &[_, Segment::Index(part), _, Segment::Index(_), ..] = warning.path.segments() {
            files.entry(part).or_default().push(file);
            mended.push(warning);
        }
    }
    for (index, files) in files {
        rewrite(&mut parts[index], &mut places.parts[index], |root| {
            files.into_iter().filter_map(|file| defer(root, file)).count() > 0
        });
    }
    mended
}

/// Sets `defer` in the entry of `write_files` at `index`, if there is one.
pub(super) fn defer(root: &mut Node<'_>, index: usize) -> Option<()> {
    let Value::List(files) = &mut root.get_mut("write_files")?.value else { return None };
    let Value::Map(keys) = &mut files.get_mut(index)?.value else { return None };
    let node = |value| Node::new(value, Default::default());
    keys.retain(|(key, _)| key.as_str() != Some("defer"));
    keys.push((node(Value::String("defer".into())), node(Value::Bool(true))));
    Some(())
}

/// Writes a config anew, if `change` says that it changed its tree. Tells whether it did.
pub(super) fn rewrite(
    part: &mut Part,
    place: &mut Place,
    change: impl FnOnce(&mut Node<'_>) -> bool,
) -> bool {
    let changed = source(part).ok().and_then(|source| {
        let mut document = source.document().ok()?;
        change(document.root_mut()).then_some(())?;
        keep_spellings(document.root_mut());
        source.jinja().write(&Section::from(document.root())).ok()
    });
    let Some(text) = changed else { return false };
    let written = part.clone();
    part.body = text.into_bytes();
    place.written.get_or_insert(written);
    true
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

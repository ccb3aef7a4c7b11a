//! Leaving out the values that the caller names, before an input is read.

use std::cell::Cell;
use std::collections::BTreeMap;

use bootstrap_document::{Finding, Node, Outcome, Path, Segment, Value, code, map_findings};

/// The paths to leave out, and whether any input had each.
#[derive(Default)]
pub(crate) struct Skips<'o>(Vec<(&'o str, Cell<bool>)>);

impl<'o> Skips<'o> {
    pub(crate) fn new(paths: &'o [String]) -> Self {
        Self(paths.iter().map(|path| (path.as_str(), Cell::new(false))).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &'o str> {
        self.0.iter().map(|(path, _)| *path)
    }

    /// Whether `path` itself is to be left out. If so, it counts as used.
    pub(crate) fn has(&self, path: &str) -> bool {
        let matching = self.0.iter().filter(|(skip, _)| *skip == path);
        matching.map(|(_, is_used)| is_used.set(true)).count() > 0
    }

    /// Removes the values from a document.
    pub(crate) fn apply(&self, root: &mut Node<'_>) -> Skipped {
        self.apply_as(root, Some)
    }

    /// Like [`Self::apply`], for a part of an input. `within` turns a path to skip into one in that part.
    pub(crate) fn apply_as(
        &self,
        root: &mut Node<'_>,
        within: impl Fn(&'o str) -> Option<&'o str>,
    ) -> Skipped {
        let mut found = Vec::new();
        for (skip, is_used) in &self.0 {
            if let Some(places) = within(skip).and_then(|path| find(root, path)) {
                is_used.set(true);
                found.push(places);
            }
        }
        found.sort_unstable();
        found.dedup();
        let mut skipped = Skipped::default();
        // From the end, so that no removal moves what is still to be removed.
        for places in found.iter().rev() {
            remove(root, places, Path::root(), &mut skipped);
        }
        skipped
    }

    /// An error for each path that no input had, since it is most likely mistyped.
    pub(crate) fn unused(&self) -> impl Iterator<Item = Finding> {
        self.0.iter().filter(|(_, is_used)| !is_used.get()).map(|(skip, _)| {
            let message = format!("no input has `{}` to skip", skip.escape_debug());
            Finding::error(code::NOT_THERE, Path::root(), message)
                .help("give the path that a finding shows")
        })
    }
}

/// For each step of a path with dots, its place among its siblings. A key may itself hold dots.
fn find(node: &Node<'_>, path: &str) -> Option<Vec<usize>> {
    let mut ends = path.match_indices('.').map(|(at, _)| at).chain([path.len()]);
    ends.find_map(|end| {
        let (place, child) = child(node, &path[..end])?;
        let below = match path.get(end + 1..) {
            Some(rest) => {
                entry(&path[..end], child, rest).map(|it| vec![it]).or_else(|| find(child, rest))?
            }
            None => Vec::new(),
        };
        Some([vec![place], below].concat())
    })
}

/// The place of the entry that `path` names by the key that identifies it, as `0.path` does in `files`.
/// Findings point at that key, and the entry means nothing without it.
fn entry(name: &str, list: &Node<'_>, path: &str) -> Option<usize> {
    const BY_PATH: [&str; 5] = ["write_files", "files", "directories", "links", "mounts"];
    let (place, key) = path.split_once('.')?;
    let place: usize = place.parse().ok()?;
    let item = list.items().get(place)?;
    let identifies = key == "name" || key == "path" && BY_PATH.iter().any(|it| is_alike(it, name));
    // cloud-config gives a mount as a list, and a user as a bare name.
    let has_key = item.get(key).is_some() || !matches!(item.value, Value::Map(_));
    (identifies && has_key).then_some(place)
}

fn child<'n, 'a>(node: &'n Node<'a>, step: &str) -> Option<(usize, &'n Node<'a>)> {
    if let Value::List(items) = &node.value {
        let place = step.parse().ok()?;
        return Some((place, items.get(place)?));
    }
    let keys = || node.entries().iter().map(|(key, _)| key.key_text());
    let place = keys()
        .position(|key| key == step)
        .or_else(|| keys().position(|key| is_alike(&key, step)))?;
    Some((place, &node.entries()[place].1))
}

/// Whether two keys differ only as `ssh_keys`, `ssh-keys` and `sshKeys` do.
pub(crate) fn is_alike(one: &str, other: &str) -> bool {
    fn folded(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    folded(one).eq(folded(other))
}

fn remove(node: &mut Node<'_>, places: &[usize], at: Path, skipped: &mut Skipped) {
    match (&mut node.value, places) {
        (Value::List(items), &[place]) => {
            items.remove(place);
            skipped.0.entry(at).or_default().insert(0, place);
        }
        (Value::Map(entries), &[place]) => {
            entries.remove(place);
            skipped.0.entry(at).or_default();
        }
        (Value::List(items), &[place, ref rest @ ..]) => {
            remove(&mut items[place], rest, at.join(place), skipped);
        }
        (Value::Map(entries), &[place, ref rest @ ..]) => {
            let (key, value) = &mut entries[place];
            remove(value, rest, at.join(key.key_text().into_owned()), skipped);
        }
        _ => {}
    }
}

/// The paths of the lists and mappings that lost something. A list has the removed indexes, in order.
#[derive(Clone, Default)]
pub(crate) struct Skipped(BTreeMap<Path, Vec<usize>>);

impl Skipped {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Restores the paths of findings that were located in the document as it is after skipping.
    pub(crate) fn restore_all<T>(&self, outcome: Outcome<T>) -> Outcome<T> {
        map_findings(outcome, |findings| findings.map(|finding| self.restore(finding)))
    }

    /// The same finding, with its path as it is in the whole input.
    pub(crate) fn restore(&self, mut finding: Finding) -> Finding {
        if self.is_empty() {
            return finding;
        }
        let mut whole = Path::root();
        for step in finding.path.segments() {
            let step = match (step, self.0.get(&whole)) {
                (Segment::Index(index), Some(removed)) => {
                    removed.iter().fold(*index, |at, &gone| at + usize::from(gone <= at)).into()
                }
                _ => step.clone(),
            };
            whole = whole.join(step);
        }
        finding.path = whole;
        finding
    }
}

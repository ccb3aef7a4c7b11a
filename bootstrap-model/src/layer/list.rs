//! Lists and maps, whose entries merge by key.

use std::borrow::{Borrow, Cow};
use std::collections::{BTreeMap, HashMap};

use bootstrap_document::{Finding, Segment, code};

use super::Selector;
use super::{Layer, LayerPart, Merge, Merger, Position, Strategy};
use crate::machine::concepts;

/// What a list holds. Entries of several layers that have one key are one entry.
pub(crate) trait Entry: Merge {
    /// The key of this entry, which is at `index` in its layer's list.
    fn key(&self, index: usize) -> Cow<'_, str>;

    /// Where its layer puts it. A new entry goes last without this.
    fn position<'l>(&self, _layer: &'l Layer) -> Option<&'l Position> {
        None
    }

    /// Reports what is wrong with this merged entry being at `index` in the result.
    fn check_place(&self, _index: usize, _parts: &[LayerPart<'_, Self>], _: &mut Merger) {}
}

/// A checked text is its own key, so lists of such texts merge as sets.
impl<T: Merge + Borrow<str>> Entry for T {
    fn key(&self, _: usize) -> Cow<'_, str> {
        Cow::Borrowed(self.borrow())
    }
}

impl<T: Entry> Merge for Vec<T> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(lists: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let mut groups = Groups::new();
        for (list_index, list) in lists.iter().enumerate() {
            groups.remove(list);
            let mut last_at = HashMap::new();
            for (index, entry) in list.value.into_iter().flatten().enumerate() {
                let key = entry.key(index);
                let part = list.child(&key, index.into(), Some(entry));
                let place = entry.position(list.layer).map(|it| (it, part.at.clone()));
                let group = groups.add(key, list_index, part);
                let Some((position, at)) = place else { continue };
                if !groups.place(group, position, last_at.insert(position, group)) {
                    let message = "no other command before this one has that name";
                    merger.report(Finding::error(code::NOT_THERE, at.join("position"), message));
                }
            }
            groups.add_inner_selectors(list, list_index);
        }
        let mut merged = Vec::new();
        for Group { key, parts, .. } in groups.in_order() {
            let entry = merger.descend(
                merged.len().into(),
                &Selector::bracketed(key),
                parts,
                &entry_strategy(),
            );
            entry.iter().for_each(|entry| entry.check_place(merged.len(), parts, merger));
            merged.extend(entry);
        }
        Some(merged)
    }
}

impl<K: Borrow<str> + Clone + Ord, V: Merge> Merge for BTreeMap<K, V> {
    fn is_set(&self) -> bool {
        !self.is_empty()
    }

    fn combine(maps: &[LayerPart<'_, Self>], merger: &mut Merger) -> Option<Self> {
        let (mut groups, mut keys) = (Groups::new(), HashMap::new());
        let step = |key: &str| Segment::from(key.to_owned());
        for (list_index, map) in maps.iter().enumerate() {
            groups.remove(map);
            for (key, value) in map.value.into_iter().flatten() {
                let text: &str = key.borrow();
                keys.insert(text, key);
                groups.add(text.into(), list_index, map.child(text, step(text), Some(value)));
            }
            groups.add_inner_selectors(map, list_index);
        }
        let merged = groups.in_order().filter_map(|Group { key, parts, .. }| {
            let value =
                merger.descend(step(key), &Selector::bracketed(key), parts, &entry_strategy())?;
            Some(((*keys.get(&**key)?).clone(), value))
        });
        Some(merged.collect())
    }
}

/// An entry exists as soon as one layer has it. An entry that only one layer has is copied whole,
/// unless something in that layer could change it.
fn entry_strategy<T: Merge>() -> Strategy<T, T> {
    Strategy {
        is_set: |_| true,
        exists: |_| true,
        combine: |parts, merger| match parts {
            [only]
                if !only.layer.has_stand_ins
                    && !concepts::changes_entries(&only.layer.machine)
                    && only.directives.is_none_or(|it| it.below.is_empty()) =>
            {
                only.value.cloned()
            }
            _ if parts.iter().all(|part| part.value.is_none()) => None,
            _ => T::combine(parts, merger),
        },
    }
}

/// What the layers say of one entry, and its neighbours in the result.
struct Group<'l, T> {
    key: Cow<'l, str>,
    parts: Vec<LayerPart<'l, T>>,
    /// The last list that gave a part.
    list_index: usize,
    previous: usize,
    next: usize,
}

/// A ring, so that an entry is put anywhere in constant time. [`ENDS`] joins its last to its first.
struct Groups<'l, T> {
    ring: Vec<Group<'l, T>>,
    by_key: HashMap<Cow<'l, str>, usize>,
}

const ENDS: usize = 0;

impl<'l, T> Groups<'l, T> {
    fn new() -> Self {
        let ends =
            Group { key: "".into(), parts: Vec::new(), list_index: 0, previous: ENDS, next: ENDS };
        Self { ring: vec![ends], by_key: HashMap::new() }
    }

    /// The parts of a layer that has selectors for entries of this list, without their values.
    fn selected<List>(
        list: &LayerPart<'l, List>,
    ) -> impl Iterator<Item = (&'l str, LayerPart<'l, T>)> {
        let keys = list.directives.into_iter().flat_map(|directives| directives.below.keys());
        keys.map(|key| (key.as_str(), list.child(key, key.clone().into(), None)))
    }

    /// Ends the entries that a layer removes. One that it then gives again is a new entry.
    fn remove<List>(&mut self, list: &LayerPart<'l, List>) {
        for (key, part) in Self::selected(list).filter(|(_, part)| part.removes()) {
            if let Some(group) = self.by_key.remove(key) {
                self.ring[group].parts.push(part);
            }
        }
    }

    /// Adds the parts of a layer that removes something within an entry that it does not give.
    fn add_inner_selectors<List>(&mut self, list: &LayerPart<'l, List>, list_index: usize) {
        for (key, part) in Self::selected(list) {
            if let Some(&group) =
                self.by_key.get(key).filter(|&&it| self.ring[it].list_index != list_index)
            {
                self.ring[group].parts.push(part);
            }
        }
    }

    /// A key that repeats within one list stays apart, for the model's rules to judge.
    fn add(&mut self, key: Cow<'l, str>, list_index: usize, part: LayerPart<'l, T>) -> usize {
        let known = self
            .by_key
            .get(&key)
            .copied()
            .filter(|&group| self.ring[group].list_index != list_index);
        let group = known.unwrap_or_else(|| {
            let group = self.ring.len();
            self.by_key.entry(key.clone()).or_insert(group);
            self.ring.push(Group {
                key,
                parts: Vec::new(),
                list_index,
                previous: group,
                next: group,
            });
            self.put_after(self.ring[ENDS].previous, group);
            group
        });
        self.ring[group].list_index = list_index;
        self.ring[group].parts.push(part);
        group
    }

    /// Moves an entry, unless its anchor is unknown. `follows` asked for the same place before it.
    fn place(&mut self, group: usize, position: &Position, follows: Option<usize>) -> bool {
        let anchor = match position {
            Position::First | Position::Last => Some(ENDS),
            Position::Before(name) | Position::After(name) => {
                self.by_key.get(name.as_str()).copied()
            }
        };
        let Some(anchor) = anchor.filter(|&anchor| anchor != group) else { return false };
        let previous = match position {
            Position::First | Position::After(_) => follows.unwrap_or(anchor),
            Position::Last | Position::Before(_) => self.ring[anchor].previous,
        };
        if previous != group {
            self.put_after(previous, group);
        }
        true
    }

    fn put_after(&mut self, previous: usize, group: usize) {
        let ring = &mut self.ring;
        let (old_previous, old_next) = (ring[group].previous, ring[group].next);
        (ring[old_previous].next, ring[old_next].previous) = (old_next, old_previous);
        let next = ring[previous].next;
        (ring[group].previous, ring[group].next) = (previous, next);
        (ring[previous].next, ring[next].previous) = (group, group);
    }

    fn in_order(&self) -> impl Iterator<Item = &Group<'l, T>> {
        let next = |group: &Group<'l, T>| {
            Some(group.next).filter(|&it| it != ENDS).map(|it| &self.ring[it])
        };
        std::iter::successors(next(&self.ring[ENDS]), move |group| next(group))
    }
}

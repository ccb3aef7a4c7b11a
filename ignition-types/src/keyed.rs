//! What makes two items of a list the same item, for the rule against duplicates and for merging.

use std::collections::{HashMap, HashSet};

use crate::{
    AbsolutePath, Directory, Disk, Dropin, File, Filesystem, Group, HttpHeader, Link, Luks,
    Partition, Raid, Resource, Tang, Unit, User,
};

/// Up to this many keys, comparing with each is quicker than hashing.
const FEW: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key<'a> {
    Text(&'a str),
    Number(i64),
}

pub(crate) trait Keyed {
    fn key(&self) -> Key<'_>;
}

macro_rules! keyed_by {
    ($($type:ty: $field:ident,)*) => {$(
        impl Keyed for $type {
            fn key(&self) -> Key<'_> {
                Key::Text(&self.$field)
            }
        }
    )*};
}

keyed_by! {
    Directory: path,
    Disk: device,
    Dropin: name,
    File: path,
    Filesystem: device,
    Group: name,
    HttpHeader: name,
    Link: path,
    Luks: name,
    Raid: name,
    Tang: url,
    Unit: name,
    User: name,
}

impl Keyed for String {
    fn key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

impl Keyed for AbsolutePath {
    fn key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

impl Keyed for Resource {
    fn key(&self) -> Key<'_> {
        Key::Text(self.source.as_deref().unwrap_or_default())
    }
}

impl Keyed for Partition {
    fn key(&self) -> Key<'_> {
        match (self.number, &self.label) {
            (0, Some(label)) => Key::Text(label),
            (number, _) => Key::Number(number),
        }
    }
}

pub(crate) fn keys<T: Keyed>(items: &[T]) -> impl Iterator<Item = Key<'_>> + Clone {
    items.iter().map(Keyed::key)
}

fn most(keys: &impl Iterator) -> usize {
    keys.size_hint().1.unwrap_or(usize::MAX)
}

/// Shows `repeated` the place of each key that has come before.
pub(crate) fn find_repeats<'a>(
    keys: impl Iterator<Item = Key<'a>> + Clone,
    mut repeated: impl FnMut(usize),
) {
    let mut seen = (most(&keys) > FEW).then(|| HashSet::with_capacity(keys.size_hint().0));
    for (place, key) in keys.clone().enumerate() {
        let is_new = match &mut seen {
            Some(seen) => seen.insert(key),
            None => keys.clone().take(place).all(|earlier| earlier != key),
        };
        if !is_new {
            repeated(place);
        }
    }
}

/// Finds where a key stands in a sequence. For a short one, nothing is allocated.
pub(crate) enum Index<'a, I> {
    Few(I),
    Many(HashMap<Key<'a>, usize>),
}

impl<'a, I: Iterator<Item = Key<'a>> + Clone> Index<'a, I> {
    pub(crate) fn new(keys: I) -> Self {
        if most(&keys) > FEW { Self::Many(keys.zip(0..).collect()) } else { Self::Few(keys) }
    }

    pub(crate) fn find(&self, key: Key<'_>) -> Option<usize> {
        match self {
            Self::Few(keys) => keys.clone().position(|other| other == key),
            Self::Many(places) => places.get(&key).copied(),
        }
    }
}

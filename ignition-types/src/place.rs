//! Where a walk stands. A place lives on the stack, and becomes a [`Path`] only for a finding.

use bootstrap_document::Path;

#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    Root,
    Key(&'a Place<'a>, &'static str),
    Item(&'a Place<'a>, usize),
}

impl Place<'_> {
    pub(crate) fn key(&self, key: &'static str) -> Place<'_> {
        Place::Key(self, key)
    }

    pub(crate) fn item(&self, index: usize) -> Place<'_> {
        Place::Item(self, index)
    }

    /// Each of the items of the list that stands here, with its place.
    pub(crate) fn each<'p, 'i, T>(
        &'p self,
        items: &'i [T],
    ) -> impl Iterator<Item = (Place<'p>, &'i T)> {
        items.iter().enumerate().map(|(index, item)| (self.item(index), item))
    }

    /// The last key on the way here: `files` for a file and for their list. The root has none.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Root => "",
            Self::Key(_, key) => key,
            Self::Item(list, _) => list.name(),
        }
    }

    pub(crate) fn path(&self) -> Path {
        match self {
            Self::Root => Path::root(),
            Self::Key(mapping, key) => mapping.path().join(*key),
            Self::Item(list, index) => list.path().join(*index),
        }
    }
}

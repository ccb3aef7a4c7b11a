//! The way from a document's root to one of its values.

use std::borrow::Cow;
use std::fmt;

/// Builds a [`Path`] from keys and indices: `path!["files", 0, "mode"]`.
#[macro_export]
macro_rules! path {
    ($($segment:expr),* $(,)?) => { $crate::Path::root()$(.join($segment))* };
}

/// One step of a [`Path`].
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// A key of a mapping.
    Key(Cow<'static, str>),
    /// A place in a list, counted from 0.
    Index(usize),
}

/// The way from the root to a value, shown as `storage.files.0.mode`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(Vec<Segment>);

impl Path {
    /// The whole document.
    pub const fn root() -> Self {
        Self(Vec::new())
    }

    /// This path, one step further.
    #[must_use]
    pub fn join(mut self, segment: impl Into<Segment>) -> Self {
        self.0.push(segment.into());
        self
    }

    /// This path, followed by `rest`.
    #[must_use]
    pub fn concat(&self, rest: &[Segment]) -> Self {
        Self([&self.0, rest].concat())
    }

    /// The steps, from the root.
    pub fn segments(&self) -> &[Segment] {
        &self.0
    }
}

impl FromIterator<Segment> for Path {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().collect())
    }
}

impl From<&'static str> for Segment {
    fn from(key: &'static str) -> Self {
        Self::Key(key.into())
    }
}

impl From<String> for Segment {
    fn from(key: String) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Segment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = match self {
            Self::Key(key) => key,
            Self::Index(index) => return index.fmt(f),
        };
        // `{password:secret}` and `{TOKEN=secret}` are keys to YAML, but their author meant a value.
        let shown = key.split_inclusive([':', '=']).next().unwrap_or_default();
        // A key is the author's text, and must not steer the terminal that shows it.
        if shown.contains(char::is_control) {
            shown.escape_debug().fmt(f)?
        } else {
            f.write_str(shown)?
        }
        f.write_str(if shown.len() < key.len() { "…" } else { "" })
    }
}

impl fmt::Debug for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, segment) in self.0.iter().enumerate() {
            write!(f, "{}{segment}", if index == 0 { "" } else { "." })?;
        }
        Ok(())
    }
}

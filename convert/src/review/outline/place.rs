//! The name of a part of a machine, much as a layer's selector would say it: `files[/etc/motd].mode`.

use super::Detail;
use super::redact::GAP;
use super::words::{entry_name, field_name};

/// Each place below a key holds a copy of it, so a longer one is cut.
const LONGEST_KEY: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Place {
    /// The name without what may be a secret, such as the path of a package that is given by its address.
    pub(crate) redacted: String,
    pub(crate) whole: String,
}

impl Place {
    pub(crate) fn field(&self, key: &str) -> Self {
        let dot = if self.redacted.is_empty() { "" } else { "." };
        self.join(dot, |detail| field_name(key, detail), "")
    }

    pub(crate) fn entry(&self, key: &str) -> Self {
        self.join("[", |detail| entry_name(key, detail), "]")
    }

    /// An entry of a list whose entries have no names.
    pub(crate) fn item(&self, index: usize) -> Self {
        self.join("[#", |_| (index + 1).to_string(), "]")
    }

    pub(crate) fn at(&self, detail: Detail) -> &str {
        if detail == Detail::Secrets { &self.whole } else { &self.redacted }
    }

    fn join(&self, open: &str, name: impl Fn(Detail) -> String, close: &str) -> Self {
        let [redacted, whole] = [Detail::Facts, Detail::Secrets]
            .map(|it| [self.at(it), open, &cut(name(it)), close].concat());
        Self { redacted, whole }
    }
}

fn cut(name: String) -> String {
    match name.char_indices().nth(LONGEST_KEY) {
        Some((end, _)) => [&name[..end], GAP].concat(),
        None => name,
    }
}

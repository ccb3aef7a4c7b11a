//! A file or link of the author's that takes the place of one of the image's, and so may override the means
//! by which we set something up.
//!
//! A file that was written for the target's own engine does there what its author knows it to do,
//! and is never amended.

use bootstrap_document::{Path, limits, path};
use bootstrap_model::{File, Method};

use super::{Entries, Plan};
use crate::Engine;

/// Whether a file or link of this method was written for `engine`.
pub(crate) fn is_for(engine: Engine, method: Method) -> bool {
    match engine {
        Engine::CloudInit => method.is_plain(),
        Engine::Ignition => matches!(method, Method::Create | Method::Overwrite),
    }
}

/// A file or link of the machine's that takes the place of the image's.
pub(crate) struct Replacement {
    pub(crate) at: Path,
    /// Its place among the files, unless it is a link.
    pub(crate) index: Option<usize>,
    pub(crate) method: Method,
    /// Its text, unless it is a link, is downloaded or is not UTF-8.
    pub(crate) text: Option<String>,
}

impl Replacement {
    pub(crate) fn find(machine: Entries<'_>, path: &str) -> Option<Self> {
        let file = machine.files.iter().position(|it| it.path.as_str() == path && !it.append);
        file.map(|index| Self::of_file(machine, index)).or_else(|| {
            let index = machine.links.iter().position(|link| link.path.as_str() == path)?;
            let method = machine.links[index].method;
            Some(Self { at: path!["links", index], index: None, method, text: None })
        })
    }

    pub(crate) fn of_file(machine: Entries<'_>, index: usize) -> Self {
        let file = &machine.files[index];
        Self {
            at: path!["files", index],
            index: Some(index),
            method: file.method,
            text: text_of(file),
        }
    }

    /// Replaces the text with `amended`. If the file may not be changed, it is refused for what it `lacks`.
    pub(crate) fn amend(&self, amended: Option<String>, lacks: &str, plan: &mut Plan<'_>) {
        let is_free = |&index: &usize| {
            plan.files[index].metadata.is_empty() && !is_for(plan.target.engine, self.method)
        };
        if let Some((index, text)) = self.index.filter(is_free).zip(amended) {
            plan.files[index].to_mut().content = text.into();
        } else {
            let message = format!("this file is not known to have {lacks}, and cannot be amended");
            let help = "give its content in place, with that in it";
            plan.findings.unsupported(self.at.clone(), message, help);
        }
    }
}

/// Only valid UTF-8 counts as text here, since anything else could not be amended without loss.
fn text_of(file: &File) -> Option<String> {
    String::from_utf8(file.content.bytes(limits::DECOMPRESSED_BYTES).ok()?.into_owned()).ok()
}

/// `text` with `lines` after its last line.
pub(crate) fn followed_by(text: &str, lines: &str) -> String {
    [text, if text.is_empty() || text.ends_with('\n') { "" } else { "\n" }, lines].concat()
}

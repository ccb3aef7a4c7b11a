//! How two machines differ.

mod compare;
mod conversion;
mod report;

use std::fmt;

use bootstrap_document::{Findings, Outcome};
use bootstrap_model::Machine;

use crate::import::read_pair;
use crate::outline::Node;
use crate::outline::words::Secrets;
use crate::render::settings::is_read_early;
use crate::{ReadOptions, Source, Target};

/// What would have to change to make one machine into another.
///
/// `Display` is the report of `firstboot diff`. It has the changed lines of units, and of files that
/// every account on the machine can read; anything that may be a secret is only said to differ.
/// `Debug` shows no values at all.
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
}

/// One difference.
#[derive(Clone)]
pub struct Change {
    place: String,
    kind: ChangeKind,
    before: Option<Node>,
    after: Option<Node>,
    /// The command that an added one runs before.
    next: Option<String>,
}

/// What became of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the second machine has this entry.
    Added,
    /// Only the first has it.
    Removed,
    /// This field has another value, or is set in only one.
    Changed,
    /// The entries that both have in this list are in another order, and that matters.
    Reordered,
}

/// Reads two inputs of any formats, and compares their machines.
///
/// An input does not differ from what it renders as. With a target, only what differs
/// [there](crate::canonical_for) counts. Without a system, those of an output's engine are tried, and
/// a warning tells if the result holds only on some. A variable or a path to skip applies to each
/// input that has it.
///
/// ```
/// use bootstrap_convert::{ReadOptions, Source, diff};
///
/// let model = Source::new("a", "firstboot: v1\nfiles: [{path: /etc/motd, content: \"Hello\\n\"}]\n");
/// let cloud_config = Source::new("b", "#cloud-config\nwrite_files: [{path: /etc/motd, content: \"Bye\\n\"}]\n");
/// let found = diff(&model, &cloud_config, &ReadOptions::new(), None)?.value;
/// assert_eq!(found.to_string(), "changed files[/etc/motd].content\n@@ -1 +1 @@\n-Hello\n+Bye\n");
/// # Ok::<(), bootstrap_convert::Findings>(())
/// ```
///
/// # Errors
///
/// Every fault of both inputs. Neither has to suit the target.
pub fn diff(
    before: &Source<'_>,
    after: &Source<'_>,
    options: &ReadOptions,
    target: Option<&Target>,
) -> Outcome<Diff> {
    let sides = read_pair([before, after], options)?;
    let (diff, doubt) = conversion::closest(&sides, target);
    let warnings = sides.iter().flat_map(|side| side.input.warnings().clone()).chain(doubt);
    warnings.collect::<Findings>().conclude(diff)
}

impl Diff {
    /// Compares two machines, whatever their encodings and any order that does not matter.
    pub fn between(before: &Machine, after: &Machine) -> Self {
        Self::of_canonical(before.canonical(), after.canonical())
    }

    fn of_canonical(mut before: Machine, mut after: Machine) -> Self {
        // cloud-init's own way with files shows only in those that it would have to reload.
        let mut files = before.files.iter().chain(&after.files);
        let both_have_files = !before.files.is_empty() && !after.files.is_empty();
        if !both_have_files || !files.any(|file| is_read_early(&file.path)) {
            (before.native.plain_write_files, after.native.plain_write_files) = (false, false);
        }
        match before == after {
            true => Self { changes: Vec::new() },
            false => Self { changes: compare::changes(&Node::of(before), &Node::of(after)) },
        }
    }

    /// Whether the machines are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The differences.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The report with nothing hidden: passwords, scripts, and the lines of every file.
    pub fn with_secrets(&self) -> impl fmt::Display {
        report::Report { diff: self, secrets: Secrets::Shown }
    }
}

impl Change {
    /// Where it is, much as a layer's selector would say: `files[/etc/motd].mode`.
    pub fn place(&self) -> &str {
        &self.place
    }

    /// What became of it.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        report::Report { diff: self, secrets: Secrets::Hidden }.fmt(f)
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind, self.place)
    }
}

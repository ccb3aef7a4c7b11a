//! How two machines differ.

mod compare;
mod conversion;
mod methods;
mod report;

use std::fmt;

use bootstrap_document::{Accepted, Outcome};
use bootstrap_model::Machine;

use self::report::Report;
use super::outline::{Detail, KnownSecrets, Node, Place, redact};
use crate::pipeline::read_pair;
use crate::{Engine, ReadOptions, Source, Target};

/// What would have to change to make one machine into another.
///
/// `Display` is the report of `firstboot diff`. It has no text of any file, unit or script, and no
/// path of a URL; [`with_content`](Self::with_content) adds those. `Debug` shows no values at all.
#[derive(Clone, Debug)]
pub struct Diff {
    changes: Vec<Change>,
    /// The secrets of both machines.
    secrets: KnownSecrets,
}

/// One difference.
#[derive(Clone)]
pub struct Change {
    place: Place,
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
/// [there](crate::canonical_for) counts. The receipt of firstboot's own output supplies what the target
/// leaves out; no system is guessed. A receipt for a system or platform of one's own counts only if `target`
/// has the same. A variable or a path to skip applies to each input that has it.
///
/// ```
/// use bootstrap_convert::{ReadOptions, Source, diff};
///
/// let model = Source::new("a", "firstboot: v1\nfiles: [{path: /etc/motd, content: \"Hello\\n\"}]\n");
/// let cloud_config = Source::new("b", "#cloud-config\nwrite_files: [{path: /etc/motd, content: \"Bye\\n\"}]\n");
/// let found = diff(&model, &cloud_config, &ReadOptions::new(), None)?.value;
/// assert_eq!(found.to_string(), "changed files[/etc/motd].content: 6 bytes -> 4 bytes (text hidden)\n");
/// assert_eq!(found.with_content().to_string(), "changed files[/etc/motd].content\n@@ -1 +1 @@\n-Hello\n+Bye\n");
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
    let Accepted { value: inputs, warnings } =
        read_pair([before, after], options, target).map_err(redact::findings)?;
    let mut diff = conversion::compare(&inputs, target);
    if !diff.is_empty() {
        // What was compared may be a translation, which no longer tells where a text came from.
        for input in &inputs {
            diff.secrets.add_manifests(input);
            Node::of(input.machine().clone(), &mut diff.secrets);
        }
    }
    redact::findings(warnings).conclude(diff)
}

impl Diff {
    /// Compares two machines, whatever their encodings and any order that does not matter.
    pub fn between(before: &Machine, after: &Machine) -> Self {
        Self::of_canonical(before.canonical(), after.canonical(), None)
    }

    fn of_canonical(mut before: Machine, mut after: Machine, engine: Option<Engine>) -> Self {
        methods::drop_ineffective(&mut before, &mut after, engine);
        let (mut changes, mut secrets) = Default::default();
        if before != after {
            let [before, after] = [before, after].map(|it| Node::of(it, &mut secrets));
            changes = compare::changes(&before, &after);
        }
        Self { changes, secrets }
    }

    /// Whether the machines are the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The differences.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The report with the lines of files, units and scripts, added and removed ones included.
    ///
    /// What is known to be secret on either machine stays hidden on both: files that are private by
    /// their mode or their directory's, private keys, password hashes, environments and HTTP headers.
    /// So does what came from a Kubernetes Secret if [`diff`] read the manifests; a [`Machine`] by
    /// itself does not tell that.
    pub fn with_content(&self) -> impl fmt::Display {
        Report::new(self, Detail::Content)
    }

    /// The report with nothing hidden: passwords, scripts, and the lines of every file.
    pub fn with_secrets(&self) -> impl fmt::Display {
        Report::new(self, Detail::Secrets)
    }
}

impl Change {
    /// Where it is, much as a layer's selector would say: `files[/etc/motd].mode`.
    pub fn place(&self) -> &str {
        &self.place.redacted
    }

    /// What became of it.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Report::new(self, Detail::Facts).fmt(f)
    }
}

impl fmt::Debug for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?})", self.kind, self.place())
    }
}

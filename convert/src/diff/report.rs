//! Differences as text: a line for each, and a unified diff below a changed text.

use std::borrow::Cow;
use std::fmt::{self, Formatter};

use bootstrap_model::Data;
use similar::TextDiff;

use super::{Change, ChangeKind, Diff};
use crate::outline::words::{Secrets, printable};
use crate::outline::{Node, View, redact};

/// The work for each line grows with the square root of their number, so this keeps it bounded.
const MOST_LINES: usize = 50_000;

pub(super) struct Report<'d> {
    pub(super) diff: &'d Diff,
    pub(super) secrets: Secrets,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.diff.changes.iter().try_for_each(|change| self.change(f, change))
    }
}

impl Report<'_> {
    fn change(&self, f: &mut Formatter<'_>, change: &Change) -> fmt::Result {
        let sides = [change.before.as_ref(), change.after.as_ref()];
        let [before, after] = sides.map(|side| side.map(|node| node.in_words(self.secrets)));
        let (verb, place) = (verb(change.kind), &change.place);
        if matches!(change.kind, ChangeKind::Added | ChangeKind::Removed) {
            write!(f, "{verb} {place}")?;
            change.next.iter().try_for_each(|next| write!(f, " before {next}"))?;
            let words = before.or(after).filter(|words| !words.is_empty());
            words.iter().try_for_each(|words| write!(f, ": {words}"))?;
            return writeln!(f);
        }
        let mut note = "";
        if let [Some(old), Some(new)] = sides.map(|side| side.and_then(text)) {
            let is_public =
                |side: &Option<&Node>| matches!(side, Some(Node::Value(_, View::PublicText)));
            if self.secrets == Secrets::Hidden && !sides.iter().all(is_public) {
                note = " (text hidden)";
            } else if [&old, &new]
                .iter()
                .any(|it| it.matches(['\n', '\r']).nth(MOST_LINES).is_some())
            {
                note = " (too many lines to show)";
            } else {
                writeln!(f, "{verb} {place}")?;
                return self.hunks(f, &old, &new);
            }
        }
        let said = |words: Option<String>| match words {
            Some(words) if words.is_empty() => "(empty)".into(),
            words => words.unwrap_or("(not set)".into()),
        };
        match (said(before), said(after)) {
            (before, after) if before != after => {
                writeln!(f, "{verb} {place}: {before} -> {after}{note}")
            }
            (both, _) => writeln!(f, "{verb} {place}: {both}{note}"),
        }
    }

    fn hunks(&self, f: &mut Formatter<'_>, old: &str, new: &str) -> fmt::Result {
        // Only a line feed ends a line, as for `diff`.
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::from_slices(&old, &new);
        for hunk in diff.unified_diff().iter_hunks() {
            writeln!(f, "{}", hunk.header())?;
            for change in hunk.iter_changes() {
                let whole = change.value().strip_suffix('\n');
                let line = whole.unwrap_or(change.value());
                let line = match self.secrets {
                    Secrets::Hidden => redact::line(line),
                    Secrets::Shown => line.into(),
                };
                writeln!(f, "{}{}", change.tag(), printable(&line))?;
                if whole.is_none() {
                    writeln!(f, "\\ No newline at end of file")?;
                }
            }
        }
        Ok(())
    }
}

fn verb(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Changed => "changed",
        ChangeKind::Reordered => "reordered",
    }
}

/// Content, a script, or a list of commands with a line for each.
fn text(node: &Node) -> Option<Cow<'_, str>> {
    match node {
        Node::Value(Data::Text(text), View::PublicText | View::PrivateText) => Some(text.into()),
        Node::List(items) if !items.is_empty() => {
            let line = |item: &Node| match item {
                Node::List(items) => {
                    Some(format!("{:?}\n", items.iter().map(text).collect::<Option<Vec<_>>>()?))
                }
                _ => Some(format!("{}\n", text(item)?)),
            };
            items.iter().map(line).collect::<Option<String>>().map(Cow::from)
        }
        _ => None,
    }
}

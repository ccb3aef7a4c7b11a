//! Differences as text: a line for each and, if content is asked for, a unified diff below a text.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Formatter};

use similar::TextDiff;

use super::{Change, ChangeKind, Diff};
use crate::review::outline::words::entry_name;
use crate::review::outline::{Detail, Node, Place, Policy};

/// In a unified diff, the work for each line grows with the square root of the number of lines.
const MOST_LINES: usize = 50_000;
const HIDDEN_TEXT: &str = " (text hidden)";
const HIDDEN_PART: &str = " (differs in a hidden part)";

/// A value before and after.
type Sides<'n> = [Option<&'n Node>; 2];

pub(super) struct Report<'d> {
    diff: &'d Diff,
    policy: Policy<'d>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for changes in self.diff.changes.chunk_by(|a, b| a.place.whole == b.place.whole) {
            match changes {
                [only] => self.change(f, only)?,
                members => self.members(f, members)?,
            }
        }
        Ok(())
    }
}

impl<'d> Report<'d> {
    pub(super) fn new(diff: &'d Diff, detail: Detail) -> Self {
        Self { diff, policy: Policy::new(detail, &diff.secrets) }
    }

    /// What one list lost and gained. Two members that read alike, such as a key with two values of
    /// one option, are reported as one change.
    fn members(&self, f: &mut Formatter<'_>, changes: &[Change]) -> fmt::Result {
        let words = |change: &Change| {
            let member = change.before.as_ref().xor(change.after.as_ref())?;
            member.is_flat().then(|| member.in_words(&self.policy))
        };
        let mut removed: HashMap<String, Vec<usize>> = HashMap::new();
        let mut paired = HashSet::new();
        for (index, change) in changes.iter().enumerate() {
            let Some(alike) = words(change).map(|it| removed.entry(it).or_default()) else {
                continue;
            };
            if change.kind == ChangeKind::Removed {
                alike.push(index);
            } else if let Some(partner) = alike.pop() {
                paired.extend([partner, index]);
            }
        }
        for (index, change) in changes.iter().enumerate() {
            if !paired.contains(&index) {
                self.change(f, change)?;
            } else if let Some(words) = words(change).filter(|_| change.before.is_some()) {
                writeln!(
                    f,
                    "changed {}: {words}{HIDDEN_PART}",
                    change.place.at(self.policy.detail)
                )?;
            }
        }
        Ok(())
    }

    fn change(&self, f: &mut Formatter<'_>, change: &Change) -> fmt::Result {
        let (verb, place) = (verb(change.kind), &change.place);
        let sides = [change.before.as_ref(), change.after.as_ref()];
        write!(f, "{verb} {}", place.at(self.policy.detail))?;
        if !matches!(change.kind, ChangeKind::Added | ChangeKind::Removed) {
            return self.values(f, place, sides);
        }
        if let Some(next) = &change.next {
            write!(f, " before {}", entry_name(next, self.policy.detail))?;
        }
        let words = sides.into_iter().flatten().map(|node| node.in_words(&self.policy));
        words.filter(|words| !words.is_empty()).try_for_each(|words| write!(f, ": {words}"))?;
        writeln!(f)?;
        self.texts_within(f, place, sides)
    }

    /// The rest of the line for a changed field, and the lines of a changed text.
    fn values(&self, f: &mut Formatter<'_>, place: &Place, sides: Sides<'_>) -> fmt::Result {
        let texts = sides.map(|side| side.map_or(Some("".into()), Node::text));
        let is_long = |text: &str| text.matches(['\n', '\r']).nth(MOST_LINES).is_some();
        let note = match &texts {
            [Some(_), Some(_)] if !sides.iter().flatten().all(|it| self.policy.shows_text(it)) => {
                HIDDEN_TEXT
            }
            [Some(old), Some(new)]
                if !old.is_empty() && !new.is_empty() && (is_long(old) || is_long(new)) =>
            {
                " (too many lines to show)"
            }
            [Some(old), Some(new)] if old != new => {
                writeln!(f)?;
                return self.hunks(f, old, new);
            }
            _ => "",
        };
        let [before, after] = sides.map(|side| match side.map(|it| it.in_words(&self.policy)) {
            Some(words) if words.is_empty() => "(empty)".into(),
            words => words.unwrap_or("(not set)".into()),
        });
        match note {
            _ if before != after => writeln!(f, ": {before} -> {after}{note}")?,
            "" => writeln!(f, ": {before}{HIDDEN_PART}")?,
            _ => writeln!(f, ": {before}{note}")?,
        }
        if texts.iter().all(Option::is_some) { Ok(()) } else { self.texts_within(f, place, sides) }
    }

    /// Each text of the first side as removed, and each of the second as added.
    fn texts_within(&self, f: &mut Formatter<'_>, place: &Place, sides: Sides<'_>) -> fmt::Result {
        if self.policy.detail == Detail::Facts {
            return Ok(());
        }
        for (side, kind) in sides.into_iter().zip([ChangeKind::Removed, ChangeKind::Added]) {
            for (place, node) in side.into_iter().flat_map(|node| node.texts(place)) {
                write!(f, "{} {}", verb(kind), place.at(self.policy.detail))?;
                let Some(text) = node.text().filter(|_| self.policy.shows_text(node)) else {
                    writeln!(f, "{HIDDEN_TEXT}")?;
                    continue;
                };
                writeln!(f)?;
                match kind {
                    ChangeKind::Removed => self.hunks(f, &text, "")?,
                    _ => self.hunks(f, "", &text)?,
                }
            }
        }
        Ok(())
    }

    fn hunks(&self, f: &mut Formatter<'_>, old: &str, new: &str) -> fmt::Result {
        // Only a line feed ends a line, as for `diff`.
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff = TextDiff::from_slices(&old, &new);
        for hunk in diff.unified_diff().iter_hunks() {
            writeln!(f, "{}", hunk.header())?;
            for change in hunk.iter_changes() {
                let whole = change.value().strip_suffix('\n');
                let line = self.policy.line(whole.unwrap_or(change.value()));
                writeln!(f, "{}{line}", change.tag())?;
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

//! The sections for files, directories and links.

use std::fmt;

use bootstrap_model::Data;

use super::report::{LINE, Printer};
use crate::review::outline::words::{entry_name, size};
use crate::review::outline::{Node, Value};

type Entry = (String, Node);

/// Each method with its words for a title, in the order in which cloud-init applies them.
const METHODS: [(Option<&str>, &str); 5] = [
    (Some("plain"), ", written before the users, through links and with nothing reloaded"),
    (None, ""),
    (Some("replaceFile"), ", which replace no directory"),
    (Some("create"), ", which replace only the system's own files"),
    (Some("deferred"), ", written after the packages, through links and with nothing reloaded"),
];

impl Printer<'_, '_> {
    /// A section for each method that the entries of `list` have.
    pub(super) fn by_method(&mut self, list: &str, title: &str, entries: &[Entry]) -> fmt::Result {
        // A method that has no title of its own is listed with the default one.
        let method_of = |entry: &Node| {
            METHODS.iter().find_map(|&(it, _)| it.filter(|_| it == entry.text_of("method")))
        };
        for (method, how) in METHODS {
            let alike: Vec<_> =
                entries.iter().filter(|(_, entry)| method_of(entry) == method).collect();
            if alike.is_empty() {
                continue;
            }
            self.title(&format!("{title}{how}"))?;
            match list {
                "links" => alike.iter().try_for_each(|link| self.row("", link, &[]))?,
                _ => self.listing(&alike, list == "files")?,
            }
        }
        Ok(())
    }

    /// Files or directories, as `ls -l` would show them.
    fn listing(&mut self, entries: &[&Entry], is_files: bool) -> fmt::Result {
        const COLUMNS: [&str; 3] = ["mode", "owner", "content"];
        let cells = |entry: &Node| {
            // What the image has already keeps the mode and owner that are not given.
            let may_keep = !is_files || entry.get("append").is_some();
            let defaults = if may_keep { ["-", "-"] } else { ["0644", "root"] };
            let [mode, owner, content] = COLUMNS.map(|key| entry.get(key));
            let words = |node: Option<&Node>, default: &str| {
                node.map_or_else(|| default.into(), |node| node.in_words(&self.policy))
            };
            let content = match content {
                Some(Node::Value(Value { data: Data::Bytes(bytes), .. })) => size(bytes.len()),
                other => words(other, "fetched"),
            };
            [words(mode, defaults[0]), words(owner, defaults[1]), content]
        };
        let rows: Vec<_> = entries.iter().map(|(_, entry)| cells(entry)).collect();
        let [modes, owners, sizes] = [0, 1, 2]
            .map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0).min(LINE));
        for (entry, [mode, owner, size]) in entries.iter().zip(&rows) {
            let size = if is_files { format!("{size:>sizes$}  ") } else { String::new() };
            self.row(&format!("{mode:modes$}  {owner:owners$}  {size}"), entry, &COLUMNS)?;
        }
        Ok(())
    }

    /// An entry's path after `columns`, and then its fields that are not `shown` in those.
    fn row(&mut self, columns: &str, (path, entry): &Entry, shown: &[&str]) -> fmt::Result {
        let rest =
            entry.fields().iter().filter(|(key, _)| key != "method" && !shown.contains(&&**key));
        self.record(1, &format!("{columns}{}", entry_name(path, self.policy.detail)), rest)
    }
}

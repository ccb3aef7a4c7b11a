//! An inspection as text.

use std::fmt::{self, Formatter};

use bootstrap_model::Machine;

use super::{Envelope, Inspection, Packing};
use crate::review::outline::words::{entry_name, field_name, printable, size};
use crate::review::outline::{Detail, Node, Place, Policy};

/// The fields that have a section of their own, in the order in which the machine gets them. Any
/// other is listed under "Settings".
const SECTIONS: [(&str, &str); 13] = [
    ("disks", "Disks"),
    ("filesystems", "Filesystems"),
    ("mounts", "Mounts"),
    ("swap", "Swap"),
    ("groups", "Groups"),
    ("users", "Users"),
    ("defaultUser", "The image's default user"),
    ("directories", "Directories"),
    ("files", "Files"),
    ("links", "Links"),
    ("packages", "Packages"),
    ("units", "Units"),
    ("commands", "Commands, in order"),
];
const NATIVE: [(&str, &str); 5] = [
    ("ignition", "In Ignition's own terms"),
    ("cloudConfig", "In cloud-init's own terms"),
    ("jinjaConfig", "In cloud-init's own terms, with Jinja"),
    ("networkConfig", "The network, in cloud-init's own terms"),
    ("parts", "Further parts for cloud-init, in order"),
];
/// What is longer than this is given a line for each of its parts.
pub(super) const LINE: usize = 72;

pub(super) struct Report<'i> {
    pub(super) inspection: &'i Inspection,
    pub(super) detail: Detail,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Inspection { inputs, machine, size, is_refused, secrets } = self.inspection;
        writeln!(f, "{}", if inputs.len() == 1 { "Input" } else { "Inputs, in order" })?;
        inputs.iter().try_for_each(|input| envelope(f, input, self.detail))?;
        match size {
            Some(size) => writeln!(f, "\nSize\n  {size}")?,
            None if *is_refused => {
                writeln!(f, "\nSize\n  unknown: the target refuses this machine")?
            }
            None => {}
        }
        let (machine, mut secrets) = (without_markers(machine), secrets.clone());
        if machine == Machine::new() {
            return writeln!(f, "\nNothing changes: the machine is just its image");
        }
        let root = Node::of(machine, &mut secrets);
        Printer { f, policy: Policy::new(self.detail, &secrets) }.machine(&root)
    }
}

/// The machine with each file's method on the file, and without what only tells a renderer which
/// of cloud-init's keys or parts to use.
fn without_markers(given: &Machine) -> Machine {
    let mut machine = Machine::clone(&given.with_methods());
    machine.users.iter_mut().for_each(|user| user.plain = false);
    machine.groups.iter_mut().for_each(|group| group.plain = false);
    machine.commands.iter_mut().for_each(|command| command.plain = false);
    machine.native.parts.retain(|part| !part.is_placeholder());
    machine
}

fn envelope(f: &mut Formatter<'_>, input: &Envelope, detail: Detail) -> fmt::Result {
    let name = input.name.as_deref().map(|name| format!("{}: ", printable(name)));
    writeln!(f, "  {}{}, {}", name.unwrap_or_default(), input.format, size(input.bytes))?;
    input.packing.iter().try_for_each(|packing| match packing {
        Packing::Gzip { bytes } => writeln!(f, "    gzip, which opens to {}", size(*bytes)),
        Packing::Part { kind, name, bytes } => {
            let kind = kind.as_ref().map_or("of no known type", |kind| kind.mime_type());
            let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
            let [name, kind] = [&name, kind].map(|text| entry_name(text, detail));
            writeln!(f, "    part{name}: {kind}, {}", size(*bytes))
        }
        Packing::Child { replaces, gzip, bytes } => {
            let role = if *replaces { "replaced by" } else { "merged with" };
            let packed = if *gzip { "gzip, which opens to " } else { "" };
            writeln!(f, "    {role} a config inside it: {packed}{}", size(*bytes))
        }
    })
}

/// Writes the sections of a machine.
pub(super) struct Printer<'p, 'f> {
    f: &'p mut Formatter<'f>,
    pub(super) policy: Policy<'p>,
}

impl Printer<'_, '_> {
    fn machine(&mut self, root: &Node) -> fmt::Result {
        let native = root.get("native");
        let own = others(root, &SECTIONS).filter(|(key, _)| key != "native");
        let mut settings =
            own.chain(native.into_iter().flat_map(|it| others(it, &NATIVE))).peekable();
        if settings.peek().is_some() {
            self.title("Settings")?;
            settings.try_for_each(|(key, node)| self.field(1, key, node))?;
        }
        for (key, title) in SECTIONS {
            match (key, root.get(key)) {
                ("commands", _) => self.commands(title, root)?,
                ("files" | "directories" | "links", Some(Node::Entries(entries))) => {
                    self.by_method(key, title, entries)?;
                }
                (_, node) => self.section(title, node)?,
            }
        }
        for (key, title) in NATIVE {
            self.section(title, native.and_then(|it| it.get(key)))?;
        }
        if self.policy.detail == Detail::Facts { Ok(()) } else { self.content(root) }
    }

    fn content(&mut self, root: &Node) -> fmt::Result {
        let texts = root.texts(&Place::default());
        if !texts.is_empty() {
            self.title("Content")?;
        }
        for (place, node) in texts {
            let text = node.text().filter(|_| self.policy.shows_text(node));
            let note = if text.is_some() { "" } else { "(hidden)" };
            self.line(1, place.at(self.policy.detail), note)?;
            for line in text.iter().flat_map(|text| text.split_terminator('\n')) {
                let space = if line.is_empty() { "" } else { " " };
                writeln!(self.f, "    |{space}{}", self.policy.line(line))?;
            }
        }
        Ok(())
    }

    pub(super) fn title(&mut self, title: &str) -> fmt::Result {
        writeln!(self.f, "\n{title}")
    }

    fn section(&mut self, title: &str, node: Option<&Node>) -> fmt::Result {
        let Some(node) = node else { return Ok(()) };
        self.title(title)?;
        self.children(1, node)
    }

    pub(super) fn field(&mut self, depth: usize, key: &str, node: &Node) -> fmt::Result {
        self.tree(depth, &field_name(key, self.policy.detail), node)
    }

    /// A line for the node, and lines below it for whatever does not fit there.
    fn tree(&mut self, depth: usize, label: &str, node: &Node) -> fmt::Result {
        if let Node::Record(fields) = node {
            return self.record(depth, label, fields.iter());
        }
        let is_long = |words: &String| {
            matches!(node, Node::List(items) if items.len() > 1) && words.len() > LINE
        };
        let words = node.is_flat().then(|| node.in_words(&self.policy)).filter(|it| !is_long(it));
        self.line(depth, label, words.as_deref().unwrap_or_default())?;
        if words.is_none() { self.children(depth + 1, node) } else { Ok(()) }
    }

    pub(super) fn record<'n>(
        &mut self,
        depth: usize,
        label: &str,
        fields: impl Iterator<Item = &'n (String, Node)> + Clone,
    ) -> fmt::Result {
        let is_value = |(_, node): &&(String, Node)| match node.fields() {
            [(_, only)] => matches!(only, Node::Value(_)),
            _ => matches!(node, Node::Value(_)),
        };
        let summary = fields
            .clone()
            .filter(is_value)
            .map(|(key, node)| node.field_in_words(key, &self.policy));
        let summary =
            Some(summary.collect::<Vec<_>>().join(", ")).filter(|summary| summary.len() <= LINE);
        self.line(depth, label, summary.as_deref().unwrap_or_default())?;
        let mut rest = fields.filter(|field| summary.is_none() || !is_value(field));
        rest.try_for_each(|(key, node)| self.field(depth + 1, key, node))
    }

    fn children(&mut self, depth: usize, node: &Node) -> fmt::Result {
        match node {
            Node::Record(fields) => {
                fields.iter().try_for_each(|(key, it)| self.field(depth, key, it))
            }
            Node::Entries(entries) => entries.iter().try_for_each(|(key, it)| {
                self.tree(depth, &entry_name(key, self.policy.detail), it)
            }),
            Node::List(items) => {
                (1..).zip(items).try_for_each(|(number, item)| match item.is_flat() {
                    true => self.line(depth, &item.in_words(&self.policy), ""),
                    false => self.tree(depth, &format!("#{number}"), item),
                })
            }
            Node::Value(_) => self.line(depth, &node.in_words(&self.policy), ""),
        }
    }

    pub(super) fn line(&mut self, depth: usize, label: &str, words: &str) -> fmt::Result {
        let colon = if words.is_empty() { "" } else { ": " };
        writeln!(self.f, "{:indent$}{label}{colon}{words}", "", indent = 2 * depth)
    }
}

/// The fields of `node` that have no section in `known`.
fn others<'n>(
    node: &'n Node,
    known: &'n [(&str, &str)],
) -> impl Iterator<Item = &'n (String, Node)> {
    node.fields().iter().filter(|(key, _)| known.iter().all(|(name, _)| name != key))
}

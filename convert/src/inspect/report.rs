//! An inspection as text.

use std::fmt::{self, Formatter};

use bootstrap_model::{Data, Machine};

use super::{Envelope, Inspection, Packing};
use crate::outline::words::{Secrets, printable, size};
use crate::outline::{Node, entry_name, field_name};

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
const NATIVE: [(&str, &str); 4] = [
    ("ignition", "In Ignition's own terms"),
    ("cloudConfig", "In cloud-init's own terms"),
    ("jinjaConfig", "In cloud-init's own terms, with Jinja"),
    ("parts", "Further parts for cloud-init, in order"),
];
/// What is longer than this is given a line for each of its parts.
const LINE: usize = 72;

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", if self.inputs.len() == 1 { "Input" } else { "Inputs, in order" })?;
        self.inputs.iter().try_for_each(|input| envelope(f, input))?;
        match &self.size {
            Some(size) => writeln!(f, "\nSize\n  {size}")?,
            None if self.is_refused => {
                writeln!(f, "\nSize\n  unknown: the target refuses this machine")?
            }
            None => {}
        }
        if self.machine == Machine::new() {
            return writeln!(f, "\nNothing changes: the machine is just its image");
        }
        let root = Node::of(self.machine.clone());
        let native = root.get("native");
        let settings = others(&root, &SECTIONS).filter(|(key, _)| key != "native");
        let mut settings = settings
            .chain(
                native
                    .into_iter()
                    .flat_map(|it| others(it, &NATIVE))
                    .filter(|(key, _)| key != "plainWriteFiles"),
            )
            .peekable();
        if settings.peek().is_some() {
            writeln!(f, "\nSettings")?;
            settings.try_for_each(|(key, node)| tree(f, 1, &field_name(key), node))?;
        }
        for (key, title) in SECTIONS {
            match (key, root.get(key)) {
                ("commands", _) => commands(f, title, &root)?,
                ("files" | "directories", Some(Node::Entries(entries))) => {
                    let is_plain = key == "files" && self.machine.native.plain_write_files;
                    let how = if is_plain {
                        ", written through links and with nothing reloaded"
                    } else {
                        ""
                    };
                    writeln!(f, "\n{title}{how}")?;
                    listing(f, entries, key == "files")?;
                }
                (_, node) => section(f, title, node)?,
            }
        }
        NATIVE
            .into_iter()
            .try_for_each(|(key, title)| section(f, title, native.and_then(|it| it.get(key))))
    }
}

fn others<'n>(
    node: &'n Node,
    known: &'n [(&str, &str)],
) -> impl Iterator<Item = &'n (String, Node)> {
    node.fields().iter().filter(|(key, _)| known.iter().all(|(name, _)| name != key))
}

fn envelope(f: &mut Formatter<'_>, input: &Envelope) -> fmt::Result {
    let name = input.name.as_deref().map(|name| format!("{}: ", printable(name)));
    writeln!(f, "  {}{}, {}", name.unwrap_or_default(), input.format, size(input.bytes))?;
    input.packing.iter().try_for_each(|packing| match packing {
        Packing::Gzip { bytes } => writeln!(f, "    gzip, which opens to {}", size(*bytes)),
        Packing::Part { kind, name, bytes } => {
            let kind = kind.as_ref().map_or("of no known type", |kind| kind.mime_type());
            let name = name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
            writeln!(f, "    part{}: {}, {}", printable(&name), printable(kind), size(*bytes))
        }
        Packing::Child { replaces, gzip, bytes } => {
            let role = if *replaces { "replaced by" } else { "merged with" };
            let packed = if *gzip { "gzip, which opens to " } else { "" };
            writeln!(f, "    {role} a config inside it: {packed}{}", size(*bytes))
        }
    })
}

fn section(f: &mut Formatter<'_>, title: &str, node: Option<&Node>) -> fmt::Result {
    let Some(node) = node else { return Ok(()) };
    writeln!(f, "\n{title}")?;
    children(f, 1, node)
}

/// A line for the node, and lines below it for whatever does not fit there.
fn tree(f: &mut Formatter<'_>, depth: usize, label: &str, node: &Node) -> fmt::Result {
    if let Node::Record(fields) = node {
        return record(f, depth, label, fields.iter());
    }
    let is_long =
        |words: &String| matches!(node, Node::List(items) if items.len() > 1) && words.len() > LINE;
    let words = node.is_flat().then(|| node.in_words(Secrets::Hidden)).filter(|it| !is_long(it));
    line(f, depth, label, words.as_deref().unwrap_or_default())?;
    if words.is_none() { children(f, depth + 1, node) } else { Ok(()) }
}

fn record<'n>(
    f: &mut Formatter<'_>,
    depth: usize,
    label: &str,
    fields: impl Iterator<Item = &'n (String, Node)> + Clone,
) -> fmt::Result {
    let is_value = |(_, node): &&(String, Node)| match node.fields() {
        [(_, only)] => matches!(only, Node::Value(..)),
        _ => matches!(node, Node::Value(..)),
    };
    let facts = fields.clone().filter(is_value).map(|(key, node)| node.fact(key, Secrets::Hidden));
    let facts = Some(facts.collect::<Vec<_>>().join(", ")).filter(|facts| facts.len() <= LINE);
    line(f, depth, label, facts.as_deref().unwrap_or_default())?;
    let mut rest = fields.filter(|field| facts.is_none() || !is_value(field));
    rest.try_for_each(|(key, node)| tree(f, depth + 1, &field_name(key), node))
}

fn children(f: &mut Formatter<'_>, depth: usize, node: &Node) -> fmt::Result {
    match node {
        Node::Record(fields) => {
            fields.iter().try_for_each(|(key, it)| tree(f, depth, &field_name(key), it))
        }
        Node::Entries(entries) => {
            entries.iter().try_for_each(|(key, it)| tree(f, depth, &entry_name(key), it))
        }
        Node::List(items) => (1..).zip(items).try_for_each(|(number, item)| match item.is_flat() {
            true => line(f, depth, &item.in_words(Secrets::Hidden), ""),
            false => tree(f, depth, &format!("#{number}"), item),
        }),
        Node::Value(..) => line(f, depth, &node.in_words(Secrets::Hidden), ""),
    }
}

fn line(f: &mut Formatter<'_>, depth: usize, label: &str, words: &str) -> fmt::Result {
    let colon = if words.is_empty() { "" } else { ": " };
    writeln!(f, "{:indent$}{label}{colon}{words}", "", indent = 2 * depth)
}

/// Files or directories, as `ls -l` would show them.
fn listing(f: &mut Formatter<'_>, entries: &[(String, Node)], is_files: bool) -> fmt::Result {
    const COLUMNS: [&str; 3] = ["mode", "owner", "content"];
    let cells = |entry: &Node| {
        // What the image has already keeps the mode and owner that are not given.
        let may_keep = !is_files || entry.get("append").is_some();
        let defaults = if may_keep { ["-", "-"] } else { ["0644", "root"] };
        let [mode, owner, content] = COLUMNS.map(|key| entry.get(key));
        let words = |node: Option<&Node>, default: &str| {
            node.map_or_else(|| default.into(), |node| node.in_words(Secrets::Hidden))
        };
        let content = match content {
            Some(Node::Value(Data::Bytes(bytes), _)) => size(bytes.len()),
            other => words(other, "fetched"),
        };
        [words(mode, defaults[0]), words(owner, defaults[1]), content]
    };
    let rows: Vec<_> = entries.iter().map(|(_, entry)| cells(entry)).collect();
    let [modes, owners, sizes] = [0, 1, 2]
        .map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0).min(LINE));
    for ((path, entry), [mode, owner, size]) in entries.iter().zip(&rows) {
        let size = if is_files { format!("{size:>sizes$}  ") } else { String::new() };
        let label = format!("{mode:modes$}  {owner:owners$}  {size}{}", entry_name(path));
        record(f, 1, &label, entry.fields().iter().filter(|(key, _)| !COLUMNS.contains(&&**key)))?;
    }
    Ok(())
}

/// The model's commands, between those that cloud-init runs by its own rules.
fn commands(f: &mut Formatter<'_>, title: &str, root: &Node) -> fmt::Result {
    let (early, late) = cloud_inits_commands(root.get("native"));
    let own = match root.get("commands") {
        Some(Node::Entries(entries)) => entries.as_slice(),
        _ => &[],
    };
    if early.len() + own.len() + late.len() > 0 {
        writeln!(f, "\n{title}")?;
    }
    let mut numbers = 1..;
    let mut numbered = |name: &str| format!("{}. {name}", numbers.next().unwrap_or(0));
    const EARLY: &str = "at every boot, as root, before files and users";
    early.iter().try_for_each(|name| line(f, 1, &numbered(name), EARLY))?;
    for (name, command) in own {
        const SAID: [&str; 4] = ["run", "user", "onFailure", "script"];
        let [run, user, on_failure, script] =
            SAID.map(|key| command.get(key).map(|it| it.in_words(Secrets::Hidden)));
        let when = if run.is_some() { "at every boot" } else { "once" };
        let failure =
            if on_failure.is_some() { "goes on after a failure" } else { "stops at a failure" };
        let (user, script) = (user.as_deref().unwrap_or("root"), script.unwrap_or_default());
        line(
            f,
            1,
            &numbered(&entry_name(name)),
            &format!("{when}, as {user}, {failure}, script {script}"),
        )?;
        let mut rest = command.fields().iter().filter(|(key, _)| !SAID.contains(&&**key));
        rest.try_for_each(|(key, node)| tree(f, 2, &field_name(key), node))?;
    }
    late.iter().try_for_each(|name| {
        line(f, 1, &format!("Also {name}"), "in cloud-init's last stage, as root")
    })
}

/// The names of the native scripts that run before the machine is made, and of those that run at the end.
fn cloud_inits_commands(native: Option<&Node>) -> (Vec<String>, Vec<String>) {
    let section = |key| native.and_then(|native| native.get(key));
    let name_of = |number, part: &Node| {
        part.get("name").map_or_else(|| format!("#{number}"), |name| name.in_words(Secrets::Hidden))
    };
    let parts: Vec<_> = match section("parts") {
        Some(Node::Entries(entries)) => {
            entries.iter().map(|(key, it)| (entry_name(key), it)).collect()
        }
        Some(Node::List(items)) => {
            (1..).zip(items).map(|(number, it)| (name_of(number, it), it)).collect()
        }
        _ => Vec::new(),
    };
    let in_parts = parts.iter().filter_map(|(_, part)| part.get("config"));
    let configs: Vec<_> =
        section("cloudConfig").into_iter().chain(section("jinjaConfig")).chain(in_parts).collect();
    let stage = |mime_type: &str, key: &str| {
        let is_of_type = |part: &Node| {
            part.get("type").is_some_and(|it| it.in_words(Secrets::Hidden).starts_with(mime_type))
        };
        let scripts = parts
            .iter()
            .filter(|(_, part)| is_of_type(part))
            .map(|(name, _)| format!("part {name}"));
        let has_key = configs.iter().any(|config| config.get(key).is_some());
        scripts.chain(has_key.then(|| key.into())).collect()
    };
    let mut late: Vec<_> = stage("text/x-shellscript", "runcmd");
    let is_template = |part: &Node| {
        part.get("config").is_none()
            && part.get("type").is_some_and(|it| it.in_words(Secrets::Hidden) == "text/jinja2")
    };
    let templates = parts.iter().filter(|(_, part)| is_template(part));
    late.extend(templates.map(|(name, _)| format!("part {name}, if it renders as a script")));
    (stage("text/cloud-boothook", "bootcmd"), late)
}

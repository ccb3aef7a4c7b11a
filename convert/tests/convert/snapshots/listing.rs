//! User-data as text for a reviewer: Ignition as YAML with its files decoded, and repeated text shown once.

use std::collections::{BTreeMap, HashMap};

use bootstrap_convert::document::yaml::Writer;
use bootstrap_convert::ignition::{Config, Source};

/// The shell functions and the services of commands, which many outputs share. A name can have several forms.
#[derive(Default)]
pub(super) struct Helpers(BTreeMap<String, Vec<String>>);

impl Helpers {
    /// Keeps `text`, and returns the label under which [`Self::to_text`] shows it.
    fn add(&mut self, name: &str, text: String) -> String {
        let forms = self.0.entry(name.into()).or_default();
        let index = forms.iter().position(|form| *form == text).unwrap_or(forms.len());
        if index == forms.len() {
            forms.push(text);
        }
        label(name, index)
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for (name, forms) in &self.0 {
            for (index, form) in forms.iter().enumerate() {
                text += &format!("==== {}\n{form}\n", label(name, index));
            }
        }
        text
    }
}

fn label(name: &str, index: usize) -> String {
    if index == 0 { name.into() } else { format!("{name}, form {}", index + 1) }
}

/// The outputs for one machine.
pub(super) struct Listing<'h> {
    helpers: &'h mut Helpers,
    /// Each text that has been shown, with the path or name under which it was.
    shown: HashMap<String, String>,
    text: String,
}

impl<'h> Listing<'h> {
    pub(super) fn new(helpers: &'h mut Helpers) -> Self {
        Self { helpers, shown: HashMap::new(), text: String::new() }
    }

    pub(super) fn add(&mut self, title: &str, output: &str) {
        let yaml = if output.starts_with('{') { ignition_as_yaml(output) } else { output.into() };
        let yaml = self.without_helpers(&yaml);
        let yaml = self.without_repeats(&yaml);
        self.text += &format!("==== {title}\n{yaml}\n");
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    /// Moves each shell function, and the `[Service]` section of each command, to the helpers.
    fn without_helpers(&mut self, yaml: &str) -> String {
        let all = lines(yaml);
        let (mut text, mut rest, mut command) = (String::new(), &all[..], None);
        while let [first, ..] = rest {
            let (indent, line) = first.split_at(indent_of(first));
            command = line.trim_end().strip_prefix("Description=firstboot command ").or(command);
            let length = if let Some(name) = line.strip_suffix("() {\n") {
                let end = format!("{indent}}}\n");
                let length = rest.iter().position(|line| *line == end).unwrap() + 1;
                let label = self.helpers.add(name, unindented(&rest[..length]));
                text += &format!("{indent}<helper {label}>\n");
                length
            } else if let Some(name) = command.take_if(|_| line == "[Service]\n") {
                let length = rest.iter().take_while(|line| line.starts_with(indent)).count();
                let section = unindented(&rest[..length]).replace(&format!("/{name}."), "/NAME.");
                let label = self.helpers.add("[Service] of a command", section);
                text += &format!("{indent}<helper {label}>\n");
                length
            } else {
                text += first;
                1
            };
            rest = &rest[length..];
        }
        text
    }

    /// Replaces each block of text that is already in this listing by a reference to it.
    fn without_repeats(&mut self, yaml: &str) -> String {
        let all = lines(yaml);
        let (mut text, mut rest, mut entry) = (String::new(), &all[..], "");
        while let [first, after @ ..] = rest {
            text += first;
            rest = after;
            let line = first.trim();
            entry =
                line.strip_prefix("- path: ").or(line.strip_prefix("- name: ")).unwrap_or(entry);
            if !line.ends_with(": |") {
                continue;
            }
            let indent = indent_of(first) + if line.starts_with("- ") { 4 } else { 2 };
            let is_inside = |line: &&&str| **line == "\n" || indent_of(line) >= indent;
            let block;
            (block, rest) = rest.split_at(rest.iter().take_while(is_inside).count());
            match self.shown.get(&unindented(block)).filter(|_| block.len() > 1) {
                Some(earlier) => text += &format!("{:indent$}<as {earlier} above>\n", ""),
                None => {
                    self.shown.insert(unindented(block), entry.into());
                    text.extend(block.iter().copied());
                }
            }
        }
        text
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The lines without the indent of the first.
fn unindented(lines: &[&str]) -> String {
    let indent = indent_of(lines[0]);
    lines.iter().map(|line| &line[indent.min(indent_of(line))..]).collect()
}

fn ignition_as_yaml(json: &str) -> String {
    let config: Config = serde_json::from_str(json).unwrap();
    assert_eq!(config.to_json(), json, "the listing would hide a part of the output");
    let yaml = Writer::new().to_string(&config).unwrap();
    lines(&yaml).into_iter().map(|line| with_url_decoded(line).unwrap_or(line.into())).collect()
}

/// For a line `source: data:...` that holds text, that text under a key that tells how the URL held it.
fn with_url_decoded(line: &str) -> Option<String> {
    let (before, url) = line.split_once("source: ")?;
    let url = url.trim_end().trim_matches('"');
    let (key, url) = match url.strip_prefix("data:;receipt=") {
        Some(receipt) => ("receipt", format!("data:,{}", receipt.strip_suffix(',')?)),
        None if url.starts_with("data:;base64,") => ("source in base64", url.into()),
        None => ("source", url.into()),
    };
    let text = String::from_utf8(Source::new(url).ok()?.inline_bytes()?).ok()?;
    let yaml = Writer::new().to_string(&BTreeMap::from([(key, text)])).unwrap();
    let indent = " ".repeat(before.len());
    let indented = lines(&yaml).into_iter().enumerate().map(|(index, line)| match (index, line) {
        (0, _) => format!("{before}{line}"),
        (_, "\n") => line.into(),
        _ => format!("{indent}{line}"),
    });
    Some(indented.collect())
}

//! The rules for placeholders, and for the headers of a file's source.

use bootstrap_document::{Finding, Findings, Path, code, limits, path};

use super::{MAX_OCCURRENCES, MAX_REFERENCES};
use crate::{Content, Machine, References};

pub(crate) fn check(machine: &Machine, findings: &mut Findings) {
    let mut uses = Uses::default();
    let mut budget = limits::DECOMPRESSED_BYTES;
    for (index, file) in machine.files.iter().enumerate() {
        if let Content::Remote(remote) = &file.content
            && !remote.headers.is_empty()
            && !remote.url.is_http()
        {
            let at = path!["files", index, "source", "headers"];
            findings.push(Finding::error(code::INVALID_VALUE, at, "only HTTP has headers"));
        }
        if file.metadata.is_empty() {
            continue;
        }
        let at = path!["files", index, "metadata"];
        let bytes = file.content.bytes(budget);
        if let Content::Gzip(_) = file.content {
            // Another rule reports gzip that is damaged or too large.
            let Ok(bytes) = &bytes else { break };
            budget -= bytes.len();
        }
        match bytes.as_deref().map(str::from_utf8) {
            Ok(Ok(text)) if !text.contains('\0') => {
                uses.check(&file.metadata, &[text], &at, findings)
            }
            _ => findings.push(Finding::error(
                code::INVALID_VALUE,
                at,
                "placeholders are replaced only in text that is given here",
            )),
        }
    }
    for (index, unit) in machine.units.iter().enumerate() {
        if !unit.metadata.is_empty() {
            let text = unit.contents.as_deref().unwrap_or_default();
            uses.check(&unit.metadata, &[text], &path!["units", index, "metadata"], findings);
        }
        for (place, dropin) in
            unit.dropins.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
        {
            let at = path!["units", index, "dropins", place, "metadata"];
            uses.check(&dropin.metadata, &[&dropin.contents], &at, findings);
        }
    }
    for (index, command) in
        machine.commands.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
    {
        let values = command.environment.values().map(|value| value.as_str());
        let texts: Vec<_> = values.chain([command.script.as_str()]).collect();
        uses.check(&command.metadata, &texts, &path!["commands", index, "metadata"], findings);
    }
}

/// The placeholders in the texts so far.
#[derive(Default)]
struct Uses {
    occurrences: usize,
}

impl Uses {
    fn check(&mut self, references: &References, texts: &[&str], at: &Path, found: &mut Findings) {
        if self.occurrences > MAX_OCCURRENCES {
            return;
        }
        if references.len() > MAX_REFERENCES {
            let message = format!("one text can have at most {MAX_REFERENCES} placeholders");
            return found.push(Finding::error(code::LIMIT_EXCEEDED, at.clone(), message));
        }
        for name in references.keys() {
            let matches = texts.iter().flat_map(|text| text.matches(name.as_str()));
            let count = matches.take(MAX_OCCURRENCES + 1).count();
            self.occurrences += count;
            if self.occurrences > MAX_OCCURRENCES {
                let message =
                    format!("placeholders occur at most {MAX_OCCURRENCES} times in a machine");
                let finding = Finding::error(code::LIMIT_EXCEEDED, at.clone(), message);
                return found.push(finding.help("choose one that ordinary text does not hold"));
            }
            // It is most likely mistyped, and would arrive as text.
            if count == 0 {
                let finding = Finding::error(
                    code::UNUSED_PLACEHOLDER,
                    at.clone().join(name.to_string()),
                    "the text does not have this placeholder",
                );
                found.push(finding.help("spell it the same in both places, or remove it"));
            }
        }
    }
}

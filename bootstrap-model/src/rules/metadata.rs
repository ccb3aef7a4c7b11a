use bootstrap_document::{Finding, Findings, Path, limits, path};

use crate::{Content, Machine, References};

/// More would make the search for them slow.
pub(crate) const MOST_REFERENCES: usize = 64;

pub(super) fn check(machine: &Machine, findings: &mut Findings) {
    let mut room = limits::DECOMPRESSED_BYTES;
    for (index, file) in machine.files.iter().enumerate() {
        if let Content::Remote(remote) = &file.content
            && !remote.headers.is_empty()
            && !remote.url.is_http()
        {
            let at = path!["files", index, "source", "headers"];
            findings.push(Finding::error("invalid-value", at, "only HTTP has headers"));
        }
        if file.metadata.is_empty() {
            continue;
        }
        let at = path!["files", index, "metadata"];
        let bytes = file.content.bytes(room);
        if let Content::Gzip(_) = file.content {
            // Another rule reports gzip that is damaged or too large.
            let Ok(bytes) = &bytes else { break };
            room -= bytes.len();
        }
        match bytes.as_deref().map(str::from_utf8) {
            Ok(Ok(text)) if !text.contains('\0') => {
                check_use(&file.metadata, &[text], &at, findings)
            }
            _ => findings.push(Finding::error(
                "invalid-value",
                at,
                "placeholders are replaced only in text that is given here",
            )),
        }
    }
    for (index, unit) in machine.units.iter().enumerate() {
        if !unit.metadata.is_empty() {
            let text = unit.contents.as_deref().unwrap_or_default();
            check_use(&unit.metadata, &[text], &path!["units", index, "metadata"], findings);
        }
        for (place, dropin) in
            unit.dropins.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
        {
            let at = path!["units", index, "dropins", place, "metadata"];
            check_use(&dropin.metadata, &[&dropin.contents], &at, findings);
        }
    }
    for (index, command) in
        machine.commands.iter().enumerate().filter(|(_, it)| !it.metadata.is_empty())
    {
        let values = command.environment.values().map(|value| value.as_str());
        let texts: Vec<_> = values.chain([command.script.as_str()]).collect();
        check_use(&command.metadata, &texts, &path!["commands", index, "metadata"], findings);
    }
}

/// A placeholder that is not found is most likely mistyped, and would arrive as text.
fn check_use(references: &References, texts: &[&str], at: &Path, findings: &mut Findings) {
    if references.len() > MOST_REFERENCES {
        let message = format!("one text can have at most {MOST_REFERENCES} placeholders");
        return findings.push(Finding::error("limit-exceeded", at.clone(), message));
    }
    for name in
        references.keys().filter(|name| !texts.iter().any(|text| text.contains(name.as_str())))
    {
        let finding = Finding::error(
            "unused-placeholder",
            at.clone().join(name.to_string()),
            "the text does not have this placeholder",
        );
        findings.push(finding.help("spell it the same in both places, or remove it"));
    }
}

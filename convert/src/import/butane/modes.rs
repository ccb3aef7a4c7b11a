//! Modes that Ignition and its YAML dialects accept, though their author surely meant another.
//!
//! The file would be open to others, so these are errors, which no engine's own verdict has.

use bootstrap_document::{
    Finding, Findings, Node, Path, Segment, Severity, Value, code, mode, path,
};

/// The refusal of a mode in YAML that lacks its leading zero.
pub(crate) fn without_zero(node: &Node<'_>, at: impl FnOnce() -> Path) -> Option<Finding> {
    let Value::Integer(number) = node.value else { return None };
    let number = u32::try_from(number).ok();
    let number = number.filter(|_| !node.bare.is_some_and(|spelling| spelling.starts_with('0')))?;
    mode::meant_as_octal(number)?;
    let message =
        format!("without a leading zero this is decimal, so the mode would be 0{number:o}");
    let finding = Finding::error(code::MISREAD_VALUE, at(), message);
    Some(finding.help(format!("write `0{number}`")).at(node.span))
}

/// Turns the warnings about modes in JSON, and about keys that were meant for one, into errors.
pub(crate) fn refuse_misread(findings: Findings) -> Findings {
    findings.map(|finding| match finding.code {
        code::MISREAD_VALUE => finding.with_severity(Severity::Error),
        _ => refuse_misspelt_key(finding),
    })
}

/// Turns the warning about an unknown key into an error, if the key was meant for a mode.
pub(super) fn refuse_misspelt_key(mut finding: Finding) -> Finding {
    let [above @ .., Segment::Key(key)] = finding.path.segments() else { return finding };
    let is_in =
        |list: &'static str| above.windows(2).any(|it| it == path!["storage", list].segments());
    if finding.code != code::UNKNOWN_KEY || !mode::is_key(key) {
        return finding;
    }
    if is_in("files") || is_in("directories") {
        finding.help = Some("the key is `mode`, and stands beside `path`".into());
    } else if !is_in("trees") {
        return finding;
    } else if !finding.help.as_ref().is_some_and(|help| help.contains("version")) {
        let help = "a tree takes `file_mode` and `dir_mode` in versions that have them, or else an entry in `files`";
        finding.help = Some(help.into());
    }
    finding.severity = Severity::Error;
    finding.message = "this key is ignored, so anyone could read what it should protect".into();
    finding
}

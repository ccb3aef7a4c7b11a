//! The rule for the `files` of a layer that only the layer's text can be checked against.

use bootstrap_document::{Finding, Findings, Node, code, path};

/// Refuses an `encoding` without content beside it, since it cannot apply to another layer's content.
pub(crate) fn check(layer: &Node<'_>, findings: &mut Findings) {
    let files = layer.get("files").map_or(&[][..], Node::items);
    for (index, file) in files.iter().enumerate() {
        let has = |key| file.get(key).is_some_and(|it| !it.is_null());
        if has("encoding") && !has("content") && !has("source") {
            let message = "`encoding` applies only to the `content` beside it";
            let finding =
                Finding::error(code::INVALID_VALUE, path!["files", index, "encoding"], message);
            findings.push(finding);
        }
    }
}

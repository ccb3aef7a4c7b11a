//! Expressions in a model file that is no template, where they are ordinary text.

use bootstrap_document::{Document, Finding, Findings, Node, Path, code, path};

use super::VARIABLES;

/// The endings of files in other template languages that also use `<%= %>`.
const OTHER_TEMPLATES: [&str; 3] = [".erb", ".ejs", ".epp"];

/// A warning at the first expression of a file that does not declare `variables`.
pub(crate) fn undeclared(document: &Document<'_>) -> Findings {
    let may_have_one = document.root().get(VARIABLES).is_none() && document.text().contains("<%=");
    let Some(path) = may_have_one.then(|| first(document.root())).flatten() else {
        return Findings::new();
    };
    let message = "this file declares no `variables`, so `<%= %>` is written as it stands";
    let finding = Finding::warning(code::NO_EFFECT, path, message);
    document.locate([finding.help("to have it filled in, add `variables: {}`")])
}

/// The path of the first text with an expression.
fn first(node: &Node<'_>) -> Option<Path> {
    if let Some(text) = node.as_str() {
        return has_expression(text).then(Path::root);
    }
    let file = node.get("path").and_then(Node::as_str).unwrap_or_default();
    if OTHER_TEMPLATES.iter().any(|ending| file.ends_with(ending)) {
        return None;
    }
    let mut items = node.items().iter().enumerate();
    let in_item = items.find_map(|(index, item)| Some((first(item)?, path![index])));
    let (rest, step) = in_item.or_else(|| {
        let mut entries = node.entries().iter();
        entries.find_map(|(key, value)| Some((first(value)?, path![key.key_text().into_owned()])))
    })?;
    Some(step.concat(rest.segments()))
}

/// Ruby's and Puppet's variables start with `@` or `$`, which no expression of ours does.
fn has_expression(text: &str) -> bool {
    let mut tags = text.split("<%=").skip(1).filter_map(|rest| rest.split_once("%>"));
    tags.any(|(code, _)| !code.trim_start().starts_with(['@', '$']))
}

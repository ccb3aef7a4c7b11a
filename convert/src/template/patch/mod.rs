//! RFC 6902 patches, applied to the parsed tree of an input.
//!
//! What a patch brings in keeps its place in the patch's own text: its spans are moved past the end
//! of any input, and [`claim`] moves those of findings back.

mod tree;

use bootstrap_document::{
    Document, Finding, Findings, Node, Path, Span, UnknownKeys, Value, code, limits, locate, path,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use self::tree::{Pointer, Tree, failure, is_equal};
use super::variables::{Names, missing};
use crate::Source;

/// Each operation can take time in proportion to the input.
const MOST_OPERATIONS: usize = 1_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    op: Kind,
    path: Pointer,
    from: Option<Pointer>,
    /// It is taken from the patch's tree, where it has its spans.
    #[serde(rename = "value")]
    _value: Option<IgnoredAny>,
    value_from: Option<ValueFrom>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
}

/// ClusterClass's other ways to give a value.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum ValueFrom {
    Variable(String),
    Template(IgnoredAny),
}

/// Each patch of an input, and how far its spans are moved.
fn with_offsets<'s, 'a>(source: &'s Source<'a>) -> impl Iterator<Item = (usize, &'s Source<'a>)> {
    source.patches.iter().scan(limits::INPUT_BYTES + 1, |next, patch| {
        let offset = *next;
        *next += patch.bytes.len() + 1;
        Some((offset, patch))
    })
}

/// Applies the patches of `source` to its document, of which the part at `within` will be read.
/// `parse` reads a patch's text as that document's own was read.
pub(crate) fn apply<'a>(
    source: &Source<'a>,
    document: &mut Document<'a>,
    within: &Path,
    names: &mut Names<'_>,
    parse: impl Fn(&'a str, &mut Names<'_>) -> Result<Document<'a>, Findings>,
) -> Result<(), Findings> {
    let mut tree = Tree::new(document.root_mut(), within);
    with_offsets(source).try_for_each(|(offset, patch)| {
        let parsed = bootstrap_document::text(patch.bytes).and_then(|text| parse(text, names));
        let applied = parsed.and_then(|parsed| apply_one(&parsed, offset, &mut tree, names));
        applied.map_err(|errors| patch.claim(errors))
    })
}

fn apply_one<'a>(
    patch: &Document<'a>,
    offset: usize,
    tree: &mut Tree<'_, 'a>,
    names: &mut Names<'_>,
) -> Result<(), Findings> {
    let written = patch.root().items();
    if !matches!(patch.root().value, Value::List(_)) {
        let message = "expected a list of operations, each with `op` and `path`";
        let finding = Finding::error(code::WRONG_TYPE, Path::root(), message)
            .help("to add files or commands by merging, give a further input as a layer");
        return Err(patch.locate([finding]));
    } else if written.len() > MOST_OPERATIONS {
        let message = format!("the patch has more than the limit of {MOST_OPERATIONS} operations");
        return Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).into());
    }
    // The RFC has unknown members ignored.
    let operations = patch.read::<Vec<Operation>>(UnknownKeys::Ignore).finish()?.value;
    let (mut steps, mut findings) = (Vec::new(), Findings::new());
    for (index, (operation, node)) in operations.iter().zip(written).enumerate() {
        let span = moved_span(node.get("path").unwrap_or(node).span, offset);
        match value_of(operation, node, path![index], names) {
            Ok(value) => steps.push((operation, value.map(|it| moved(it, offset)), span)),
            Err(finding) => findings.push(finding),
        }
    }
    if findings.has_errors() {
        return Err(patch.locate(findings));
    }
    // Each operation builds on those before it, so the first that fails ends the patch.
    steps.into_iter().enumerate().try_for_each(|(index, (operation, value, span))| {
        run(operation, value, span, tree)
            .map_err(|finding| patch.locate([finding.under(&path![index])]))
    })
}

/// The value that an operation brings, if it takes one.
fn value_of<'a>(
    operation: &Operation,
    node: &Node<'a>,
    at: Path,
    names: &mut Names<'_>,
) -> Result<Option<Node<'a>>, Finding> {
    let required =
        |key| Finding::error(code::MISSING_KEY, at.clone(), format!("`{key}` is required"));
    match (operation.op, node.get("value"), &operation.value_from) {
        (Kind::Move | Kind::Copy, ..) if operation.from.is_none() => Err(required("from")),
        (Kind::Remove | Kind::Move | Kind::Copy, ..) => Ok(None),
        (_, None, None) => Err(required("value")),
        (_, Some(value), None) => Ok(Some(value.clone())),
        (_, Some(_), Some(_)) => {
            Err(Finding::error(code::CONTRADICTION, at, "give either `value` or `valueFrom`"))
        }
        (_, None, Some(ValueFrom::Template(_))) => {
            let at = at.join("valueFrom").join("template");
            Err(Finding::error(code::UNSUPPORTED, at, "Go templates are not evaluated")
                .help("give `value` or `valueFrom.variable`, or write a layer with variables"))
        }
        (_, None, Some(ValueFrom::Variable(wanted))) => match look_up(wanted, names) {
            Some(value) => Ok(Some(from_json(value, node.get("valueFrom").unwrap_or(node).span))),
            None => Err(missing(wanted, at.join("valueFrom").join("variable"))),
        },
    }
}

/// The value of `servers[0].name`: a part of the variable `servers`, or else a variable of that whole name.
fn look_up<'v>(wanted: &str, names: &mut Names<'v>) -> Option<&'v Json> {
    let mut steps = wanted.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let part = steps.next().and_then(|name| names.ask(name)).and_then(|given| {
        steps.try_fold(&given.value, |value, key| {
            key.parse().ok().and_then(|index: usize| value.get(index)).or(value.get(key))
        })
    });
    part.or_else(|| Some(&names.ask(wanted)?.value))
}

/// The path of the finding is the key of the operation that is at fault.
fn run<'a>(
    operation: &Operation,
    value: Option<Node<'a>>,
    span: Span,
    tree: &mut Tree<'_, 'a>,
) -> Result<(), Finding> {
    let (to, from) = (&operation.path.0, operation.from.as_ref().map_or(&[][..], |it| &it.0));
    let value = match (operation.op, value) {
        (_, Some(value)) => Ok(value),
        (Kind::Move, _) if to.len() > from.len() && to.starts_with(from) => {
            Err(failure("a value cannot move into itself"))
        }
        (Kind::Move, _) => tree.remove(from),
        (Kind::Copy, _) => tree.get(from).cloned(),
        _ => return tree.remove(to).map(drop),
    };
    let value = value.map_err(|mut finding| {
        finding.path = path!["from"];
        finding
    })?;
    match operation.op {
        Kind::Replace => tree.replace(to, value),
        Kind::Test if is_equal(tree.get(to)?, &value) => Ok(()),
        Kind::Test => Err(failure("the input has another value here")),
        _ => tree.add(to, value, span),
    }
}

fn from_json<'a>(value: &Json, span: Span) -> Node<'a> {
    let entry = |(key, it): (&String, _)| (tree::key_node(key, span), from_json(it, span));
    let value = match value {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => number
            .as_i128()
            .map_or(Value::Float(number.as_f64().unwrap_or_default()), Value::Integer),
        Json::String(text) => Value::String(text.clone().into()),
        Json::Array(items) => Value::List(items.iter().map(|it| from_json(it, span)).collect()),
        Json::Object(entries) => Value::Map(entries.iter().map(entry).collect()),
    };
    let mut node = Node::new(value, span);
    // cloud-init would turn `true` into the text `True`, and only a spelling lets a rule say so.
    if let Value::Bool(value) = node.value {
        node.bare = Some(if value { "true" } else { "false" });
    }
    node
}

fn moved(mut node: Node<'_>, offset: usize) -> Node<'_> {
    node.span = moved_span(node.span, offset);
    let entry = |(key, value)| (moved(key, offset), moved(value, offset));
    node.value = match node.value {
        Value::List(items) => Value::List(items.into_iter().map(|it| moved(it, offset)).collect()),
        Value::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
        scalar => scalar,
    };
    node
}

fn moved_span(span: Span, offset: usize) -> Span {
    Span::new(span.range().start + offset..span.range().end + offset)
}

/// Gives each finding about a value from a patch the name, line and column of that patch.
pub(super) fn claim(source: &Source<'_>, findings: Findings) -> Findings {
    if source.patches.is_empty() {
        return findings;
    }
    let (mut rest, mut claimed): (Vec<_>, Vec<_>) = (findings.into_iter().collect(), Vec::new());
    for (offset, patch) in with_offsets(source) {
        let is_in_patch = |finding: &mut Finding| {
            let start = finding.span.map(|span| span.range().start);
            start.is_some_and(|start| (offset..=offset + patch.bytes.len()).contains(&start))
        };
        let moved_back =
            |span: Span| Span::new(span.range().start - offset..span.range().end - offset);
        let in_patch = rest.extract_if(.., is_in_patch).map(|mut finding| {
            finding.span = finding.span.map(moved_back);
            (finding.position, finding.file) = (None, patch.name.clone());
            finding
        });
        claimed.extend(locate(&String::from_utf8_lossy(patch.bytes), in_patch));
    }
    rest.into_iter().chain(claimed).collect()
}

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

use self::tree::{Failure, Pointer, Tree, is_equal};
use super::variables::{Names, missing};
use crate::Source;

/// Each can take time in proportion to the input.
const MOST_OPERATIONS: usize = 1_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    op: Kind,
    path: Pointer,
    from: Option<Pointer>,
    /// The tree has it, with its places.
    #[serde(rename = "value")]
    _value: Option<IgnoredAny>,
    value_from: Option<ValueFrom>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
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
    if source.patches.is_empty() {
        return Ok(());
    }
    let mut tree = Tree::new(document.root_mut(), within);
    with_offsets(source).try_for_each(|(offset, patch)| {
        let parsed = bootstrap_document::text(patch.bytes).and_then(|text| parse(text, names));
        parsed
            .and_then(|parsed| apply_one(&parsed, offset, &mut tree, names))
            .map_err(|it| patch.claim(it))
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
        let finding = Finding::error(
            code::WRONG_TYPE,
            Path::root(),
            "expected a list of operations, each with `op` and `path`",
        );
        return Err(patch
            .locate([finding
                .help("to add files or commands by merging, give a further input as a layer")]));
    } else if written.len() > MOST_OPERATIONS {
        let message = format!("the patch has more than the limit of {MOST_OPERATIONS} operations");
        return Err(Finding::error(code::LIMIT_EXCEEDED, Path::root(), message).into());
    }
    // The RFC has unknown members ignored.
    let operations = patch.read::<Vec<Operation>>(UnknownKeys::Ignore).finish()?.value;
    let mut findings = Findings::new();
    let mut values = Vec::new();
    for (index, (operation, node)) in operations.iter().zip(written).enumerate() {
        let value = value_of(operation, node, path![index], names);
        values.push(
            value
                .map_err(|finding| findings.push(finding))
                .ok()
                .flatten()
                .map(|value| moved(value, offset)),
        );
    }
    if findings.has_errors() {
        return Err(patch.locate(findings));
    }
    // Each operation builds on those before it, so the first that fails ends the patch.
    for (index, ((operation, node), value)) in
        operations.iter().zip(written).zip(values).enumerate()
    {
        let span = moved_span(node.get("path").unwrap_or(node).span, offset);
        run(operation, value, span, tree).map_err(|(key, (message, help))| {
            let code =
                if message == tree::PAST_LIMIT { code::LIMIT_EXCEEDED } else { code::PATCH_FAILED };
            let mut finding = Finding::error(code, path![index, key], message);
            finding.help = help.map(Into::into);
            patch.locate([finding])
        })?;
    }
    Ok(())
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
            let finding = Finding::error(
                code::UNSUPPORTED,
                at.join("valueFrom").join("template"),
                "Go templates are not evaluated",
            );
            Err(finding
                .help("give `value` or `valueFrom.variable`, or write a layer with variables"))
        }
        (_, None, Some(ValueFrom::Variable(wanted))) => {
            let mut steps = wanted.split(['.', '[', ']']).filter(|step| !step.is_empty());
            let whole = steps.next().and_then(|name| names.ask(name)).map(|given| &given.value);
            let step = |value: &'_ Json, key: &str| {
                key.parse::<usize>()
                    .ok()
                    .and_then(|index| value.get(index))
                    .or(value.get(key))
                    .cloned()
            };
            let value = whole
                .cloned()
                .and_then(|whole| steps.try_fold(whole, |value, key| step(&value, key)));
            let value = value.or_else(|| names.ask(wanted).map(|given| given.value.clone()));
            let span = node.get("valueFrom").unwrap_or(node).span;
            value
                .map(|value| Some(from_json(value, span)))
                .ok_or_else(|| missing(wanted, at.join("valueFrom").join("variable")))
        }
    }
}

/// A failure names the key of the operation that is at fault.
fn run<'a>(
    operation: &Operation,
    value: Option<Node<'a>>,
    span: Span,
    tree: &mut Tree<'_, 'a>,
) -> Result<(), (&'static str, Failure)> {
    let (Pointer(to), from) =
        (&operation.path, operation.from.as_ref().map_or(&[][..], |it| &it.0));
    let value = match (operation.op, value) {
        (_, Some(value)) => Ok(value),
        (Kind::Move, _) if to.len() > from.len() && to.starts_with(from) => {
            Err(("a value cannot move into itself".into(), None))
        }
        (Kind::Move, _) => tree.remove(from),
        (Kind::Copy, _) => tree.get(from).cloned(),
        _ => return tree.remove(to).map(drop).map_err(|failure| ("path", failure)),
    };
    let value = value.map_err(|failure| ("from", failure))?;
    let done = match operation.op {
        Kind::Replace => tree.replace(to, value),
        Kind::Test => tree.get(to).and_then(|found| match is_equal(found, &value) {
            true => Ok(()),
            false => Err(("the input has another value here".into(), None)),
        }),
        _ => tree.add(to, value, span),
    };
    done.map_err(|failure| ("path", failure))
}

fn from_json<'a>(value: Json, span: Span) -> Node<'a> {
    let value = match value {
        Json::Null => Value::Null,
        Json::Bool(value) => Value::Bool(value),
        Json::Number(number) => number
            .as_i128()
            .map_or(Value::Float(number.as_f64().unwrap_or_default()), Value::Integer),
        Json::String(text) => Value::String(text.into()),
        Json::Array(items) => {
            Value::List(items.into_iter().map(|item| from_json(item, span)).collect())
        }
        Json::Object(entries) => Value::Map(
            entries
                .into_iter()
                .map(|(key, it)| (from_json(key.into(), span), from_json(it, span)))
                .collect(),
        ),
    };
    Node::new(value, span)
}

fn moved(mut node: Node<'_>, offset: usize) -> Node<'_> {
    node.span = moved_span(node.span, offset);
    node.value = match node.value {
        Value::List(items) => {
            Value::List(items.into_iter().map(|item| moved(item, offset)).collect())
        }
        Value::Map(entries) => Value::Map(
            entries.into_iter().map(|(key, it)| (moved(key, offset), moved(it, offset))).collect(),
        ),
        scalar => scalar,
    };
    node
}

fn moved_span(span: Span, offset: usize) -> Span {
    Span::new(span.range().start + offset..span.range().end + offset)
}

/// Gives the findings about what a patch brought in that patch's name, line and column.
pub(super) fn claim(source: &Source<'_>, findings: Findings) -> Findings {
    if source.patches.is_empty() {
        return findings;
    }
    let (mut rest, mut claimed): (Vec<_>, Vec<_>) = (findings.into_iter().collect(), Vec::new());
    for (offset, patch) in with_offsets(source) {
        let is_its = |it: &mut Finding| {
            it.span.is_some_and(|span| {
                (offset..=offset + patch.bytes.len()).contains(&span.range().start)
            })
        };
        let its = rest.extract_if(.., is_its).map(|mut finding| {
            finding.span = finding
                .span
                .map(|it| Span::new(it.range().start - offset..it.range().end - offset));
            (finding.position, finding.file) = (None, patch.name.clone());
            finding
        });
        claimed.extend(locate(&String::from_utf8_lossy(patch.bytes), its));
    }
    rest.into_iter().chain(claimed).collect()
}

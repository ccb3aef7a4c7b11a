//! A model file's `variables`, and whether a value fits one.

use std::collections::{BTreeMap, HashSet};

use bootstrap_document::{Document, Finding, Findings, Node, Path, UnknownKeys, code, path};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::{VARIABLES, is_name};
use crate::template::variables::values::{as_typed, parse};
use crate::{Variable, VariableType};

/// A variable.
// `default` and `choices` are taken from the tree, which knows how they were spelled.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Declaration {
    /// What it takes.
    #[serde(default, rename = "type")]
    kind: VariableType,
    /// What a list or map holds: anything if not given.
    items: Option<VariableType>,
    /// What `firstboot variables` shows.
    #[cfg_attr(feature = "schemars", schemars(extend("type" = ["string", "number", "boolean", "null"])))]
    description: Option<String>,
    /// The only values allowed; for a list or map, of its items.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<Vec<Json>>"))]
    #[serde(default, rename = "choices")]
    _choices: Vec<IgnoredAny>,
    /// Its value if it is given none. Without this, it is required.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<Json>"))]
    #[serde(rename = "default")]
    _default: Option<IgnoredAny>,
}

/// The variables of a model file in its order.
pub(crate) fn declared(document: &Document<'_>) -> Result<Vec<Variable>, Findings> {
    let Some(written) = document.root().get(VARIABLES) else { return Ok(Vec::new()) };
    let read =
        document.read_at::<BTreeMap<String, Declaration>>(&path![VARIABLES], UnknownKeys::Refuse);
    let mut declarations = read.finish()?.value;
    let (mut variables, mut faults) = (Vec::new(), Vec::new());
    for (key, node) in written.entries() {
        let Some((name, declaration)) = declarations.remove_entry(&*key.key_text()) else {
            continue;
        };
        let at = path![VARIABLES, name.clone()];
        if !is_name(&name) {
            let message =
                "expected a name of letters, digits and `_` that is no word of Jinja's own";
            faults.push(Finding::error(code::INVALID_VALUE, at.clone(), message).at(key.span));
        }
        variables.push(variable(name, declaration, node, &at, &mut faults));
    }
    if faults.is_empty() { Ok(variables) } else { Err(document.locate(faults)) }
}

fn variable(
    name: String,
    declaration: Declaration,
    node: &Node<'_>,
    at: &Path,
    faults: &mut Vec<Finding>,
) -> Variable {
    let Declaration { kind, mut items, description, .. } = declaration;
    let mut report = |key: &'static str, message: String| {
        let finding = Finding::error(code::INVALID_VALUE, at.clone().join(key), message);
        faults.push(finding.at(node.get(key).unwrap_or(node).span));
    };
    let is_collection = matches!(kind, VariableType::List | VariableType::Map);
    if items.is_some() && !is_collection {
        report("items", "only a `list` or a `map` has items".into());
    }
    let written = node.get("choices").map_or(&[][..], Node::items);
    if is_collection && !written.is_empty() {
        items.get_or_insert_default();
    }
    let choices = written.iter().map(|choice| convert(&as_typed(choice), items.unwrap_or(kind)));
    let choices =
        choices.collect::<Result<_, _>>().map_err(|why| report("choices", why)).unwrap_or_default();
    let mut variable =
        Variable { name, kind, items, choices, default: None, description, file: None };
    if let Some(default) = node.get("default") {
        variable.default =
            fit(&variable, &as_typed(default)).map_err(|why| report("default", why)).ok();
    }
    variable
}

/// `value` in the variable's type, or what was expected.
pub(super) fn fit(variable: &Variable, value: &Json) -> Result<Json, String> {
    let allowed: HashSet<_> = variable.choices.iter().collect();
    let chosen = |value: Json| match allowed.is_empty() || allowed.contains(&value) {
        true => Ok(value),
        false => {
            let choices: Vec<_> = variable.choices.iter().map(Json::to_string).collect();
            Err(format!("expected one of {}", choices.join(", ")))
        }
    };
    let item = |(place, item): (usize, &Json)| {
        let Some(kind) = variable.items else { return Ok(item.clone()) };
        convert(item, kind).and_then(chosen).map_err(|why| format!("in item {place}: {why}"))
    };
    match convert(value, variable.kind)? {
        Json::Array(items) => items.iter().enumerate().map(item).collect(),
        Json::Object(entries) => {
            let entries = entries.iter().enumerate();
            entries.map(|(place, (key, it))| Ok((key.clone(), item((place, it))?))).collect()
        }
        scalar => chosen(scalar),
    }
}

fn convert(value: &Json, kind: VariableType) -> Result<Json, String> {
    let parsed = value.as_str().filter(|_| kind != VariableType::String).and_then(parse);
    let converted = match (kind, parsed.as_ref().unwrap_or(value)) {
        (VariableType::String, value @ (Json::Bool(_) | Json::Number(_))) => {
            Some(value.to_string().into())
        }
        (VariableType::Integer, value) => value.as_i64().map(Json::from),
        (VariableType::String, value @ Json::String(_))
        | (VariableType::Number, value @ Json::Number(_))
        | (VariableType::Boolean, value @ Json::Bool(_))
        | (VariableType::List, value @ Json::Array(_))
        | (VariableType::Map, value @ Json::Object(_)) => Some(value.clone()),
        _ => None,
    };
    converted.ok_or_else(|| {
        let expected = match kind {
            VariableType::String => "text, which is `\"\"` if it is empty",
            VariableType::Integer => "a whole number",
            VariableType::Number => "a number",
            VariableType::Boolean => "`true` or `false`",
            VariableType::List => "a list, such as `[a, b]`",
            VariableType::Map => "a mapping, such as `{a: b}`",
        };
        format!("expected {expected}")
    })
}

//! Model files that declare variables. Expressions, conditions and loops act on the parsed tree, so
//! every value keeps the place where its author wrote it.

mod compile;
mod declaration;
mod engine;
mod expand;
mod filters;
mod lacking;
#[cfg(feature = "schemars")]
pub(crate) mod schema;
mod slips;
mod tags;
pub(crate) mod target;
mod truth;
mod undeclared;

use std::collections::{HashMap, HashSet};

use bootstrap_document::{Document, Finding, Findings, Node, Path, Setting, Value, code, path};
use minijinja::Value as Jinja;
use serde_json::Value as Json;

use self::compile::Compiler;
pub(crate) use self::declaration::declared;
use self::engine::Engine;
use self::expand::Expander;
use self::target::{Assumption, Fact, Subject, TARGET};
pub(crate) use self::undeclared::undeclared;
use super::variables::{Names, missing};
use crate::{Source, Variable};

const VARIABLES: &str = "variables";
const WHEN: &str = "when";
const FOR: &str = "for";
const VALUE: &str = "value";
const LOOP: &str = "loop";

/// A plain model file, and what has to hold of its target if it was a template.
pub(crate) type Filled<'a> = (Document<'a>, Vec<Assumption>);

/// Turns each model file that has `variables`, even empty ones, into the plain one that their values
/// make of it. `facts` is called only for a template that uses `target`.
pub(crate) fn fill_all<'s, 'a: 's>(
    files: impl Iterator<Item = (&'s Source<'a>, Result<Document<'a>, Findings>)>,
    names: &mut Names<'_>,
    facts: &dyn Fn() -> Vec<Fact>,
) -> Vec<Result<Filled<'a>, Findings>> {
    let mut shared = Shared::default();
    let declare = |(source, document): (&Source<'a>, Result<Document<'a>, Findings>)| {
        let document = document?;
        let variables = declared(&document).inspect_err(|_| names.is_partial = true)?;
        shared.add(&variables, source, names);
        Ok((document, variables))
    };
    let files: Vec<Result<_, Findings>> = files.map(declare).collect();
    let filled = files.into_iter().map(|file| {
        let (mut document, variables) = file?;
        let assumptions = match document.root().get(VARIABLES) {
            Some(_) => fill(&mut document, &variables, &mut shared, names, facts)?,
            None => Vec::new(),
        };
        Ok((document, assumptions))
    });
    filled.collect()
}

/// The variables of all layers. One name is one variable, whichever of them declare it.
#[derive(Default)]
struct Shared {
    /// The first default of each, and the input that gives it.
    defaults: HashMap<String, (Json, String)>,
    reported: HashSet<String>,
}

impl Shared {
    fn add(&mut self, variables: &[Variable], source: &Source<'_>, names: &mut Names<'_>) {
        names.has_template |= !variables.is_empty();
        for Variable { name, default, .. } in variables {
            names.ask(name);
            if let Some(default) = default {
                let file = source.name.as_deref().unwrap_or_default();
                self.defaults.entry(name.clone()).or_insert_with(|| (default.clone(), file.into()));
            }
        }
    }

    /// The variable's value, if it has one. What is wrong with it goes to `findings`, once.
    fn value(
        &mut self,
        variable: &Variable,
        key: &Node<'_>,
        names: &mut Names<'_>,
        findings: &mut Findings,
    ) -> Option<Result<Jinja, ()>> {
        let name = &variable.name;
        let fault = |code, message| {
            Finding::error(code, path![VARIABLES, name.clone()], message).at(key.span)
        };
        let fitted = match (names.ask(name), self.defaults.get(name)) {
            (Some(given), _) if given.is_from_file() => {
                let error = |why| Finding::error(code::INVALID_VARIABLE, path![name.clone()], why);
                declaration::fit(variable, &given.value).map_err(|why| given.locate(error(why)))
            }
            (Some(given), _) => declaration::fit(variable, &given.value)
                .map_err(|why| fault(code::INVALID_VARIABLE, why).into()),
            (None, Some((first, file))) => declaration::fit(variable, first)
                .ok()
                .filter(|first| variable.default.as_ref().is_none_or(|own| own == first))
                .ok_or_else(|| {
                    let message = format!("{file} gives this variable another default");
                    let help = format!("make them agree, or give `{name}` a value");
                    fault(code::CONFLICT, message).help(help).setting(Setting::Values).into()
                }),
            (None, None) => return None,
        };
        Some(fitted.map(|value| engine::from_json(&value)).map_err(|found| {
            if self.reported.insert(name.clone()) {
                findings.extend(found);
            }
        }))
    }
}

/// Replaces a template by what its variables make of it. The error has no findings if
/// another layer has reported them.
fn fill(
    document: &mut Document<'_>,
    variables: &[Variable],
    shared: &mut Shared,
    names: &mut Names<'_>,
    facts: &dyn Fn() -> Vec<Fact>,
) -> Result<Vec<Assumption>, Findings> {
    let mut root =
        std::mem::replace(document.root_mut(), Node::new(Value::Null, Default::default()));
    let declarations =
        take(&mut root, VARIABLES).map(|node| node.entries().to_vec()).unwrap_or_default();
    let marker = root.entries().iter().filter(|(key, _)| key.as_str() == Some("firstboot"));
    let without_body = Node::new(Value::Map(marker.cloned().collect()), root.span);

    let mut engine = Engine::new()
        .map_err(|error| Finding::error(code::TEMPLATE, Path::root(), engine::describe(&error)))?;
    let mut compiler = Compiler::new(&mut engine, document.text(), variables, facts);
    let condition = take(&mut root, WHEN).map(|node| compiler.condition(node, path![WHEN]));
    let plan = compiler.plan(root, &Path::root());
    let (mut findings, target) = (compiler.findings, compiler.target);
    let mut is_valid = !findings.has_errors();

    let (mut bound, mut unset, mut assumptions) = (HashMap::new(), Vec::new(), Vec::new());
    bound.extend(target.clone().map(|view| (TARGET, Jinja::from_dyn_object(view))));
    for (variable, (key, _)) in variables.iter().zip(&declarations) {
        match shared.value(variable, key, names, &mut findings) {
            Some(Ok(value)) => {
                assumptions.extend(Subject::of_variable(&variable.name).map(|subject| {
                    Assumption {
                        subject,
                        value: value.as_str().into(),
                        at: path![VARIABLES, variable.name.clone()],
                        span: key.span,
                    }
                }));
                bound.insert(variable.name.as_str(), value);
            }
            Some(Err(())) => is_valid = false,
            None => unset.push((variable.name.as_str(), key.span)),
        }
    }
    let is_decided = |code: &&compile::Code<'_>| {
        is_valid && code.reads.iter().all(|name| bound.contains_key(name.as_str()))
    };
    let condition = condition.as_ref().filter(is_decided);
    let scope = Jinja::from_pairs(bound);

    let mut expander = Expander::new(&mut engine, target.as_deref(), assumptions);
    let mut made = Vec::new();
    // A layer that is switched off needs none of its other variables.
    if condition.is_some_and(|condition| !expander.holds(condition, &scope).unwrap_or(false)) {
        made.push(without_body);
    } else if is_valid && unset.is_empty() {
        _ = expander.plan(&plan, &scope, &mut made);
    } else {
        for (name, span) in unset.into_iter().filter(|it| shared.reported.insert(it.0.into())) {
            findings.push(missing(name, path![VARIABLES, name.to_owned()]).at(span));
        }
    }
    findings.extend(expander.findings);
    let root = made.pop().filter(|_| !findings.has_errors());
    *document.root_mut() = root.ok_or_else(|| document.locate(findings))?;
    Ok(expander.assumptions)
}

/// Takes a key out of a mapping, and gives its value.
fn take<'a>(node: &mut Node<'a>, key: &str) -> Option<Node<'a>> {
    let Value::Map(entries) = &mut node.value else { return None };
    let place = entries.iter().position(|(name, _)| name.as_str() == Some(key))?;
    Some(entries.remove(place).1)
}

/// Whether an expression can refer to `text` as a variable.
fn is_name(text: &str) -> bool {
    const RESERVED: [&str; 15] = [
        "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False",
        "None", "self", LOOP,
    ];
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !RESERVED.contains(&text)
}

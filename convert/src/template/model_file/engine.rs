//! minijinja with our delimiters, strict undefined values, and one budget for a whole file.

use std::collections::HashSet;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Value, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};
use serde_json::Value as Json;

use super::{lacking, truth};

/// What every tag starts with. It means nothing to the shell, to YAML or to cloud-init's Jinja.
pub(super) const OPEN: &str = "<%";
pub(super) const FUNCTIONS: [&str; 2] = ["dict", "range"];
/// One unit pays for an instruction, or for 64 bytes.
pub(super) const FUEL: u64 = 4_000_000;
const RESULT: &str = "firstboot_result";

pub(super) struct Engine {
    environment: Environment<'static>,
    fuel: u64,
}

impl Engine {
    pub(super) fn new() -> Result<Self, Error> {
        let syntax = SyntaxConfig::builder()
            .block_delimiters(OPEN, "%>")
            .variable_delimiters("<%=", "%>")
            .comment_delimiters("<%#", "%>")
            .keep_trailing_newline(true)
            .build()?;
        let mut environment = Environment::new();
        environment.set_syntax(syntax);
        // minijinja's `debug` feature gives errors their places. Its debug mode would also copy values into them.
        environment.set_debug(false);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_formatter(|out, _, value| Ok(out.write_str(&printed(value)?)?));
        environment.add_filter("quote", |value: Value| {
            printed(&value).map(|text| format!("'{}'", text.replace('\'', r"'\''")))
        });
        environment.add_filter(truth::FILTER, truth::tested);
        environment.add_filter("bool", |value| truth::tested(value).map(|it| it.is_true()));
        super::filters::make_strict(&mut environment);
        lacking::count_as_undefined(&mut environment);
        // `debug` would print every value, and `namespace` lets a value contain itself.
        environment.remove_global("debug");
        environment.remove_global("namespace");
        // No variable holds `none`, so that test would always fail.
        environment.remove_test("none");
        Ok(Self { environment, fuel: FUEL })
    }

    /// Compiles `source` under `name`, and gives the variables that it reads.
    pub(super) fn compile(&mut self, name: &str, source: String) -> Result<HashSet<String>, Error> {
        self.environment.add_template_owned(name.to_owned(), source)?;
        Ok(self.environment.get_template(name)?.undeclared_variables(false))
    }

    /// The text of a compiled template, or the value of a compiled [`expression`].
    pub(super) fn run(&mut self, name: &str, scope: &Value) -> Result<Value, Error> {
        self.environment.set_fuel(Some(self.fuel));
        let done = self.environment.get_template(name)?.render_captured(scope)?;
        self.fuel = done.state().fuel_levels().map_or(0, |(_, left)| left);
        let is_expression = done.state().exports().contains(&RESULT);
        match is_expression.then(|| done.state().lookup(RESULT).unwrap_or_default()) {
            None => Ok(done.into_output().into()),
            Some(value) if value.is_undefined() => Err(ErrorKind::UndefinedError.into()),
            Some(value) => Ok(value),
        }
    }
}

/// A template that gives the value of an expression. Only templates tell how much fuel they took.
pub(super) fn expression(source: &str) -> String {
    format!("<% set {RESULT} = {source} %>")
}

fn printed(value: &Value) -> Result<String, Error> {
    match value.kind() {
        ValueKind::Bool => Ok(value.is_true().to_string()),
        ValueKind::String | ValueKind::Number => Ok(value.to_string()),
        ValueKind::Plain if lacking::is_lacking(value) => Ok(value.to_string()),
        ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
        kind => {
            let detail =
                format!("tried to use {kind} as text, which needs `join`, `tojson` or a loop");
            Err(Error::new(ErrorKind::InvalidOperation, detail))
        }
    }
}

/// What went wrong. Details are left out where minijinja may quote a value in them.
pub(super) fn describe(error: &Error) -> String {
    use ErrorKind::{SyntaxError, UnknownFilter, UnknownFunction, UnknownMethod, UnknownTest};
    let names_only = matches!(
        error.kind(),
        SyntaxError | UnknownFilter | UnknownFunction | UnknownMethod | UnknownTest
    );
    match error.detail().filter(|detail| names_only || detail.starts_with("tried to use")) {
        Some(detail) => format!("{}: {detail}", error.kind()),
        None => error.kind().to_string(),
    }
}

pub(super) fn from_json(value: &Json) -> Value {
    match value {
        // Otherwise `~` and the filters would print a null as `None`.
        Json::Null => Value::UNDEFINED,
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(entries) => {
            Value::from_pairs(entries.iter().map(|(key, it)| (key, from_json(it))))
        }
    }
}

//! The loose spellings that many modules share, and what to say about each.

use bootstrap_document::{Finding, Node, Path, Value, code};

use super::Boolean;

/// The warning for something that cloud-init's schema refuses, and that works all the same.
pub(crate) fn off_schema(message: &'static str, help: &'static str) -> Option<Finding> {
    Some(Finding::warning(code::SCHEMA_VIOLATION, Path::root(), message).help(help))
}

/// The error for a value that YAML gives another meaning than its author did.
pub(crate) fn misread(message: impl Into<std::borrow::Cow<'static, str>>) -> Option<Finding> {
    Some(Finding::error(code::MISREAD_VALUE, Path::root(), message).help("put it in quotes"))
}

pub(crate) fn wants_boolean(_: &Node<'_>) -> Option<Finding> {
    off_schema("cloud-init's schema wants a boolean here", "write `true` or `false`, unquoted")
}

pub(crate) fn wants_list(_: &Node<'_>) -> Option<Finding> {
    off_schema("cloud-init's schema wants a list here", "make this an item of a list")
}

pub(crate) fn wants_number(_: &Node<'_>) -> Option<Finding> {
    off_schema("cloud-init's schema wants a number here", "remove the quotes")
}

pub(crate) fn wants_text(_: &Node<'_>) -> Option<Finding> {
    off_schema("cloud-init's schema wants text here", "put it in quotes")
}

/// cloud-init turns this scalar back into text, which is harmless if that gives what was written.
pub(crate) fn printed(node: &Node<'_>) -> Option<Finding> {
    respelled(node).or_else(|| wants_text(node))
}

/// The error for a scalar that cloud-init turns back into other text than was written.
pub(crate) fn respelled(node: &Node<'_>) -> Option<Finding> {
    let text = match node.value {
        Value::Bool(value) => print_boolean(value),
        Value::Integer(value) => value.to_string(),
        Value::Float(value) => print_float(value),
        _ => return None,
    };
    // A tree that was not parsed has no spellings, and its floats will be written without an exponent.
    let is_written_otherwise =
        matches!(node.value, Value::Float(value) if !value.is_finite() || text.contains('e'));
    if node.bare.map_or(!is_written_otherwise, |spelling| spelling == text) {
        return None;
    }
    misread(format!(
        "YAML takes this for {}, which cloud-init spells another way",
        node.value.kind()
    ))
}

fn print_boolean(value: bool) -> String {
    if value { "True" } else { "False" }.into()
}

fn print_float(value: f64) -> String {
    format!("{value:?}")
}

/// The words that cloud-init takes for a boolean.
pub(crate) fn boolean_word(text: &str) -> Result<bool, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "true" | "1" | "on" | "yes" => Ok(true),
        "false" | "0" | "off" | "no" => Ok(false),
        _ => Err("expected `true` or `false`"),
    }
}

pub(crate) fn boolean_digit(digit: i64) -> Result<bool, &'static str> {
    matches!(digit, 0 | 1).then_some(digit == 1).ok_or("expected `true` or `false`")
}

// Most modules test a flag as Python does, to which any text is true.
either!(impl bool: bool = false; {
    Boolean => Ok,
    i64 [Tolerated(wants_boolean)] => boolean_digit,
    String [Tolerated(wants_boolean)] => |text| match boolean_word(&text)? {
        true => Ok(true),
        false => Err("cloud-init takes any text here for true; write `false`, unquoted"),
    },
});

either! {
    /// A flag of a module that understands words such as `"no"`.
    pub(crate) struct Worded: bool {
        Boolean => Ok,
        i64 [Tolerated(wants_boolean)] => boolean_digit,
        String [Tolerated(wants_boolean)] => |text| boolean_word(&text),
    }
}

either! {
    /// Text, or a scalar that the module turns into text.
    pub(crate) struct Printed: String {
        String => Ok,
        i64 [Tolerated(printed)] => |number| Ok(number.to_string()),
        f64 [Tolerated(printed)] => |number| Ok(print_float(number)),
        Boolean [Tolerated(printed)] => |value| Ok(print_boolean(value)),
    }
}

either! {
    /// Text or a whole number, both of which the schema allows.
    pub(crate) struct Digits: String {
        String => Ok,
        i64 [Checked(respelled)] => |number| Ok(number.to_string()),
    }
}

either! {
    /// A flag for which words such as `"yes"` are deprecated.
    pub(crate) struct OnceWorded: bool {
        String [Old("write `true` or `false`, unquoted")] => |text| boolean_word(&text),
        Worded => Ok,
    }
}

either! {
    /// A count that the module also takes in quotes.
    pub(crate) struct Count: u32 {
        u32 => Ok,
        String [Tolerated(wants_number)] => |text| whole_number(&text),
    }
}

either! {
    /// A list of text, where the module takes a lone item for a list of one.
    pub(crate) struct Listed: Vec<String> {
        Vec<String> => Ok,
        String [Tolerated(wants_list)] => |item| Ok(vec![item]),
    }
}

pub(crate) fn whole_number(text: &str) -> Result<u32, &'static str> {
    text.trim().parse().map_err(|_| "expected a whole number that is not negative")
}

/// Splits as cloud-init splits lists of names: spaces beside a comma stay in the name.
pub(crate) fn split_names(text: &str) -> Vec<String> {
    text.trim().split(',').filter(|name| !name.is_empty()).map(Into::into).collect()
}

pub(crate) fn pair(node: &Node<'_>) -> Option<Finding> {
    let is_pair = node.items().len() == 2;
    off_schema("cloud-init's schema wants two items here", "write both").filter(|_| !is_pair)
}

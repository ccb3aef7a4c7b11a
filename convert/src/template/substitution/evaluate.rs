//! What each form of `${...}` gives.

use bootstrap_document::limits;
use serde_json::Value as Json;

use super::glob::matching_starts;
use super::parse::{Use, Word};
use crate::template::variables::Names;

/// Why a `${...}` has no result.
pub(super) enum Refusal {
    TooLarge,
    BadSubstring,
}

pub(super) struct Evaluator<'n, 'v> {
    pub(super) names: &'n mut Names<'v>,
    /// How many more bytes may be made or compared.
    room: usize,
}

impl<'n, 'v> Evaluator<'n, 'v> {
    pub(super) fn new(names: &'n mut Names<'v>) -> Self {
        Self { names, room: 4 * limits::INPUT_BYTES }
    }

    pub(super) fn value(&mut self, found: &Use<'_>) -> Result<String, Refusal> {
        let Use { name, operator, arguments } = found;
        let arguments = arguments.iter().map(|argument| match argument {
            Word::Text(text) => Ok(text.to_string()),
            Word::Use(inner) => self.value(inner),
        });
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let value = match self.names.ask(name).map(|given| &given.value) {
            None | Some(Json::Null) => String::new(),
            Some(Json::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let is_linear = operator.starts_with([':', '=']);
        let per_byte = if is_linear { 0 } else { arguments.iter().map(String::len).sum() };
        let cost = (value.len() + 1).saturating_mul(per_byte + 1);
        self.room = self.room.checked_sub(cost).ok_or(Refusal::TooLarge)?;
        let backwards = |text: &str| text.chars().rev().collect::<String>();
        let cut = |lengths: Vec<usize>| {
            if operator.len() == 1 { lengths.first() } else { lengths.last() }.map_or(0, |it| *it)
        };
        Ok(match (*operator, &arguments[..]) {
            ("#", []) => value.len().to_string(),
            ("#" | "##", [pattern]) => value[cut(matching_starts(pattern, &value))..].into(),
            // clusterctl turns the pattern round with the value, so `[a-z]` does not work here.
            ("%" | "%%", [pattern]) => value
                [..value.len() - cut(matching_starts(&backwards(pattern), &backwards(&value)))]
                .into(),
            ("^" | "^^" | "," | ",,", _) => change_case(&value, operator),
            (":", [start]) => substring(value, start, None)?,
            (":", [start, length]) => substring(value, start, Some(length))?,
            ("/", [old, new @ ..]) => value.replacen(old, &new.concat(), 1),
            ("//", [old, new @ ..]) => value.replace(old, &new.concat()),
            ("/#", [old, new]) if value.starts_with(old) => [new, &value[old.len()..]].concat(),
            ("/%", [old, new]) if value.ends_with(old) => {
                [&value[..value.len() - old.len()], new].concat()
            }
            ("=" | ":=" | ":-" | ":?" | ":+", default) if value.is_empty() => default.concat(),
            _ => value,
        })
    }
}

/// As in Go, a character never becomes several, so `ß` stays.
fn change_case(value: &str, operator: &str) -> String {
    let (is_all, is_upper) = (operator.len() == 2, operator.starts_with('^'));
    let change = |(index, old): (usize, char)| match (is_all || index == 0, is_upper) {
        (true, true) if old.to_uppercase().len() == 1 => old.to_uppercase().next().unwrap_or(old),
        (true, false) => old.to_lowercase().next().unwrap_or(old),
        _ => old,
    };
    value.chars().enumerate().map(change).collect()
}

/// `start` and `length` count bytes. A negative start counts from the end, and what is not a number leaves the value whole.
fn substring(value: String, start: &str, length: Option<&String>) -> Result<String, Refusal> {
    let (Ok(start), Ok(length)) =
        (start.parse::<isize>(), length.map(|it| it.parse::<isize>()).transpose())
    else {
        return Ok(value);
    };
    let start = usize::try_from(start).unwrap_or(value.len().saturating_add_signed(start));
    let end = length.map_or(Some(usize::MAX), |length| start.checked_add_signed(length));
    match end.ok_or(Refusal::BadSubstring)? {
        end if end >= value.len() && start >= value.len() => Ok(String::new()),
        end => value.get(start..end.min(value.len())).map(Into::into).ok_or(Refusal::BadSubstring),
    }
}

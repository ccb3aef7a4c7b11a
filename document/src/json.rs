//! JSON to a tree. serde_json parses; it reports no positions, so a cursor follows it through the text.

mod direct;
mod go;

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

pub use self::direct::read_direct;
pub(crate) use self::go::match_keys;
use crate::position::without_bom;
use crate::tree::{self, Usage};
use crate::{Finding, Findings, Node, Path, Segment, Severity, Span, Value, code};

/// With `go_fields`, keys are matched as Go would for structs with those fields.
pub(crate) fn parse<'a>(
    text: &'a str,
    go_fields: Option<&[&'static str]>,
) -> Result<(Node<'a>, Findings), Finding> {
    let json = without_bom(text);
    let skipped = text.len() - json.len();
    let mut builder = Builder {
        text: text.as_bytes(),
        cursor: skipped,
        trail: Vec::new(),
        usage: Usage::default(),
        over_limit: None,
        keeps_repeats: go_fields.is_some(),
        findings: Findings::new(),
    };
    let mut parser = serde_json::Deserializer::from_str(json);
    match builder.deserialize(&mut parser).and_then(|root| parser.end().map(|()| root)) {
        Ok(mut root) => {
            if let Some(fields) = go_fields {
                match_keys(&mut root, fields, &mut builder.findings);
            }
            Ok((root, builder.findings))
        }
        Err(error) => {
            Err(builder.over_limit.unwrap_or_else(|| syntax_error(json, skipped, &error)))
        }
    }
}

fn syntax_error(json: &str, skipped: usize, error: &serde_json::Error) -> Finding {
    let earlier_lines: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = skipped + earlier_lines + error.column().saturating_sub(1);
    let described = error.to_string();
    let cause = described.rsplit_once(" at line ").map_or(&*described, |(cause, _)| cause);
    Finding::error(code::SYNTAX, Path::root(), format!("this is not valid JSON: {cause}"))
        .at(Span::new(offset..offset))
}

enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
}

fn path_of(trail: &[Step<'_>]) -> Path {
    let segment = |step: &Step<'_>| match step {
        Step::Key(key) => Segment::from(key.to_string()),
        Step::Index(index) => Segment::from(*index),
    };
    trail.iter().map(segment).collect()
}

struct Builder<'a> {
    text: &'a [u8],
    /// The end of the last token that serde_json has reported.
    cursor: usize,
    trail: Vec<Step<'a>>,
    usage: Usage,
    over_limit: Option<Finding>,
    keeps_repeats: bool,
    findings: Findings,
}

impl<'a> Builder<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.get(self.cursor..).unwrap_or_default()
    }

    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        self.cursor += self.rest().iter().take_while(|&&byte| skipped(byte)).count();
    }

    fn skip_separators(&mut self) {
        self.skip_while(|byte| byte.is_ascii_whitespace() || matches!(byte, b',' | b':'));
    }

    fn literal(&mut self, value: Value<'a>) -> Value<'a> {
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'));
        value
    }

    /// Keeps the finding, which serde's error cannot carry.
    fn give_up<E: de::Error>(&mut self, over_limit: Finding) -> E {
        self.over_limit = Some(over_limit);
        E::custom("over a limit")
    }

    fn close(&mut self) {
        self.skip_separators();
        self.cursor += 1;
    }

    fn within<T>(&mut self, step: Step<'a>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.trail.push(step);
        let result = read(self);
        self.trail.pop();
        result
    }
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = Node<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Node<'a>, D::Error> {
        self.skip_separators();
        let start = self.cursor;
        let counted = self.usage.add(1, 0, self.trail.len(), Span::new(start..start));
        counted.map_err(|finding| self.give_up(finding))?;
        let value = parser.deserialize_any(&mut *self)?;
        Ok(Node::new(value, Span::new(start..self.cursor)))
    }
}

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(self.literal(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value<'a>, E> {
        Ok(self.literal(Value::Bool(value)))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value<'a>, E> {
        Ok(self.literal(Value::Integer(value.into())))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value<'a>, E> {
        Ok(self.literal(Value::Integer(value.into())))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value<'a>, E> {
        Ok(self.literal(Value::Float(value)))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        self.cursor += text.len() + 2;
        Ok(Value::String(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value<'a>, E> {
        self.cursor += 1;
        while let Some(found) = memchr::memchr2(b'"', b'\\', self.rest()) {
            let closes = self.rest()[found] == b'"';
            self.cursor += found + if closes { 1 } else { 2 };
            if closes {
                break;
            }
        }
        Ok(Value::String(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Value<'a>, A::Error> {
        self.cursor += 1;
        let mut items = Vec::new();
        while let Some(item) =
            self.within(Step::Index(items.len()), |this| list.next_element_seed(this))?
        {
            tree::check_items(items.len() + 1, item.span)
                .map_err(|finding| self.give_up(finding))?;
            items.push(item);
        }
        self.close();
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Value<'a>, A::Error> {
        self.cursor += 1;
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(&mut *self)? {
            let Value::String(name) = &key.value else {
                return Err(de::Error::custom("a key must be a string"));
            };
            tree::check_key(&key)
                .and(tree::check_items(entries.len() + 1, key.span))
                .map_err(|finding| self.give_up(finding))?;
            let value = self.within(Step::Key(name.clone()), |this| map.next_value_seed(this))?;
            entries.push((key, value));
        }
        self.close();
        if self.keeps_repeats {
            return Ok(Value::Map(entries));
        }
        Ok(Value::Map(tree::keep_last(entries, true, |key| {
            if self.findings.has_room_for(Severity::Warning) {
                self.findings.push(tree::repeated_key(
                    Severity::Warning,
                    path_of(&self.trail),
                    key,
                ));
            }
        })))
    }
}

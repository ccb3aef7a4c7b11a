//! The machine as JSON, with pointers in place of the texts that the output holds.
//!
//! | In place of a text | It stands for |
//! | --- | --- |
//! | `"*3"` | The output's text that lies three after the one that was last pointed at |
//! | `{"*": 7}` | The output's seventh text |
//! | `{"*": ["a", [7, 20, 30]]}` | These joined: `a`, and 30 bytes from offset 20 of the seventh text |
//! | `{"*base64": X}`, `{"*gzip": X}`, `{"*url": X}` | X in base64, compressed, or as a percent-encoded data URL |
//!
//! A text or key of the machine that starts with `*` gets a second one.

use std::fmt::{Display, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bootstrap_document::walk::{Event, walk};
use bootstrap_document::{Node, Path, Segment, Value, gzip, limits};
use bootstrap_model::Machine;
use ignition_types::Source;

use super::output::is_worth_locating;
use super::texts::{Stretches, Texts};

/// A shorter text that the output does not hold as a whole takes less room as it is.
const SHORTEST_SEARCHED: usize = 24;

/// Appends the machine to `json`, unless it holds what JSON cannot.
pub(super) fn write(machine: &Machine, texts: &mut Texts<'_>, json: &mut String) -> Option<()> {
    let (mut last, mut closers, mut searched, mut is_json) = (0, Vec::new(), Vec::new(), true);
    let mut needs_comma = false;
    walk(machine, &mut |event| {
        if needs_comma && !matches!(event, Event::End) {
            json.push(',');
        }
        needs_comma = !matches!(event, Event::Map | Event::List | Event::Key(_));
        match event {
            Event::Map | Event::List => {
                let (opener, closer) =
                    if matches!(event, Event::Map) { ('{', '}') } else { ('[', ']') };
                json.push(opener);
                closers.push(closer);
            }
            Event::End => json.extend(closers.pop()),
            Event::Key(key) => {
                literal(key, json);
                json.push(':');
            }
            Event::Text(text) => match texts.find(text.as_bytes(), last) {
                Some(number) => {
                    texts.point_at(number);
                    step(number as isize - last as isize, json);
                    last = number;
                }
                None if text.len() < SHORTEST_SEARCHED => literal(text, json),
                None => searched.push((json.len(), text.to_owned())),
            },
            Event::Null => json.push_str("null"),
            Event::Bool(value) => json.push_str(if value { "true" } else { "false" }),
            Event::Integer(number) => _ = write!(json, "{number}"),
            Event::Float(number) if number.is_finite() => _ = write!(json, "{number:?}"),
            Event::Float(_) | Event::Bytes(_) | Event::OtherKey => is_json = false,
        }
    })?;
    if !searched.is_empty() {
        *json = with_searched(json, searched, texts);
    }
    is_json.then_some(())
}

/// Appends a pointer to the text that lies `distance` after the last one. Most take one digit.
fn step(distance: isize, json: &mut String) {
    json.push_str("\"*");
    match u32::try_from(distance).ok().and_then(|it| char::from_digit(it, 10)) {
        Some(digit) => json.push(digit),
        None => _ = write!(json, "{distance}"),
    }
    json.push('"');
}

/// Puts each text at its offset in `json`. They wait until all others are pointed at, so that only
/// the helpers need an index.
fn with_searched(json: &str, searched: Vec<(usize, String)>, texts: &mut Texts<'_>) -> String {
    let mut last = 0;
    let form = |text: String| Form::of_encoded(&text, texts, &mut last).unwrap_or(Form::Text(text));
    let (offsets, searched): (Vec<_>, Vec<_>) = searched.into_iter().unzip();
    let forms: Vec<_> = searched.into_iter().map(form).collect();
    let (stretches, mut whole, mut done) = (Stretches::of(texts), String::new(), 0);
    for (at, form) in offsets.into_iter().zip(forms) {
        whole.push_str(&json[done..at]);
        match form {
            Form::Pointer(pointer) => whole.push_str(&pointer),
            Form::Text(text) => in_stretches(&text, &stretches, &mut whole),
            Form::Compressed(text) => {
                whole.push_str(r#"{"*base64":{"*gzip":"#);
                in_stretches(&text, &stretches, &mut whole);
                whole.push_str("}}");
            }
        }
        done = at;
    }
    whole + &json[done..]
}

/// How a text of the machine is made of the output's.
enum Form {
    /// The JSON that names a whole text of the output, with its encoding.
    Pointer(String),
    /// A text to look for in stretches.
    Text(String),
    /// Likewise, where the machine has the text as gzip data in base64.
    Compressed(String),
}

impl Form {
    /// The form of base64, gzip data in base64 or a data URL, whose content the output holds.
    fn of_encoded(text: &str, texts: &mut Texts<'_>, last: &mut usize) -> Option<Self> {
        let mut whole = |bytes: &[u8]| {
            *last = texts.find(bytes, *last)?;
            texts.point_at(*last).map(|_| tagged("*", *last))
        };
        if text.starts_with("data:") {
            let bytes = Source::new(text).ok()?.inline_bytes()?;
            if Source::percent_encoded(&bytes).as_str() == text {
                return Some(Self::Pointer(tagged("*url", whole(&bytes)?)));
            }
            let mut header = String::new();
            literal(text.strip_suffix(&STANDARD.encode(&bytes))?, &mut header);
            let content = tagged("*base64", whole(&bytes)?);
            return Some(Self::Pointer(tagged("*", format_args!("[{header},{content}]"))));
        }
        let bytes = STANDARD.decode(text).ok()?;
        if let Some(pointer) = whole(&bytes) {
            return Some(Self::Pointer(tagged("*base64", pointer)));
        }
        let plain = gzip::decompress(&bytes, limits::DECOMPRESSED_BYTES).ok()?;
        match whole(&plain) {
            Some(pointer) => Some(Self::Pointer(tagged("*base64", tagged("*gzip", pointer)))),
            None => String::from_utf8(plain).ok().map(Self::Compressed),
        }
    }
}

fn tagged(tag: &str, json: impl Display) -> String {
    format!("{{\"{tag}\":{json}}}")
}

fn in_stretches(text: &str, stretches: &Stretches<'_>, json: &mut String) {
    let found = stretches.find(text);
    if found.is_empty() {
        return literal(text, json);
    }
    // Lists within the list keep each within the limit on items.
    let (groups, mut done) = (found.chunks(limits::ITEMS / 4), 0);
    let is_nested = groups.len() > 1;
    json.push_str("{\"*\":[");
    for group in groups {
        json.push_str(if is_nested { "{\"*\":[" } else { "" });
        for stretch in group {
            if done < stretch.range.start {
                literal(&text[done..stretch.range.start], json);
                json.push(',');
            }
            let (number, offset) = stretch.source;
            _ = write!(json, "[{number},{offset},{}],", stretch.range.len());
            done = stretch.range.end;
        }
        json.push_str(if is_nested { "\"\"]}," } else { "" });
    }
    match &text[done..] {
        "" => _ = json.pop(),
        rest => literal(rest, json),
    }
    json.push_str("]}");
}

/// Appends a text of the machine as it is.
fn literal(text: &str, json: &mut String) {
    json.push_str(if text.starts_with('*') { "\"*" } else { "\"" });
    escape(text, json);
    json.push('"');
}

/// Appends the inside of a JSON string, in ASCII. It holds no `{`, which may start a Jinja tag, and
/// no `mime-version:`, for which cloud-init would take a config for MIME.
pub(super) fn escape(text: &str, json: &mut String) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !b"\"\\{:".contains(&byte);
    if text.bytes().all(is_plain) {
        return json.push_str(text);
    }
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\n' => json.push_str("\\n"),
            ':' if !json.ends_with(['n', 'N']) => json.push(':'),
            _ if u8::try_from(character).is_ok_and(is_plain) => json.push(character),
            _ => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    _ = write!(json, "\\u{unit:04x}");
                }
            }
        }
    }
}

/// A value of the machine that is a text of the output.
pub(crate) struct Pointer {
    pub(crate) in_machine: Path,
    pub(crate) in_output: Path,
    pub(crate) bytes: usize,
}

/// Puts each text in the place of its pointer. `places` has the path of each of the output's texts.
pub(super) fn follow(
    machine: &mut Node<'_>,
    texts: &mut Texts<'_>,
    places: &[Option<Path>],
) -> Option<Vec<Pointer>> {
    // Binary content grows by a third in base64, and is counted both before and after.
    let room = 3 * limits::INPUT_BYTES;
    let mut reader = Reader { texts, places, room, last: 0, at: Vec::new(), found: Vec::new() };
    reader.replace(machine)?;
    Some(reader.found)
}

struct Reader<'t, 'o> {
    texts: &'t mut Texts<'o>,
    places: &'t [Option<Path>],
    /// How many more bytes pointers may stand for.
    room: usize,
    last: usize,
    at: Vec<Segment>,
    found: Vec<Pointer>,
}

impl Reader<'_, '_> {
    fn replace(&mut self, node: &mut Node<'_>) -> Option<()> {
        let is_marked = |text: &str| text.starts_with('*') && !text.starts_with("**");
        let first_key = node.entries().first().and_then(|(key, _)| key.as_str());
        if node.as_str().is_some() || first_key.is_some_and(is_marked) {
            node.value = Value::String(String::from_utf8(self.bytes(node)?).ok()?.into());
        }
        match &mut node.value {
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.within(index.into(), item)?;
                }
            }
            Value::Map(entries) => {
                for (key, value) in entries {
                    let name = key.as_str()?;
                    let name = name.strip_prefix('*').unwrap_or(name).to_owned();
                    key.value = Value::String(name.clone().into());
                    self.within(name.into(), value)?;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn within(&mut self, step: Segment, node: &mut Node<'_>) -> Option<()> {
        self.at.push(step);
        self.replace(node)?;
        self.at.pop().map(drop)
    }

    fn bytes(&mut self, node: &Node<'_>) -> Option<Vec<u8>> {
        let bytes = match &node.value {
            Value::String(text) => match text.strip_prefix('*') {
                Some(distance) if !distance.starts_with('*') => {
                    self.last = self.last.checked_add_signed(distance.parse().ok()?)?;
                    self.whole(self.last)?
                }
                unmarked => unmarked.unwrap_or(text).into(),
            },
            Value::List(items) => {
                let [number, offset, length] = items.as_slice() else { return None };
                let text = self.texts.get(count(number)?)?;
                text.get(count(offset)?..)?.get(..count(length)?)?.to_vec()
            }
            Value::Map(entries) => {
                let [(key, inner)] = entries.as_slice() else { return None };
                match (key.as_str()?, &inner.value) {
                    ("*", Value::List(pieces)) => {
                        let pieces = pieces.iter().map(|piece| self.bytes(piece));
                        return Some(pieces.collect::<Option<Vec<_>>>()?.concat());
                    }
                    ("*", _) => self.whole(count(inner)?)?,
                    ("*base64", _) => STANDARD.encode(self.bytes(inner)?).into(),
                    ("*gzip", _) => gzip::compress_quickly(&self.bytes(inner)?),
                    ("*url", _) => Source::percent_encoded(&self.bytes(inner)?).as_str().into(),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.room = self.room.checked_sub(bytes.len())?;
        Some(bytes)
    }

    fn whole(&mut self, number: usize) -> Option<Vec<u8>> {
        let text = self.texts.point_at(number)?.to_vec();
        if let Some(place) =
            self.places.get(number)?.as_ref().filter(|_| is_worth_locating(&self.at))
        {
            let (in_machine, in_output) = (Path::root().concat(&self.at), place.clone());
            self.found.push(Pointer { in_machine, in_output, bytes: text.len() });
        }
        Some(text)
    }
}

fn count(node: &Node<'_>) -> Option<usize> {
    let Value::Integer(number) = node.value else { return None };
    number.try_into().ok()
}

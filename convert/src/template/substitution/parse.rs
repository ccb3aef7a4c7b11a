//! The grammar of `${...}` as clusterctl has it, which is neither bash's nor that of its own manual.

use std::borrow::Cow;
use std::ops::Range;

use bootstrap_document::limits;

/// A stretch of the input.
pub(super) struct Piece<'t> {
    pub(super) place: Range<usize>,
    pub(super) word: Word<'t>,
}

pub(super) enum Word<'t> {
    Text(Cow<'t, str>),
    Use(Use<'t>),
}

/// One `${...}`.
pub(super) struct Use<'t> {
    pub(super) name: &'t str,
    /// As written after the name, and `#` with no arguments for the length.
    pub(super) operator: &'t str,
    pub(super) arguments: Vec<Word<'t>>,
}

/// The pieces of a text in order. A malformed `${` gives its place.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = Result<Piece<'_>, Range<usize>>> {
    let mut parser = Parser { text, at: 0 };
    std::iter::from_fn(move || {
        let (start, rest) = (parser.at, parser.rest());
        let word = if rest.is_empty() {
            return None;
        } else if parser.eat("$$") {
            // clusterctl closes up `${ NAME }` first, even where it is escaped.
            let closed_up = parser.spaced_name().map(|name| format!("${{{name}}}").into());
            Word::Text(closed_up.unwrap_or("$".into()))
        } else if rest.starts_with("${") {
            let Some(found) = parser.variable(0) else {
                parser.at = parser.at.max(start + 2);
                return Some(Err(start..start + 2));
            };
            Word::Use(found)
        } else {
            let skip = usize::from(rest.starts_with('$'));
            parser.at += rest[skip..].find('$').map_or(rest.len(), |length| skip + length);
            Word::Text(text[start..parser.at].into())
        };
        Some(Ok(Piece { place: start..parser.at, word }))
    })
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
}

impl<'t> Parser<'t> {
    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn eat(&mut self, start: &str) -> bool {
        self.first_of(&[start]).is_some()
    }

    fn first_of(&mut self, starts: &[&str]) -> Option<&'t str> {
        let length = starts.iter().find(|start| self.rest().starts_with(**start))?.len();
        self.at += length;
        Some(&self.text[self.at - length..self.at])
    }

    fn run_of(&mut self, belongs: impl Fn(char) -> bool) -> Option<&'t str> {
        let rest = self.rest();
        let length = rest.find(|next| !belongs(next)).unwrap_or(rest.len());
        self.at += length;
        Some(&rest[..length]).filter(|run| !run.is_empty())
    }

    /// The name in `{ NAME }`, with white space on either side or both.
    fn spaced_name(&mut self) -> Option<&'t str> {
        let mut ahead = Parser { text: self.text, at: self.at };
        ahead.first_of(&["{"])?;
        let before = ahead.run_of(|next| next.is_ascii_whitespace());
        let name = ahead.run_of(|next| next.is_ascii_alphanumeric() || next == '_')?;
        let after = ahead.run_of(|next| next.is_ascii_whitespace());
        before.or(after)?;
        ahead.first_of(&["}"])?;
        self.at = ahead.at;
        Some(name)
    }

    fn variable(&mut self, depth: usize) -> Option<Use<'t>> {
        self.first_of(&["$"]).filter(|_| depth < limits::DEPTH)?;
        if let Some(name) = self.spaced_name() {
            return Some(Use { name, operator: "", arguments: Vec::new() });
        }
        self.first_of(&["{"])?;
        let length = self.first_of(&["#"]);
        let name = self.run_of(|next| next.is_alphanumeric() || next == '_')?;
        let operators = [
            "=", ":=", ":-", ":?", ":+", ":", "##", "#", "%%", "%", "//", "/#", "/%", "/", ",,",
            "^^", ",^", "^,", ",", "^",
        ];
        let operator = length.or_else(|| self.first_of(&operators)).unwrap_or_default();
        let mut arguments = Vec::new();
        match operator {
            "=" | ":=" | ":-" | ":?" | ":+" => {
                while !self.rest().starts_with('}') {
                    arguments.push(self.argument(&['}'], false, depth)?);
                }
            }
            ":" => {
                arguments.push(self.argument(&[':', '}'], false, depth)?);
                if self.run_of(|next| next == ':').is_some() {
                    arguments.push(self.argument(&['}'], false, depth)?);
                }
            }
            "#" | "##" | "%" | "%%" if length.is_none() => {
                arguments.push(self.argument(&['}'], false, depth)?)
            }
            "/" | "//" | "/#" | "/%" => {
                arguments.push(self.argument(&['/'], true, depth)?);
                self.run_of(|next| next == '/')?;
                if !self.rest().starts_with('}') {
                    arguments.push(self.argument(&['}'], true, depth)?);
                }
            }
            _ => {}
        }
        self.eat("}").then_some(Use { name, operator, arguments })
    }

    /// One variable, or text up to the next variable or one of `ends`.
    fn argument(&mut self, ends: &[char], has_escapes: bool, depth: usize) -> Option<Word<'t>> {
        if self.rest().starts_with("${") {
            return self.variable(depth + 1).map(Word::Use);
        }
        let mut text = String::new();
        while !self.rest().starts_with("${") {
            let escape = has_escapes.then(|| self.first_of(&["$$", "\\/", "\\\\"])).flatten();
            match (escape, self.rest().chars().next()) {
                (Some(escape), _) => text.push_str(&escape[1..]),
                (None, Some(next)) if !ends.contains(&next) => {
                    text.push(next);
                    self.at += next.len_utf8();
                }
                (None, _) => break,
            }
        }
        (!text.is_empty()).then(|| Word::Text(text.into()))
    }
}

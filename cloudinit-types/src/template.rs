//! A Jinja template as YAML that can be parsed without rendering it.
//!
//! Comments and `raw` blocks are resolved as Jinja would. The punctuation of each expression is
//! swapped for private-use characters, which YAML takes for plain text, and swapped back in the
//! parsed strings.

use std::ops::Range;

use bootstrap_document::{Finding, Node, Path, Span, Value, code};

use crate::jinja::{find_tag, tag_length};

/// The stand-in for an ASCII character is this plus its code.
const STAND_INS: u32 = 0x10_ff00;

pub(crate) struct Masked {
    pub(crate) text: String,
    /// Offsets in `text` and in the template, from each of which both run alike.
    marks: Vec<(usize, usize)>,
    /// The first statement, such as `{% if %}`. With one, `text` is not what Jinja would give.
    pub(crate) logic: Option<Finding>,
}

impl Masked {
    pub(crate) fn new(template: &str) -> Result<Self, Finding> {
        if let Some(at) = template.find(|character| original(character).is_some()) {
            let message = "a template cannot hold characters from U+10FF00 to U+10FF7F";
            return Err(syntax(message, at..at));
        }
        let mut masked = Self { text: String::new(), marks: Vec::new(), logic: None };
        let mut done = 0;
        while let Some(tag) = Tag::next(template, done)? {
            masked.copy(template, done..tag.eats.start);
            done = tag.eats.end;
            match tag.opener {
                b'{' => masked.mask(&tag)?,
                b'%' if tag.inside.trim() == "raw" => {
                    // Only after `raw` does a line break stay.
                    let start = if tag.strips_after { done } else { tag.span.end };
                    let end = Tag::end_of_raw(template, start)
                        .ok_or_else(|| syntax("this `raw` block is never closed", tag.span))?;
                    masked.copy(template, start..end.eats.start);
                    done = end.eats.end;
                }
                b'%' => drop(masked.logic.get_or_insert_with(|| logic(tag.span))),
                _ => {}
            }
        }
        masked.copy(template, done..template.len());
        Ok(masked)
    }

    fn copy(&mut self, template: &str, range: Range<usize>) {
        self.marks.push((self.text.len(), range.start));
        self.text.push_str(&template[range]);
    }

    fn mask(&mut self, tag: &Tag<'_>) -> Result<(), Finding> {
        if !could_be_expression(tag.inside) {
            return Err(syntax("this is not a Jinja expression", tag.span.clone()));
        }
        self.marks.push((self.text.len(), tag.span.start));
        // Jinja takes a line break for a space, and one line keeps YAML's indentation out of it.
        let lines: Vec<_> =
            tag.inside.split('\n').map(|line| line.trim_end_matches('\r')).collect();
        let lines =
            lines.iter().enumerate().map(|(n, line)| if n > 0 { line.trim_start() } else { line });
        let inside = lines.collect::<Vec<_>>().join(" ").replace('\r', " ");
        // Next to the braces, a sign would control whitespace instead.
        let gap =
            if inside.starts_with(['-', '+']) || inside.ends_with(['-', '+']) { " " } else { "" };
        let expression = ["{{", gap, &inside, gap, "}}"].concat();
        self.text.extend(expression.chars().map(stand_in));
        Ok(())
    }

    /// The place in the template of a stretch of the masked text.
    pub(crate) fn in_template(&self, span: Span, template: &str) -> Span {
        let place = |offset: usize| {
            let before = &self.marks[..self.marks.partition_point(|mark| mark.0 <= offset)];
            let place = before.last().map_or(offset, |mark| mark.1 + offset - mark.0);
            // Inside an expression the two texts differ in length.
            (0..=place.min(template.len())).rfind(|&at| template.is_char_boundary(at)).unwrap_or(0)
        };
        Span::new(place(span.range().start)..place(span.range().end))
    }
}

struct Tag<'t> {
    opener: u8,
    span: Range<usize>,
    /// The tag, and the whitespace that Jinja removes with it.
    eats: Range<usize>,
    strips_after: bool,
    inside: &'t str,
}

impl<'t> Tag<'t> {
    fn next(template: &'t str, from: usize) -> Result<Option<Self>, Finding> {
        let Some(start) = find_tag(&template[from..]).map(|tag| from + tag.start) else {
            return Ok(None);
        };
        let length = tag_length(&template.as_bytes()[start..]).ok_or_else(|| {
            syntax("this opens a Jinja tag that is never closed", start..start + 2)
        })?;
        Ok(Some(Self::at(template, from, start..start + length)))
    }

    fn end_of_raw(template: &'t str, from: usize) -> Option<Self> {
        template[from..].match_indices("{%").find_map(|(at, _)| {
            let rest = template[from + at + 2..].trim_start_matches(['-', '+']).trim_start();
            let rest = rest.strip_prefix("endraw")?.trim_start().trim_start_matches(['-', '+']);
            let end = template.len() - rest.strip_prefix("%}")?.len();
            Some(Self::at(template, from, from + at..end))
        })
    }

    fn at(template: &'t str, from: usize, span: Range<usize>) -> Self {
        let opener = template.as_bytes()[span.start + 1];
        let inside = &template[span.start + 2..span.end - 2];
        let (before, after) = (&template[from..span.start], &template[span.end..]);
        let strips_after = inside.ends_with('-');
        let kept_before = if inside.starts_with('-') { before.trim_end() } else { before };
        let kept_after = match opener {
            _ if strips_after => after.trim_start(),
            b'{' => after,
            _ if inside.ends_with('+') => after,
            _ => after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after),
        };
        let eats = from + kept_before.len()..template.len() - kept_after.len();
        let inside = inside.strip_prefix(['-', '+']).unwrap_or(inside);
        let inside = inside.strip_suffix(['-', '+']).unwrap_or(inside);
        Self { opener, span, eats, strips_after, inside }
    }
}

/// Tells Jinja from what is most often mistaken for it: Go templates, and quotes escaped for YAML.
fn could_be_expression(text: &str) -> bool {
    let (mut quote, mut characters) = (None, text.chars());
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(_), '\\') => drop(characters.next()),
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => quote = Some(character),
            (None, '\\' | '$' | '?' | '@' | '&' | '^' | '#' | '`') => return false,
            _ => {}
        }
    }
    text.trim_start()
        .starts_with(|first: char| first.is_alphanumeric() || "_'\"([{-+".contains(first))
}

fn syntax(message: &'static str, range: Range<usize>) -> Finding {
    Finding::error(code::TEMPLATE_SYNTAX, Path::root(), message)
        .help("cloud-init would drop the whole part; put other text between `{% raw %}` and `{% endraw %}`")
        .at(Span::new(range))
}

fn logic(range: Range<usize>) -> Finding {
    let message = "with a Jinja statement, what this part says is known only on the machine";
    Finding::error(code::TEMPLATE_LOGIC, Path::root(), message).at(Span::new(range))
}

fn stand_in(character: char) -> char {
    let is_plain = character.is_ascii_alphanumeric() || !character.is_ascii();
    char::from_u32(STAND_INS + u32::from(character)).filter(|_| !is_plain).unwrap_or(character)
}

fn original(character: char) -> Option<char> {
    u32::from(character).checked_sub(STAND_INS).and_then(char::from_u32).filter(char::is_ascii)
}

/// Makes every string Jinja source: expressions come back, and what only looks like one is escaped.
pub(crate) fn unmask(node: &mut Node<'_>) {
    match &mut node.value {
        Value::String(text) if text.contains(|c| c == '{' || original(c).is_some()) => {
            *text = as_source(text).into();
            node.bare = None;
        }
        Value::List(items) => items.iter_mut().for_each(unmask),
        Value::Map(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(unmask);
        }
        _ => {}
    }
}

fn as_source(masked: &str) -> String {
    let (mut source, mut characters) = (String::new(), masked.chars().peekable());
    while let Some(character) = characters.next() {
        let next = characters.peek().map(|&next| original(next).unwrap_or(next));
        match (character, next) {
            ('{', Some('{' | '%' | '#')) => source.push_str(crate::jinja::BRACE),
            _ => source.push(original(character).unwrap_or(character)),
        }
    }
    source
}

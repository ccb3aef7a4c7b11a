//! granit-parser's events to trees: tags, aliases, merge keys and the limits.

use std::borrow::Cow;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use granit_parser::{Event, Marker, Parser, ScalarStyle, ScanError, Tag};

use super::{Dialect, python};
use crate::tree::{self, Usage};
use crate::{Document, Finding, Findings, Node, Path, Segment, Span, Value, code};

type Entry<'a> = (Node<'a>, Node<'a>);

pub(super) fn stream(text: &str, dialect: Dialect) -> Result<Vec<Document<'_>>, Finding> {
    let mut builder = Builder::new(text, dialect);
    builder.run().map(|()| builder.documents)
}

pub(super) fn usage(text: &str, dialect: Dialect) -> Usage {
    let mut builder = Builder::new(text, dialect);
    let _ = builder.run();
    builder.usage
}

fn offset(marker: &Marker) -> usize {
    marker.byte_offset().unwrap_or_else(|| marker.index())
}

/// A list or mapping whose end has not come yet.
struct Open {
    is_map: bool,
    is_flow: bool,
    start: Span,
    anchor: usize,
    first_child: usize,
    /// Levels of nesting in its deepest child so far.
    height: usize,
    usage_before: Usage,
}

struct Anchored<'a> {
    node: Node<'a>,
    size: Usage,
    height: usize,
}

struct Builder<'a> {
    text: &'a str,
    dialect: Dialect,
    open: Vec<Open>,
    /// The finished children of everything that is open, keys and values alike.
    children: Vec<Node<'a>>,
    anchors: HashMap<usize, Anchored<'a>>,
    usage: Usage,
    findings: Findings,
    documents: Vec<Document<'a>>,
    /// How far the text has been searched for tabs, if it has any that could matter.
    tabs_checked: Option<usize>,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            open: Vec::new(),
            children: Vec::new(),
            anchors: HashMap::new(),
            usage: Usage::default(),
            findings: Findings::new(),
            documents: Vec::new(),
            tabs_checked: (dialect == Dialect::CloudInit && text.contains('\t')).then_some(0),
        }
    }

    fn run(&mut self) -> Result<(), Finding> {
        // With these three, the parser agrees with libyaml and PyYAML where the specification does not.
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            bom_inside_document_as_content: true,
            emit_comments: false,
        };
        let text = self.text;
        if self.dialect == Dialect::CloudInit {
            self.object(python::bad_character(text), 0)?;
        }
        for event in Parser::new_from_str_with_options(text, options) {
            let (event, span) = event.map_err(|error| self.syntax_error(&error))?;
            self.take(event, Span::new(offset(&span.start)..offset(&span.end)))?;
        }
        self.check_tabs_before(Span::new(text.len()..text.len()))
    }

    fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), Finding> {
        let usage_before = self.usage;
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.usage.add(1, value.len(), self.open.len(), span)?;
                let node = self.scalar(value, style, tag.as_deref(), span)?;
                self.check_tabs_before(span)?;
                if self.dialect == Dialect::CloudInit && matches!(style, ScalarStyle::Plain { .. })
                {
                    let written = self.text.get(span.range()).unwrap_or_default();
                    let objection = python::bad_plain(written, &node.value, self.in_flow());
                    self.object(objection, span.range().start)?;
                }
                self.finish(node, anchor_id, usage_before, 0)
            }
            Event::SequenceStart { anchor_id, ref tag, .. }
            | Event::MappingStart { anchor_id, ref tag, .. } => {
                self.usage.add(1, 0, self.open.len(), span)?;
                if tag.as_ref().is_some_and(|tag| !matches!(tag.core_suffix(), Some("seq" | "map")))
                {
                    return Err(self.unknown_tag(span));
                }
                let is_map = matches!(event, Event::MappingStart { .. });
                let first_child = self.children.len();
                self.open.push(Open {
                    is_map,
                    is_flow: self.in_flow()
                        || matches!(self.text.get(span.range()), Some("[" | "{")),
                    start: span,
                    anchor: anchor_id,
                    first_child,
                    height: 0,
                    usage_before,
                });
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span),
            Event::Alias { anchor_id, .. } => {
                let Some(Anchored { node, size, height }) = self.anchors.get(&anchor_id) else {
                    return Err(self.error("an alias cannot stand inside its own anchor", span));
                };
                self.usage.add(size.values, size.bytes, self.open.len() + height, span)?;
                self.finish(node.clone(), 0, usage_before, *height)
            }
            _ => Ok(()),
        }
    }

    fn in_flow(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_flow)
    }

    /// Looks at the text between the last scalar and this one.
    fn check_tabs_before(&mut self, scalar: Span) -> Result<(), Finding> {
        let Some(from) = self.tabs_checked else { return Ok(()) };
        self.tabs_checked = Some(from.max(scalar.range().end));
        self.object(self.text.get(from..scalar.range().start).and_then(python::stray_tab), from)
    }

    fn object(&self, objection: Option<python::Objection>, from: usize) -> Result<(), Finding> {
        let Some((reason, at)) = objection else { return Ok(()) };
        Err(self.error(reason, Span::new(from + at..from + at)))
    }

    fn scalar(
        &self,
        text: Cow<'a, str>,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<Node<'a>, Finding> {
        let value = match tag {
            Some(tag) => self.tagged(text, tag, span)?,
            None if matches!(style, ScalarStyle::Plain { .. }) => {
                let bare =
                    self.text.get(span.range()).filter(|spelling| spelling.len() == text.len());
                return Ok(Node {
                    value: self.dialect.resolve(&text).unwrap_or(Value::String(text)),
                    span,
                    bare,
                });
            }
            None => Value::String(text),
        };
        Ok(Node::new(value, span))
    }

    fn tagged(&self, text: Cow<'a, str>, tag: &Tag, span: Span) -> Result<Value<'a>, Finding> {
        let name =
            tag.suffix_in_namespace("tag:yaml.org,2002:").ok_or_else(|| self.unknown_tag(span))?;
        match (&*name, self.dialect.resolve(&text)) {
            ("str", _) => Ok(Value::String(text)),
            ("python/unicode", _) if self.dialect == Dialect::CloudInit => Ok(Value::String(text)),
            ("binary", _) => {
                let decoded = match self.dialect {
                    Dialect::CloudInit => python::python_base64(&text),
                    _ => STANDARD.decode(text.split_ascii_whitespace().collect::<String>()).ok(),
                };
                decoded
                    .map(Value::Bytes)
                    .ok_or_else(|| self.error("`!!binary` needs base64 text", span))
            }
            ("float", Some(Value::Integer(value))) => Ok(Value::Float(value as f64)),
            ("null", Some(value @ Value::Null))
            | ("bool", Some(value @ Value::Bool(_)))
            | ("int", Some(value @ Value::Integer(_)))
            | ("float", Some(value @ Value::Float(_)))
            | ("timestamp", Some(value @ Value::Timestamp(_))) => Ok(value),
            ("null" | "bool" | "int" | "float" | "timestamp", _) => {
                Err(self.error("the value does not fit its tag", span))
            }
            _ => Err(self.unknown_tag(span)),
        }
    }

    fn close(&mut self, end: Span) -> Result<(), Finding> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let value = if open.is_map {
            let mut children = self.children.drain(open.first_child..);
            let mut entries = Vec::with_capacity(children.len() / 2);
            while let (Some(key), Some(value)) = (children.next(), children.next()) {
                entries.push((key, value));
            }
            drop(children);
            Value::Map(self.settle_keys(entries)?)
        } else {
            Value::List(self.children.drain(open.first_child..).collect())
        };
        let node = Node::new(value, Span::new(open.start.range().start..end.range().end));
        self.finish(node, open.anchor, open.usage_before, open.height + 1)
    }

    /// Resolves repeated keys and `<<`. A mapping's own keys win, then those of earlier sources.
    fn settle_keys(&mut self, mut entries: Vec<Entry<'a>>) -> Result<Vec<Entry<'a>>, Finding> {
        if let Some((key, _)) =
            entries.iter().find(|(key, _)| matches!(key.value, Value::List(_) | Value::Map(_)))
        {
            let finding = self.error("a list or mapping cannot be a key", key.span);
            return Err(
                finding.help("if this is text that starts with `{` or `[`, put it in quotes")
            );
        }
        let mut inherited = Vec::new();
        for (key, source) in entries.extract_if(.., |(key, _)| key.bare == Some("<<")) {
            let sources = match source.value {
                Value::List(sources) => sources,
                _ => vec![source],
            };
            for source in sources.into_iter().rev() {
                let Value::Map(entries) = source.value else {
                    return Err(self.error("`<<` takes a mapping or a list of mappings", key.span));
                };
                inherited.extend(entries);
            }
        }
        let severity = self.dialect.repeated_key();
        // Only to Python is a key anything but text.
        let by_spelling = self.dialect != Dialect::CloudInit;
        let own = tree::keep_last(entries, by_spelling, |key| {
            if self.findings.has_room_for(severity) {
                self.findings.push(tree::repeated_key(severity, self.path(), key));
            }
        });
        if inherited.is_empty() {
            return Ok(own);
        }
        inherited.extend(own);
        Ok(tree::keep_last(inherited, by_spelling, |_| {}))
    }

    fn finish(
        &mut self,
        node: Node<'a>,
        anchor: usize,
        usage_before: Usage,
        height: usize,
    ) -> Result<(), Finding> {
        if anchor != 0 {
            let size = Usage {
                values: self.usage.values - usage_before.values,
                bytes: self.usage.bytes - usage_before.bytes,
            };
            // The copy that is kept for aliases takes memory too.
            self.usage.add(size.values, size.bytes, 0, node.span)?;
            self.anchors.insert(anchor, Anchored { node: node.clone(), size, height });
        }
        match self.open.last_mut() {
            Some(parent) => {
                let earlier = self.children.len() - parent.first_child;
                if !parent.is_map {
                    tree::check_items(earlier + 1, node.span)?;
                } else if earlier.is_multiple_of(2) {
                    tree::check_key(&node)?;
                    tree::check_items(earlier / 2 + 1, node.span)?;
                }
                parent.height = parent.height.max(height);
                self.children.push(node);
            }
            None => self.documents.push(self.dialect.document(
                self.text,
                node,
                std::mem::take(&mut self.findings),
            )),
        }
        Ok(())
    }

    /// The path of the value that is being built.
    fn path(&self) -> Path {
        let ends =
            self.open.iter().skip(1).map(|open| open.first_child).chain([self.children.len()]);
        let step = |(open, end): (&Open, usize)| match &self.children[open.first_child..end] {
            items if !open.is_map => Some(Segment::from(items.len())),
            done @ [.., key] if done.len() % 2 == 1 => {
                Some(Segment::from(key.key_text().into_owned()))
            }
            _ => None,
        };
        self.open.iter().zip(ends).map_while(step).collect()
    }

    fn error(&self, message: impl Into<Cow<'static, str>>, span: Span) -> Finding {
        // In a list, what looks like a key may be the start of a command that holds a secret.
        let path = self.path();
        let steps = path.segments();
        let item = steps.iter().position(|step| matches!(step, Segment::Index(_)));
        let shown = &steps[..item.map_or(steps.len(), |item| item + 1)];
        Finding::error(code::SYNTAX, Path::root().concat(shown), message).at(span)
    }

    fn unknown_tag(&self, span: Span) -> Finding {
        self.error("this YAML tag is not known", span)
            .help("if this is text that starts with `!`, put it in quotes")
    }

    fn syntax_error(&self, error: &ScanError) -> Finding {
        let start = offset(error.marker());
        // The parser looks ahead within brackets, and so can meet its own, higher limit first.
        if error.info() == "recursion limit exceeded"
            && let Err(too_deep) = Usage::default().add(0, 0, usize::MAX, Span::new(start..start))
        {
            return too_deep;
        }
        let finding = self
            .error(format!("this is not valid YAML: {}", error.info()), Span::new(start..start));
        // The parser stops a line or two after such a space, which nobody can see.
        let mut nearby = self
            .text
            .get(..start)
            .unwrap_or_default()
            .rsplit('\n')
            .filter(|line| !line.trim().is_empty())
            .take(3);
        match nearby.any(|line| line.contains('\u{a0}')) {
            true => finding.help(
                "this line or one just before it has a no-break space (U+00A0); use a plain one",
            ),
            false => finding,
        }
    }
}

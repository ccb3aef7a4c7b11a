//! Butane's tree, made into the one that Ignition's types read.

use std::borrow::Cow;

use bootstrap_document::{
    Finding, Findings, InvalidValue, Node, Path, Segment, Severity, Span, Value, camel_case, code,
    did_you_mean,
};
use bootstrap_model::Content;
use ignition_types::Source;

use super::local::Folder;
use super::modes;
use super::schema::{self, Key};
use super::variant::Variant;
use crate::native::unsupported;

type Entries<'a> = Vec<(Node<'a>, Node<'a>)>;

pub(super) struct Rewriter<'o> {
    variant: Variant,
    pub(super) folder: Folder<'o>,
    /// Whether files may be merged with those of other configs, and so need their content with them.
    has_children: bool,
    /// The content of files by their index, so that it need not go through a data URL.
    pub(super) contents: Vec<Option<Content>>,
    pub(super) findings: Findings,
    at: Vec<Segment>,
}

impl<'o> Rewriter<'o> {
    pub(super) fn new(variant: Variant, folder: Folder<'o>, has_children: bool) -> Self {
        let (contents, findings, at) = Default::default();
        Self { variant, folder, has_children, contents, findings, at }
    }

    pub(super) fn config(&mut self, root: &mut Node<'_>) {
        self.node(root, schema::CONFIG);
        let Value::Map(entries) = &mut root.value else { return };
        let span = Span::default();
        let mut settings =
            take(entries, "ignition").unwrap_or(Node::new(Value::Map(Vec::new()), span));
        if let Value::Map(settings) = &mut settings.value {
            settings.push((text("version", span), text(self.variant.spec.as_str(), span)));
        }
        entries.push((text("ignition", span), settings));
    }

    fn path(&self, key: impl Into<Segment>) -> Path {
        Path::root().concat(&self.at).join(key)
    }

    fn node(&mut self, node: &mut Node<'_>, keys: &'static [Key]) {
        match &mut node.value {
            Value::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.at.push(index.into());
                    self.node(item, keys);
                    self.at.pop();
                }
            }
            Value::Map(entries) => {
                entries.retain_mut(|(key, value)| self.entry(key, value, keys));
                self.resource(entries);
                self.local_unit(entries);
                self.local_keys(entries);
            }
            _ => {}
        }
    }

    /// Rewrites one entry, and says whether to keep it.
    fn entry(&mut self, key: &mut Node<'_>, value: &mut Node<'_>, keys: &'static [Key]) -> bool {
        let known = keys.iter().find(|known| Some(known.name) == key.as_str());
        let Some(known) = known.filter(|known| known.since <= self.variant.spec) else {
            let finding = self.left_out(&key.key_text(), known, keys);
            self.findings.push(finding.at(key.span));
            return false;
        };
        if !known.holds.is_empty() {
            self.at.push(known.name.into());
            self.node(value, known.holds);
            self.at.pop();
        } else if known.name.ends_with("mode")
            && let Some(refusal) = modes::without_zero(value, || self.path(known.name))
        {
            self.findings.push(refusal);
            return false;
        }
        if known.name.contains('_') {
            *key = text(camel_case(known.name), key.span);
        }
        !value.is_null()
    }

    /// As to Butane, a key that this version does not have is only worth a warning.
    fn left_out(&self, name: &str, newer: Option<&Key>, keys: &[Key]) -> Finding {
        let at = self.path(name.to_owned());
        if schema::ADDITIONS.contains(&&*at.to_string()) && newer.is_none() {
            let advice = "run `butane` and give its Ignition config";
            return unsupported(at, format!("only Butane translates `{name}`"), advice);
        }
        let mut finding = Finding::warning(code::UNKNOWN_KEY, at, "Butane ignores this key");
        finding.help = match newer {
            Some(key) => {
                self.variant.first_with(key.since).map(|it| format!("it needs version {it}"))
            }
            None => did_you_mean(name, keys.iter().map(|key| key.name)),
        }
        .map(Into::into);
        if newer.is_none() && self.findings.has_room_for(Severity::Warning) {
            finding = schema::FORM.explain(finding);
        }
        modes::refuse_misspelt_key(finding)
    }

    /// Turns `inline` and `local` into `source`.
    fn resource(&mut self, entries: &mut Entries<'_>) {
        if self.at.get(1) == Some(&"trees".into()) {
            return;
        }
        let (key, node) = match (take(entries, "inline"), take(entries, "local")) {
            (None, None) => return,
            (Some(inline), None) if !has(entries, "source") => ("inline", inline),
            (None, Some(local)) if !has(entries, "source") => ("local", local),
            _ => return self.contradiction("give only one of `source`, `inline` and `local`"),
        };
        let span = node.span;
        let content = match key {
            "local" => self.read(node).map(Content::from),
            _ => scalar(node),
        };
        let content = self.checked(key, span, content).unwrap_or_default();
        let source = match *self.at {
            [_, Segment::Key(ref list), Segment::Index(index), Segment::Key(ref field)]
                if list == "files"
                    && field == "contents"
                    && entries.is_empty()
                    && !self.has_children =>
            {
                self.contents.resize(index, None);
                self.contents.push(Some(content));
                Cow::Borrowed("data:,")
            }
            _ => String::from(Source::from_bytes(&content.bytes(0).unwrap_or_default())).into(),
        };
        entries.push((text("source", span), text(source, span)));
    }

    fn local_unit(&mut self, entries: &mut Entries<'_>) {
        let Some(name) = take(entries, "contentsLocal") else { return };
        if has(entries, "contents") {
            return self.contradiction("give only one of `contents` and `contents_local`");
        }
        let (span, contents) = (name.span, self.read_text(name));
        if let Some(contents) = self.checked("contents_local", span, contents) {
            entries.push((text("contents", span), text(contents, span)));
        }
    }

    fn local_keys(&mut self, entries: &mut Entries<'_>) {
        const KEY: &str = "ssh_authorized_keys_local";
        let Some(Node { value, span, .. }) = take(entries, "sshAuthorizedKeysLocal") else {
            return;
        };
        let names = match value {
            Value::List(names) => Ok(names),
            _ => Err(InvalidValue::new("expected a list of files")),
        };
        let mut keys =
            take(entries, "sshAuthorizedKeys").unwrap_or(Node::new(Value::List(Vec::new()), span));
        for name in self.checked(KEY, span, names).unwrap_or_default() {
            let (span, lines) = (name.span, self.read_text(name));
            let lines = self.checked(KEY, span, lines).unwrap_or_default();
            if let Value::List(keys) = &mut keys.value {
                keys.extend(
                    lines.lines().filter(|it| !it.is_empty()).map(|it| text(it.to_owned(), span)),
                );
            }
        }
        entries.push((text("sshAuthorizedKeys", span), keys));
    }

    fn read(&mut self, name: Node<'_>) -> Result<Vec<u8>, InvalidValue> {
        match scalar(name)? {
            Content::Text(name) => self.folder.read(&name),
            _ => Err(InvalidValue::new("expected the name of a file")),
        }
    }

    fn read_text(&mut self, name: Node<'_>) -> Result<String, InvalidValue> {
        let text = String::from_utf8(self.read(name)?);
        let text = text.map_err(|_| InvalidValue::new("this file is not UTF-8 text"))?;
        Ok(bootstrap_document::without_bom(&text).into())
    }

    fn checked<T>(
        &mut self,
        key: &'static str,
        span: Span,
        value: Result<T, InvalidValue>,
    ) -> Option<T> {
        let refusal = |error: InvalidValue| error.finding(code::INVALID_VALUE, self.path(key));
        value.map_err(refusal).map_err(|finding| self.findings.push(finding.at(span))).ok()
    }

    fn contradiction(&mut self, message: &'static str) {
        let at = Path::root().concat(&self.at);
        self.findings.push(Finding::error(code::CONTRADICTION, at, message));
    }
}

fn text<'a>(text: impl Into<Cow<'a, str>>, span: Span) -> Node<'a> {
    Node::new(Value::String(text.into()), span)
}

fn has(entries: &Entries<'_>, key: &str) -> bool {
    entries.iter().any(|(name, _)| name.as_str() == Some(key))
}

fn take<'a>(entries: &mut Entries<'a>, key: &str) -> Option<Node<'a>> {
    let place = entries.iter().position(|(name, _)| name.as_str() == Some(key))?;
    Some(entries.swap_remove(place).1)
}

/// Any scalar, as it was written.
fn scalar(node: Node<'_>) -> Result<Content, InvalidValue> {
    match node.value {
        Value::String(text) => Ok(text.into_owned().into()),
        Value::Bytes(bytes) => Ok(bytes.into()),
        Value::Null | Value::List(_) | Value::Map(_) if node.bare.is_none() => {
            Err(InvalidValue::new(format!("expected text, found {}", node.value.kind())))
        }
        _ => Ok(node.key_text().into_owned().into()),
    }
}

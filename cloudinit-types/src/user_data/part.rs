//! One part of user-data.

use std::fmt;

use crate::part_kind::{PartKind, strip_prefix_in_any_case};
use crate::{CloudConfig, Jinja, Map, WriteError};

/// One part of user-data. `Debug` shows neither its body nor its headers.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The type that it is labelled with, if any. [`Self::kind`] says what it is taken for.
    pub content_type: Option<PartKind>,
    /// Its name, under which a script is saved.
    pub filename: Option<String>,
    /// Other MIME headers, such as `Merge-Type` and `Launch-Index`.
    pub headers: Map<String>,
    /// Its contents, decoded.
    pub body: Vec<u8>,
}

impl Part {
    /// A part of this kind.
    pub fn new(kind: PartKind, body: impl Into<Vec<u8>>) -> Self {
        Self { content_type: Some(kind), body: body.into(), ..Self::default() }
    }

    /// A part that holds this config, as [`CloudConfig::to_yaml_with`] writes it.
    pub fn cloud_config(config: &CloudConfig, jinja: Jinja) -> Result<Self, WriteError> {
        let kind = if jinja == Jinja::Off { PartKind::CloudConfig } else { PartKind::Jinja };
        Ok(Self::new(kind, config.to_yaml_with(jinja)?))
    }

    /// This part, with a name.
    #[must_use]
    pub fn named(self, filename: impl Into<String>) -> Self {
        Self { filename: Some(filename.into()), ..self }
    }

    /// What cloud-init takes it for: its label, unless that is vague or `text/x-shellscript` and
    /// the first line says otherwise. `None` is a part that it ignores for want of both.
    pub fn kind(&self) -> Option<PartKind> {
        match &self.content_type {
            Some(PartKind::Script) => PartKind::of_body(&self.body).or(Some(PartKind::Script)),
            Some(kind) if !matches!(kind.mime_type(), "text/plain" | "text/x-not-multipart") => {
                Some(kind.clone())
            }
            _ => PartKind::of_body(&self.body),
        }
    }

    /// Like [`Self::kind`], but for a template the kind of what follows its header.
    #[doc(hidden)]
    pub fn rendered_kind(&self) -> Option<PartKind> {
        match self.kind()? {
            PartKind::Jinja => PartKind::of_body(self.body.splitn(2, |&it| it == b'\n').nth(1)?),
            kind => Some(kind),
        }
    }

    /// The name under which cloud-init saves the script at `index`: its own, less the characters
    /// that cloud-init does not allow, or else its number.
    #[doc(hidden)]
    pub fn saved_name(filename: Option<&str>, index: usize) -> String {
        let name = clean_name(filename.unwrap_or_default());
        if name.is_empty() { format!("part-{:03}", index + 1) } else { name }
    }

    /// The addresses that an include part names, in order. Other parts have none.
    pub fn included_urls(&self) -> Vec<&str> {
        let is_include = matches!(self.kind(), Some(PartKind::Include | PartKind::IncludeOnce));
        let lines = self.body.split(|&byte| byte == b'\n').filter(|_| is_include);
        let url = |line| {
            let rest = strip_prefix_in_any_case(line, "#include-once")
                .or_else(|| strip_prefix_in_any_case(line, "#include"));
            let line = rest.map_or(line, <[u8]>::trim_ascii_start);
            let url = str::from_utf8(line.trim_ascii()).ok()?;
            (!line.starts_with(b"#") && !url.is_empty()).then_some(url)
        };
        lines.filter_map(url).collect()
    }

    /// The merge rules of its header, whose name cloud-init wants in exactly this case.
    pub(crate) fn merge_type(&self) -> Option<&str> {
        let values =
            ["Merge-Type", "X-Merge-Type"].into_iter().filter_map(|name| self.headers.get(name));
        values.map(String::as_str).find(|value| !value.is_empty())
    }
}

pub(super) fn clean_name(name: &str) -> String {
    let mut name = name.replace('/', "_");
    name.retain(|c| c.is_ascii_alphanumeric() || "_-.()".contains(c));
    name
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part")
            .field("content_type", &self.content_type)
            .field("filename", &self.filename)
            .field("headers", &self.headers.len())
            .field("body", &format_args!("{} bytes", self.body.len()))
            .finish()
    }
}

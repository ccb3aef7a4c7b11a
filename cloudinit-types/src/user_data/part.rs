//! One part of user-data, and what cloud-init takes it for.

use std::fmt;

use crate::{CloudConfig, Jinja, Map, WriteError, jinja};

/// What cloud-init does with a part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartKind {
    /// Merges it into the config.
    CloudConfig,
    /// Applies it to the config so far, as a JSON patch.
    CloudConfigPatch,
    /// Takes it for a YAML list of further parts.
    Archive,
    /// Runs it once, at the end of the first boot. Scripts run in the order of their names.
    Script,
    /// Runs it at the end of every boot.
    ScriptPerBoot,
    /// Runs it at the end of each instance's first boot.
    ScriptPerInstance,
    /// Runs it once, even if the disk later becomes another instance.
    ScriptPerOnce,
    /// Runs it early in every boot.
    Boothook,
    /// Downloads further user-data from each address in it.
    Include,
    /// The same, but each address is asked only once.
    IncludeOnce,
    /// Renders it, and goes by the first line of the result.
    Jinja,
    /// Loads it as Python that handles other parts.
    PartHandler,
    /// Nothing, unless a part handler or another program knows this MIME type.
    Other(String),
}

/// Each kind's MIME type and first line. Of two lines that start alike, the longer comes first.
const KINDS: [(PartKind, &str, Option<&str>); 12] = [
    (PartKind::Archive, "text/cloud-config-archive", Some("#cloud-config-archive")),
    (PartKind::CloudConfigPatch, "text/cloud-config-jsonp", Some("#cloud-config-jsonp")),
    (PartKind::CloudConfig, "text/cloud-config", Some(crate::write::HEADER)),
    (PartKind::Script, "text/x-shellscript", Some("#!")),
    (PartKind::ScriptPerBoot, "text/x-shellscript-per-boot", None),
    (PartKind::ScriptPerInstance, "text/x-shellscript-per-instance", None),
    (PartKind::ScriptPerOnce, "text/x-shellscript-per-once", None),
    (PartKind::Boothook, "text/cloud-boothook", Some("#cloud-boothook")),
    (PartKind::IncludeOnce, "text/x-include-once-url", Some("#include-once")),
    (PartKind::Include, "text/x-include-url", Some("#include")),
    (PartKind::Jinja, "text/jinja2", Some(jinja::HEADER)),
    (PartKind::PartHandler, "text/part-handler", Some("#part-handler")),
];

impl PartKind {
    /// The kind with this MIME type.
    pub fn from_mime_type(mime_type: &str) -> Self {
        let known = KINDS.into_iter().find(|(_, name, _)| name.eq_ignore_ascii_case(mime_type));
        known.map_or_else(|| Self::Other(mime_type.to_lowercase()), |(kind, ..)| kind)
    }

    /// The kind that cloud-init infers from how `body` starts, whatever its case and after any
    /// blank space.
    pub fn of_body(body: &[u8]) -> Option<Self> {
        let body = body.trim_ascii_start();
        let starts = |line: &str| strip_prefix_in_any_case(body, line).is_some();
        KINDS.into_iter().find(|(_, _, line)| line.is_some_and(starts)).map(|(kind, ..)| kind)
    }

    /// Its MIME type.
    pub fn mime_type(&self) -> &str {
        match self {
            Self::Other(mime_type) => mime_type,
            _ => KINDS.iter().find(|(kind, ..)| kind == self).map_or("", |(_, name, _)| name),
        }
    }
}

fn strip_prefix_in_any_case<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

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

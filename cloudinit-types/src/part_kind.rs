//! What cloud-init takes a piece of user-data for.

use crate::header::HEADER;
use crate::jinja;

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
    (PartKind::CloudConfig, "text/cloud-config", Some(HEADER)),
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

pub(crate) fn strip_prefix_in_any_case<'t>(text: &'t [u8], prefix: &str) -> Option<&'t [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then_some(rest)
}

//! Reading a config from its text.

use std::str::FromStr;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    Document, Finding, Findings, Outcome, Path, Span, code, limits, without_bom,
};

use crate::form::{reading, remedy};
use crate::header::{after_first_line, byte_order_mark, help_for_mime, is_template};
use crate::part_kind::PartKind;
use crate::template::{self, Masked};
use crate::{CloudConfig, Jinja, jinja, names};

impl CloudConfig {
    /// Reads and validates a text that starts with `#cloud-config`.
    ///
    /// A Jinja template is refused, since its strings mean something else; [`Source`] reads both.
    pub fn from_yaml(text: &str) -> Outcome<Self> {
        let source = Source::new(text)?;
        if source.jinja() != Jinja::Off {
            let finding = Finding::error(code::TEMPLATE, Path::root(), "this is a Jinja template");
            return Err(source.locate([finding.help("read it with `Source`").at(Span::default())]));
        }
        source.read()
    }

    /// Reads and validates a tree that is no template.
    #[doc(hidden)]
    pub fn from_document(document: &Document<'_>) -> Outcome<Self> {
        Source::plain(document.text())?.read_document(document)
    }
}

/// [`CloudConfig::from_yaml`] without its warnings. Call that for text whose author should hear of them.
///
/// ```
/// use cloudinit_types::CloudConfig;
///
/// let config: CloudConfig = "#cloud-config\nhostname: web-1\n".parse()?;
/// assert_eq!(config, CloudConfig::new().hostname("web-1"));
/// # Ok::<(), cloudinit_types::Findings>(())
/// ```
impl FromStr for CloudConfig {
    type Err = Findings;

    fn from_str(text: &str) -> Result<Self, Findings> {
        Ok(Self::from_yaml(text)?.value)
    }
}

/// The text of one cloud-config, which may be a Jinja template.
///
/// ```
/// use cloudinit_types::{Jinja, Source};
///
/// let source = Source::new("## template: jinja\n#cloud-config\nhostname: {{ v1.instance_id }}\n")?;
/// let config = source.read()?.value;
/// assert_eq!(config.hostname.as_deref(), Some("{{ v1.instance_id }}"));
/// assert_eq!(source.jinja(), Jinja::Live);
/// # Ok::<(), cloudinit_types::Findings>(())
/// ```
pub struct Source<'a> {
    text: &'a str,
    masked: Option<Masked>,
    about_header: Vec<Finding>,
}

impl<'a> Source<'a> {
    /// Takes user-data, which needs its `#cloud-config` line. Fails on Jinja that is not well formed.
    pub fn new(text: &'a str) -> Result<Self, Findings> {
        let mut source = Self::plain(text)?;
        let masked = is_template(text).then(|| Masked::new(text)).transpose();
        source.masked = masked.map_err(|finding| bootstrap_document::locate(text, [finding]))?;
        let rendered = source.masked.as_ref().map_or(text, |masked| after_first_line(&masked.text));
        if PartKind::of_body(without_bom(rendered).as_bytes()) != Some(PartKind::CloudConfig) {
            let message = "cloud-init ignores a config that does not start with `#cloud-config`";
            let help = match source.masked {
                Some(_) => "make that the line after the Jinja header",
                None => help_for_mime(text.as_bytes()).unwrap_or("make that the first line"),
            };
            let finding = Finding::error(code::MISSING_HEADER, Path::root(), message).help(help);
            source.about_header.push(finding.at(Span::default()));
        } else if let Some(finding) = byte_order_mark(text.as_bytes()) {
            source.about_header.push(finding);
        }
        Ok(source)
    }

    /// Takes a part whose MIME type is `text/cloud-config`. It needs no header, and is no template.
    pub fn plain(text: &'a str) -> Result<Self, Findings> {
        limits::check_size(text.as_bytes())?;
        Ok(Self { text, masked: None, about_header: Vec::new() })
    }

    /// [`Jinja::Live`] for a template, whose strings are read as Jinja source, or else
    /// [`Jinja::Off`]. Writing the config with this keeps its meaning.
    pub fn jinja(&self) -> Jinja {
        if self.masked.is_some() { Jinja::Live } else { Jinja::Off }
    }

    /// Reads and validates the config. A template can be read if its only statements are `raw`
    /// blocks and its expressions stand where text is expected.
    pub fn read(&self) -> Outcome<CloudConfig> {
        self.read_document(&self.document()?)
    }

    /// Gives findings about the config their line and column in this text.
    pub fn locate(&self, findings: impl IntoIterator<Item = Finding>) -> Findings {
        match self.document() {
            Ok(document) => self.locate_in(&document, findings),
            Err(_) => bootstrap_document::locate(self.text, findings),
        }
    }

    /// The findings of [`Self::read`], where what only rendering could tell is no error.
    pub(crate) fn findings(&self) -> Findings {
        let (findings, document) = match self.document() {
            Ok(document) => match self.read_document(&document) {
                Ok(accepted) => (accepted.warnings, None),
                Err(findings) => (findings, Some(document)),
            },
            Err(findings) => (findings, None),
        };
        let excuse = |mut finding: Finding| {
            // Reading gives the last value, as cloud-init does, but what the earlier one says is skipped.
            if finding.code == code::DUPLICATE_KEY {
                finding.severity = crate::Severity::Error;
            }
            let is_unknown = finding.code == code::TEMPLATE_LOGIC
                || document.as_ref().is_some_and(|document| self.is_rendered(document, &finding));
            if is_unknown {
                finding.severity = crate::Severity::Warning;
                finding.code = code::TEMPLATE_UNCHECKED;
                finding.message =
                    "this depends on the machine's data, so it was not checked".into();
                finding.help = None;
            }
            finding
        };
        findings.into_iter().map(excuse).collect()
    }

    /// The untyped tree. In a template its strings are Jinja source, and only [`Self::locate`] knows
    /// their places. Fails on a syntax error, and on a Jinja statement.
    pub fn document(&self) -> Result<Document<'_>, Findings> {
        let with_header = |findings: Findings| {
            let all = self.about_header.iter().cloned().chain(findings);
            bootstrap_document::locate(self.text, all)
        };
        let Some(masked) = &self.masked else {
            return Document::yaml(self.text, Dialect::CloudInit).map_err(with_header);
        };
        if let Some(logic) = &masked.logic {
            return Err(with_header(logic.clone().into()));
        }
        let mut document = Document::yaml(&masked.text, Dialect::CloudInit)
            .map_err(|findings| with_header(self.unmasked(findings)))?;
        template::unmask(document.root_mut());
        Ok(document)
    }

    fn read_document(&self, document: &Document<'_>) -> Outcome<CloudConfig> {
        names::check(names::count(document.root()))?;
        let rules = |config: &CloudConfig| {
            let findings = config.validate().into_iter();
            findings.filter(|finding| !self.is_rendered(document, finding)).collect()
        };
        let mut findings = Findings::new();
        if document.root().is_null() {
            findings.push(Finding::warning(
                code::EMPTY_CONFIG,
                Path::root(),
                "this config is empty",
            ));
        }
        let config = reading::read(document, &Path::root(), rules, remedy::explain, &mut findings);
        if !findings.is_empty() || !self.about_header.is_empty() {
            let found = self.unmasked(document.locate(findings));
            let all = self.about_header.iter().cloned().chain(found);
            findings = bootstrap_document::locate(self.text, all);
        }
        findings.conclude_some(config)
    }

    /// Whether the finding is about a value that holds a Jinja expression.
    fn is_rendered(&self, document: &Document<'_>, finding: &Finding) -> bool {
        let text = || document.root().find(finding.path.segments())?.as_str();
        self.masked.is_some() && text().and_then(jinja::find_tag).is_some()
    }

    /// Like [`Self::locate`], for a caller that has the [`Self::document`] already.
    pub fn locate_in(
        &self,
        document: &Document<'_>,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Findings {
        let (placed, rest): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|finding| finding.span.is_some());
        let rest = self.unmasked(document.locate(rest));
        bootstrap_document::locate(self.text, placed.into_iter().chain(rest))
    }

    /// Moves findings from the masked text to the template, where they have no position yet.
    fn unmasked(&self, findings: Findings) -> Findings {
        let Some(masked) = &self.masked else { return findings };
        let moved = |mut finding: Finding| {
            let inside = |span| masked.in_template(span, self.text);
            (finding.span, finding.position) = (finding.span.map(inside), None);
            finding
        };
        findings.into_iter().map(moved).collect()
    }
}

impl std::fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source").field("jinja", &self.jinja()).finish_non_exhaustive()
    }
}

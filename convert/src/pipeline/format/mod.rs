//! Telling an input's format from its own marker.

use std::fmt;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{Document, Finding, Findings, Path, code, gzip, limits};
use cloudinit_types::network::NetworkConfig;

pub(super) use crate::Format;
use crate::import::cloud_init::preamble::{after_comments, after_jinja_header, starts_with_any};
use crate::import::jinja::names_instance_data;
use crate::template::source::Value;
use crate::{Engine, ReadOptions, Source};

pub(super) mod wrapped;

const CLOUD_INIT_STARTS: [&str; 7] = [
    "#cloud-",
    "#!",
    "## template:",
    "#include",
    "#part-handler",
    "content-type:",
    "mime-version:",
];
const TOP_LEVEL_KEYS: [(&str, Format); 3] =
    [("firstboot", Format::Model), ("apiVersion", Format::Kubernetes), ("variant", Format::Butane)];

impl Format {
    /// The engine that reads this format as it stands, if one does.
    pub fn engine(self) -> Option<Engine> {
        match self {
            Self::CloudInit | Self::CloudConfig => Some(Engine::CloudInit),
            Self::Ignition => Some(Engine::Ignition),
            Self::Model | Self::Kubernetes | Self::Butane | Self::NetworkConfig => None,
        }
    }

    /// The format that `input` says it has. Its file's name plays no part.
    ///
    /// # Errors
    ///
    /// If it has no marker, or is not text.
    pub fn detect(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<Self, Findings> {
        let input = input.as_ref();
        if gzip::is_gzip(input) {
            return Self::of_compressed(input);
        }
        Self::of_text(input)
    }

    /// Only cloud-init takes user-data in gzip. Its reader reports whatever else is wrong with that.
    fn of_compressed(input: &[u8]) -> Result<Self, Findings> {
        let plain = gzip::decompress(input, limits::DECOMPRESSED_BYTES).unwrap_or_default();
        match Self::of_text(&plain) {
            Ok(Self::CloudInit) | Err(_) => Ok(Self::CloudInit),
            Ok(format) => {
                let message =
                    format!("this is {format} in gzip, and only cloud-init's user-data is read so");
                let finding = Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message);
                Err(finding.help("decompress it first, as with `gunzip`").into())
            }
        }
    }

    fn of_text(input: &[u8]) -> Result<Self, Findings> {
        let whole = bootstrap_document::text(input)?;
        let text = bootstrap_document::without_bom(whole).trim_start();
        if starts_for_cloud_init(text) {
            return Ok(Self::CloudInit);
        }
        let is_flow = text.starts_with('{');
        // A key at the start of a line tells the format, even in a file that does not parse.
        let by_line = |line: &str| {
            let is_key = |key| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
            TOP_LEVEL_KEYS.into_iter().find(|&(key, _)| is_key(key))
        };
        if let Some((_, format)) = text.lines().take_while(|_| !is_flow).find_map(by_line) {
            return Ok(format);
        }
        if after_comments(text.as_bytes()).is_some() {
            return Ok(Self::CloudInit);
        }
        let documents = match is_flow {
            // Ignition configs are large, and nearly all of them start so.
            true if text[1..].trim_start().starts_with("\"ignition\"") => {
                return Ok(Self::Ignition);
            }
            true => Document::json(whole).map(|only| vec![only]).or_else(|as_json| {
                Document::yaml_stream(whole, Dialect::Butane).or(Err(as_json))
            })?,
            false => Document::yaml_stream(whole, Dialect::CloudInit)?,
        };
        let marked = TOP_LEVEL_KEYS
            .iter()
            .chain([&("ignition", Self::Ignition)])
            .find(|(key, _)| documents.iter().any(|document| document.root().get(key).is_some()));
        let is_network = || matches!(&documents[..], [only] if NetworkConfig::is_like(only.root()));
        let format = marked
            .map(|(_, format)| *format)
            .or_else(|| is_network().then_some(Self::NetworkConfig));
        format.ok_or_else(|| unknown(text, &documents).into())
    }
}

/// An input with its format, or with the reason why it has none.
pub(super) struct Detected<'a> {
    pub(super) source: Source<'a>,
    pub(super) format: Result<Format, Findings>,
}

/// Each input with its own format, that of its marker, or else that of the options. The options decide
/// for a lone input, whatever its marker.
pub(super) fn detect_all<'a>(sources: &[Source<'a>], options: &ReadOptions) -> Vec<Detected<'a>> {
    let detect = |source: &Source<'a>| {
        let mut source = source.clone();
        source.part_types.clone_from(&options.part_types);
        let format = match (source.value.as_deref(), source.format, options.format) {
            (Some(Value::Layer(_)), ..) => Ok(Format::Model),
            (Some(Value::Config(format, _)), ..) => Ok(*format),
            (None, Some(own), _) => as_given(own, source.bytes),
            (None, None, Some(format)) if sources.len() == 1 => Ok(format),
            (None, None, given) => Format::detect(source.bytes).or_else(|it| given.ok_or(it)),
        };
        if source.value.is_none() && source.format.is_some() && is_blank(source.bytes) {
            source.value = Some(Value::Layer(Box::default()).into());
        }
        if matches!(format, Ok(Format::CloudConfig)) {
            source.format = Some(Format::CloudConfig);
            return Detected { source, format: Ok(Format::CloudInit) };
        }
        Detected { source, format }
    };
    sources.iter().map(detect).collect()
}

/// The format that the caller gave one input, unless the input is marked as another.
fn as_given(format: Format, bytes: &[u8]) -> Result<Format, Findings> {
    let kin = if format == Format::CloudConfig { Format::CloudInit } else { format };
    match Format::detect(bytes) {
        // Many start with `#cloud-config`, which is only a comment there.
        Ok(Format::CloudInit) if format == Format::NetworkConfig => Ok(format),
        Ok(marked) if marked != kin => {
            let message = format!("this is {marked}, and has to be {format}");
            Err(Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message).into())
        }
        _ => Ok(format),
    }
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().is_empty()
}

/// Whether an input for cloud-init is a cloud-config only because the caller says so.
pub(super) fn lacks_header(source: &Source<'_>) -> bool {
    let is_marked = |text: &str| {
        let text = bootstrap_document::without_bom(text).trim_start();
        let text = after_jinja_header(text).map_or(text, str::trim_start);
        starts_for_cloud_init(text) || after_comments(text.as_bytes()).is_some()
    };
    source.format.is_some()
        && !gzip::is_gzip(source.bytes)
        && !str::from_utf8(source.bytes).is_ok_and(is_marked)
}

/// Whether a cloud-config that lacks its header is a template: it says so, or it names instance data, as
/// snippets do that were written for a provider whose own header has Jinja.
pub(super) fn is_bare_template(source: &Source<'_>) -> bool {
    let is_template = |text| after_jinja_header(text).is_some() || names_instance_data(text);
    let text = || str::from_utf8(source.bytes).map(bootstrap_document::without_bom);
    lacks_header(source) && text().is_ok_and(is_template)
}

fn starts_for_cloud_init(text: &str) -> bool {
    starts_with_any(text.as_bytes(), &CLOUD_INIT_STARTS) || has_mime_header(text)
}

fn unknown(text: &str, documents: &[Document<'_>]) -> Finding {
    let help = match looks_like_base64(text) {
        true => "if this is base64, as a platform's API gives it, decode it first",
        false => "start a model file with `firstboot: v1`, and a cloud-config with `#cloud-config`",
    };
    let message = "nothing marks the format of this input";
    let wrapped = documents.iter().find_map(|document| wrapped::in_answer(document.root()));
    wrapped.unwrap_or(Finding::error(code::UNKNOWN_FORMAT, Path::root(), message).help(help))
}

/// Whether `MIME-Version` is among the first headers, which may start with any other, or with `From `.
fn has_mime_header(text: &str) -> bool {
    let is_header = |line: &&str| {
        line.contains(':') || line.starts_with("from ") || line.starts_with([' ', '\t'])
    };
    // cloud-init looks no further than this.
    let end = (0..=text.len().min(4096)).rfind(|&end| text.is_char_boundary(end));
    let start = text[..end.unwrap_or(0)].to_ascii_lowercase();
    // Any YAML looks like headers, and one search is far quicker than going through its lines.
    start.contains("mime-version:")
        && start.lines().take_while(is_header).any(|line| line.starts_with("mime-version:"))
}

fn looks_like_base64(text: &str) -> bool {
    text.len() >= 16
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Model => "a model file",
            Self::Kubernetes => "a Kubernetes manifest",
            Self::CloudInit => "cloud-init user-data",
            Self::CloudConfig => "a cloud-config",
            Self::Ignition => "an Ignition config",
            Self::Butane => "a Butane config",
            Self::NetworkConfig => "a network-config",
        })
    }
}

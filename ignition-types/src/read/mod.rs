//! JSON to a validated config.
//!
//! A faultless config goes straight through serde_json and the rules. Anything else is read again
//! as a tree with positions, by the same derives and rules, so that every finding has its place.

mod keys;
mod prepare;
mod stand_ins;

use std::str::FromStr;

use bootstrap_document::{
    Document, Origins, Path, Segment, Span, UnknownKeys, Value, code, path, read_direct,
};

use crate::spec2::{self, Spec};
use crate::{Config, Finding, Findings, Outcome, Version, added};

impl Config {
    /// Reads and validates a config of spec 3.0 to 3.6, and comes to Ignition's verdict. All
    /// errors and warnings are found in one run, each with its path, line and column.
    ///
    /// As in Ignition, an unknown key is only a warning, and so is a field that is newer than the
    /// config's spec; neither is kept. Children are not looked into: see [`Self::resolve_inline`].
    /// Spec 2 is refused: see [`Self::parse_compatible`].
    ///
    /// ```
    /// use ignition_types::Config;
    ///
    /// let json = r#"{"ignition": {"version": "3.4.0"},
    ///     "storage": {"files": [{"path": "etc/motd", "overwrite": true}]}}"#;
    /// let findings = Config::parse(json).unwrap_err();
    /// let paths: Vec<_> = findings.iter().map(|finding| finding.path.to_string()).collect();
    /// assert_eq!(paths, ["storage.files.0.path", "storage.files.0.overwrite"]);
    /// ```
    pub fn parse(json: &str) -> Outcome<Self> {
        match read_faultless(json) {
            Some(config) => Findings::new().conclude(config),
            None => read_with_positions(json),
        }
    }

    /// [`Self::parse`] for a tree, which may have been changed or built in code.
    #[doc(hidden)]
    pub fn from_document(mut document: Document<'_>) -> Outcome<Self> {
        document.match_keys_as_go(&keys::all());
        read_tree(document, None)
    }

    /// [`Self::parse`] for bytes, which must be UTF-8.
    pub fn parse_bytes(json: &[u8]) -> Outcome<Self> {
        Self::parse(bootstrap_document::text(json)?)
    }

    /// Reads a config of spec 3 as [`Self::parse_bytes`] does, or one of spec 2.0 to 2.4, which it
    /// translates to 3.1 as Flatcar does at boot. Cluster API's kubeadm provider writes spec 2.3.
    ///
    /// Findings have the keys and lines of the input. What spec 3 cannot say is an error. The
    /// inline children of a translated config are taken in, as by [`Self::resolve_inline`].
    ///
    /// ```
    /// use ignition_types::{Config, Version};
    ///
    /// let json = r#"{"ignition": {"version": "2.3.0"},
    ///     "networkd": {"units": [{"name": "eth0.network", "contents": "[Match]\nName=eth0\n"}]}}"#;
    /// let read = Config::parse_compatible(json)?;
    /// assert!(read.warnings.is_empty());
    /// assert_eq!(read.value.version(), Version::V3_1);
    /// assert_eq!(read.value.storage.files[0].path.as_str(), "/etc/systemd/network/eth0.network");
    /// # Ok::<(), ignition_types::Findings>(())
    /// ```
    pub fn parse_compatible(json: impl AsRef<[u8]>) -> Outcome<Self> {
        let json = json.as_ref();
        Self::parse_bytes(json).or_else(|refusal| match tree_of_spec_2(json, &refusal) {
            Some((document, spec)) => Ok(spec2::translate_whole(document, spec)?.map(|it| it.0)),
            None => Err(refusal),
        })
    }

    /// [`Self::parse_compatible`] for a tree, with the way from the config's paths to the tree's.
    #[doc(hidden)]
    pub fn from_compatible_document(mut document: Document<'_>) -> Outcome<(Self, Origins)> {
        document.match_keys_as_go(&keys::all());
        match Spec::of(&document) {
            Some(spec) => spec2::translate_whole(document, spec),
            None => Ok(read_tree(document, None)?.map(|config| (config, Origins::default()))),
        }
    }
}

/// [`Config::parse`] without its warnings, among which are those for keys that are not kept.
impl FromStr for Config {
    type Err = Findings;

    fn from_str(json: &str) -> Result<Self, Findings> {
        Self::parse(json).map(|read| read.value)
    }
}

/// The tree of a config that [`Config::parse`] has refused for being of spec 2.
pub(crate) fn tree_of_spec_2<'a>(
    json: &'a [u8],
    refusal: &Findings,
) -> Option<(Document<'a>, Spec)> {
    refusal.first().filter(|finding| finding.code == code::UNSUPPORTED_VERSION)?;
    let document = Document::json_for_go(str::from_utf8(json).ok()?, &keys::all()).ok()?;
    Spec::of(&document).map(|spec| (document, spec))
}

fn read_faultless(json: &str) -> Option<Config> {
    // An empty list or mapping leaves no trace in the types, but its key may be too new.
    let mut newest_key = Version::V3_0;
    let config: Config = read_direct(json, |key| {
        newest_key = newest_key.max(key_since(key));
        key == "source"
    })?;
    (newest_key <= config.version() && config.ignitions_findings().is_empty()).then_some(config)
}

#[inline]
fn key_since(key: &str) -> Version {
    match key {
        // 3.0 has these in other places. Where they are new, the rules see them.
        "compression" | "shouldExist" => Version::V3_0,
        "custom" => added::IDLE_CUSTOM.since,
        _ => added::FIELDS.iter().find(|it| it.key == key).map_or(Version::V3_0, |it| it.since),
    }
}

#[cold]
fn read_with_positions(json: &str) -> Outcome<Config> {
    let document =
        Document::json_for_go(json, &keys::all()).map_err(|it| explain_syntax(json, it))?;
    let about_mark = json.starts_with('\u{feff}').then(|| {
        let message = "Ignition refuses a config that starts with a byte order mark";
        let finding = Finding::error(code::BYTE_ORDER_MARK, Path::root(), message);
        finding.help("save it as UTF-8 without one").at(Span::new(0..0))
    });
    read_tree(document, about_mark)
}

fn read_tree(mut document: Document<'_>, about_text: Option<Finding>) -> Outcome<Config> {
    let version = version_of(&document)?;
    let mut findings = prepare::prepare(document.root_mut(), version);
    findings.extend(about_text);
    let config = findings
        .absorb(document.read(UnknownKeys::Warn).check(Config::ignitions_findings).finish());
    let consequences: Vec<_> = findings.iter().filter_map(|it| consequence(it, version)).collect();
    document.locate(findings.into_iter().chain(consequences)).conclude_some(config)
}

fn explain_syntax(json: &str, findings: Findings) -> Findings {
    if json.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        return findings;
    }
    let help =
        "an Ignition config is a JSON object; Butane, cloud-config and scripts must be converted";
    findings.into_iter().map(|finding| finding.help(help)).collect()
}

/// Without a known spec nothing else can be judged.
fn version_of(document: &Document<'_>) -> Result<Version, Findings> {
    let (root, at) = (document.root(), path!["ignition", "version"]);
    let finding = match root.find(at.segments()).map(|node| &node.value) {
        Some(Value::String(text)) => match text.parse() {
            Ok(version) => return Ok(version),
            Err(error) if Spec::named(text).is_some() => error
                .finding(code::UNSUPPORTED_VERSION, at)
                .help("translate it to spec 3, as rendering it does"),
            Err(error) => error.finding(code::UNSUPPORTED_VERSION, at),
        },
        Some(Value::Null) | None if root.get("ignitionVersion").is_some() => {
            let message = "this is spec 1, made for Container Linux; expected 3.0.0 to 3.6.0";
            Finding::error(code::UNSUPPORTED_VERSION, path!["ignitionVersion"], message)
        }
        Some(Value::Null) | None => {
            Finding::error(code::MISSING_KEY, at, "the spec version is required")
                .help(r#"a config starts like `{"ignition": {"version": "3.4.0"}}`"#)
        }
        Some(other) => {
            let message = format!("expected text such as \"3.4.0\", found {}", other.kind());
            Finding::error(code::WRONG_TYPE, at, message)
        }
    };
    Err(document.locate([finding]))
}

/// Where a source cannot be done without, Ignition reports a bad one a second time, for what
/// depends on it. A volume's is at `keys`, although no field has that name.
fn consequence(finding: &Finding, version: Version) -> Option<Finding> {
    let [owner @ .., Segment::Key(field)] = finding.path.segments() else { return None };
    if field != "source" || !finding.is_error() || version == Version::V3_0 {
        return None;
    }
    let (at, message) = match owner {
        [volume @ .., Segment::Key(key)] if key == "keyFile" => {
            (Path::root().concat(volume).join("keys"), "the volume's key cannot be fetched")
        }
        [.., Segment::Key(list), Segment::Index(_)] if list != "append" => {
            (Path::root().concat(owner), "this entry cannot be fetched")
        }
        _ => return None,
    };
    Some(Finding::error(code::SOURCE_REQUIRED, at, message).help("mend its `source`"))
}

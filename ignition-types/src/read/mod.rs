//! JSON to a validated config.
//!
//! A faultless config goes straight through serde_json and the rules. Anything else is read again
//! as a tree with positions, by the same derives and rules, so that every finding has its place.

mod keys;
mod prepare;
mod stand_ins;

use bootstrap_document::{
    Document, Path, Segment, Span, UnknownKeys, Value, code, path, read_direct,
};

use crate::{Config, Finding, Findings, Outcome, Version, added};

impl Config {
    /// Reads and validates a config of spec 3.0 to 3.6, and comes to Ignition's verdict. All
    /// errors and warnings are found in one run, each with its path, line and column.
    ///
    /// As in Ignition, an unknown key is only a warning, and so is a field that is newer than the
    /// config's spec; neither is kept. Children are not looked into: see [`Self::resolve_inline`].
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
}

fn read_faultless(json: &str) -> Option<Config> {
    // An empty list or mapping leaves no trace in the types, but its key may be too new.
    let mut newest_key = Version::V3_0;
    let config: Config = read_direct(json, |key| {
        newest_key = newest_key.max(key_since(key));
        key == "source"
    })?;
    (newest_key <= config.version() && config.validate().is_empty()).then_some(config)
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
    let config = findings.absorb(document.read(UnknownKeys::Warn).check(Config::validate).finish());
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
            Err(error) => Finding::error(code::UNSUPPORTED_VERSION, at, error.to_string()),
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

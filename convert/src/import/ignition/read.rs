//! From an Ignition config's text to its machine, and from findings back to the text.

use bootstrap_document::{Document, Finding, Findings, Outcome, Segment, path};
use ignition_types::Config;

use crate::import::butane::modes;
use crate::import::origins::Locator;
use crate::import::{Context, Imported};
use crate::template::skip::{Skipped, Skips};
use crate::{native, receipt};

/// An Ignition config that has been parsed, and not yet converted.
pub(crate) struct Parsed<'a> {
    text: &'a str,
    /// With its inline children and without its receipt, unless it is not valid.
    pub(crate) config: Option<Config>,
    pub(crate) found: Findings,
    /// The place among its files from which a receipt was taken, and that receipt.
    pub(crate) receipt: Option<(usize, String)>,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Findings> {
        // Ignition refuses a byte order mark, but never sees this text.
        let text = bootstrap_document::text(bytes)?;
        let mut found = Findings::new();
        let mut config = resolved(bootstrap_document::without_bom(text), &mut found);
        let receipt = config.as_mut().and_then(receipt::take_file);
        Ok(Self { text, config, found, receipt })
    }

    /// The way from paths in the config to its text.
    pub(crate) fn locator(&self) -> Locator<'a> {
        locator(self.text, Skipped::default(), self.receipt.as_ref().map(|(place, _)| *place))
    }

    /// The machine that the config says, whatever its receipt does.
    pub(crate) fn import(self, context: Context<'_>) -> Outcome<Imported<'a>> {
        let receipt = self.receipt.map(|(place, _)| place);
        as_anyones(self.text, self.config, self.found, receipt, context)
    }
}

/// The config with its inline children, if it is valid.
fn resolved(json: &str, found: &mut Findings) -> Option<Config> {
    let config = found.absorb(Config::parse(json))?;
    found.extend(config.misread_modes());
    if config.ignition.config.is_empty() {
        Some(config)
    } else {
        found.absorb(config.resolve_inline())
    }
}

/// `whole` and `found` are what reading `text` gave. `receipt` is the place among its files from
/// which one was taken.
fn as_anyones<'a>(
    text: &'a str,
    mut whole: Option<Config>,
    mut found: Findings,
    mut receipt: Option<usize>,
    context: Context<'_>,
) -> Outcome<Imported<'a>> {
    let mut skipped = Skipped::default();
    if !context.skips.is_empty() {
        let document = Document::json(text)?;
        let children = document.root().get("ignition").and_then(|it| it.get("config"));
        // Paths are those of the resolved config, which is the text itself unless there are children.
        if children.is_none_or(|it| it.entries().is_empty()) {
            found = Findings::new();
            let json = bootstrap_document::without_bom(text);
            whole = found.absorb(without_skipped(json, context.skips, &mut skipped));
            found.extend(whole.iter().flat_map(Config::misread_modes));
            receipt = whole.as_mut().and_then(receipt::take_file).map(|(place, _)| place);
        } else if let Some(config) = whole.take() {
            whole = without_skipped(&config.to_json(), context.skips, &mut skipped)
                .map_err(|findings| found.extend(findings))
                .ok()
                .map(|accepted| accepted.value);
        }
    }
    let converted = whole.map(|config| super::to_machine(config, &[]));
    Imported::conclude(converted, modes::refuse_slips(found), locator(text, skipped, receipt))
}

fn locator(text: &str, skipped: Skipped, receipt: Option<usize>) -> Locator<'_> {
    Locator::new(move |findings| {
        let restore = |finding| respell(skipped.restore(past_receipt(finding, receipt)));
        let restored = findings.into_iter().map(restore);
        match Document::json(text) {
            Ok(document) => document.locate(restored),
            Err(_) => restored.collect(),
        }
    })
}

/// Counts the receipt again in the path of a file that follows it.
fn past_receipt(mut finding: Finding, receipt: Option<usize>) -> Finding {
    if let [section, Segment::Key(list), Segment::Index(index), rest @ ..] = finding.path.segments()
        && list == "files"
        && finding.span.is_none()
        && receipt.is_some_and(|place| place <= *index)
    {
        finding.path = path![section.clone(), "files", index + 1].concat(rest);
    }
    finding
}

/// Parses a config without what is to be skipped. The findings have paths, but no places.
pub(crate) fn without_skipped(
    json: &str,
    skips: &Skips<'_>,
    skipped: &mut Skipped,
) -> Outcome<Config> {
    let mut document = Document::json(json)?;
    *skipped = skips.apply(document.root_mut());
    native::ignition::read(document)
}

/// Gives a field of the model the name that it has in Ignition.
pub(crate) fn respell(mut finding: Finding) -> Finding {
    let steps = finding.path.segments();
    let [Segment::Key(_), Segment::Key(list), Segment::Index(_), Segment::Key(field), ..] = steps
    else {
        return finding;
    };
    let name = match (&**list, &**field) {
        _ if finding.span.is_some() => return finding,
        ("files", "content" | "source") => "contents",
        (_, "owner") => "user",
        ("units", "masked") => "mask",
        ("users", "absent") => "shouldExist",
        ("users", "createHome") => "noCreateHome",
        ("disks", "wipe") => "wipeTable",
        ("filesystems", "wipe") => "wipeFilesystem",
        _ => return finding,
    };
    finding.path = steps[..3].iter().cloned().chain([name.into()]).collect();
    finding
}

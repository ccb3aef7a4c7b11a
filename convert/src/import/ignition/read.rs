//! From an Ignition config's text to its machine, and from findings back to the text.

use bootstrap_document::{Document, Finding, Findings, Origins, Outcome, Segment, code, path};
use ignition_types::Config;

use crate::Engine;
use crate::import::butane::modes;
use crate::import::{Imported, Locator};
use crate::template::skip::{Skipped, Skips};
use crate::{native, receipt};

/// An Ignition config that has been parsed, and not yet converted.
pub(crate) struct Parsed<'a> {
    text: &'a str,
    /// The tree that patches have made of the text, if there are any.
    patched: Option<Document<'a>>,
    /// With its inline children and without its receipt, unless it is not valid.
    pub(crate) config: Option<Config>,
    pub(crate) found: Findings,
    /// The place among its files from which a receipt was taken, and that receipt.
    pub(crate) receipt: Option<(usize, String)>,
    /// For a config that was translated from spec 2, the way back to the keys of its text.
    origins: Option<Origins>,
    /// What is left out of the text's tree.
    skipped: Skipped,
    /// What is left out of the config once its children are in it.
    skipped_when_resolved: Skipped,
}

impl<'a> Parsed<'a> {
    pub(crate) fn new(bytes: &'a [u8], patched: Option<Document<'a>>) -> Result<Self, Findings> {
        // Ignition refuses a byte order mark, but never sees this text.
        let text = bootstrap_document::text(bytes)?;
        let mut found = Findings::new();
        let parse = || Config::parse(bootstrap_document::without_bom(text));
        let mut origins = None;
        let read = match patched.clone().map_or_else(parse, Config::from_document) {
            Err(refusal) if refusal.iter().any(|it| it.code == code::UNSUPPORTED_VERSION) => {
                translate(patched.clone().map_or_else(|| tree(text), Ok)?, &mut origins)
            }
            read => read,
        };
        let mut config = resolved(read, &mut found);
        let receipt = config.as_mut().and_then(receipt::take_file);
        let (skipped, skipped_when_resolved) = Default::default();
        Ok(Self { text, patched, config, found, receipt, origins, skipped, skipped_when_resolved })
    }

    /// The way from paths in the config to its text.
    pub(crate) fn into_locator(self) -> Locator<'a> {
        let Self { text, patched, origins, skipped, skipped_when_resolved, receipt, .. } = self;
        let receipt = receipt.map(|(place, _)| place);
        Locator::new(move |findings| {
            let restore = |finding| {
                let finding = skipped_when_resolved.restore(count_receipt(finding, receipt));
                let finding = with_ignition_key(finding);
                // One that has its place is about the text already.
                skipped.restore(match origins.as_ref().filter(|_| finding.span.is_none()) {
                    Some(origins) => origins.trace(finding),
                    None => finding,
                })
            };
            let restored = findings.into_iter().map(restore);
            match patched.clone().map_or_else(|| Document::json(text), Ok) {
                Ok(document) => document.locate(restored),
                Err(_) => restored.collect(),
            }
        })
    }

    /// The machine that the config says, whatever its receipt does.
    pub(crate) fn import(mut self, skips: &Skips<'_>) -> Outcome<Imported<'a>> {
        let (mut config, mut found) = (self.config.take(), std::mem::take(&mut self.found));
        if !skips.is_empty() {
            let mut document = self.patched.clone().map_or_else(|| tree(self.text), Ok)?;
            let children = document.root().get("ignition").and_then(|it| it.get("config"));
            // Paths are those of the resolved config, which is the text itself unless there are children.
            if children.is_none_or(|it| it.entries().is_empty()) {
                (self.skipped, found) = (skips.apply(document.root_mut()), Findings::new());
                config = found.absorb(match self.origins {
                    Some(_) => translate(document, &mut self.origins),
                    None => native::ignition::read(document),
                });
                found.extend(config.iter().flat_map(Config::misread_modes));
                self.receipt = config.as_mut().and_then(receipt::take_file);
            } else {
                self.skipped_when_resolved = skip_in_resolved(&mut config, skips, &mut found);
            }
        }
        let converted = config.map(|config| super::to_machine(config, &[]));
        Imported::conclude(
            converted,
            modes::refuse_misread(found),
            self.into_locator(),
            Engine::Ignition.into(),
        )
    }
}

/// The tree of a config, to change before it is read. As in Ignition, the values of a repeated key
/// add up. The case of keys is matched later, when the tree is read.
pub(crate) fn tree(json: &str) -> Result<Document<'_>, Findings> {
    Document::json_for_go(json, &[])
}

/// The config of a tree of spec 2. `origins` is set even if that is refused.
fn translate(document: Document<'_>, origins: &mut Option<Origins>) -> Outcome<Config> {
    let origins = origins.insert(Origins::default());
    Ok(Config::from_compatible_document(document)?.map(|(config, found)| {
        *origins = found;
        config
    }))
}

/// The config with its inline children, if it is valid.
fn resolved(read: Outcome<Config>, found: &mut Findings) -> Option<Config> {
    let config = found.absorb(read)?;
    found.extend(config.misread_modes());
    if config.ignition.config.is_empty() {
        Some(config)
    } else {
        found.absorb(config.resolve_inline())
    }
}

/// Takes what is to be skipped out of a config into which its children have been merged. Its
/// warnings have been reported before.
pub(crate) fn skip_in_resolved(
    config: &mut Option<Config>,
    skips: &Skips<'_>,
    found: &mut Findings,
) -> Skipped {
    let mut skipped = Skipped::default();
    if let Some(whole) = config.take_if(|_| !skips.is_empty()) {
        let read = Document::of(&whole).map_err(Findings::from).and_then(|mut document| {
            skipped = skips.apply(document.root_mut());
            native::ignition::read(document)
        });
        *config = read.map_err(|errors| found.extend(errors)).ok().map(|it| it.value);
    }
    skipped
}

/// Counts the receipt again in the path of a file that follows it. `receipt` is the place among
/// the files from which it was taken.
fn count_receipt(mut finding: Finding, receipt: Option<usize>) -> Finding {
    if let [section, Segment::Key(list), Segment::Index(index), rest @ ..] = finding.path.segments()
        && list == "files"
        && finding.span.is_none()
        && receipt.is_some_and(|place| place <= *index)
    {
        finding.path = path![section.clone(), "files", index + 1].concat(rest);
    }
    finding
}

/// Gives a field of the model the name that it has in Ignition.
pub(crate) fn with_ignition_key(mut finding: Finding) -> Finding {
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

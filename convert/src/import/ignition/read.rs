//! From an Ignition config's text to its machine, and from findings back to the text.

use bootstrap_document::{Document, Finding, Findings, Outcome, Segment};
use bootstrap_model::Section;
use ignition_types::Config;

use crate::import::origins::Locator;
use crate::import::skip::{Skipped, Skips};
use crate::import::{Context, Imported};
use crate::native;

pub(in crate::import) fn import<'a>(
    bytes: &'a [u8],
    context: Context<'_>,
) -> Outcome<Imported<'a>> {
    // Ignition refuses a byte order mark, but never sees this text.
    let text = bootstrap_document::text(bytes)?;
    let json = bootstrap_document::without_bom(text);
    let (mut found, mut skipped) = (Findings::new(), Skipped::default());
    let has_children = |document: Document<'_>| {
        document
            .root()
            .get("ignition")
            .and_then(|it| it.get("config"))
            .is_some_and(|it| !it.entries().is_empty())
    };
    // Paths are those of the resolved config, which is the text itself unless there are children.
    let skips_at_once = !context.skips.is_empty() && !has_children(Document::json(text)?);
    let mut config = found.absorb(match skips_at_once {
        true => without_skipped(json, context.skips, &mut skipped),
        false => Config::parse(json),
    });
    if let Some(parent) = config.take_if(|config| !config.ignition.config.is_empty()) {
        config = found.absorb(parent.resolve_inline());
    }
    if let Some(whole) = config.take_if(|_| !context.skips.is_empty() && !skips_at_once) {
        config = without_skipped(&whole.to_json(), context.skips, &mut skipped)
            .map_err(|findings| found.extend(findings))
            .ok()
            .map(|accepted| accepted.value);
    }
    let converted = config.map(|config| super::to_machine(config, &[]));
    let locator = Locator::new(move |findings| {
        let restored = findings.into_iter().map(|finding| respell(skipped.restore(finding)));
        match Document::json(text) {
            Ok(document) => document.locate(restored),
            Err(_) => restored.collect(),
        }
    });
    Imported::conclude(converted, found, locator)
}

/// Parses a config without what is to be skipped. The findings have paths, but no places.
pub(in crate::import) fn without_skipped(
    json: &str,
    skips: &Skips<'_>,
    skipped: &mut Skipped,
) -> Outcome<Config> {
    let mut document = Document::json(json)?;
    *skipped = skips.apply(document.root_mut());
    native::ignition::parse(&Section::from(document.root()))
}

/// Gives a field of the model the name that it has in Ignition.
pub(in crate::import) fn respell(mut finding: Finding) -> Finding {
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

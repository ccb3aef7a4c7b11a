//! A Butane config as a machine.
//!
//! Butane is Ignition in YAML, with other spellings and a few additions. Its tree is rewritten in
//! place, and then read by Ignition's own types and rules.

mod local;
pub(crate) mod modes;
mod mount_units;
mod rewrite;
mod schema;
mod trees;
mod variant;

use std::collections::HashMap;

use bootstrap_document::yaml::Dialect;
use bootstrap_document::{
    Document, Finding, Findings, Node, Outcome, Path, Segment, UnknownKeys, code, path,
};
use ignition_types::Config;
use serde::de::DeserializeOwned;

use self::local::Folder;
pub use self::local::{LocalEntry, LocalFiles};
use self::rewrite::Rewriter;
use self::variant::Variant;
use super::{Imported, Locator, ignition};
use crate::template::skip::{Skipped, Skips};

/// The entries that Butane's additions generated, by their path in Ignition, and the addition that each came from.
type Generated = HashMap<Path, Path>;

/// Imports `bytes`, or the tree that patches have made of them.
pub(crate) fn import<'a>(
    bytes: &'a [u8],
    patched: Option<Document<'a>>,
    files: Option<&dyn LocalFiles>,
    skips: &Skips<'_>,
) -> Outcome<Imported<'a>> {
    let parse = || Document::yaml(bootstrap_document::text(bytes)?, Dialect::Butane);
    let mut document = patched.map_or_else(parse, Ok)?;
    let variant = Variant::of(document.root()).map_err(|finding| document.locate([finding]))?;
    let as_written = document.outline();
    let has_children = document.root().find(path!["ignition", "config"].segments()).is_some();
    // With children, paths are those of the resolved config, which has none of Butane's additions.
    let is_early =
        |skip: &&str| !has_children || schema::ADDITIONS.iter().any(|it| skip.starts_with(it));
    let skipped = skips.apply_as(document.root_mut(), |skip| Some(skip).filter(is_early));

    let mut rewriter = Rewriter::new(variant, Folder::new(files), has_children);
    rewriter.config(document.root_mut());
    let Rewriter { mut folder, mut contents, findings: mut found, .. } = rewriter;
    let trees: Vec<trees::Tree> = additions(&document, "trees", &mut found);
    let mounts: Vec<mount_units::Addition> = additions(&document, "filesystems", &mut found);
    let mut generated = Generated::new();
    let read = document.read::<Config>(UnknownKeys::Ignore).convert(|mut config, findings| {
        if mounts.len() == config.storage.filesystems.len() {
            mount_units::add(&mut config, &mounts, variant, &mut generated, findings);
        }
        trees::add(&mut config, &trees, &mut folder, &mut generated, findings);
        variant.check(&config, findings);
        findings.extend(config.validate());
        config
    });
    drop(document);
    let mut config = found.absorb(read).filter(|_| !found.has_errors());
    let mut resolved = Skipped::default();
    if let Some(parent) = config.take_if(|_| has_children) {
        contents.clear();
        config = found.absorb(parent.resolve_inline());
        found = modes::refuse_misread(found);
        resolved = ignition::skip_in_resolved(&mut config, skips, &mut found);
    }
    let converted = config.map(|config| ignition::to_machine(config, &contents));
    let locator = Locator::new(move |findings| {
        as_written.locate(findings.into_iter().map(|finding| {
            let finding =
                in_butane(resolved.restore(ignition::with_ignition_key(finding)), &generated);
            let finding = with_source_as_written(skipped.restore(finding), as_written.root());
            match finding.code {
                code::WRONG_TYPE => schema::FORM.explain(finding),
                _ => local::with_remedy(finding),
            }
        }))
    });
    Imported::conclude(converted, found, locator, variant.written_for())
}

/// What a list under `storage` holds beyond Ignition's fields.
fn additions<T: DeserializeOwned>(
    document: &Document<'_>,
    list: &'static str,
    found: &mut Findings,
) -> Vec<T> {
    let at = path!["storage", list];
    if document.root().find(at.segments()).is_none() {
        return Vec::new();
    }
    let read = document.read_at(&at, UnknownKeys::Ignore).finish();
    read.map(|accepted| accepted.value).unwrap_or_else(|errors| {
        // The reading of the whole config reports the rest.
        let is_ours =
            |it: &Finding| list == "trees" || it.path.to_string().ends_with("withMountUnit");
        found.extend(errors.into_iter().filter(|it| is_ours(it) && it.code != code::DUPLICATE_KEY));
        Vec::new()
    })
}

/// Gives a finding about the Ignition config the path that Butane's keys spell.
fn in_butane(mut finding: Finding, generated: &Generated) -> Finding {
    let steps = finding.path.segments();
    match steps.get(..3).and_then(|entry| generated.get(&Path::root().concat(entry))) {
        Some(maker) => return finding.with_path(maker.clone()).unplaced(),
        // An unknown key is spelt as its author spelt it.
        None if finding.code == code::UNKNOWN_KEY => {}
        None => {
            let spelt = |step: &Segment| match step {
                Segment::Key(key) => schema::snake_case(key).into(),
                index => index.clone(),
            };
            finding.path = steps.iter().map(spelt).collect();
        }
    }
    finding
}

/// What is `source` to Ignition may have been written as `inline` or `local`.
fn with_source_as_written(mut finding: Finding, root: &Node<'_>) -> Finding {
    if let [above @ .., Segment::Key(key)] = finding.path.segments()
        && key == "source"
        && let Some(resource) = root.find(above).filter(|it| it.get("source").is_none())
        && let Some(key) = ["inline", "local"].into_iter().find(|key| resource.get(key).is_some())
    {
        finding.path = Path::root().concat(above).join(key);
    }
    finding
}

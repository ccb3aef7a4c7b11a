//! Our own output as the machine that its receipt names, if that renders as the input.

use std::collections::HashMap;

use bootstrap_document::{
    Document, Finding, Findings, Node, Origins, Outcome, Path, Segment, Setting, code, map_findings,
};
use bootstrap_model::Machine;
use cloudinit_types::user_data::{Part, UserData};
use ignition_types::Config;

use super::Format;
use super::render::render_checked;
use crate::import::{Imported, Locator, butane, cloud_init, ignition, network};
use crate::receipt::{self, Output, Pointer, Receipt};
use crate::template::skip::{Skipped, Skips};
use crate::{Engine, Pack, ReadOptions, Source, Target};

/// What an input's receipt is worth.
#[cfg_attr(not(feature = "diff"), expect(dead_code))]
pub(crate) enum Verdict {
    /// It renders as the input for this target, so the input was read as its machine.
    Valid(Target),
    /// The input has the digest, and only its helpers are not what this machine renders as today.
    Stale(Target, Box<Machine>),
    /// The input has been changed, or its target is doubted. The target is a hint, if it is a known one.
    Invalid(Option<Target>),
}

#[cfg(feature = "diff")]
impl Verdict {
    /// What the input was rendered for, as far as that is known.
    pub(crate) fn target(&self) -> Option<&Target> {
        match self {
            Self::Valid(target) | Self::Stale(target, _) => Some(target),
            Self::Invalid(hint) => hint.as_ref(),
        }
    }
}

/// Imports a format that has an importer, by its receipt if that is valid, and tells what any receipt is worth.
/// `patched` is the tree of `source` after its patches, if there are any.
pub(crate) fn import<'a>(
    format: Format,
    source: &Source<'a>,
    patched: Option<Document<'a>>,
    options: &ReadOptions,
    named: Option<&Target>,
    skips: &Skips<'_>,
) -> Outcome<(Imported<'a>, Option<Verdict>)> {
    let mut checker = Checker { options, named, skips, verdict: None, custom: Vec::new() };
    let imported = match (format, patched) {
        (Format::CloudInit, Some(patched)) => cloud_init::import_tree(patched, skips),
        (Format::CloudInit, None) => {
            let parsed = cloud_init::Parsed::new(source)?;
            let parts = &parsed.user_data.parts;
            let check = |(ours, json)| checker.check(json, Output::of_parts(parts, ours));
            match comment(parts).filter(|_| parsed.is_allowed_whole()).and_then(check) {
                Some(reading) => {
                    reading.into_imported(Findings::new(), parsed.into_locator(), Engine::CloudInit)
                }
                None => parsed.import(skips),
            }
        }
        (Format::Ignition, patched) => {
            let parsed = ignition::Parsed::new(source.bytes, patched)?;
            let check = |(config, (_, json)): (_, &(_, String))| {
                checker.check(json, Output::of_ignition(config))
            };
            match parsed.config.as_ref().zip(parsed.receipt.as_ref()).and_then(check) {
                Some(reading) => reading.into_imported(
                    parsed.found.clone(),
                    parsed.into_locator(),
                    Engine::Ignition,
                ),
                None => parsed.import(skips),
            }
        }
        (Format::Butane, patched) => {
            butane::import(source.bytes, patched, options.files.as_deref(), skips)
        }
        (Format::NetworkConfig, patched) => network::import(source.bytes, patched, skips),
        _ => {
            let message = format!("{format} needs the `kubernetes` feature");
            Err(Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message).into())
        }
    };
    let imported = map_findings(imported, |found| checker.warnings().chain(found).collect())?;
    Ok(imported.map(|imported| (imported, checker.verdict)))
}

/// Holds a receipt against its input, and keeps the verdict.
struct Checker<'c> {
    options: &'c ReadOptions,
    /// The target that the caller has named, whose facts need no warning.
    named: Option<&'c Target>,
    skips: &'c Skips<'c>,
    verdict: Option<Verdict>,
    /// The facts in which the target of a receipt differs from the known and the named ones.
    custom: Vec<String>,
}

/// The machine of a receipt, without what is to be skipped.
struct Reading {
    machine: Machine,
    /// From the machine as it was before skipping.
    origins: Origins,
    skipped: Skipped,
    findings: Findings,
}

impl Checker<'_> {
    /// The machine of the receipt in `json`, if that machine renders as `output`.
    fn check(&mut self, json: &str, output: Option<Output<'_>>) -> Option<Reading> {
        self.verdict = Some(Verdict::Invalid(None));
        let output = output.filter(|_| !self.options.ignores_receipts)?;
        let mut receipt = Receipt::read(json, &output, self.named)?;
        let target = receipt.target.clone();
        self.verdict = Some(Verdict::Invalid(receipt.custom.is_empty().then(|| target.clone())));
        if self.options.doubts_custom_targets && !receipt.custom.is_empty() {
            self.custom = receipt.custom;
            return None;
        }
        let machine = receipt.machine().ok()?;
        let is_stale = with_rendered(&machine, &target, |again| {
            let is_stale = !output.is_like(again);
            let is_rest_alike = || output.without_helpers().is_like(&again.without_helpers());
            (!is_stale || receipt.is_intact && is_rest_alike()).then_some(is_stale)
        })?;
        self.custom = std::mem::take(&mut receipt.custom);
        if is_stale {
            // The input is then read like any other, and only that reading may mark a skip as used.
            let reading = Reading::new(receipt, machine, &Skips::new(&self.options.skip));
            self.verdict = Some(Verdict::Stale(target, reading.machine.into()));
            return None;
        }
        self.verdict = Some(Verdict::Valid(target));
        Some(Reading::new(receipt, machine, self.skips))
    }

    fn warnings(&self) -> impl Iterator<Item = Finding> {
        let doubt = match self.verdict {
            None | Some(Verdict::Valid(_)) => None,
            Some(Verdict::Invalid(_)) if !self.custom.is_empty() => None,
            Some(Verdict::Stale(..)) => Some((
                code::STALE_RECEIPT,
                "this user-data has other helpers than this release writes for its receipt, and what they do was not checked",
                "render the file that it came from again",
            )),
            Some(Verdict::Invalid(_)) => Some((
                code::INVALID_RECEIPT,
                "this user-data is not what its receipt renders as, so it is read like any other",
                "make the change in the file that it was rendered from",
            )),
        };
        // A system's facts include commands and paths that the helpers use.
        let custom = (!self.custom.is_empty()).then(|| {
            let message = format!(
                "this user-data was rendered for a target that its receipt describes, and that differs from the known ones in `{}`",
                self.custom.join("`, `")
            );
            let finding = Finding::warning(code::CUSTOM_TARGET, Path::root(), message);
            match self.options.doubts_custom_targets {
                true => finding.help("the receipt counts only if you name that target").setting(Setting::Target),
                false => finding.help("trust the machine as far as you trust those facts"),
            }
        });
        let doubt = doubt
            .map(|(code, message, help)| Finding::warning(code, Path::root(), message).help(help));
        doubt.into_iter().chain(custom)
    }
}

/// The last config that has a receipt, and that receipt.
fn comment(parts: &[Part]) -> Option<(usize, &str)> {
    parts.iter().enumerate().rev().find_map(|(at, part)| Some((at, receipt::comment_in(part)?)))
}

/// What `compare` makes of the output for `machine`, unless there is none.
fn with_rendered<T>(
    machine: &Machine,
    target: &Target,
    compare: impl FnOnce(&Output<'_>) -> Option<T>,
) -> Option<T> {
    let target = target.clone().pack(Pack::Never);
    let bytes = render_checked(machine, &target, machine.validate()).ok()?.value.into_bytes();
    match target.engine {
        Engine::Ignition => {
            let mut config = Config::parse_bytes(&bytes).ok()?.value;
            receipt::take_file(&mut config);
            compare(&Output::of_ignition(&config)?)
        }
        Engine::CloudInit => {
            let parts = UserData::parse(&bytes).ok()?.parts;
            compare(&Output::of_parts(&parts, comment(&parts).map_or(0, |(ours, _)| ours))?)
        }
    }
}

impl Reading {
    fn new(mut receipt: Receipt<'_>, mut machine: Machine, skips: &Skips<'_>) -> Self {
        let places = Places::of(&receipt.pointers);
        let (mut skipped, mut findings) = (Skipped::default(), Findings::new());
        let tree = receipt.document.root_mut().get_mut(Receipt::MACHINE);
        if let Some(tree) = tree.filter(|_| !skips.is_empty()) {
            skipped = places.skip(tree, skips, &mut findings);
            machine = receipt.machine().unwrap_or_else(|errors| {
                findings.extend(errors);
                Machine::new()
            });
        }
        findings.extend(machine.validate());
        let mut origins = Origins::default();
        for (in_machine, in_output) in places.entries.into_iter().chain(places.values) {
            origins.add(in_machine, in_output);
        }
        Self { machine, origins, skipped, findings }
    }

    fn into_imported(
        self,
        found: Findings,
        locator: Locator<'_>,
        engine: Engine,
    ) -> Outcome<Imported<'_>> {
        let Self { machine, origins, skipped, findings } = self;
        let mut found = locator.locate(found);
        // The origins know the entries by their places before skipping.
        let locator = locator.tracing(origins);
        let locator = Locator::new(move |found| {
            locator.locate(found.into_iter().map(|finding| skipped.restore(finding)))
        });
        found.extend(locator.locate(findings));
        found.conclude(Imported { machine, locator, written_for: engine.into() })
    }
}

/// Paths in the machine, each with the path in the output that a finding about it shows. What only a
/// helper holds has none, and keeps the model's path.
struct Places {
    /// Entries of lists, such as a file.
    entries: Vec<(Path, Path)>,
    /// Texts in those entries, or outside any.
    values: Vec<(Path, Path)>,
}

impl Places {
    /// An entry is where its longest text is. Equal texts can be a coincidence, as a link's owner
    /// and a user's name are, so each entry of the output goes to the one that has the most of it.
    fn of(pointers: &[Pointer]) -> Self {
        let mut sorted: Vec<_> = pointers.iter().collect();
        sorted.sort_by_key(|pointer| std::cmp::Reverse(pointer.bytes));
        let (mut places, mut owners) = (HashMap::new(), HashMap::new());
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        for Pointer { in_machine, in_output, .. } in sorted {
            let (ours, theirs) = (entry_of(in_machine), entry_of(in_output));
            if !places.contains_key(&ours) && !owners.contains_key(&theirs) {
                places.insert(ours.clone(), theirs.clone());
                owners.insert(theirs.clone(), ours.clone());
                entries.push((ours.clone(), theirs.clone()));
            }
            if places.get(&ours) == Some(&theirs) && ours != *in_machine {
                values.push((in_machine.clone(), in_output.clone()));
            }
        }
        Self { entries, values }
    }

    /// Takes out of the machine's tree what findings show under the paths to skip.
    fn skip(&self, tree: &mut Node<'_>, skips: &Skips<'_>, findings: &mut Findings) -> Skipped {
        let is_hidden = |path: &str| {
            self.entries.iter().any(|(ours, _)| below(path, &ours.to_string()).is_some())
        };
        // Applying the paths to a copy marks those as used that name the model's own fields.
        skips.apply_as(&mut tree.clone(), |path| Some(path).filter(|path| !is_hidden(path)));
        let mut in_machine = Vec::new();
        for path in skips.paths() {
            let found = self.in_machine(path);
            if !found.is_empty() && skips.has(path) {
                in_machine.extend(found);
            }
        }
        let translated = Skips::new(&in_machine);
        translated.apply(&mut tree.clone());
        findings.extend(translated.unused());
        in_machine.extend(skips.paths().filter(|path| !is_hidden(path)).map(String::from));
        Skips::new(&in_machine).apply(tree)
    }

    /// The paths in the machine for one in the output.
    fn in_machine(&self, path: &str) -> Vec<String> {
        let is_path = |theirs: &Path| spellings(theirs).iter().any(|it| it == path);
        if let Some((ours, _)) = self.values.iter().find(|(_, theirs)| is_path(theirs)) {
            return vec![ours.to_string()];
        }
        let translated = |(ours, theirs): &(Path, Path)| {
            spellings(theirs).iter().find_map(|theirs| match below(theirs, path) {
                Some(_) => Some(ours.to_string()),
                None => Some(format!("{ours}{}", below(path, theirs)?)),
            })
        };
        self.entries.iter().filter_map(translated).collect()
    }
}

/// The rest of `path`, if it is `base` or lies below it.
fn below<'p>(path: &'p str, base: &str) -> Option<&'p str> {
    path.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// How many steps name a part of cloud-init's user-data.
fn part_steps(path: &Path) -> usize {
    match path.segments() {
        [Segment::Key(key), _, _, ..] if key == "parts" => 2,
        _ => 0,
    }
}

/// A path in the output with and without the number of its part.
fn spellings(path: &Path) -> [String; 2] {
    [0, part_steps(path)].map(|from| Path::root().concat(&path.segments()[from..]).to_string())
}

/// The path of the outermost list entry that holds a value, or else of the value itself.
fn entry_of(path: &Path) -> Path {
    let steps = path.segments();
    let is_entry = |&end: &usize| matches!(steps[end - 1], Segment::Index(_));
    let end = (part_steps(path) + 1..=steps.len()).find(is_entry);
    Path::root().concat(&steps[..end.unwrap_or(steps.len())])
}

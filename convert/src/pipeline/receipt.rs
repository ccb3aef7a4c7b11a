//! Our own output as the machine that its receipt names, if that renders as the input.

use std::collections::HashMap;

use bootstrap_document::{Finding, Findings, Node, Origins, Outcome, Path, Segment, Value, code};
use bootstrap_model::Machine;
use cloudinit_types::user_data::{Part, UserData};
use ignition_types::Config;

use super::render_checked;
use crate::import::origins::Locator;
use crate::import::{Context, Format, Imported, butane, cloud_init, ignition};
use crate::receipt::{self, Output, Pointer, Receipt};
use crate::template::skip::{Skipped, Skips};
use crate::{Engine, Pack, ReadOptions, Target};

/// What an input's receipt is worth.
#[cfg_attr(not(feature = "diff"), expect(dead_code))]
pub(crate) enum Verdict {
    /// It renders as the input for this target, so the input was read as its machine.
    Valid(Target),
    /// The input has the digest, and only its helpers are not what this machine renders as today.
    Stale(Target, Box<Machine>),
    /// The input has been changed. The target is a hint, if it is a known one.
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
pub(crate) fn import<'a>(
    format: Format,
    bytes: &'a [u8],
    options: &ReadOptions,
    context: Context<'_>,
) -> Outcome<(Imported<'a>, Option<Verdict>)> {
    let without_receipt = |outcome: Outcome<_>| Ok(outcome?.map(|imported| (imported, None)));
    match format {
        Format::CloudInit => {
            let parsed = cloud_init::Parsed::new(bytes)?;
            let parts = &parsed.user_data.parts;
            let Some((ours, json)) = comment(parts) else {
                return without_receipt(parsed.import(context));
            };
            let mut checked =
                Checked::new(json, Output::of_parts(parts, ours), options, context.skips);
            let outcome = match checked.reading.take() {
                Some(reading) => reading.into_imported(Findings::new(), parsed.locator(context)),
                None => parsed.import(context),
            };
            checked.report(outcome)
        }
        Format::Ignition => {
            let parsed = ignition::Parsed::new(bytes)?;
            let (Some(config), Some((_, json))) = (&parsed.config, &parsed.receipt) else {
                return without_receipt(parsed.import(context));
            };
            let mut checked =
                Checked::new(json, Output::of_ignition(config), options, context.skips);
            let outcome = match checked.reading.take() {
                Some(reading) => reading.into_imported(parsed.found.clone(), parsed.locator()),
                None => parsed.import(context),
            };
            checked.report(outcome)
        }
        Format::Butane => without_receipt(butane::import(bytes, context)),
        _ => {
            let message = format!("{format} needs the `kubernetes` feature");
            Err(Finding::error(code::UNSUPPORTED_FORMAT, Path::root(), message).into())
        }
    }
}

/// A receipt that has been held against its input.
struct Checked {
    verdict: Verdict,
    /// Of a valid one.
    reading: Option<Reading>,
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

impl Checked {
    fn new(
        json: &str,
        output: Option<Output<'_>>,
        options: &ReadOptions,
        skips: &Skips<'_>,
    ) -> Self {
        let invalid =
            |hint| Self { verdict: Verdict::Invalid(hint), reading: None, custom: Vec::new() };
        let Some(output) = output.filter(|_| !options.ignores_receipts) else {
            return invalid(None);
        };
        let Some(mut receipt) = Receipt::read(json, &output) else { return invalid(None) };
        let (target, custom) = (receipt.target.clone(), std::mem::take(&mut receipt.custom));
        let hint = custom.is_empty().then(|| target.clone());
        let Ok(machine) = receipt.machine() else { return invalid(hint) };
        let likeness = with_rendered(&machine, &target, |again| match output.is_like(again) {
            true => Some(Likeness::Whole),
            false => (receipt.is_intact
                && output.without_helpers().is_like(&again.without_helpers()))
            .then_some(Likeness::ButForHelpers),
        });
        match likeness {
            Some(Likeness::Whole) => {
                let reading = Reading::new(receipt, machine, skips, &options.skip);
                Self { verdict: Verdict::Valid(target), reading: Some(reading), custom }
            }
            Some(Likeness::ButForHelpers) => {
                // The paths to skip are used up by the reading that counts.
                let skips = Skips::new(&options.skip);
                let reading = Reading::new(receipt, machine, &skips, &options.skip);
                Self {
                    verdict: Verdict::Stale(target, reading.machine.into()),
                    reading: None,
                    custom,
                }
            }
            None => invalid(hint),
        }
    }

    /// Adds to what reading the input gave the doubts about its receipt, and the verdict.
    fn report(self, outcome: Outcome<Imported<'_>>) -> Outcome<(Imported<'_>, Option<Verdict>)> {
        let said = self.findings();
        let mut accepted =
            outcome.map_err(|errors| said.iter().cloned().chain(errors).collect::<Findings>())?;
        accepted.warnings = said.into_iter().chain(accepted.warnings).collect();
        Ok(accepted.map(|imported| (imported, Some(self.verdict))))
    }

    fn findings(&self) -> Vec<Finding> {
        let warning = |code, message: &str, help: &'static str| {
            Finding::warning(code, Path::root(), message.to_owned()).help(help)
        };
        let doubt = match self.verdict {
            Verdict::Valid(_) => None,
            Verdict::Stale(..) => Some(warning(
                code::STALE_RECEIPT,
                "this user-data has other helpers than this release writes for its receipt, and what they do was not checked",
                "render the file that it came from again",
            )),
            Verdict::Invalid(_) => Some(warning(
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
            warning(code::CUSTOM_TARGET, &message, "trust the machine as far as you trust those facts")
        });
        doubt.into_iter().chain(custom).collect()
    }
}

enum Likeness {
    Whole,
    ButForHelpers,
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
    fn new(
        mut receipt: Receipt<'_>,
        machine: Machine,
        skips: &Skips<'_>,
        paths: &[String],
    ) -> Self {
        let places = Places::of(&receipt.pointers);
        let (mut skipped, mut findings) = (Skipped::default(), Findings::new());
        let mut machine = machine;
        if !paths.is_empty()
            && let Value::Map(entries) = &mut receipt.document.root_mut().value
            && let Some((_, tree)) =
                entries.iter_mut().find(|(key, _)| key.as_str() == Some(Receipt::MACHINE))
        {
            skipped = places.skip(tree, skips, paths, &mut findings);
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

    fn into_imported(self, found: Findings, locator: Locator<'_>) -> Outcome<Imported<'_>> {
        let Self { machine, origins, skipped, findings } = self;
        let found = locator.locate(found.into_iter().collect());
        // The origins know the entries by their places before skipping.
        let (origins, locator) = match skipped.is_empty() {
            true => (origins, locator),
            false => {
                let trace = move |finding| origins.trace(skipped.restore(finding));
                let locate =
                    move |found: Vec<_>| locator.locate(found.into_iter().map(&trace).collect());
                (Origins::default(), Locator::new(locate))
            }
        };
        let findings = locator.locate(findings.into_iter().map(|it| origins.trace(it)).collect());
        found.into_iter().chain(findings).collect::<Findings>().conclude(Imported {
            machine,
            origins,
            locator,
        })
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

    /// Takes out of the machine's tree what findings show under these paths.
    fn skip(
        &self,
        tree: &mut Node<'_>,
        skips: &Skips<'_>,
        paths: &[String],
        findings: &mut Findings,
    ) -> Skipped {
        let is_hidden = |path: &str| {
            self.entries.iter().any(|(ours, _)| below(path, &ours.to_string()).is_some())
        };
        skips.apply_as(&mut tree.clone(), |path| Some(path).filter(|path| !is_hidden(path)));
        let mut in_machine = Vec::new();
        for path in paths {
            let found = self.in_machine(path);
            if !found.is_empty() && skips.has(path) {
                in_machine.extend(found);
            }
        }
        let translated = Skips::new(&in_machine);
        translated.apply(&mut tree.clone());
        findings.extend(translated.unused());
        in_machine.extend(paths.iter().filter(|path| !is_hidden(path)).cloned());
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

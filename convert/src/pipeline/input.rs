//! The machine of one or more inputs, and the way back from its findings to their text.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use bootstrap_document::{
    Accepted, Finding, Findings, Origins, Outcome, Path, Segment, code, map_findings,
};
use bootstrap_model::{Machine, Merged};

use super::conflicts::for_its_author;
use super::format::{Detected, Format, detect_all};
use super::layers::{self, Read, Text};
use super::owned::{Given, OwnedSource};
use super::render::{Linted, as_severe_as_due, conclude, mistakes_without_target, render_and_lint};
use super::{Fingerprint, Verdict, fingerprint};
use crate::target::WrittenFor;
#[cfg(feature = "templates")]
use crate::template::model_file::target::Subject;
use crate::{ReadOptions, Source, Target, UserData};

/// A machine that was read from text. What a target refuses in it points at the line that the author wrote.
///
/// ```
/// use bootstrap_convert::{Engine, Input, ReadOptions, Target};
///
/// let text = "firstboot: v1\nntp:\n  servers: [time.example.net]\n";
/// let input = Input::read(text.as_bytes(), &ReadOptions::new().name("node.yaml"))?;
/// let refusal = input.render(&Target::new(Engine::Ignition)).unwrap_err();
/// assert!(refusal.to_string().starts_with("node.yaml:2:1: error[needs-os]"));
/// # Ok::<(), bootstrap_convert::Findings>(())
/// ```
pub struct Input<'a> {
    machine: Machine,
    /// From paths in the machine to paths that start with the number of a layer.
    origins: Origins,
    texts: Vec<Text<'a>>,
    /// The format of each source.
    pub(crate) formats: Vec<Format>,
    warnings: Findings,
    /// The machine of the manifests alone, if other layers were merged with it.
    manifests_layer: Option<Machine>,
    reading: Reading<'a>,
}

/// What an input was read from.
enum Reading<'a> {
    /// The caller's own sources, which the texts borrow. Our own callers keep none.
    Borrowed(Option<Box<Given<Source<'a>>>>),
    /// Copies, so the texts are [detached](Text::detached).
    Owned(Box<Given<OwnedSource>>),
}

impl<'a> Input<'a> {
    /// Reads an input and applies the rules of its format and of the model.
    ///
    /// # Errors
    ///
    /// Every fault, each with its line and column.
    pub fn read(
        bytes: &'a (impl AsRef<[u8]> + ?Sized),
        options: &ReadOptions,
    ) -> Result<Self, Findings> {
        let source = Source::of_text(options.name.clone(), bytes.as_ref());
        Self::read_layers(&[source], options)
    }

    /// Reads inputs of any formats as [layers](bootstrap_model::Layer), merges them in this order,
    /// and applies the model's rules to the result.
    ///
    /// All Kubernetes manifests together are one layer, in the place of the input that holds the
    /// chosen object. A template that uses `target` needs [`Self::read_for`].
    ///
    /// ```
    /// use bootstrap_convert::{Input, ReadOptions, Source};
    ///
    /// let base = Source::new("base.yaml", "firstboot: v1\nusers: [{name: ops, uid: 1000}]\n");
    /// let site = Source::new("site.yaml", "firstboot: v1\nusers: [{name: ops, uid: 2000}]\n");
    /// let conflict = Input::read_layers(&[base, site], &ReadOptions::new()).unwrap_err().to_string();
    /// assert!(conflict.starts_with("site.yaml:2:26: error[conflict]: users.0.uid"));
    /// assert!(conflict.contains("base.yaml:2:26"));
    /// ```
    ///
    /// # Errors
    ///
    /// Every fault, each with its file, line and column.
    pub fn read_layers(sources: &[Source<'a>], options: &ReadOptions) -> Result<Self, Findings> {
        Ok(Self::read_seeing(sources, options, None)?.keeping(sources, options, None))
    }

    /// Like [`Self::read_layers`], for a caller that will render for `target`. Templates see it.
    ///
    /// ```
    /// use bootstrap_convert::{Input, Os, ReadOptions, Source, Target};
    ///
    /// let source = Source::new("node.yaml", "firstboot: v1\nhostnme: a\nfiles: [{path: /usr/a}]\n");
    /// let target = Target::for_os(Os::FLATCAR);
    /// let errors = Input::read_for(&[source], &ReadOptions::new(), &target).unwrap_err();
    /// assert_eq!([errors[0].code, errors[1].code], ["unknown-key", "read-only"]);
    /// ```
    ///
    /// # Errors
    ///
    /// Those of reading. If there is one input, and it can be read without the values at fault, also
    /// what `target` refuses in the rest.
    pub fn read_for(
        sources: &[Source<'a>],
        options: &ReadOptions,
        target: &Target,
    ) -> Result<Self, Findings> {
        let inputs = detect_all(sources, options);
        let input = Self::read_as(&inputs, options, Some(target)).map_err(|errors| {
            target.policy.apply(with_refusals(errors, &inputs, options, target))
        })?;
        input.check_templates(target)?;
        Ok(input.keeping(sources, options, Some(target)))
    }

    /// Keeps what [`Self::into_owned`] needs.
    fn keeping(
        self,
        sources: &[Source<'a>],
        options: &ReadOptions,
        target: Option<&Target>,
    ) -> Self {
        let given =
            Given { sources: sources.into(), options: options.clone(), target: target.cloned() };
        Self { reading: Reading::Borrowed(Some(given.into())), ..self }
    }

    /// Like [`Self::read_layers`], for inputs whose formats have been detected.
    pub(super) fn read_as(
        inputs: &[Detected<'a>],
        options: &ReadOptions,
        target: Option<&Target>,
    ) -> Result<Self, Findings> {
        Self::merge(layers::read(inputs, options, target)?, inputs)
    }

    /// Like [`Self::read_layers`], with the target that templates see. It need not suit the machine.
    pub(crate) fn read_seeing(
        sources: &[Source<'a>],
        options: &ReadOptions,
        target: Option<&Target>,
    ) -> Result<Self, Findings> {
        Self::read_as(&detect_all(sources, options), options, target)
    }

    pub(super) fn merge(
        read: Accepted<Vec<Read<'a>>>,
        inputs: &[Detected<'_>],
    ) -> Result<Self, Findings> {
        let Accepted { value: read, mut warnings } = read;
        let formats = inputs.iter().flat_map(|input| &input.format).copied().collect();
        let reading = Reading::Borrowed(None);
        let is_whole = read.iter().any(|read| read.is_checked);
        let (mut layers, texts): (Vec<_>, Vec<_>) =
            read.into_iter().map(|Read { layer, text, .. }| (layer, text)).unzip();
        if let ([only], true) = (&mut layers[..], is_whole) {
            let origins = Origins::default().under(&Path::root().join(0));
            let machine = std::mem::take(&mut only.machine);
            return Ok(Self {
                machine,
                origins,
                texts,
                formats,
                warnings,
                manifests_layer: None,
                reading,
            });
        }
        match Merged::new(&layers) {
            Ok(Accepted { value: Merged { machine, origins, .. }, warnings: found }) => {
                warnings.extend(locate(&texts, found));
                let place = texts.iter().position(|text| text.manifests.is_some());
                let manifests_layer = place.map(|place| layers.swap_remove(place).machine);
                Ok(Self { machine, origins, texts, formats, warnings, manifests_layer, reading })
            }
            Err(found) => Err(warnings
                .into_iter()
                .chain(locate(&texts, found.map(|it| for_its_author(it, &texts))))
                .collect()),
        }
    }

    /// The same input with a copy of its texts, to return from the function that has those or to keep in a cache.
    ///
    /// ```
    /// use bootstrap_convert::{Engine, Findings, Input, ReadOptions, Target};
    ///
    /// fn load() -> Result<Input<'static>, Findings> {
    ///     let text = String::from("#cloud-config\npackages: [jq]\n");
    ///     Ok(Input::read(text.as_bytes(), &ReadOptions::new())?.into_owned())
    /// }
    /// let refusal = load()?.render(&Target::new(Engine::Ignition)).unwrap_err();
    /// assert_eq!(refusal[0].position.map(|at| at.line), Some(2));
    /// # Ok::<(), Findings>(())
    /// ```
    pub fn into_owned(self) -> Input<'static> {
        let Self { machine, origins, texts, formats, warnings, manifests_layer, reading } = self;
        let reading = match reading {
            Reading::Borrowed(None) => Reading::Borrowed(None),
            Reading::Borrowed(Some(given)) => Reading::Owned(given.into_owned().into()),
            Reading::Owned(given) => Reading::Owned(given),
        };
        let texts = texts.into_iter().map(Text::detached).collect();
        Input { machine, origins, texts, formats, warnings, manifests_layer, reading }
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The machine, to change in code. Findings about it then have a path, but no line.
    pub fn into_machine(self) -> Machine {
        self.machine
    }

    /// Whether a template has used `target`, so that the machine is only for the one that it was read for.
    #[cfg(feature = "templates")]
    pub fn depends_on_target(&self) -> bool {
        let mut assumptions = self.texts.iter().flat_map(|text| &text.assumptions);
        assumptions.any(|assumption| matches!(assumption.subject, Subject::Fact(_)))
    }

    /// What reading warned of.
    pub fn warnings(&self) -> &Findings {
        &self.warnings
    }

    /// Renders the machine for `target`. The findings include [`Self::warnings`].
    ///
    /// If an input is firstboot's own output for this engine, its system and platform stand in for
    /// those that `target` leaves out. Cluster API's manifests tell their infrastructure provider likewise.
    ///
    /// # Errors
    ///
    /// Everything that the target cannot do, each with its line and column. Or else each fact of
    /// another target that a template was filled in with, if this one differs in it.
    pub fn render(&self, target: &Target) -> Outcome<UserData> {
        let target = self.completed(target);
        self.check_templates(&target)?;
        let Linted { rendered, mistakes } =
            render_and_lint(self.machine(), &target, Findings::new(), self.written_for());
        let mistakes = mistakes.into_iter().map(|mistake| {
            let mistake = self.origins.trace(mistake);
            let written_for = match mistake.path.segments().first() {
                Some(&Segment::Index(layer)) => self.texts.get(layer).map(|text| text.written_for),
                _ => None,
            };
            as_severe_as_due(mistake, written_for.unwrap_or_default(), &target)
        });
        let rendered = map_findings(rendered, |findings| self.locate(findings));
        let outcome = conclude(rendered, self.place(mistakes.collect()), &target.policy);
        map_findings(outcome, in_order)
    }

    /// [`Self::warnings`], and the mistakes that show without a target, as warnings too. The checks take the
    /// engine and the system from the inputs, where those tell them.
    ///
    /// ```
    /// use bootstrap_convert::{Input, ReadOptions};
    ///
    /// let input = Input::read("#cloud-config\nruncmd:\n  - [touch /var/tmp/done]\n", &ReadOptions::new())?;
    /// # #[cfg(feature = "checks")]
    /// assert!(input.check()[0].to_string().starts_with("3:5: warning[needs-shell]: runcmd.0: "));
    /// # Ok::<(), bootstrap_convert::Findings>(())
    /// ```
    pub fn check(&self) -> Findings {
        in_order(self.locate(mistakes_without_target(&self.machine, self.written_for())))
    }

    fn written_for(&self) -> WrittenFor {
        WrittenFor::all(self.texts.iter().map(|text| text.written_for))
    }

    /// The [`fingerprint`] of what [`Self::render`] gives for `target`.
    pub fn fingerprint(&self, target: &Target) -> Fingerprint {
        fingerprint(&self.machine, &self.completed(target))
    }

    /// Refuses a target that the templates were not filled in for.
    #[cfg(feature = "templates")]
    fn check_templates(&self, target: &Target) -> Result<(), Findings> {
        let templates = self.texts.iter().zip(0..).filter(|(text, _)| !text.assumptions.is_empty());
        let refusals = |(text, layer): (&Text<'_>, usize)| {
            let found = super::template_target::refusals(&text.assumptions, target);
            found.into_iter().map(move |finding| finding.under(&Path::root().join(layer)))
        };
        let found = self.place(templates.flat_map(refusals).collect());
        if found.is_empty() {
            Ok(())
        } else {
            Err(self.warnings.iter().cloned().chain(found).collect())
        }
    }

    #[cfg(not(feature = "templates"))]
    fn check_templates(&self, _: &Target) -> Result<(), Findings> {
        Ok(())
    }

    /// What to compare this input on: `given` or else the engine that reads it, completed by its receipt.
    #[cfg(feature = "diff")]
    pub(crate) fn compared_on(&self, given: Option<&Target>) -> Option<Target> {
        let target = given.cloned().or(self.formats[0].engine().map(Target::new))?;
        Some(match self.receipts().find_map(Verdict::target) {
            Some(of_receipt) if of_receipt.engine == target.engine => {
                completed(&target, of_receipt)
            }
            _ => target,
        })
    }

    /// If there are manifests: their machine before any other layer, and the paths of the files that
    /// are filled from Secrets.
    pub(crate) fn manifests(&self) -> Option<(&Machine, &[String])> {
        let secret_files =
            &self.texts.iter().find_map(|text| text.manifests.as_ref())?.secret_files;
        Some((self.manifests_layer.as_ref().unwrap_or(&self.machine), secret_files))
    }

    /// What the receipts of the inputs are worth, in their order.
    pub(crate) fn receipts(&self) -> impl Iterator<Item = &Verdict> {
        self.texts.iter().filter_map(|text| text.receipt.as_ref())
    }

    /// The target, with what it leaves out as the first valid receipt for its engine has it, and as the
    /// manifests do.
    fn completed<'t>(&self, target: &'t Target) -> Cow<'t, Target> {
        let earlier = self.receipts().find_map(|verdict| match verdict {
            Verdict::Valid(earlier) if earlier.engine == target.engine => Some(earlier),
            _ => None,
        });
        let target = earlier.map_or(Cow::Borrowed(target), |it| Cow::Owned(completed(target, it)));
        let manifests = self.texts.iter().find_map(|text| text.manifests.as_ref());
        let Some(manifests) = manifests.filter(|_| target.provider.is_none()) else {
            return target;
        };
        let told = manifests.providers.iter().find(|(engine, _)| *engine == target.engine);
        let provider = told.map(|&(_, provider)| provider);
        Cow::Owned(Target { provider, ..target.into_owned() }.bootstrap_data())
    }

    /// Places findings whose paths start with the number of a layer.
    fn place(&self, findings: Vec<Finding>) -> Findings {
        let placed = match &self.reading {
            Reading::Owned(given) if !findings.is_empty() => {
                given.with_texts(|texts| locate(texts, findings.iter().cloned()))
            }
            _ => None,
        };
        placed.unwrap_or_else(|| locate(&self.texts, findings))
    }

    /// Turns findings about the machine into findings about the text, and adds those of reading.
    fn locate(&self, findings: Findings) -> Findings {
        let (about_target, about_text): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|found| found.path == Path::root());
        let traced = about_text.into_iter().map(|finding| self.origins.trace(finding));
        let located = self.warnings.iter().cloned().chain(self.place(traced.collect()));
        about_target.into_iter().chain(located).collect()
    }
}

/// First the findings about the target, and then those about the texts in their order.
fn in_order(findings: Findings) -> Findings {
    let is_about_target =
        |it: &Finding| it.path == Path::root() && it.file.is_none() && it.span.is_none();
    let (about_target, mut located): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(is_about_target);
    drop_repeated_warnings(&mut located);
    // Files keep the order in which findings first name them.
    let files: HashMap<_, _> =
        (located.iter().enumerate().rev()).map(|(at, it)| (it.file.clone(), at)).collect();
    located.sort_by_key(|it| (it.position.is_none(), files[&it.file], it.position));
    about_target.into_iter().chain(located).collect()
}

/// Adds to the errors of a lone input what `target` refuses in the input without the values at fault.
pub(super) fn with_refusals(
    found: Findings,
    inputs: &[Detected<'_>],
    options: &ReadOptions,
    target: &Target,
) -> Findings {
    /// Leaving out the value that one of these points at does not make the input readable.
    const FATAL: [&str; 3] = [code::SYNTAX, code::LIMIT_EXCEEDED, code::TOO_MANY_FINDINGS];
    let errors = || found.iter().filter(|finding| finding.is_error());
    let is_fatal = |error: &Finding| error.path == Path::root() || FATAL.contains(&error.code);
    // A path to skip holds for every layer, and would take sound values out of the others.
    if inputs.len() != 1 || errors().any(is_fatal) {
        return found;
    }
    let mut options = options.clone();
    options.skip.extend(errors().map(|error| error.path.to_string()));
    let rest = Input::read_as(inputs, &options, Some(target)).ok();
    let lenient = target.clone().policy(target.policy.clone().strict(false));
    let refusals = rest.and_then(|input| input.render(&lenient).err()).into_iter().flatten();
    // A value that has lost a part may be refused for that alone.
    let holds_error = |at: &Path| errors().any(|it| it.path.segments().starts_with(at.segments()));
    let new = refusals.filter(|refusal| refusal.is_error() && !holds_error(&refusal.path));
    found.iter().cloned().chain(new).collect()
}

/// Drops each warning that an error of the same kind and place repeats.
fn drop_repeated_warnings(findings: &mut Vec<Finding>) {
    let errors: HashSet<_> = findings.iter().filter(|it| it.is_error()).map(identity).collect();
    findings.retain(|it| errors.is_empty() || it.is_error() || !errors.contains(&identity(it)));
}

/// What makes two findings the same: their file, path and code.
pub(super) fn identity(finding: &Finding) -> (Option<Arc<str>>, Path, &'static str) {
    (finding.file.clone(), finding.path.clone(), finding.code)
}

/// `target`, with what it leaves out as `earlier` has it.
fn completed(target: &Target, earlier: &Target) -> Target {
    let mut target = target.clone();
    target.os = target.os.or_else(|| earlier.os.clone());
    target.platform = target.platform.or_else(|| earlier.platform.clone());
    // Another system may not read that spec.
    target.spec = target.spec.or(earlier.spec.filter(|_| target.os == earlier.os));
    if earlier.provider.is_some() { target.bootstrap_data() } else { target }
}

/// Places findings whose paths start with the number of a layer, and the other place of each.
fn locate(texts: &[Text<'_>], findings: impl IntoIterator<Item = Finding>) -> Findings {
    let mut findings: Vec<_> = findings.into_iter().collect();
    // Locating sorts, so each other place carries its finding's number as its message.
    let numbered = |(number, finding): (usize, &mut Finding)| {
        let mut other = finding.other.take()?;
        other.message = number.to_string().into();
        Some(other)
    };
    let others = findings.iter_mut().enumerate().filter_map(numbered);
    for mut other in locate_by_layer(texts, others.collect()) {
        let number = std::mem::take(&mut other.message).parse::<usize>();
        if let Some(finding) = number.ok().and_then(|number| findings.get_mut(number)) {
            finding.other = Some(other);
        }
    }
    locate_by_layer(texts, findings)
}

fn locate_by_layer(texts: &[Text<'_>], findings: Vec<Finding>) -> Findings {
    let (mut nowhere, mut by_layer) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for mut finding in findings {
        match finding.path.segments() {
            &[Segment::Index(layer), ref rest @ ..] if layer < texts.len() => {
                finding.path = Path::root().concat(rest);
                by_layer.entry(layer).or_default().push(finding);
            }
            _ => nowhere.push(finding),
        }
    }
    let located = by_layer.into_iter().flat_map(|(layer, found)| texts[layer].locate(found));
    located.chain(nowhere).collect()
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("machine", self.machine()).finish_non_exhaustive()
    }
}

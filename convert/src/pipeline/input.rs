//! The machine of one or more inputs, and the way back from its findings to their text.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

use bootstrap_document::{Accepted, Finding, Findings, Outcome, Path, Segment};
use bootstrap_model::{Machine, Merged};

use super::layers::{self, Read, Text};
use super::{Verdict, render_checked};
use crate::import::origins::Origins;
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
    warnings: Findings,
    /// The machine of the manifests alone, if other layers were merged with it.
    manifests_layer: Option<Machine>,
}

impl<'a> Input<'a> {
    /// Reads an input and applies the rules of its format and of the model.
    ///
    /// # Errors
    ///
    /// Every fault, each with its line and column.
    pub fn read(bytes: &'a [u8], options: &ReadOptions) -> Result<Self, Findings> {
        Self::read_layers(
            &[Source { name: options.name.clone(), bytes, patches: Vec::new() }],
            options,
        )
    }

    /// Reads inputs of any formats as [layers](bootstrap_model::Layer), merges them in this order,
    /// and applies the model's rules to the result.
    ///
    /// All Kubernetes manifests together are one layer, in the place of the input that holds the
    /// chosen object.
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
        Self::merge(layers::read(sources, options)?)
    }

    pub(super) fn merge(read: Accepted<Vec<Read<'a>>>) -> Result<Self, Findings> {
        let Accepted { value: read, mut warnings } = read;
        let is_whole = read.iter().any(|read| read.is_checked);
        let (mut layers, texts): (Vec<_>, Vec<_>) =
            read.into_iter().map(|Read { layer, text, .. }| (layer, text)).unzip();
        if let ([only], true) = (&mut layers[..], is_whole) {
            let origins = Origins::default().under(&Path::root().join(0));
            let machine = std::mem::take(&mut only.machine);
            return Ok(Self { machine, origins, texts, warnings, manifests_layer: None });
        }
        match Merged::new(&layers) {
            Ok(Accepted { value: Merged { machine, origins, .. }, warnings: found }) => {
                warnings.extend(locate(&texts, found));
                let place = texts.iter().position(|text| text.secret_files.is_some());
                let manifests_layer = place.map(|place| layers.swap_remove(place).machine);
                Ok(Self { machine, origins, texts, warnings, manifests_layer })
            }
            Err(found) => Err(warnings.into_iter().chain(locate(&texts, found)).collect()),
        }
    }

    /// The machine.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The machine, to change in code. Findings about it then have a path, but no line.
    pub fn into_machine(self) -> Machine {
        self.machine
    }

    /// What reading warned of.
    pub fn warnings(&self) -> &Findings {
        &self.warnings
    }

    /// Renders the machine for `target`. The findings include [`Self::warnings`].
    ///
    /// If an input is firstboot's own output for this engine, its system and platform stand in for
    /// those that `target` leaves out.
    ///
    /// # Errors
    ///
    /// Everything that the target cannot do, each with its line and column.
    pub fn render(&self, target: &Target) -> Outcome<UserData> {
        match render_checked(self.machine(), &self.completed(target), Findings::new()) {
            Ok(Accepted { value, warnings }) => {
                Ok(Accepted { value, warnings: self.locate(warnings) })
            }
            Err(findings) => Err(self.locate(findings)),
        }
    }

    /// If there are manifests: their machine before any other layer, and the paths of the files that
    /// are filled from Secrets.
    pub(crate) fn manifests(&self) -> Option<(&Machine, &[String])> {
        let secret_files = self.texts.iter().find_map(|text| text.secret_files.as_deref())?;
        Some((self.manifests_layer.as_ref().unwrap_or(&self.machine), secret_files))
    }

    /// What the receipts of the inputs are worth, in their order.
    pub(crate) fn receipts(&self) -> impl Iterator<Item = &Verdict> {
        self.texts.iter().filter_map(|text| text.receipt.as_ref())
    }

    /// The target, with what it leaves out as the first valid receipt for its engine has it.
    fn completed<'t>(&self, target: &'t Target) -> Cow<'t, Target> {
        let earlier = self.receipts().find_map(|verdict| match verdict {
            Verdict::Valid(earlier) if earlier.engine == target.engine => Some(earlier),
            _ => None,
        });
        earlier.map_or(Cow::Borrowed(target), |earlier| Cow::Owned(completed(target, earlier)))
    }

    /// Turns findings about the machine into findings about the text, and adds those of reading.
    fn locate(&self, findings: Findings) -> Findings {
        let (about_target, about_text): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|found| found.path == Path::root());
        let traced = about_text.into_iter().map(|finding| self.origins.trace(finding));
        let mut located: Vec<_> =
            self.warnings.iter().cloned().chain(locate(&self.texts, traced)).collect();
        drop_overtaken(&mut located);
        let mut files = BTreeMap::new();
        located
            .iter()
            .enumerate()
            .for_each(|(at, it)| _ = files.entry(it.file.clone()).or_insert(at));
        located
            .sort_by_key(|it| (it.position.is_none(), files.get(&it.file).copied(), it.position));
        about_target.into_iter().chain(located).collect()
    }
}

/// Drops each warning that an error of the same kind and place repeats.
fn drop_overtaken(findings: &mut Vec<Finding>) {
    let errors: HashSet<_> = findings.iter().filter(|it| it.is_error()).map(identity).collect();
    findings.retain(|it| errors.is_empty() || it.is_error() || !errors.contains(&identity(it)));
}

pub(super) fn identity(finding: &Finding) -> (Option<Arc<str>>, Path, &'static str) {
    (finding.file.clone(), finding.path.clone(), finding.code)
}

/// `target`, with what it leaves out as `earlier` has it.
pub(crate) fn completed(target: &Target, earlier: &Target) -> Target {
    let mut target = target.clone();
    target.os = target.os.or_else(|| earlier.os.clone());
    target.platform = target.platform.or_else(|| earlier.platform.clone());
    // Another system may not read that spec.
    target.spec = target.spec.or(earlier.spec.filter(|_| target.os == earlier.os));
    target
}

/// Places findings whose paths start with the number of a layer, and the other place of each.
fn locate(texts: &[Text<'_>], findings: impl IntoIterator<Item = Finding>) -> Findings {
    let mut findings: Vec<_> = findings.into_iter().collect();
    // Locating sorts, so each other place carries its finding's number as its message.
    let others = findings.iter_mut().enumerate().filter_map(|(number, finding)| {
        finding.other.take().map(|mut other| {
            other.message = number.to_string().into();
            other
        })
    });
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
    by_layer
        .into_iter()
        .flat_map(|(layer, found)| texts[layer].locate(found))
        .chain(nowhere)
        .collect()
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("machine", self.machine()).finish_non_exhaustive()
    }
}

//! What an input will do, for a person to read.

mod commands;
mod envelope;
mod files;
mod report;
mod size;

use std::fmt;

use bootstrap_document::{Finding, Findings, Outcome, Severity, code};
use bootstrap_model::Machine;

pub use self::envelope::{Envelope, Packing};
pub use self::size::Size;
use super::outline::{Detail, KnownSecrets, redact};
use crate::pipeline::carried;
use crate::{Input, ReadOptions, Source, Target};

/// What some inputs will do.
///
/// `Display` is the report of `firstboot inspect`. It has no text of any file, unit or script, and no
/// path of a URL; [`with_content`](Self::with_content) adds those. `Debug` shows no secret.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// Each input, and how it is packed.
    pub inputs: Vec<Envelope>,
    /// The machine. What it held for the other engine is translated, if the target takes all of that.
    pub machine: Machine,
    /// The size of the input, if it is ready for the target's engine or there is no target; else
    /// that of what the target would get.
    pub size: Option<Size>,
    /// Whether the target refuses the machine for more than its size. The warnings then say why.
    pub is_refused: bool,
    /// What came from Kubernetes Secrets, which the machine itself does not tell.
    secrets: KnownSecrets,
}

impl Inspection {
    /// The report, followed by the text of the files, units and scripts.
    ///
    /// What is known to be secret stays hidden: what came from a Kubernetes Secret, files that are
    /// private by their mode or their directory's, private keys, password hashes, environments and
    /// HTTP headers.
    pub fn with_content(&self) -> impl fmt::Display {
        report::Report { inspection: self, detail: Detail::Content }
    }

    /// The report with nothing hidden: passwords, addresses, and the text of every file.
    pub fn with_secrets(&self) -> impl fmt::Display {
        report::Report { inspection: self, detail: Detail::Secrets }
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        report::Report { inspection: self, detail: Detail::Facts }.fmt(f)
    }
}

/// Reads inputs as the layers of one machine, and tells what it will do.
///
/// ```
/// use bootstrap_convert::{Os, Platform, ReadOptions, Source, Target, inspect};
///
/// let text = "#cloud-config\nwrite_files: [{path: /etc/token, permissions: '0600', content: s3cret}]\n";
/// let target = Target::for_os(Os::UBUNTU).platform(Platform::AWS);
/// let found = inspect(&[Source::new("user-data", text)], &ReadOptions::new(), Some(&target))?.value;
/// assert!(found.size.as_ref().is_some_and(|size| size.fits()));
/// assert!(found.to_string().contains("0600  root  6 bytes  /etc/token"));
/// assert!(!found.to_string().contains("s3cret"));
/// # Ok::<(), bootstrap_convert::Findings>(())
/// ```
///
/// # Errors
///
/// If the inputs cannot be read. What the target would refuse is only a warning here.
pub fn inspect(
    sources: &[Source<'_>],
    options: &ReadOptions,
    target: Option<&Target>,
) -> Outcome<Inspection> {
    let input = Input::read_seeing(sources, options, target).map_err(redact::findings)?;
    let envelope = |(source, format): (_, &_)| Envelope::of(source, *format);
    let inputs: Vec<_> = sources.iter().zip(&input.formats).map(envelope).collect();
    let mut secrets = KnownSecrets::default();
    secrets.add_manifests(&input);
    let is_unchanged = options.skip.is_empty()
        && sources.iter().all(|it| it.is_as_written() && it.format.is_none());
    let own = match &inputs[..] {
        [only] if is_unchanged => Size::of_input(only, target),
        _ => None,
    };
    let (size, findings, machine) = match (own, target) {
        (None, Some(target)) => {
            let (size, findings) = Size::rendered(&input, target);
            let mut machine = carried(input.machine(), target);
            // Ignition removes no default user, and a warning has said so.
            machine.default_user.keep.take_if(|_| target.engine == crate::Engine::Ignition);
            (size, findings, machine)
        }
        (own, Some(target)) if target.os.is_some() => {
            (own, findings_as_it_is(&input, target), input.into_machine())
        }
        (own, _) => (own, input.warnings().clone(), input.into_machine()),
    };
    let is_refused = findings.iter().any(|it| it.is_error() && it.code != code::TOO_LARGE)
        || target.is_some() && size.is_none();
    let warnings = findings.map(|mut finding| {
        finding.severity = Severity::Warning;
        finding
    });
    let inspection = Inspection { inputs, machine, size, is_refused, secrets };
    redact::findings(warnings).conclude(inspection)
}

/// What a system refuses in user-data that its engine gets as it is. Findings about the size and the
/// platform are left out, since they concern the rendered form.
fn findings_as_it_is(input: &Input<'_>, target: &Target) -> Findings {
    let found = input.render(target).map_or_else(|errors| errors, |rendered| rendered.warnings);
    let applies = |it: &Finding| !matches!(it.code, code::TOO_LARGE | code::NEEDS_PLATFORM);
    found.into_iter().filter(applies).collect()
}

//! What an input will do, for a person to read.

mod envelope;
mod report;
mod size;

use bootstrap_document::{Findings, Outcome, Severity};
use bootstrap_model::Machine;

pub use self::envelope::{Envelope, Packing};
pub use self::size::Size;
use crate::canonical::carried;
use crate::import::format_of;
use crate::{Input, ReadOptions, Source, Target};

/// What some inputs will do. Neither `Display`, which is the report of `firstboot inspect`, nor
/// `Debug` shows a secret.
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
    let input = Input::read_layers(sources, options)?;
    let envelope = |source| Ok(Envelope::of(source, format_of(source, sources.len(), options)?));
    let inputs: Vec<_> = sources.iter().map(envelope).collect::<Result<_, Findings>>()?;
    let is_unchanged = options.skip.is_empty() && sources.iter().all(|it| it.patches.is_empty());
    let own = match &inputs[..] {
        [only] if is_unchanged => Size::of_input(only, target),
        _ => None,
    };
    let (None, Some(target)) = (&own, target) else {
        let warnings = input.warnings().clone();
        let machine = input.into_machine();
        return warnings.conclude(Inspection { inputs, machine, size: own, is_refused: false });
    };
    let (size, findings) = Size::rendered(&input, target);
    let is_refused = size.is_none();
    let mut machine = carried(input.machine(), target);
    // Ignition removes no default user, and a warning has said so.
    machine.default_user.keep.take_if(|_| target.engine == crate::Engine::Ignition);
    let warnings = findings.into_iter().map(|mut finding| {
        finding.severity = Severity::Warning;
        finding
    });
    warnings.collect::<Findings>().conclude(Inspection { inputs, machine, size, is_refused })
}

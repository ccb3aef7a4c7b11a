//! Machines from a fuzzer's bytes.

mod draw;

use arbitrary::{Arbitrary, Unstructured};
use bootstrap_document::Finding;

pub(crate) use self::draw::Draw;
use crate::Machine;
use crate::machine::concepts;

/// Any bytes give a machine that passes [`Machine::validate`] without an error, and no bytes give
/// the empty one. Every field is reached, with text that means something to YAML, Jinja, the shell,
/// systemd or a URL wherever the model allows it. Some files and links lie where the system reads
/// them, and hold what is valid there. A target may still refuse the machine.
///
/// ```
/// use arbitrary::{Arbitrary, Unstructured};
/// use bootstrap_model::Machine;
///
/// let machine = Machine::arbitrary(&mut Unstructured::new(b"bytes from a fuzzer"))?;
/// assert!(!machine.validate().has_errors());
/// # Ok::<(), arbitrary::Error>(())
/// ```
///
/// `Debug` hides its contents and scripts; `Revealed` shows them when a test fails.
///
/// Its scripts, disks and addresses are nonsense. Do not boot it on a system that you care about.
impl<'a> Arbitrary<'a> for Machine {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let (mut machine, draw) = (Self::new(), &mut Draw(bytes));
        for generate in concepts::GENERATORS {
            generate(draw, &mut machine);
            leave_out_errors(&mut machine);
        }
        for is_for_one_engine in [false, true] {
            let features =
                machine.features_mut().filter(|it| it.is_for_one_engine() == is_for_one_engine);
            features.for_each(|feature| feature.generate(draw));
        }
        leave_out_errors(&mut machine);
        Ok(machine)
    }
}

/// The generators do not repeat the rules. What breaks a rule is left out, before more builds on it.
fn leave_out_errors(machine: &mut Machine) {
    while let Some(error) = machine.validate().into_iter().find(Finding::is_error) {
        if !machine.leave_out(error.path.segments()) {
            *machine = Machine::new();
        }
    }
}

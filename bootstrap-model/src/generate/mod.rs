//! Machines from a fuzzer's bytes.

mod accounts;
mod commands;
mod disks;
mod draw;
mod nodes;
mod settings;
mod system;
mod units;

use arbitrary::{Arbitrary, Unstructured};
use bootstrap_document::{Finding, Segment};

use self::draw::Draw;
use crate::Machine;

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
/// Its scripts, disks and addresses are nonsense. Do not boot it on a system that you care about.
impl<'a> Arbitrary<'a> for Machine {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        let (mut machine, draw) = (Self::new(), &mut Draw(bytes));
        let parts = [
            accounts::add,
            nodes::add,
            units::add,
            commands::add,
            system::add,
            disks::add,
            settings::add,
        ];
        for add in parts {
            add(draw, &mut machine);
            // The rules are not repeated here: what breaks one is left out, before more builds on it.
            while let Some(error) = machine.validate().into_iter().find(Finding::is_error) {
                leave_out(&mut machine, error.path.segments());
            }
        }
        Ok(machine)
    }
}

fn leave_out(machine: &mut Machine, path: &[Segment]) {
    macro_rules! from_one_of {
        ($($list:ident)*) => {
            match path {
                $([Segment::Key(list), Segment::Index(index), ..] if &**list == stringify!($list) => {
                    drop(machine.$list.remove(*index))
                })*
                _ => *machine = Machine::new(),
            }
        };
    }
    from_one_of!(groups users directories files links units commands disks filesystems mounts swap);
}

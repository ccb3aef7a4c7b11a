//! A machine whose `Debug` hides nothing, for tests.

use std::fmt;
use std::ops::Deref;

use crate::Machine;

/// A machine whose `Debug` is its whole `firstboot: v1` file, **secrets included**.
///
/// A property test or a fuzzer prints a failing input with `Debug`, and that of [`Machine`] hides
/// contents and scripts. Take a `Revealed` as the input, and the failure shows a file that
/// [`Machine::from_yaml`] and the `firstboot` command read. Keep it out of code that sees real secrets.
///
/// ```
/// use bootstrap_model::{File, Machine, Revealed};
///
/// let machine = Machine::new().file(File::new("/etc/motd", "Welcome")?);
/// assert!(!format!("{machine:?}").contains("Welcome"));
/// assert!(format!("{:?}", Revealed(machine)).contains("content: Welcome"));
/// # Ok::<(), bootstrap_model::InvalidValue>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Revealed(pub Machine);

/// The file starts on a line of its own, so that it can be copied.
impl fmt::Debug for Revealed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.0.to_yaml())
    }
}

impl Deref for Revealed {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.0
    }
}

/// The same machine as the same bytes give for a [`Machine`].
///
/// ```
/// use arbitrary::Unstructured;
/// use bootstrap_model::{Machine, Revealed};
/// use proptest::prelude::*;
/// use proptest::test_runner::{TestError, TestRunner};
///
/// let machines = proptest::collection::vec(any::<u8>(), 1400)
///     .prop_map(|bytes| Unstructured::new(&bytes).arbitrary::<Revealed>().unwrap());
/// // Inside `proptest!`, this is `fn test(Revealed(machine) in machines)`.
/// let result = TestRunner::deterministic().run(&machines, |Revealed(machine)| {
///     prop_assert!(machine.commands.is_empty());
///     Ok(())
/// });
///
/// let Err(TestError::Fail(_, input)) = result else { panic!("some machine has a command") };
/// assert_eq!(Machine::from_yaml(&format!("{input:?}"))?.value, input.0);
/// # Ok::<(), bootstrap_model::Findings>(())
/// ```
#[cfg(feature = "arbitrary")]
impl<'a> arbitrary::Arbitrary<'a> for Revealed {
    fn arbitrary(bytes: &mut arbitrary::Unstructured<'a>) -> arbitrary::Result<Self> {
        bytes.arbitrary().map(Self)
    }
}

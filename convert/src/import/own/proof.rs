//! Rendering a guess again, for each target that the input may have been made for.

use bootstrap_document::{Findings, limits};
use bootstrap_model::Machine;

use crate::import::render_checked;
use crate::{Os, Pack, Platform, Target};

/// How many machines are rendered for one input at most, and how many bytes of them.
const MOST_ATTEMPTS: usize = 1_000;
const MOST_BYTES: usize = 4 * limits::INPUT_BYTES;

pub(in crate::import) struct Proof<F> {
    /// What is known of the target without guessing.
    known: Target,
    /// Whether plain user-data says what the input says.
    is_input: F,
    attempts: usize,
    bytes: usize,
}

impl<F: Fn(&[u8]) -> bool> Proof<F> {
    pub(in crate::import) fn new(known: Target, is_input: F) -> Self {
        Self { known: known.pack(Pack::Never), is_input, attempts: 0, bytes: 0 }
    }

    /// The first of the guesses that some target renders as the input, with what the model's rules
    /// warn of. `size` is about that of the input.
    pub(in crate::import) fn find(
        &mut self,
        guesses: Vec<Machine>,
        size: usize,
    ) -> Option<(Machine, Findings)> {
        let mut machine = guesses.into_iter().find(|machine| self.holds(machine, size))?;
        machine.units.retain(|unit| !unit.is_unchanged());
        let warnings = machine.validate();
        Some((machine, warnings))
    }

    /// Counts one attempt, unless there have been enough.
    pub(in crate::import) fn spend(&mut self, size: usize) -> bool {
        let may = self.attempts < MOST_ATTEMPTS && self.bytes < MOST_BYTES;
        (self.attempts, self.bytes) = (self.attempts + 1, self.bytes.saturating_add(size));
        may
    }

    fn holds(&mut self, machine: &Machine, size: usize) -> bool {
        targets(&self.known, machine.has_references()).iter().any(|target| {
            self.spend(size)
                && render_checked(machine, target, Findings::new())
                    .is_ok_and(|output| (self.is_input)(output.value.as_bytes()))
        })
    }
}

/// Without references, a platform matters only where a system has a variant for it.
fn targets(known: &Target, has_references: bool) -> Vec<Target> {
    let systems = Os::ALL.iter().filter(|os| os.has_engine(known.engine)).map(Some);
    let mut targets = Vec::new();
    for os in [None].into_iter().chain(systems) {
        let target = Target { os: os.cloned(), ..known.clone() };
        let has_variant = |platform: &Platform| {
            os.iter()
                .flat_map(|os| os.variants)
                .any(|it| it.platforms.first() == Some(&platform.name))
        };
        let platforms = Platform::ALL.iter().filter(|it| has_references || has_variant(it));
        targets.push(target.clone());
        targets.extend(platforms.map(|it| target.clone().platform(it.clone()).kept_elsewhere()));
    }
    targets
}

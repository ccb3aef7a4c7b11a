//! Units, read as systemd reads them.

mod exec;
mod fragment;
mod lines;
mod unit;
mod words;

use bootstrap_document::Findings;

pub(super) use self::exec::Argument;
use self::unit::Unit;
use super::call::Call;
use super::view::View;

/// The machine's units, in the order of their managers and names.
pub(super) struct Units<'v>(Vec<Unit<'v>>);

impl<'v> Units<'v> {
    pub(super) fn read(view: &'v View<'v>, _: &mut Findings) -> Self {
        Self(unit::all(view))
    }

    /// The commands of the `Exec` lines, but for those that systemd refuses. [`Argument`] has the text of any word.
    pub(super) fn calls(&self) -> Vec<Call<'v>> {
        let mut calls = Vec::new();
        for unit in self.0.iter().filter(|unit| !unit.is_masked()) {
            exec::add_calls(unit, &mut calls);
        }
        calls
    }

    pub(super) fn check(&self, _: &View<'_>, _: &[Call<'_>], _: &mut Findings) {}
}

//! Units, read as systemd reads them.

mod context;
mod cycles;
mod deadlocks;
mod edits;
mod exec;
mod files;
mod fragment;
mod install;
mod keys;
mod known_keys;
mod known_units;
mod lines;
mod names;
mod order;
mod programs;
mod refusals;
mod shell_syntax;
mod specifiers;
mod standard;
mod systemctl;
mod time;
mod unit;
mod values;
mod words;

use bootstrap_document::{Findings, Severity};

use self::context::Context;
pub(super) use self::exec::Argument;
use self::files::HereDocument;
pub(super) use self::files::is_quadlet;
use self::order::Order;
use self::unit::Unit;
use super::call::Call;
use super::view::View;

/// The machine's units, in the order of their managers and names.
pub(super) struct Units<'v>(Vec<Unit<'v>>);

impl<'v> Units<'v> {
    pub(super) fn read(view: &'v View<'v>) -> Self {
        Self(files::units(view, &[]))
    }

    /// The commands of the `Exec` lines, but for those that systemd refuses. [`Argument`] has the text of any word.
    pub(super) fn calls(&self) -> Vec<Call<'v>> {
        let mut calls = Vec::new();
        for unit in self.0.iter().filter(|unit| !unit.is_masked()) {
            exec::add_calls(unit, &mut calls);
        }
        calls
    }

    pub(super) fn check(&self, view: &'v View<'v>, calls: &[Call<'v>], found: &mut Findings) {
        let documents = Vec::from_iter(calls.iter().filter_map(HereDocument::of));
        let with_documents = (!documents.is_empty()).then(|| files::units(view, &documents));
        let units = with_documents.as_ref().unwrap_or(&self.0);
        let context = Context::new(view, units, calls, &documents);
        let is_sound = |unit| found.has_room_for(Severity::Warning) && check(unit, &context, found);
        let is_sound = Vec::from_iter(units.iter().map(is_sound));
        install::check(&context, &is_sound, found);
        names::check(&context, found);
        let order = Order::of(&context);
        cycles::check(&order, found);
        deadlocks::check(&context, &order, found);
    }
}

/// Checks one unit by itself, and tells whether systemd takes its lines as they were meant.
fn check<'v>(unit: &Unit<'v>, context: &Context<'_, 'v>, found: &mut Findings) -> bool {
    if unit.is_masked() {
        return false;
    }
    let (mut of_keys, mut of_values) = (Findings::new(), Findings::new());
    let has_broken_line = keys::check(unit, &mut of_keys);
    values::check(unit, &mut of_values);
    // What a unit lacks is no mistake of its own if a line that is lost was to give it.
    let is_complete = of_keys.is_empty() && of_values.is_empty();
    let has_programs = has_broken_line || programs::check(unit, context, &mut of_values);
    specifiers::check(unit, &mut of_values);
    if !has_broken_line && has_programs {
        refusals::check(unit, is_complete, context, &mut of_values);
    }
    let is_sound = of_keys.is_empty();
    found.extend(of_keys);
    if !of_values.is_empty() && !context.is_edited(unit.name) {
        found.extend(of_values);
    }
    is_sound
}

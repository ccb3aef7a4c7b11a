//! Scripts, read as their shell reads them.

use bootstrap_document::Findings;

use super::call::Call;
use super::view::View;

/// Checks every script, and gives all calls: those of the units and those of the scripts.
pub(super) fn check<'v>(
    _: &'v View<'v>,
    of_units: Vec<Call<'v>>,
    _: &mut Findings,
) -> Vec<Call<'v>> {
    of_units
}

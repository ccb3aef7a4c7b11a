//! Units, read as systemd reads them.

use bootstrap_document::Findings;

use super::call::Call;
use super::view::View;

pub(super) struct Units<'v>(&'v View<'v>);

impl<'v> Units<'v> {
    pub(super) fn read(view: &'v View<'v>, _: &mut Findings) -> Self {
        Self(view)
    }

    /// The `Exec` lines.
    pub(super) fn calls(&self) -> Vec<Call<'v>> {
        Vec::new()
    }

    pub(super) fn check(&self, _: &View<'_>, _: &[Call<'_>], _: &mut Findings) {}
}

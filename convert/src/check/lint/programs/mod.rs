//! Programs and scripts that cannot run.

use bootstrap_document::Findings;

use super::call::Call;
use super::view::View;

pub(super) fn check(_: &View<'_>, _: &[Call<'_>], _: &mut Findings) {}

//! Jinja that cloud-init does not render, or cannot.

use bootstrap_document::Findings;

use super::view::View;

pub(super) fn check(_: &View<'_>, _: &mut Findings) {}

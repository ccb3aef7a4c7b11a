//! Mistakes that every validator accepts, and that show only at boot.
//!
//! A false alarm costs more than a miss, so a check is silent wherever it cannot be sure. A finding is an error if the
//! system or the engine is the reason that it surely cannot work, and the pipeline lets that refuse only a conversion.

mod accounts;
mod call;
mod daemons;
mod jinja;
mod later;
mod programs;
mod shell;
mod text;
mod units;
mod view;

use bootstrap_document::Findings;

use self::later::Later;
use self::units::Units;
use self::view::View;
use super::Scope;
use crate::native::Sections;

/// The mistakes in the machine of `sections`.
pub(crate) fn lint(sections: &Sections<'_>, scope: Scope<'_>) -> Findings {
    let (view, mut found) = (View::of(sections, scope), Findings::new());
    let units = Units::read(&view);
    let calls = shell::check(&view, units.calls(), &mut found);
    units.check(&view, &calls, &mut found);
    let later = Later::of(&view, &calls);
    programs::check(&view, &calls, &later, &mut found);
    accounts::check(&view, &calls, &later, &mut found);
    daemons::check(&view, &calls, &later, &mut found);
    jinja::check(&view, &mut found);
    found.map(|finding| view.origins.trace(finding))
}

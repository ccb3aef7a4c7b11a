//! Programs and scripts that cannot run, and settings that nothing heeds.

mod execution;
mod kubeadm;
mod managers;
mod missing;
mod order;
mod origin;
mod runs;
mod shebang;
mod sshd;
mod started;
mod supply;
mod texts;

use bootstrap_document::Findings;

use self::supply::Supply;
use super::call::Call;
use super::later::Later;
use super::view::View;

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &'v [Call<'v>],
    later: &Later<'v>,
    findings: &mut Findings,
) {
    let runs = runs::all(view, calls);
    if let Some(os) = view.scope.os {
        let supply = Supply::of(view, os, calls);
        missing::check(view, calls, &runs, &supply, later, findings);
        managers::check(view, calls, &supply, later, findings);
    }
    shebang::check(view, &runs, later, findings);
    execution::check(calls, &runs, later, findings);
    order::check(view, calls, &runs, findings);
    kubeadm::check(view, calls, later, findings);
    sshd::check(view, calls, later, findings);
}

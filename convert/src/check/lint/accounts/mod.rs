//! Accounts that will not let their people in, or give them their rights.

mod keys;
mod logins;
mod passwords;
mod people;
mod sshd;
mod sudoers;

use bootstrap_document::Findings;

use self::people::People;
use self::sshd::Sshd;
use super::call::Call;
use super::later::Later;
use super::view::View;

pub(super) fn check<'v>(
    view: &'v View<'v>,
    calls: &[Call<'v>],
    later: &Later<'v>,
    findings: &mut Findings,
) {
    let people = People::of(view);
    let sshd = Sshd::of(view, later);
    passwords::check(view, &people.all, calls, findings);
    sudoers::check(view, &people.all, calls, later, findings);
    let accounts = Accounts { view, people: &people, sshd: &sshd, later };
    keys::check(accounts, findings);
    findings.extend(logins::check(accounts));
}

/// What the checks of keys and of logins go by.
#[derive(Clone, Copy)]
struct Accounts<'c, 'v> {
    view: &'v View<'v>,
    people: &'c People<'v>,
    sshd: &'c Sshd<'c, 'v>,
    later: &'c Later<'v>,
}

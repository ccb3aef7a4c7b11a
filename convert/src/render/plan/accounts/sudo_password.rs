//! Whose password sudo asks for.
//!
//! SUSE's `sudoers` lets everyone run anything, and keeps that safe by asking for root's password. A user's rule
//! means their own password. Asking for that gives them the image's rule too, so it suits only those who may
//! run anything anyway.

use bootstrap_document::path;
use bootstrap_model::{Sudo, User};

use crate::render::plan::Plan;

/// Whether sudo has to be told to ask for this user's own password. Refuses the rules for which it cannot be.
pub(super) fn needs_own_password(user: &User, by_group: Sudo, plan: &Plan<'_>) -> bool {
    let Some(os) = plan.target.os.as_ref().filter(|os| os.sudo_asks_for_root_password) else {
        return false;
    };
    let mut rules = user.sudo.iter().map(|rule| String::from_iter(rule.split_whitespace()));
    let is_asked = by_group == Sudo::WithPassword || rules.any(|rule| asks_for_password(&rule));
    if user.name.as_str() == "root" || !is_asked {
        return false;
    }
    let is_administrator = Sudo::of(&user.sudo).max(by_group) > Sudo::Never;
    if !is_administrator {
        let index = plan.machine.users.iter().position(|it| it.name == user.name);
        let at = index.map_or(path!["users"], |index| path!["users", index, "sudo"]);
        let message = format!(
            "on {} sudo would ask for root's password, or else let this user run anything",
            os.name
        );
        plan.findings.unsupported(at, message, "add `NOPASSWD:` to the rule");
    }
    is_administrator
}

/// What follows the hosts and the users of a rule without spaces.
fn commands(rule: &str) -> &str {
    let rest = rule.split_once('=').map_or("", |(_, rest)| rest);
    rest.strip_prefix('(').and_then(|it| it.split_once(')')).map_or(rest, |(_, commands)| commands)
}

fn asks_for_password(rule: &str) -> bool {
    let first = commands(rule).split([',', '/']).next().unwrap_or_default();
    !first.contains("NOPASSWD:")
        || rule.matches("PASSWD:").count() > rule.matches("NOPASSWD:").count()
}

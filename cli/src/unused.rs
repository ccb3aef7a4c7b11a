//! Warnings for options that do nothing in this run. Scripts pass one set of options to many inputs
//! and commands, so these are no errors.

use bootstrap_convert::document::Path;
use bootstrap_convert::{Finding, code};

/// One warning that names those of `options` that were given, unless none was.
pub(crate) fn warning(options: &[(&str, bool)], why: &str) -> Option<Finding> {
    let given = options.iter().filter(|(_, is_given)| *is_given);
    let given: Vec<_> = given.map(|(option, _)| format!("`{option}`")).collect();
    let message = match &given[..] {
        [] => return None,
        [only] => format!("{only} has no effect {why}"),
        [others @ .., last] => format!("{} and {last} have no effect {why}", others.join(", ")),
    };
    Some(Finding::warning(code::NO_EFFECT, Path::root(), message))
}

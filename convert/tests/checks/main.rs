//! The mistakes that every validator accepts.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "a panic is how a test fails"
)]

mod accounts;
mod daemons;
mod jinja;
mod manual;
mod places;
mod policy;
mod programs;
mod shell;
mod units;

use bootstrap_convert::kubeadm::Role;
use bootstrap_convert::{Findings, Os, ReadOptions, Source, Target, validate};

/// What `validate` finds in an input of any format, for the system of this name, or for `""` without a target.
fn findings(text: &str, os: &str) -> Findings {
    let target = (!os.is_empty()).then(|| Target::for_os(os.parse::<Os>().unwrap()));
    let mut options = ReadOptions::new();
    options.kubeadm.role =
        (target.is_some() && text.contains("kind: Kubeadm")).then_some(Role::None);
    validate(&[Source::new("input", text)], &options, target.as_ref())
}

/// Each of the [`findings`] as `code line`, with a `!` after the code of an error.
fn found(text: &str, os: &str) -> Vec<String> {
    let short = |it: &bootstrap_convert::Finding| {
        let line = it.position.map_or(0, |position| position.line);
        format!("{}{} {line}", it.code, if it.is_error() { "!" } else { "" })
    };
    findings(text, os).iter().map(short).collect()
}

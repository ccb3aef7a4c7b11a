//! How much `inspect` and `diff` show.

use bootstrap_convert::Outcome;
use clap::Args;

use crate::files::Source;
use crate::{Failure, report};

#[derive(Debug, Args)]
pub(crate) struct ShowArguments {
    /// Also show the text of files, units and scripts, and the paths of URLs, but for known secrets
    #[arg(long)]
    pub(crate) show_content: bool,
    /// Show everything: also private files, Secrets, passwords, environments and headers
    #[arg(long)]
    pub(crate) show_secrets: bool,
}

impl ShowArguments {
    /// Like [`report::outcome`], but a finding quotes its line of source only if secrets are shown.
    pub(crate) fn outcome<T>(&self, outcome: Outcome<T>, sources: &[Source]) -> Result<T, Failure> {
        report::outcome(outcome, if self.show_secrets { sources } else { &[] })
    }
}

//! The options that accept findings, or make warnings fail.

use bootstrap_convert::{Allowance, Policy};
use clap::Args;

#[derive(Debug, Args)]
#[command(next_help_heading = "Findings")]
pub(crate) struct PolicyArguments {
    /// Treat every warning as an error
    #[arg(long)]
    strict: bool,
    /// Accept the findings of this code, anywhere or at and below a path
    #[arg(long, value_name = "CODE[:PATH]")]
    allow: Vec<Allowance>,
}

impl PolicyArguments {
    pub(crate) fn policy(&self) -> Policy {
        let mut policy = Policy::new().strict(self.strict);
        policy.allowed.clone_from(&self.allow);
        policy
    }
}

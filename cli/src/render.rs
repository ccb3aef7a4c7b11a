//! `firstboot render`.

use std::path::PathBuf;

use bootstrap_convert::Input;
use clap::Args;

use crate::arguments::{ReadArguments, TargetArguments, To};
use crate::files::{self, Source};
use crate::{Failure, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot render --os fedora-coreos node.yaml -o node.ign
  firstboot render --to cloud-config --role none kubeadm-config.yaml")]
pub(crate) struct Arguments {
    /// A model file or a Cluster API manifest; - is standard input
    input: PathBuf,
    /// Write to this file, atomically and with mode 0600
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let target = arguments.target.target();
    if target.is_none() && arguments.target.to != Some(To::Model) {
        return Err(Failure::Usage("say what to write with --to or --os".into()));
    }
    let sources = [Source::read(&arguments.input)?];
    let [source] = &sources;
    let read = Input::read(&source.bytes, &arguments.reading.options(source));
    let rendered = read.and_then(|input| match &target {
        Some(target) => Ok(input.render(target)?.map(|user_data| user_data.into_bytes())),
        None => input.warnings().clone().conclude(input.machine().to_yaml().into_bytes()),
    });
    files::write(arguments.output.as_deref(), &report::outcome(rendered, &sources)?)
}

//! `firstboot render`.

use std::path::PathBuf;

use clap::Args;

use crate::arguments::{NAME_A_TARGET, ReadArguments, TargetArguments, To};
use crate::inputs::Inputs;
use crate::{Failure, files, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot render --os fedora-coreos node.yaml -o node.ign
  firstboot render --os ubuntu base.yaml gpu.yaml --var 'gpuModules=[amdgpu]'
  firstboot render --to cloud-config --role none kubeadm-config.yaml")]
pub(crate) struct Arguments {
    /// The layers, in order and in any readable format; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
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
        return Err(Failure::Usage { what: "nothing says what to write", help: NAME_A_TARGET });
    }
    let unused = arguments.target.unused(target.as_ref())?;
    let reading = &arguments.reading;
    let mut read = arguments.inputs.iter().chain(&reading.patch).chain(&reading.vars);
    if arguments.output.as_ref().is_some_and(|output| read.any(|it| files::is_same(it, output))) {
        let what = "the output would replace one of the inputs";
        return Err(Failure::Usage { what, help: "give `-o` another file" });
    }
    let inputs = Inputs::load(&arguments.inputs, reading)?;
    report::options(unused.into_iter().chain(inputs.unused(reading)));
    let read = target.as_ref().map_or_else(|| inputs.read(), |target| inputs.read_for(target));
    let rendered = read.and_then(|input| match &target {
        Some(target) => Ok(input.render(target)?.map(|user_data| user_data.into_bytes())),
        None => input.warnings().clone().conclude(input.machine().to_yaml().into_bytes()),
    });
    files::write(arguments.output.as_deref(), &report::outcome(rendered, &inputs.sources)?)
}

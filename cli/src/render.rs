//! `firstboot render`.

use std::path::PathBuf;

use bootstrap_convert::{Input, Target, UserData};
use clap::Args;

use crate::arguments::{NAME_A_TARGET, ReadArguments, TargetArguments, To};
use crate::delivery::DeliveryArguments;
use crate::inputs::Inputs;
use crate::policy::PolicyArguments;
use crate::{Failure, files, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot render --os fedora-coreos node.yaml -o node.ign
  firstboot render --os ubuntu base.yaml gpu.yaml --var 'gpuModules=[amdgpu]'
  firstboot render --os debian --as nocloud node.yaml -o seed.iso
  firstboot render --to cloud-config --role none kubeadm-config.yaml")]
pub(crate) struct Arguments {
    /// The layers, in order and in any readable format; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write to this file, atomically and with mode 0600
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    delivery: DeliveryArguments,
    #[command(flatten)]
    policy: PolicyArguments,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

enum Rendered {
    UserData(UserData),
    Model(String),
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let chosen = arguments.target.load()?;
    let policy = arguments.policy.policy();
    let target = chosen
        .target()
        .map(|target| target.policy(policy.clone()).delivery(arguments.delivery.delivery()));
    if target.is_none() && chosen.to != Some(To::Model) {
        return Err(Failure::Usage { what: "nothing says what to write", help: NAME_A_TARGET });
    }
    let (reading, output) = (&arguments.reading, arguments.output.as_deref());
    arguments.delivery.check(target.is_some(), output)?;
    let others = reading.patch.iter().chain(&reading.vars).chain(arguments.target.files());
    let mut read = arguments.inputs.iter().chain(others);
    let replaced = output.map(|it| arguments.delivery.replaced(it)).unwrap_or_default();
    if read.any(|input| replaced.iter().any(|it| files::is_same(input, it))) {
        let what = "the output would replace one of the inputs";
        return Err(Failure::Usage { what, help: "give `-o` another file" });
    }
    let inputs = Inputs::load(&arguments.inputs, reading)?;
    let seen = target.clone().or_else(|| chosen.for_templates());
    let read = seen.as_ref().map_or_else(|| inputs.read(), |target| inputs.read_for(target));
    // An input that was refused may have needed the target.
    let is_seen = read.as_ref().map_or(true, Input::depends_on_target);
    let unused = chosen.unused(target.as_ref(), is_seen);
    let unused = policy.apply(unused.into_iter().chain(inputs.unused(reading)));
    report::findings(&unused, &[]);
    let rendered = read.and_then(|input| match &target {
        Some(target) => Ok(input.render(target)?.map(Rendered::UserData)),
        None => {
            let heading = seen.as_ref().filter(|_| is_seen).map(heading).unwrap_or_default();
            input.check().conclude(Rendered::Model(heading + &input.machine().to_yaml()))
        }
    });
    let rendered = report::outcome(policy.apply_to(rendered), &inputs.sources)?;
    if unused.has_errors() {
        return Err(Failure::Refused);
    }
    match rendered {
        Rendered::UserData(user_data) => arguments.delivery.write(user_data, output),
        Rendered::Model(text) => files::write(output, text.as_bytes()),
    }
}

/// The comment above a model file whose templates have used their target.
fn heading(Target { os, platform, .. }: &Target) -> String {
    let names = os.iter().map(ToString::to_string).chain(platform.iter().map(ToString::to_string));
    format!("# Filled in for {}, and not for other targets.\n", Vec::from_iter(names).join(" on "))
}

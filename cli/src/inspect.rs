//! `firstboot inspect`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::styling::Style;

use crate::arguments::{ReadArguments, TargetArguments};
use crate::inputs::Inputs;
use crate::{Failure, colour, files, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot inspect node.ign
  firstboot inspect --platform aws user-data.yaml
  firstboot inspect --os flatcar --platform azure node.yaml")]
pub(crate) struct Arguments {
    /// User-data, or the layers of one machine; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs = Inputs::load(&arguments.inputs, &arguments.reading)?;
    let target = arguments.target.optional(|| inputs.only_engine())?;
    let found = inputs
        .options()
        .and_then(|options| bootstrap_convert::inspect(&inputs.layers(), options, target.as_ref()));
    let text = report::outcome(found, &inputs.sources)?.to_string();
    files::write(None, colour::by_line(text, style).as_bytes())
}

fn style(line: &str) -> Style {
    if line.starts_with(|first: char| first != ' ') { Style::new().bold() } else { Style::new() }
}

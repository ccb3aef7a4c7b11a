//! `firstboot inspect`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::styling::Style;

use crate::arguments::{ReadArguments, TargetArguments};
use crate::inputs::Inputs;
use crate::showing::ShowArguments;
use crate::{Failure, colour, files, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  firstboot inspect node.ign
  firstboot inspect --show-content node.ign
  firstboot inspect --platform aws user-data.yaml
  firstboot inspect --os flatcar --platform azure node.yaml")]
pub(crate) struct Arguments {
    /// User-data, or the layers of one machine; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    showing: ShowArguments,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let chosen = arguments.target.load()?;
    let inputs = Inputs::load(&arguments.inputs, &arguments.reading)?;
    let target = chosen.optional(|| inputs.only_engine())?;
    let unused = chosen.unused_in_report(target.as_ref());
    report::options(unused.into_iter().chain(inputs.unused(&arguments.reading)));
    let found = inputs
        .options()
        .and_then(|options| bootstrap_convert::inspect(&inputs.layers(), options, target.as_ref()));
    let showing = &arguments.showing;
    let inspection = showing.outcome(found, &inputs.sources)?;
    let text = match (showing.show_secrets, showing.show_content) {
        (true, _) => inspection.with_secrets().to_string(),
        (_, true) => inspection.with_content().to_string(),
        _ => inspection.to_string(),
    };
    files::write(None, colour::by_line(text, style).as_bytes())
}

fn style(line: &str) -> Style {
    if line.starts_with(|first: char| first != ' ') { Style::new().bold() } else { Style::new() }
}

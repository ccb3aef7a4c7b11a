//! `firstboot diff`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::styling::{AnsiColor, Style};

use crate::arguments::{ReadArguments, TargetArguments};
use crate::inputs::Inputs;
use crate::showing::ShowArguments;
use crate::{Failure, colour, files, report, unused};

#[derive(Debug, Args)]
#[command(after_help = "\
Exits 0 if the machines are the same, 1 if they differ, and 2 if an input is refused or cannot be read.

Examples:
  firstboot diff node.yaml node.ign
  firstboot diff --os fedora-coreos --platform aws node.yaml node.ign
  firstboot diff --show-content node.yaml user-data.yaml")]
pub(crate) struct Arguments {
    /// The machine before, in any readable format; - is standard input
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The machine after
    #[arg(value_name = "B")]
    after: PathBuf,
    #[command(flatten)]
    showing: ShowArguments,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let chosen = arguments.target.load()?;
    let inputs = Inputs::load(&[&arguments.before, &arguments.after], &arguments.reading)?;
    let target = chosen.optional(|| inputs.engine())?;
    let mut unused = chosen.unused_in_report(target.as_ref());
    let pack = [("--pack", chosen.has_pack() && target.is_some())];
    unused.extend(unused::warning(&pack, "here: packing makes no difference to a machine"));
    report::options(unused.into_iter().chain(inputs.unused(&arguments.reading)));
    let sides = inputs.layers();
    let found = inputs.options().and_then(|options| {
        bootstrap_convert::diff(&sides[0], &sides[1], options, target.as_ref())
    });
    let showing = &arguments.showing;
    let diff = showing.outcome(found, &inputs.sources).map_err(|_| Failure::NotCompared)?;
    let text = match (showing.show_secrets, showing.show_content) {
        (true, _) => diff.with_secrets().to_string(),
        (_, true) => diff.with_content().to_string(),
        _ => diff.to_string(),
    };
    files::write(None, colour::by_line(text, style).as_bytes())?;
    if diff.is_empty() { Ok(()) } else { Err(Failure::Different) }
}

fn style(line: &str) -> Style {
    match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('@') => AnsiColor::Cyan.on_default(),
        Some(' ' | '\\') => Style::new(),
        _ => Style::new().bold(),
    }
}

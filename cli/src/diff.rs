//! `firstboot diff`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::styling::{AnsiColor, Style};

use crate::arguments::{ReadArguments, TargetArguments};
use crate::inputs::Inputs;
use crate::{Failure, colour, files, report};

#[derive(Debug, Args)]
#[command(after_help = "\
Exits 0 if the machines are the same, 1 if they differ, and 2 if an input is refused or cannot be read.

Examples:
  firstboot diff node.yaml node.ign
  firstboot diff --os fedora-coreos --platform aws node.yaml node.ign
  firstboot diff --show-secrets node.yaml user-data.yaml")]
pub(crate) struct Arguments {
    /// The machine before, in any readable format; - is standard input
    #[arg(value_name = "A")]
    before: PathBuf,
    /// The machine after
    #[arg(value_name = "B")]
    after: PathBuf,
    /// Also show passwords, scripts, and the lines of files that not everyone may read
    #[arg(long)]
    show_secrets: bool,
    #[command(flatten)]
    target: TargetArguments,
    #[command(flatten)]
    reading: ReadArguments,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs = Inputs::load(&[&arguments.before, &arguments.after], &arguments.reading)?;
    let target = arguments.target.optional(|| inputs.engine())?;
    let sides = inputs.layers();
    let found = inputs.options().and_then(|options| {
        bootstrap_convert::diff(&sides[0], &sides[1], options, target.as_ref())
    });
    let diff = report::outcome(found, &inputs.sources).map_err(|_| Failure::NotCompared)?;
    let text =
        if arguments.show_secrets { diff.with_secrets().to_string() } else { diff.to_string() };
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

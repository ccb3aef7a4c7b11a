//! The `firstboot` command: arguments, files and the terminal. The logic is in `bootstrap-convert`.

mod arguments;
mod colour;
mod completions;
mod delivery;
mod described;
mod diff;
mod facts;
mod files;
mod files_dir;
mod flags;
mod inputs;
mod inspect;
mod policy;
mod render;
mod report;
mod sarif;
mod schema;
mod showing;
mod unused;
mod validate;
mod variables;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Describe a Linux machine's first boot once; render it as Ignition v3 or as cloud-config.
#[derive(Debug, Parser)]
#[command(name = "firstboot", version)]
#[command(after_help = "\
An input is a model file, cloud-init's user-data, Ignition, Butane or a Cluster API manifest.

Examples:
  firstboot render --os fedora-coreos node.yaml -o node.ign
  firstboot inspect node.ign
  firstboot diff node.yaml node.ign
  firstboot help render")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's options are built, which keeps the start short.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Write the user-data for a machine
    #[command(alias = "convert")]
    Render(render::Arguments),
    /// Report what is wrong with an input, and with rendering it for a target
    Validate(validate::Arguments),
    /// Tell what an input will do, without the text of its files
    Inspect(inspect::Arguments),
    /// Show how two machines differ, whatever their formats
    Diff(diff::Arguments),
    /// List the variables of templates and manifests
    Variables(variables::Arguments),
    /// Print every fact of a system or platform, as a file for --os or --platform
    Facts(facts::Arguments),
    /// Print a format's JSON Schema
    #[command(after_help = "\
Examples:
  firstboot schema model > firstboot.schema.json")]
    Schema(schema::Arguments),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Arguments),
}

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The findings have been reported.
    #[error("the input was refused")]
    Refused,
    /// The differences have been printed.
    #[error("the machines differ")]
    Different,
    /// The findings have been reported. For `diff` this is trouble, as status 1 is taken.
    #[error("an input was refused, so nothing was compared")]
    NotCompared,
    #[error("{what}")]
    Usage { what: &'static str, help: &'static str },
    #[error("{what}: {error}")]
    Io { what: String, error: std::io::Error },
}

fn main() -> ExitCode {
    let done = match Arguments::parse().command {
        Command::Render(arguments) => render::run(&arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Variables(arguments) => variables::run(&arguments),
        Command::Facts(arguments) => facts::run(&arguments),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Refused | Failure::Different) => ExitCode::from(1),
        Err(failure) => {
            report::failure(&failure);
            ExitCode::from(2)
        }
    }
}

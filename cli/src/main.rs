//! The `firstboot` command: arguments, files and the terminal. The logic is in `bootstrap-convert`.

mod arguments;
mod files;
mod files_dir;
mod inputs;
mod render;
mod report;
mod schema;
mod validate;
mod variables;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Describe a Linux machine's first boot once; render it as Ignition v3 or as cloud-config.
#[derive(Debug, Parser)]
#[command(name = "firstboot", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Write the user-data for a machine
    Render(render::Arguments),
    /// Report what is wrong with an input, and with rendering it for a target
    Validate(validate::Arguments),
    /// Print a format's JSON Schema
    Schema(schema::Arguments),
    /// List the variables of templates and manifests
    Variables(variables::Arguments),
}

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The findings have been reported.
    #[error("the input was refused")]
    Refused,
    #[error("{0}")]
    Usage(String),
    #[error("{what}: {error}")]
    Io { what: String, error: std::io::Error },
}

fn main() -> ExitCode {
    let done = match Arguments::parse().command {
        Command::Render(arguments) => render::run(&arguments),
        Command::Validate(arguments) => validate::run(&arguments),
        Command::Schema(arguments) => schema::run(&arguments),
        Command::Variables(arguments) => variables::run(&arguments),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Refused) => ExitCode::from(1),
        Err(failure) => {
            report::failure(&failure);
            ExitCode::from(2)
        }
    }
}

//! `firstboot schema`.

use bootstrap_convert::{cloud_init, ignition, model_schema, os_schema, platform_schema};
use clap::{Args, ValueEnum};

use crate::{Failure, files};

#[derive(Debug, Args)]
pub(crate) struct Arguments {
    format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Model,
    Ignition,
    CloudConfig,
    NetworkConfig,
    Os,
    Platform,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let schema = match arguments.format {
        Format::Model => model_schema(),
        Format::Ignition => ignition::json_schema(),
        Format::CloudConfig => cloud_init::json_schema().to_value(),
        Format::NetworkConfig => cloud_init::network::json_schema().to_value(),
        Format::Os => os_schema(),
        Format::Platform => platform_schema(),
    };
    files::write(None, format!("{schema:#}\n").as_bytes())
}

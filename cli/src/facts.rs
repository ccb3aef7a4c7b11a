//! `firstboot facts`.

use bootstrap_convert::{Findings, Os, Platform};
use clap::Args;

use crate::described::NameOrFile;
use crate::{Failure, files, report};

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
#[command(after_help = "\
Examples:
  firstboot facts --os ubuntu > my-image.yaml
  firstboot facts --os my-image.yaml
  firstboot facts --platform aws")]
pub(crate) struct Arguments {
    /// A system, by its name or its file
    #[arg(long, value_parser = NameOrFile::<Os>::parser())]
    os: Option<NameOrFile<Os>>,
    /// A platform, by its name or its file
    #[arg(long, value_parser = NameOrFile::<Platform>::parser())]
    platform: Option<NameOrFile<Platform>>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let text = match (&arguments.os, &arguments.platform) {
        (Some(os), _) => os.load()?.facts_as_yaml(),
        (_, Some(platform)) => platform.load()?.facts_as_yaml(),
        (None, None) => unreachable!("clap requires one of them"),
    };
    let text = report::outcome(text.and_then(|text| Findings::new().conclude(text)), &[])?;
    files::write(None, text.as_bytes())
}

//! `render --as`: the forms in which the result is written.

use std::fs;
use std::path::{Path, PathBuf};

use bootstrap_convert::{Delivery, InstanceId, Seed, UserData};
use clap::{Args, ValueEnum};

use crate::{Failure, files};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Form {
    /// One document, which holds the network too
    #[default]
    UserData,
    /// The network alone, for a platform that takes it as a second document
    NetworkConfig,
    /// An ISO image labelled `cidata`, with all the files
    Nocloud,
    /// Those files, in the folder that -o names
    NocloudDir,
    /// VMware's properties, one NAME=VALUE to a line
    Guestinfo,
}

/// The files that a seed may have.
const SEED_FILES: [&str; 4] = ["meta-data", "network-config", "user-data", "vendor-data"];

#[derive(Debug, Args)]
pub(crate) struct DeliveryArguments {
    /// The form of the result [default: user-data]
    #[arg(long = "as", value_name = "FORM")]
    form: Option<Form>,
    /// The instance id of a seed [default: a digest of its content]
    #[arg(long, value_name = "ID")]
    instance_id: Option<InstanceId>,
}

impl Form {
    pub(crate) fn delivery(self) -> Delivery {
        match self {
            Self::UserData => Delivery::UserData,
            Self::NetworkConfig => Delivery::NetworkConfig,
            Self::Nocloud | Self::NocloudDir => Delivery::NoCloud,
            Self::Guestinfo => Delivery::Guestinfo,
        }
    }
}

impl DeliveryArguments {
    pub(crate) fn delivery(&self) -> Delivery {
        self.form.unwrap_or_default().delivery()
    }

    /// Refuses what cannot be written, before any input is read.
    pub(crate) fn check(&self, has_target: bool, output: Option<&Path>) -> Result<(), Failure> {
        let is_seed = matches!(self.delivery(), Delivery::NoCloud | Delivery::Guestinfo);
        let (what, help) = if self.form.is_some() && !has_target {
            (
                "a model file has only one form",
                "leave out `--as`, or give `--to` an engine's format",
            )
        } else if self.instance_id.is_some() && !is_seed {
            (
                "only a seed has an instance id",
                "give `--as nocloud`, `--as nocloud-dir` or `--as guestinfo`",
            )
        } else if self.form == Some(Form::NocloudDir)
            && output.is_none_or(|it| it == Path::new("-"))
        {
            ("`--as nocloud-dir` writes several files", "name their folder with `-o`")
        } else {
            return Ok(());
        };
        Err(Failure::Usage { what, help })
    }

    /// The files that writing to `output` would replace.
    pub(crate) fn replaced(&self, output: &Path) -> Vec<PathBuf> {
        match self.form {
            Some(Form::NocloudDir) => SEED_FILES.iter().map(|it| output.join(it)).collect(),
            _ => vec![output.into()],
        }
    }

    pub(crate) fn write(&self, user_data: UserData, output: Option<&Path>) -> Result<(), Failure> {
        let seed = |user_data| match &self.instance_id {
            Some(id) => Seed::new(user_data).instance_id(id.clone()),
            None => Seed::new(user_data),
        };
        let bytes = match self.form.unwrap_or_default() {
            Form::UserData => user_data.into_bytes(),
            Form::NetworkConfig => user_data.network_config().unwrap_or_default().into(),
            Form::Nocloud => {
                let image = seed(user_data).image();
                image
                    .map_err(|error| Failure::Io { what: "cannot make the image".into(), error })?
            }
            Form::NocloudDir => {
                return write_folder(output.unwrap_or(Path::new(".")), &seed(user_data).files());
            }
            Form::Guestinfo => {
                let lines = seed(user_data)
                    .guestinfo()
                    .into_iter()
                    .map(|(name, value)| format!("{name}={value}\n"));
                String::from_iter(lines).into_bytes()
            }
        };
        files::write(output, &bytes)
    }
}

/// Another seed's file would be read together with the new ones, and may be somebody's own work.
fn write_folder(folder: &Path, new: &[(&str, Vec<u8>)]) -> Result<(), Failure> {
    let is_left = |name: &&str| !new.iter().any(|it| it.0 == *name) && folder.join(name).exists();
    if SEED_FILES.iter().any(is_left) {
        let what =
            "the folder has a `network-config` or `vendor-data` that is no part of this seed";
        return Err(Failure::Usage { what, help: "remove it, or give `-o` another folder" });
    }
    let what = format!("cannot make {}", folder.display());
    fs::create_dir_all(folder).map_err(|error| Failure::Io { what, error })?;
    new.iter().try_for_each(|(name, bytes)| files::write(Some(&folder.join(name)), bytes))
}

//! The crate as its users see it.
#![allow(clippy::unwrap_used, clippy::panic)]

mod arguments;
mod canonical;
mod layers;
mod model_file;
mod network;
mod rules;
mod sections;
mod settings;
mod values;

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb";

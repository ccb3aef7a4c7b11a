//! `inspect` and `diff`.

mod content;
mod conversions;
mod diff;
mod inspect;
mod methods;
mod secret_objects;
mod secrets;

use bootstrap_convert::{Diff, Inspection, ReadOptions, Source, Target};

fn inspection(input: impl AsRef<[u8]>, target: Option<&Target>) -> Inspection {
    let source = Source::new("a", &input);
    bootstrap_convert::inspect(&[source], &ReadOptions::new(), target).unwrap().value
}

fn difference(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Diff {
    let (before, after) = (Source::new("a", &before), Source::new("b", &after));
    bootstrap_convert::diff(&before, &after, &ReadOptions::new(), None).unwrap().value
}

fn model(body: &str) -> String {
    format!("firstboot: v1\n{body}")
}

fn cloud_config(body: &str) -> String {
    format!("#cloud-config\n{body}")
}

/// A config with these members beside `ignition`.
fn ignition(members: &str) -> String {
    format!(r#"{{"ignition": {{"version": "3.4.0"}}, {members}}}"#)
}

//! Other formats as input.

mod beside;
mod butane;
mod cloud_config;
mod corpus;
mod ignition;
mod kops;
mod meaning;
mod network;
mod nothing_lost;
mod own;
pub(crate) mod receipt;
mod same_engine;
mod skip;
mod spec2;
mod validation;

use bootstrap_convert::model::Machine;
use bootstrap_convert::{Findings, Input, Os, Outcome, Platform, ReadOptions, Target};

pub(crate) use self::own::SAMPLE;

fn read(text: &str) -> Machine {
    Input::read(text.as_bytes(), &ReadOptions::new()).unwrap().into_machine()
}

fn convert_with(text: &str, options: &ReadOptions, target: &Target) -> Outcome<String> {
    let rendered = Input::read(text.as_bytes(), options)?.render(target)?;
    Ok(rendered.map(|user_data| String::from_utf8(user_data.into_bytes()).unwrap()))
}

fn convert(text: &str, os: Os) -> Outcome<String> {
    convert_with(text, &ReadOptions::new(), &Target::for_os(os))
}

fn on_aws(os: Os) -> Target {
    Target::for_os(os).platform(Platform::AWS)
}

/// Each finding as `line code path`.
fn places(findings: &Findings) -> Vec<String> {
    let line = |finding: &bootstrap_convert::Finding| finding.position.map_or(0, |at| at.line);
    findings.iter().map(|it| format!("{} {} {}", line(it), it.code, it.path)).collect()
}

#[track_caller]
fn refusals(text: &str, os: Os) -> Vec<String> {
    places(&convert(text, os).unwrap_err().into_iter().filter(|it| it.is_error()).collect())
}

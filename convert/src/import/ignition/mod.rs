//! An Ignition config as a machine.

mod accounts;
mod core_user;
mod disks;
mod mounts;
mod nodes;
mod read;
mod units;

use bootstrap_document::{Path, code, path};
use bootstrap_model::{Content, SpecVersion};
use ignition_types::{Config, Version};

pub(crate) use self::read::{Parsed, skip_in_resolved, tree, with_ignition_key};
use super::draft::Draft;
use super::entry::Entry;
use crate::native;

/// Every system reads this spec, so an input of it says nothing about the image.
const READ_EVERYWHERE: Version = Version::V3_2;

/// A valid config, whose inline children are resolved, as a machine with its native section. The
/// origins lead to paths in the config, and so do the findings, which include the model's rules.
///
/// `contents` may hold a file's content at that file's index, in place of its source.
pub(crate) fn to_machine(config: Config, contents: &[Option<Content>]) -> Draft {
    let spec = needed_spec(&config);
    let config = config.into_latest();
    let (mut draft, rest) = match config.ignition.config.replace.source {
        // Ignition looks at nothing else, so nothing else describes the machine.
        Some(_) => (Draft::default(), config),
        None => Draft::import(|draft| convert(&config, contents, draft)),
    };
    // Ignition's own rules have warned of a unit that cannot be enabled, unless it is a template.
    let is_template =
        |it: &bootstrap_model::Unit| it.enabled == Some(true) && it.name.is_template();
    if !draft.findings.is_empty() && !draft.machine.units.iter().any(is_template) {
        let found = std::mem::take(&mut draft.findings).into_iter();
        draft.findings = found.filter(|it| it.code != code::NEVER_STARTS).collect();
    }
    match native::ignition::to_section(&rest) {
        Ok(section) => draft.machine.native.ignition = section,
        Err(finding) => draft.findings.push(finding),
    }
    draft.machine.native.ignition_spec = spec;
    draft.origins.add(path!["native", "ignition"], Path::root());
    draft
}

fn needed_spec(config: &Config) -> Option<SpecVersion> {
    let is_needed = config.version() > READ_EVERYWHERE && config.lowest_version() > READ_EVERYWHERE;
    config.version().as_str().parse().ok().filter(|_| is_needed)
}

/// Adds to the draft what fits it, and gives the rest.
pub(super) fn convert(config: &Config, contents: &[Option<Content>], draft: &mut Draft) -> Config {
    let mut rest = Config::new(config.ignition.clone());
    if let Err(finding) = native::ignition::check_count(config) {
        draft.findings.push(finding);
        return rest;
    }
    kernel_arguments(config, &mut rest, draft);
    accounts::convert(&config.passwd, &mut rest.passwd, draft);
    nodes::convert(&config.storage, contents, &mut rest.storage, draft);
    core_user::convert(config, draft);
    units::convert(&config.systemd, &mut rest.systemd, draft);
    disks::convert(&config.storage, &mut rest.storage, draft);
    refuse_settings(config, draft);
    rest
}

/// Converts each entry of the list at `section.name`, and gives those that stay native.
fn each<T>(
    items: &[T],
    [section, name]: [&'static str; 2],
    draft: &mut Draft,
    mut convert: impl FnMut(usize, &T, Entry, &mut Draft) -> Option<T>,
) -> Vec<T> {
    let mut rest = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let entry = draft.entry(path![section, name, index]);
        if let Some(native) = convert(index, item, entry, draft) {
            if draft.is_import {
                let kept_at = path!["native", "ignition", section, name, rest.len()];
                draft.origins.add(kept_at, path![section, name, index]);
            }
            rest.push(native);
        }
    }
    rest
}

fn kernel_arguments(config: &Config, rest: &mut Config, draft: &mut Draft) {
    let arguments = &config.kernel_arguments;
    if arguments.is_empty() {
        return;
    }
    let mut entry = draft.entry(path!["kernelArguments"]);
    let present = entry.each("shouldExist", &arguments.should_exist);
    let absent = entry.each("shouldNotExist", &arguments.should_not_exist);
    if !draft.accept(entry) {
        return rest.kernel_arguments.clone_from(arguments);
    }
    draft.machine.kernel_arguments.present.extend(present);
    draft.machine.kernel_arguments.absent.extend(absent);
    for (ours, theirs) in [("present", "shouldExist"), ("absent", "shouldNotExist")] {
        draft.note_origin(path!["kernelArguments", ours], path!["kernelArguments", theirs]);
    }
}

/// The settings of Ignition itself.
fn refuse_settings(config: &Config, draft: &mut Draft) {
    const FETCHES: &str = "only Ignition fetches and reads a further config";
    const ADVICE: &str = "give that config as one more input";
    let settings = &config.ignition;
    if settings.config.replace.source.is_some() {
        draft.refuse(path!["ignition", "config", "replace"], FETCHES, ADVICE);
    }
    for index in 0..settings.config.merge.len() {
        draft.refuse(path!["ignition", "config", "merge", index], FETCHES, ADVICE);
    }
    // The other settings apply only to downloads.
    let is_remote = |file: &bootstrap_model::File| matches!(file.content, Content::Remote(_));
    // The config's files count too, since one that is refused is not in the machine.
    let files = config.storage.files.iter();
    let mut sources =
        files.flat_map(|file| file.append.iter().chain([&file.contents])).flat_map(|it| &it.source);
    let has_download = sources.any(|source| !source.is_empty() && !source.starts_with("data:"));
    if !has_download && !draft.machine.files.iter().any(is_remote) {
        return;
    }
    for (is_empty, key, advice) in [
        (settings.proxy.is_empty(), "proxy", "download the files in a command"),
        (settings.security.is_empty(), "security", "add `caCertificates` in a model file"),
        (settings.timeouts.is_empty(), "timeouts", ""),
    ] {
        if !is_empty {
            let why = "this applies only to Ignition's downloads";
            draft.refuse(path!["ignition", key], why, advice);
        }
    }
}

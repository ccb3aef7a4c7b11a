//! cloud-init's user-data as a machine.

mod accounts;
pub(crate) mod disks;
mod edit;
mod files;
mod keys;
mod locate;
mod needs;
mod policy;
pub(crate) mod preamble;
mod read;
mod role;
mod scripts;
mod storage;
mod system;
mod unrendered;

use bootstrap_document::{Accepted, Finding, InvalidValue, Path, code, path};
use bootstrap_model::{self as model, CommandName, Native, Section};
use cloudinit_types::user_data::{Part, PartKind, UserData};
use cloudinit_types::{CloudConfig, Jinja};

pub(crate) use self::locate::Places;
pub(crate) use self::policy::{Policy, restrictions};
pub(crate) use self::read::{Parsed, import_parts, import_template, import_tree, unpatchable};
use self::role::Role;
use self::scripts::Scripts;
use super::draft::Draft;
use crate::native::{self, locks, reserved};

/// The machine of these parts, of which the configs merge into `config`. Paths in the input are
/// `parts.N` for a part, and start with a key for the config.
fn to_machine(
    parts: &[Part],
    roles: &[Role],
    config: &CloudConfig,
    jinja: Jinja,
    is_followed: bool,
) -> Draft {
    let is_opaque = roles.iter().any(|role| matches!(role, Role::Opaque(..)));
    // Such a config depends on what cloud-init does with each of its keys, and in which order.
    let stays_whole =
        is_opaque || native::modules::changes_modules(config) || reserved::has_helpers(config);
    let import = |draft: &mut Draft| {
        if stays_whole {
            return (config.clone(), None);
        }
        (draft.is_template, draft.is_followed) = (jinja == Jinja::Live, is_followed);
        let mut scripts = Scripts::default();
        let mut rest = convert(config, &mut scripts, draft);
        scripts.add_parts(parts, roles, draft);
        let commands = scripts.finish(draft);
        if commands.is_some() {
            rest.runcmd.clear();
        }
        (rest, commands)
    };
    let (mut draft, (rest, commands)) = Draft::import(import);
    if !is_opaque {
        draft.findings.extend(locks::in_cloud_config(config, parts));
    }
    let first_config = roles.iter().position(|role| *role == Role::Config);
    // A config that is all of the user-data needs no placeholder.
    let is_bare = matches!(parts, [only] if only.content_type.is_none());
    for (index, (part, role)) in parts.iter().zip(roles).enumerate() {
        let command = commands.as_ref().and_then(|commands| commands.get(&index));
        let kept = match role {
            Role::Empty => continue,
            Role::Config if !is_opaque && (Some(index) != first_config || is_bare) => continue,
            Role::Config if !is_opaque => placeholder(part, None),
            _ if command.is_some() && part.kind() == Some(PartKind::Jinja) => continue,
            _ if command.is_some() => placeholder(part, command),
            _ => native::cloud_init::to_model_part(part),
        };
        let (at, kept_parts) = (path!["parts", index], &mut draft.machine.native.parts);
        match kept {
            Ok(kept) => {
                draft.origins.add(path!["native", "parts", kept_parts.len()], at);
                kept_parts.push(kept);
            }
            Err(error) => draft.findings.push(error.finding(code::INVALID_VALUE, at)),
        }
    }
    if !is_opaque && rest != CloudConfig::default() {
        draft.findings.extend(keep_keys(&rest, jinja, &mut draft.machine.native).err());
        note_native(Path::root(), Path::root(), &mut draft);
    }
    draft
}

/// What keeps a part's place, name and headers, when its content is now a command or the machine's keys.
fn placeholder(part: &Part, command: Option<&CommandName>) -> Result<model::Part, InvalidValue> {
    let mut bare = Part::default();
    bare.content_type =
        if command.is_some() { part.content_type.clone() } else { Some(PartKind::CloudConfig) };
    (bare.filename, bare.headers) = (part.filename.clone(), part.headers.clone());
    let mut kept = native::cloud_init::to_model_part(&bare)?;
    kept.command = command.cloned();
    Ok(kept)
}

fn keep_keys(keys: &CloudConfig, jinja: Jinja, kept: &mut Native) -> Result<(), Finding> {
    let section = Section::of(keys)?;
    let is_template = jinja == Jinja::Live && native::cloud_init::has_tags(&section);
    *if is_template { &mut kept.jinja_config } else { &mut kept.cloud_config } = section;
    Ok(())
}

/// Notes where something in the native keys came from, whichever section they end up in.
fn note_native(kept_at: Path, origin: Path, draft: &mut Draft) {
    if draft.is_import {
        for section in ["cloudConfig", "jinjaConfig"] {
            draft.origins.add(path!["native", section].concat(kept_at.segments()), origin.clone());
        }
    }
}

/// Adds to the draft what fits it, and gives the rest. Commands go to `scripts`, and stay in the rest.
fn convert(config: &CloudConfig, scripts: &mut Scripts, draft: &mut Draft) -> CloudConfig {
    let mut rest = config.clone();
    accounts::convert(&mut rest, draft);
    system::convert(&mut rest, scripts, draft);
    files::convert(config, &mut rest, draft);
    storage::carry(config, draft);
    scripts.add_config(config, draft);
    keys::refuse_others(config, draft);
    rest
}

/// Takes cloud-init's native sections into a draft for Ignition.
pub(super) fn carry(kept: &Native, draft: &mut Draft) {
    let mut configs = native::cloud_init::configs(kept, &mut draft.findings);
    let parts = native::cloud_init::parts(kept, &mut draft.findings);
    let roles: Vec<_> = parts.iter().map(Role::of).collect();
    if let Some(last) = roles.iter().rposition(|role| *role == Role::Config) {
        match only_configs(&parts, &roles).merged_config() {
            Ok(Accepted { value: merged, .. }) => {
                configs.push((path!["native", "parts", last], merged.config, merged.jinja));
            }
            Err(found) => draft.findings.extend(native::under(&path!["native"], found)),
        }
    }
    let mut scripts = Scripts::default();
    for (base, config, jinja) in configs {
        (draft.base, draft.is_template) = (base, jinja == Jinja::Live);
        convert(&config, &mut scripts, draft);
    }
    draft.base = path!["native"];
    scripts.add_parts(&parts, &roles, draft);
    for (index, role) in roles.iter().enumerate() {
        if let Role::Opaque(why, advice) | Role::Foreign(why, advice) = role {
            draft.refuse(path!["parts", index], *why, advice);
        }
    }
    scripts.finish(draft);
}

/// The configs in their places, with scripts that do nothing between them.
fn only_configs(parts: &[Part], roles: &[Role]) -> UserData {
    let config = |(part, role): (&Part, &Role)| {
        if *role == Role::Config { part.clone() } else { Part::new(PartKind::Script, "#!/bin/sh") }
    };
    let mut user_data = UserData::new(parts.iter().zip(roles).map(config));
    user_data.multipart = true;
    user_data
}

fn without_final_slash(path: &str) -> &str {
    path.strip_suffix('/').filter(|rest| !rest.is_empty()).unwrap_or(path)
}

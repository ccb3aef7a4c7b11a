//! The key under which a target has each fact about the instance, or the reason why it has none.

use bootstrap_model::Metadata;

use crate::target::Release;
use crate::{Engine, Target};

/// Why a target cannot tell a fact.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    /// The platform does not tell it under this engine.
    NotTold,
    /// That depends on the system, which is not named.
    NeedsOs,
    /// The system has no Afterburn that runs on the platform.
    NoAfterburn,
    /// The system cannot read VMware's guestinfo.
    NoVmtoolsd,
    /// The system's oldest cloud-init or Afterburn, if that is known, is older than the first that has it.
    TooOld { oldest: Option<Release>, needed: Release },
}

/// Afterburn's attribute, or the Jinja expression in cloud-init's instance data.
pub(super) fn key(target: &Target, fact: Metadata) -> Result<&str, Missing> {
    let Some(platform) = &target.platform else {
        let is_standard = (target.engine, fact) == (Engine::CloudInit, Metadata::InstanceId);
        return is_standard.then_some("v1.instance_id").ok_or(Missing::NotTold);
    };
    let (keys, since) = match target.engine {
        Engine::Ignition => (&platform.afterburn, &platform.afterburn_since),
        Engine::CloudInit => (&platform.instance_data, &platform.instance_data_since),
    };
    let key = keys.get(&fact).ok_or(Missing::NotTold)?;
    let oldest = match target.engine {
        Engine::Ignition => oldest_afterburn(target, key)?,
        Engine::CloudInit => target.systems().map(|os| os.oldest.cloud_init).min().flatten(),
    };
    match since.get(&fact).filter(|&&needed| oldest < Some(needed)) {
        Some(&needed) => Err(Missing::TooOld { oldest, needed }),
        None => Ok(key),
    }
}

/// The oldest Afterburn in the system's images for the platform that has `attribute`.
fn oldest_afterburn(target: &Target, attribute: &str) -> Result<Option<Release>, Missing> {
    let os = target.os.as_ref().ok_or(Missing::NeedsOs)?;
    let afterburn = os.afterburn.as_ref().ok_or(Missing::NoAfterburn)?;
    let Some(providers) = &afterburn.providers else { return Ok(target.oldest_afterburn()) };
    let provider = providers.iter().find(|(start, _)| attribute.starts_with(start.as_ref()));
    let (_, &first) = provider.ok_or(Missing::NoAfterburn)?;
    Ok(target.oldest_afterburn().max(Some(first)))
}

impl Missing {
    /// The message and the help of the refusal of `fact`. `told` lists the facts that the target has.
    pub(super) fn explain(self, fact: Metadata, target: &Target, told: &str) -> (String, String) {
        let engine = target.engine;
        let os = target.os.as_ref().map_or("an image of unknown system", |os| &os.name);
        let platform = target.platform.as_ref().map_or("", |platform| &platform.name);
        match self {
            Self::NotTold | Self::NeedsOs => (
                format!(
                    "on {platform}, a machine that boots with {engine} is not told its `{fact}`"
                ),
                format!("it has {told}"),
            ),
            Self::NoAfterburn => (
                format!("`{fact}` comes from Afterburn, which {os} does not run on {platform}"),
                "if your image does, give a system of your own that says so in `afterburn`".into(),
            ),
            Self::NoVmtoolsd => (
                format!(
                    "on {platform}, `{fact}` is read with `vmtoolsd`, which {os} does not have"
                ),
                "if your image does, give a system of your own with `hasVmtoolsd`".into(),
            ),
            Self::TooOld { oldest, needed } => {
                let (program, field) = match engine {
                    Engine::Ignition => ("Afterburn", "afterburn"),
                    Engine::CloudInit => ("cloud-init", "cloudInit"),
                };
                let oldest = oldest.map_or("an older one".into(), |it| it.to_string());
                (
                    format!(
                        "on {platform}, `{fact}` needs {program} {needed}, and {os} may have {oldest}"
                    ),
                    format!(
                        "if your image has {needed} or later, give a system of your own that states it as `oldest.{field}`"
                    ),
                )
            }
        }
    }
}

//! What templates see of a target, and whether a filled template is meant for one.

use bootstrap_document::{Finding, Path, Setting, code};
use serde_json::Value as Json;

use crate::target::Described;
use crate::template::model_file::target::{Assumption, Fact, Subject};
use crate::{Engine, Os, Platform, Target};

/// The attributes of `target` in a template.
pub(super) fn facts(target: Option<&Target>) -> Vec<Fact> {
    let os = target.and_then(|it| it.os.as_ref()).ok_or(Unknown::Os);
    let platform = target.ok_or(Unknown::Target);
    let platform = platform.and_then(|it| it.platform.as_ref().ok_or(Unknown::Platform));
    let engine = target.map(|target| target.engine).ok_or(Unknown::Target);
    let typed = |name, value: Result<Json, Unknown>, choices| Fact {
        name,
        value: value.map_err(|why| why.finding(name)),
        choices,
    };
    let fact = |name, text: Result<Option<&str>, Unknown>, choices| {
        typed(name, text.map(Json::from), choices)
    };
    // Ignition installs no packages, whatever the running system could do.
    let package_manager = os.map(|os| {
        os.package_manager.as_deref().filter(|_| matches!(engine, Ok(Engine::CloudInit)))
    });
    let systems = Os::ALL.iter().map(|os| &*os.name).collect();
    let platforms = Platform::ALL.iter().map(|platform| &*platform.name).collect();
    let default_user = os.and_then(|os| default_user(os, engine?, platform.ok()));
    vec![
        fact("engine", engine.map(|it| Some(it.name())), Engine::ALL.map(Engine::name).into()),
        fact("os", os.map(|os| Some(os.base())), systems),
        fact("osName", os.map(|os| Some(&*os.name)), Vec::new()),
        fact("family", os.map(|os| Some(&*os.family)), Os::families()),
        fact("defaultUser", default_user, Vec::new()),
        fact("packageManager", package_manager, Vec::new()),
        fact(
            "networkManager",
            os.map(|os| os.network_manager.as_deref()),
            Os::NETWORK_MANAGERS.into(),
        ),
        typed(
            "containerRuntimes",
            os.map(|os| os.container_runtimes.texts().collect()),
            Os::CONTAINER_RUNTIMES.into(),
        ),
        typed("hasSelinux", os.map(|os| os.has_selinux.into()), Vec::new()),
        fact("programDirectory", os.map(|os| Some(&*os.program_directory)), Vec::new()),
        fact("platform", platform.map(|it| Some(it.base())), platforms),
        fact("platformName", platform.map(|it| Some(&*it.name)), Vec::new()),
    ]
}

/// Why a template cannot be told a fact.
#[derive(Clone, Copy)]
enum Unknown {
    Target,
    Os,
    Platform,
    Image,
    Instance,
}

impl Unknown {
    fn finding(self, fact: &str) -> Finding {
        let (code, subject, help) = match self {
            Self::Target => (code::NEEDS_OS, "target", "name its system"),
            Self::Os => (code::NEEDS_OS, "system", "name the system"),
            Self::Platform => (code::NEEDS_PLATFORM, "platform", "name the platform"),
            Self::Image => {
                (code::UNSUPPORTED, "image", "describe your own system, with one `defaultUsers`")
            }
            Self::Instance => (
                code::UNSUPPORTED,
                "instance on this platform",
                "choose a name with `defaultUser.name` and write that, or describe your own platform, with one `defaultUsers`",
            ),
        };
        let setting = match self {
            Self::Target | Self::Os => Some(Setting::Os),
            Self::Platform => Some(Setting::Platform),
            Self::Image | Self::Instance => None,
        };
        Finding::error(code, Path::root(), format!("`target.{fact}` depends on the {subject}"))
            .help(help)
            .setting(setting)
    }
}

fn default_user<'o>(
    os: &'o Os,
    engine: Engine,
    platform: Option<&'o Platform>,
) -> Result<Option<&'o str>, Unknown> {
    match &os.default_users_on(platform)[..] {
        _ if engine != os.engine => Ok(None),
        _ if engine == Engine::CloudInit && platform.is_some_and(Platform::hides_default_name) => {
            Err(Unknown::Instance)
        }
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ if platform.is_none() => Err(Unknown::Platform),
        _ => Err(Unknown::Image),
    }
}

/// The errors for those of a filled template's assumptions that do not hold of `target`.
pub(super) fn refusals(assumptions: &[Assumption], target: &Target) -> Vec<Finding> {
    let facts = std::cell::LazyCell::new(|| facts(Some(target)));
    let refusal = |Assumption { subject, value, at, span }: &Assumption| {
        let name = &*match value {
            Json::Null => "none".into(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        let (message, help) = match *subject {
            Subject::Fact(fact) => {
                let now = facts.iter().find(|it| it.name == fact)?.value.as_ref();
                (now.ok() != Some(value)).then_some(())?;
                let message = format!("this was filled in where `target.{fact}` is `{name}`");
                (message, "read the input again for this target".into())
            }
            Subject::OsVariable => {
                let named = Os::named(name)?;
                let actual = match &target.os {
                    Some(os) if named.name == os.base() || named.name == os.name => return None,
                    Some(os) => os.to_string(),
                    None if named.has_engine(target.engine) => return None,
                    None => target.engine.to_string(),
                };
                other_than_variable("os", &named.name, &actual)
            }
            Subject::PlatformVariable => {
                let (named, actual) = (&Platform::named(name)?.name, target.platform.as_ref()?);
                (named != actual.base() && *named != actual.name).then_some(())?;
                other_than_variable("platform", named, &actual.name)
            }
        };
        Some(Finding::error(code::WRONG_TARGET, at.clone(), message).help(help).at(*span))
    };
    assumptions.iter().filter_map(refusal).collect()
}

fn other_than_variable(fact: &str, named: &str, actual: &str) -> (String, String) {
    (
        format!("this variable names {named}, but the target is {actual}"),
        format!("use `target.{fact}` in its place, or rename it if it means something else"),
    )
}

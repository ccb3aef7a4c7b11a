//! The target in a receipt. A known system or platform is its name. Any other is the name of the
//! closest known one, under `like`, and the facts in which it differs from that.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bootstrap_document::Node;
use bootstrap_model::{Data, Metadata};
use ignition_types::Version;
use serde_json::{Map, Value, json};

use super::pointers::escape;
use crate::{Afterburn, CaStore, Engine, Os, Platform, Target, TimeDaemon, Variant};

/// The facts of a target are `'static`, so those that are read stay in memory, once for each
/// description. Descriptions past this many bytes in one process are not read.
const MOST_KEPT_BYTES: usize = 1 << 20;

/// The facts of a platform that decide only how the output is packed.
const PACKING: [&str; 2] = ["limit", "takes_binary"];

/// Appends the target's entries, each with a comma after it.
pub(super) fn write(target: &Target, json: &mut String) -> Option<()> {
    if let Some(os) = &target.os {
        write_entry("os", os, json)?;
    }
    if let Some(platform) = &target.platform {
        // A known platform stays its name when it has lost its limit.
        let known = Platform::ALL.iter().find(|it| it.name == platform.name);
        let Platform { limit, takes_binary, .. } = *known.unwrap_or(platform);
        write_entry("platform", &Platform { limit, takes_binary, ..platform.clone() }, json)?;
    }
    if let Some(spec) = target.spec.filter(|_| target.engine == Engine::Ignition) {
        json.extend(["\"spec\":\"", spec.as_str(), "\","]);
    }
    Some(())
}

fn write_entry<T: Known>(key: &str, value: &T, json: &mut String) -> Option<()> {
    json.extend(["\"", key, "\":"]);
    if T::ALL.iter().any(|known| known.name() == value.name() && known == value) {
        json.extend(["\"", value.name(), "\","]);
        return Some(());
    }
    let facts = value.to_json();
    let differences = |known: &T| {
        let (theirs, mut ours) = (known.to_json(), facts.as_object().cloned().unwrap_or_default());
        ours.retain(|name, fact| theirs[name] != *fact && !PACKING.contains(&name.as_str()));
        ours.insert("like".into(), known.name().into());
        Value::Object(ours)
    };
    write_json(&T::ALL.iter().map(differences).min_by_key(|it| it.to_string().len())?, json);
    json.push(',');
    Some(())
}

/// Keys are sorted here, since another crate may switch `serde_json` to keeping their order.
fn write_json(value: &Value, json: &mut String) {
    let string = |text: &str, json: &mut String| {
        json.push('"');
        escape(text, json);
        json.push('"');
    };
    let (brackets, children): (_, Vec<_>) = match value {
        Value::String(text) => return string(text, json),
        Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Value::Object(entries) => {
            let sorted: BTreeMap<_, _> = entries.iter().collect();
            (['{', '}'], sorted.into_iter().map(|(key, value)| (Some(key), value)).collect())
        }
        scalar => return json.push_str(&scalar.to_string()),
    };
    json.push(brackets[0]);
    for (index, (key, child)) in children.into_iter().enumerate() {
        json.push_str(if index > 0 { "," } else { "" });
        json.extend(key.iter().flat_map(|key| ["\"", key, "\":"]));
        write_json(child, json);
    }
    json.push(brackets[1]);
}

/// The target of a receipt, and the facts in which it is not a known one, such as `os.ca_store`.
pub(super) fn read(receipt: &Node<'_>, engine: Engine) -> Option<(Target, Vec<String>)> {
    let (mut target, mut custom) = (Target::new(engine), Vec::new());
    if let Some(os) = receipt.get("os") {
        target.os = Some(read_entry("os", os, &mut custom)?);
    }
    if let Some(platform) = receipt.get("platform") {
        target.platform = Some(read_entry("platform", platform, &mut custom)?);
    }
    if let Some(spec) = receipt.get("spec") {
        target.spec = Some(spec.as_str()?.parse().ok()?);
    }
    Some((target.kept_elsewhere(), custom))
}

fn read_entry<T: Known>(key: &str, entry: &Node<'_>, custom: &mut Vec<String>) -> Option<T> {
    let name = entry.as_str().or_else(|| entry.get("like")?.as_str())?;
    let known = T::ALL.iter().find(|known| known.name() == name)?;
    if entry.as_str().is_some() {
        return Some(known.clone());
    }
    let (mut facts, given) = (known.to_json(), serde_json::to_value(Data::from(entry)).ok()?);
    for (name, fact) in given.as_object()?.iter().filter(|(name, _)| *name != "like") {
        *facts.get_mut(name)? = fact.clone();
        custom.push(format!("{key}.{name}"));
    }
    custom.sort();
    let mut kept = T::kept().lock().ok()?;
    let description = facts.to_string();
    if !kept.contains_key(&description) {
        let size = kept.keys().map(String::len).sum::<usize>() + description.len();
        (size <= MOST_KEPT_BYTES)
            .then(|| kept.insert(description.clone(), T::from_json(&facts)))?;
    }
    kept.get(&description)?.clone()
}

/// A system or a platform.
trait Known: Fact + Clone + PartialEq {
    const ALL: &'static [Self];
    fn name(&self) -> &'static str;
    /// What was made of each description that has been read.
    fn kept() -> &'static Mutex<BTreeMap<String, Option<Self>>>;
}

macro_rules! known {
    ($($type:ident),*) => {
        $(impl Known for $type {
            const ALL: &'static [Self] = $type::ALL;

            fn name(&self) -> &'static str {
                self.name
            }

            fn kept() -> &'static Mutex<BTreeMap<String, Option<Self>>> {
                static KEPT: Mutex<BTreeMap<String, Option<$type>>> = Mutex::new(BTreeMap::new());
                &KEPT
            }
        })*
    };
}

known!(Os, Platform);

/// A value in a system or platform, which serde cannot read since its texts and lists are `'static`.
trait Fact: Sized + 'static {
    fn to_json(&self) -> Value;
    fn from_json(json: &Value) -> Option<Self>;
}

macro_rules! facts {
    ($([$($generic:ident),*] $type:ty: |$value:ident| $write:expr, |$json:ident| $read:expr;)*) => {
        $(impl<$($generic: Fact),*> Fact for $type {
            fn to_json(&self) -> Value {
                let $value = self;
                $write
            }

            fn from_json($json: &Value) -> Option<Self> {
                $read
            }
        })*
    };
}

/// Each field has to be named, so that a new one does not compile until it is.
macro_rules! records {
    ($($type:ident { $($field:ident),* })*) => {
        facts! {
            $([] $type:
                |it| Value::Object(Map::from_iter([$((stringify!($field).into(), it.$field.to_json())),*])),
                |json| Some(Self { $($field: Fact::from_json(json.get(stringify!($field))?)?),* });)*
        }
    };
}

records! {
    Os {
        name, engine, ignition, default_users, default_user_groups, users, groups, fixed_groups,
        time_daemons, has_ntp_module, variants, ca_store, has_ca_module, sshd_dropins, timezone_file,
        read_only, writable, files, links, programs, afterburn, has_kernel_arguments, instead_of_packages
    }
    Platform { name, limit, takes_binary, afterburn, instance_data, provider_id }
    Variant { platforms, default_users, time_daemons }
    CaStore { directory, extension, refresh }
    Afterburn { unit, file, prefix, renames }
}

facts! {
    [] bool: |it| json!(it), |json| json.as_bool();
    [] usize: |it| json!(it), |json| json.as_u64()?.try_into().ok();
    [] &'static str: |it| json!(it), |json| Some(json.as_str()?.to_owned().leak());
    [] Version: |it| json!(it.as_str()), |json| json.as_str()?.parse().ok();
    [] Metadata: |it| json!(it), |json| serde_json::from_value(json.clone()).ok();
    [] Engine: |it| json!(it.to_string()),
        |json| [Self::Ignition, Self::CloudInit].into_iter().find(|it| it.to_json() == *json);
    [] TimeDaemon:
        |it| match *it {
            Self::Timesyncd => json!("timesyncd"),
            Self::ChronySources => json!("chronySources"),
            Self::Ntpd => json!("ntpd"),
            Self::Chrony { unit, config } => json!([unit, config]),
        },
        |json| match Fact::from_json(json) {
            Some((unit, config)) => Some(Self::Chrony { unit, config }),
            None => [Self::Timesyncd, Self::ChronySources, Self::Ntpd].into_iter().find(|it| it.to_json() == *json),
        };
    [T] Option<T>: |it| it.as_ref().map_or(Value::Null, T::to_json),
        |json| if json.is_null() { Some(None) } else { T::from_json(json).map(Some) };
    [T] &'static [T]: |it| it.iter().map(T::to_json).collect(),
        |json| Some(json.as_array()?.iter().map(T::from_json).collect::<Option<Vec<_>>>()?.leak());
    [A, B] (A, B): |it| json!([it.0.to_json(), it.1.to_json()]),
        |json| Some((A::from_json(json.get(0)?)?, B::from_json(json.get(1)?)?));
}

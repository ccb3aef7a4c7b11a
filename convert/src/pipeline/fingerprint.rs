//! One short value for a machine on a target.

use std::fmt;
use std::str::FromStr;

use bootstrap_document::InvalidValue;
use bootstrap_model::{Data, Machine, Section};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::render::bootstrap_data::is_bootstrap_data;
use crate::target::Described;
use crate::{Engine, Platform, Target};

/// What tells whether a node has to be replaced. See [`fingerprint`].
///
/// It is shown and stored as 32 hexadecimal digits, which fit a Kubernetes label.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(into = "String", try_from = "String")]
pub struct Fingerprint(u128);

/// A hash of the [canonical](Machine::canonical) machine, and of the target's engine, system and platform.
///
/// It stays the same when only the bytes of the user-data change: with a release of firstboot that
/// writes other helpers or knows more about a system, and with the packing or the Ignition spec. The
/// machine's secrets count, so whoever knows the rest of it can test guesses of a weak one.
///
/// ```
/// use bootstrap_convert::model::Machine;
/// use bootstrap_convert::{Os, Pack, Target, fingerprint};
///
/// let (web, db) = (Machine::new().hostname("web")?, Machine::new().hostname("db")?);
/// let target = Target::for_os(Os::FLATCAR);
/// assert_eq!(fingerprint(&web, &target), fingerprint(&web, &target.clone().pack(Pack::Always)));
/// assert_ne!(fingerprint(&web, &target), fingerprint(&db, &target));
/// # Ok::<(), bootstrap_convert::InvalidValue>(())
/// ```
pub fn fingerprint(machine: &Machine, target: &Target) -> Fingerprint {
    let mut fields = Data::Map(Section::of_machine(&machine.canonical()));
    sort_fields(&mut fields);
    let platform = target.platform.as_ref().map(Platform::packing_as_base);
    let mut hash = Sha256::new();
    let whole = [
        Data::Text(target.engine.name().into()),
        target.os.as_ref().map_or(Data::Null, identity),
        platform.as_ref().map_or(Data::Null, identity),
        fields,
    ];
    let is_bootstrap_data = target.provider.is_some() || is_bootstrap_data(machine);
    let form =
        (is_bootstrap_data && target.engine == Engine::CloudInit).then_some(Data::Bool(true));
    whole.iter().chain(&form).chain(&order_of_files(machine)).for_each(|data| add(data, &mut hash));
    Fingerprint(hash.finalize()[..16].iter().fold(0, |all, &byte| all << 8 | u128::from(byte)))
}

/// The canonical form sorts files. But cloud-init gives a new directory to the owner of the first file in it.
fn order_of_files(machine: &Machine) -> Option<Data> {
    let machine = machine.with_methods();
    let plain = || machine.files.iter().filter(|file| file.method.is_plain());
    let has_owners = plain().any(|file| file.owner.as_ref().is_some_and(|owner| !owner.is_root()));
    has_owners.then(|| Data::List(plain().map(|file| Data::Text(file.path.to_string())).collect()))
}

/// A known system or platform counts by its name, and any other also by how it differs from its base.
fn identity(described: &impl Described) -> Data {
    let description = described.description().ok().filter(|_| !described.is_known());
    description.map_or_else(|| Data::Text(described.name().into()), |it| Data::Map(it.sorted()))
}

/// The order in which our types declare their fields says nothing. That of cloud-config's keys may.
fn sort_fields(data: &mut Data) {
    match data {
        Data::List(items) => items.iter_mut().for_each(sort_fields),
        Data::Map(Section(entries)) => {
            entries.sort_by_cached_key(|(key, _)| key.key_text());
            for (key, value) in entries {
                if !matches!(key.as_str(), Some("cloudConfig" | "jinjaConfig")) {
                    sort_fields(value);
                }
            }
        }
        _ => {}
    }
}

/// Each value starts with its kind and its length, so no two trees give the same bytes.
fn add(data: &Data, hash: &mut Sha256) {
    let mut start = |kind: u8, number: u64| {
        hash.update([kind]);
        hash.update(number.to_be_bytes());
    };
    match data {
        Data::Null => start(b'n', 0),
        Data::Bool(value) => start(b'b', (*value).into()),
        Data::Integer(number) => start(b'i', number.cast_unsigned()),
        Data::Float(bits) => start(b'f', *bits),
        Data::Text(text) => {
            start(b't', text.len() as u64);
            hash.update(text);
        }
        Data::Bytes(bytes) => {
            start(b'x', bytes.len() as u64);
            hash.update(bytes);
        }
        Data::List(items) => {
            start(b'l', items.len() as u64);
            items.iter().for_each(|item| add(item, hash));
        }
        Data::Map(Section(entries)) => {
            start(b'm', entries.len() as u64);
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|it| add(it, hash));
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fingerprint({self})")
    }
}

impl FromStr for Fingerprint {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let is_digits = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let number = u128::from_str_radix(text, 16).ok().filter(|_| is_digits);
        number.map(Self).ok_or(InvalidValue::new("expected a fingerprint of 32 hexadecimal digits"))
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = InvalidValue;

    fn try_from(text: String) -> Result<Self, InvalidValue> {
        text.parse()
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

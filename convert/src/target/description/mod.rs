//! A system or platform as users write it: the name of a known one, and the differences from that.
//!
//! Everything here works on the serialised facts, so a new field needs only serde's derives, and a
//! [`Rule`] if its texts are more than names.

mod difference;
mod known;
mod merge;
mod rules;
#[cfg(feature = "schemars")]
pub(super) mod schema;

use bootstrap_document::yaml::{Dialect, Writer};
use bootstrap_document::{
    Document, Finding, Findings, InvalidValue, Outcome, Path, UnknownKeys, code, did_you_mean,
    map_findings, path,
};
use bootstrap_model::{Data, Section, Selector};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) use self::rules::{KnownTexts, Rule};

const NAME: &str = "name";
const BASE: &str = "base";
const REMOVE: &str = "remove";
const REPLACE: &str = "replace";

/// What [`described`] implements for a system or platform.
pub(crate) trait Facts: Clone + PartialEq + 'static {
    const KNOWN: &'static [Self];

    fn name(&self) -> &str;
    fn base_name(&self) -> &str;
    fn serialize_facts<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn deserialize_facts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
    /// The fields in which it differs from `other`.
    fn fields_unlike(&self, other: &Self) -> Result<Section, Finding>;
    fn known_texts() -> &'static KnownTexts;
}

/// A system or a platform.
pub(crate) trait Described: Facts {
    /// What a message calls it.
    const NOUN: &str;
    /// What other tools call some of the known ones, each with our name.
    const ALIASES: &[(&str, &str)];
    /// The lists that are one value, and so are not added to.
    const WHOLE: &[&str];
    /// What errors call it.
    const KIND: &str;
    /// The texts that are not a plain name, by their fields. `*` is any key of a mapping.
    const RULES: &[(&str, Rule)];

    /// Adds what is wrong between the facts of a changed copy of `base`.
    fn check_across(&self, base: &Self, findings: &mut Findings);

    /// The known one that has this name or alias, in any case.
    fn named(name: &str) -> Option<&'static Self> {
        let alias = Self::ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
        let name = alias.map_or(name, |(_, ours)| ours);
        Self::KNOWN.iter().find(|known| known.name().eq_ignore_ascii_case(name))
    }

    /// The known one that this is, or is a changed copy of.
    fn original(&self) -> &Self {
        Self::KNOWN.iter().find(|known| known.name() == self.base_name()).unwrap_or(self)
    }

    fn is_known(&self) -> bool {
        self.original() == self
    }

    /// Its name, its base if that has another, and its differences from that.
    fn description(&self) -> Result<Section, Finding> {
        let mut description = Section::with(NAME, Data::Text(self.name().into()));
        if self.name() != self.base_name() {
            description.insert(BASE, Data::Text(self.base_name().into()));
        }
        if !self.is_known() {
            let base = self.original();
            let (theirs, own) = (base.fields_unlike(self)?, self.fields_unlike(base)?);
            difference::add(&theirs, &own, Self::WHOLE, &mut description);
        }
        Ok(description)
    }

    /// The fields in which it differs from its base.
    fn changed_fields(&self) -> Result<Vec<String>, Finding> {
        Ok(self.fields_unlike(self.original())?.named().map(|(field, _)| field.into()).collect())
    }

    /// Reads a name or a description that has no text to point at.
    fn from_data(data: &Data) -> Result<Self, Findings> {
        let read = read(Document::of(data).map_err(Finding::unplaced)?);
        read.map(|it| it.value).map_err(|errors| errors.map(Finding::unplaced))
    }

    /// Applies the rules of a description to a copy that code has changed.
    fn check(&self) -> Result<(), Findings> {
        if self.is_known() {
            return Ok(());
        }
        let about_target = |found: Finding| {
            let message = format!("the {}'s `{}`: {}", Self::NOUN, found.path, found.message);
            let mut finding = found.with_path(Path::root());
            finding.message = message.into();
            finding
        };
        rules::check(self).map(about_target).conclude(()).map(drop)
    }
}

/// Serde's form of every fact of a `T`.
pub(super) struct AllFacts<T>(T);

impl<T: Facts> Serialize for AllFacts<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_facts(serializer)
    }
}

impl<'de, T: Facts> Deserialize<'de> for AllFacts<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize_facts(deserializer).map(Self)
    }
}

fn tree(value: &impl Facts) -> Result<Section, Finding> {
    Section::of(&AllFacts(value))
}

/// The keys of a description that say what to do with the facts beside them.
#[derive(Deserialize)]
struct Header {
    name: String,
    base: Option<String>,
    #[serde(default)]
    remove: Vec<Selector>,
    #[serde(default)]
    replace: Vec<Selector>,
}

pub(super) fn from_yaml<T: Described>(text: &str) -> Outcome<T> {
    read(Document::yaml_or_json(text, Dialect::Firstboot)?)
}

fn read<T: Described>(mut document: Document<'_>) -> Outcome<T> {
    if let Some(name) = document.root().as_str() {
        let unknown = |why: InvalidValue| why.finding(code::INVALID_VALUE, Path::root());
        return Findings::new().conclude(parse(name).map_err(|it| document.locate([unknown(it)]))?);
    }
    let header: Header = document.read(UnknownKeys::Ignore).finish()?.value;
    let base = base_of::<T>(&header).map_err(|unknown| document.locate([unknown]))?;
    let mut facts = Document::of(&AllFacts(base))?.root().clone();
    let faults = merge::take_away(&mut facts, document.root(), &header);
    let (origins, more) = merge::onto(&mut facts, document.root(), &header.replace, T::WHOLE);
    let mut findings = document.locate(faults.into_iter().chain(more));
    // What the description gives has kept its place in the text, and nothing else can be at fault.
    *document.root_mut() = facts;
    let read = document.read::<AllFacts<T>>(UnknownKeys::Refuse).check(|it| rules::check(&it.0));
    let read = findings.absorb(map_findings(read.finish(), |all| all.map(|it| origins.trace(it))));
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|finding| finding.position);
    Findings::from_iter(findings).conclude_some(read.map(|facts| facts.0))
}

fn base_of<T: Described>(Header { name, base, .. }: &Header) -> Result<&'static T, Finding> {
    let wanted = base.as_ref().unwrap_or(name);
    T::KNOWN.iter().find(|known| known.name() == wanted).ok_or_else(|| {
        let names = || T::KNOWN.iter().map(T::name);
        let guess = did_you_mean(T::named(wanted).map_or(wanted, T::name), names());
        let all = names().collect::<Vec<_>>().join(", ");
        let (key, help) = match base {
            Some(_) => (BASE, guess.unwrap_or(format!("expected one of {all}"))),
            None => (NAME, guess.unwrap_or(format!("give the closest of {all} as its `{BASE}`"))),
        };
        let message = format!("no {} is known by this name", T::NOUN);
        Finding::error(code::INVALID_VALUE, path![key], message).help(help)
    })
}

pub(super) fn parse<T: Described>(name: &str) -> Result<T, InvalidValue> {
    T::named(name).cloned().ok_or_else(|| {
        let names: Vec<_> = T::KNOWN.iter().map(T::name).collect();
        InvalidValue::new(format!("expected one of {}", names.join(", "))).of(T::KIND)
    })
}

pub(super) fn deserialize<'de, T: Described, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    T::from_data(&Data::deserialize(from)?).map_err(serde::de::Error::custom)
}

/// Every fact. All lists and mappings are under `replace`, so that deleting an entry takes it away.
pub(super) fn to_yaml<T: Described>(value: &T) -> Result<String, Findings> {
    let (base, mut facts) = (tree(value.original())?, tree(value)?);
    let merged = difference::merged(&base, &facts, &T::known_texts().form, "");
    let merged = merged.into_iter().filter(|selector| !T::WHOLE.contains(&&**selector));
    facts.insert(REPLACE, Data::List(merged.map(Data::Text).collect()));
    let unwritable = |why| Finding::error(code::INVALID_VALUE, Path::root(), format!("{why}"));
    Ok(Writer::new().to_string(&facts).map_err(unwritable)?)
}

/// Declares a struct of facts whose serde, schema, `Display` and `FromStr` are those of its description.
///
/// A private twin has the derives, since the type's own `Serialize` writes only its differences.
macro_rules! described {
    (
        $(#[doc = $about:literal])*
        pub struct $type:ident {
            $($(#[doc = $doc:literal])* $visibility:vis $field:ident: $kind:ty,)*
        }
    ) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $type {
            $($(#[doc = $doc])* $visibility $field: $kind,)*
        }

        const _: () = {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};
            use $crate::target::description::{self, Described, KnownTexts};

            type Public = $type;

            #[derive(Serialize, Deserialize)]
            #[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
            #[serde(remote = "Public", rename_all = "camelCase", deny_unknown_fields)]
            struct Twin {
                $($(#[doc = $doc])* $field: $kind,)*
            }

            impl description::Facts for $type {
                const KNOWN: &'static [Self] = Self::ALL;

                fn name(&self) -> &str {
                    &self.name
                }

                fn base_name(&self) -> &str {
                    &self.base
                }

                fn serialize_facts<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    Twin::serialize(self, to)
                }

                fn deserialize_facts<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    Twin::deserialize(from)
                }

                fn fields_unlike(&self, other: &Self) -> Result<bootstrap_model::Section, $crate::Finding> {
                    #[derive(Serialize)]
                    #[serde(rename_all = "camelCase")]
                    struct Fields<'f> {
                        $(#[serde(skip_serializing_if = "Option::is_none")] $field: Option<&'f $kind>,)*
                    }
                    bootstrap_model::Section::of(&Fields {
                        $($field: Some(&self.$field).filter(|it| **it != other.$field),)*
                    })
                }

                fn known_texts() -> &'static KnownTexts {
                    static TEXTS: std::sync::OnceLock<KnownTexts> = std::sync::OnceLock::new();
                    TEXTS.get_or_init(KnownTexts::of::<Self>)
                }
            }

            impl $type {
                /// The name of the known one that this is, or is a changed copy of.
                pub fn base(&self) -> &str {
                    &self.base
                }

                /// Reads a description in YAML or JSON.
                ///
                /// # Errors
                ///
                /// Every fault, each with its line and column.
                pub fn from_yaml(text: &str) -> $crate::Outcome<Self> {
                    description::from_yaml(text)
                }

                /// A description that states every fact, and not only the differences.
                ///
                /// # Errors
                ///
                /// If code has given it more than the limits on input allow.
                pub fn facts_as_yaml(&self) -> Result<String, $crate::Findings> {
                    description::to_yaml(self)
                }
            }

            /// Its name.
            impl std::fmt::Display for $type {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.pad(&self.name)
                }
            }

            /// The known one of this name, in any case.
            impl std::str::FromStr for $type {
                type Err = $crate::InvalidValue;

                fn from_str(name: &str) -> Result<Self, Self::Err> {
                    description::parse(name)
                }
            }

            /// Its name, and what it has changed in its base.
            impl Serialize for $type {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    self.description().map_err(serde::ser::Error::custom)?.serialize(to)
                }
            }

            /// From a description, or the bare name of a known one.
            impl<'de> Deserialize<'de> for $type {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    description::deserialize(from)
                }
            }

            #[cfg(feature = "schemars")]
            impl schemars::JsonSchema for $type {
                fn schema_name() -> std::borrow::Cow<'static, str> {
                    stringify!($type).into()
                }

                fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    description::schema::of_description::<Self, Twin>(generator)
                }
            }
        };
    };
}

pub(super) use described;

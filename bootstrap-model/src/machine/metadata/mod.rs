//! Facts about the instance, which are known only once it boots.

pub(super) mod merge;
pub(super) mod rules;

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::value::{checked_string, one_line};
use crate::{InvalidValue, Machine, Unit};

/// The most placeholders that one text may have. More would make the search for them slow.
const MAX_REFERENCES: usize = 64;

/// How often placeholders may occur in all texts of a machine. Each occurrence becomes a word of a script.
const MAX_OCCURRENCES: usize = 100_000;

checked_string! {
    /// A piece of text that stands for a fact about the instance: one line, such as `@ZONE@`.
    pub struct Placeholder: placeholder;
}

fn placeholder(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        !text.trim().is_empty() && text.len() <= 256,
        "expected a placeholder of at most 256 bytes, such as `@ZONE@`",
    )?;
    one_line(text)
}

/// A fact that the platform tells the instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Metadata {
    /// The platform's identifier of the instance.
    InstanceId,
    /// The availability zone.
    Zone,
    /// The region.
    Region,
    /// The host name, with any domain that the platform gives it.
    Hostname,
    /// The host name up to its first dot.
    ShortHostname,
    /// The first private IPv4 address.
    PrivateIpv4,
    /// The first public IPv4 address.
    PublicIpv4,
    /// What Kubernetes knows the instance by, such as `aws:///ZONE/INSTANCE`.
    ProviderId,
}

impl Metadata {
    /// Every fact.
    pub const ALL: &[Self] = &[
        Self::InstanceId,
        Self::Zone,
        Self::Region,
        Self::Hostname,
        Self::ShortHostname,
        Self::PrivateIpv4,
        Self::PublicIpv4,
        Self::ProviderId,
    ];
}

/// As a model file spells it.
impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Pieces of text, of the author's choosing, that stand for facts. Each is replaced at boot wherever
/// it occurs in the text beside it. Where two begin at one place, the longer one counts.
pub type References = BTreeMap<Placeholder, Metadata>;

/// A part of a text that has [`References`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Piece<'t> {
    /// Text that stays as it is.
    Text(&'t str),
    /// A placeholder, by what it stands for.
    Value(Metadata),
}

impl<'t> Piece<'t> {
    /// Cuts `text` at its placeholders. What follows the first 100,000, which are all that a valid
    /// machine may have, stays text.
    ///
    /// ```
    /// use bootstrap_model::{Metadata, Piece, References};
    ///
    /// let references = References::from([("@ZONE@".parse()?, Metadata::Zone)]);
    /// assert_eq!(Piece::split("in @ZONE@", &references), [Piece::Text("in "), Piece::Value(Metadata::Zone)]);
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn split(text: &'t str, references: &References) -> Vec<Self> {
        let mut found: Vec<_> =
            references.iter().map(|(name, &value)| (text.find(&**name), name, value)).collect();
        let (mut pieces, mut done) = (Vec::new(), 0);
        for _ in 0..MAX_OCCURRENCES {
            let starts = found.iter().filter_map(|&(at, name, value)| Some((at?, name, value)));
            let first = starts.min_by_key(|(at, name, _)| (*at, usize::MAX - name.len()));
            let Some((at, name, value)) = first else { break };
            pieces.extend([Self::Text(&text[done..at]), Self::Value(value)]);
            done = at + name.len();
            for (at, name, _) in found.iter_mut().filter(|(at, ..)| at.is_some_and(|at| at < done))
            {
                *at = text[done..].find(name.as_str()).map(|at| at + done);
            }
        }
        pieces.push(Self::Text(&text[done..]));
        pieces.retain(|piece| *piece != Self::Text(""));
        pieces
    }

    /// The inverse of [`Self::split`], for texts that share their placeholders. A fact gets `<zone>`
    /// or its like, with a number if the texts themselves have that.
    pub fn join(texts: &[Vec<Self>]) -> (Vec<String>, References) {
        let spell = |pieces: &Vec<Self>, names: &BTreeMap<Metadata, String>| -> String {
            let spelt = pieces.iter().map(|piece| match piece {
                Self::Text(text) => text,
                Self::Value(fact) => names.get(fact).map_or("<>", String::as_str),
            });
            spelt.collect()
        };
        let plain: Vec<_> = texts.iter().map(|pieces| spell(pieces, &BTreeMap::new())).collect();
        let tags = plain.iter().flat_map(|text| text.split('<').skip(1));
        let taken: HashSet<_> = tags.filter_map(|rest| Some(rest.split_once('>')?.0)).collect();
        let mut names = BTreeMap::new();
        for piece in texts.iter().flatten() {
            let Self::Value(fact) = *piece else { continue };
            names.entry(fact).or_insert_with(|| {
                let numbered = (2_usize..).map(|number| format!("{fact}-{number}"));
                let mut all = [fact.to_string()].into_iter().chain(numbered);
                format!("<{}>", all.find(|it| !taken.contains(it.as_str())).unwrap_or_default())
            });
        }
        let references = names.iter().filter_map(|(&fact, name)| Some((name.parse().ok()?, fact)));
        (texts.iter().map(|pieces| spell(pieces, &names)).collect(), references.collect())
    }
}

/// Only the size of text, since it may hold a secret.
impl fmt::Debug for Piece<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "Text({} bytes)", text.len()),
            Self::Value(value) => write!(f, "Value({value})"),
        }
    }
}

impl Machine {
    /// Whether any text has a placeholder for the instance's metadata.
    pub fn has_references(&self) -> bool {
        let in_unit = |it: &Unit| {
            !it.metadata.is_empty() || it.dropins.iter().any(|it| !it.metadata.is_empty())
        };
        self.files.iter().any(|it| !it.metadata.is_empty())
            || self.commands.iter().any(|it| !it.metadata.is_empty())
            || self.units.iter().any(in_unit)
    }
}

/// For the canonical form: gives the texts with standard placeholders, and lists those in `references`.
pub(super) fn rename_placeholders(texts: &[&str], references: &mut References) -> Vec<String> {
    let pieces: Vec<_> = texts.iter().map(|text| Piece::split(text, references)).collect();
    let joined;
    (joined, *references) = Piece::join(&pieces);
    joined
}

/// Draws placeholders, usually none, and a text that uses them.
#[cfg(feature = "arbitrary")]
pub(super) fn generate(draw: &mut crate::Draw<'_, '_>) -> (References, String) {
    let most = if draw.one_in(12) { 2 } else { 0 };
    let references: References = draw.many(most, |draw| {
        Some((draw.one_of(&["@A@", "@A@B@", "{{ v1.zone }}", "${A}"])?, draw.pick(Metadata::ALL)))
    });
    let uses = references.keys().flat_map(|name| [" ", name.as_str()]).collect();
    (references, uses)
}

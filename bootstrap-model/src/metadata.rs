//! Facts about the instance, which are known only once it boots.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Placeholder;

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
    /// Cuts `text` at its placeholders.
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
        loop {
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

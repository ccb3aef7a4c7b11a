//! A file's user and group.

use std::fmt;
use std::str::FromStr;

use bootstrap_document::from_text;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{AccountName, InvalidValue};

/// A user or a group, by name or by number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Account {
    /// One that the image has or the machine creates.
    Name(AccountName),
    /// A number, which need not have a name.
    Id(u32),
}

/// Whose a file is, written as for `chown`: `app`, `app:adm`, `:adm` or `1000:1000`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String", into = "String")]
pub struct Owner {
    user: Option<Account>,
    group: Option<Account>,
}

impl Owner {
    /// Whether it names no account but root.
    pub fn is_root(&self) -> bool {
        self.user().into_iter().chain(self.group()).all(|account| match account {
            Account::Name(name) => name.as_str() == "root",
            Account::Id(id) => *id == 0,
        })
    }

    /// The owner with these parts, unless both are missing.
    pub fn new(user: Option<Account>, group: Option<Account>) -> Option<Self> {
        (user.is_some() || group.is_some()).then_some(Self { user, group })
    }

    /// The user. Without one, a new file is root's.
    pub fn user(&self) -> Option<&Account> {
        self.user.as_ref()
    }

    /// The group. Without one, a new file has root's.
    pub fn group(&self) -> Option<&Account> {
        self.group.as_ref()
    }
}

impl FromStr for Account {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        match text.parse() {
            // The highest number means "no change" to chown.
            Ok(id) if id < u32::MAX && !text.starts_with('+') => Ok(Self::Id(id)),
            _ => text.parse().map(Self::Name),
        }
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Id(id) => id.fmt(f),
        }
    }
}

impl FromStr for Owner {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (user, group) = text.split_once(':').unwrap_or((text, ""));
        let part = |text: &str| (!text.is_empty()).then(|| text.parse()).transpose();
        let owner = part(user).and_then(|user| {
            Self::new(user, part(group)?)
                .ok_or(InvalidValue::new("expected `USER`, `USER:GROUP` or `:GROUP`"))
        });
        owner.map_err(|error| error.of("owner"))
    }
}

from_text!(Owner);

/// That user, without a group.
impl From<AccountName> for Owner {
    fn from(user: AccountName) -> Self {
        Self { user: Some(Account::Name(user)), group: None }
    }
}

impl From<&AccountName> for Owner {
    fn from(user: &AccountName) -> Self {
        user.clone().into()
    }
}

impl<'de> Deserialize<'de> for Owner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parsed = String::deserialize(deserializer)?.parse();
        parsed.map_err(|error: InvalidValue| de::Error::custom(error.reason()))
    }
}

impl From<Owner> for String {
    fn from(owner: Owner) -> Self {
        owner.to_string()
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.user.iter().try_for_each(|user| user.fmt(f))?;
        self.group.iter().try_for_each(|group| write!(f, ":{group}"))
    }
}

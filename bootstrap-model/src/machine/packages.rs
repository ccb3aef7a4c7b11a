//! Packages, which only cloud-init can install.

use std::str::FromStr;

use bootstrap_document::from_text;
use serde::{Deserialize, Serialize};

use crate::feature::Feature;
use crate::layer::{Merge, merge_by_field};
use crate::setter::setters;
use crate::value::{checked_string, is_word};
use crate::{IntoChecked, IntoList, InvalidValue, Machine};

/// Work for the system's package manager, which is done before units start and commands run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Packages {
    /// Whether the lists of packages are refreshed even if nothing is installed or upgraded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub update: Option<bool>,
    /// Whether the image's packages are upgraded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<bool>,
    /// Packages to install.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub install: Vec<Package>,
}

impl Packages {
    /// The image's packages, as they are.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        set update(bool) and maybe_update;
        set upgrade(bool) and maybe_upgrade;
    }

    /// Adds to [`install`](field@Self::install).
    #[must_use]
    pub fn install(mut self, package: Package) -> Self {
        self.install.push(package);
        self
    }

    /// Adds packages, or those of these names, to [`install`](field@Self::install).
    ///
    /// ```
    /// use bootstrap_model::{Package, Packages};
    ///
    /// assert_eq!(Packages::new().install_all(["jq"])?, Packages::new().install(Package::new("jq")?));
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn install_all<Shape>(
        mut self,
        packages: impl IntoList<Package, Shape>,
    ) -> Result<Self, InvalidValue> {
        self.install.extend(packages.into_list()?);
        Ok(self)
    }
}

/// A package of the system's repositories.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Package {
    /// Its name.
    pub name: PackageWord,
    /// Its version: the newest if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<PackageWord>,
}

impl Package {
    /// The package called `name`.
    pub fn new(name: impl IntoChecked<PackageWord>) -> Result<Self, InvalidValue> {
        let name = name.into_checked().map_err(|error| error.of("package name"))?;
        Ok(Self { name, version: None })
    }

    setters! {
        check version(PackageWord) as "package version";
    }
}

/// The newest package of this name.
impl FromStr for Package {
    type Err = InvalidValue;

    fn from_str(name: &str) -> Result<Self, InvalidValue> {
        Self::new(name)
    }
}

from_text!(Package);

checked_string! {
    /// The name or version of a package.
    pub struct PackageWord as "package name or version": package_word;
}

fn package_word(text: &str) -> Result<(), InvalidValue> {
    InvalidValue::unless(
        is_word(text, b"+-._:~*@/=^()") && !text.starts_with('-'),
        "expected a package's name or version, without spaces",
    )
}

impl Machine {
    setters! {
        set packages(Packages);
    }
}

merge_by_field! {
    Packages { update, upgrade, install }
    Package by name { name, version }
}

impl Merge for PackageWord {}

impl Feature for Packages {
    fn canonicalize(&mut self) {
        self.install.sort_by(|a, b| (&a.name, &a.version).cmp(&(&b.name, &b.version)));
        self.install.dedup();
    }

    #[cfg(feature = "arbitrary")]
    fn generate(&mut self, draw: &mut crate::Draw<'_, '_>) {
        if !draw.one_in(12) {
            return;
        }
        let names = draw.some_of(3, &["jq", "g++", "no", "libc6:amd64"]);
        let package = |name| Package { name, version: draw.maybe_one_of(2, &["1.10", "1:2~a-*"]) };
        let install = names.into_iter().map(package).collect();
        *self = Self { install, update: draw.maybe_flag(2), upgrade: draw.maybe_flag(2) };
    }

    #[cfg(feature = "arbitrary")]
    fn is_for_one_engine(&self) -> bool {
        true
    }
}

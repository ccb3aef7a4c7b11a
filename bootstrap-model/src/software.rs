//! Packages and kernel arguments, each of which only one engine can give.

use serde::{Deserialize, Serialize};

use crate::setter::setters;
use crate::{IntoChecked, InvalidValue, KernelArgument, PackageWord};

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
        set update(bool);
        set upgrade(bool);
        add install(Package);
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
        Ok(Self { name: name.into_checked()?, version: None })
    }

    setters! {
        check version(PackageWord);
    }
}

/// Changes to the kernel's command line. The machine reboots for them before anything else is done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct KernelArguments {
    /// Arguments to add.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub present: Vec<KernelArgument>,
    /// Arguments of the image to take away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub absent: Vec<KernelArgument>,
}

impl KernelArguments {
    /// The image's arguments, as they are.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        check_add present(KernelArgument);
        check_add absent(KernelArgument);
    }
}

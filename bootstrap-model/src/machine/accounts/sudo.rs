//! Whether sudo lets someone be root.

use serde::{Deserialize, Serialize};

use crate::SudoRule;

/// Whether sudo lets someone run any command as root. A later variant is the greater right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Sudo {
    /// It does not.
    Never,
    /// It asks for that user's own password.
    WithPassword,
    /// It asks for nothing.
    WithoutPassword,
}

impl Sudo {
    /// The groups whose members are administrators on one system or another.
    pub const GROUPS: [&str; 3] = ["wheel", "sudo", "admin"];

    /// What a user's rules are sure to allow. sudo follows the last rule that matches.
    ///
    /// ```
    /// use bootstrap_model::{Sudo, User};
    ///
    /// let user = User::new("ops")?.sudo("ALL=(ALL) NOPASSWD:ALL")?;
    /// assert_eq!(Sudo::of(&user.sudo), Sudo::WithoutPassword);
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn of(rules: &[SudoRule]) -> Self {
        let right = |rule: &SudoRule| {
            let rule: String = rule.split_whitespace().collect();
            let rest = rule.strip_prefix("ALL=")?;
            let run_as = ["(ALL)", "(ALL:ALL)", "(root)"];
            match run_as.iter().find_map(|it| rest.strip_prefix(it)).unwrap_or(rest) {
                "ALL" | "PASSWD:ALL" => Some(Self::WithPassword),
                "NOPASSWD:ALL" | "NOPASSWD:SETENV:ALL" => Some(Self::WithoutPassword),
                // A rule that forbids a command takes back a part of what came before it.
                commands if commands.contains('!') => Some(Self::Never),
                _ => None,
            }
        };
        rules.iter().rev().find_map(right).unwrap_or(Self::Never)
    }

    /// The rule that gives this right, without the name that it starts with in sudoers.
    pub fn rule(self) -> Option<&'static str> {
        match self {
            Self::Never => None,
            Self::WithPassword => Some("ALL=(ALL) ALL"),
            Self::WithoutPassword => Some("ALL=(ALL) NOPASSWD:ALL"),
        }
    }
}

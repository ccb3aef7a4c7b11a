//! Scripts that run at boot.

pub(super) mod canonical;
#[cfg(feature = "arbitrary")]
pub(super) mod generate;
mod merge;
pub(super) mod rules;
mod values;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::values::{CommandName, EnvName, EnvValue, Interpreter};
use crate::setter::{is_default, setters};
use crate::{
    AccountName, IntoChecked, InvalidValue, Machine, Metadata, References, Text, UnitName,
};

const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// A script that runs once the network is online, the files are written and the command before it
/// has ended. It is one process, started in `/`, so `cd` and `export` carry over from line to line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Command {
    /// A name of its own among the machine's commands.
    pub name: CommandName,
    /// At which boots it runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Run,
    /// What a failure leads to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_failure: OnFailure,
    /// Units to wait for, as with systemd's `After=`. Naming one does not start it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<UnitName>,
    /// The service that runs it, for other units to refer to: `firstboot-command-NAME.service` if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<UnitName>,
    /// Who runs it: root if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<AccountName>,
    /// Variables for the script. Only root can read them on the machine.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub environment: BTreeMap<EnvName, EnvValue>,
    /// The program that is given the script's file: that of its `#!` line if not given, or else `sh`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interpreter: Option<Interpreter>,
    /// Placeholders in the script and in the values of its variables, and the facts about the instance that replace them at boot.
    #[serde(default, skip_serializing_if = "References::is_empty")]
    pub metadata: References,
    /// Whether cloud-init runs it without a service where that keeps the order of the commands: as the
    /// [part](crate::Part::command) that names it, or else from `runcmd`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain: bool,
    /// The script.
    pub script: Text,
}

/// At which boots a command runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Run {
    /// At the first boot, and never again once it has succeeded.
    #[default]
    Once,
    /// At every boot.
    EveryBoot,
}

/// What a command's failure leads to. It is reported either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum OnFailure {
    /// A shell script stops at its first failing line, and later commands wait. The next boot tries again.
    #[default]
    Stop,
    /// The script and later commands carry on. One that runs once is not tried again.
    Continue,
}

impl Command {
    /// A command that runs `script` once, as root.
    ///
    /// ```
    /// use bootstrap_model::Command;
    ///
    /// let command = Command::new("install", "sh /opt/install.sh \"$VERSION\"")?
    ///     .environment([("VERSION", "v1.34.0"), ("ROLE", "agent")])?
    ///     .after(["containerd.service", "time-sync.target"])?;
    /// assert_eq!(command.invocation(), "/bin/sh -e");
    /// # Ok::<(), bootstrap_model::InvalidValue>(())
    /// ```
    pub fn new(
        name: impl IntoChecked<CommandName>,
        script: impl IntoChecked<Text>,
    ) -> Result<Self, InvalidValue> {
        Ok(Self {
            name: name.into_checked()?,
            run: Run::default(),
            on_failure: OnFailure::default(),
            after: Vec::new(),
            unit: None,
            user: None,
            environment: BTreeMap::new(),
            interpreter: None,
            metadata: References::new(),
            plain: false,
            script: script.into_checked().map_err(|error| error.of("script"))?,
        })
    }

    setters! {
        set run(Run);
        set on_failure(OnFailure);
        check_add after(UnitName);
        check unit(UnitName);
        check user(AccountName) as "user name";
        check_insert env(EnvName, EnvValue) to environment;
        check interpreter(Interpreter);
        set plain(bool);
        refer metadata(Metadata);
    }

    /// The interpreter that applies, with its options.
    pub fn program(&self) -> &str {
        let from_script = || self.script.strip_prefix("#!")?.lines().next();
        self.interpreter.as_deref().or_else(from_script).unwrap_or("/bin/sh").trim()
    }

    /// What is given the script's file: the [program](Self::program), with `-e` for a shell that is to stop at a failure.
    pub fn invocation(&self) -> String {
        let mut words: Vec<_> = self.program().split_ascii_whitespace().collect();
        let names = words
            .iter()
            .filter(|word| !word.starts_with('-'))
            .filter_map(|word| word.rsplit('/').next());
        let is_shell = names
            .clone()
            .find(|name| *name != "env" && !name.contains('='))
            .is_some_and(|name| SHELLS.contains(&name));
        if is_shell && self.on_failure == OnFailure::Stop {
            words.retain(|word| !matches!(*word, "-" | "--"));
            words.push("-e");
        }
        words.join(" ")
    }

    /// The command with the plainest [`interpreter`](field@Self::interpreter) that gives this
    /// [invocation](Self::invocation), if any does.
    pub fn invoked_as(mut self, invocation: &str) -> Option<Self> {
        let programs = invocation.strip_suffix(" -e").into_iter().chain([invocation]);
        let mut interpreters = [None].into_iter().chain(programs.map(|it| it.parse().ok()));
        let is_found = interpreters.any(|interpreter| {
            self.interpreter = interpreter;
            self.invocation() == invocation
        });
        is_found.then_some(self)
    }
}

impl Machine {
    setters! {
        add command(Command) to commands;
    }
}

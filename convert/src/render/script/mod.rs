//! POSIX shell for what an engine cannot do itself. Every word that came from the author is quoted here.

pub(super) mod accounts;
pub(super) mod disks;
mod download;
mod filesystem;
mod helpers;

use std::borrow::Cow;

pub(crate) use self::filesystem::DOWNLOADS;
pub(super) use self::filesystem::{FileWork, is_private};
pub(super) use self::helpers::Helper;

/// A part of a text that is put together at boot.
pub(crate) enum Word<'t> {
    Text(Cow<'t, str>),
    /// The name of an environment variable.
    Variable(String),
}

impl Word<'_> {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Variable(_) => None,
        }
    }

    pub(super) fn variable(&self) -> Option<&str> {
        match self {
            Self::Text(_) => None,
            Self::Variable(name) => Some(name),
        }
    }
}

/// A script under construction, one command a line.
#[derive(Default)]
pub(crate) struct Script {
    /// The name and the source of each, in the order of their names.
    helpers: Vec<(&'static str, &'static str)>,
    body: String,
}

impl Script {
    pub(super) fn is_empty(&self) -> bool {
        self.body.is_empty()
    }

    /// Adds shell text of our own.
    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        if self.body.capacity() == 0 {
            self.body.reserve(512);
        }
        self.body.push_str(text);
        self
    }

    /// Adds one word, which stays text whatever it holds.
    pub(super) fn word(&mut self, word: &str) -> &mut Self {
        self.text(" ").quoted(word)
    }

    fn quoted(&mut self, word: &str) -> &mut Self {
        // Letters, digits and `,-./:@_`. Without branches, so that the compiler can use vector instructions.
        let is_safe = |byte: u8| {
            (b','..=b':').contains(&byte)
                | (b'@'..=b'Z').contains(&byte)
                | byte.is_ascii_lowercase()
                | (byte == b'_')
        };
        if !word.is_empty() && word.bytes().fold(true, |all, byte| all & is_safe(byte)) {
            self.body.push_str(word);
        } else {
            self.body.extend(["'", &word.replace('\'', r"'\''"), "'"]);
        }
        self
    }

    /// Adds a line that runs `program`, which is our own text, with these arguments.
    pub(super) fn run<W: AsRef<str>>(
        &mut self,
        program: &str,
        arguments: impl IntoIterator<Item = W>,
    ) {
        self.text(program);
        for argument in arguments {
            self.word(argument.as_ref());
        }
        self.text("\n");
    }

    /// Starts a command that prints `words`. `printf` is built into the shell, so no process shows them.
    pub(super) fn print(&mut self, words: &[Word<'_>]) -> &mut Self {
        self.text("printf %s");
        for word in words {
            match word {
                Word::Text(text) => self.word(text),
                Word::Variable(name) => self.text(" \"$").text(name).text("\""),
            };
        }
        self
    }

    /// Adds a line that sets a variable.
    pub(super) fn assign(&mut self, variable: &str, value: &str) {
        self.text(variable).text("=").quoted(value).text("\n");
    }

    /// Adds the name of a helper, which the script then defines.
    pub(super) fn helper(&mut self, helper: Helper) -> &mut Self {
        for Helper { name, source, .. } in helper.needs.iter().chain([&helper]) {
            self.define(name, source);
        }
        self.text(helper.name)
    }

    /// Adds a line that calls a helper, unless there are no arguments to work on.
    pub(super) fn call<W: AsRef<str>>(
        &mut self,
        helper: Helper,
        arguments: impl IntoIterator<Item = W>,
    ) {
        let mut arguments = arguments.into_iter().peekable();
        if arguments.peek().is_some() {
            self.helper(helper).run("", arguments);
        }
    }

    /// Adds all that another script has.
    pub(super) fn append(&mut self, other: Self) {
        other.helpers.into_iter().for_each(|(name, source)| self.define(name, source));
        self.body += &other.body;
    }

    fn define(&mut self, name: &'static str, source: &'static str) {
        if let Err(place) = self.helpers.binary_search_by_key(&name, |(name, _)| name) {
            self.helpers.insert(place, (name, source));
        }
    }

    /// What has been added, for a piece of shell that calls no helper.
    pub(super) fn body(&self) -> &str {
        &self.body
    }

    /// The text between `start` and `end`. It stops at its first failure.
    pub(super) fn finish(self, start: &str, end: &str) -> String {
        let pieces = [start, "set -e\n"]
            .into_iter()
            .chain(self.helpers.iter().map(|(_, source)| *source))
            .chain([&*self.body, end]);
        Vec::from_iter(pieces).concat()
    }

    /// The text of a file that removes itself, so that it runs once and leaves no secret behind.
    pub(super) fn finish_as_setup(self) -> String {
        self.finish("#!/bin/sh\nrm \"$0\"\n", "")
    }

    /// Like [`Self::finish_as_setup`], for a file that is run whenever it exists. After a failure it
    /// stays, and does nothing but fail again.
    pub(super) fn finish_as_guard(self) -> String {
        self.finish("#!/bin/sh\nrm \"$0\"\necho 'exit 1' >\"$0\"\n", "rm \"$0\"\n")
    }

    /// The text of a file that removes itself once it has succeeded, and is run at each boot until then.
    pub(super) fn finish_as_retried(self) -> String {
        self.finish("#!/bin/sh\n", "rm \"$0\"\n")
    }
}

/// The script that completes an engine's work, before any command runs.
pub(crate) const SETUP: &str = "/var/lib/firstboot/setup.sh";

/// Ends a subshell of `runcmd`, and makes the whole script fail in the end if it failed. On the left of `||`
/// the subshell would ignore its own `set -e`.
pub(crate) const END_OF_SUBSHELL: &str = "); [ $? = 0 ] || trap 'exit 1' EXIT";
/// The service that runs it under Ignition.
pub(crate) const SETUP_UNIT: &str = "firstboot-setup.service";

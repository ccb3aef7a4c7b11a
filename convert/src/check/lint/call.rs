//! A program that a script or a unit runs.

mod wrappers;

use std::borrow::Cow;
use std::ops::Range;

use super::text::Text;
use super::view::{File, Script, View};
use crate::target::paths::base_name;

/// One simple command of a script, or one `Exec` line of a unit.
pub(super) struct Call<'v> {
    /// The program and its arguments. A command that only assigns or redirects has the one word `:`.
    pub(super) words: Vec<Word<'v>>,
    /// Where it is written.
    pub(super) text: &'v Text<'v>,
    pub(super) caller: Caller<'v>,
    /// Whether it may not be reached, or its failure is expected.
    pub(super) is_optional: bool,
    pub(super) callee: Callee,
    /// Whether it stands in a function, and so runs later than its place among the calls says.
    pub(super) is_in_function: bool,
    /// Where a `cd` before it surely leads, without a final slash.
    pub(super) directory: Option<&'v str>,
    /// Without those between descriptors, such as `2>&1`.
    pub(super) redirects: Vec<Redirect<'v>>,
    /// The variables that it sets: before the program, on their own, or by `export` and its like.
    pub(super) assignments: Vec<(Cow<'v, str>, Word<'v>)>,
}

/// The name of a program, or one argument.
#[derive(Clone)]
pub(super) struct Word<'v> {
    /// What the program gets, without quotes, unless only the boot can tell: by a variable, a hole, `*` or `~`.
    pub(super) value: Option<Cow<'v, str>>,
    /// Its bytes in the call's text.
    pub(super) range: Range<usize>,
}

/// What makes a call.
#[derive(Clone, Copy)]
pub(super) enum Caller<'v> {
    /// systemd itself, for the unit of this name.
    Unit(&'v str),
    /// A shell that is given its script in a line of the unit of this name.
    ShellOfUnit(&'v str),
    /// One of the machine's commands, or a script of cloud-init.
    Script(&'v Script<'v>),
    /// A script among the files, which something may run or not.
    File(&'v File<'v>),
}

/// What the [program](Call::program) of a call is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    /// A file, by its path or by a name to look for in `PATH`.
    Program,
    /// A command of the shell itself. Those that only bash has count too.
    Builtin,
    /// A function or an alias, which this script or one that was read before it defines.
    Function,
    /// The call stands for a script that could not be read, and that may do anything. Its one word has no value.
    Unread,
}

/// A file or a text that a call's input or output is connected to.
pub(super) struct Redirect<'v> {
    pub(super) kind: RedirectKind,
    /// The path, or the text.
    pub(super) target: Word<'v>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RedirectKind {
    Read,
    Write,
    Append,
    /// A here-document or a here-string.
    Text,
}

impl<'v> Call<'v> {
    /// The call of a program, without redirections.
    pub(super) fn new(
        words: Vec<Word<'v>>,
        text: &'v Text<'v>,
        caller: Caller<'v>,
        is_optional: bool,
    ) -> Self {
        Self {
            words,
            text,
            caller,
            is_optional,
            callee: Callee::Program,
            is_in_function: false,
            directory: None,
            redirects: Vec::new(),
            assignments: Vec::new(),
        }
    }

    /// The words from the real program on, behind wrappers such as `sudo -u core`, `env A=1` and `timeout 5`.
    ///
    /// A wrapper that runs nothing, as in `command -v git`, or whose options are not understood, is the program itself.
    pub(super) fn command(&self) -> &[Word<'v>] {
        self.layers().last().unwrap_or_default()
    }

    /// The words from each wrapper on, outermost first, and last the [command](Self::command).
    pub(super) fn layers(&self) -> impl Iterator<Item = &[Word<'v>]> {
        std::iter::successors(Some(&self.words[..]), |words| wrappers::wrapped(words))
    }

    /// The real program as it is written, with its directory if it has one.
    pub(super) fn program(&self) -> Option<&str> {
        self.command().first()?.as_str()
    }

    /// The real program without its directory.
    pub(super) fn name(&self) -> Option<&str> {
        self.command().first()?.file_name()
    }

    /// The arguments of the real program.
    pub(super) fn arguments(&self) -> &[Word<'v>] {
        self.command().get(1..).unwrap_or_default()
    }

    /// The files that it writes or adds to by a redirection.
    pub(super) fn outputs(&self) -> impl Iterator<Item = &Word<'v>> {
        let writes =
            |it: &&Redirect<'v>| matches!(it.kind, RedirectKind::Write | RedirectKind::Append);
        self.redirects.iter().filter(writes).map(|it| &it.target)
    }

    /// The files that it writes by a redirection or by `tee`.
    pub(super) fn written(&self) -> impl Iterator<Item = &Word<'v>> {
        self.outputs().chain(if self.name() == Some("tee") { self.arguments() } else { &[] })
    }

    /// The text that `echo`, `cat` or `tee` writes, if that is one word or one here-document.
    pub(super) fn written_text(&self) -> Option<&Word<'v>> {
        match (self.name()?, self.arguments()) {
            ("echo", [word]) => Some(word),
            ("cat", []) | ("tee", _) => {
                Some(&self.redirects.iter().find(|it| it.kind == RedirectKind::Text)?.target)
            }
            _ => None,
        }
    }

    /// Whether it adds to the files that it writes.
    pub(super) fn appends(&self) -> bool {
        let is_option = |it: &Word<'_>| matches!(it.as_str(), Some("-a" | "--append"));
        self.redirects.iter().any(|it| it.kind == RedirectKind::Append)
            || self.name() == Some("tee") && self.arguments().iter().any(is_option)
    }

    /// Whether `systemctl` or a tool for accounts is told to work on another tree than the machine's own.
    pub(super) fn is_for_another_root(&self) -> bool {
        let mut options = self.arguments().iter().map(|it| self.spelling(it));
        options.any(|it| it == "-R" || it.starts_with("--root") || it.starts_with("--prefix"))
    }

    /// The machine's file that one of its words names, by a whole path or by one from its directory.
    pub(super) fn file<'a, 'm>(&self, word: &Word<'_>, view: &'a View<'m>) -> Option<&'a File<'m>> {
        match word.as_str()? {
            path if path.starts_with('/') => view.file(path),
            path => view.file(&[self.directory?, path.trim_start_matches("./")].join("/")),
        }
    }

    /// One of its words as it is written, with its quotes and variables.
    pub(super) fn spelling(&self, word: &Word<'_>) -> &'v str {
        self.text.body.get(word.range.clone()).unwrap_or_default()
    }
}

impl Word<'_> {
    pub(super) fn as_str(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// The value behind its last slash.
    pub(super) fn file_name(&self) -> Option<&str> {
        self.as_str().map(base_name)
    }
}

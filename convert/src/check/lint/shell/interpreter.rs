//! Which shell reads a script, and which script a call hands to a shell.

use crate::check::lint::call::{Call, Caller, RedirectKind, Word};
use crate::check::lint::view::File;

/// How much of a file the kernel reads for its `#!` line.
const LONGEST_FIRST_LINE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check::lint) enum Shell {
    /// Dash or bash, as the system has it.
    Sh,
    Dash,
    Bash,
    /// A relative with a syntax of its own, or a user's login shell.
    Other,
}

/// How a call runs a script.
pub(in crate::check::lint) enum Use<'c, 'v> {
    /// The word is the script: `sh -c WORD`, or a here-document as a shell's input.
    Inline(Shell, &'c Word<'v>),
    /// `sh FILE`, for which the `#!` line does not count.
    Given(Shell, &'c Word<'v>),
    /// `. FILE`
    Sourced(&'c Word<'v>),
    /// The word is the path of the program.
    Executed(&'c Word<'v>),
}

impl Shell {
    fn named(name: &str) -> Option<Self> {
        match name {
            "sh" => Some(Self::Sh),
            "dash" => Some(Self::Dash),
            "bash" => Some(Self::Bash),
            "ash" | "ksh" | "mksh" | "zsh" => Some(Self::Other),
            _ => None,
        }
    }

    pub(super) fn may_be_dash(self) -> bool {
        matches!(self, Self::Sh | Self::Dash)
    }

    /// The shell of a line such as `/usr/bin/env bash -e`.
    pub(super) fn of_interpreter(line: &str) -> Option<Self> {
        let words =
            line.split_ascii_whitespace().filter(|it| !it.starts_with('-') && !it.contains('='));
        let mut names = words.filter_map(|word| word.rsplit('/').next());
        Self::named(names.find(|name| *name != "env")?)
    }

    /// The shell of a script by its `#!` line, or `otherwise` if it has none.
    pub(super) fn of_script(script: &str, otherwise: Option<Self>) -> Option<Self> {
        let script = &script[..script.floor_char_boundary(LONGEST_FIRST_LINE)];
        // A line that comes late is reported as that, and still tells what the script is written in.
        match script.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).strip_prefix("#!") {
            Some(rest) => Self::of_interpreter(rest.lines().next()?),
            None => otherwise,
        }
    }

    /// The shell of a file that no call is seen to run, if its place or its name and first line make it a script.
    pub(super) fn of_file(file: &File<'_>) -> Option<Self> {
        let (directory, name) = file.path.rsplit_once('/')?;
        if directory == "/etc/profile.d" {
            // Each login shell reads these itself, and that is nearly always bash.
            return name.ends_with(".sh").then_some(Self::Bash);
        }
        let is_program = file.is_executable()
            || name.ends_with(".sh")
            || directory.ends_with("/bin")
            || directory.ends_with("/sbin")
            || directory.starts_with("/var/lib/cloud/scripts/");
        Self::of_script(&is_program.then(|| file.text())??.body, None)
    }
}

impl<'c, 'v> Use<'c, 'v> {
    pub(in crate::check::lint) fn of(call: &'c Call<'v>) -> Option<Self> {
        let (program, arguments) = call.command().split_first()?;
        match program.file_name()? {
            "." | "source" if !matches!(call.caller, Caller::Unit(_)) => {
                arguments.first().map(Self::Sourced)
            }
            "su" | "runuser" => {
                let is_option =
                    |word: &Word<'_>| matches!(word.as_str(), Some("-c" | "-lc" | "--command"));
                let script = arguments.get(arguments.iter().position(is_option)? + 1)?;
                Some(Self::Inline(Shell::Other, script))
            }
            name => match Shell::named(name) {
                Some(shell) => Self::by_shell(shell, arguments, call),
                None => program.as_str()?.contains('/').then_some(Self::Executed(program)),
            },
        }
    }

    fn by_shell(shell: Shell, mut arguments: &'c [Word<'v>], call: &'c Call<'v>) -> Option<Self> {
        let (mut is_inline, mut reads_input) = (false, false);
        while let Some(option) =
            arguments.first().and_then(Word::as_str).filter(|it| it.starts_with(['-', '+']))
        {
            let letters = if option.starts_with("--") { "" } else { option };
            // With `-n` nothing runs, and `-O extglob` changes the syntax.
            if letters.contains(['n', 'O']) || matches!(option, "--rcfile" | "--init-file") {
                return None;
            }
            is_inline |= letters.contains('c');
            reads_input |= letters.contains('s');
            arguments = arguments.get(1 + usize::from(letters.ends_with('o'))..)?;
        }
        match arguments.first() {
            Some(script) if is_inline => Some(Self::Inline(shell, script)),
            Some(path) if !reads_input => Some(Self::Given(shell, path)),
            _ => call.redirects.iter().find_map(|it| match it.kind {
                RedirectKind::Text => Some(Self::Inline(shell, &it.target)),
                RedirectKind::Read => Some(Self::Given(shell, &it.target)),
                RedirectKind::Write | RedirectKind::Append => None,
            }),
        }
    }
}

/// Whether dash or bash has a command of this name in itself, by `help` in bash and the manual of dash.
#[rustfmt::skip]
pub(super) fn is_builtin(name: &str) -> bool {
    matches!(
        name,
        "." | ":" | "[" | "[[" | "alias" | "bg" | "bind" | "break" | "builtin" | "caller"
        | "cd" | "chdir" | "command" | "compgen" | "complete" | "compopt" | "continue"
        | "declare" | "dirs" | "disown" | "echo" | "enable" | "eval" | "exec" | "exit"
        | "export" | "false" | "fc" | "fg" | "getopts" | "hash" | "help" | "history" | "jobs"
        | "kill" | "let" | "local" | "logout" | "mapfile" | "popd" | "printf" | "pushd"
        | "pwd" | "read" | "readarray" | "readonly" | "return" | "set" | "shift" | "shopt"
        | "source" | "suspend" | "test" | "times" | "trap" | "true" | "type" | "typeset"
        | "ulimit" | "umask" | "unalias" | "unset" | "wait"
    )
}

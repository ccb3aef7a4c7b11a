//! What bash has and dash lacks. Each entry was tried with dash 0.5.12.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use bootstrap_document::{Finding, Severity, code};

use super::interpreter::Shell;
use super::parser::{Note, Parsed, Syntax};
use super::reader::Run;
use super::source::Source;
use super::system::Sh;
use crate::check::lint::call::{Call, Caller, Word};
use crate::check::lint::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bashism {
    /// A variable that only bash sets.
    Variable(&'static str),
    /// A command that only bash has.
    Builtin(&'static str),
    /// An option or operator that the command of this name has only in bash.
    Option(&'static str),
    Source,
    Pipefail,
    EchoOption,
    DoubleEquals,
    Signal,
    DoubleBracket,
    DoubleParenthesis,
    ArithmeticFor,
    Select,
    Coproc,
    FunctionKeyword,
    FunctionName,
    Array,
    Element,
    Append,
    HereString,
    ProcessSubstitution,
    RedirectBoth,
    DuplicateToFile,
    Descriptor,
    NetworkPath,
    PipeBoth,
    FallThrough,
    Replacement,
    Substring,
    LetterCase,
    Transformation,
    Indirection,
    Braces,
    DollarQuote,
    FileContent,
    BracketArithmetic,
    ArithmeticOperator,
}

/// What dash does when it meets a bashism, the mildest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    /// It does something else, or only some releases lack it.
    Differs,
    /// The command fails if it is reached.
    Fails,
    /// It is a syntax error, even in a branch that is not taken.
    Unparsable,
}

#[rustfmt::skip]
const BUILTINS: [&str; 14] = [
    "builtin", "compgen", "complete", "declare", "dirs", "disown", "history", "let", "mapfile", "popd", "pushd",
    "readarray", "shopt", "typeset",
];

/// A longer text is not searched again for each script in one of its words.
const LONGEST_OUTER_TEXT: usize = 4096;

impl Bashism {
    /// The bashism in a command's name or options, with its word.
    pub(super) fn of_call<'c, 'v>(call: &'c Call<'v>) -> Option<(Self, &'c Word<'v>)> {
        let (program, arguments) = call.words.split_first()?;
        let any =
            |test: &dyn Fn(&str) -> bool| arguments.iter().find(|it| it.as_str().is_some_and(test));
        let option = |name, letters: &str| {
            let mut options =
                arguments.iter().map_while(|it| Some((it, it.as_str()?.strip_prefix('-')?)));
            let (word, _) = options.find(|(_, given)| given.contains(|it| letters.contains(it)))?;
            Some((Self::Option(name), word))
        };
        match program.as_str()? {
            "source" => Some((Self::Source, program)),
            "[" | "test" => any(&|it| it == "==").map(|word| (Self::DoubleEquals, word)),
            "echo" => arguments
                .first()
                .filter(|it| matches!(it.as_str(), Some("-e" | "-ne" | "-en" | "-E")))
                .map(|word| (Self::EchoOption, word)),
            "set" => {
                (any(&|it| it == "pipefail").map(|word| (Self::Pipefail, word))).or_else(|| {
                    any(&|it| matches!(it, "errtrace" | "functrace" | "posix"))
                        .map(|word| (Self::Option("set"), word))
                })
            }
            "trap" => {
                let is_unknown =
                    |it: &str| matches!(it, "ERR" | "DEBUG" | "RETURN") || it.starts_with("SIG");
                let word =
                    arguments.iter().skip(1).find(|it| it.as_str().is_some_and(is_unknown))?;
                Some((Self::Signal, word))
            }
            "read" => option("read", "Nadeinstu"),
            "printf" => arguments
                .first()
                .filter(|it| it.as_str() == Some("-v"))
                .and_then(|_| option("printf", "v")),
            "export" => option("export", "fn"),
            "local" => option("local", "Aainrx"),
            "exec" => option("exec", "acl"),
            "wait" => option("wait", "n"),
            name => {
                BUILTINS.into_iter().find(|it| *it == name).map(|it| (Self::Builtin(it), program))
            }
        }
    }

    /// Its name, what dash does with it, and what to write in its place.
    #[rustfmt::skip]
    fn facts(self) -> (Cow<'static, str>, Effect, &'static str) {
        use Effect::{Differs, Fails, Unparsable};
        let (name, effect, remedy) = match self {
            Self::Variable(name) => return (format!("`${name}`").into(), Differs, ""),
            Self::Builtin(name) => return (format!("`{name}`").into(), Fails, ""),
            Self::Option(name) => return (format!("this option of `{name}`").into(), Fails, ""),
            Self::Source => ("`source`", Fails, "write `.` for `source`"),
            // Debian 13 added it to its dash 0.5.12, and no system here says which release it is.
            Self::Pipefail => ("`pipefail` in releases such as Debian 12", Differs, "leave it out"),
            Self::EchoOption => ("this option of `echo`, and prints it", Differs, "use `printf`"),
            Self::DoubleEquals => ("`==` in a test", Fails, "write `=`"),
            Self::Signal => ("this name for a trap", Fails, "use `EXIT`, or a signal's name without `SIG`"),
            Self::DoubleBracket => ("`[[`", Fails, "use `[ … ]` or `case`"),
            Self::DoubleParenthesis => ("`(( … ))`", Fails, "use `$(( … ))`"),
            Self::ArithmeticFor => ("`for (( … ))`", Unparsable, "use `seq` or `while`"),
            Self::Select => ("`select`", Unparsable, ""),
            Self::Coproc => ("`coproc`", Fails, ""),
            Self::FunctionKeyword => ("`function`", Unparsable, "write `name() { … }`"),
            Self::FunctionName => ("such names for functions", Unparsable, "use letters, digits and `_`"),
            Self::Array => ("arrays", Unparsable, ""),
            Self::Element => ("arrays", Fails, ""),
            Self::Append => ("`+=`", Fails, "write `name=\"$name…\"`"),
            Self::HereString => ("`<<<`", Unparsable, "use a pipe from `printf`"),
            Self::ProcessSubstitution => ("`<( … )` and `>( … )`", Unparsable, "use a pipe or a file"),
            Self::RedirectBoth => ("`&>`, and runs the command in the background", Differs, "write `>file 2>&1`"),
            Self::DuplicateToFile => ("`>&` before a file", Fails, "write `>file 2>&1`"),
            Self::Descriptor => ("descriptors other than 0 to 9", Differs, "use one of those"),
            Self::NetworkPath => ("`/dev/tcp` and `/dev/udp`", Fails, ""),
            Self::PipeBoth => ("`|&`", Unparsable, "write `2>&1 |`"),
            Self::FallThrough => ("this end of a `case` branch", Differs, "write `;;`"),
            Self::Replacement => ("`${name/old/new}`", Fails, "use `sed`"),
            Self::Substring => ("`${name:offset}`", Fails, "use `cut`"),
            Self::LetterCase => ("`${name^^}` and `${name,,}`", Fails, "use `tr`"),
            Self::Transformation => ("`${name@…}`", Fails, ""),
            Self::Indirection => ("`${!name}`", Fails, ""),
            Self::Braces => ("`{a,b}` and `{1..3}`, and leaves them as they are", Differs, "write the words out"),
            Self::DollarQuote => ("`$'…'`", Differs, "use `printf`"),
            Self::FileContent => ("`$(<file)`, which gives nothing there", Differs, "write `$(cat file)`"),
            Self::BracketArithmetic => ("`$[ … ]`", Differs, "write `$(( … ))`"),
            Self::ArithmeticOperator => ("`**`, `++`, `--` and `10#` in arithmetic", Fails, ""),
        };
        (name.into(), effect, remedy)
    }
}

/// The worst bashism of a script. One remedy, to run the script with bash, mends them all.
#[derive(Clone)]
pub(super) struct NeedsBash<'v> {
    bashism: Bashism,
    text: &'v Text<'v>,
    range: Range<usize>,
    caller: Caller<'v>,
    is_sure: bool,
    /// Whether the script has a `#!` line for bash, which does not count where it stands.
    asks_for_bash: bool,
}

impl<'v> NeedsBash<'v> {
    pub(super) fn of(source: &Source<'v>, parsed: &Parsed<'v>) -> Option<Self> {
        let script = &*source.script;
        // Asking about each name once keeps the time linear.
        let mut answers = BTreeMap::new();
        let is_defined = |name| parsed.functions.iter().any(|it| it == name);
        let mut counts = |bashism, note: &Note| match bashism {
            Bashism::Variable(name) => {
                *answers.entry(name).or_insert_with(|| !may_be_set(name, source, parsed))
            }
            Bashism::Builtin(name) => *answers.entry(name).or_insert_with(|| !is_defined(name)),
            Bashism::Source => *answers.entry("source").or_insert_with(|| !is_defined("source")),
            // A subshell tries whether the shell has the option, and survives if not.
            Bashism::Pipefail => {
                *answers.entry("pipefail").or_insert_with(|| !script.contains("pipefail)"))
                    && !note.is_optional
            }
            _ => true,
        };
        let all = parsed.notes.iter().filter_map(|note| match note.syntax {
            Syntax::Bash(bashism) if counts(bashism, note) => {
                Some((bashism, note, bashism.facts().1))
            }
            _ => None,
        });
        let is_sure = |effect, note: &Note| {
            effect == Effect::Unparsable && !source.is_optional
                || effect == Effect::Fails && !note.is_optional
        };
        let (bashism, note, effect) =
            all.min_by_key(|(_, note, effect)| (!is_sure(*effect, note), note.range.start))?;
        let restarts = |call: &Call<'_>| {
            call.name() == Some("bash")
                && call.arguments().iter().any(|it| call.spelling(it).contains("$0"))
        };
        let asks_which =
            ["BASH_VERS", "ZSH_VERSION", "$BASH\"", "$BASH ", "${BASH}", "${BASH-", "${BASH:"];
        if asks_which.iter().any(|it| script.contains(it)) || parsed.calls.iter().any(restarts) {
            return None;
        }
        Some(Self {
            bashism,
            text: source.text,
            range: note.range.clone(),
            caller: source.caller,
            is_sure: is_sure(effect, note),
            asks_for_bash: Shell::of_script(script, None) == Some(Shell::Bash),
        })
    }

    /// The finding for a script that dash reads. It is no error if nothing is seen to run it, as it may be for a container.
    pub(super) fn finding(&self, run: Run<'_>, sh: Sh) -> Option<Finding> {
        let shell = run.shell?;
        let (name, _, remedy) = self.bashism.facts();
        let reader = match (shell, sh) {
            (Shell::Dash, _) => "dash",
            (_, Sh::Other) => return None,
            _ if self.asks_for_bash => {
                "the `#!` line does not count here, so `sh` reads this script; that is dash, which"
            }
            _ => "`sh` on this system is dash, which",
        };
        let use_bash = match self.caller {
            Caller::File(_) if self.asks_for_bash => "run the file by its path or with `bash`",
            Caller::File(_) => "have bash read the file, as by `#!/bin/bash`",
            Caller::Script(script) if script.text.body.starts_with("#!") && !self.asks_for_bash => {
                "start the script with `#!/bin/bash`"
            }
            _ => "have bash read the script, as by `bash -c`",
        };
        let help = if remedy.is_empty() {
            use_bash.to_owned()
        } else {
            format!("{remedy}, or {use_bash}")
        };
        let finding =
            self.text.warning(code::BASHISM, self.range.clone(), format!("{reader} lacks {name}"));
        let is_error = shell == Shell::Sh && sh == Sh::Dash && run.is_seen && self.is_sure;
        Some(finding.help(help).with_severity(if is_error {
            Severity::Error
        } else {
            Severity::Warning
        }))
    }
}

/// Whether a variable may get a value from the script, from a file that it reads, or from what starts it.
fn may_be_set(name: &str, source: &Source<'_>, parsed: &Parsed<'_>) -> bool {
    let body = &*source.text.body;
    if !source.is_whole() && body.len() > LONGEST_OUTER_TEXT {
        return true;
    }
    let is_given = match source.caller {
        Caller::Script(script) => {
            script.command.is_some_and(|it| it.environment.keys().any(|it| it.as_str() == name))
        }
        Caller::File(_) => matches!(name, "HOSTNAME" | "UID"),
        Caller::Unit(_) | Caller::ShellOfUnit(_) => body.contains("Environment"),
    };
    is_given
        || body.match_indices(name).any(|(at, _)| !body[..at].ends_with(['$', '{', '(']))
        || parsed.calls.iter().any(|it| matches!(it.words[0].as_str(), Some("." | "eval")))
}

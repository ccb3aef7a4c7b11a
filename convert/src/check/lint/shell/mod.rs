//! Scripts, read as their shell reads them.

mod holes;
mod interpreter;
mod parser;
mod quotes;
mod source;

use std::borrow::Cow;
use std::collections::BTreeSet;

use bootstrap_document::Findings;

use self::interpreter::{Shell, Use, is_builtin};
use self::source::Source;
use super::call::{Call, Callee, Caller, Word};
use super::view::{File, View};

/// How many scripts deep one script is followed into those that it runs.
const DEEPEST: usize = 6;

/// Checks every script, and gives all calls.
///
/// First come those of `view.scripts` in their order, then those of the units, and last those of the files that nothing
/// is seen to run. The calls of `sh -c` and of a file follow the first call that runs them, and those of `$(…)` come
/// before the call that has it.
pub(super) fn check<'v>(
    view: &'v View<'v>,
    of_units: Vec<Call<'v>>,
    _: &mut Findings,
) -> Vec<Call<'v>> {
    let mut reader =
        Reader { view, calls: Vec::new(), functions: BTreeSet::new(), files: BTreeSet::new() };
    for script in &view.scripts {
        let shell = match script.interpreter {
            Some(line) => Shell::of_interpreter(line),
            None => Shell::of_script(&script.text.body, Some(Shell::Sh)),
        };
        reader.read(&Source::whole(&script.text, Caller::Script(script)), shell, 0);
    }
    for call in of_units {
        reader.follow(call, Shell::Sh, &[], 0);
    }
    for file in &view.files {
        if let Some(shell) = Shell::of_file(file) {
            reader.read_file(file, Some(shell), false, 0);
        }
    }
    reader.calls
}

struct Reader<'v> {
    view: &'v View<'v>,
    calls: Vec<Call<'v>>,
    functions: BTreeSet<Cow<'v, str>>,
    /// Those that have been read.
    files: BTreeSet<*const File<'v>>,
}

impl<'v> Reader<'v> {
    fn read(&mut self, source: &Source<'v>, shell: Option<Shell>, depth: usize) {
        let Some(shell) = shell.filter(|_| depth < DEEPEST) else {
            return self.calls.push(source.unread());
        };
        let mut parsed = parser::parse(source);
        parsed.inner_scripts.sort_by_key(|(start, _)| *start);
        self.functions.extend(parsed.functions);
        self.calls.reserve(parsed.calls.len());
        for mut call in parsed.calls {
            if call.words[0].as_str() == Some("alias") {
                let names =
                    call.arguments().iter().filter_map(|it| call.spelling(it).split_once('='));
                self.functions.extend(names.map(|(name, _)| name.into()));
            }
            // A wrapper such as `sudo` can run only programs.
            let is_by_shell = matches!(call.words[0].as_str(), Some("command" | "builtin"))
                || call.command().len() == call.words.len();
            match call.program().filter(|_| is_by_shell) {
                Some(name) if self.functions.contains(name) => call.callee = Callee::Function,
                Some(name) if is_builtin(name) => call.callee = Callee::Builtin,
                _ => {}
            }
            self.follow(call, shell, &parsed.inner_scripts, depth + 1);
        }
    }

    fn read_file(
        &mut self,
        file: &'v File<'v>,
        shell: Option<Shell>,
        is_optional: bool,
        depth: usize,
    ) {
        if let Some(text) = file.text().filter(|_| self.files.insert(file)) {
            let mut source = Source::whole(text, Caller::File(file));
            source.is_optional = is_optional;
            self.read(&source, shell, depth);
        }
    }

    /// Adds a call that `shell` makes, and the calls of the script that it runs.
    fn follow(&mut self, call: Call<'v>, shell: Shell, inner: &[(usize, String)], depth: usize) {
        let file = |word: &Word<'_>| self.view.file(word.as_str()?);
        let (source, file, shell) = match Use::of(&call) {
            Some(Use::Inline(shell, word)) => {
                let index = inner.binary_search_by_key(&word.range.start, |(start, _)| *start);
                match word.as_str().or(index.ok().map(|index| inner[index].1.as_str())) {
                    Some(script) => (Some(Source::in_word(&call, word, script)), None, Some(shell)),
                    None => match matches!(call.caller, Caller::Unit(_))
                        .then(|| Source::in_unit(&call, word))
                        .flatten()
                    {
                        Some(source) => (Some(source), None, Some(shell)),
                        None => (Some(Source::in_word(&call, word, "")), None, None),
                    },
                }
            }
            Some(Use::Given(shell, path)) => (None, file(path), Some(shell)),
            Some(Use::Sourced(path)) => (None, file(path), Some(shell)),
            Some(Use::Executed(path)) => {
                let file = file(path);
                // A shell reads a file without `#!` itself.
                (None, file, file.and_then(|it| Shell::of_script(&it.text()?.body, Some(shell))))
            }
            None => (None, None, None),
        };
        let is_optional = call.is_optional;
        self.calls.push(call);
        source.iter().for_each(|source| self.read(source, shell, depth));
        file.into_iter().for_each(|file| self.read_file(file, shell, is_optional, depth));
    }
}

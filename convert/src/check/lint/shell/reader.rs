//! The walk from each script into those that it runs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use bootstrap_document::{Finding, Findings};

use super::bashisms::NeedsBash;
use super::home::{self, Home, Homeless};
use super::interpreter::{Shell, Use, is_builtin};
use super::parser::{self, Budget};
use super::source::Source;
use super::{line_ends, lists};
use crate::check::lint::call::{Call, Callee, Caller};
use crate::check::lint::view::{File, View};

/// How many scripts deep one script is followed into those that it runs.
const DEEPEST: usize = 6;

/// A longer one after `cd` is not followed, since it is copied for each relative path.
const LONGEST_DIRECTORY: usize = 255;

/// How a script is run.
#[derive(Clone, Copy)]
pub(super) struct Run<'v> {
    /// There is none for another interpreter.
    pub(super) shell: Option<Shell>,
    pub(super) home: Home<'v>,
    /// Whether anything is seen to run it.
    pub(super) is_seen: bool,
    pub(super) depth: usize,
}

/// Gathers the calls, and the findings that depend on calls which are yet to be read.
pub(super) struct Reader<'v, 'f> {
    view: &'v View<'v>,
    found: &'f mut Findings,
    budget: Budget,
    functions: BTreeSet<Cow<'v, str>>,
    /// Those that have been read, each with a bashism that does no harm unless dash reads it too.
    files: BTreeMap<*const File<'v>, Option<NeedsBash<'v>>>,
    pub(super) calls: Vec<Call<'v>>,
    pub(super) bashisms: Vec<(NeedsBash<'v>, Run<'v>)>,
    pub(super) homeless: Vec<(Homeless<'v>, Run<'v>)>,
    pub(super) line_ends: Vec<Finding>,
}

impl<'v, 'f> Reader<'v, 'f> {
    pub(super) fn new(view: &'v View<'v>, found: &'f mut Findings) -> Self {
        let (functions, files, calls, bashisms, homeless, line_ends) = Default::default();
        Self {
            view,
            found,
            budget: Budget::new(),
            functions,
            files,
            calls,
            bashisms,
            homeless,
            line_ends,
        }
    }

    /// Reads a script, and gives its bashism if bash is what reads it.
    pub(super) fn read(&mut self, source: &Source<'v>, run: Run<'v>) -> Option<NeedsBash<'v>> {
        let Some(shell) = run.shell.filter(|_| run.depth < DEEPEST) else {
            self.line_ends.extend(line_ends::check(source, &[]));
            self.calls.push(source.unread());
            return None;
        };
        let has_dash = self.view.scope.os.is_none_or(|os| os.sh_is_dash);
        let is_file = source.is_whole() && matches!(source.caller, Caller::File(_));
        let may_be_dash = shell == Shell::Dash || has_dash && (shell == Shell::Sh || is_file);
        let mut parsed = parser::parse(source, may_be_dash, &self.budget);
        self.line_ends.extend(line_ends::check(source, &parsed.calls));
        if let Some((mistake, range)) = parsed.mistake.take()
            && !source.script.contains('\r')
            && (shell != Shell::Other || mistake.is_open_quote())
            && !matches!(source.caller, Caller::File(file) if is_file && self.is_part(file))
        {
            self.found.push(mistake.finding(source.text, range));
        }
        let mut bashism = may_be_dash.then(|| NeedsBash::of(source, &parsed)).flatten();
        self.bashisms.extend(bashism.take_if(|_| shell.may_be_dash()).map(|it| (it, run)));

        let set_from =
            if run.home == Home::Set { 0 } else { home::set_from(source, &parsed, self.view) };
        let homeless = Homeless::in_script(source, &parsed, set_from);
        self.homeless.extend(homeless.map(|it| (it, run)));

        parsed.inner_scripts.sort_by_key(|(start, _)| *start);
        self.functions.extend(parsed.functions);
        self.calls.reserve(parsed.calls.len());
        let mut directory = None;
        for mut call in parsed.calls {
            self.classify(&mut call);
            if source.is_whole() && matches!(source.caller, Caller::Script(_)) {
                self.found.extend(lists::check(&call, self.view));
            }
            call.directory = directory;
            if matches!(call.words[0].as_str(), Some("cd" | "popd" | "pushd")) {
                directory = entered(&call);
            }
            let home = if call.words[0].range.start >= set_from { Home::Set } else { run.home };
            let run = Run { home, depth: run.depth + 1, ..run };
            self.follow(call, run, &parsed.inner_scripts);
        }
        bashism
    }

    /// Whether the entry has only a part of its file.
    fn is_part(&self, file: &File<'_>) -> bool {
        file.appends || self.view.file(file.path).is_some_and(|last| !std::ptr::addr_eq(last, file))
    }

    fn classify(&mut self, call: &mut Call<'v>) {
        let first = call.words[0].as_str();
        if first == Some("alias") {
            let names = call.words.iter().filter_map(|it| call.spelling(it).split_once('='));
            self.functions.extend(names.map(|(name, _)| name.into()));
        }
        // A wrapper such as `sudo` can run only programs.
        let name =
            if matches!(first, Some("command" | "builtin")) { call.program() } else { first };
        match name {
            Some(name) if self.functions.contains(name) => call.callee = Callee::Function,
            Some(name) if is_builtin(name) && call.program() == Some(name) => {
                call.callee = Callee::Builtin
            }
            _ => {}
        }
    }

    pub(super) fn read_file(&mut self, file: &'v File<'v>, run: Run<'v>, is_optional: bool) {
        let Some(text) = file.text() else { return };
        if let Some(bashism) = self.files.get_mut(&std::ptr::from_ref(file)) {
            let is_dash = run.is_seen && !is_optional && run.shell.is_some_and(Shell::may_be_dash);
            return self.bashisms.extend(bashism.take_if(|_| is_dash).map(|it| (it, run)));
        }
        self.files.insert(file, None);
        let mut source = Source::whole(text, Caller::File(file));
        source.is_optional = is_optional;
        if let Some(bashism) = self.read(&source, run) {
            self.files.insert(file, Some(bashism));
        }
    }

    /// Adds a call, and those of the script that it runs.
    ///
    /// `run` is that of the caller, which has the `inner` scripts.
    pub(super) fn follow(&mut self, call: Call<'v>, run: Run<'v>, inner: &[(usize, String)]) {
        let is_of_unit = matches!(call.caller, Caller::Unit(_));
        self.homeless.extend(Homeless::in_call(&call, run.home).map(|it| (it, run)));
        let file = |word| call.file(word, self.view);
        let (source, file, shell) = match Use::of(&call) {
            Some(Use::Inline(shell, word)) => {
                let index = inner.binary_search_by_key(&word.range.start, |(start, _)| *start);
                let script = word.as_str().or(index.ok().map(|index| inner[index].1.as_str()));
                let source = match script {
                    None if is_of_unit => Source::in_unit(&call, word),
                    _ => script.map(|script| Source::in_word(&call, word, script)),
                };
                let shell = source.is_some().then_some(shell);
                (source.or_else(|| Some(Source::in_word(&call, word, ""))), None, shell)
            }
            Some(Use::Given(shell, path)) => (None, file(path), Some(shell)),
            Some(Use::Sourced(path)) => (None, file(path), run.shell),
            Some(Use::Executed(path)) => {
                let file = file(path);
                // A shell reads a file without `#!` itself.
                (None, file, file.and_then(|it| Shell::of_script(&it.text()?.body, run.shell)))
            }
            None => (None, None, None),
        };
        let is_followed = source.is_some() || file.is_some();
        let home = if is_followed { run.home.passed_by(&call) } else { Home::Set };
        let (run, is_optional) = (Run { shell, home, ..run }, call.is_optional);
        self.calls.push(call);
        if let Some(source) = source {
            self.read(&source, run);
        } else if let Some(file) = file {
            self.read_file(file, run, is_optional);
        }
    }
}

/// The directory that a `cd` or its like surely leads to.
fn entered<'v>(call: &Call<'v>) -> Option<&'v str> {
    let word = call.words.get(1).filter(|_| !call.is_optional)?;
    let path = call.spelling(word).trim_matches(['"', '\'']);
    (word.as_str() == Some(path) && path.starts_with('/') && path.len() <= LONGEST_DIRECTORY)
        .then(|| path.trim_end_matches('/'))
}

//! From the tree's commands to a flat list of calls.

use std::collections::HashSet;
use std::ops::Range;

use shuck_ast::{self as ast, BuiltinCommand, Command, DeclOperand, Stmt, StmtSeq};

use super::chains::is_test;
use super::{Budget, Note, Parsed, Syntax, range};
use crate::check::lint::call::{Call, Word};
use crate::check::lint::shell::bashisms::Bashism;
use crate::check::lint::shell::holes::Masked;
use crate::check::lint::shell::source::Source;

/// How deep the walk goes into the tree. The parser's own limit does not count every kind of node.
const DEEPEST: usize = 100;

pub(super) struct Walk<'w, 'v> {
    pub(super) source: &'w Source<'v>,
    pub(super) masked: &'w Masked<'w>,
    pub(super) parsed: Parsed<'v>,
    pub(super) budget: &'w Budget,
    may_be_dash: bool,
    pub(super) context: Context,
    /// Whether an `exit` may have been reached.
    pub(super) may_have_ended: bool,
    /// Whether an `exit` has surely been reached.
    pub(super) has_ended: bool,
    /// The functions that have an `exit`.
    pub(super) ending: HashSet<String>,
}

/// What encloses a command.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) is_optional: bool,
    /// Whether it is optional only as the condition of an `if` or a loop, and so is surely reached.
    pub(super) is_condition: bool,
    pub(super) is_in_function: bool,
    /// Whether it runs only after another command has succeeded.
    pub(super) is_chained: bool,
    pub(super) depth: usize,
}

impl<'w, 'v> Walk<'w, 'v> {
    pub(super) fn new(
        source: &'w Source<'v>,
        masked: &'w Masked<'w>,
        may_be_dash: bool,
        budget: &'w Budget,
    ) -> Self {
        let (parsed, context, ending) = Default::default();
        Self {
            source,
            masked,
            parsed,
            budget,
            may_be_dash,
            context,
            may_have_ended: false,
            has_ended: false,
            ending,
        }
    }

    pub(super) fn note(&mut self, syntax: Syntax, range: Range<usize>) {
        let is_skippable = self.context.is_optional && !self.context.is_condition;
        self.parsed.notes.push(Note {
            syntax,
            calls: self.parsed.calls.len(),
            is_optional: is_skippable || self.may_be_skipped(range.start),
            is_in_function: self.context.is_in_function,
            range: self.source.place(range),
        });
    }

    pub(super) fn bashism(&mut self, bashism: Bashism, range: Range<usize>) {
        if self.may_be_dash {
            self.note(Syntax::Bash(bashism), range);
        }
    }

    /// Whether something other than the commands around `offset` may keep it from being reached.
    fn may_be_skipped(&self, offset: usize) -> bool {
        self.may_have_ended
            || self.source.is_optional
            || self.masked.statements.as_ref().is_some_and(|it| it.contains(&offset))
    }

    /// Walks one level down. What `walk` changes in the context ends with it.
    pub(super) fn nested(&mut self, is_optional: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.context;
        self.context.is_optional |= is_optional;
        self.context.is_condition &= !is_optional;
        self.context.depth += 1;
        if outer.depth < DEEPEST {
            walk(self);
        } else {
            self.parsed.calls.push(self.source.unread());
        }
        self.context = outer;
    }

    /// Walks what does not end the script by an `exit`, such as a subshell.
    pub(super) fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = (self.may_have_ended, self.has_ended);
        self.nested(false, walk);
        (self.may_have_ended, self.has_ended) = outer;
    }

    pub(super) fn subshell(&mut self, body: &StmtSeq) {
        self.apart(|walk| walk.list(body.as_slice()));
    }

    pub(super) fn list(&mut self, statements: &[Stmt]) {
        for (index, statement) in statements.iter().enumerate() {
            if !self.has_ended {
                self.check_separators(statement, index == 0);
                self.statement(statement);
            }
        }
    }

    pub(super) fn condition(&mut self, body: &StmtSeq) {
        let is_reached = !self.context.is_optional;
        self.nested(true, |walk| {
            walk.context.is_condition = is_reached;
            walk.list(body.as_slice());
        });
    }

    pub(super) fn branch(&mut self, body: &StmtSeq) {
        self.nested(true, |walk| walk.list(body.as_slice()));
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        if self.has_ended {
            return;
        }
        self.nested(statement.negated, |walk| match &statement.command {
            Command::Simple(it) => {
                let has_name = !range(it.name.span).is_empty();
                let words = [&it.name].into_iter().filter(|_| has_name).chain(&it.args);
                walk.check_words(words.clone());
                let words = walk.words(words, 1 + it.args.len());
                walk.call(statement, words, &it.assignments, &[]);
            }
            Command::Builtin(it) => walk.builtin(statement, it),
            Command::Decl(it) => {
                let mut words =
                    vec![walk.keyword(it.variant.as_str(), it.variant_span.start.offset())];
                words.extend(it.operands.iter().map(|operand| walk.operand(operand)));
                walk.call(statement, words, &it.assignments, &it.operands);
            }
            Command::Binary(it) => walk.chain(it),
            Command::Compound(it) => {
                if !statement.redirects.is_empty() {
                    walk.call(statement, Vec::new(), &[], &[]);
                }
                walk.compound(it, statement.span.start.offset());
            }
            Command::Function(it) => walk.function(it),
            Command::AnonymousFunction(_) => {}
        });
    }

    fn builtin(&mut self, statement: &Stmt, builtin: &BuiltinCommand) {
        let (name, argument, span) = match builtin {
            BuiltinCommand::Break(it) => ("break", &it.depth, it.span),
            BuiltinCommand::Continue(it) => ("continue", &it.depth, it.span),
            BuiltinCommand::Return(it) => ("return", &it.code, it.span),
            BuiltinCommand::Exit(it) => ("exit", &it.code, it.span),
        };
        let mut words = vec![self.keyword(name, span.start.offset())];
        words.extend(argument.iter().map(|word| self.word(word)));
        self.call(statement, words, &[], &[]);
    }

    fn call(
        &mut self,
        statement: &Stmt,
        mut words: Vec<Word<'v>>,
        assignments: &[ast::Assignment],
        operands: &[DeclOperand],
    ) {
        let start = statement.span.start.offset();
        if words.is_empty() {
            words.push(self.keyword(":", start));
        }
        let declared = operands.iter().filter_map(|operand| match operand {
            DeclOperand::Assignment(it) => Some(it),
            _ => None,
        });
        let mut call = Call {
            is_in_function: self.context.is_in_function,
            assignments: assignments.iter().chain(declared).map(|it| self.assignment(it)).collect(),
            redirects: statement.redirects.iter().filter_map(|it| self.redirect(it)).collect(),
            ..Call::new(
                words,
                self.source.text,
                self.source.caller,
                self.context.is_optional || self.may_be_skipped(start),
            )
        };
        self.check_call(&call);
        if let Some((bashism, word)) = self.may_be_dash.then(|| Bashism::of_call(&call)).flatten() {
            self.bashism(bashism, start..start);
            self.parsed.notes.last_mut().into_iter().for_each(|it| it.range = word.range.clone());
        }
        let (ends, may_end) = match call.words[0].as_str() {
            // A script that gives up does not work either.
            Some("exit") => {
                (true, call.words.get(1).and_then(Word::as_str).is_none_or(|it| it == "0"))
            }
            Some("exec") => (call.words.len() > 1, call.words.len() > 1),
            Some("return") if !call.is_in_function => (false, true),
            name => {
                (false, !self.ending.is_empty() && name.is_some_and(|it| self.ending.contains(it)))
            }
        };
        let is_skippable = self.context.is_optional || self.context.is_chained;
        let is_templated = self.masked.statements.is_some();
        self.has_ended |= ends && !is_skippable && !is_templated;
        self.may_have_ended |= may_end;
        call.is_optional |= is_test(&call);
        self.parsed.calls.push(call);
    }
}

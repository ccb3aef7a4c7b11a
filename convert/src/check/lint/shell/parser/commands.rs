//! From the tree's commands to a flat list of calls.

use std::collections::HashSet;
use std::ops::Range;

use shuck_ast::{
    self as ast, BinaryCommand, BinaryOp, BuiltinCommand, CaseTerminator, Command, CompoundCommand,
    ConditionalExpr, DeclOperand, Stmt, StmtSeq,
};

use super::{Note, Parsed, Syntax, range};
use crate::check::lint::call::{Call, Word};
use crate::check::lint::shell::holes::Masked;
use crate::check::lint::shell::source::Source;

/// How deep the walk goes into the tree. The parser's own limit does not count every kind of node.
const DEEPEST: usize = 100;

pub(super) struct Walk<'w, 'v> {
    pub(super) source: &'w Source<'v>,
    pub(super) masked: &'w Masked<'w>,
    pub(super) parsed: Parsed<'v>,
    context: Context,
    /// Whether an `exit` may have been reached.
    may_have_ended: bool,
    /// Whether an `exit` has surely been reached.
    has_ended: bool,
    /// The functions that have an `exit`.
    ending: HashSet<String>,
}

/// What encloses a command.
#[derive(Clone, Copy, Default)]
struct Context {
    is_optional: bool,
    is_in_function: bool,
    /// Whether it runs only after another command has succeeded.
    is_chained: bool,
    depth: usize,
}

impl<'w, 'v> Walk<'w, 'v> {
    pub(super) fn new(source: &'w Source<'v>, masked: &'w Masked<'w>) -> Self {
        let (parsed, context, ending) = Default::default();
        Self { source, masked, parsed, context, may_have_ended: false, has_ended: false, ending }
    }

    pub(super) fn script(&mut self, body: &StmtSeq) {
        self.parsed.calls.reserve(body.len());
        self.list(body);
    }

    pub(super) fn note(&mut self, syntax: Syntax, range: Range<usize>) {
        self.parsed.notes.push(Note {
            syntax,
            calls: self.parsed.calls.len(),
            is_optional: self.is_optional(range.start),
            is_in_function: self.context.is_in_function,
            range: self.source.place(range),
        });
    }

    fn is_optional(&self, offset: usize) -> bool {
        self.context.is_optional
            || self.may_have_ended
            || self.source.is_optional
            || self.masked.statements.as_ref().is_some_and(|it| it.contains(&offset))
    }

    /// Walks one level down. What `walk` changes in the context ends with it.
    pub(super) fn nested(&mut self, is_optional: bool, walk: impl FnOnce(&mut Self)) {
        let outer = self.context;
        self.context.is_optional |= is_optional;
        self.context.depth += 1;
        if outer.depth < DEEPEST {
            walk(self);
        } else {
            self.parsed.calls.push(self.source.unread());
        }
        self.context = outer;
    }

    /// Walks what does not end the script by an `exit`, such as a subshell.
    fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = (self.may_have_ended, self.has_ended);
        self.nested(false, walk);
        (self.may_have_ended, self.has_ended) = outer;
    }

    pub(super) fn subshell(&mut self, body: &StmtSeq) {
        self.apart(|walk| walk.list(body));
    }

    fn list(&mut self, body: &StmtSeq) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn branch(&mut self, body: &StmtSeq) {
        self.nested(true, |walk| walk.list(body));
    }

    fn statement(&mut self, statement: &Stmt) {
        if self.has_ended {
            return;
        }
        self.nested(statement.negated, |walk| match &statement.command {
            Command::Simple(it) => {
                let has_name = !range(it.name.span).is_empty();
                let words = [&it.name].into_iter().filter(|_| has_name).chain(&it.args);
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
            ..Call::new(words, self.source.text, self.source.caller, self.is_optional(start))
        };
        let (ends, may_end) = match call.words[0].as_str() {
            Some("exit") => (true, true),
            Some("exec") => (call.words.len() > 1, call.words.len() > 1),
            Some("return") => (false, !call.is_in_function),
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

    /// A list with `&&` and `||`, or a pipeline. The tree nests them to the left, as deep as they are long.
    fn chain(&mut self, last: &BinaryCommand) {
        let is_pipe = |link: &BinaryCommand| matches!(link.op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut links = vec![last];
        let mut first = &*last.left;
        while let Command::Binary(link) = &first.command
            && is_pipe(link) == is_pipe(last)
        {
            links.push(link);
            first = &link.left;
        }
        if is_pipe(last) {
            self.apart(|walk| walk.statement(first));
            for link in links.into_iter().rev() {
                if link.op == BinaryOp::PipeAll {
                    self.note(Syntax::PipeBoth, range(link.op_span));
                }
                self.apart(|walk| walk.statement(&link.right));
            }
            return;
        }
        // The calls from `expected` on are not yet known to be optional.
        let mut expected = self.parsed.calls.len();
        let (mut previous, mut is_negated) = (expected, first.negated);
        self.statement(first);
        self.context.is_chained = true;
        for link in links.into_iter().rev() {
            let (start, had_ended) = (self.parsed.calls.len(), self.may_have_ended);
            let is_tested = is_negated || self.parsed.calls[previous..].iter().any(is_test);
            let was_optional = self.context.is_optional;
            self.context.is_optional |= is_tested || link.op == BinaryOp::Or;
            self.statement(&link.right);
            (previous, is_negated) = (start, link.right.negated);
            if link.op == BinaryOp::And {
                continue;
            }
            if !is_tested
                && !was_optional
                && self.parsed.calls[start..].last().is_some_and(gives_up)
            {
                // In `make || exit 1`, the script is meant to go on.
                self.may_have_ended = had_ended;
            } else {
                self.parsed.calls[expected..start].iter_mut().for_each(|it| it.is_optional = true);
                expected = start;
            }
        }
    }

    fn compound(&mut self, command: &CompoundCommand, start: usize) {
        match command {
            CompoundCommand::If(it) => {
                let others =
                    it.elif_branches.iter().flat_map(|(condition, body)| [condition, body]);
                let all = [&it.condition, &it.then_branch].into_iter().chain(others);
                all.chain(&it.else_branch).for_each(|body| self.branch(body));
            }
            CompoundCommand::For(it) => {
                it.words.iter().flatten().for_each(|word| self.expansions(word));
                self.branch(&it.body);
            }
            CompoundCommand::ArithmeticFor(it) => {
                self.note(Syntax::ArithmeticFor, start..it.right_paren_span.end.offset());
                self.branch(&it.body);
            }
            CompoundCommand::While(it) => {
                [&it.condition, &it.body].into_iter().for_each(|it| self.branch(it))
            }
            CompoundCommand::Until(it) => {
                [&it.condition, &it.body].into_iter().for_each(|it| self.branch(it))
            }
            CompoundCommand::Case(it) => {
                self.expansions(&it.word);
                for case in &it.cases {
                    self.branch(&case.body);
                    if let Some(span) =
                        case.terminator_span.filter(|_| case.terminator != CaseTerminator::Break)
                    {
                        self.note(Syntax::FallThrough, range(span));
                    }
                }
            }
            CompoundCommand::Select(it) => {
                self.note(Syntax::Select, start..start + "select".len());
                self.branch(&it.body);
            }
            CompoundCommand::Subshell(body) => self.subshell(body),
            CompoundCommand::BraceGroup(body) => self.list(body),
            CompoundCommand::Arithmetic(it) => {
                self.note(Syntax::DoubleParenthesis, range(it.left_paren_span));
                self.test(Vec::new(), start);
            }
            CompoundCommand::Time(it) => it.command.iter().for_each(|it| self.statement(it)),
            CompoundCommand::Conditional(it) => {
                self.note(Syntax::DoubleBracket, range(it.left_bracket_span));
                let (mut words, mut open) = (Vec::new(), vec![&it.expression]);
                while let Some(expression) = open.pop() {
                    match expression {
                        ConditionalExpr::Binary(it) => open.extend([&*it.right, &*it.left]),
                        ConditionalExpr::Unary(it) => {
                            words.push(self.keyword(it.op.as_str(), it.op_span.start.offset()));
                            open.push(&it.expr);
                        }
                        ConditionalExpr::Parenthesized(it) => open.push(&it.expr),
                        ConditionalExpr::Word(word) => words.push(self.word(word)),
                        _ => {}
                    }
                }
                self.test(words, start);
            }
            CompoundCommand::Coproc(it) => {
                self.note(Syntax::Coproc, start..start + "coproc".len());
                self.apart(|walk| walk.statement(&it.body));
            }
            // Only zsh has these.
            CompoundCommand::Repeat(_)
            | CompoundCommand::Foreach(_)
            | CompoundCommand::Always(_) => {}
        }
    }

    /// Adds `[[ … ]]` or `(( … ))` as a call of `[[`, with its operands and the operators that take one.
    fn test(&mut self, mut words: Vec<Word<'v>>, start: usize) {
        words.insert(0, self.keyword("[[", start));
        let call = Call::new(words, self.source.text, self.source.caller, true);
        self.parsed.calls.push(Call { is_in_function: self.context.is_in_function, ..call });
    }

    fn function(&mut self, function: &ast::FunctionDef) {
        if let Some(span) = function.header.function_keyword_span {
            self.note(Syntax::FunctionKeyword, range(span));
        }
        let start = self.parsed.calls.len();
        self.apart(|walk| {
            (walk.context.is_optional, walk.context.is_in_function) = (true, true);
            walk.statement(&function.body);
        });
        let exits =
            self.parsed.calls[start..].iter().any(|it| it.words[0].as_str() == Some("exit"));
        for (name, span) in function.static_name_entries() {
            if !ast::is_shell_variable_name(name.as_str()) {
                self.note(Syntax::FunctionName, range(span));
            }
            self.parsed.functions.push(self.source.keep(name.as_str(), &range(span)));
            self.ending.extend(exits.then(|| name.as_str().to_owned()));
        }
    }
}

/// Whether a call asks a question, so that its failure is an answer.
fn is_test(call: &Call<'_>) -> bool {
    let first = || call.arguments().first().and_then(Word::as_str).unwrap_or_default();
    match call.name().unwrap_or_default() {
        "[" | "[[" | "test" | "command" | "type" | "hash" | "which" | "false" => true,
        "grep" | "egrep" | "pgrep" | "pidof" | "getent" | "id" | "mountpoint" | "cmp" => true,
        "systemctl" => first().starts_with("is-"),
        _ => false,
    }
}

/// Whether a call ends the script as a failure.
fn gives_up(call: &Call<'_>) -> bool {
    call.words[0].as_str() == Some("exit") && call.words.get(1).and_then(Word::as_str) != Some("0")
}

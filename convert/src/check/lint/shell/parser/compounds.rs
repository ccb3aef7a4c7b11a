//! Branches, loops, groups and functions.

use shuck_ast::{self as ast, CaseTerminator, CompoundCommand, ConditionalExpr};

use super::commands::{Context, Walk};
use super::range;
use crate::check::lint::call::{Call, Word};
use crate::check::lint::shell::bashisms::Bashism;

impl<'v> Walk<'_, 'v> {
    pub(super) fn compound(&mut self, command: &CompoundCommand, start: usize) {
        match command {
            CompoundCommand::If(it) => {
                let others =
                    it.elif_branches.iter().flat_map(|(condition, body)| [condition, body]);
                self.condition(&it.condition);
                let all = [&it.then_branch].into_iter().chain(others);
                all.chain(&it.else_branch).for_each(|body| self.branch(body));
            }
            CompoundCommand::For(it) => {
                it.words.iter().flatten().for_each(|word| self.expansions(word));
                self.branch(&it.body);
            }
            CompoundCommand::ArithmeticFor(it) => {
                self.bashism(Bashism::ArithmeticFor, start..it.right_paren_span.end.offset());
                self.branch(&it.body);
            }
            CompoundCommand::While(it) => {
                self.condition(&it.condition);
                self.branch(&it.body);
            }
            CompoundCommand::Until(it) => {
                self.condition(&it.condition);
                self.branch(&it.body);
            }
            CompoundCommand::Case(it) => {
                self.expansions(&it.word);
                for case in &it.cases {
                    self.branch(&case.body);
                    if let Some(span) =
                        case.terminator_span.filter(|_| case.terminator != CaseTerminator::Break)
                    {
                        self.bashism(Bashism::FallThrough, range(span));
                    }
                }
            }
            CompoundCommand::Select(it) => {
                self.bashism(Bashism::Select, start..start + "select".len());
                self.branch(&it.body);
            }
            CompoundCommand::Subshell(body) => self.subshell(body),
            CompoundCommand::BraceGroup(body) => self.list(body.as_slice()),
            CompoundCommand::Arithmetic(it) => {
                self.bashism(Bashism::DoubleParenthesis, range(it.left_paren_span));
                self.test(Vec::new(), start);
            }
            CompoundCommand::Time(it) => it.command.iter().for_each(|it| self.statement(it)),
            CompoundCommand::Conditional(it) => {
                self.check_conditional(it);
                self.bashism(Bashism::DoubleBracket, range(it.left_bracket_span));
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
                self.bashism(Bashism::Coproc, start..start + "coproc".len());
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

    pub(super) fn function(&mut self, function: &ast::FunctionDef) {
        if let Some(span) = function.header.function_keyword_span {
            self.bashism(Bashism::FunctionKeyword, range(span));
        }
        let start = self.parsed.calls.len();
        self.apart(|walk| {
            walk.context = Context {
                is_optional: true,
                is_condition: false,
                is_in_function: true,
                ..walk.context
            };
            walk.statement(&function.body);
        });
        let exits =
            self.parsed.calls[start..].iter().any(|it| it.words[0].as_str() == Some("exit"));
        for (name, span) in function.static_name_entries() {
            if !ast::is_shell_variable_name(name.as_str()) {
                self.bashism(Bashism::FunctionName, range(span));
            }
            self.parsed.functions.push(self.source.keep(name.as_str(), &range(span)));
            self.ending.extend(exits.then(|| name.as_str().to_owned()));
        }
    }
}

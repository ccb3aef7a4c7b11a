//! What the shell expands in a word.

use std::ops::Range;

use shuck_ast::{
    self as ast, ArithmeticExpansionSyntax, BourneParameterExpansion as Expansion, ParameterOp,
    VarRef, WordPart, WordPartNode,
};

use super::commands::Walk;
use super::{Syntax, range};

/// The variables that scripts commonly read, and that only bash sets.
const OF_BASH: [&str; 9] = [
    "BASHPID",
    "BASH_SOURCE",
    "EUID",
    "HOSTNAME",
    "OSTYPE",
    "PIPESTATUS",
    "RANDOM",
    "SECONDS",
    "UID",
];

impl Walk<'_, '_> {
    /// Walks what the shell expands in a word.
    pub(super) fn expansions(&mut self, word: &ast::Word) {
        let whole = range(word.span);
        if matches!(self.written(&whole).as_bytes(), [b'~'] | [b'~', b'/', ..]) {
            self.note(Syntax::Tilde, whole.start..whole.start + 1);
        }
        if word.has_active_brace_expansion() {
            self.note(Syntax::Braces, whole);
        }
        self.parts(&word.parts);
    }

    fn parts(&mut self, parts: &[WordPartNode]) {
        for part in parts {
            let at = range(part.span);
            match &part.kind {
                WordPart::Literal(_) | WordPart::ZshQualifiedGlob(_) | WordPart::Length(_) => {}
                WordPart::SingleQuoted { dollar: false, .. } => {}
                WordPart::SingleQuoted { .. } => self.note(Syntax::DollarQuote, at),
                WordPart::DoubleQuoted { parts, .. } => {
                    self.nested(false, |walk| walk.parts(parts))
                }
                WordPart::Variable(name) => self.variable(name.as_str(), at),
                WordPart::CommandSubstitution { body, .. } => self.substitution(body, at),
                WordPart::ProcessSubstitution { body, .. } => {
                    self.note(Syntax::ProcessSubstitution, at);
                    self.subshell(body);
                }
                WordPart::ArithmeticExpansion { syntax, expression_word_ast, .. } => {
                    self.arithmetic(*syntax, at);
                    self.nested(false, |walk| walk.parts(&expression_word_ast.parts));
                }
                WordPart::Parameter(it) => {
                    it.bourne().into_iter().for_each(|it| self.parameter(it, at.clone()))
                }
                WordPart::ParameterExpansion { reference, operator, operand_word_ast, .. } => {
                    self.operation(reference, operator, operand_word_ast.as_deref(), at);
                }
                WordPart::ArrayAccess(_)
                | WordPart::ArrayLength(_)
                | WordPart::ArrayIndices(_)
                | WordPart::ArraySlice { .. } => self.note(Syntax::Element, at),
                WordPart::Substring { .. } => self.note(Syntax::Substring, at),
                WordPart::IndirectExpansion { .. } | WordPart::PrefixMatch { .. } => {
                    self.note(Syntax::Indirection, at)
                }
                WordPart::Transformation { .. } => self.note(Syntax::LetterCase, at),
            }
        }
    }

    pub(super) fn substitution(&mut self, body: &ast::StmtSeq, at: Range<usize>) {
        let written = self.written(&at);
        if written.starts_with('`') && written.contains('\\') {
            // The shell takes out backslashes before it parses this, which the parser does not.
            return self.parsed.calls.push(self.source.unread());
        }
        let file = written.trim_start_matches(['$', '(', '`', ' ']).strip_prefix('<');
        if file.is_some_and(|it| it.trim_end_matches([')', '`']).split_whitespace().count() == 1) {
            self.note(Syntax::FileContent, at);
        }
        self.subshell(body);
    }

    fn arithmetic(&mut self, syntax: ArithmeticExpansionSyntax, at: Range<usize>) {
        let written = self.written(&at);
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        if syntax == ArithmeticExpansionSyntax::LegacyBracket {
            self.note(Syntax::BracketArithmetic, at);
        } else if written.split(|it| !is_name(it) && it != '$').any(|name| name == "RANDOM") {
            self.note(Syntax::Variable("RANDOM"), at);
        } else if !written[written.len().min(3)..].contains(['(', '`', '{'])
            && ["**", "++)", "--)", "10#"].iter().any(|it| written.contains(it))
        {
            self.note(Syntax::ArithmeticOperator, at);
        }
    }

    pub(super) fn variable(&mut self, name: &str, at: Range<usize>) {
        if name == "HOME" {
            self.note(Syntax::Home, at);
        } else if let Some(name) = OF_BASH.iter().find(|it| **it == name) {
            self.note(Syntax::Variable(name), at);
        }
    }

    pub(super) fn parameter(&mut self, expansion: &Expansion, at: Range<usize>) {
        match expansion {
            Expansion::Access { reference } | Expansion::Length { reference }
                if reference.subscript.is_some() =>
            {
                self.note(Syntax::Element, at);
            }
            Expansion::Access { reference } => self.variable(reference.name.as_str(), at),
            Expansion::Length { .. } => {}
            Expansion::Indices { .. } => self.note(Syntax::Element, at),
            Expansion::Indirect { .. } | Expansion::PrefixMatch { .. } => {
                self.note(Syntax::Indirection, at)
            }
            Expansion::Slice { .. } => self.note(Syntax::Substring, at),
            Expansion::Transformation { .. } => self.note(Syntax::LetterCase, at),
            Expansion::Operation { reference, operator, operand_word_ast, .. } => {
                self.operation(reference, operator, operand_word_ast.as_deref(), at);
            }
        }
    }

    fn operation(
        &mut self,
        variable: &VarRef,
        operator: &ParameterOp,
        operand: Option<&ast::Word>,
        at: Range<usize>,
    ) {
        use ParameterOp::{LowerAll, LowerFirst, ReplaceAll, ReplaceFirst, UpperAll, UpperFirst};
        match operator {
            _ if variable.subscript.is_some() => self.note(Syntax::Element, at),
            ReplaceFirst { .. } | ReplaceAll { .. } => self.note(Syntax::Replacement, at),
            UpperFirst | UpperAll | LowerFirst | LowerAll => self.note(Syntax::LetterCase, at),
            _ => {}
        }
        operand.into_iter().for_each(|word| self.nested(true, |walk| walk.parts(&word.parts)));
    }
}

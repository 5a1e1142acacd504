//! Tells an operator from a word or a sign of the prose that looks the same.

use super::{FormulaParser, Level};
use crate::syntax::document::expression::{Expression, NOT_MEMBER, Shape};
use crate::syntax::document::lexer::Sign;

/// In lexemes.
const LONGEST_LINE: usize = 200;

impl FormulaParser<'_> {
    /// The operator that follows `left`, and the index after it.
    pub(super) fn operator(&self, left: &Expression, least: Level) -> Option<(Shape, Level, usize)> {
        let at = self.past_line_ends(self.at);
        let lexeme = &self.lexemes[at];
        let is_on_the_line = at == self.at;
        let is_term = left.is_term();
        // These also occur in prose and between separate formulas.
        let may_be_prose = lexeme.is_word() || [",", ";", "|"].contains(&&*lexeme.text);
        let has_operand = || !may_be_prose || self.starts_formula(at + 1);
        if matches!(lexeme.sign, Sign::And | Sign::Or) && self.ends_the_paragraph(at) {
            return None;
        }
        let (shape, level) = match lexeme.sign {
            Sign::Equivalent if has_operand() => (Shape::Equivalent, Level::Equivalence),
            Sign::Comparison("=") if is_definiendum(left) && self.starts_formula(at + 1) => {
                (Shape::Equivalent, Level::Equivalence)
            }
            Sign::Implies if has_operand() => (Shape::Implies, Level::Implication),
            Sign::ImpliedBy | Sign::Neck if left.contains(Expression::is_atom) => {
                (Shape::ImpliedBy, Level::Implication)
            }
            Sign::ImpliedBy => (Shape::Comparison("=<"), Level::Comparison),
            Sign::Or | Sign::Bar if has_operand() => (Shape::Or, Level::Disjunction),
            Sign::And | Sign::Comma
                if may_be_prose
                    && self.open_brackets == 0
                    && self.has_connective
                    && self.starts_a_definition(at + 1) =>
            {
                return None;
            }
            Sign::And if has_operand() => (Shape::And, Level::Conjunction),
            Sign::Comma
                if is_on_the_line
                    && self.lexemes[at + 1].sign == Sign::And
                    && self.starts_formula(at + 2) =>
            {
                return Some((Shape::And, Level::Conjunction, at + 2));
            }
            Sign::Name if lexeme.is("if") && is_on_the_line && is_definiendum(left) && has_operand() => {
                (Shape::ImpliedBy, Level::Implication)
            }
            Sign::Name
                if lexeme.is("then")
                    && self.start > 0
                    && self.lexemes[self.start - 1].is("if")
                    && has_operand() =>
            {
                (Shape::Implies, Level::Implication)
            }
            Sign::Name if lexeme.is("in") && left.name().is_some() && self.lexemes[at + 1].text == "{" => {
                (Shape::Comparison("member"), Level::Comparison)
            }
            Sign::Comma if is_on_the_line && has_operand() && !self.ends_an_axiom(at) => {
                (Shape::And, Level::Conjunction)
            }
            Sign::Name
                if lexeme.text.eq_ignore_ascii_case("v")
                    && !lexeme.is_attached
                    && self.starts_formula(at + 1) =>
            {
                (Shape::Or, Level::Disjunction)
            }
            Sign::Name
                if (left.shape == Shape::And || left.is_atom())
                    && self.starts_a_condition(at)
                    && (is_on_the_line || self.closes_a_bracket(at)) =>
            {
                return Some((Shape::And, Level::Conjunction, at));
            }
            // These may also start a remark.
            Sign::Comparison("is") | Sign::Sum(_) | Sign::Product(_)
                if left.is_atom() && least <= Level::Comparison || self.starts_prose(at + 1) =>
            {
                return None;
            }
            Sign::Comparison(name) if is_term && is_on_the_line => {
                (Shape::Comparison(name), Level::Comparison)
            }
            Sign::NotMember if is_term => (Shape::Comparison(NOT_MEMBER), Level::Comparison),
            Sign::Sum(name) if is_term && is_on_the_line => (Shape::Arithmetic(name), Level::Sum),
            Sign::Product(name) if is_term && is_on_the_line => (Shape::Arithmetic(name), Level::Product),
            _ => return None,
        };
        Some((shape, level, at + 1))
    }

    /// Whether the comma at this index ends its line, and the next line is an axiom with a connective of its own.
    fn ends_an_axiom(&self, comma: usize) -> bool {
        let next_line = self.lexemes[self.past_line_ends(comma + 1)..].iter();
        let mut next_line = next_line.take_while(|it| !it.is_line_end());
        self.open_brackets == 0
            && self.lexemes[comma + 1].sign == Sign::LineEnd
            && next_line.any(|it| matches!(it.sign, Sign::Equivalent | Sign::Implies | Sign::ImpliedBy))
    }

    /// Whether two words follow each other here, or a name with arguments that is no function of arithmetic.
    fn starts_prose(&self, at: usize) -> bool {
        let is_function = ["abs", "min", "max", "sign"].iter().any(|name| self.lexemes[at].is(name));
        let is_next_a_word = || self.lexemes[at + 1].sign == Sign::Name && !self.lexemes[at + 1].is("v");
        self.lexemes[at].sign == Sign::Name
            && if self.is_applied(at) { !is_function } else { is_next_a_word() }
    }

    /// Whether an atom or a comparison starts with the name at this index.
    fn starts_a_condition(&self, at: usize) -> bool {
        let next = &self.lexemes[at + 1];
        self.is_applied(at) || matches!(next.sign, Sign::Comparison(_)) && !next.is_word()
    }

    /// Whether the line from this index on closes a bracket that is open now.
    fn closes_a_bracket(&self, at: usize) -> bool {
        let line = self.lexemes[at..].iter().take(LONGEST_LINE).take_while(|it| !it.is_line_end());
        let balance = line.map(|it| i32::from(it.sign == Sign::Open) - i32::from(it.sign == Sign::Close));
        self.open_brackets > 0 && balance.sum::<i32>() < 0
    }

    /// Whether an atom starts here that has an equivalence after it, as when a sentence lists two axioms.
    fn starts_a_definition(&self, at: usize) -> bool {
        let mut parser = FormulaParser::new(self.lexemes, at, self.source);
        self.lexemes[at].sign == Sign::Name && parser.head().is_some() && parser.sign() == Sign::Equivalent
    }
}

/// Whether `=` after this expression defines it.
fn is_definiendum(left: &Expression) -> bool {
    left.is_poss() || left.successor().is_some() || left.symbol().is_some_and(|name| name == "goal")
}

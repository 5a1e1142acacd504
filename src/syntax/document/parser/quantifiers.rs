//! Quantifiers, and how far they reach.

use super::{FormulaParser, Level, NoFormula, Parsed};
use crate::syntax::document::expression::{Expression, Shape};
use crate::syntax::document::lexer::Sign;

/// How far a quantifier's variable is looked for after its first operand.
const LONGEST_SCOPE: usize = 1000;

impl FormulaParser<'_> {
    /// Whether `(∃x, y)` follows, of which the first bracket has been read.
    pub(super) fn is_bracketed_quantifier(&self) -> bool {
        let mut after = self.lexemes[self.at..].iter().skip(1).map(|it| it.sign);
        matches!(self.sign(), Sign::Exists | Sign::ForAll)
            && after.find(|sign| !matches!(sign, Sign::Name | Sign::Comma)) == Some(Sign::Close)
    }

    /// After a dot or a colon, a quantifier reaches as far as it can. Otherwise it has one operand, unless its
    /// variable turns up again after that.
    pub(super) fn quantified(&mut self, quantifier: Sign, is_bracketed: bool) -> Parsed {
        let is_outermost = self.depth <= 1 && quantifier == Sign::ForAll;
        // Among the conditions before an axiom's arrow, it must leave that arrow to the axiom.
        let is_in_a_condition = self.has_connective && !self.has_arrow;
        let open = self.at;
        let is_bracketed = is_bracketed || self.eat(Sign::Open);
        let mut names = Vec::new();
        while self.sign() == Sign::Name
            && (names.is_empty()
                || is_bracketed && !self.starts_formula(self.at)
                || self.is_variable_of_quantifier())
        {
            names.push(self.lexemes[self.at].text.clone());
            self.at += 1;
            self.eat(Sign::Comma);
        }
        if names.is_empty() {
            return Err(NoFormula::Unexpected(self.at));
        }
        let shape = if quantifier == Sign::Exists { Shape::Exists } else { Shape::ForAll };
        if is_bracketed && !self.eat(Sign::Close) {
            // The formula is inside the brackets too, as in `some(x, F)`.
            return Ok(Expression::new(shape(names), vec![self.bracketed(open)?]));
        }
        let bounds = self.bounds(&names)?;
        // Markdown leaves `;` of LaTeX's space `\;`.
        let is_wide = self.eat(Sign::FullStop)
            || self.eat(Sign::Colon)
            || self.lexemes[self.at].text == ";" && self.eat(Sign::Or);
        let mut body = self.formula(Level::Comparison)?;
        if is_wide
            || is_outermost
            || names.iter().any(|name| self.is_used_ahead(name) && !self.is_in_the_head(name))
        {
            let reach = match self.open_brackets {
                0 if is_in_a_condition => Level::Disjunction,
                0 if !is_outermost => Level::Implication,
                _ => Level::Equivalence,
            };
            body = self.continued(body, reach)?;
        }
        if let Some(bounds) = bounds {
            body = Expression::new(
                if quantifier == Sign::Exists { Shape::And } else { Shape::Implies },
                vec![bounds, body],
            );
        }
        Ok(Expression::new(shape(names), vec![body]))
    }

    /// For the `∈ S` of `∀x, y ∈ S`, the formula that each of those names is in `S`.
    fn bounds(&mut self, names: &[String]) -> Result<Option<Expression>, NoFormula> {
        if !self.eat(Sign::Comparison("member")) {
            return Ok(None);
        }
        let set = self.nested(Self::term)?;
        let bound = |name: &String| {
            let element = Expression::leaf(Shape::Name(name.clone()), set.bytes.clone());
            Expression::new(Shape::Comparison("member"), vec![element, set.clone()])
        };
        Ok(Some(Expression::new(Shape::And, names.iter().map(bound).collect())))
    }

    /// Whether the next name goes on with a quantifier's list, and does not start its formula.
    fn is_variable_of_quantifier(&self) -> bool {
        let is_short = self.lexemes[self.at].text.chars().filter(|c| c.is_alphabetic()).count() == 1;
        let follows_comma = self.lexemes[self.at - 1].sign == Sign::Comma;
        match self.lexemes[self.at + 1].sign {
            Sign::Comparison("member") => follows_comma,
            Sign::Comparison(_) | Sign::Sum(_) | Sign::Product(_) => false,
            _ if self.is_applied(self.at) => follows_comma && is_short && self.starts_formula(self.at + 2),
            _ => follows_comma || is_short,
        }
    }

    /// Whether the name occurs again inside the present brackets, before another quantifier binds it.
    fn is_used_ahead(&self, name: &str) -> bool {
        let is_connective = |sign: Sign| matches!(sign, Sign::And | Sign::Or | Sign::Implies);
        let mut depth = 0;
        let mut is_in_quantifier = false;
        let mut previous = Sign::Close;
        let mut is_new_line = false;
        for (at, lexeme) in self.lexemes.iter().enumerate().skip(self.at).take(LONGEST_SCOPE) {
            match lexeme.sign {
                Sign::LineEnd => {
                    is_new_line = true;
                    continue;
                }
                sign if is_new_line && depth == 0 && !is_connective(previous) && !is_connective(sign) => {
                    return false;
                }
                Sign::Name if lexeme.text == name && !self.is_applied(at) => return !is_in_quantifier,
                Sign::Open => depth += 1,
                Sign::Close if depth > 0 => depth -= 1,
                Sign::Close | Sign::Break => return false,
                _ => {}
            }
            is_in_quantifier = matches!(lexeme.sign, Sign::Exists | Sign::ForAll)
                || is_in_quantifier && matches!(lexeme.sign, Sign::Name | Sign::Comma);
            previous = lexeme.sign;
            is_new_line = false;
        }
        false
    }

    /// Whether the atom that the formula defines has this name, which a later occurrence then refers to.
    fn is_in_the_head(&self, name: &str) -> bool {
        let read = &self.lexemes[self.start..self.at.min(self.start + LONGEST_SCOPE)];
        let head = read
            .iter()
            .position(|it| matches!(it.sign, Sign::Equivalent | Sign::ImpliedBy))
            .map(|end| &read[..end]);
        head.is_some_and(|head| head.iter().any(|it| it.text == name))
    }
}

//! Reads one formula from a place in a document, and mends the slips whose repair is plain.
//!
//! Nothing ends a formula. It goes on past the end of a line if a bracket is open, or if a connective stands on
//! either side of the line end.

mod operators;
mod quantifiers;

use super::expression::{Expression, Shape};
use super::lexer::{Lexeme, Sign};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::logic::with_stack;
use crate::watch;

/// Deeper brackets and longer chains of operators are refused.
const MOST_DEPTH: usize = 200;

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Equivalence,
    Implication,
    Disjunction,
    Conjunction,
    Comparison,
    Sum,
    Product,
    Operand,
}

/// Why there is no formula at a place.
pub enum NoFormula {
    /// The lexeme at this index cannot go on with it.
    Unexpected(usize),
    TooDeep(usize),
}

type Parsed = Result<Expression, NoFormula>;

/// The state of reading one formula.
pub struct FormulaParser<'l> {
    lexemes: &'l [Lexeme],
    /// The index of the next lexeme.
    pub at: usize,
    /// What was mended, and how.
    pub repairs: Vec<Diagnostic>,
    source: u32,
    /// The index of the formula's first lexeme.
    start: usize,
    depth: usize,
    open_brackets: usize,
    has_connective: bool,
    has_arrow: bool,
}

impl<'l> FormulaParser<'l> {
    pub fn new(lexemes: &'l [Lexeme], at: usize, source: u32) -> Self {
        Self {
            lexemes,
            at,
            repairs: Vec::new(),
            source,
            start: at,
            depth: 0,
            open_brackets: 0,
            has_connective: false,
            has_arrow: false,
        }
    }

    /// `enclosed` says that the prose has opened a bracket, which may close after the formula.
    pub fn whole(&mut self, enclosed: bool) -> Parsed {
        let mut formula = self.formula(Level::Equivalence)?;
        while self.sign() == Sign::Close && !enclosed {
            // What was read so far may become an operand.
            self.depth += 1;
            self.repair(
                self.at,
                "this bracket closes nothing, and is left out",
                "remove it, or open one before it",
            );
            self.at += 1;
            formula = self.continued(formula, Level::Equivalence)?;
        }
        if matches!(self.sign(), Sign::And | Sign::Or) && self.ends_the_paragraph(self.at) {
            self.repair(
                self.at,
                "nothing follows this connective, and it is left out",
                "remove it, or add what is missing",
            );
            self.at += 1;
        }
        Ok(formula)
    }

    /// The atom that a Prolog rule starts with.
    pub fn head(&mut self) -> Option<Expression> {
        self.operand().ok().filter(Expression::is_atom)
    }

    /// Whether a formula may start at this index, and not only a word of the prose.
    pub fn starts_formula(&self, at: usize) -> bool {
        let Some(at) = (at..self.lexemes.len())
            .take(MOST_DEPTH + 1)
            .find(|&at| !matches!(self.lexemes[at].sign, Sign::Open | Sign::Not | Sign::LineEnd))
        else {
            return true;
        };
        let next = self.lexemes.get(at + 1).map(|next| next.sign);
        match self.lexemes[at].sign {
            Sign::Exists | Sign::ForAll => next == Some(Sign::Name) || next == Some(Sign::Open),
            Sign::Name if self.is_applied(at) => true,
            Sign::Name | Sign::Number | Sign::Quoted => {
                matches!(next, Some(Sign::Comparison(_) | Sign::NotMember | Sign::Sum(_) | Sign::Product(_)))
                    && (!self.lexemes[at + 1].is_word()
                        || self.lexemes.get(at + 2).is_some_and(|it| it.text != "a"))
                    || self.lexemes[at].is("true")
                    || self.lexemes[at].is("false")
                    || next == Some(Sign::Name)
                        && self.lexemes[at + 1].is("in")
                        && self.lexemes[at + 2].text == "{"
            }
            _ => false,
        }
    }

    fn formula(&mut self, level: Level) -> Parsed {
        let first = self.nested(Self::operand)?;
        self.continued(first, level)
    }

    /// Reads the operators of at least this level that follow an operand.
    fn continued(&mut self, mut left: Expression, least: Level) -> Parsed {
        let outer_depth = self.depth;
        while let Some((shape, level, after)) = self.operator(&left, least).filter(|found| found.1 >= least) {
            watch::tick();
            // Facts may simply stand side by side.
            let is_missing = after == self.past_line_ends(self.at);
            self.has_connective |= !is_missing && level <= Level::Conjunction;
            self.has_arrow |= level <= Level::Implication;
            if is_missing && self.has_connective {
                self.repair(
                    after,
                    "a connective is missing here, and `and` is taken for it",
                    "write the one that is meant",
                );
            }
            self.at = after;
            let right = self.nested(|parser| {
                parser.formula(match level {
                    Level::Equivalence | Level::Implication => Level::Implication,
                    Level::Disjunction => Level::Conjunction,
                    Level::Conjunction => Level::Comparison,
                    Level::Comparison => Level::Sum,
                    Level::Sum => Level::Product,
                    Level::Product | Level::Operand => Level::Operand,
                })
            })?;
            if shape == left.shape && matches!(shape, Shape::And | Shape::Or) {
                left.bytes.end = right.bytes.end;
                left.parts.push(right);
            } else {
                self.depth += 1;
                left = Expression::new(shape, vec![left, right]);
            }
        }
        self.depth = outer_depth;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed {
        self.at = self.past_line_ends(self.at);
        let start = self.at;
        let lexeme = &self.lexemes[start];
        if lexeme.sign == Sign::Break {
            return Err(NoFormula::Unexpected(start));
        }
        self.at += 1;
        let next = self.sign();
        let mut operand = match lexeme.sign {
            Sign::Name if self.is_applied(start) => self.application(lexeme)?,
            Sign::Name => Expression::leaf(Shape::Name(lexeme.text.clone()), 0..0),
            Sign::Quoted => Expression::leaf(Shape::Quoted(lexeme.text.trim_matches('\'').into()), 0..0),
            Sign::Number => Expression::leaf(
                Shape::Number(lexeme.text.parse().or(Err(NoFormula::Unexpected(start)))?),
                0..0,
            ),
            Sign::Sum("-") if next == Sign::Number => match self.operand()?.shape {
                Shape::Number(value) => Expression::leaf(Shape::Number(-value), 0..0),
                _ => return Err(NoFormula::Unexpected(start)),
            },
            Sign::Not => Expression::new(Shape::Not, vec![self.formula(Level::Comparison)?]),
            Sign::Exists | Sign::ForAll => self.quantified(lexeme.sign, false)?,
            Sign::Open if lexeme.text == "{" && self.follows_a_comparison(start) => self.list(start)?,
            Sign::Open if self.is_bracketed_quantifier() => {
                self.at += 1;
                self.quantified(next, true)?
            }
            Sign::Open => return self.bracketed(start),
            _ => return Err(NoFormula::Unexpected(start)),
        };
        operand.bytes = lexeme.bytes.start..self.lexemes[self.at - 1].bytes.end.max(lexeme.bytes.end);
        Ok(operand)
    }

    fn bracketed(&mut self, open: usize) -> Parsed {
        self.open_brackets += 1;
        let inner = self.formula(Level::Equivalence)?;
        self.open_brackets -= 1;
        self.close(open)?;
        Ok(inner)
    }

    fn application(&mut self, name: &Lexeme) -> Parsed {
        let open = self.at;
        self.at += 1;
        let mut arguments = self.terms()?;
        self.close(open)?;
        if let [.., successor, last] = &mut arguments[..]
            && successor.is_successor()
            && successor.parts.len() == 1
            && last.is_situation_variable()
        {
            let message = format!(
                "the bracket of {} closes before its situation, and is moved",
                successor.written_symbol()
            );
            successor.parts.push(last.clone());
            arguments.pop();
            self.repair(open, &message, "write the situation inside that bracket");
        }
        let mut application = Expression::new(Shape::Application(name.text.clone()), arguments);
        // Some courses write `Result(s, a)`.
        let is_situation =
            |it: &Expression| it.is_situation_variable() || it.is_initial_situation() || it.is_successor();
        if application.is_successor()
            && matches!(&application.parts[..], [first, second] if is_situation(first) && !is_situation(second))
        {
            application.parts.swap(0, 1);
        }
        Ok(application)
    }

    /// Terms with commas between them, up to a closing bracket.
    fn terms(&mut self) -> Result<Vec<Expression>, NoFormula> {
        let mut terms = Vec::new();
        while self.sign() != Sign::Close && (terms.is_empty() || self.eat(Sign::Comma)) {
            terms.push(self.nested(Self::term)?);
        }
        Ok(terms)
    }

    fn term(&mut self) -> Parsed {
        self.at = self.past_line_ends(self.at);
        let open = self.at;
        let lexeme = &self.lexemes[open];
        if lexeme.sign != Sign::Name
            && lexeme.is_word()
            && matches!(self.lexemes[open + 1].sign, Sign::Comma | Sign::Close)
        {
            // A word such as `all` is a constant here.
            self.at += 1;
            return Ok(Expression::leaf(Shape::Name(lexeme.text.clone()), lexeme.bytes.clone()));
        }
        if !["[", "{"].contains(&&*lexeme.text) {
            let term = self.formula(Level::Sum)?;
            return if term.is_term() { Ok(term) } else { Err(NoFormula::Unexpected(open)) };
        }
        self.at += 1;
        self.list(open)
    }

    fn follows_a_comparison(&self, at: usize) -> bool {
        let is_definition = self.starts_formula(at);
        let compares = |it: &Lexeme| matches!(it.sign, Sign::Comparison(_) | Sign::NotMember) || it.is("in");
        at > 0 && compares(&self.lexemes[at - 1]) && !is_definition
    }

    /// The rest of a list or a set, after the bracket at `open`.
    fn list(&mut self, open: usize) -> Parsed {
        let mut items = self.terms()?;
        let has_tail = self.eat(Sign::Bar);
        if has_tail {
            items.push(self.nested(Self::term)?);
        }
        self.close(open)?;
        Ok(Expression {
            shape: Shape::List { has_tail },
            parts: items,
            bytes: self.lexemes[open].bytes.start..self.lexemes[self.at - 1].bytes.end,
        })
    }

    /// A bracket that is never closed is closed where a connective or the end of the line shows that it must be.
    fn close(&mut self, open: usize) -> Result<(), NoFormula> {
        let next = self.past_line_ends(self.at);
        if self.lexemes[next].sign == Sign::Close {
            self.at = next + 1;
            return Ok(());
        }
        let ends_here = matches!(
            self.sign(),
            Sign::LineEnd
                | Sign::Break
                | Sign::FullStop
                | Sign::And
                | Sign::Or
                | Sign::Implies
                | Sign::ImpliedBy
                | Sign::Equivalent
        );
        if !ends_here {
            return Err(NoFormula::Unexpected(self.at));
        }
        let last =
            self.lexemes[open..self.at].iter().rfind(|it| it.sign == Sign::Name).map_or("it", |it| &it.text);
        let advice = format!("close it where it should end; it is read as closed after the last `{last}`");
        self.repair(open, "this bracket is never closed", &advice);
        Ok(())
    }

    /// Whether the name at this index has arguments.
    fn is_applied(&self, at: usize) -> bool {
        self.lexemes.get(at + 1).is_some_and(|next| next.text == "(" && next.is_attached)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth >= MOST_DEPTH {
            return Err(NoFormula::TooDeep(self.at));
        }
        self.depth += 1;
        let expression = with_stack(|| read(self));
        self.depth -= 1;
        expression
    }

    fn ends_the_paragraph(&self, at: usize) -> bool {
        self.lexemes[self.past_line_ends(at + 1)].sign == Sign::Break
    }

    fn past_line_ends(&self, at: usize) -> usize {
        at + self.lexemes[at..].iter().take_while(|lexeme| lexeme.sign == Sign::LineEnd).count()
    }

    fn sign(&self) -> Sign {
        self.lexemes[self.at].sign
    }

    fn eat(&mut self, sign: Sign) -> bool {
        let is_next = self.sign() == sign;
        self.at += usize::from(is_next);
        is_next
    }

    fn repair(&mut self, at: usize, message: &str, advice: &str) {
        let span = Span::new(self.source, self.lexemes[at].bytes.clone());
        self.repairs.push(Diagnostic::warning(Code::MendedFormula, span, message).advise(advice));
    }
}

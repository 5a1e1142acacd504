//! A text as a sequence of clauses and directives.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::Mistake;
use super::lexer::TokenKind;
use super::overrun::{ADVICE, overrun};
use super::parser::{DoubleQuotes, Leniency, Parser, Sentence};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::logic::operators::CLAUSE;
use crate::logic::{Functor, Symbol, Term, Terms};
use crate::theory::{Source, Theory};
use crate::watch;

/// What stands before a full stop.
pub enum Statement {
    Clause(Term, Sentence),
    Directive(Term, Range<usize>),
    /// `end_of_file.`, with the place from which the text is not read.
    EndOfFile(usize),
}

pub fn add_source(theory: &mut Theory, name: &str, text: &str) -> u32 {
    watch::require_room(text.len());
    theory.sources.push(Arc::new(Source { name: name.into(), text: text.into(), omitted: Vec::new() }));
    theory.sources.len() as u32 - 1
}

/// Reads one statement at a time, since a directive may change how the next one is read.
pub struct StatementReader<'a> {
    text: &'a str,
    source: u32,
    offset: usize,
    pub double_quotes: DoubleQuotes,
    /// The warnings about the statements so far, for the caller to take.
    pub remarks: Vec<Diagnostic>,
}

impl<'a> StatementReader<'a> {
    pub fn new(text: &'a str, source: u32) -> Self {
        Self { text, source, offset: 0, double_quotes: Terms::string, remarks: Vec::new() }
    }

    /// None at the end of the text. After a mistake, reading goes on behind the next full stop.
    pub fn next(&mut self, terms: &mut Terms) -> Result<Option<Statement>, Mistake> {
        let mut parser = Parser::starting_at(self.text, self.offset, terms);
        parser.double_quotes = self.double_quotes;
        let statement = self.statement(&mut parser);
        if statement.is_err() {
            parser.recover();
        }
        self.offset = parser.read_up_to;
        statement
    }

    fn statement(&mut self, parser: &mut Parser) -> Result<Option<Statement>, Mistake> {
        let Some((term, mut sentence)) = parser.sentence(CLAUSE)? else { return Ok(None) };
        let is_rule = parser.terms.functor(term) == Some(Functor(Symbol::NECK, 2));
        let swallowed = if is_rule { self.swallowed_clause(sentence.offset, parser)? } else { None };
        parser.expect(&TokenKind::FullStop, "a full stop, a comma or an operator")?;
        self.remarks.extend(swallowed);
        if let Some((offset, leniency)) = sentence.leniency.take() {
            self.remarks.push(remark_on(leniency, self.at(offset)));
        }
        match parser.terms.parts(term) {
            Some((Symbol::NECK | Symbol::QUESTION, &[goal])) => {
                return Ok(Some(Statement::Directive(goal, sentence.offset..parser.read_up_to)));
            }
            Some((name, [])) if parser.terms.name(name) == "end_of_file" => {
                return Ok(Some(Statement::EndOfFile(sentence.offset)));
            }
            Some((Symbol::NECK | Symbol::AND | Symbol::OR, _)) => {}
            // A fact has no goals to point at, and a file may have very many facts.
            _ => sentence.places = VecDeque::new(),
        }
        Ok(Some(Statement::Clause(term, sentence)))
    }

    /// A warning if the rule that was read from `start` on seems to have run into the next clause.
    fn swallowed_clause(&self, start: usize, parser: &mut Parser) -> Result<Option<Diagnostic>, Mistake> {
        let rule = &self.text[start..parser.read_up_to];
        let meets_a_neck = self.text[parser.peek()?.offset..].starts_with(":-");
        let Some(Mistake { offset, message }) = overrun(rule, start, meets_a_neck) else { return Ok(None) };
        if meets_a_neck {
            return Err(Mistake::new(offset, format!("{message}; {ADVICE}")));
        }
        // Prolog reads a swallowed fact as a goal, and layout is too little to read it otherwise.
        Ok(Some(Diagnostic::warning(Code::SwallowedClause, self.at(offset), message).advise(ADVICE)))
    }

    pub fn at(&self, offset: usize) -> Span {
        Span::new(self.source, offset..offset)
    }
}

fn remark_on(leniency: Leniency, span: Span) -> Diagnostic {
    let (code, cause, advice) = match leniency {
        Leniency::PrefixNot => (
            Code::PrefixNot,
            "has no prefix operator `not`".to_owned(),
            "write not(Goal), with no space before the bracket, or \\+ Goal".to_owned(),
        ),
        Leniency::OperatorAsAtom(name) => (
            Code::OperatorClash,
            format!("takes `{name}` for a prefix operator here"),
            format!("write ({name}) in brackets, or choose another name"),
        ),
        Leniency::PriorityClash(name) => (
            Code::OperatorClash,
            format!("finds the priority of `{name}` too high for this place"),
            format!("put `{name}` and its operand in brackets"),
        ),
    };
    let message = format!("SWI-Prolog {cause}, and drops this clause as a syntax error");
    Diagnostic::warning(code, span, message).advise(advice)
}

//! Tokens to terms, by operator precedence.
//!
//! Lists, conjunctions, disjunctions and `do` terms are read in loops. All other nesting is limited.

use std::collections::VecDeque;

use super::Mistake;
use super::lexer::{Kind, Lexer, Token};
use crate::hash::Map;
use crate::limits::{NESTING, NESTING_TOO_DEEP, PLAN_STEPS, PLAN_TOO_LONG};
use crate::logic::operators::{self, CLAUSE, Operator};
use crate::logic::{Arguments, Functor, Node, Symbol, Term, Terms, deeper};

pub struct Parser<'a> {
    pub terms: &'a mut Terms,
    lexer: Lexer<'a>,
    /// The next token, once something has looked at it.
    ahead: Option<Token<'a>>,
    /// Where the latest token ended, and whether it was a full stop.
    pub read_up_to: usize,
    at_full_stop: bool,
    is_in_argument: bool,
    depth: usize,
    sentence: Sentence,
    numbers: Map<&'a str, usize>,
}

/// What is known of a clause beside its term.
#[derive(Default)]
pub struct Sentence {
    pub offset: usize,
    pub variables: Vec<Box<str>>,
    /// Where the first subterms start, in the order they were completed.
    pub places: VecDeque<(Term, usize)>,
    /// Where `not` first stands as an operator, which it is not in SWI-Prolog.
    pub prefix_not: Option<usize>,
}

/// Places are kept to point at goals. A sentence with more terms than this is mostly data.
const MOST_PLACES: usize = 10_000;

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, terms: &'a mut Terms) -> Self {
        let (sentence, numbers) = Default::default();
        let lexer = Lexer::new(text);
        Self {
            terms,
            lexer,
            ahead: None,
            read_up_to: 0,
            at_full_stop: false,
            is_in_argument: false,
            depth: 0,
            sentence,
            numbers,
        }
    }

    /// The next term of at most this priority, with variables of its own. None at the end of the text.
    pub fn sentence(&mut self, priority: u32) -> Result<Option<(Term, Sentence)>, Mistake> {
        (self.depth, self.at_full_stop, self.sentence, self.numbers) = Default::default();
        let &Token { ref kind, offset, .. } = self.peek()?;
        if *kind == Kind::End {
            return Ok(None);
        }
        let term = self.term(priority)?;
        Ok(Some((term, Sentence { offset, ..std::mem::take(&mut self.sentence) })))
    }

    /// Moves past the full stop that ends a broken clause.
    pub fn recover(&mut self) {
        while !self.at_full_stop && !self.advance().is_ok_and(|token| token.kind == Kind::End) {}
    }

    pub fn peek(&mut self) -> Result<&Token<'a>, Mistake> {
        let token = self.ahead.take().map_or_else(|| self.lexer.next_token(), Ok)?;
        Ok(self.ahead.insert(token))
    }

    pub fn advance(&mut self) -> Result<Token<'a>, Mistake> {
        let token = self.ahead.take().map_or_else(|| self.lexer.next_token(), Ok)?;
        (self.read_up_to, self.at_full_stop) = (token.end, token.kind == Kind::FullStop);
        Ok(token)
    }

    pub fn eat(&mut self, kind: &Kind) -> Result<bool, Mistake> {
        Ok(self.peek()?.kind == *kind && self.advance().is_ok())
    }

    /// `expected` describes what may come here.
    pub fn expect(&mut self, kind: &Kind, expected: &str) -> Result<(), Mistake> {
        if self.eat(kind)? {
            return Ok(());
        }
        let after_previous = self.read_up_to;
        let Token { kind: found, offset, .. } = self.peek()?;
        let offset = if *kind == Kind::FullStop || *found == Kind::End { after_previous } else { *offset };
        Err(Mistake::new(offset, format!("expected {expected}, found {found}")))
    }

    /// As in SWI-Prolog, an argument may have any operator but the comma: `not(p ; q)`.
    fn enclosed(&mut self, is_argument: bool) -> Result<Term, Mistake> {
        let outer = std::mem::replace(&mut self.is_in_argument, is_argument);
        let term = self.term(CLAUSE);
        self.is_in_argument = outer;
        term
    }

    fn term(&mut self, most: u32) -> Result<Term, Mistake> {
        let (outer_depth, offset) = (self.depth, self.peek()?.offset);
        self.nest(offset)?;
        let (mut term, mut priority) = deeper(|| self.operand(most))?;
        loop {
            if self.sentence.places.len() < MOST_PLACES {
                self.sentence.places.push_back((term, offset));
            }
            match self.peek_infix()? {
                Some((name, operator)) if operator.priority <= most && priority <= operator.left => {
                    // Each turn puts the term so far one level further down.
                    if priority == operator.priority {
                        self.nest(offset)?;
                    }
                    (term, priority) = (self.infix_run(term, name, operator)?, operator.priority);
                }
                _ => break,
            }
        }
        self.depth = outer_depth;
        Ok(term)
    }

    fn nest(&mut self, offset: usize) -> Result<(), Mistake> {
        self.depth += 1;
        // A clause and its innermost atom are terms too, though nobody counts them as nesting.
        if self.depth > NESTING + 2 { Err(Mistake::new(offset, NESTING_TOO_DEEP)) } else { Ok(()) }
    }

    fn peek_infix(&mut self) -> Result<Option<(Symbol, Operator)>, Mistake> {
        self.peek()?;
        let name = match self.ahead.as_ref().map(|token| &token.kind) {
            Some(Kind::Name(name) | Kind::Functor(name)) => name,
            _ if self.is_in_argument => return Ok(None),
            Some(Kind::Punctuation(',')) => ",",
            Some(Kind::Punctuation('|')) => ";",
            _ => return Ok(None),
        };
        Ok(operators::infix(name).map(|operator| (self.terms.symbol(name), operator)))
    }

    /// Reads `op b` after `a`, and for a right-associative operator the whole of `op b op c …`.
    fn infix_run(&mut self, first: Term, name: Symbol, operator: Operator) -> Result<Term, Mistake> {
        let (mut links, mut last) = (vec![(first, name)], first);
        while let Some(&(_, name)) = links.last() {
            let token = self.advance()?;
            if let Kind::Functor(_) = token.kind {
                // `a -(b)`: the bracket opens the operand.
                self.ahead = Some(Token { kind: Kind::Punctuation('('), offset: token.end - 1, ..token });
            }
            last = self.term(operator.priority - 1)?;
            match self.peek_infix()? {
                Some((next, other)) if other.priority <= operator.right => {
                    // `If -> Then ; Else` nests too, though it is written flat.
                    let is_condition = self.terms.functor(last) == Some(Functor(Symbol::THEN, 2));
                    if next != name || is_condition || !matches!(name, Symbol::AND | Symbol::OR) {
                        self.nest(token.offset)?;
                    }
                    links.push((last, next));
                    check_length(links.len(), token.offset)?;
                }
                _ => break,
            }
        }
        Ok(links
            .into_iter()
            .rev()
            .fold(last, |right, (left, name)| self.terms.compound(name, &[left, right])))
    }

    /// A term up to its first infix operator, with its priority.
    fn operand(&mut self, most: u32) -> Result<(Term, u32), Mistake> {
        let Token { kind, offset, end } = self.advance()?;
        let term = match kind {
            Kind::Integer(value) => self.terms.integer(value),
            Kind::Variable(name) => self.variable(name),
            Kind::Text(text) => {
                let text = self.terms.symbol(&text);
                self.terms.intern(Node::Text(text))
            }
            Kind::Functor(name) => self.compound(&name, offset)?,
            Kind::Name(name) => return self.after_name(&name, end, most),
            Kind::Punctuation('(') => {
                let term = self.enclosed(false)?;
                self.expect(&Kind::Punctuation(')'), "an operator or `)`")?;
                term
            }
            Kind::Punctuation('[') => self.list(offset)?,
            Kind::Punctuation('{') => return Err(Mistake::new(offset, "curly brackets are not supported")),
            other => return Err(Mistake::new(offset, format!("expected a term, found {other}"))),
        };
        Ok((term, 0))
    }

    fn variable(&mut self, name: &'a str) -> Term {
        let fresh = self.sentence.variables.len();
        let number = if name == "_" { fresh } else { *self.numbers.entry(name).or_insert(fresh) };
        if number == fresh {
            self.sentence.variables.push(name.into());
        }
        self.terms.variable(number)
    }

    /// An atom, a negative number, or a prefix operator with its operand.
    fn after_name(&mut self, name: &str, end: usize, most: u32) -> Result<(Term, u32), Mistake> {
        let next = self.peek()?.clone();
        if let (Kind::Integer(value), "-") = (&next.kind, name)
            && next.offset == end
        {
            self.advance()?;
            return Ok((self.terms.integer(-value), 0));
        }
        let has_operand = match &next.kind {
            Kind::Name(next) => operators::infix(next).is_none() || operators::prefix(next).is_some(),
            Kind::Punctuation(c) => "([{".contains(*c),
            Kind::FullStop | Kind::End => false,
            _ => true,
        };
        match operators::prefix(name).filter(|_| has_operand) {
            Some(operator) => {
                if name == "not" {
                    self.sentence.prefix_not.get_or_insert(end - name.len());
                }
                let operand = self.term(operator.right.min(most))?;
                Ok((self.terms.named(name, &[operand]), operator.priority.min(most)))
            }
            None => Ok((self.terms.named(name, &[]), 0)),
        }
    }

    /// The rest of `name(…)`.
    fn compound(&mut self, name: &str, offset: usize) -> Result<Term, Mistake> {
        let symbol = self.terms.symbol(name);
        // The first arguments of the `do(A, ` that are still open around the one being read.
        let mut open: Vec<Term> = Vec::new();
        let mut first = self.enclosed(true)?;
        while matches!(symbol, Symbol::DO | Symbol::RESULT) && self.eat_comma_and_functor(name)? {
            open.push(first);
            if open.len() >= PLAN_STEPS {
                return Err(Mistake::new(offset, PLAN_TOO_LONG));
            }
            first = self.enclosed(true)?;
        }
        let mut term = self.close(symbol, &[first])?;
        while let Some(action) = open.pop() {
            term = self.close(symbol, &[action, term])?;
        }
        Ok(term)
    }

    fn eat_comma_and_functor(&mut self, name: &str) -> Result<bool, Mistake> {
        let follows = self.peek()?.kind == Kind::Punctuation(',')
            && self.lexer.clone().next_token().is_ok_and(|token| token.kind == Kind::Functor(name.into()));
        Ok(follows && self.advance().is_ok() && self.advance().is_ok())
    }

    /// Reads any further arguments and the closing bracket.
    fn close(&mut self, name: Symbol, so_far: &[Term]) -> Result<Term, Mistake> {
        let mut arguments = Arguments::from_slice(so_far);
        while self.eat(&Kind::Punctuation(','))? {
            arguments.push(self.enclosed(true)?);
            check_length(arguments.len(), self.read_up_to)?;
        }
        self.expect(&Kind::Punctuation(')'), "`,` or `)`")?;
        Ok(self.terms.intern(Node::Compound(name, arguments)))
    }

    fn list(&mut self, offset: usize) -> Result<Term, Mistake> {
        let (mut items, mut tail) = (Vec::new(), self.terms.list(&[]));
        if self.eat(&Kind::Punctuation(']'))? {
            return Ok(tail);
        }
        while items.is_empty() || self.eat(&Kind::Punctuation(','))? {
            items.push(self.enclosed(true)?);
            check_length(items.len(), offset)?;
        }
        if self.eat(&Kind::Punctuation('|'))? {
            tail = self.enclosed(true)?;
        }
        self.expect(&Kind::Punctuation(']'), "`,`, `|` or `]`")?;
        Ok(self.terms.chain(Symbol::CONS, &items, tail))
    }
}

/// No sequence has a reason to be longer than the longest plan.
fn check_length(length: usize, offset: usize) -> Result<(), Mistake> {
    match length {
        ..=PLAN_STEPS => Ok(()),
        _ => Err(Mistake::new(offset, "this sequence is longer than the limit of 2,000,000 items")),
    }
}

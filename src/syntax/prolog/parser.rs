//! Tokens to terms, by operator precedence.
//!
//! Lists, conjunctions, disjunctions, Golog's sequences and `do` terms are read in loops. All other nesting is limited.

use std::collections::VecDeque;
use std::ops::Range;

use super::Mistake;
use super::lexer::{Lexer, Token, TokenKind};
use crate::hash::Map;
use crate::limits::{NESTING, NESTING_TOO_DEEP, PLAN_STEPS, PLAN_TOO_LONG};
use crate::logic::operators::{CLAUSE, Operator, Roles, is_symbolic};
use crate::logic::{Arguments, Functor, Node, Symbol, Term, Terms, with_stack};

/// Reads Prolog terms by operator precedence.
pub struct Parser<'a> {
    pub terms: &'a mut Terms,
    pub double_quotes: DoubleQuotes,
    lexer: Lexer<'a>,
    /// The next token, once something has looked at it.
    ahead: Option<Token<'a>>,
    /// Where the latest token ended, and whether it was a full stop.
    pub read_up_to: usize,
    at_full_stop: bool,
    enclosure: Enclosure,
    depth: usize,
    sentence: Sentence,
    numbers: Map<&'a str, usize>,
}

/// Makes the term that a text in double quotes stands for, as the flag of that name says.
pub type DoubleQuotes = fn(&mut Terms, &str) -> Term;

/// What the present term stands in, which tells whether a comma or a bar ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Enclosure {
    Brackets,
    Arguments,
    List,
}

/// Text whose meaning is plain, though it is a syntax error in SWI-Prolog.
pub enum Leniency {
    /// `not Goal`.
    PrefixNot,
    /// `X = table, …`: a prefix operator as an atom, before an operator that binds more tightly.
    OperatorAsAtom(String),
    /// `X = \+ a`: a prefix operator that binds more loosely than its place allows.
    PriorityClash(String),
}

/// What is known of a clause beside its term.
#[derive(Default)]
pub struct Sentence {
    pub offset: usize,
    pub end: usize,
    pub variables: Vec<Box<str>>,
    /// The bytes that the first subterms take, in the order they were completed.
    pub places: VecDeque<(Term, Range<usize>)>,
    /// The first place at which SWI-Prolog would give up.
    pub leniency: Option<(usize, Leniency)>,
}

/// Places are kept to point at goals. A sentence with more terms than this is mostly data.
const MOST_PLACES: usize = 10_000;

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, terms: &'a mut Terms) -> Self {
        Self::starting_at(text, 0, terms)
    }

    pub fn starting_at(text: &'a str, offset: usize, terms: &'a mut Terms) -> Self {
        let mut lexer = Lexer::starting_at(text, offset);
        lexer.has_hyphenated_names = terms.has_hyphenated_names;
        Self {
            terms,
            double_quotes: Terms::string,
            lexer,
            ahead: None,
            read_up_to: offset,
            at_full_stop: false,
            enclosure: Enclosure::Brackets,
            depth: 0,
            sentence: Sentence::default(),
            numbers: Map::default(),
        }
    }

    /// The next term of at most this priority, with variables of its own. None at the end of the text.
    pub fn sentence(&mut self, priority: u32) -> Result<Option<(Term, Sentence)>, Mistake> {
        self.depth = 0;
        self.at_full_stop = false;
        self.sentence = Sentence::default();
        self.numbers = Map::default();
        let &Token { ref kind, offset, .. } = self.peek()?;
        if *kind == TokenKind::End {
            return Ok(None);
        }
        let term = self.term(priority)?;
        Ok(Some((term, Sentence { offset, end: self.read_up_to, ..std::mem::take(&mut self.sentence) })))
    }

    /// Moves past the full stop that ends a broken clause.
    pub fn recover(&mut self) {
        while !self.at_full_stop && !self.advance().is_ok_and(|token| token.kind == TokenKind::End) {}
    }

    pub fn peek(&mut self) -> Result<&Token<'a>, Mistake> {
        let token = self.ahead.take().map_or_else(|| self.lexer.next_token(), Ok)?;
        Ok(self.ahead.insert(token))
    }

    pub fn advance(&mut self) -> Result<Token<'a>, Mistake> {
        let token = self.ahead.take().map_or_else(|| self.lexer.next_token(), Ok)?;
        self.read_up_to = token.end;
        self.at_full_stop = token.kind == TokenKind::FullStop;
        Ok(token)
    }

    pub fn eat(&mut self, kind: &TokenKind) -> Result<bool, Mistake> {
        Ok(self.peek()?.kind == *kind && self.advance().is_ok())
    }

    /// `expected` describes what may come here.
    pub fn expect(&mut self, kind: &TokenKind, expected: &str) -> Result<(), Mistake> {
        if self.eat(kind)? {
            return Ok(());
        }
        let after_previous = self.read_up_to;
        let Token { kind: found, offset, .. } = self.peek()?;
        let offset =
            if *kind == TokenKind::FullStop || *found == TokenKind::End { after_previous } else { *offset };
        let found = found.clone();
        let cause = match &found {
            TokenKind::Name(name)
                if name.chars().all(is_symbolic) && !self.terms.operators.roles(name).is_operator() =>
            {
                ", which is no operator; if it is meant as one, first consult a file that declares it with op/3"
            }
            TokenKind::FullStop if *kind == TokenKind::Punctuation(')') => {
                "; a bracket before it is not closed"
            }
            _ => "",
        };
        Err(Mistake::new(offset, format!("expected {expected}, found {found}{cause}")))
    }

    /// As in SWI-Prolog, an argument may have any operator but the comma: `not(p ; q)`.
    fn enclosed(&mut self, enclosure: Enclosure) -> Result<Term, Mistake> {
        let outer = std::mem::replace(&mut self.enclosure, enclosure);
        let term = self.term(CLAUSE);
        self.enclosure = outer;
        term
    }

    fn term(&mut self, most: u32) -> Result<Term, Mistake> {
        self.term_before(None, u32::MAX, most)
    }

    /// A term of at most this priority, as the right operand of an operator of priority `outer`.
    /// It also ends at the operator `stop`, and at one that can take that whole outer term as its left operand.
    fn term_before(&mut self, stop: Option<Symbol>, outer: u32, most: u32) -> Result<Term, Mistake> {
        let outer_depth = self.depth;
        let offset = self.peek()?.offset;
        self.nest(offset)?;
        let (mut term, mut priority) = with_stack(|| self.operand(most))?;
        loop {
            if self.sentence.places.len() < MOST_PLACES {
                self.sentence.places.push_back((term, offset..self.read_up_to));
            }
            let Some((name, roles)) = self.peek_operator()?.filter(|next| Some(next.0) != stop) else {
                break;
            };
            let fits =
                |operator: &Operator| operator.priority <= most && (priority..outer).contains(&operator.left);
            let postfix = roles.postfix.filter(fits);
            let infix = roles.infix.filter(fits).filter(|_| postfix.is_none() || self.has_right_operand());
            let Some(operator) = infix.or(postfix) else { break };
            // Each turn puts the term so far one level further down.
            if priority == operator.priority {
                self.nest(offset)?;
            }
            priority = operator.priority;
            term = match infix {
                Some(operator) => self.infix_run(term, name, operator)?,
                None => {
                    self.take_operator()?;
                    self.terms.compound(name, &[term])
                }
            };
        }
        self.depth = outer_depth;
        Ok(term)
    }

    fn nest(&mut self, offset: usize) -> Result<(), Mistake> {
        self.depth += 1;
        // A clause and its innermost atom are terms too, though nobody counts them as nesting.
        if self.depth > NESTING + 2 { Err(Mistake::new(offset, NESTING_TOO_DEEP)) } else { Ok(()) }
    }

    /// The next token, if it can be an operator after an operand.
    fn peek_operator(&mut self) -> Result<Option<(Symbol, Roles)>, Mistake> {
        self.peek()?;
        let name = match self.ahead.as_ref().map(|token| &token.kind) {
            Some(TokenKind::Name(name) | TokenKind::Functor(name)) => name,
            Some(TokenKind::Punctuation(',')) if self.enclosure == Enclosure::Brackets => ",",
            Some(TokenKind::Punctuation('|')) if self.enclosure != Enclosure::List => "|",
            _ => return Ok(None),
        };
        let roles = self.terms.operators.roles(name);
        Ok(roles.infix.or(roles.postfix).map(|_| (self.terms.symbol(name), roles)))
    }

    /// Whether a term starts after the operator that is ahead.
    fn has_right_operand(&self) -> bool {
        matches!(self.ahead, Some(Token { kind: TokenKind::Functor(_), .. }))
            || self.lexer.clone().next_token().is_ok_and(|token| self.starts_term(&token.kind))
    }

    fn starts_term(&self, kind: &TokenKind) -> bool {
        match kind {
            TokenKind::Name(name) => {
                let roles = self.terms.operators.roles(name);
                roles.prefix.is_some() || !roles.is_operator()
            }
            TokenKind::Punctuation(c) => "([{".contains(*c),
            TokenKind::FullStop | TokenKind::End => false,
            _ => true,
        }
    }

    /// Moves past an operator, and tells where it stood.
    fn take_operator(&mut self) -> Result<usize, Mistake> {
        let token = self.advance()?;
        if let TokenKind::Functor(_) = token.kind {
            // `a -(b)`: the bracket opens the operand.
            self.ahead = Some(Token { kind: TokenKind::Punctuation('('), offset: token.end - 1, ..token });
        }
        Ok(token.offset)
    }

    /// Reads `op b` after `a`, and for a right-associative operator the whole of `op b op c …`.
    fn infix_run(&mut self, first: Term, name: Symbol, operator: Operator) -> Result<Term, Mistake> {
        let repeated = (operator.right == operator.priority).then_some(name);
        let mut operands = vec![first];
        loop {
            let offset = self.take_operator()?;
            let last = self.term_before(repeated, operator.priority, operator.right)?;
            if self.peek_operator()?.is_none_or(|next| Some(next.0) != repeated) {
                return Ok(self.terms.chain(name, &operands, last));
            }
            // `If -> Then ; Else` nests too, though it is written flat.
            let is_condition =
                matches!(self.terms.functor(last), Some(Functor(Symbol::THEN | Symbol::SOFT_THEN, 2)));
            if is_condition || !matches!(name, Symbol::AND | Symbol::OR | Symbol::COLON) {
                self.nest(offset)?;
            }
            operands.push(last);
            check_length(operands.len(), offset)?;
        }
    }

    /// A term up to its first infix operator, with its priority.
    fn operand(&mut self, most: u32) -> Result<(Term, u32), Mistake> {
        let Token { kind, offset, end } = self.advance()?;
        let term = match kind {
            TokenKind::Integer(value) => self.terms.integer(value),
            TokenKind::Float(value) => self.terms.float(value),
            TokenKind::Variable(name) if self.lexer.is_followed_by_a_bracket(end) => {
                let message = format!(
                    "`{name:.40}` is a variable, so it takes no arguments; start a name with a lower-case letter"
                );
                return Err(Mistake::new(offset, message));
            }
            TokenKind::Variable(name) => self.variable(name),
            TokenKind::Text(text) => (self.double_quotes)(self.terms, &text),
            TokenKind::Codes(text) => self.terms.codes(&text),
            TokenKind::Functor(name) => self.compound(&name, offset)?,
            TokenKind::Quoted(name) => self.terms.named(&name, &[]),
            TokenKind::Name(name) => return self.after_name(&name, end, most),
            TokenKind::Punctuation('(') => {
                let term = self.enclosed(Enclosure::Brackets)?;
                self.expect(&TokenKind::Punctuation(')'), "an operator or `)`")?;
                term
            }
            TokenKind::Punctuation('[') => self.list(offset)?,
            TokenKind::Punctuation('{') => self.curly_term()?,
            other => return Err(Mistake::new(offset, format!("expected a term, found {other}"))),
        };
        Ok((term, 0))
    }

    fn curly_term(&mut self) -> Result<Term, Mistake> {
        if self.eat(&TokenKind::Punctuation('}'))? {
            return Ok(self.terms.compound(Symbol::CURLY, &[]));
        }
        let inner = self.enclosed(Enclosure::Brackets)?;
        self.expect(&TokenKind::Punctuation('}'), "an operator or `}`")?;
        Ok(self.terms.compound(Symbol::CURLY, &[inner]))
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
        let negative = match next.kind {
            _ if name != "-" || next.offset != end => None,
            TokenKind::Integer(value) => Some(self.terms.integer(-value)),
            TokenKind::Float(value) => Some(self.terms.float(-value)),
            _ => None,
        };
        if let Some(number) = negative {
            self.advance()?;
            return Ok((number, 0));
        }
        let offset = end - name.len();
        let Some(operator) = self.terms.operators.roles(name).prefix else {
            return Ok((self.terms.named(name, &[]), 0));
        };
        let is_our_not = name == "not" && !self.terms.operators.is_declared(name);
        let follower =
            self.peek_operator()?.map(|next| next.1).filter(|_| !matches!(next.kind, TokenKind::Functor(_)));
        // In `X = table - 1`, the second operator could start an operand, but only an atom makes sense before it.
        let is_misplaced = follower.is_some_and(|roles| {
            is_our_not
                || operator.priority > most
                || roles.prefix.is_some_and(|it| it.priority > operator.right)
        });
        if is_misplaced || !self.starts_term(&next.kind) {
            let is_refused = follower.is_some_and(|roles| {
                roles.prefix.is_some()
                    || roles.infix.or(roles.postfix).is_some_and(|it| operator.priority > it.left)
            });
            if is_refused && !is_our_not {
                self.sentence.leniency.get_or_insert((offset, Leniency::OperatorAsAtom(name.into())));
            }
            return Ok((self.terms.named(name, &[]), 0));
        }
        if is_our_not {
            self.sentence.leniency.get_or_insert((offset, Leniency::PrefixNot));
        } else if operator.priority > most {
            self.sentence.leniency.get_or_insert((offset, Leniency::PriorityClash(name.into())));
        }
        let operand = self.term_before(None, operator.priority, operator.right.min(most))?;
        Ok((self.terms.named(name, &[operand]), operator.priority.min(most)))
    }

    /// The rest of `name(…)`.
    fn compound(&mut self, name: &str, offset: usize) -> Result<Term, Mistake> {
        if self.eat(&TokenKind::Punctuation(')'))? {
            // `f()` is a term apart from `f`, so it is kept as an atom with the brackets in its name.
            return Ok(self.terms.named(&format!("{name}()"), &[]));
        }
        let symbol = self.terms.symbol(name);
        // The first arguments of the `do(A, ` that are still open around the one being read.
        let mut open: Vec<Term> = Vec::new();
        let mut first = self.enclosed(Enclosure::Arguments)?;
        while matches!(symbol, Symbol::DO | Symbol::RESULT) && self.eat_comma_and_functor(name)? {
            open.push(first);
            if open.len() >= PLAN_STEPS {
                return Err(Mistake::new(offset, PLAN_TOO_LONG));
            }
            first = self.enclosed(Enclosure::Arguments)?;
        }
        let mut term = self.close(symbol, &[first])?;
        while let Some(action) = open.pop() {
            term = self.close(symbol, &[action, term])?;
        }
        Ok(term)
    }

    fn eat_comma_and_functor(&mut self, name: &str) -> Result<bool, Mistake> {
        let is_functor = |token: Token| token.kind == TokenKind::Functor(name.into());
        let follows = self.peek()?.kind == TokenKind::Punctuation(',')
            && self.lexer.clone().next_token().is_ok_and(is_functor);
        Ok(follows && self.advance().is_ok() && self.advance().is_ok())
    }

    /// Reads any further arguments and the closing bracket.
    fn close(&mut self, name: Symbol, so_far: &[Term]) -> Result<Term, Mistake> {
        let mut arguments = Arguments::from_slice(so_far);
        while self.eat(&TokenKind::Punctuation(','))? {
            arguments.push(self.enclosed(Enclosure::Arguments)?);
            check_length(arguments.len(), self.read_up_to)?;
        }
        self.expect(&TokenKind::Punctuation(')'), "`,` or `)`")?;
        Ok(self.terms.intern(Node::Compound(name, arguments)))
    }

    fn list(&mut self, offset: usize) -> Result<Term, Mistake> {
        let mut items = Vec::new();
        let mut tail = self.terms.list(&[]);
        if self.eat(&TokenKind::Punctuation(']'))? {
            return Ok(tail);
        }
        while items.is_empty() || self.eat(&TokenKind::Punctuation(','))? {
            items.push(self.enclosed(Enclosure::List)?);
            check_length(items.len(), offset)?;
        }
        if self.eat(&TokenKind::Punctuation('|'))? {
            tail = self.enclosed(Enclosure::List)?;
        }
        self.expect(&TokenKind::Punctuation(']'), "`,`, `|` or `]`")?;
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

//! Terms to clauses: Prolog's control constructs become formulas.

use std::sync::Arc;

use super::parser::Sentence;
use super::{Mistake, remark};
use crate::kb::Remark;
use crate::logic::{Clause, Formula, Span, Symbol, Term, Terms, deeper};

pub struct Translator<'a> {
    terms: &'a mut Terms,
    sentence: Sentence,
    variables: Arc<[Box<str>]>,
    source: u32,
}

impl<'a> Translator<'a> {
    pub fn new(terms: &'a mut Terms, mut sentence: Sentence, source: u32) -> Self {
        Self { terms, variables: std::mem::take(&mut sentence.variables).into(), sentence, source }
    }

    /// One clause, unless commas join several. What was only guessed at is added to `remarks`.
    pub fn clauses(mut self, term: Term, remarks: &mut Vec<Remark>) -> Result<Vec<Clause>, Mistake> {
        let (head, body) = match self.terms.parts(term) {
            Some((Symbol::NECK, &[head, body])) => (head, Some(body)),
            _ => (term, None),
        };
        let (facts, last) = self.terms.unchain(Symbol::AND, head);
        if !facts.is_empty() {
            let (message, cure) = ("facts are joined by a comma", "end each with a full stop");
            remarks.push(remark("joined-facts", true, self.at(self.sentence.offset), message, cure));
        }
        if let Some(offset) = self.sentence.prefix_not {
            let message = "SWI-Prolog has no prefix operator `not`, and drops this clause as a syntax error";
            let cure = "write not(Goal), with no space before the bracket, or \\+ Goal";
            remarks.push(remark("prefix-not", false, self.at(offset), message, cure));
        }
        let parts = facts.into_iter().map(|fact| (fact, None)).chain([(last, body)]);
        parts.map(|(head, body)| self.clause(head, body, remarks)).collect()
    }

    fn clause(
        &mut self,
        head: Term,
        body: Option<Term>,
        remarks: &mut Vec<Remark>,
    ) -> Result<Clause, Mistake> {
        if let Some((head, condition)) = self.implication(head).filter(|_| body.is_none()) {
            let span = self.span_of(head);
            let message = "a disjunction is no clause, and Prolog cannot load it";
            let cure = "write `A ; \\+ B` as the rule `A :- B.`, which is how it is read here";
            remarks.push(remark("disjunctive-clause", true, span, message, cure));
            return Ok(Clause { span: Some(span), ..self.rule(head, Some(condition))? });
        }
        let refusal = match self.terms.parts(head) {
            Some((Symbol::OR, [_, _])) => "a disjunction is no clause; write a rule, `Head :- Body.`",
            Some((Symbol::NOT | Symbol::NOT_WORD, [_])) => "a negation is no clause; leave out what is false",
            Some((name, [_, _])) if matches!(self.terms.name(name), "-->" | "=>" | "->") => {
                "rules with an arrow are not supported; write `Head :- Body.`"
            }
            _ => {
                let span = Some(self.span_of(head));
                return Ok(Clause { span, ..self.rule(head, body)? });
            }
        };
        Err(Mistake::new(self.sentence.offset, refusal))
    }

    /// The `A` and `B` of `A ; \+ B`.
    fn implication(&self, term: Term) -> Option<(Term, Term)> {
        let (Symbol::OR, &[left, right]) = self.terms.parts(term)? else { return None };
        let negated = |term: Term| match self.terms.parts(term)? {
            (Symbol::NOT | Symbol::NOT_WORD, &[goal]) => Some(goal),
            _ => None,
        };
        match (negated(left), negated(right)) {
            (None, Some(condition)) => Some((left, condition)),
            (Some(condition), None) => Some((right, condition)),
            _ => None,
        }
    }

    pub fn rule(&mut self, head: Term, body: Option<Term>) -> Result<Clause, Mistake> {
        let body = body.map(|body| self.formula(body)).transpose()?;
        let variables = self.variables.clone();
        let clause = match body {
            Some(body) => Clause::rule(head, body, variables, self.terms),
            None => Clause { variables, ..Clause::fact(head) },
        };
        Ok(Clause { span: Some(self.at(self.sentence.offset)), ..clause })
    }

    fn formula(&mut self, term: Term) -> Result<Formula, Mistake> {
        let Some((name, arguments)) = self.terms.parts(term) else {
            let what = if self.terms.is_variable(term) { "a variable" } else { "a number or a string" };
            return Err(Mistake::new(self.span_of(term).offset as usize, format!("{what} cannot be a goal")));
        };
        let arguments = arguments.to_vec();
        deeper(|| {
            Ok(match (name, &arguments[..]) {
                (Symbol::AND, [_, _]) => self.conjunction(term)?,
                (Symbol::OR | Symbol::THEN, [_, _]) => self.disjunction(term)?,
                (Symbol::NOT | Symbol::NOT_WORD, &[goal]) => self.formula(goal)?.negated(),
                (Symbol::DIFFERS, [_, _]) => {
                    Formula::Atom(self.terms.compound(Symbol::EQUALS, &arguments), self.span_of(term))
                        .negated()
                }
                (Symbol::FORALL, &[condition, consequence]) => {
                    let mut counterexample = self.formula(condition)?.conjuncts().to_vec();
                    counterexample.push(self.formula(consequence)?.negated());
                    Formula::And(counterexample).negated()
                }
                (Symbol::FINDALL, &[_, goal, _]) => {
                    Formula::FindAll(term, Box::new(self.formula(goal)?), Vec::new())
                }
                (Symbol::ONCE, &[goal]) => {
                    Formula::conditional(self.formula(goal)?, Formula::TRUE, Formula::FALSE)
                }
                (Symbol::CUT, []) => Formula::Cut,
                (Symbol::TRUE, []) => Formula::TRUE,
                (Symbol::FAIL | Symbol::FALSE, []) => Formula::FALSE,
                _ => Formula::Atom(term, self.span_of(term)),
            })
        })
    }

    fn conjunction(&mut self, term: Term) -> Result<Formula, Mistake> {
        let (goals, last) = self.terms.unchain(Symbol::AND, term);
        let mut conjuncts = Vec::new();
        for goal in goals.into_iter().chain([last]) {
            match self.formula(goal)? {
                Formula::And(parts) => conjuncts.extend(parts),
                other => conjuncts.push(other),
            }
        }
        Ok(Formula::And(conjuncts))
    }

    /// `A ; B -> C ; D`: a branch with a condition takes the later ones as its else.
    fn disjunction(&mut self, term: Term) -> Result<Formula, Mistake> {
        let (goals, last) = self.terms.unchain(Symbol::OR, term);
        let mut branches = Vec::new();
        for goal in goals.into_iter().chain([last]) {
            branches.push(match self.terms.parts(goal) {
                Some((Symbol::THEN, &[condition, then])) => {
                    (Some(self.formula(condition)?), self.formula(then)?)
                }
                _ => (None, self.formula(goal)?),
            });
        }
        let joined = |mut reversed: Vec<Formula>| {
            reversed.reverse();
            if reversed.len() == 1 { reversed.remove(0) } else { Formula::Or(reversed) }
        };
        let mut later = Vec::new();
        for (condition, branch) in branches.into_iter().rev() {
            match condition {
                Some(condition) => later = vec![Formula::conditional(condition, branch, joined(later))],
                None => later.push(branch),
            }
        }
        Ok(joined(later))
    }

    /// Goals are translated from left to right, as they were read, so each search goes on from the last.
    fn span_of(&mut self, term: Term) -> Span {
        let places = &mut self.sentence.places;
        let place = std::iter::from_fn(|| places.pop_front()).find(|place| place.0 == term);
        self.at(place.map_or(self.sentence.offset, |place| place.1))
    }

    fn at(&self, offset: usize) -> Span {
        Span { source: self.source, offset: offset as u32 }
    }
}

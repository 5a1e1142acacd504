//! Terms to clauses: Prolog's control constructs become formulas.

use super::Mistake;
use super::parser::Sentence;
use crate::logic::{Clause, Formula, Span, Symbol, Term, Terms, deeper};

pub struct Translator<'a> {
    pub terms: &'a mut Terms,
    pub sentence: Sentence,
    pub source: u32,
}

impl Translator<'_> {
    pub fn clause(mut self, term: Term) -> Result<Clause, Mistake> {
        let (head, body) = match self.terms.parts(term) {
            Some((Symbol::NECK, &[head, body])) => (head, Some(body)),
            _ => (term, None),
        };
        let refusal = match self.terms.parts(head) {
            Some((Symbol::AND, [_, _])) => Some("facts are joined by a comma; end each with a full stop"),
            Some((Symbol::OR, [_, _])) => Some("a disjunction is no clause; write a rule, `Head :- Body.`"),
            Some((Symbol::NOT | Symbol::NOT_WORD, [_])) => {
                Some("a negation is no clause; leave out what is false")
            }
            Some((name, [_, _])) if matches!(self.terms.name(name), "-->" | "=>" | "->") => {
                Some("rules with an arrow are not supported; write `Head :- Body.`")
            }
            _ => None,
        };
        if let Some(message) = refusal {
            return Err(Mistake::new(self.sentence.offset, message));
        }
        self.span_of(head);
        self.rule(head, body)
    }

    pub fn rule(mut self, head: Term, body: Option<Term>) -> Result<Clause, Mistake> {
        let body = body.map(|body| self.formula(body)).transpose()?;
        let variables = self.sentence.variables.into();
        let clause = match body {
            Some(body) => Clause::rule(head, body, variables, self.terms),
            None => Clause { variables, ..Clause::fact(head) },
        };
        Ok(Clause { span: Some(Span { source: self.source, offset: self.sentence.offset as u32 }), ..clause })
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
        Span { source: self.source, offset: place.map_or(self.sentence.offset, |place| place.1) as u32 }
    }
}

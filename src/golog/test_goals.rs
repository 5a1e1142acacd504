//! A program's test as a goal about a situation. Negations are moved inwards as far as the atoms and `some`, where they
//! become negation as failure.

use super::syntax::{Connective, with_value};
use crate::diagnostic::Span;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, with_stack};
use crate::theory::{Predicate, Theory};

/// Puts a question together from tests and other goals, all about one situation.
pub struct QuestionWriter<'t> {
    pub theory: &'t mut Theory,
    situation: Term,
    /// How many variables are in use.
    variables: usize,
}

impl<'t> QuestionWriter<'t> {
    pub fn new(theory: &'t mut Theory, situation: Term, variables: usize) -> Self {
        Self { theory, situation, variables }
    }

    pub fn fresh_variable(&mut self) -> Term {
        self.variables += 1;
        self.theory.terms.variable(self.variables - 1)
    }

    /// Its goals run from left to right, as they do in Prolog.
    pub fn question(self, answer: Term, body: Formula) -> Clause {
        let names = vec!["_".into(); self.variables].into();
        Clause { ordered: true, ..Clause::rule(answer, body, names, &self.theory.terms) }
    }

    pub fn goal(&mut self, name: Symbol, arguments: &[Term]) -> Formula {
        Formula::Atom(self.theory.terms.compound(name, arguments), Span::LIBRARY)
    }

    /// The goal for a formula, or else for its negation.
    pub fn test(&mut self, formula: Term, is_positive: bool) -> Formula {
        let junction = |parts: [Formula; 2], is_conjunction: bool| match is_conjunction == is_positive {
            true => Formula::And(parts.into()),
            false => Formula::Or(parts.into()),
        };
        let signed = |goal: Formula, is_positive: bool| if is_positive { goal } else { goal.negated() };
        with_stack(|| match Connective::of(formula, &self.theory.terms) {
            Connective::And(left, right) => {
                junction([left, right].map(|it| self.test(it, is_positive)), true)
            }
            Connective::Or(left, right) => {
                junction([left, right].map(|it| self.test(it, is_positive)), false)
            }
            Connective::Implies(premise, conclusion) => {
                junction([self.test(premise, !is_positive), self.test(conclusion, is_positive)], false)
            }
            Connective::Equivalent(left, right) => {
                let both_ways =
                    [[left, right], [right, left]].map(|sides| self.theory.terms.named("=>", &sides));
                junction(both_ways.map(|it| self.test(it, is_positive)), true)
            }
            Connective::Not(inner) => self.test(inner, !is_positive),
            Connective::Some(name, inner) => signed(self.witness(name, inner, true), is_positive),
            Connective::All(name, inner) => signed(self.witness(name, inner, false), !is_positive),
            Connective::Atom => signed(self.atom(formula), is_positive),
        })
    }

    fn witness(&mut self, name: Term, formula: Term, is_positive: bool) -> Formula {
        let variable = self.fresh_variable();
        let formula = with_value(formula, name, variable, &mut self.theory.terms);
        self.test(formula, is_positive)
    }

    /// The theory may say how the atom gets its situation. If it does not, the atom's predicate decides.
    fn atom(&mut self, atom: Term) -> Formula {
        let terms = &mut self.theory.terms;
        let now = terms.compound(Symbol::NOW, &[]);
        let atom = with_value(atom, now, self.situation, terms);
        let plain = match lacks_its_situation(atom, self.theory) {
            true => self.theory.terms.extended(atom, self.situation),
            false => atom,
        };
        let mut goal = self.goal(Symbol::CALL, &[plain]);
        for Functor(name, _) in restorers(atom, self.theory) {
            let [restored, any] = [(); 2].map(|()| self.fresh_variable());
            let restores = self.goal(name, &[atom, self.situation, restored]);
            let does_not = self.goal(name, &[atom, self.situation, any]).negated();
            let as_restored = Formula::And(vec![restores, self.goal(Symbol::CALL, &[restored])]);
            goal = Formula::Or(vec![as_restored, Formula::And(vec![does_not, goal])]);
        }
        goal
    }
}

/// The predicates that may say how this atom gets its situation.
pub fn restorers(atom: Term, Theory { terms, rules, .. }: &Theory) -> Vec<Functor> {
    let matches = |clause: &Clause| terms.may_unify(terms.arguments(clause.head)[0], atom);
    Functor::RESTORERS.into_iter().filter(|&functor| rules.clauses(functor).iter().any(matches)).collect()
}

/// Whether the atom's predicate is known only with one more argument, and that can be a situation.
pub fn lacks_its_situation(atom: Term, Theory { terms, rules, .. }: &Theory) -> bool {
    let Some(functor @ Functor(name, arity)) = terms.functor(atom) else { return false };
    let is_written = |predicate: &&Predicate| {
        !predicate.is_library || predicate.clauses().first().is_some_and(|clause| clause.span.is_some())
    };
    let longer = rules.predicate(Functor(name, arity + 1)).filter(is_written);
    let takes_any_last = |clause: &Clause| terms.is_variable(terms.arguments(clause.head)[arity]);
    match longer {
        _ if rules.predicate(functor).filter(is_written).is_some() => false,
        Some(longer) if longer.relation.is_some() => true,
        Some(longer) => !rules.knows(functor) && longer.clauses().iter().any(takes_any_last),
        None => false,
    }
}

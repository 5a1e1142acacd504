//! The names with which a theory builds its situations.

use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::theory::{Theory, is_situation, step_of};

/// `do` or `result`, if a clause is about a situation made with it.
pub fn named_successor(theory: &Theory) -> Option<Symbol> {
    let terms = &theory.terms;
    [Symbol::DO, Symbol::RESULT].into_iter().find(|&successor| {
        let mut clauses = theory.rules.own_predicates().flat_map(|predicate| predicate.clauses());
        clauses.any(|clause| {
            let is_step = |&argument: &Term| is_step(argument, successor, terms);
            terms.arguments(clause.head).iter().any(is_step)
                || equated(clause, terms).iter().any(|(_, value)| is_step(value))
        })
    })
}

/// Whether the term is `successor(A, S)`, where `S` may be a situation.
pub fn is_step(term: Term, successor: Symbol, terms: &Terms) -> bool {
    let (actions, start) = terms.unchain(successor, term);
    !actions.is_empty() && (terms.is_variable(start) || is_situation(start, successor, terms))
}

/// Each variable of the head that the body equates with a term, and that term.
pub fn equated(clause: &Clause, terms: &Terms) -> Vec<(Term, Term)> {
    let mut found = Vec::new();
    for atom in clause.goals() {
        if let Some((Symbol::EQUALS, &[left, right])) = terms.parts(atom) {
            for (variable, value) in [(left, right), (right, left)] {
                if terms.is_variable(variable) && terms.arguments(clause.head).contains(&variable) {
                    found.push((variable, value));
                }
            }
        }
    }
    found
}

/// Whether the clause calls its own predicate with this variable at this position.
pub fn recurses_on(clause: &Clause, position: usize, variable: Term, terms: &Terms) -> bool {
    let is_own_call = |atom: Term| terms.functor(atom) == terms.functor(clause.head);
    let recurses = |atom: Term| is_own_call(atom) && terms.arguments(atom)[position] == variable;
    terms.is_variable(variable) && clause.goals().into_iter().any(recurses)
}

/// The first initial fact and its situation, if the fluents all start from another constant than `s0`.
pub fn other_start(theory: &Theory) -> Option<(&Clause, Term)> {
    let terms = &theory.terms;
    let successor = theory.successor_symbol();
    if successor == Symbol::CONS {
        return None;
    }
    let mut other = None;
    let is_axiom = |clause: &Clause| step_of(clause, successor, terms).is_some();
    for fluent in theory.rules.own_predicates().filter(|predicate| predicate.clauses().iter().any(is_axiom)) {
        for clause in fluent.clauses() {
            let Some(&last) = terms.arguments(clause.head).last() else { continue };
            match terms.functor(last) {
                Some(Functor(Symbol::S0, 0)) => return None,
                Some(Functor(_, 0)) if other.is_none() => other = Some((clause, last)),
                _ => {}
            }
        }
    }
    other
}

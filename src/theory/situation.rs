//! Situation terms. A theory's *successor* is the functor that makes one: `do`, `result`, or a list's.

use crate::logic::{Clause, Functor, Symbol, Term, Terms};

/// The name of the initial situation.
pub fn start_symbol(successor: Symbol) -> Symbol {
    if successor == Symbol::CONS { Symbol::NIL } else { Symbol::S0 }
}

pub fn is_situation(term: Term, successor: Symbol, terms: &Terms) -> bool {
    [Functor(successor, 2), Functor(start_symbol(successor), 0)].map(Some).contains(&terms.functor(term))
}

/// The `S` of a head that ends in `S` or in `do(A, S)`.
pub fn situation_variable(clause: &Clause, terms: &Terms) -> Option<Term> {
    let last = *terms.arguments(clause.head).last()?;
    Some(*terms.arguments(last).last().unwrap_or(&last)).filter(|&innermost| terms.is_variable(innermost))
}

/// The `A` and `S` of a head that ends in `successor(A, S)`.
pub fn step_of(clause: &Clause, successor: Symbol, terms: &Terms) -> Option<[Term; 2]> {
    match terms.parts(*terms.arguments(clause.head).last()?)? {
        (name, &[action, before]) if name == successor => Some([action, before]),
        _ => None,
    }
}

/// The action of a Poss axiom, or of a head that ends in `successor(A, S)`.
pub fn action_of(clause: &Clause, successor: Symbol, terms: &Terms) -> Option<Term> {
    match terms.parts(clause.head)? {
        (Symbol::POSS, &[action, _]) => Some(action),
        _ => step_of(clause, successor, terms).map(|[action, _]| action),
    }
}

/// An atom's arguments without the last, which is a fluent's situation.
pub fn objects(atom: Term, terms: &Terms) -> &[Term] {
    terms.arguments(atom).split_last().map_or(&[], |(_, objects)| objects)
}

//! Which predicates call which.

use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Term, Terms, distinct};
use crate::theory::Theory;

/// The calls between a theory's predicates. A goal that is passed as an argument counts as called.
pub struct CallGraph {
    callees: Map<Functor, Vec<Functor>>,
    callers: Map<Functor, Vec<Functor>>,
}

impl CallGraph {
    pub fn new(theory: &Theory) -> Self {
        let mut graph = Self { callees: Map::default(), callers: Map::default() };
        for predicate in theory.rules.predicates() {
            for callee in distinct(predicate.clauses().iter().flat_map(|clause| called_by(clause, theory))) {
                graph.callees.entry(predicate.functor).or_default().push(callee);
                graph.callers.entry(callee).or_default().push(predicate.functor);
            }
        }
        graph
    }

    pub fn callees(&self, functor: Functor) -> &[Functor] {
        self.callees.get(&functor).map_or(&[], Vec::as_slice)
    }

    pub fn callers(&self, functor: Functor) -> &[Functor] {
        self.callers.get(&functor).map_or(&[], Vec::as_slice)
    }

    pub fn calls_itself(&self, functor: Functor) -> bool {
        self.callees(functor).contains(&functor)
    }

    /// These predicates, and all that they call, directly or not.
    pub fn below(&self, roots: impl IntoIterator<Item = Functor>) -> Set<Functor> {
        closure(roots, &self.callees, |_| true)
    }

    /// These predicates, and all that call them through predicates that are `admitted`.
    pub fn above(
        &self,
        leaves: impl IntoIterator<Item = Functor>,
        admitted: impl Fn(Functor) -> bool,
    ) -> Set<Functor> {
        closure(leaves, &self.callers, admitted)
    }

    /// Whether the clause's body calls this predicate, directly or not.
    pub fn reaches(&self, clause: &Clause, functor: Functor, theory: &Theory) -> bool {
        self.below(called_by(clause, theory)).contains(&functor)
    }
}

fn closure(
    start: impl IntoIterator<Item = Functor>,
    edges: &Map<Functor, Vec<Functor>>,
    admitted: impl Fn(Functor) -> bool,
) -> Set<Functor> {
    let mut pending: Vec<Functor> = start.into_iter().collect();
    let mut found: Set<Functor> = pending.iter().copied().collect();
    while let Some(functor) = pending.pop() {
        for &next in edges.get(&functor).into_iter().flatten() {
            if admitted(next) && found.insert(next) {
                pending.push(next);
            }
        }
    }
    found
}

pub fn is_own(functor: Functor, theory: &Theory) -> bool {
    theory.rules.predicate(functor).is_some_and(|it| !it.is_library && !it.clauses().is_empty())
}

/// The atoms, and the terms inside them that have variables and the functor of a predicate.
pub fn calls(clause: &Clause, theory: &Theory) -> Vec<Term> {
    let Theory { terms, rules, .. } = theory;
    let mut calls = Vec::new();
    for atom in clause.goals() {
        terms.walk(atom, |part| {
            let is_open = !terms.is_ground(part);
            let is_predicate = terms.functor(part).is_some_and(|it| rules.predicate(it).is_some());
            if part == atom || is_open && is_predicate {
                calls.push(part);
            }
            is_open
        });
    }
    calls
}

pub fn called_by(clause: &Clause, theory: &Theory) -> Vec<Functor> {
    calls(clause, theory).into_iter().filter_map(|call| theory.terms.functor(call)).collect()
}

/// The name of a term as text, to match on, with its arguments.
pub fn spelled(term: Term, terms: &Terms) -> Option<(&str, &[Term])> {
    terms.parts(term).map(|(name, arguments)| (terms.name(name), arguments))
}

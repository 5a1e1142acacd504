//! A theory without its instance.

use crate::hash::Set;
use crate::logic::{Clause, Functor, Symbol};
use crate::theory::{ActionTheory, PLANNER_ROOTS, Theory};

/// The rules of a theory, and the predicates to which each instance adds facts of its own.
#[derive(Clone)]
pub struct Domain {
    pub rules: Theory,
    /// Static predicates, and fluents. A fluent's facts are about the initial situation.
    pub given: Set<Functor>,
    /// The arity counts the situation.
    pub fluents: Vec<Functor>,
    pub successor: Symbol,
}

impl Domain {
    /// Takes the clauses that belong to the instance out of a theory.
    pub fn of(
        theory: &ActionTheory,
        given: Set<Functor>,
        mut is_of_the_instance: impl FnMut(&Clause) -> bool,
    ) -> Self {
        let mut rules = theory.program.clone();
        rules.remove_clauses(|clause, _| is_of_the_instance(clause));
        for &functor in &given {
            _ = rules.declare(functor);
        }
        rules.rules.table_recursion(&rules.terms);
        Self { rules, given, fluents: theory.fluents.clone(), successor: theory.successor }
    }

    /// The fluents that Poss or the goal depends on. No other can matter to a plan.
    pub fn used_fluents(&self) -> Vec<Functor> {
        let used = self.rules.rules.reachable(&self.rules.terms, &PLANNER_ROOTS, |_| true);
        self.fluents.iter().copied().filter(|fluent| used.contains(fluent)).collect()
    }

    /// Takes out all the clauses of a predicate.
    pub fn remove(&mut self, functor: Functor) {
        self.rules.remove_clauses(|clause, terms| terms.functor(clause.head) == Some(functor));
    }

    /// The theory of the instance that has these facts.
    pub fn with(&self, facts: &[Clause]) -> Theory {
        let mut theory = self.rules.clone();
        facts.iter().for_each(|fact| _ = theory.add(fact.clone()));
        theory
    }
}

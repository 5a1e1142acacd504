//! The Golog procedures of a theory, as far as they bear on what its axioms are for.

use super::program::Theory;
use crate::logic::Functor;

impl Theory {
    /// It has none if its axioms use `proc/2` for something else.
    pub fn has_procedures(&self) -> bool {
        let calls_them = |goal| self.terms.functor(goal) == Some(Functor::PROCEDURE);
        let own_bodies = self.rules.own_predicates().flat_map(|predicate| predicate.bodies());
        !self.rules.clauses(Functor::PROCEDURE).is_empty()
            && !own_bodies.flat_map(|it| it.atoms()).any(calls_them)
    }

    /// The predicates that define procedures, and those that their tests may ask about.
    pub fn predicates_of_procedures(&self) -> Vec<Functor> {
        if !self.has_procedures() {
            return Vec::new();
        }
        let mut found = Functor::FOR_PROGRAMS.to_vec();
        for clause in Functor::FOR_PROGRAMS.into_iter().flat_map(|functor| self.rules.clauses(functor)) {
            self.terms.walk(clause.head, |part| {
                let functors = self.terms.functor(part).into_iter();
                found.extend(
                    functors.flat_map(|Functor(name, arity)| [arity, arity + 1].map(|it| Functor(name, it))),
                );
                true
            });
        }
        found.retain(|&functor| !self.rules.clauses(functor).is_empty());
        found
    }
}

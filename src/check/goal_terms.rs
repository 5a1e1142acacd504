//! The terms in which a goal may name the places where things should end up.

use crate::hash::Set;
use crate::logic::{Formula, Functor, Term};
use crate::theory::ActionTheory;

/// The facts that only the goal reads, and the conditions of the goal and of the rules that it calls.
///
/// A fluent that must be false and a look-up in the map are left out, as they name no target.
pub fn goal_terms(theory: &ActionTheory) -> Vec<Term> {
    let facts = theory.goal_only_predicates().into_iter().flat_map(|functor| theory.clauses(functor));
    let mut terms: Vec<Term> = facts.map(|fact| fact.head).collect();
    let conditions_of =
        |functor, is_wanted: bool| theory.conditions_of(functor).map(move |it| (it, is_wanted));
    let mut pending: Vec<(&Formula, bool)> = conditions_of(Functor::GOAL, true).collect();
    let mut entered = Set::default();
    while let Some((condition, is_wanted)) = pending.pop() {
        match condition {
            &Formula::Atom(goal, _) => {
                let functor = theory.functor(goal);
                let is_fluent = theory.is_fluent(functor);
                let is_look_up =
                    theory.predicates().any(|it| it.functor == functor) && theory.is_static(functor);
                if !is_look_up && (is_wanted || !theory.situated().contains(&functor) && !is_fluent) {
                    terms.push(goal);
                }
                if !is_fluent && !is_look_up && entered.insert((functor, is_wanted)) {
                    pending.extend(conditions_of(functor, is_wanted));
                }
            }
            Formula::Not(inner, _) => pending.push((inner, !is_wanted)),
            _ => pending.extend(condition.parts().iter().map(|part| (part, is_wanted))),
        }
    }
    terms
}

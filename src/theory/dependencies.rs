//! What the conditions of an action theory depend on.

use std::collections::BTreeSet;

use super::action_theory::ActionTheory;
use super::axiom::Axiom;
use crate::hash::{Map, Set};
use crate::logic::{Formula, Functor, Term, Variables};

/// The predicates that a condition depends on, each with whether it occurs outside a negation or inside one.
pub type Needs = Set<(Functor, bool)>;

impl ActionTheory<'_> {
    /// The variables of a Poss axiom's action that `primitive_action` or a program has bound by the time it is tried.
    pub fn declared_variables(&self, axiom: &Axiom, action: Term) -> Variables {
        // With a goal, the planner too asks Poss, and leaves the arguments open.
        if self.has_procedures && !self.program.has_goal() {
            return axiom.variables_in(action).into_iter().collect();
        }
        let terms = self.terms;
        let declarations = self.clauses(Functor::DECLARATION);
        let is_given = |part: &dyn Fn(Term) -> Option<Term>| {
            let declared = declarations.iter().map(|clause| (clause, terms.arguments(clause.head)[0]));
            let mut matching =
                declared.filter(|&(_, declared)| terms.may_unify(declared, action)).take(100).peekable();
            matching.peek().is_some()
                && matching.all(|(clause, declared)| {
                    clause.body.is_some() || part(declared).is_some_and(|it| terms.is_ground(it))
                })
        };
        let arguments = terms.arguments(action).iter().enumerate();
        let given =
            arguments.filter(|&(at, _)| is_given(&|declared| terms.arguments(declared).get(at).copied()));
        let given = given.map(|(_, &argument)| argument).chain(is_given(&Some).then_some(action));
        given.flat_map(|term| axiom.variables_in(term)).collect()
    }

    /// The conjuncts of the bodies of all of a predicate's rules.
    pub fn conditions_of(&self, functor: Functor) -> impl Iterator<Item = &Formula> {
        self.axioms_of(functor).iter().flat_map(|axiom| axiom.clause.conjuncts())
    }

    /// What conditions ask about, through any rules but the fluents' own.
    pub fn needs<'f>(&self, conditions: impl IntoIterator<Item = &'f Formula>) -> Needs {
        let mut called = Vec::new();
        conditions.into_iter().for_each(|condition| self.note_calls(condition, true, &mut called));
        self.closure(called)
    }

    /// The facts that the goal reads, and neither Poss nor any fluent: where things should end up.
    pub fn goal_only_predicates(&self) -> Vec<Functor> {
        let asked_by =
            |functor: Functor| self.needs(self.conditions_of(functor)).into_iter().map(|need| need.0);
        let others: Set<Functor> =
            self.fluents.iter().copied().chain([Functor::POSS]).flat_map(asked_by).collect();
        let goal_only_predicates: BTreeSet<Functor> =
            asked_by(Functor::GOAL).filter(|it| self.is_static(*it) && !others.contains(it)).collect();
        goal_only_predicates.into_iter().collect()
    }

    /// What each action's Poss asks about.
    pub fn needs_by_action(&self) -> Map<Functor, Needs> {
        let mut needs = Map::<Functor, Needs>::default();
        for (_, branch, action) in self.preconditions() {
            needs.entry(self.functor(action)).or_default().extend(self.needs(branch));
        }
        needs
    }

    fn closure(&self, mut pending: Vec<(Functor, bool)>) -> Needs {
        let mut found = Needs::default();
        while let Some((functor, value)) = pending.pop() {
            if found.insert((functor, value)) && !self.is_fluent(functor) {
                self.conditions_of(functor).for_each(|goal| self.note_calls(goal, value, &mut pending));
            }
        }
        found
    }

    fn note_calls(&self, formula: &Formula, value: bool, called: &mut Vec<(Functor, bool)>) {
        match formula {
            Formula::Atom(goal, _) => called.push((self.functor(*goal), value)),
            Formula::Not(inner, _) => self.note_calls(inner, !value, called),
            _ => formula.parts().iter().for_each(|part| self.note_calls(part, value, called)),
        }
    }
}

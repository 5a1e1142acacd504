//! What a theory offers in place of a `goal/1`.

use super::program::Theory;
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::logic::{Functor, Term};

/// A goal such as `goal_state(1, S)`.
pub struct NumberedGoalClause {
    pub functor: Functor,
    pub number: Term,
    /// Which of the two arguments is the number.
    pub position: usize,
    pub span: Option<Span>,
}

impl Theory {
    pub fn has_goal(&self) -> bool {
        !self.rules.clauses(Functor::GOAL).is_empty()
    }

    /// There are none beside a `goal/1`.
    pub fn numbered_goals(&self) -> Vec<NumberedGoalClause> {
        let mut goals = Vec::new();
        if self.has_goal() {
            return goals;
        }
        let mut seen = Set::default();
        for predicate in self.rules.predicates() {
            let functor @ Functor(name, arity) = predicate.functor;
            if arity != 2 || !["goal", "goal_state"].contains(&self.terms.name(name)) {
                continue;
            }
            for clause in predicate.clauses() {
                let arguments = self.terms.arguments(clause.head);
                for position in [0, 1] {
                    let number = arguments[position];
                    let is_numbered =
                        self.terms.is_ground(number) && !self.terms.is_ground(arguments[1 - position]);
                    if is_numbered && seen.insert((functor, number)) {
                        goals.push(NumberedGoalClause { functor, number, position, span: clause.span });
                    }
                }
            }
        }
        goals
    }
}

/// Each numbered goal as Prolog text, such as `goal_state(1, S)`.
pub fn numbered_goals(theory: &Theory) -> Vec<String> {
    let terms = &theory.terms;
    let text = |goal: NumberedGoalClause| {
        let name = terms.name(goal.functor.0);
        let number = terms.show(goal.number);
        if goal.position == 1 || terms.written_position(goal.functor).is_some() {
            format!("{name}(S, {number})")
        } else {
            format!("{name}({number}, S)")
        }
    };
    theory.numbered_goals().into_iter().map(text).collect()
}

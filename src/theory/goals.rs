//! What a theory offers in place of a `goal/1`.

use super::program::Theory;
use crate::diagnostic::{Code, Error, Span};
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
    /// There are none beside a `goal/1`.
    pub fn numbered_goals(&self) -> Vec<NumberedGoalClause> {
        let mut goals = Vec::new();
        if !self.rules.clauses(Functor::GOAL).is_empty() {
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

    /// Why a theory without a `goal/1` clause has nothing to plan for.
    pub fn missing_goal(&self) -> Error {
        if let Some(remark) = self.remarks.iter().find(|remark| remark.code() == Code::UnclearGoal) {
            return self.one_line(remark);
        }
        let Some(first) = self.numbered_goals().into_iter().next() else {
            return self.error(None, "there is no goal/1 clause; is this a domain without its instance?");
        };
        let goals = numbered_goals(self);
        let message = format!(
            "the goals are numbered: {}; choose one, as with --goal '{}'",
            goals.join(", "),
            goals[0]
        );
        self.error(first.span, message)
    }
}

/// Each numbered goal as text for `--goal`, such as `goal_state(1, S)`.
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

//! The actions that are possible in a situation.
//!
//! An action is possible if `poss` holds of it and, where the theory has any clause for that, `primitive_action` does.

use super::Reasoner;
use crate::hash::Set;
use crate::kb::prover::Flow;
use crate::kb::state::State;
use crate::limits::ACTION_COST;
use crate::logic::{Functor, Symbol, Term};
use crate::stop::Stop;

/// The limit for callers that need all the actions at once.
const MOST_ACTIONS: usize = 1_000_000;
/// What each new action adds to the limits of the question, so that a long list is not taken for an endless rule.
const EFFORT_PER_ACTION: u64 = 1000;
const TERMS_PER_ACTION: usize = 8;

impl Reasoner {
    pub fn is_possible(&mut self, state: &State, action: Term) -> Result<bool, Stop> {
        let is_declared = self.theory.rules.clauses(Functor::DECLARATION).is_empty()
            || self.holds(Symbol::PRIMITIVE_ACTION, &[action], state)?;
        Ok(is_declared && self.holds(Symbol::POSS, &[action, state.situation], state)?)
    }

    /// The first answer of `action_cost/2`, or 1 if it has none.
    pub fn cost(&mut self, action: Term) -> Result<u32, Stop> {
        let clauses = self.theory.rules.clauses(Functor::ACTION_COST);
        let Some(span) = clauses.first().map(|clause| clause.span) else { return Ok(1) };
        let terms = &mut self.theory.terms;
        let cost = terms.variable(0);
        let goal = terms.compound(Symbol::ACTION_COST, &[action, cost]);
        let Some(&answer) = self.instances(goal, &[])?.first() else { return Ok(1) };
        let terms = self.terms();
        let cost = terms.arguments(answer)[1];
        let number = terms.integer_value(cost).and_then(|number| u32::try_from(number).ok());
        number.filter(|&number| number <= ACTION_COST).ok_or_else(|| {
            let [action, cost] = [action, cost].map(|term| terms.show(term));
            let message =
                format!("{action} costs {cost}, and a cost must be a whole number from 0 to 100,000,000");
            self.theory.error(span, message).into()
        })
    }

    /// Each once, in the order of `primitive_action` where the theory has that, and else of `poss`.
    pub fn possible_actions(&mut self, state: &State) -> Result<Vec<Term>, Stop> {
        let actions = self.first_possible_actions(state, MOST_ACTIONS + 1)?;
        if actions.len() > MOST_ACTIONS {
            let span = self.theory.rules.clauses(Functor::POSS).first().and_then(|first| first.span);
            return Err(Stop::TooCostly(self.theory.error(span, "more than 1,000,000 actions are possible")));
        }
        Ok(actions)
    }

    /// The first `most` of [`Self::possible_actions`].
    pub fn first_possible_actions(&mut self, state: &State, most: usize) -> Result<Vec<Term>, Stop> {
        let mut actions = Vec::new();
        let mut seen = Set::default();
        let proof = self.prover(&[state]).each_possible(state.situation, &mut |prover, action| {
            if seen.insert(action) {
                actions.push(action);
                prover.most_effort = prover.most_effort.saturating_add(EFFORT_PER_ACTION);
                prover.most_terms += TERMS_PER_ACTION;
            }
            Ok(if actions.len() < most { Flow::More } else { Flow::Stop })
        });
        proof.map(|_| actions).map_err(|stop| self.complete(stop))
    }

    /// What a planner written in Prolog gets when it asks `poss` with the action unbound.
    pub fn actions_as_prolog_lists_them(&mut self, state: &State) -> Result<Vec<Term>, Stop> {
        let mut actions = Vec::new();
        let proof = self.prover(&[state]).with_variables(2, &[(1, state.situation)], |prover, scope| {
            let action = scope.of(prover.terms.variable(0));
            prover.prove_possible(scope, &mut |prover| {
                actions.push(prover.value(action)?);
                Ok(Flow::More)
            })
        });
        proof.map(|_| actions).map_err(|stop| self.complete(stop))
    }
}

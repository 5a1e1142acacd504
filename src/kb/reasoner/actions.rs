//! The actions that are possible in a situation.
//!
//! An action is possible if `poss` holds of it and, where the theory has any clause for that, `primitive_action` does.

use super::Reasoner;
use crate::hash::Set;
use crate::kb::prover::Flow;
use crate::kb::state::State;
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

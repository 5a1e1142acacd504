//! The actions that are possible in a situation.
//!
//! An action is possible if `poss` holds of it and, where the theory has any clause for that, `primitive_action` does.

use super::effects::Fluent;
use super::opaque::require_no_situation;
use super::prover::{Flow, Next, Proof, Prover, Scope};
use super::reasoner::Reasoner;
use super::state::State;
use super::theory::{Rules, Theory};
use crate::hash::Set;
use crate::logic::{Functor, Symbol, Term};
use crate::stop::Stop;

const DECLARATION: Functor = Functor(Symbol::PRIMITIVE_ACTION, 1);
/// For those who need all the actions at once.
const MOST_ACTIONS: usize = 1_000_000;
/// What each new action adds to the limits of the question, so that a long list is not taken for an endless rule.
const EFFORT_PER_ACTION: u64 = 1000;
const TERMS_PER_ACTION: usize = 8;

impl Reasoner {
    pub fn is_possible(&mut self, state: &State, action: Term) -> Result<bool, Stop> {
        Ok(self.is_declared(state, action)? && self.holds(Symbol::POSS, &[action, state.situation], state)?)
    }

    fn is_declared(&mut self, state: &State, action: Term) -> Result<bool, Stop> {
        Ok(!declares_actions(&self.theory.rules) || self.holds(DECLARATION.0, &[action], state)?)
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
        let Self { theory: Theory { terms, rules, .. }, work, fluents } = self;
        let known = [state];
        let mut actions = Vec::new();
        let mut seen = Set::default();
        let mut prover = Prover::new(rules, terms, work, &known);
        let proof = prover.each_possible(state.situation, fluents, &mut |prover, action| {
            if seen.insert(action) {
                actions.push(action);
                prover.most_effort = prover.most_effort.saturating_add(EFFORT_PER_ACTION);
                prover.most_terms += TERMS_PER_ACTION;
            }
            Ok(if actions.len() < most { Flow::More } else { Flow::Stop })
        });
        proof.map(|_| actions).map_err(|stop| self.fault(stop))
    }

    /// What a planner written in Prolog gets when it asks `poss` with the action unbound.
    pub fn actions_as_prolog_lists_them(&mut self, state: &State) -> Result<Vec<Term>, Stop> {
        let Theory { terms, rules, .. } = &mut self.theory;
        let known = [state];
        let mut actions = Vec::new();
        let mut prover = Prover::new(rules, terms, &mut self.work, &known);
        let proof = prover.with_variables(2, &[(1, state.situation)], |prover, scope| {
            let action = scope.of(prover.terms.variable(0));
            prover.prove_possible(scope, &mut |prover| {
                actions.push(prover.value(action)?);
                Ok(Flow::More)
            })
        });
        proof.map(|_| actions).map_err(|stop| self.fault(stop))
    }
}

fn declares_actions(rules: &Rules) -> bool {
    !rules.clauses(DECLARATION).is_empty()
}

impl<'a> Prover<'a> {
    /// Calls `each` for every proof that a ground action is possible.
    pub(super) fn each_possible(
        &mut self,
        situation: Term,
        fluents: &[Fluent],
        each: &mut dyn FnMut(&mut Self, Term) -> Proof,
    ) -> Proof {
        let span = self.rules.clauses(Functor::POSS).first().and_then(|first| first.span);
        self.with_variables(2, &[(1, situation)], |prover, scope| {
            let action = scope.of(prover.terms.variable(0));
            prover.list(
                action,
                &|prover, next| prover.prove_possible(scope, next),
                &mut |prover, next| prover.each_instance_of_action(scope, fluents, next),
                &mut |prover, action| {
                    require_no_situation(action, prover.terms)?;
                    prover.work.bindings.effort += 16;
                    each(prover, action)
                },
            )
        })
        .map_err(|stop| stop.at(span))
    }

    /// The scope has two variables: the action and the situation.
    fn prove_possible(&mut self, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let poss = scope.of(self.terms.most_general(Functor::POSS));
        if !declares_actions(self.rules) {
            return self.call_whole(poss, next);
        }
        let declared = scope.of(self.terms.most_general(DECLARATION));
        self.call_whole(declared, &mut |prover| {
            // A test in Poss waits for the arguments that the declaration leaves open.
            let outside = std::mem::replace(&mut prover.open_outside, prover.left_open.len());
            let flow = prover.call_whole(poss, next);
            prover.open_outside = outside;
            flow
        })
    }
}

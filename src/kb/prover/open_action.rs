//! Actions that Poss allows with a variable in them, as `poss(put(_), _)` does.

use super::symbolic::Mode;
use super::{Flow, Next, Proof, Prover, Scope};
use crate::kb::storage::{Coverage, Fluent};
use crate::logic::{FramedTerm, Functor, Term};
use crate::stop::Stop;

/// An action that Poss allows with variables in it. It has endless instances, so only some are ever listed.
#[derive(Clone, Copy)]
pub struct OpenAction {
    pub pattern: Term,
    /// The most variables that any has had. None if fresh constants cannot stand for its other instances.
    pub variables: Option<usize>,
}

impl<'a> Prover<'a> {
    /// Tries an open action with the objects and the fresh constants, and with the values that its effects compute.
    pub fn each_instance_of_action(&mut self, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let action = scope.of(self.terms.variable(0));
        let pattern = self.value(action)?;
        if self.rules.is_datalog() {
            return Err(Stop::input(format!("nothing binds the variable in {}", self.terms.show(pattern))));
        }
        self.note_open_action(pattern);
        // An action on which Poss stops with an error is left out, and then nothing can be claimed.
        // A symbolic proof also stops where it cannot be put as a condition, which says nothing about the action.
        let mut attempt = |prover: &mut Self| match prover.try_effects(scope).and_then(|_| next(prover)) {
            Err(Stop::Input(_)) if matches!(prover.mode, Mode::Actual) => {
                prover.work.tables.recover();
                prover.work.open_action = Some(OpenAction { pattern, variables: None });
                Ok(Flow::More)
            }
            proof => proof,
        };
        let flow = if self.terms.is_variable(pattern) {
            let objects = self.objects();
            self.try_each(&objects.actions, |prover, &named| {
                let mut instantiate = |prover: &mut Self| prover.each_argument(action, &mut attempt);
                prover.unify_with_fresh(action, named, &mut instantiate)
            })?
        } else {
            self.each_argument(action, &mut attempt)?
        };
        if flow != Flow::More {
            return Ok(flow);
        }
        self.try_each(self.fluents, |prover, fluent| {
            if prover.work.storage[fluent.number].coverage == Coverage::Unused {
                return Ok(Flow::More);
            }
            prover.each_instance_with_effect(scope, fluent, &mut attempt)
        })
    }

    /// In a theory without Poss the conditions are in the axioms, so those must be able to run on the action.
    fn try_effects(&mut self, scope: Scope) -> Proof {
        let has_own_poss = self.rules.predicate(Functor::POSS).is_none_or(|poss| !poss.is_supplied());
        if has_own_poss || !matches!(self.mode, Mode::Actual) {
            return Ok(Flow::More);
        }
        self.in_isolation(|prover| {
            prover.try_each(prover.fluents, |prover, fluent| {
                if prover.work.storage[fluent.number].coverage != Coverage::EveryCall {
                    return Ok(Flow::More);
                }
                prover.with_call_after_action(scope, fluent, |prover, goal| {
                    let mut until_in_doubt =
                        |prover: &mut Self| Ok(if prover.is_in_doubt { Flow::Stop } else { Flow::More });
                    prover.with_unknown(goal, &mut |prover| prover.call_whole(goal, &mut until_in_doubt))
                })?;
                Ok(Flow::More)
            })
        })
    }

    /// Runs `body` on the most general call of a fluent in the situation that follows the scope's action.
    fn with_call_after_action(
        &mut self,
        scope: Scope,
        fluent: &Fluent,
        body: impl FnOnce(&mut Self, FramedTerm) -> Proof,
    ) -> Proof {
        let after = scope.of(self.terms.most_general(Functor(self.work.successor, 2)));
        let arity = fluent.functor.1;
        self.with_variables(arity, &[], |prover, inner| {
            prover.work.bindings.bind(inner.frame + arity as u32 - 1, after);
            body(prover, inner.of(fluent.pattern))
        })
    }

    fn note_open_action(&mut self, pattern: Term) {
        let variables = (!self.terms.is_variable(pattern)).then(|| self.terms.variable_count(pattern));
        let open = self.work.open_action.get_or_insert(OpenAction { pattern, variables });
        open.variables = open.variables.zip(variables).map(|(one, other)| one.max(other));
    }

    fn each_argument(&mut self, action: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let mut slots = self.unbound_in(action)?;
        slots.sort_unstable();
        slots.dedup();
        let variables: Vec<FramedTerm> = self.variables_in(&slots);
        let values = [&self.objects().in_order[..], &self.work.fresh_constants].concat();
        self.each_value(&variables, &values, next)
    }

    /// Runs a fluent's axioms on the open action, and takes the ground instances that they make of it.
    fn each_instance_with_effect(&mut self, scope: Scope, fluent: &Fluent, next: Next<'_, 'a>) -> Proof {
        let action = scope.of(self.terms.variable(0));
        let proof = self.with_call_after_action(scope, fluent, |prover, goal| {
            prover.pass_over(goal, &mut |prover| {
                prover.call_whole(goal, &mut |prover| {
                    let is_ground = prover.work.bindings.is_ground(prover.terms, action)?;
                    if is_ground { next(prover) } else { Ok(Flow::More) }
                })
            })
        });
        match proof {
            Err(Stop::Input(_)) if matches!(self.mode, Mode::Actual) => {
                self.work.tables.recover();
                Ok(Flow::More)
            }
            proof => proof,
        }
    }
}

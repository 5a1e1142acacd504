//! Merging states in which a fluent cannot be listed, as when its axiom computes the old values from the new.
//!
//! Such a fluent still answers the calls that regression makes. So a merged state stores its answers to every call
//! that has been *demanded* so far. A call that is new is noted and taken to fail, so that one step of the search
//! notes many. That step is then thrown away, and the search starts again with states that answer those too.

use super::opaque::require_no_situation;
use super::{Flow, Invocation, Next, Proof, Prover};
use crate::hash::Map;
use crate::kb::state::Answers;
use crate::kb::storage::Detail;
use crate::logic::Term;
use crate::stop::Stop;

/// Regression through a counter without a bound demands new calls for ever.
const MOST_DEMANDS: usize = 10_000;
const MOST_ROUNDS: usize = 200;

/// The calls of unlisted fluents that have been made about merged situations.
#[derive(Default)]
pub struct Demands {
    /// Each without its situation.
    calls: Vec<(Term, Detail)>,
    numbers: Map<(Term, Detail), usize>,
    /// States answer this many of the calls.
    answered: usize,
    rounds: usize,
    /// The states so far lack something, so the latest answers about them may be wrong.
    pub is_stale: bool,
}

impl Demands {
    /// The calls that states answer.
    pub fn answered(&self) -> &[(Term, Detail)] {
        &self.calls[..self.answered]
    }

    /// From now on, states answer every call so far. Returns whether the states until now lacked something.
    pub fn meet(&mut self) -> bool {
        let was_stale = std::mem::take(&mut self.is_stale);
        if was_stale {
            self.answered = self.calls.len();
            self.rounds += 1;
        }
        was_stale
    }
}

impl<'a> Prover<'a> {
    pub fn call_on_demand(&mut self, call: Invocation, answers: &Answers, next: Next<'_, 'a>) -> Proof {
        let Invocation { predicate, goal, detail } = call;
        let atom = self.without_situation(goal);
        let call = (self.value(atom)?, detail);
        require_no_situation(call.0, self.terms)?;
        let demands = &mut self.work.demands;
        let number = *demands.numbers.entry(call).or_insert_with(|| {
            demands.calls.push(call);
            demands.calls.len() - 1
        });
        if number >= demands.answered {
            if number >= MOST_DEMANDS || demands.rounds >= MOST_ROUNDS {
                let name = self.terms.show_functor(predicate.functor);
                let message =
                    format!("{name} cannot be listed, and regression asks it about ever more values");
                return Err(Stop::undetermined(message));
            }
            demands.is_stale = true;
            return Ok(Flow::More);
        }
        let first = answers.partition_point(|answer| answer.0 < number);
        let own = answers[first..].iter().take_while(|answer| answer.0 == number);
        self.try_each(own, |prover, &(_, answer)| prover.unify_with_fresh(atom, answer, next))
    }
}

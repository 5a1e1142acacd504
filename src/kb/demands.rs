//! Merging states in which a fluent cannot be listed, as when its axiom computes the old values from the new.
//!
//! Such a fluent still answers the calls that regression makes. So a merged state stores its answers to every call
//! that has been *demanded* so far. A call that is new is noted and taken to fail, so that one step of the search
//! notes many. That step is then thrown away, and the search starts again with states that answer those too.

use super::opaque::require_no_situation;
use super::prover::{Flow, Next, Proof, Prover};
use super::reasoner::Reasoner;
use super::state::{Detail, State};
use super::storage::Coverage;
use super::theory::Theory;
use crate::hash::Map;
use crate::logic::{Bound, Term};
use crate::stop::Stop;

/// Regression through a counter without a bound demands new calls for ever.
const MOST_DEMANDS: usize = 10_000;
const MOST_ROUNDS: usize = 200;
/// For one call, which goes back only one step.
const MOST_EFFORT: u64 = 1_000_000;

/// The calls of unlisted fluents that have been made about merged situations.
#[derive(Default)]
pub(super) struct Demands {
    /// Each without its situation.
    calls: Vec<(Term, Detail)>,
    numbers: Map<(Term, Detail), usize>,
    /// States answer this many of the calls.
    answered: usize,
    rounds: usize,
    /// The states so far lack something, so the latest answers about them may be wrong.
    pub is_stale: bool,
}

/// Each answer with the number of its call, in order.
pub(super) type Answers = Vec<(usize, Term)>;

impl Reasoner {
    /// Must be asked before any answer about a merged situation is relied on.
    pub fn require_current_states(&self) -> Result<(), Stop> {
        if self.work.demands.is_stale { Err(Stop::Refined) } else { Ok(()) }
    }

    /// From now on, states answer every call that has been demanded.
    pub(super) fn meet_demands(&mut self) {
        let demands = &mut self.work.demands;
        if std::mem::take(&mut demands.is_stale) {
            demands.answered = demands.calls.len();
            demands.rounds += 1;
            self.work.tables = Default::default();
        }
    }

    pub(super) fn demanded_answers(&mut self, situation: Term, known: &[&State]) -> Result<Answers, Stop> {
        let mut all = Answers::new();
        for number in 0..self.work.demands.answered {
            let (atom, detail) = self.work.demands.calls[number];
            let goal = self.in_situation(atom, situation);
            let Theory { terms, rules, .. } = &mut self.theory;
            let variables = terms.variable_count(atom);
            let mut prover = Prover::new(rules, terms, &mut self.work, known);
            prover.most_effort = MOST_EFFORT;
            let proof = prover.with_variables(variables, &[], |prover, scope| {
                let answers =
                    prover.answers_to_call(scope.of(goal), scope.of(atom), scope.observing(detail))?;
                all.extend(answers.into_iter().map(|answer| (number, answer)));
                Ok(Flow::More)
            });
            // Prolog would meet the error only if the call were made in this very situation.
            match proof.map_err(|stop| self.fault(stop)) {
                Err(Stop::Input(error) | Stop::TooCostly(error)) => return Err(Stop::Undetermined(error)),
                proof => _ = proof?,
            }
        }
        Ok(all)
    }

    /// Whether the atoms of some fluent that is in use could not be listed.
    pub fn has_unlisted_fluent(&self) -> bool {
        self.work.storage.iter().any(|storage| storage.coverage == Coverage::Nothing)
    }
}

impl<'a> Prover<'a> {
    pub(super) fn call_on_demand(
        &mut self,
        answers: &Answers,
        goal: Bound,
        detail: Detail,
        next: Next<'_, 'a>,
    ) -> Proof {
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
                let name =
                    self.terms.functor(goal.term).map_or_else(String::new, |it| self.terms.show_functor(it));
                return Err(Stop::undetermined(format!(
                    "{name} cannot be listed, and regression asks it about ever more values"
                )));
            }
            demands.is_stale = true;
            return Ok(Flow::More);
        }
        let first = answers.partition_point(|answer| answer.0 < number);
        let own = answers[first..].iter().take_while(|answer| answer.0 == number);
        self.try_each(own, |prover, &(_, answer)| {
            prover.unify_with(atom, answer, prover.terms.variable_count(answer), next)
        })
    }
}

//! Proves that a fluent which is called with variables answers with just its true instances.
//!
//! The hypothesis of the induction takes that for granted, and a cut or an early test can falsify it.

use super::claim::Claim;
use super::formula::Moment;
use super::induction::Induction;
use super::unfold::{Obstacle, Side};
use crate::search::Limit;

const MOST_CALL_MODES: usize = 100;

impl Induction<'_> {
    /// Each kind of call that the proofs have met so far gets an induction of its own.
    pub(super) fn unproved_call_modes(&mut self) -> Result<Vec<(Claim, Obstacle)>, Limit> {
        let mut unproved = Vec::new();
        for index in 0.. {
            let Some(&mode) = self.unfolder.call_modes.get(index) else { break };
            let claim = self.fluent_claim(mode.side, mode.fluent);
            if index == MOST_CALL_MODES {
                unproved.push((claim, Obstacle::of("so many kinds of call")));
                break;
            }
            if mode.side == Side::Reference && self.is_built_in {
                continue;
            }
            let steps =
                self.actions.clone().unwrap_or_default().into_iter().map(|it| (Moment::Now, Some(it)));
            for (moment, action) in [(Moment::Start, None)].into_iter().chain(steps) {
                let situation = self.unfolder.situation(mode.side, moment, action);
                let Some(answers) = self.unfolder.answers(mode, situation).transpose() else { continue };
                let is_taken = action.and_then(|action| self.possible(mode.side, action, moment).ok());
                let violation = answers.map(|[given, named]| given.differs_from(&named));
                if let Err(obstacle) = self.prove_unsatisfiable(violation, moment, is_taken.as_slice())? {
                    unproved.push((claim, obstacle));
                    break;
                }
            }
        }
        Ok(unproved)
    }
}

//! Proof in a situation that stands for any: a look-up tries every atom that may hold, and assumes it.
//!
//! Each proof then comes with the condition under which it goes through. What cannot be put as such a
//! condition is refused: a cut or a `findall` whose outcome depends on a fluent. Tables cannot hold
//! conditions, so recursion through fluents goes untabled, and meets the prover's limits if it has a cycle.

use super::{Flow, Next, Proof, Prover, Scope};
use crate::kb::condition::Condition;
use crate::kb::storage::Detail;
use crate::logic::Formula;
use crate::stop::Stop;

/// Whether the prover asks what holds in a state, or under which conditions it would hold in any.
pub enum Mode {
    Actual,
    /// With the assumptions of the proof so far.
    Symbolic(Vec<Condition>),
    /// Symbolic, but within a goal that may assume nothing.
    Unconditional,
}

impl<'a> Prover<'a> {
    pub fn assumptions(&self) -> &[Condition] {
        if let Mode::Symbolic(assumed) = &self.mode { assumed } else { &[] }
    }

    /// The condition of the proof so far, without its first `skipped` assumptions.
    pub fn condition_since(&mut self, skipped: usize) -> Condition {
        // A proof has come back through every call that it is in, which counts where a rule recurses without end.
        self.work.bindings.effort += 4 * self.assumptions().len() as u64 + self.depth as u64;
        Condition::all(self.assumptions()[skipped..].iter().cloned())
    }

    pub fn assume(&mut self, condition: Condition, next: Next<'_, 'a>) -> Proof {
        let Mode::Symbolic(assumed) = &mut self.mode else { return next(self) };
        let length = assumed.len();
        if condition == Condition::FALSE {
            return Ok(Flow::More);
        }
        if condition != Condition::TRUE {
            assumed.push(condition);
        }
        let flow = next(self);
        if let Mode::Symbolic(assumed) = &mut self.mode {
            assumed.truncate(length);
        }
        flow
    }

    /// Runs a goal whose answers must be the same in every situation.
    pub fn unconditionally<T>(&mut self, goal: impl FnOnce(&mut Self) -> T) -> T {
        let inner = if matches!(self.mode, Mode::Actual) { Mode::Actual } else { Mode::Unconditional };
        let outer = std::mem::replace(&mut self.mode, inner);
        let result = goal(self);
        self.mode = outer;
        result
    }

    pub fn prove_negation(&mut self, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let before = self.assumptions().len();
        let mut proofs = Vec::new();
        let flow = self.exhaust(goal, scope.observing(Detail::Set), &mut |prover| {
            if prover.assumptions().len() == before {
                return Ok(Flow::Stop);
            }
            proofs.push(prover.condition_since(before));
            Ok(Flow::More)
        })?;
        match flow {
            Flow::Stop => Ok(Flow::More),
            _ if proofs.is_empty() => next(self),
            _ => self.assume(Condition::any(proofs).negated(), next),
        }
    }
}

pub fn not_ground() -> Stop {
    Stop::input("a cut, a findall or a countofall depends on a fluent")
}

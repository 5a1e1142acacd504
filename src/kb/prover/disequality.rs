//! `dif/2`, which is tested again after every unification, and the identity of terms.

use super::{Flow, Next, Proof, Prover};
use crate::logic::{FramedTerm, Slots, Term};
use crate::stop::Stop;

impl<'a> Prover<'a> {
    pub fn dif(&mut self, goal: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let pair @ [left, right] = [0, 1].map(|at| goal.argument(at, self.terms));
        if !self.could_unify(left, right)? {
            return next(self);
        }
        if self.are_identical(left, right)? {
            return Ok(Flow::More);
        }
        self.with_disequalities(&[pair], next)
    }

    pub fn disequalities_hold(&mut self) -> Result<bool, Stop> {
        for index in 0..self.disequalities.len() {
            let [left, right] = self.disequalities[index];
            if self.are_identical(left, right)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The disequalities after the first `from` that can still be broken.
    pub fn undecided_since(&mut self, from: usize) -> Result<Vec<[FramedTerm; 2]>, Stop> {
        let mut undecided = Vec::new();
        for index in from..self.disequalities.len() {
            let pair @ [left, right] = self.disequalities[index];
            if self.could_unify(left, right)? {
                undecided.push(pair);
            }
        }
        Ok(undecided)
    }

    /// The unbound variables of all disequalities.
    pub fn constrained_variables(&mut self) -> Result<Slots, Stop> {
        let mut slots = Slots::new();
        for &side in self.disequalities.iter().flatten() {
            self.work.bindings.note_unbound(self.terms, side, &mut slots)?;
        }
        Ok(slots)
    }

    /// Whether the goal has a variable of a disequality, which a cut or a test in its clauses could notice.
    pub fn is_constrained(&mut self, goal: FramedTerm) -> Result<bool, Stop> {
        let constrained = self.constrained_variables()?;
        Ok(!constrained.is_empty() && self.unbound_in(goal)?.iter().any(|slot| constrained.contains(slot)))
    }

    /// For an answer that is about to be stored without the disequalities on its variables.
    pub fn require_unconstrained(&mut self, answer: Term) -> Result<(), Stop> {
        if !self.terms.is_ground(answer) && !self.undecided_since(0)?.is_empty() {
            return Err(Stop::input("dif/2 cannot be decided here: nothing has bound its variables"));
        }
        Ok(())
    }

    /// Runs `next` with these pairs kept apart.
    pub fn with_disequalities(&mut self, pairs: &[[FramedTerm; 2]], next: Next<'_, 'a>) -> Proof {
        let before = self.disequalities.len();
        self.disequalities.extend(pairs);
        let flow = next(self);
        self.disequalities.truncate(before);
        flow
    }

    pub fn are_identical(&mut self, left: FramedTerm, right: FramedTerm) -> Result<bool, Stop> {
        let mut unbound = Vec::new();
        let one = self.work.bindings.resolve(self.terms, left, &mut unbound)?;
        let other = self.work.bindings.resolve(self.terms, right, &mut unbound)?;
        if one != other && (self.terms.has_opaque(one) || self.terms.has_opaque(other)) {
            // This fails if an opaque constant might stand for the other side.
            self.could_unify(left, right)?;
        }
        Ok(one == other)
    }

    /// Leaves the bindings as they are, and heeds no disequality.
    pub fn could_unify(&mut self, left: FramedTerm, right: FramedTerm) -> Result<bool, Stop> {
        let disequalities = std::mem::take(&mut self.disequalities);
        let flow = self.unify(left, right, &mut |_| Ok(Flow::Stop));
        self.disequalities = disequalities;
        Ok(flow? == Flow::Stop)
    }
}

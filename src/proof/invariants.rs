//! Proves declared invariants by induction, and lets the other proofs assume those of the reference.

use super::formula::{Guarded, Moment};
use super::induction::Induction;
use super::unfold::{Side, Unfolding};
use crate::logic::{Functor, Term, distinct};
use crate::search::Limit;

impl Induction<'_> {
    /// All of the reference's invariants hold at the start, and later those that every action preserves.
    pub(super) fn assume_invariants(&mut self) -> Result<(), Limit> {
        let mut names = self.invariant_names(Side::Reference);
        self.assumptions[Moment::Start as usize] = self.invariants(Side::Reference, &names, Moment::Start);
        if !self.is_built_in {
            names = self.preserved(Side::Reference, names)?;
        }
        let preserved = self.invariants(Side::Reference, &names, Moment::Now);
        self.assume_now(preserved);
        // Behind a cut, an invariant may have been tested on only some of a fluent's instances.
        if !names.is_empty() && !self.unproved_call_modes()?.is_empty() {
            self.assume_now(Vec::new());
        }
        self.unfolder.call_modes.clear();
        Ok(())
    }

    /// Those of our invariants that hold at the start of every well-formed instance, and after every action.
    /// The domains must have been proved to agree, or be the same.
    pub fn proved_invariants(&mut self) -> Result<Vec<Term>, Limit> {
        let mut names = Vec::new();
        for name in self.invariant_names(Side::Ours) {
            let violation = self.invariant(Side::Ours, name, Moment::Start, None).map(Guarded::negated);
            if self.prove_unsatisfiable(violation, Moment::Start, &[])?.is_ok() {
                names.push(name);
            }
        }
        let names = self.preserved(Side::Ours, names)?;
        Ok(if self.unproved_call_modes()?.is_empty() { names } else { Vec::new() })
    }

    /// The largest set of these invariants that every action preserves, if all of them hold before it.
    /// As in the Houdini algorithm, those that fail are dropped until none does.
    fn preserved(&mut self, side: Side, mut names: Vec<Term>) -> Result<Vec<Term>, Limit> {
        let Ok(actions) = self.actions.clone() else { return Ok(Vec::new()) };
        names.retain(|&name| self.invariant(side, name, Moment::Now, None).is_ok());
        let known = self.assumptions[Moment::Now as usize].clone();
        loop {
            let hypotheses = self.invariants(side, &names, Moment::Now);
            self.assume_now([known.clone(), hypotheses].concat());
            let mut kept = Vec::new();
            for &name in &names {
                let mut is_preserved = true;
                for &action in &actions {
                    let violation = self.possible(side, action, Moment::Now).and_then(|is_possible| {
                        Ok(is_possible.without(&self.invariant(side, name, Moment::Now, Some(action))?))
                    });
                    is_preserved =
                        is_preserved && self.prove_unsatisfiable(violation, Moment::Now, &[])?.is_ok();
                }
                if is_preserved {
                    kept.push(name);
                }
            }
            if kept.len() == names.len() {
                self.assume_now(known);
                return Ok(names);
            }
            names = kept;
        }
    }

    fn assume_now(&mut self, assumptions: Vec<Guarded>) {
        self.assumptions[Moment::Now as usize] = assumptions;
        self.is_function.clear();
    }

    fn invariant_names(&mut self, side: Side) -> Vec<Term> {
        let theory = &self.unfolder.domain(side).rules;
        let names =
            theory.rules.clauses(Functor::INVARIANT).iter().map(|it| theory.terms.arguments(it.head)[0]);
        distinct(
            names.filter(|&name| theory.terms.is_ground(name)).map(|name| self.unfolder.import(side, name)),
        )
    }

    /// One that the proof cannot follow is left out.
    fn invariants(&mut self, side: Side, names: &[Term], moment: Moment) -> Vec<Guarded> {
        names.iter().filter_map(|&name| self.invariant(side, name, moment, None).ok()).collect()
    }

    fn invariant(&mut self, side: Side, name: Term, moment: Moment, action: Option<Term>) -> Unfolding {
        let situation = self.unfolder.situation(side, moment, action);
        self.unfolder.question(side, Functor::INVARIANT, &[name, situation])
    }
}

//! Proofs about opaque constants, each of which stands for many terms.
//!
//! One kind stands for any situation in which a given state holds. The other, a *fresh constant*, stands for any term
//! that is neither an object nor another fresh constant. An answer about an opaque constant holds for all that it
//! stands for, because a proof that could tell those terms apart ends in [`Stop::Undetermined`].

use super::Prover;
use crate::logic::{FramedTerm, Node, Term, Terms};
use crate::stop::Stop;
use crate::theory::is_situation;

const LOOKS_BACK: &str = "this clause looks further back than one action";
const LOOKS_INSIDE: &str = "this goal tells apart values that the theory does not name";

impl Prover<'_> {
    /// For a unification that has failed at an opaque constant.
    pub fn require_distinct(&mut self, opaque: Term, other: Term) -> Result<(), Stop> {
        let is_other_opaque = matches!(self.terms.node(other), Node::Opaque(_));
        if self.terms.state_in(opaque).or(self.terms.state_in(other)).is_some() {
            if is_other_opaque || is_situation(other, self.work.successor, self.terms) {
                return Err(Stop::undetermined(LOOKS_BACK));
            }
        } else if !is_other_opaque && !self.objects().contains(other) {
            return Err(Stop::undetermined(LOOKS_INSIDE));
        }
        Ok(())
    }

    /// For a term that is about to be sorted, taken apart or computed with.
    pub fn require_transparent(&mut self, bound: FramedTerm) -> Result<(), Stop> {
        if self.work.fresh_constants.is_empty()
            && !self.known.iter().any(|it| self.terms.has_opaque(it.situation))
        {
            return Ok(());
        }
        let term = self.value(bound)?;
        require_no_opaque(term, self.terms)
    }
}

pub fn require_no_opaque(term: Term, terms: &Terms) -> Result<(), Stop> {
    require_no_situation(term, terms)?;
    if terms.has_opaque(term) { Err(Stop::undetermined(LOOKS_INSIDE)) } else { Ok(()) }
}

/// For an atom or an action, which would mean another thing in the next state.
pub fn require_no_situation(term: Term, terms: &Terms) -> Result<(), Stop> {
    let mut has_one = false;
    if terms.has_opaque(term) {
        terms.walk(term, |part| {
            has_one |= terms.state_in(part).is_some();
            terms.has_opaque(part)
        });
    }
    if has_one { Err(Stop::undetermined(LOOKS_BACK)) } else { Ok(()) }
}

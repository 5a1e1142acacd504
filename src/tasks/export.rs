//! A puzzle as PDDL.

use super::puzzle::Puzzle;
use crate::error::Error;
use crate::syntax::pddl::{self, Pddl};

/// There is no other way to export, so grounding gets some seconds.
const EFFORT: u64 = 1_000_000_000;

pub fn export(puzzle: &Puzzle) -> Result<Pddl, Error> {
    let mut instance = puzzle.instance()?;
    let reasoner = &mut instance.reasoner;
    reasoner.require_goal()?;
    if let Some(span) = reasoner.looks_back() {
        return Err(reasoner
            .theory
            .error(Some(span), "this clause looks further back than one action, which PDDL cannot"));
    }
    let ground = reasoner.ground(&instance.start, EFFORT).map_err(|fault| puzzle.error(fault))??;
    Ok(pddl::write(&ground, reasoner.terms()))
}

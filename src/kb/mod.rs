//! What follows from a theory.
//!
//! A [`Reasoner`] answers questions about one, and carries a [`State`] along a plan, so that a question about the
//! millionth situation costs no more than one about `s0`. Each part uses only those before it: the data of a state
//! (`condition`, `storage`, `state`), the `prover`, the `reasoner`, and `why`, which explains the reasoner's answers.

mod condition;
mod prover;
mod reasoner;
mod state;
mod storage;
#[cfg(test)]
mod tests;
mod why;

pub use condition::Condition;
pub use reasoner::{FalseCondition, GroundAction, GroundEffect, GroundTheory, OrderedAnswers, Reasoner};
pub use state::State;
pub use why::{Explanation, Point, Reason, Why};

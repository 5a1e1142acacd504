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
pub use reasoner::{Action, Effect, Failure, Ground, Reasoner};
pub use state::State;
pub use why::{Explanation, Point, Reason, Why};

pub use crate::theory::{
    Predicate, Source, Theory, changes_clauses, is_listed, is_situation, is_unsupported_builtin,
    numbered_goals, step_of,
};

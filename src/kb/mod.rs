//! An action theory and what follows from it. There is no Sokoban here: all of that is in the axioms.
//!
//! A [`Theory`] is clauses. A [`Reasoner`] answers questions about one, with the prover, and carries a
//! [`State`] along a plan, so that a question about the millionth situation costs no more than one about `s0`.

mod actions;
mod aggregates;
mod arithmetic;
mod builtins;
mod calculation;
mod call;
mod commitment;
mod condition;
mod demands;
mod disequality;
mod effects;
mod explain;

mod functions;
mod goals;
mod grounding;
mod inspection;
mod listing;
mod lookup;
mod objects;
mod opaque;
mod open_action;
mod precondition;
mod predicate;
mod progression;
mod prover;
mod reasoner;
mod recursion;
mod situation;
mod snapshot;
mod state;
mod storage;
mod symbolic;
mod tabling;
#[cfg(test)]
mod tests;
mod text;
mod theory;
mod unsupported;
mod waiting;
mod why;
mod workspace;

pub use calculation::{is_calculation, is_function, named_or_number, number};
pub use condition::Condition;
pub use explain::Failure;
pub use goals::numbered_goals;
pub use grounding::{Action, Effect, Ground};
pub use predicate::Predicate;
pub use reasoner::Reasoner;
pub use situation::{is_situation, situation_variable, step_of};
pub use state::State;
pub use theory::{Source, Theory};
pub use unsupported::{changes_clauses, is_listed, is_unsupported_builtin};
pub use why::{Explanation, Point, Reason, Why};

//! Proofs about every instance of a theory. There is no Sokoban here.
//!
//! A [`Domain`] is a theory without its instance. `unfold` turns questions to it into first-order formulas over the
//! instance's facts, `instantiation` decides those with a SAT solver, and an [`Induction`] puts the two together.

mod background;
mod call_modes;
mod claim;
mod counter_instance;
mod domain;
mod formula;
mod induction;
mod instantiation;
mod invariants;
mod model;
mod regularities;
#[cfg(test)]
mod tests;
mod unfold;

pub use claim::Claim;
pub use counter_instance::{CounterInstance, Sample};
pub use domain::Domain;
pub use induction::{BuiltIn, Induction, Obligation};
pub use unfold::{Obstacle, Side};

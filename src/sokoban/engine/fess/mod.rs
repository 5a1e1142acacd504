//! Feature-space search (FESS), after Shoham and Schaeffer, forwards and backwards.
//!
//! A *macro move* takes one crate anywhere that it can go while the others stand still. `tree` is the search over such
//! moves, and a *guide* steers it with features, advisors and deadlock tests. A *packing plan* says in which order the
//! targets are filled. A *hub* is a loose position that a backward search has reached, for a forward one to aim at.
//!
//! These searches tell states apart by a hash, so they find plans and prove nothing.

mod cost_bounded;
mod deadlock_tests;
mod factory;
mod geometry;
mod hub_guide;
mod learned_deadlocks;
mod macro_moves;
mod meeting_table;
mod novelty;
mod packing_guide;
mod packing_plan;
mod portfolio;
mod rooms;
mod score;
mod start_cells;
mod state;
mod strategy;
mod tables;
#[cfg(test)]
mod tests;
mod tree;
mod unpacking_guide;

pub use self::factory::SearchFactory;
pub use self::meeting_table::MeetingTable;
pub use self::portfolio::Portfolio;
pub use self::strategy::Strategy;
pub use self::tables::FessTables;
#[cfg(feature = "kernels")]
pub use self::{macro_moves::MacroMoves, state::FessState};

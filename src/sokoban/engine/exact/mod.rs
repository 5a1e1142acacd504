//! The searches that compare whole positions, one push or pull at a time.
//!
//! All their pruning is sound, so one that runs out of states has proved that there is no plan.

mod greedy;
mod key_codec;
mod keys;
mod proof;
mod pulls;
mod pushes;
mod vicinity;

pub use self::greedy::GreedySearch;
pub use self::proof::{OptimalSearch, ProofSearches};
pub use self::pushes::PushProblem;
pub use self::vicinity::{Vicinity, VicinitySize};

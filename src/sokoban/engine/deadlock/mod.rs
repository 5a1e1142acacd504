//! Proofs that a position is lost. Two more live elsewhere: `board` finds the dead squares that the searches use, and
//! `bound` finds the positions in which the crates cannot all have a target.
//!
//! One fact underlies them: taking crates away never makes a level harder.

mod corral;
mod dead_squares;
mod freeze;
mod patterns;
mod pi_corral;
mod unpullable;

pub use corral::CorralDeadlocks;
pub use dead_squares::dead_squares;
pub use freeze::FreezeTest;
pub use patterns::PatternTrie;
pub use pi_corral::pi_corral;
pub use unpullable::{last_regions, unpullable};

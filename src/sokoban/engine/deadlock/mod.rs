//! Proofs that a position is lost. The search's dead squares are the board's, and the bipartite test is the bound's.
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
pub use unpullable::unpullable;

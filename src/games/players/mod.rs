//! The two searches for a move in any game.

mod alpha_beta;
mod move_statistics;
mod tree;

pub use self::alpha_beta::{AlphaBeta, AlphaBetaResult};
pub use self::tree::{MonteCarloTree, TreeChoice};

//! The fast searches: feature-space search over macro moves, under several guides, forwards and backwards.
//!
//! They tell states apart by a hash, so they find plans and prove nothing.

mod atlas;
mod bases;
mod distances;
mod homing;
mod lessons;
mod macros;
mod meeting;
mod packing;
mod plan;
mod portfolio;
mod rooms;
mod score;
mod state;
#[cfg(test)]
mod tests;
mod traps;
mod tree;
mod unpacking;

pub use self::atlas::Atlas;
pub use self::distances::Distances;
pub use self::portfolio::Portfolio;
use super::engine::Board;

/// Their tables grow with the square of the floor.
const MOST_WORDS: usize = 32;

/// They start from the solved board, so there must be just one way to fill the targets.
pub fn suits<const N: usize>(board: &Board<N>) -> bool {
    let crates = board.start.cells.len();
    N <= MOST_WORDS
        && crates <= bases::MOST_CRATES
        && board.targets.len() == crates
        && board.classes.iter().all(|class| class.targets.len() == class.slots.len())
}

//! The tuned engine: Sokoban as a search over pushes, on sets of cells that are stored as bits.
//!
//! Each module uses only those before it in this list:
//!
//! 1. `job` has the requests and answers, `cost` what a search makes least, and `board` the level as the engine sees it.
//! 2. `deadlock` proves that positions are lost, and `bound` gives lower bounds on the pushes that they need.
//!    `unsolvable` has the quick proofs that a whole level is lost.
//! 3. `delivery`, `fess` (feature-space search) and `lns` (large neighbourhood search) find plans quickly, and prove nothing.
//! 4. `context` holds the tables that the searches on one level share.
//! 5. `exact` has the searches that can prove a plan optimal or a level unsolvable.
//! 6. `first_plan` runs both kinds side by side, and `shorten` improves a plan.
//! 7. `prover` uses all these for a proof, `optimum` proves one number or two, and `strategy` chooses among them.
//!
//! The engine is compiled for several sizes of cell set, and each level runs on the smallest that holds it.

mod board;
mod bound;
mod context;
mod cost;
mod deadlock;
mod delivery;
mod exact;
mod fess;
mod first_plan;
mod job;
#[cfg(feature = "kernels")]
pub mod kernels;
mod lns;
mod optimum;
mod prover;
mod shorten;
mod strategy;
#[cfg(test)]
mod tests;
mod unsolvable;

pub use self::deadlock::dead_squares;
pub use self::job::{Answer, Job, Metric, Optimize};
pub use self::unsolvable::out_of_reach;

use self::board::Grid;
use super::Level;
use crate::search::{Budget, Limit};

/// Does the job on the level, within the budget's limits.
pub fn solve(level: &Level, job: Job, budget: &Budget) -> Result<Answer, Limit> {
    if let Some(reason) = unsolvable::by_counting(level) {
        return Ok(Answer::Unsolvable(reason));
    }
    let grid = Grid::new(level);
    match grid.words() {
        ..=2 => strategy::solve::<2>(level, grid, job, budget),
        3..=4 => strategy::solve::<4>(level, grid, job, budget),
        5..=8 => strategy::solve::<8>(level, grid, job, budget),
        9..=16 => strategy::solve::<16>(level, grid, job, budget),
        17..=32 => strategy::solve::<32>(level, grid, job, budget),
        33..=160 => strategy::solve::<160>(level, grid, job, budget),
        _ => strategy::solve::<1024>(level, grid, job, budget),
    }
}

//! The tuned engine: Sokoban as a search over pushes, on bit sets.
//!
//! It is compiled for several sizes of [`CellSet`], and each level runs on the smallest that holds it.
//! Every pruning here is sound, so any search that runs dry has proved that there is no plan.

mod board;
mod cells;
pub(super) mod cpu;
mod first_plan;
mod greedy;
mod grid;
mod keys;
mod packing;
mod proof;
mod pulls;
mod pushes;
mod shorten;
mod strategy;
mod symmetry;
#[cfg(test)]
mod tests;
pub(super) mod walk;
mod workshop;

pub(super) use board::{Board, Position, Shift, Way, crate_token};
pub(super) use cells::CellSet;
pub(super) use grid::Grid;

use super::deadlock::explain;
use super::{Level, Step};
use crate::search::{Budget, Limit};

/// What kind of plan to look for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimize {
    /// The fewest actions where a fixed amount of work proves it; else the shortest plan found.
    #[default]
    Auto,
    /// The fewest actions, proven.
    Moves,
    /// The fewest pushes, proven.
    Pushes,
    /// The first plan found, as fast as possible.
    None,
}

/// What a plan can be proven to have the fewest of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Actions: moves and pushes together.
    Moves,
    /// Pushes alone.
    Pushes,
}

impl Metric {
    fn of(self, steps: &[Step]) -> u32 {
        steps.iter().filter(|step| step.is_push || self == Self::Moves).count() as u32
    }

    /// Less is better. Fewer moves break a tie.
    fn rank(self, steps: &[Step]) -> (u32, usize) {
        (self.of(steps), steps.len())
    }
}

#[derive(Debug)]
pub enum Answer {
    Plan {
        steps: Vec<Step>,
        optimal: Option<Metric>,
    },
    /// With the reason.
    Unsolvable(String),
    /// A limit ended a proof. No plan costs less than the bound.
    Unproven {
        limit: Limit,
        best: Option<Vec<Step>>,
        lower_bound: u32,
    },
}

pub enum Job {
    Solve(Optimize),
    /// Steps that solve the level.
    Shorten(Vec<Step>, Metric),
}

pub fn solve(level: &Level, job: Job, budget: &Budget) -> Result<Answer, Limit> {
    if let Some(reason) = explain::by_counting(level) {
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

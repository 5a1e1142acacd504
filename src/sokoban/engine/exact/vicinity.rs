//! The layouts of the crates that are near a plan's own, and the pushes between them.

use crate::sokoban::Direction;
use crate::sokoban::engine::board::cpu::vectorised;
use crate::sokoban::engine::board::{Board, CellSet};

/// How far a search may depart from the plan.
#[derive(Clone, Copy, Debug)]
pub struct VicinitySize {
    /// This many crates may be elsewhere than in one of the plan's layouts.
    pub displaced: usize,
    /// It may make only pushes that the plan makes too, though in any order.
    pub only_reorders: bool,
}

/// The layouts of the crates that differ little from one that a given plan passes through.
pub struct Vicinity<const N: usize> {
    /// Before the first push, and after each.
    layouts: Vec<CellSet<N>>,
    displaced: usize,
    /// By direction, the cells that a crate may be pushed from.
    pub pushes: [CellSet<N>; 4],
    /// The plan's layouts that a successor of the current position may be near.
    candidates: Vec<usize>,
}

impl<const N: usize> Vicinity<N> {
    pub fn new(
        board: &Board<N>,
        layouts: Vec<CellSet<N>>,
        VicinitySize { displaced, only_reorders }: VicinitySize,
    ) -> Self {
        let pushed = |direction: Direction| {
            let from = |pair: &[CellSet<N>]| {
                (pair[0] - pair[1]) & board.shift(&(pair[1] - pair[0]), direction.opposite())
            };
            layouts.windows(2).fold(CellSet::EMPTY, |all, pair| all | from(pair))
        };
        let pushes = if only_reorders { Direction::ALL.map(pushed) } else { [board.floor; 4] };
        Self { layouts, displaced, pushes, candidates: Vec::new() }
    }

    /// Prepares for the successors of a position, and gives the number of layouts that it looked at.
    pub fn focus(&mut self, crates: &CellSet<N>) -> usize {
        vectorised(
            #[inline(always)]
            || {
                let most = self.displaced + 1;
                let mut index = 0;
                let mut looks = 0;
                self.candidates.clear();
                while let Some(layout) = self.layouts.get(index) {
                    let apart = (*crates - *layout).len();
                    if apart <= most {
                        self.candidates.push(index);
                    }
                    // A push changes the difference by at most one.
                    index += apart.saturating_sub(most).max(1);
                    looks += 1;
                }
                looks + 2 * self.candidates.len()
            },
        )
    }

    pub fn admits(&self, crates: &CellSet<N>) -> bool {
        vectorised(
            #[inline(always)]
            || self.candidates.iter().any(|&index| (*crates - self.layouts[index]).len() <= self.displaced),
        )
    }
}

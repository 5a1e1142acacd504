//! Crates that can never move again.
//!
//! A crate is stuck on an axis if it has a wall on either side, dead squares on both, or a frozen crate on
//! either. The frozen crates are the largest set that is stuck on both axes: none of them can move first.

use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet};

/// Finds the crates that can never move again.
pub struct FreezeTest<const N: usize> {
    /// The cells where a lone crate is stuck.
    stuck_across: CellSet<N>,
    stuck_along: CellSet<N>,
}

impl<const N: usize> FreezeTest<N> {
    pub fn new(board: &Board<N>) -> Self {
        let stuck = |direction: Direction| {
            let movable = |direction: Direction| board.between(&board.floor, &board.live, direction);
            board.floor - movable(direction) - movable(direction.opposite())
        };
        Self { stuck_across: stuck(Direction::East), stuck_along: stuck(Direction::North) }
    }

    pub fn frozen(&self, board: &Board<N>, crates: &CellSet<N>) -> CellSet<N> {
        let mut frozen = *crates;
        while self.thaw(board, &mut frozen) {}
        frozen
    }

    /// The frozen crates, if the one on `cell` is among them.
    #[inline]
    pub fn frozen_with(&self, board: &Board<N>, crates: &CellSet<N>, cell: usize) -> Option<CellSet<N>> {
        let mut frozen = *crates;
        while self.thaw(board, &mut frozen) {
            if !frozen.contains(cell) {
                return None;
            }
        }
        Some(frozen)
    }

    /// Drops the crates that the others do not hold. Returns whether there were any.
    #[inline(always)]
    fn thaw(&self, board: &Board<N>, frozen: &mut CellSet<N>) -> bool {
        let across =
            self.stuck_across | board.shift(frozen, Direction::East) | board.shift(frozen, Direction::West);
        let along =
            self.stuck_along | board.shift(frozen, Direction::North) | board.shift(frozen, Direction::South);
        let loose = *frozen - (across & along);
        *frozen -= loose;
        !loose.is_empty()
    }
}

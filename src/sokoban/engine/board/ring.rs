//! The eight cells around a cell, which often tell without a flood that a crate there cuts nothing off.

use super::cells::CellSet;
use super::grid::Grid;
use crate::sokoban::Direction;

/// How an area goes round one cell. Bit `i` of a mask stands for the side `Direction::ALL[i]`.
pub struct Ring {
    /// By side, the neighbour of the cell.
    pub beside: [usize; 4],
    /// The sides that are in the area.
    pub open: u8,
    /// The sides that are joined to the next one round their corner.
    pub joins: u8,
}

impl Ring {
    #[inline]
    pub fn new<const N: usize>(grid: &Grid, area: &CellSet<N>, centre: usize) -> Self {
        let beside = Direction::ALL.map(|side| grid.next(centre, side));
        let corners = [0, 1, 2, 3].map(|side| grid.next(beside[side], Direction::ALL[(side + 1) % 4]));
        let open = mask(beside, area);
        Self { beside, open, joins: mask(corners, area) & open & (open >> 1 | open << 3) }
    }

    /// Whether the area is sure to stay in one piece without the centre.
    #[inline]
    pub fn is_one_arc(&self) -> bool {
        self.open.count_ones() <= self.joins.count_ones() + 1
    }

    #[inline]
    pub fn sides_in<const N: usize>(&self, cells: &CellSet<N>) -> u8 {
        mask(self.beside, cells)
    }
}

#[inline]
fn mask<const N: usize>(by_side: [usize; 4], cells: &CellSet<N>) -> u8 {
    (0..4).fold(0, |mask, side| mask | u8::from(cells.contains(by_side[side])) << side)
}

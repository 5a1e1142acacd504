//! The distances from every cell to one layout of the crates, as rows for a matching.

use super::atlas::FAR;
use crate::sokoban::bound::{IMPOSSIBLE, Matching};
use crate::sokoban::engine::Board;

pub struct Distances {
    size: usize,
    /// By cell.
    rows: Vec<i32>,
    /// By class, a row that bars the cells of the others.
    barred: Vec<Vec<i32>>,
}

impl Distances {
    /// `homes` has a cell for each slot. `unreachable` stands in where there is no way.
    pub fn new<const N: usize>(
        board: &Board<N>,
        homes: &[usize],
        distance: impl Fn(usize, usize) -> u16,
        unreachable: i32,
    ) -> Self {
        let pairs =
            (0..board.grid.is_floor.len()).flat_map(|cell| homes.iter().map(move |&home| (cell, home)));
        let rows = pairs
            .map(|(cell, home)| distance(cell, home))
            .map(|it| if it == FAR { unreachable } else { it.into() });
        let bars = |class: usize| {
            board.class_of.iter().map(|&other| if other == class { 0 } else { IMPOSSIBLE }).collect()
        };
        Self { size: homes.len(), rows: rows.collect(), barred: (0..board.classes.len()).map(bars).collect() }
    }

    #[inline]
    pub fn row(&self, cell: usize) -> &[i32] {
        &self.rows[cell * self.size..][..self.size]
    }

    #[inline]
    pub fn barred(&self, class: usize) -> &[i32] {
        &self.barred[class]
    }

    /// Gives the matching a row for the crate in each slot.
    pub fn fill<const N: usize>(&self, matching: &mut Matching, board: &Board<N>, cells: &[usize]) {
        for (slot, (&cell, &class)) in cells.iter().zip(&board.class_of).enumerate() {
            matching.set_row(slot, self.row(cell), self.barred(class));
        }
    }
}

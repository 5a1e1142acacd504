//! The freed crates of one repair: where they are, and what that costs.
//!
//! A crate's *home* is the cell of its mate. Two freed crates of a class trade homes whenever a step makes that cheaper.

use super::gap::Gap;
use super::settings::MOST_FREED;
use crate::sokoban::engine::board::{CellSet, CrateStep, Way, crate_token};

/// What a crate on some cell costs with each home.
pub type Row = [i32; MOST_FREED];

/// The cells of the freed crates.
#[derive(Clone, Copy)]
pub struct Placement {
    /// By the index of the home. Those past the last are unused.
    cells: [u16; MOST_FREED],
    pub hash: u64,
    pub cost: i32,
    /// The steps that the crates have made to get here.
    pub steps: u32,
}

impl Placement {
    #[inline]
    pub fn cell(&self, index: usize) -> usize {
        self.cells[index].into()
    }
}

/// The homes of the freed crates, and the costs of the cells that they have been to.
pub struct FreedCrates<'r, 'a, const N: usize> {
    gap: &'r Gap<'a, N>,
    way: Way,
    /// By index.
    homes: &'r [usize],
    classes: Vec<usize>,
    /// By cell. Only those of `has_row` are filled in.
    rows: &'r mut [Row],
    has_row: CellSet<N>,
}

impl<'r, 'a, const N: usize> FreedCrates<'r, 'a, N> {
    /// The gap must have measured the homes.
    pub fn new(
        gap: &'r Gap<'a, N>,
        way: Way,
        homes: &'r [usize],
        classes: Vec<usize>,
        rows: &'r mut [Row],
    ) -> Self {
        Self { gap, way, homes, classes, rows, has_row: CellSet::EMPTY }
    }

    pub fn count(&self) -> usize {
        self.homes.len()
    }

    pub fn place(&mut self, cells: impl Iterator<Item = usize>) -> Placement {
        let mut placement = Placement { cells: [0; MOST_FREED], hash: 0, cost: 0, steps: 0 };
        for (index, cell) in cells.enumerate() {
            self.fill_row(cell);
            placement.cells[index] = cell as u16;
            placement.cost += self.rows[cell][index];
        }
        placement
    }

    #[inline]
    pub fn cells(&self, placement: &Placement) -> CellSet<N> {
        (0..self.count()).map(|index| placement.cell(index)).collect()
    }

    pub fn index_at(&self, placement: &Placement, cell: usize) -> Option<usize> {
        (0..self.count()).find(|&index| placement.cell(index) == cell)
    }

    /// The least cost once a crate has come to a cell, and the index of the home that it has for that.
    #[inline]
    pub fn cost_after(&mut self, placement: &Placement, index: usize, to: usize) -> (i32, usize) {
        self.fill_row(to);
        let row = |index: usize| &self.rows[placement.cell(index)];
        let mut least = (self.rows[to][index], index);
        for other in 0..self.count() {
            let traded = self.rows[to][other] + row(other)[index] - row(other)[other];
            if traded < least.0 && self.classes[other] == self.classes[index] {
                least = (traded, other);
            }
        }
        (placement.cost - row(index)[index] + least.0, least.1)
    }

    #[inline]
    pub fn make(&mut self, placement: &mut Placement, index: usize, CrateStep { from, to, .. }: CrateStep) {
        let (cost, home) = self.cost_after(placement, index, to);
        (placement.cost, placement.cells[index]) = (cost, to as u16);
        placement.cells.swap(index, home);
        placement.hash ^= crate_token(self.classes[index], from) ^ crate_token(self.classes[index], to);
        placement.steps += 1;
    }

    #[inline]
    fn fill_row(&mut self, cell: usize) {
        if !self.has_row.contains(cell) {
            self.has_row.insert(cell);
            let entries = self.rows[cell].iter_mut().zip(self.homes);
            entries.for_each(|(entry, &home)| *entry = self.gap.cost(self.way, cell, home));
        }
    }
}

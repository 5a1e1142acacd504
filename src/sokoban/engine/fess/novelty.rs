//! Novelty, after Lipovetzky and Geffner: whether a position has two crates where none of its kind has had them.
//!
//! Most positions only shuffle what has been seen, so a search that puts the novel ones first gets around.

use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::CellSet;

/// The pairs of cells that have held crates together, for each kind of position.
pub struct Novelty<'a, const N: usize> {
    /// By kind and cell, the cells that have had crates at the same time as that one.
    companions: Map<u64, Vec<CellSet<N>>>,
    cells: usize,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> Novelty<'a, N> {
    pub fn new(cells: usize, budget: &'a Budget<'a>) -> Self {
        Self { companions: Map::default(), cells, budget, lease: budget.lease() }
    }

    /// Whether the crates are novel for their kind. They are not from then on.
    pub fn admit(&mut self, kind: u64, crates: &CellSet<N>) -> Result<bool, Limit> {
        if !self.companions.contains_key(&kind) {
            self.lease.grow((self.cells + 4) * size_of::<CellSet<N>>())?;
        }
        let companions = self.companions.entry(kind).or_insert_with(|| vec![CellSet::EMPTY; self.cells]);
        let mut unseen = CellSet::EMPTY;
        let mut count = 0;
        for cell in crates.cells() {
            unseen |= *crates - companions[cell];
            companions[cell] |= *crates;
            count += 1;
        }
        self.budget.spend(5 + count * N / 2).map(|()| !unseen.is_empty())
    }
}

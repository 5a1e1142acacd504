//! Push distances from every place.

use super::lanes::{self, Lanes};
use super::matching::IMPOSSIBLE;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateSides, PushGraph, UNREACHABLE};

/// Matchings on more than this would take longer than they save.
const MOST_TARGETS: usize = 1024;
const MOST_DISTANCES: usize = 1 << 22;
/// Longer distances are cut to this, so that no sum of them reaches half of [`IMPOSSIBLE`].
const FARTHEST: u32 = IMPOSSIBLE as u32 / (1 << 17) - 1;

/// What a table measures distances to: each target, or else the nearest target of each class.
pub struct DistanceColumns {
    pub are_targets: bool,
    cells: Vec<Vec<usize>>,
    /// By class and column: [`IMPOSSIBLE`] where the target is not the class's, or else 0.
    barred: Vec<Vec<Lanes>>,
}

impl DistanceColumns {
    /// `homes` are those of each class.
    pub fn new<const N: usize>(board: &Board<N>, homes: &[CellSet<N>]) -> Self {
        let cells: Vec<usize> = homes.iter().fold(CellSet::EMPTY, |all, &own| all | own).cells().collect();
        let crates = board.start.cells.len();
        let are_targets = (crates..=MOST_TARGETS.min(4 * crates + 16)).contains(&cells.len())
            && cells.len() * board.pushes.sides.count() <= MOST_DISTANCES;
        if !are_targets {
            let cells = homes.iter().map(|own| own.cells().collect()).collect();
            return Self { are_targets, cells, barred: Vec::new() };
        }
        let bars = |own: &CellSet<N>| {
            lanes::row_of(cells.iter().map(|&cell| if own.contains(cell) { 0 } else { IMPOSSIBLE }), 0)
        };
        let barred = homes.iter().map(bars).collect();
        Self { are_targets, cells: cells.into_iter().map(|cell| vec![cell]).collect(), barred }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = usize> {
        self.cells[column].iter().copied()
    }

    #[inline]
    pub fn barred(&self, class: usize) -> &[Lanes] {
        &self.barred[class]
    }
}

/// The pushes that a lone crate needs from each place to each column.
pub struct DistanceTable {
    sides: CrateSides,
    /// A row for each place.
    distances: Vec<Lanes>,
    blocks: usize,
}

impl DistanceTable {
    pub fn bytes(pushes: &PushGraph, columns: &DistanceColumns) -> usize {
        pushes.sides.count() * lanes::blocks(columns.count()) * size_of::<Lanes>()
            + pushes.sides.bytes()
            + size_of::<Self>()
    }

    pub fn new(pushes: &PushGraph, columns: &DistanceColumns, budget: &Budget) -> Result<Self, Limit> {
        let blocks = lanes::blocks(columns.count());
        let mut distances = vec![Lanes::default(); pushes.sides.count() * blocks];
        for column in 0..columns.count() {
            budget.spend(4 * pushes.sides.count())?;
            let entries = distances.chunks_exact_mut(blocks).map(|row| &mut row.as_flattened_mut()[column]);
            for (entry, distance) in entries.zip(pushes.distances(columns.cells(column))) {
                *entry = if distance == UNREACHABLE { IMPOSSIBLE } else { distance.min(FARTHEST) as i32 };
            }
        }
        Ok(Self { sides: pushes.sides.clone(), distances, blocks })
    }

    #[inline]
    pub fn row(&self, cell: usize, agent: usize) -> &[Lanes] {
        &self.distances[self.sides.place(cell, agent) * self.blocks..][..self.blocks]
    }
}

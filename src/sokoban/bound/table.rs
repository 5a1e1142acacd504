//! Push distances from every place.

use super::matching::IMPOSSIBLE;
use super::push_graph::{PushGraph, UNREACHABLE};
use super::sides::Sides;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::Board;

/// Matchings on more than this would take longer than they save.
const MOST_TARGETS: usize = 1024;
const MOST_DISTANCES: usize = 1 << 22;
/// Longer distances are cut to this, so that no sum of them can pass for [`IMPOSSIBLE`].
const FARTHEST: u32 = IMPOSSIBLE as u32 / (1 << 16) - 1;

/// What a table measures distances to: each target, or else the nearest target of each class.
pub struct Columns {
    pub are_targets: bool,
    cells: Vec<Vec<usize>>,
    /// By class and column: [`IMPOSSIBLE`] where the target is not the class's, or else 0.
    barred: Vec<Vec<i32>>,
}

impl Columns {
    pub fn new<const N: usize>(board: &Board<N>) -> Self {
        let (targets, crates) = (board.targets.len(), board.start.cells.len());
        let are_targets = (crates..=MOST_TARGETS.min(4 * crates + 16)).contains(&targets)
            && targets * board.pushes.sides.count() <= MOST_DISTANCES;
        let classes = board.classes.iter();
        if !are_targets {
            let cells = classes.map(|class| class.targets.cells().collect()).collect();
            return Self { are_targets, cells, barred: Vec::new() };
        }
        let bar = |is_own: bool| if is_own { 0 } else { IMPOSSIBLE };
        let barred = classes
            .map(|class| board.targets.cells().map(|cell| bar(class.targets.contains(cell))).collect());
        Self {
            are_targets,
            cells: board.targets.cells().map(|cell| vec![cell]).collect(),
            barred: barred.collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = usize> {
        self.cells[column].iter().copied()
    }

    #[inline]
    pub fn barred(&self, class: usize) -> &[i32] {
        &self.barred[class]
    }
}

pub struct Table {
    sides: Sides,
    /// A row for each place.
    distances: Vec<i32>,
    columns: usize,
}

impl Table {
    pub fn bytes(pushes: &PushGraph, columns: &Columns) -> usize {
        pushes.sides.count() * columns.count() * size_of::<i32>() + pushes.sides.bytes() + size_of::<Self>()
    }

    pub fn new(pushes: &PushGraph, columns: &Columns, budget: &Budget) -> Result<Self, Limit> {
        let mut distances = vec![0; pushes.sides.count() * columns.count()];
        for column in 0..columns.count() {
            budget.spend(4 * pushes.sides.count())?;
            let entries = distances[column..].iter_mut().step_by(columns.count());
            for (entry, distance) in entries.zip(pushes.distances(columns.cells(column))) {
                *entry = if distance == UNREACHABLE { IMPOSSIBLE } else { distance.min(FARTHEST) as i32 };
            }
        }
        Ok(Self { sides: pushes.sides.clone(), distances, columns: columns.count() })
    }

    #[inline]
    pub fn row(&self, cell: usize, agent: usize) -> &[i32] {
        &self.distances[self.sides.place(cell, agent) * self.columns..][..self.columns]
    }
}

//! What never changes in a level, and a position on it.

use std::ops::Range;

use super::{CellSet, Grid};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::bound::PushGraph;
use crate::sokoban::{Direction, Level, Terrain};

pub struct Board<'a, const N: usize> {
    pub grid: Grid,
    pub floor: CellSet<N>,
    /// Of any class.
    pub targets: CellSet<N>,
    /// Where a crate of some class could still reach a target. The other floor cells are the dead squares.
    pub live: CellSet<N>,
    pub classes: Vec<Class<N>>,
    /// By slot.
    pub class_of: Vec<usize>,
    pub start: Position<N>,
    pub pushes: PushGraph,
    _lease: Lease<'a>,
}

pub struct Class<const N: usize> {
    pub slots: Range<usize>,
    pub targets: CellSet<N>,
    pub live: CellSet<N>,
}

#[derive(Clone)]
pub struct Position<const N: usize> {
    pub agent: usize,
    pub crates: CellSet<N>,
    /// The crates' cells by slot: class after class, and ascending within each, so that crates which
    /// can stand in for each other make one state however they are shuffled.
    pub cells: Vec<usize>,
}

/// The grid, the push graph and each search's small tables.
const BYTES_PER_CELL: usize = 200;

impl<'a, const N: usize> Board<'a, N> {
    pub fn new(level: &Level, grid: Grid, budget: &'a Budget) -> Result<Self, Limit> {
        let mut lease = budget.lease();
        lease.grow(grid.is_floor.len() * BYTES_PER_CELL + level.classes.len() * size_of::<Class<N>>())?;
        let on_floor = |&cell: &usize| (level.terrain[cell] == Terrain::Floor).then(|| grid.cell_of(cell));
        let mut slots: Vec<(usize, usize)> =
            level.crates.iter().filter_map(|item| Some((item.class, on_floor(&item.cell)?))).collect();
        slots.sort_unstable();
        let agent = grid.cell_of(level.agent);
        let pushes = PushGraph::new(&grid, |_| true, agent);
        let (mut classes, mut class_of) = (Vec::new(), Vec::new());
        for members in slots.chunk_by(|a, b| a.0 == b.0) {
            budget.spend(grid.is_floor.len() * 4)?;
            let targets: CellSet<N> =
                level.classes[members[0].0].targets.iter().filter_map(on_floor).collect();
            let slots = class_of.len()..class_of.len() + members.len();
            class_of.resize(slots.end, classes.len());
            classes.push(Class { slots, targets, live: pushes.live_cells(targets.cells()).collect() });
        }
        let cells: Vec<usize> = slots.iter().map(|slot| slot.1).collect();
        Ok(Self {
            floor: (0..grid.is_floor.len()).filter(|&cell| grid.is_floor[cell]).collect(),
            targets: classes.iter().fold(CellSet::EMPTY, |all, class| all | class.targets),
            live: classes.iter().fold(CellSet::EMPTY, |all, class| all | class.live),
            start: Position { agent, crates: cells.iter().copied().collect(), cells },
            grid,
            classes,
            class_of,
            pushes,
            _lease: lease,
        })
    }

    #[inline]
    pub fn class(&self, slot: usize) -> &Class<N> {
        &self.classes[self.class_of[slot]]
    }

    /// The crates that are not on a target of their own.
    pub fn misplaced(&self, position: &Position<N>) -> CellSet<N> {
        if self.classes.len() == 1 {
            return position.crates - self.targets;
        }
        let cells = position.cells.iter().enumerate();
        cells
            .filter(|&(slot, &cell)| !self.class(slot).targets.contains(cell))
            .map(|(_, &cell)| cell)
            .collect()
    }

    /// Where an agent on `from` can walk among these crates.
    #[inline]
    pub fn reach(&self, from: CellSet<N>, crates: &CellSet<N>) -> CellSet<N> {
        from.flood(&(self.floor - *crates), self.grid.stride)
    }

    /// The cells that have one of `behind` on the near side and one of `ahead` on the far side.
    #[inline(always)]
    pub fn between(&self, behind: &CellSet<N>, ahead: &CellSet<N>, direction: Direction) -> CellSet<N> {
        self.shift(behind, direction) & self.shift(ahead, direction.opposite())
    }

    /// By direction, the crates that an agent with this reach can push onto a free cell among `onto`.
    #[inline(always)]
    pub fn pushable(&self, crates: &CellSet<N>, reach: &CellSet<N>, onto: &CellSet<N>) -> [CellSet<N>; 4] {
        let free = *onto - *crates;
        let pushable = |direction: Direction| *crates & self.between(reach, &free, direction);
        [
            pushable(Direction::North),
            pushable(Direction::East),
            pushable(Direction::South),
            pushable(Direction::West),
        ]
    }

    #[inline(always)]
    pub fn shift(&self, cells: &CellSet<N>, direction: Direction) -> CellSet<N> {
        cells.shifted(direction, self.grid.stride)
    }

    #[inline(always)]
    pub fn around(&self, cells: &CellSet<N>) -> CellSet<N> {
        cells.neighbours(self.grid.stride)
    }
}

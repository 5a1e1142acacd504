//! What feature-space search works out once about a level's empty floor.

use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, PushGraph, walk};

pub const FAR: u16 = u16::MAX;
/// Hotspots cost the square of the floor to find.
const LARGEST_FLOOR_FOR_HOTSPOTS: usize = 600;

/// Distances and hotspots on a level's empty floor. A *hotspot* is a cell where a crate keeps another from some
/// target.
pub struct FloorGeometry<const N: usize> {
    cells: usize,
    /// For each pair of cells, the steps between them; and below, the pushes.
    walks: Vec<u16>,
    pushes: Vec<u16>,
    /// By cell: where a crate would reach fewer targets if there were a wall here; and the inverse.
    blocks: Vec<CellSet<N>>,
    blocked_by: Vec<CellSet<N>>,
    /// By cell, the sum of the pushes to every target in reach.
    pub remoteness: Vec<u32>,
}

impl<const N: usize> FloorGeometry<N> {
    pub fn bytes(board: &Board<N>) -> usize {
        let cells = board.grid.is_floor.len();
        cells * (4 * cells + 2 * size_of::<CellSet<N>>())
    }

    pub fn new(board: &Board<N>, budget: &Budget) -> Result<Self, Limit> {
        let cells = board.grid.is_floor.len();
        let (mut walks, mut pushes) = (vec![FAR; cells * cells], vec![FAR; cells * cells]);
        for to in board.floor.cells() {
            budget.spend(8 * cells)?;
            for (layer, steps) in walk::layers(board, to, &CellSet::EMPTY).zip(0..) {
                layer.cells().for_each(|from| walks[to * cells + from] = steps);
            }
            let distances = board.pushes.distances([to].into_iter());
            for from in board.floor.cells() {
                pushes[to * cells + from] = board.pushes.least_at(from, &distances).unwrap_or(FAR);
            }
        }
        let to_targets = |from: usize| board.targets.cells().map(move |to| to * cells + from);
        let remoteness = (0..cells)
            .map(|from| to_targets(from).map(|at| pushes[at]).filter(|&it| it != FAR).map(u32::from).sum())
            .collect();
        let (blocks, blocked_by) = (vec![CellSet::EMPTY; cells], vec![CellSet::EMPTY; cells]);
        let mut geometry = Self { cells, walks, pushes, blocks, blocked_by, remoteness };
        if board.floor.len() <= LARGEST_FLOOR_FOR_HOTSPOTS {
            geometry.find_hotspots(board, budget)?;
        }
        Ok(geometry)
    }

    #[inline]
    pub fn walk(&self, from: usize, to: usize) -> u16 {
        self.walks[to * self.cells + from]
    }

    /// The pushes that a lone crate needs, or [`FAR`].
    #[inline]
    pub fn pushes(&self, from: usize, to: usize) -> u16 {
        self.pushes[to * self.cells + from]
    }

    /// The crates that block another.
    pub fn hotspots(&self, crates: &CellSet<N>) -> CellSet<N> {
        crates.cells().fold(CellSet::EMPTY, |all, cell| all | self.blocked_by[cell]) & *crates
    }

    /// How many hotspots there are once a crate on `cell` joins the `others`, which have these `hotspots`.
    #[inline]
    pub fn hotspots_with(&self, others: &CellSet<N>, hotspots: &CellSet<N>, cell: usize) -> usize {
        (*hotspots | self.blocked_by[cell] & *others).len() + usize::from(self.blocks[cell].meets(others))
    }

    fn find_hotspots(&mut self, board: &Board<N>, budget: &Budget) -> Result<(), Limit> {
        let (Some(root), loose) = (board.targets.first(), board.live - board.targets) else { return Ok(()) };
        let freely = board.pushes.reached(board.targets.cells());
        for wall in loose.cells() {
            budget.spend(20 * self.cells)?;
            let hindered =
                PushGraph::new(&board.grid, |cell| cell != wall, root).reached(board.targets.cells());
            for cell in
                loose.cells().filter(|&cell| cell != wall && hindered[cell] & freely[cell] != freely[cell])
            {
                self.blocks[wall] |= CellSet::only(cell);
                self.blocked_by[cell] |= CellSet::only(wall);
            }
        }
        Ok(())
    }
}

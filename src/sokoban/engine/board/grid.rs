//! The engine's numbering of cells: the floor's bounding box, row by row, with one spare column.
//!
//! The spare column is never floor, so a step off either side lands on a wall.

use super::cells::NARROW_WORDS;
use crate::sokoban::{Direction, Level, Step, Terrain};

/// The engine's numbering of the cells, and which of them are floor.
#[derive(Clone)]
pub struct Grid {
    pub stride: usize,
    pub is_floor: Vec<bool>,
    /// The level's cell at the top left, and the level's row length.
    corner: usize,
    level_width: usize,
}

impl Grid {
    pub fn new(level: &Level) -> Self {
        let floor = || (0..level.terrain.len()).filter(|&cell| level.terrain[cell] == Terrain::Floor);
        let span = |of: &dyn Fn(usize) -> usize| {
            let values = floor().map(of);
            values.fold((usize::MAX, 0), |(low, high), value| (low.min(value), high.max(value)))
        };
        let ((left, right), (top, bottom)) =
            (span(&|cell| cell % level.width), span(&|cell| cell / level.width));
        let stride = right - left + 2;
        let is_floor = vec![false; stride * (bottom - top + 1)];
        let mut grid = Self { stride, is_floor, corner: top * level.width + left, level_width: level.width };
        for cell in floor() {
            let cell = grid.cell_of(cell);
            grid.is_floor[cell] = true;
        }
        grid
    }

    /// The least size of cell set that can hold this grid.
    pub fn words(&self) -> usize {
        let words = self.is_floor.len().div_ceil(64);
        if self.stride < 64 { words } else { words.max(NARROW_WORDS + 1) }
    }

    /// The engine's number for a floor cell of the level.
    pub fn cell_of(&self, level_cell: usize) -> usize {
        let offset = level_cell - self.corner;
        offset / self.level_width * self.stride + offset % self.level_width
    }

    pub fn level_cell(&self, cell: usize) -> usize {
        self.corner + cell / self.stride * self.level_width + cell % self.stride
    }

    #[inline]
    pub fn next(&self, cell: usize, direction: Direction) -> usize {
        direction.from(cell, self.stride)
    }

    /// The cell after each of the steps.
    pub fn cells_along(&self, from: usize, steps: Vec<Step>) -> impl Iterator<Item = usize> {
        steps.into_iter().scan(from, |cell, step| {
            *cell = self.next(*cell, step.direction);
            Some(*cell)
        })
    }

    /// From a cell to its neighbour.
    #[inline]
    pub fn direction(&self, from: usize, to: usize) -> Direction {
        match (from.abs_diff(to) == 1, to > from) {
            (false, false) => Direction::North,
            (true, true) => Direction::East,
            (false, true) => Direction::South,
            (true, false) => Direction::West,
        }
    }

    /// The steps between two cells if nothing were in the way.
    #[inline]
    pub fn manhattan_distance(&self, one: usize, other: usize) -> usize {
        let (one, other, stride) = (one as u32, other as u32, self.stride as u32);
        ((one % stride).abs_diff(other % stride) + (one / stride).abs_diff(other / stride)) as usize
    }

    pub fn has_floor(&self, cell: usize) -> bool {
        self.is_floor.get(cell) == Some(&true)
    }
}

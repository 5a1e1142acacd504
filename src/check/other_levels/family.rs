//! Small Sokoban levels, the smallest first: the agent at the end of a corridor or a room, with crates in a row ahead.

use crate::sokoban::Direction;

/// Column and row, counted from 1 at the bottom left.
pub type Cell = (usize, usize);

/// The length in the direction of the crates, and the breadth across it.
const SHAPES: [(usize, usize); 8] = [(2, 1), (3, 1), (4, 1), (2, 2), (5, 1), (3, 2), (4, 2), (3, 3)];
const MOST_CRATES: usize = 3;

/// A rectangle of floor with what stands on it.
pub struct SmallLevel {
    pub cells: Vec<Cell>,
    pub agent: Cell,
    pub crates: Vec<Cell>,
    /// There is one target for each crate.
    pub targets: Vec<Cell>,
}

pub fn family() -> Vec<SmallLevel> {
    let mut levels = Vec::new();
    for (length, breadth) in SHAPES {
        for crates in 1..length.min(MOST_CRATES + 1) {
            for direction in [Direction::East, Direction::North, Direction::West, Direction::South] {
                levels.push(SmallLevel::new(length, breadth, crates, direction));
            }
        }
    }
    levels
}

impl SmallLevel {
    fn new(length: usize, breadth: usize, crates: usize, direction: Direction) -> Self {
        let cell = |along: usize, across: usize| match direction {
            Direction::East => (along + 1, across + 1),
            Direction::North => (across + 1, along + 1),
            Direction::West => (length - along, across + 1),
            Direction::South => (across + 1, length - along),
        };
        // The targets vary with the direction, so that all, some and none of the crates come to be on theirs.
        let target = |place: usize| match direction {
            Direction::East => (place + 1) % length,
            Direction::West => place % crates + 1,
            Direction::North | Direction::South if place == 1 => 0,
            Direction::North | Direction::South => place,
        };
        let middle = breadth / 2;
        let mut cells: Vec<Cell> = (0..length * breadth).map(|it| cell(it % length, it / length)).collect();
        cells.sort_unstable();
        Self {
            cells,
            agent: cell(0, middle),
            crates: (1..=crates).map(|place| cell(place, middle)).collect(),
            targets: (1..=crates).map(|place| cell(target(place), middle)).collect(),
        }
    }

    /// Each cell that has a neighbour in this direction, with that neighbour.
    pub fn links(&self, direction: Direction) -> Vec<(Cell, Cell)> {
        let next = |(column, row): Cell| match direction {
            Direction::North => (column, row + 1),
            Direction::East => (column + 1, row),
            Direction::South => (column, row - 1),
            Direction::West => (column - 1, row),
        };
        let links = self.cells.iter().map(|&cell| (cell, next(cell)));
        links.filter(|link| self.cells.contains(&link.1)).collect()
    }
}

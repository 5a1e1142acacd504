//! The dead squares of a level, for people to see.

use crate::sokoban::engine::board::{Grid, PushGraph};
use crate::sokoban::{Level, Terrain};

/// The floor from which no crate, even alone on the board, can be pushed to a target of its own.
pub fn dead_squares(level: &Level) -> Vec<usize> {
    let grid = Grid::new(level);
    let is_floor = |cell: &usize| level.terrain[*cell] == Terrain::Floor;
    let targets = level.crates.iter().map(|item| item.class).collect::<crate::hash::Set<usize>>();
    let targets = targets.into_iter().flat_map(|class| level.classes[class].targets.iter().copied());
    let mut is_live = vec![false; grid.is_floor.len()];
    PushGraph::new(&grid, |_| true, grid.cell_of(level.agent))
        .live_cells(targets.filter(is_floor).map(|cell| grid.cell_of(cell)))
        .for_each(|cell| is_live[cell] = true);
    (0..level.terrain.len()).filter(is_floor).filter(|&cell| !is_live[grid.cell_of(cell)]).collect()
}

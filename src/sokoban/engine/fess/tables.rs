//! The tables that feature-space search builds once for a level.

use super::geometry::FloorGeometry;
use super::start_cells::solved_states;
use super::state::FessState;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::Board;
use crate::sokoban::engine::bound::chosen_targets;

/// The tables that all feature-space searches on a level share, on any number of threads.
pub struct FessTables<const N: usize> {
    /// The searches start from the solved board too, so this one has one goal. Where the level has more, it has
    /// only the targets of the cheapest matching.
    pub board: Board<N>,
    pub(super) geometry: FloorGeometry<N>,
    pub(super) solved: Vec<FessState<N>>,
}

impl<const N: usize> FessTables<N> {
    /// None if the level is large, since the tables grow with the square of the floor, or if its solved board cannot be taken apart.
    pub fn new(level: &Board<N>, lease: &mut Lease, budget: &Budget) -> Result<Option<Self>, Limit> {
        if level.is_large() {
            return Ok(None);
        }
        let Some(targets) = chosen_targets(level, &level.start, budget)? else { return Ok(None) };
        let board = level.with_ends(level.start.clone(), &targets, budget)?;
        let solved = solved_states(&board, budget)?;
        if solved.is_empty() {
            return Ok(None);
        }
        lease.grow(FloorGeometry::bytes(&board))?;
        Ok(Some(Self { geometry: FloorGeometry::new(&board, budget)?, board, solved }))
    }
}

//! What all the fast searches on a level share, on any number of threads.

use super::atlas::Atlas;
use super::bases::{MOST_CRATES, solved_states};
use super::state::State;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::bound::Bound;
use crate::sokoban::engine::{Board, CellSet};

/// Their tables grow with the square of the floor.
pub const MOST_WORDS: usize = 32;

pub struct Site<const N: usize> {
    /// The searches start from the solved board too, so this one has one goal. Where the level has more, it has
    /// only the targets of the cheapest matching.
    pub board: Board<N>,
    pub(super) atlas: Atlas<N>,
    pub(super) solved: Vec<State<N>>,
}

impl<const N: usize> Site<N> {
    /// None if the level is too large, or its solved board cannot be taken apart.
    pub fn new(level: &Board<N>, lease: &mut Lease, budget: &Budget) -> Result<Option<Self>, Limit> {
        if N > MOST_WORDS || level.start.cells.len() > MOST_CRATES {
            return Ok(None);
        }
        let Some(targets) = chosen_targets(level, budget)? else { return Ok(None) };
        let board = level.leg(level.start.clone(), &targets, budget)?;
        let solved = solved_states(&board, budget)?;
        if solved.is_empty() {
            return Ok(None);
        }
        lease.grow(Atlas::bytes(&board))?;
        Ok(Some(Self { atlas: Atlas::new(&board, budget)?, board, solved }))
    }
}

/// By slot.
fn chosen_targets<const N: usize>(board: &Board<N>, budget: &Budget) -> Result<Option<Vec<usize>>, Limit> {
    if board.has_one_goal() {
        return Ok(Some(board.solved_cells().collect()));
    }
    let mut bound = Bound::new(board, budget)?;
    Ok(bound.start_from(&board.start, &CellSet::EMPTY)?.and_then(|_| bound.assignment()))
}

//! A bound that knows of no frozen crates or conflicts.

use super::heuristic::{CrateMove, Heuristic};
use crate::search::Limit;
use crate::sokoban::engine::board::{CellSet, Position};

/// The plain matching bound, which a search from both ends needs because it is consistent. It is solved only
/// when asked.
pub struct ConsistentHeuristic<'a, const N: usize> {
    bound: Heuristic<'a, N>,
    /// The latest question about the current position, with its answer.
    latest: Option<(CrateMove, Option<u32>)>,
}

impl<'a, const N: usize> ConsistentHeuristic<'a, N> {
    pub fn new(bound: Heuristic<'a, N>) -> Self {
        Self { bound, latest: None }
    }

    /// Forgets the current position, since the next question is about another.
    pub fn move_on(&mut self) {
        self.latest = None;
    }

    pub fn after(&mut self, position: &Position<N>, change: CrateMove) -> Result<Option<u32>, Limit> {
        match self.latest {
            Some((asked, answer)) if asked == change => return Ok(answer),
            Some(_) => {}
            None => _ = self.bound.start_from(position, &CellSet::EMPTY)?,
        }
        Ok(self.latest.insert((change, self.bound.after(position, change, None)?)).1)
    }
}

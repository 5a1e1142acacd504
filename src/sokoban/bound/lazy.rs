//! A bound that is consistent, as it knows of no frozen crates or conflicts, and costs nothing until it is asked.

use super::{Bound, Change};
use crate::search::Limit;
use crate::sokoban::engine::{CellSet, Position};

pub struct LazyBound<'a, const N: usize> {
    bound: Bound<'a, N>,
    /// The latest question about the position at hand, with its answer.
    latest: Option<(Change, Option<u32>)>,
}

impl<'a, const N: usize> LazyBound<'a, N> {
    pub fn new(bound: Bound<'a, N>) -> Self {
        Self { bound, latest: None }
    }

    /// The next question is about another position.
    pub fn move_on(&mut self) {
        self.latest = None;
    }

    pub fn after(&mut self, position: &Position<N>, change: Change) -> Result<Option<u32>, Limit> {
        match self.latest {
            Some((asked, answer)) if asked == change => return Ok(answer),
            Some(_) => {}
            None => _ = self.bound.start_from(position, &CellSet::EMPTY)?,
        }
        Ok(self.latest.insert((change, self.bound.after(position, change, None)?)).1)
    }
}

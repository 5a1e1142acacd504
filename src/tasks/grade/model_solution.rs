//! A teacher's theory, with what is worked out about it once for the whole class.

use crate::check::ReferenceTheory;
use crate::diagnostic::Error;
use crate::search::Budget;
use crate::tasks::puzzle::Puzzle;

/// The reference of a task, with or without an instance.
pub struct ModelSolution {
    pub puzzle: Puzzle,
    pub analysed: ReferenceTheory,
}

impl ModelSolution {
    pub fn new(puzzle: Puzzle, budget: &Budget) -> Result<Self, Error> {
        let analysis = budget.run(|| ReferenceTheory::new(puzzle.theory()?.0, budget));
        Ok(Self { analysed: analysis.map_err(|stop| puzzle.error(stop))?, puzzle })
    }
}

//! What the searches on one level have in common: the board, the limits, and tables that are built once they are needed.

use std::cell::{Cell, OnceCell, RefCell};

use super::board::{Board, Way};
use super::bound::{PatternDatabase, SharedPatternDatabase};
use super::fess::{FessTables, SearchFactory};
use crate::search::{Budget, Lease, Limit, if_it_fits};

/// The board, the budget and the tables that all searches for one level share on one thread.
pub struct SolverContext<'a, const N: usize> {
    pub board: &'a Board<N>,
    pub budget: &'a Budget<'a>,
    /// The threads of one job have different seeds, so that they make different random choices.
    pub seed: Cell<u64>,
    pub groups: SharedPatternDatabase<'a, N>,
    tables: &'a OnceCell<Option<FessTables<N>>>,
    lease: RefCell<Lease<'a>>,
}

impl<const N: usize> SolverContext<'_, N> {
    /// Runs a job with a new context. `counts` says that the job counts pushes or moves, since only then do
    /// conflicts help.
    pub fn open<T>(
        board: &Board<N>,
        counts: bool,
        budget: &Budget,
        job: impl FnOnce(&SolverContext<N>) -> T,
    ) -> T {
        let tables = &OnceCell::new();
        let groups = if counts {
            PatternDatabase::with_conflicts(board, budget)
        } else {
            PatternDatabase::deadlocks(board, Way::Push, budget)
        };
        job(&SolverContext {
            board,
            budget,
            seed: Cell::new(0),
            groups,
            tables,
            lease: RefCell::new(budget.lease()),
        })
    }
}

impl<'a, const N: usize> SolverContext<'a, N> {
    /// The tables for feature-space search, which are built on first use. None if it does not suit the level, or
    /// the memory limit.
    pub fn tables(&self) -> Result<Option<&'a FessTables<N>>, Limit> {
        if self.tables.get().is_none() {
            _ = self.tables.set(
                if_it_fits(FessTables::new(self.board, &mut self.lease.borrow_mut(), self.budget))?.flatten(),
            );
        }
        Ok(self.tables.get().and_then(Option::as_ref))
    }

    pub fn factory(&self, tables: &'a FessTables<N>) -> Result<SearchFactory<'a, N>, Limit> {
        let groups = match self.board.has_one_goal() {
            true => self.groups.clone(),
            false => PatternDatabase::deadlocks(&tables.board, Way::Push, self.budget),
        };
        SearchFactory::new(tables, groups, self.seed.get(), self.budget)
    }
}

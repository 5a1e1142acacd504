//! What the searches on one level have in common: the board, the limits, and tables that are built once they are needed.

use std::cell::{OnceCell, RefCell};

use super::{Board, Way};
use crate::search::{Budget, Lease, Limit, if_it_fits};
use crate::sokoban::bound::{Groups, SharedGroups};
use crate::sokoban::fast::{Nursery, Site};

pub struct Workshop<'a, const N: usize> {
    pub board: &'a Board<N>,
    pub budget: &'a Budget<'a>,
    pub groups: SharedGroups<'a, N>,
    site: &'a OnceCell<Option<Site<N>>>,
    lease: RefCell<Lease<'a>>,
}

impl<const N: usize> Workshop<'_, N> {
    /// Conflicts only help a job that counts pushes or moves.
    pub fn open<T>(
        board: &Board<N>,
        counts: bool,
        budget: &Budget,
        job: impl FnOnce(&Workshop<N>) -> T,
    ) -> T {
        let site = &OnceCell::new();
        let groups = if counts {
            Groups::with_conflicts(board, budget)
        } else {
            Groups::deadlocks(board, Way::Push, budget)
        };
        job(&Workshop { board, budget, groups, site, lease: RefCell::new(budget.lease()) })
    }
}

impl<'a, const N: usize> Workshop<'a, N> {
    /// None if the fast searches do not suit the level, or the memory limit.
    pub fn site(&self) -> Result<Option<&'a Site<N>>, Limit> {
        if self.site.get().is_none() {
            _ = self
                .site
                .set(if_it_fits(Site::new(self.board, &mut self.lease.borrow_mut(), self.budget))?.flatten());
        }
        Ok(self.site.get().and_then(Option::as_ref))
    }

    pub fn nursery(&self, site: &'a Site<N>) -> Result<Nursery<'a, N>, Limit> {
        let groups = match self.board.has_one_goal() {
            true => self.groups.clone(),
            false => Groups::deadlocks(&site.board, Way::Push, self.budget),
        };
        Nursery::new(site, groups, 0, self.budget)
    }
}

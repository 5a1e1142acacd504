//! Sets up the feature-space searches of one thread, which share their deadlock tests, packing plan and random
//! numbers.

use super::deadlock_tests::{DeadlockTests, SharedDeadlockTests};
use super::hub_guide::HubGuide;
use super::packing_guide::PackingGuide;
use super::state::FessState;
use super::tables::FessTables;
use super::tree::{FessTree, Guide};
use super::unpacking_guide::{UnpackingGuide, is_unpacked, plan_of};
use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::bound::SharedPatternDatabase;

/// Makes the feature-space searches of one thread, and holds what they share.
pub struct SearchFactory<'a, const N: usize> {
    pub tables: &'a FessTables<N>,
    pub budget: &'a Budget<'a>,
    pub groups: SharedPatternDatabase<'a, N>,
    pub(super) deadlocks: SharedDeadlockTests<'a, N>,
    /// The backward search for the packing plan that uses no random noise.
    pub(super) planner: FessTree<'a, N>,
    pub(super) random: Random,
}

impl<'a, const N: usize> SearchFactory<'a, N> {
    /// `groups` must be for the board of `tables`. Each thread has a seed of its own.
    pub fn new(
        tables: &'a FessTables<N>,
        groups: SharedPatternDatabase<'a, N>,
        seed: u64,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let FessTables { board, geometry, solved } = tables;
        let planner = FessTree::new(
            Box::new(UnpackingGuide::new(board, geometry, true, budget)),
            solved,
            board,
            budget,
        )?
        .favouring_novelty(true);
        let deadlocks = DeadlockTests::shared(board, groups.clone(), budget)?;
        Ok(Self { tables, budget, groups, deadlocks, planner, random: Random::new(seed) })
    }

    /// Gives the search for the packing plan this much more work, unless it has a plan for every crate.
    pub(super) fn plan_further(&mut self, work: u64) -> Result<(), Limit> {
        unpack(&mut self.planner, work, self.budget)
    }

    pub(super) fn forwards(&self, guide: impl Guide<N> + 'a) -> Result<FessTree<'a, N>, Limit> {
        FessTree::new(
            Box::new(guide),
            &[FessState::start(&self.tables.board)],
            &self.tables.board,
            self.budget,
        )
    }

    pub(super) fn backwards(&self, guide: impl Guide<N> + 'a) -> Result<FessTree<'a, N>, Limit> {
        FessTree::new(Box::new(guide), &self.tables.solved, &self.tables.board, self.budget)
    }

    pub(super) fn packing(&self, planner: &FessTree<N>, clears: bool) -> Result<PackingGuide<'a, N>, Limit> {
        let FessTables { board, geometry, .. } = self.tables;
        let plan = plan_of(planner, board, self.budget)?;
        Ok(PackingGuide::new(board, geometry, plan, self.deadlocks.clone(), clears, self.budget))
    }

    /// A guide along a new packing plan, found with random noise in at most this much work.
    pub(super) fn randomised_packing(&mut self, work: u64) -> Result<PackingGuide<'a, N>, Limit> {
        let seed = self.random.next();
        let clears = self.random.below(3) > 0;
        let mut planner = self.backwards(self.unpacking(true).with_noise(seed))?;
        unpack(&mut planner, work, self.budget)?;
        Ok(self.packing(&planner, clears)?.with_noise(seed))
    }

    pub(super) fn unpacking(&self, lets_vanish: bool) -> UnpackingGuide<'a, N> {
        UnpackingGuide::new(&self.tables.board, &self.tables.geometry, lets_vanish, self.budget)
    }

    /// A guide forwards to the best state of a backward search.
    pub(super) fn hub_guide(&self, hub_search: &FessTree<N>) -> HubGuide<'a, N> {
        let (FessTables { board, geometry, .. }, hub) = (self.tables, hub_search.state(hub_search.best().1));
        HubGuide::new(board, geometry, self.deadlocks.clone(), &hub.position.cells, self.budget)
    }
}

fn unpack<const N: usize>(planner: &mut FessTree<N>, work: u64, budget: &Budget) -> Result<(), Limit> {
    let until = budget.work() + work;
    while !is_unpacked(planner) && budget.work() < until && planner.grow()?.is_some() {}
    Ok(())
}

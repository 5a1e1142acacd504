//! Starts the searches of one thread, which share their deadlock tests, their packing plan and their dice.

use super::homing::Homing;
use super::packing::Packing;
use super::site::Site;
use super::state::State;
use super::traps::{SharedTraps, Traps};
use super::tree::{Guide, Tree};
use super::unpacking::{Unpacking, is_unpacked, plan_of};
use crate::hash::scrambled;
use crate::search::{Budget, Limit};
use crate::sokoban::bound::SharedGroups;

pub struct Nursery<'a, const N: usize> {
    pub site: &'a Site<N>,
    pub budget: &'a Budget<'a>,
    pub groups: SharedGroups<'a, N>,
    traps: SharedTraps<'a, N>,
    /// The search for the packing plan that leaves nothing to chance.
    pub(super) planner: Tree<'a, N>,
    dice: u64,
}

impl<'a, const N: usize> Nursery<'a, N> {
    /// `groups` are those of the site's board. Each thread has a seed of its own.
    pub fn new(
        site: &'a Site<N>,
        groups: SharedGroups<'a, N>,
        seed: u64,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let Site { board, atlas, solved } = site;
        let planner = Tree::new(Box::new(Unpacking::new(board, atlas, true, budget)), solved, board, budget)?
            .favouring_novelty(true);
        let traps = Traps::shared(board, groups.clone(), budget)?;
        Ok(Self { site, budget, groups, traps, planner, dice: seed << 32 })
    }

    /// The same on every run.
    pub(super) fn roll(&mut self, sides: u64) -> u64 {
        self.dice += 1;
        scrambled(self.dice) % sides
    }

    /// Until it has a plan for every crate.
    pub(super) fn plan_further(&mut self, work: u64) -> Result<(), Limit> {
        unpack(&mut self.planner, work, self.budget)
    }

    pub(super) fn forwards(&self, guide: impl Guide<N> + 'a) -> Result<Tree<'a, N>, Limit> {
        Tree::new(Box::new(guide), &[State::start(&self.site.board)], &self.site.board, self.budget)
    }

    pub(super) fn backwards(&self, guide: impl Guide<N> + 'a) -> Result<Tree<'a, N>, Limit> {
        Tree::new(Box::new(guide), &self.site.solved, &self.site.board, self.budget)
    }

    pub(super) fn packing(&self, planner: &Tree<N>, clears: bool) -> Result<Packing<'a, N>, Limit> {
        let Site { board, atlas, .. } = self.site;
        let plan = plan_of(planner, board, self.budget)?;
        Ok(Packing::new(board, atlas, plan, self.traps.clone(), clears, self.budget))
    }

    /// Along a plan of its own, which may take this much work.
    pub(super) fn packing_by_chance(&mut self, work: u64) -> Result<Packing<'a, N>, Limit> {
        let (seed, clears) = (self.roll(u64::MAX), self.roll(3) > 0);
        let mut planner = self.backwards(self.unpacking(true).by_chance(seed))?;
        unpack(&mut planner, work, self.budget)?;
        Ok(self.packing(&planner, clears)?.by_chance(seed))
    }

    pub(super) fn unpacking(&self, lets_vanish: bool) -> Unpacking<'a, N> {
        Unpacking::new(&self.site.board, &self.site.atlas, lets_vanish, self.budget)
    }

    /// Forwards to the best state of a backward search.
    pub(super) fn approaching(&self, loosening: &Tree<N>) -> Homing<'a, N> {
        let (Site { board, atlas, .. }, hub) = (self.site, loosening.state(loosening.best().1));
        Homing::new(board, atlas, self.traps.clone(), &hub.position.cells, self.budget)
    }
}

fn unpack<const N: usize>(planner: &mut Tree<N>, work: u64, budget: &Budget) -> Result<(), Limit> {
    let until = budget.work() + work;
    while !is_unpacked(planner) && budget.work() < until && planner.grow()?.is_some() {}
    Ok(())
}

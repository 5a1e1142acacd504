//! The strategies of one thread, which take turns by work done.

use super::factory::SearchFactory;
use super::macro_moves::MacroMoves;
use super::meeting_table::MeetingTable;
use super::state::{FessState, MacroMove};
use super::strategy::Strategy;
use super::tree::{FessTree, PlayedMove, Score};
use crate::search::Limit;
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Way, walk};

const SHORTEST_RESTART: u64 = 8_000_000;

/// The feature-space searches of one thread, one for each strategy.
pub struct Portfolio<'t, 'a, const N: usize> {
    factory: SearchFactory<'a, N>,
    meetings: &'t MeetingTable<'t>,
    /// By strategy: its search, and the score of the plan or the hub that it was started for.
    searches: [Option<(FessTree<'a, N>, Score)>; Strategy::COUNT],
    restarts: u64,
    /// The work that random restarts have been given and have not used.
    unspent_work: u64,
}

impl<'t, 'a, const N: usize> Portfolio<'t, 'a, N> {
    pub fn new(factory: SearchFactory<'a, N>, meetings: &'t MeetingTable<'t>) -> Self {
        Self { factory, meetings, searches: Default::default(), restarts: 0, unspent_work: 0 }
    }

    /// Gives each of these strategies its shares, of this much work each.
    pub fn round(&mut self, strategies: &[Strategy], share: u64) -> Result<Option<Vec<Step>>, Limit> {
        for &strategy in strategies {
            let work = strategy.shares() * share;
            let steps = if strategy == Strategy::RandomRestart {
                self.restart(work)?
            } else {
                self.resume(strategy, work)?
            };
            if steps.is_some() {
                return Ok(steps);
            }
        }
        Ok(None)
    }

    /// This much work goes to a search that has no use for the deadlock tests, and so earns them none.
    pub fn overlook(&self, work: u64) {
        self.factory.deadlocks.borrow_mut().overlook(work);
    }

    /// The search starts afresh if there is now a better plan or hub for it.
    fn resume(&mut self, strategy: Strategy, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        use Strategy::*;
        if matches!(strategy, Pack | PackAndClear) {
            self.factory.plan_further(work / 3)?;
        }
        let factory = &self.factory;
        let old = self.searches[strategy as usize].take();
        let source = match (strategy, &self.searches[FindHub as usize]) {
            (ToHub | ToHubWithNovelty, Some((hub_search, _))) => hub_search,
            _ => &factory.planner,
        };
        let basis = if strategy.way() == Way::Pull { 0 } else { source.best().0 };
        let mut tree = match old.filter(|old| old.1 == basis) {
            Some((tree, _)) => tree,
            None => match strategy {
                FindHub => factory.backwards(factory.unpacking(false))?,
                ToHub | ToHubWithNovelty => factory.forwards(factory.hub_guide(source))?,
                _ => factory.forwards(factory.packing(source, strategy == PackAndClear)?)?,
            }
            .favouring_novelty(strategy.favours_novelty()),
        };
        let steps = self.pursue(&mut tree, strategy.way(), work);
        self.searches[strategy as usize] = Some((tree, basis));
        steps
    }

    /// Runs short randomised searches. Their budgets follow a Luby-like schedule (1, 2, 1, 4, 1, 2, 1, 8, …), so
    /// that each size of budget gets about the same work in all.
    fn restart(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        self.unspent_work += work;
        loop {
            let allowance = SHORTEST_RESTART << (self.restarts + 1).trailing_zeros();
            let Some(left) = self.unspent_work.checked_sub(allowance) else { return Ok(None) };
            (self.restarts, self.unspent_work) = (self.restarts + 1, left);
            let tree = if self.factory.random.below(2) == 0 {
                let seed = self.factory.random.next();
                let unpacking = self.factory.unpacking(false).with_noise(seed);
                let mut hub_search = self.factory.backwards(unpacking)?.favouring_novelty(true);
                if let Some(steps) = self.pursue(&mut hub_search, Way::Pull, allowance / 3)? {
                    return Ok(Some(steps));
                }
                self.factory.forwards(self.factory.hub_guide(&hub_search))?
            } else {
                let packing = self.factory.randomised_packing(allowance / 3)?;
                self.factory.forwards(packing)?
            };
            let mut tree = tree.favouring_novelty(self.factory.random.below(3) > 0);
            if let Some(steps) = self.pursue(&mut tree, Way::Push, allowance / 3 * 2)? {
                return Ok(Some(steps));
            }
        }
    }

    /// Grows a search for this much work, or until it meets a state that has been reached from the other end.
    fn pursue(&mut self, tree: &mut FessTree<N>, way: Way, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let board = &self.factory.tables.board;
        let budget = self.factory.budget;
        let until = budget.work() + work;
        while budget.work() < until
            && let Some(PlayedMove { before, step, state, .. }) = tree.grow()?
        {
            self.meetings.add(way, &before, step, state.hash())?;
            budget.spend(30 + 5 * tree.latest_children().len())?;
            let stay = MacroMove {
                to: state.position.cells[0] as u16,
                agent: state.position.agent as u16,
                ..MacroMove::default()
            };
            let moves = tree.latest_children().iter().map(|child| child.step).chain([stay]);
            if let Some(pushes) = self.meetings.join(board, way, &state, moves)?
                && let Some(layouts) =
                    MacroMoves::new(board, budget).spell_out(FessState::start(board), &pushes)?
            {
                return Ok(walk::spell_out(board, layouts));
            }
        }
        Ok(None)
    }
}

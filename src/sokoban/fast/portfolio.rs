//! The strategies of one thread, which take turns by work done.

use super::macros::Macros;
use super::nursery::Nursery;
use super::state::{Move, State};
use super::strategy::Strategy;
use super::trail::Trail;
use super::tree::{Growth, Score, Tree};
use crate::search::Limit;
use crate::sokoban::Step;
use crate::sokoban::engine::{Way, walk};

const SHORTEST_GAMBLE: u64 = 8_000_000;

pub struct Portfolio<'t, 'a, const N: usize> {
    nursery: Nursery<'a, N>,
    trail: &'t Trail<'t>,
    /// By strategy: its search, and the score of the plan or the hub that it was started for.
    searches: [Option<(Tree<'a, N>, Score)>; Strategy::COUNT],
    gambles: u64,
    /// The work that gambles have been given and have not used.
    savings: u64,
}

impl<'t, 'a, const N: usize> Portfolio<'t, 'a, N> {
    pub fn new(nursery: Nursery<'a, N>, trail: &'t Trail<'t>) -> Self {
        Self { nursery, trail, searches: Default::default(), gambles: 0, savings: 0 }
    }

    /// Gives each of these strategies its shares, of this much work each.
    pub fn round(&mut self, hand: &[Strategy], share: u64) -> Result<Option<Vec<Step>>, Limit> {
        for &strategy in hand {
            let work = strategy.shares() * share;
            let steps =
                if strategy == Strategy::Gamble { self.gamble(work)? } else { self.resume(strategy, work)? };
            if steps.is_some() {
                return Ok(steps);
            }
        }
        Ok(None)
    }

    /// The search starts afresh if there is now a better plan or hub for it.
    fn resume(&mut self, strategy: Strategy, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        use Strategy::*;
        if matches!(strategy, Pack | PackAndClear) {
            self.nursery.plan_further(work / 3)?;
        }
        let (nursery, old) = (&self.nursery, self.searches[strategy as usize].take());
        let source = match (strategy, &self.searches[Loosen as usize]) {
            (Approach | Explore, Some((loosening, _))) => loosening,
            _ => &nursery.planner,
        };
        let basis = if strategy.way() == Way::Pull { 0 } else { source.best().0 };
        let mut tree = match old.filter(|old| old.1 == basis) {
            Some((tree, _)) => tree,
            None => match strategy {
                Loosen => nursery.backwards(nursery.unpacking(false))?,
                Approach | Explore => nursery.forwards(nursery.approaching(source))?,
                _ => nursery.forwards(nursery.packing(source, strategy == PackAndClear)?)?,
            }
            .favouring_novelty(strategy.favours_novelty()),
        };
        let steps = self.pursue(&mut tree, strategy.way(), work);
        self.searches[strategy as usize] = Some((tree, basis));
        steps
    }

    /// The stakes follow the ruler sequence, so that each size of stake gets about the same work in all.
    fn gamble(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        self.savings += work;
        loop {
            let stake = SHORTEST_GAMBLE << (self.gambles + 1).trailing_zeros();
            let Some(left) = self.savings.checked_sub(stake) else { return Ok(None) };
            (self.gambles, self.savings) = (self.gambles + 1, left);
            let tree = if self.nursery.roll(2) == 0 {
                let seed = self.nursery.roll(u64::MAX);
                let unpacking = self.nursery.unpacking(false).by_chance(seed);
                let mut loosening = self.nursery.backwards(unpacking)?.favouring_novelty(true);
                if let Some(steps) = self.pursue(&mut loosening, Way::Pull, stake / 3)? {
                    return Ok(Some(steps));
                }
                self.nursery.forwards(self.nursery.approaching(&loosening))?
            } else {
                let packing = self.nursery.packing_by_chance(stake / 3)?;
                self.nursery.forwards(packing)?
            };
            let mut tree = tree.favouring_novelty(self.nursery.roll(3) > 0);
            if let Some(steps) = self.pursue(&mut tree, Way::Push, stake / 3 * 2)? {
                return Ok(Some(steps));
            }
        }
    }

    /// Grows a search until it meets the trail from the other end.
    fn pursue(&mut self, tree: &mut Tree<N>, way: Way, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        let (board, budget) = (&self.nursery.site.board, self.nursery.budget);
        let until = budget.work() + work;
        while budget.work() < until
            && let Some(Growth { before, step, state, .. }) = tree.grow()?
        {
            self.trail.add(way, &before, step, state.hash())?;
            budget.spend(30 + 5 * tree.latest_children().len())?;
            let stay = Move {
                to: state.position.cells[0] as u16,
                agent: state.position.agent as u16,
                ..Move::default()
            };
            let moves = tree.latest_children().iter().map(|child| child.step).chain([stay]);
            if let Some(hops) = self.trail.join(board, way, &state, moves)?
                && let Some(layouts) = Macros::new(board, budget).spell_out(State::start(board), &hops)?
            {
                return Ok(walk::spell_out(board, layouts));
            }
        }
        Ok(None)
    }
}

//! Fewer pushes for a whole plan: by repairs that leave no gap, or by a thrifty search for another plan.

use super::gapped_plan::GappedPlan;
use super::half_plan::Move;
use super::search::NeighbourhoodSearch;
use super::settings::Settings;
use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Position, Way};

/// A new plan is repaired for as long as that saves pushes, unless it is longer than the best by one part in this many.
const PARTS_TOO_LONG: usize = 8;

/// The crates after each push.
type Layouts<const N: usize> = Vec<CellSet<N>>;

/// Large neighbourhood search for a plan with fewer pushes than the best. That is given as the start and
/// the position after each push.
pub struct NeighbourhoodShortening<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    random: Random,
    /// A plan that is as short as the best was. Repairs that save nothing still change when and where crates go, which
    /// makes room for others.
    latest: Option<GappedPlan<'a, N>>,
    search: NeighbourhoodSearch<'a, N>,
}

impl<'a, const N: usize> NeighbourhoodShortening<'a, N> {
    pub fn new(board: &'a Board<N>, seed: u64, budget: &'a Budget<'a>) -> Self {
        let search = NeighbourhoodSearch::new(board, !seed, budget).thrifty();
        Self { board, budget, random: Random::new(seed), latest: None, search }
    }

    /// A shorter plan, if about this much work on repairs finds one.
    pub fn repair(&mut self, best: &[Position<N>], work: u64) -> Result<Option<Layouts<N>>, Limit> {
        let Some(mut plan) = self.as_short_as(best)? else { return Ok(None) };
        self.cut_pushes(&mut plan, work)?;
        Ok(self.keep(plan, best))
    }

    /// A shorter plan, if about this much more work on the thrifty search finds one. Its repairs take more.
    pub fn new_plan(&mut self, best: &[Position<N>], work: u64) -> Result<Option<Layouts<N>>, Limit> {
        if self.search.is_idle()
            && self.random.below(2) == 0
            && let Some(mut plan) = self.as_short_as(best)?
        {
            plan.meet_after(self.random.below(plan.length() + 1))?;
            self.search.resume_from(plan)?;
        }
        let Some(mut plan) = self.search.close_gap(work)? else { return Ok(None) };
        let mut longest = best.len() + best.len() / PARTS_TOO_LONG;
        while plan.length() < longest {
            longest = plan.length();
            self.cut_pushes(&mut plan, work)?;
        }
        Ok(self.keep(plan, best))
    }

    /// The latest plan, or else the best.
    fn as_short_as(&mut self, best: &[Position<N>]) -> Result<Option<GappedPlan<'a, N>>, Limit> {
        if let Some(plan) = self.latest.take().filter(|plan| plan.length() < best.len()) {
            return Ok(Some(plan));
        }
        let goal = best[best.len() - 1].cells.clone();
        let Some(mut plan) = GappedPlan::new(self.board, goal, Settings::for_closing(0), self.budget)? else {
            return Ok(None);
        };
        let push = |pair: &[Position<N>]| {
            let (from, to) = (pair[1].agent, (pair[1].crates - pair[0].crates).first()?);
            Some(Move::new(CrateStep { from, to, agent: from }))
        };
        plan.halves[0].replace(self.board.start.agent, best.windows(2).filter_map(push).collect())?;
        Ok(Some(plan))
    }

    /// Keeps a plan that is no longer than the best, and gives its layouts if it is shorter.
    fn keep(&mut self, plan: GappedPlan<'a, N>, best: &[Position<N>]) -> Option<Layouts<N>> {
        let layouts = (plan.length() + 1 < best.len()).then(|| plan.layouts().collect());
        if plan.length() < best.len() {
            self.latest = Some(plan);
        }
        layouts
    }

    /// Repairs a plan without a gap from both ends in turn, since some repairs are much easier from one.
    fn cut_pushes(&mut self, plan: &mut GappedPlan<N>, work: u64) -> Result<(), Limit> {
        for way in [Way::Push, Way::Pull] {
            let until = self.budget.work().saturating_add(work / 2);
            plan.meet_after(if way == Way::Push { plan.length() } else { 0 })?;
            plan.gap.settings = Settings::for_shortening(&mut self.random);
            while self.budget.work() < until && plan.length() > 0 {
                let slot = plan.halves[way as usize].moves[self.random.below(plan.length())].slot;
                plan.repair_around(way, slot, &mut self.random)?;
            }
        }
        Ok(())
    }
}

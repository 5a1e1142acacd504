//! The search for a first plan: it repairs defects until none is left, and destroys a part of the plan when it is stuck.

use super::gapped_plan::GappedPlan;
use super::settings::Settings;
use crate::hash::Random;
use crate::search::{Budget, Limit};
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Board, Position, Way, walk};
use crate::sokoban::engine::bound::chosen_targets;

/// So many defects are paired afresh before each repair, and so many when the plan is new.
const PAIRED: usize = 24;
const PAIRED_AT_FIRST: usize = 256;
const REPAIRS_PER_SMOOTHING: u64 = 25;
/// It is stuck after so many repairs without fewer defects than before, and so many more for each defect.
const PATIENCE: (usize, usize) = (350, 40);
/// One attempt in so many starts afresh.
const RESTART_PERIOD: u32 = 32;

/// Large neighbourhood search for any plan.
pub struct NeighbourhoodSearch<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    random: Random,
    /// Each new plan, and each that is destroyed in part, takes the next of these as its thrift.
    thrifts: &'static [i32],
    /// None before the first run, and if the crates cannot be pulled off the targets that were chosen.
    plan: Option<GappedPlan<'a, N>>,
    repairs: u64,
    /// How often it has been stuck, or has closed the gap.
    attempts: u32,
    /// In this attempt: the fewest defects, and the repairs since there were first so few.
    fewest_defects: usize,
    fruitless_repairs: usize,
}

impl<'a, const N: usize> NeighbourhoodSearch<'a, N> {
    pub fn new(board: &'a Board<N>, seed: u64, budget: &'a Budget<'a>) -> Self {
        let (random, fewest_defects) = (Random::new(seed), usize::MAX);
        Self {
            board,
            budget,
            random,
            thrifts: &[0, 1, 2],
            plan: None,
            repairs: 0,
            attempts: 0,
            fewest_defects,
            fruitless_repairs: 0,
        }
    }

    /// It takes longer to find a plan, but finds one with few pushes.
    pub(super) fn thrifty(self) -> Self {
        Self { thrifts: &[2, 4, 8], ..self }
    }

    /// Goes on for about this much work.
    pub fn run(&mut self, work: u64) -> Result<Option<Vec<Step>>, Limit> {
        Ok(self.close_gap(work)?.and_then(|plan| walk::spell_out(self.board, plan.layouts())))
    }

    pub(super) fn is_idle(&self) -> bool {
        self.plan.is_none()
    }

    /// Destroys a part of this plan, to go on with the rest.
    pub(super) fn resume_from(&mut self, plan: GappedPlan<'a, N>) -> Result<(), Limit> {
        self.plan = self.destroy(plan, Way::Push, &[])?;
        Ok(())
    }

    /// A plan without a gap, if about this much more work finds one.
    pub(super) fn close_gap(&mut self, work: u64) -> Result<Option<GappedPlan<'a, N>>, Limit> {
        let until = self.budget.work().saturating_add(work);
        while self.budget.work() < until {
            let plan = match self.plan.take() {
                Some(plan) => Some(plan),
                None => self.new_plan(&self.board.start)?,
            };
            let Some(mut plan) = plan else { break };
            let way = [Way::Push, Way::Pull][self.random.below(2)];
            let defects = self.pair_some(&mut plan, way, PAIRED)?;
            if defects.is_empty() && !plan.is_agent_apart() {
                self.begin_attempt();
                return Ok(Some(plan));
            }
            if self.is_stuck(defects.len()) {
                self.plan = self.destroy(plan, way, &defects)?;
            } else {
                self.repair(&mut plan, way, &defects)?;
                self.plan = Some(plan);
            }
        }
        Ok(None)
    }

    /// Where targets are spare, it fills those that are cheapest from this position.
    fn new_plan(&mut self, position: &Position<N>) -> Result<Option<GappedPlan<'a, N>>, Limit> {
        let Some(goal) = chosen_targets(self.board, position, self.budget)? else { return Ok(None) };
        let settings = self.next_settings();
        let Some(mut plan) = GappedPlan::new(self.board, goal, settings, self.budget)? else {
            return Ok(None);
        };
        self.pair_some(&mut plan, Way::Push, PAIRED_AT_FIRST).map(|_| Some(plan))
    }

    fn begin_attempt(&mut self) {
        self.attempts += 1;
        self.fewest_defects = usize::MAX;
    }

    fn next_settings(&self) -> Settings {
        Settings::for_closing(self.thrifts[self.attempts as usize % self.thrifts.len()])
    }

    /// Pairs so many of the defects as cheaply as can be, and gives all that there are then.
    fn pair_some(&mut self, plan: &mut GappedPlan<N>, way: Way, most: usize) -> Result<Vec<usize>, Limit> {
        let mut defects = plan.defects(way);
        let count = most.min(defects.len());
        let some: Vec<usize> =
            (0..count).map(|_| defects.swap_remove(self.random.below(defects.len()))).collect();
        plan.pair_cheaply(way, &some).map(|()| plan.defects(way))
    }

    fn repair(&mut self, plan: &mut GappedPlan<N>, way: Way, defects: &[usize]) -> Result<(), Limit> {
        let slot = self.choose(plan, way, defects);
        let ((cell, home), was_agent_apart) = (plan.cell_and_home(way, slot), plan.is_agent_apart());
        if !plan.repair_around(way, slot, &mut self.random)? {
            if cell != home {
                plan.gap.raise_weights(way, cell, home);
            }
            // The agent is to blame as often as any one defect.
            if was_agent_apart && self.random.below(defects.len() + 1) == 0 {
                plan.gap.raise_agent_weight();
            }
        }
        self.repairs += 1;
        if self.repairs.is_multiple_of(REPAIRS_PER_SMOOTHING) {
            plan.gap.smooth_weights();
        }
        Ok(())
    }

    /// A random defect, with three tries for one that the agent can get to. Any crate if there is none.
    fn choose(&mut self, plan: &GappedPlan<N>, way: Way, defects: &[usize]) -> usize {
        if defects.is_empty() {
            return self.random.below(self.board.start.cells.len());
        }
        let half = &plan.halves[way as usize];
        let within_reach = self.board.around(&half.region);
        let tries = [(); 3].map(|()| defects[self.random.below(defects.len())]);
        tries.into_iter().find(|&slot| within_reach.contains(half.front.cells[slot])).unwrap_or(tries[0])
    }

    /// Every fourth attempt has twice the patience, every sixteenth four times, and so on.
    fn is_stuck(&mut self, defects: usize) -> bool {
        if defects < self.fewest_defects {
            (self.fewest_defects, self.fruitless_repairs) = (defects, 0);
        }
        self.fruitless_repairs += 1;
        let doublings = (self.attempts + 1).trailing_zeros() / 2;
        self.fruitless_repairs > (PATIENCE.0 + PATIENCE.1 * self.fewest_defects) << doublings
    }

    /// Drops the moves near a defect from both halves, or now and then all of them.
    fn destroy(
        &mut self,
        mut plan: GappedPlan<'a, N>,
        way: Way,
        defects: &[usize],
    ) -> Result<Option<GappedPlan<'a, N>>, Limit> {
        self.begin_attempt();
        if self.attempts.is_multiple_of(RESTART_PERIOD) {
            let front = plan.halves[Way::Push as usize].front.clone();
            drop(plan);
            return self.new_plan(&front);
        }
        let (centre, _) = plan.cell_and_home(way, self.choose(&plan, way, defects));
        let radius = 2 + self.random.below(5);
        for half in &mut plan.halves {
            half.drop_moves(|cell| self.board.grid.manhattan_distance(cell, centre) <= radius)?;
        }
        plan.gap.settings = self.next_settings();
        plan.gap.pair_by_cells(&plan.halves);
        self.pair_some(&mut plan, way, PAIRED_AT_FIRST).map(|_| Some(plan))
    }
}

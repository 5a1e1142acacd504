//! A proof that a plan is the cheapest: two searches raise a lower bound, while the best plan known is their ceiling.

use std::cmp::Ordering;

use super::pulls::PullProblem;
use super::pushes::PushProblem;
use crate::search::{BestFirstSearch, BidirectionalSearch, Limit, Order, SearchOutcome, if_it_fits};
use crate::sokoban::Step;
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::job::{Answer, Metric};
use crate::sokoban::engine::unsolvable;

/// A* has this much work to itself. From then on the searches take turns of a sixteenth of the work so far.
const HEAD_START: u64 = 1_000_000;
/// The search whose bound lags gets one turn in this many.
const WEAKER_SEARCH_PERIOD: u64 = 8;

/// Which of its searches a proof runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProofSearches {
    AStar,
    Bidirectional,
    Both,
}

/// A* and a bidirectional search, which take turns until a lower bound meets the best plan known.
pub struct OptimalSearch<'s, 'a, const N: usize> {
    context: &'s SolverContext<'a, N>,
    /// What a plan that it finds is proven to have the fewest of, and the cost that stands for that.
    metric: Metric,
    cost: PlanCost,
    /// The bound of the start, which may prove a plan without any search.
    first_bound: u32,
    /// It uses frozen crates and conflicts to sharpen the bound.
    a_star: BestFirstSearch<'a, PushProblem<'a, N>>,
    bidirectional: Option<BidirectionalSearch<'a, PushProblem<'a, N>, PullProblem<'a, N>>>,
    /// The bidirectional search's lower bound. It is kept here, since a limit leaves that search in no state to
    /// ask.
    bidirectional_bound: u32,
    searches: ProofSearches,
    work: u64,
    turns: u64,
    best: Option<Vec<Step>>,
}

impl<'s, 'a, const N: usize> OptimalSearch<'s, 'a, N> {
    /// For the first number of the metric.
    pub fn new(context: &'s SolverContext<'a, N>, metric: Metric) -> Result<Self, Limit> {
        Self::with_cost(context, metric.first(), PlanCost::in_units_of(metric))
    }

    /// The cheapest plan by this cost must be the best by the metric.
    pub fn with_cost(
        context: &'s SolverContext<'a, N>,
        metric: Metric,
        cost: PlanCost,
    ) -> Result<Self, Limit> {
        let mut problem = PushProblem::new(context, cost)?;
        let first_bound = problem.first_bound()?;
        let a_star = BestFirstSearch::new(problem, Order::Optimal, context.budget)?;
        Ok(Self {
            context,
            metric,
            cost,
            first_bound,
            a_star,
            bidirectional: None,
            bidirectional_bound: 0,
            searches: if context.board.has_one_goal() { ProofSearches::Both } else { ProofSearches::AStar },
            work: 0,
            turns: 0,
            best: None,
        })
    }

    #[cfg(test)]
    pub fn without_head_start(self) -> Self {
        Self { work: HEAD_START, ..self }
    }

    /// Leaves one of the searches to another thread. The board must have one goal.
    pub fn keep_to(&mut self, searches: ProofSearches) {
        self.searches = searches;
        self.bidirectional.take_if(|_| searches == ProofSearches::AStar);
    }

    pub fn best(&self) -> Option<&Vec<Step>> {
        self.best.as_ref()
    }

    /// Replaces a plan that has been offered, if the searches have found a better one since.
    pub fn improve(&self, steps: &mut Vec<Step>) {
        self.best.iter().for_each(|best| steps.clone_from(best));
    }

    /// A cost that no plan is below.
    pub fn lower_bound(&self) -> u32 {
        let bound = self.a_star.lower_bound().max(self.bidirectional_bound).max(self.first_bound);
        self.best.as_ref().map_or(bound, |best| bound.min(self.cost.of(best)))
    }

    /// From now on it looks only for plans that are better than this one, and than all before.
    pub fn offer(&mut self, steps: Vec<Step>) {
        if self.best.as_ref().is_none_or(|best| self.cost.rank(&steps) < self.cost.rank(best)) {
            self.best = Some(steps);
            let ceiling = self.ceiling();
            self.a_star.look_below(ceiling);
            self.bidirectional.iter_mut().for_each(|search| search.look_below(ceiling));
        }
    }

    /// Searches for about this much work. None if that does not finish the proof.
    pub fn run(&mut self, work: u64) -> Result<Option<Answer>, Limit> {
        let until = self.work.saturating_add(work);
        while self.lower_bound() < self.ceiling() {
            if self.work >= until {
                return Ok(None);
            }
            let began = self.context.budget.work();
            let work = HEAD_START.max(self.work / 16).min(until - self.work);
            let outcome = if self.picks_a_star() {
                self.a_star.run(work)?
            } else {
                self.run_bidirectional_if_it_fits(work)?
            };
            self.work += self.context.budget.work() - began;
            match outcome {
                SearchOutcome::Found(path) => self.offer(self.a_star.problem.keys.steps(&path)),
                SearchOutcome::Exhausted { states } if self.best.is_none() => {
                    return Ok(Some(Answer::Unsolvable(unsolvable::by_search(states))));
                }
                SearchOutcome::Exhausted { .. } => break,
                SearchOutcome::Paused => {}
            }
        }
        Ok(self.best.take().map(|steps| Answer::Plan { steps, optimal: Some(self.metric) }))
    }

    /// Each push changes the colour of a crate's cell, so with one goal a better plan has two pushes fewer.
    fn ceiling(&self) -> u32 {
        let keeps_parity = self.cost == PlanCost::Pushes && self.context.board.has_one_goal();
        self.best.as_ref().map_or(u32::MAX, |best| self.cost.of(best).saturating_sub(keeps_parity.into()))
    }

    fn picks_a_star(&mut self) -> bool {
        self.turns += 1;
        match self.searches {
            ProofSearches::Bidirectional => return false,
            ProofSearches::Both if self.work >= HEAD_START => {}
            _ => return true,
        }
        match self.a_star.lower_bound().cmp(&self.bidirectional_bound) {
            _ if self.bidirectional.is_none() => false,
            Ordering::Equal => self.turns.is_multiple_of(2),
            order => order.is_gt() != self.turns.is_multiple_of(WEAKER_SEARCH_PERIOD),
        }
    }

    fn run_bidirectional_if_it_fits(&mut self, work: u64) -> Result<SearchOutcome, Limit> {
        let outcome = if_it_fits(self.run_bidirectional(work))?;
        if outcome.is_none() {
            // Alone, it leaves the memory to the thread that runs A*.
            if self.searches == ProofSearches::Bidirectional {
                return Err(Limit::Memory);
            }
            self.searches = ProofSearches::AStar;
        }
        Ok(outcome.unwrap_or(SearchOutcome::Paused))
    }

    fn run_bidirectional(&mut self, work: u64) -> Result<SearchOutcome, Limit> {
        let (&SolverContext { board, budget, .. }, cost) = (self.context, self.cost);
        let mut search = match self.bidirectional.take() {
            Some(search) => search,
            None => {
                let pushes = PushProblem::new(self.context, cost)?.for_both_ends()?;
                let mut search =
                    BidirectionalSearch::new(pushes, PullProblem::new(board, cost, budget)?, budget)?;
                search.look_below(self.ceiling());
                search
            }
        };
        let outcome = search.run(work)?;
        if outcome == SearchOutcome::Paused {
            self.bidirectional_bound = search.lower_bound();
        }
        self.bidirectional = Some(search);
        Ok(outcome)
    }
}

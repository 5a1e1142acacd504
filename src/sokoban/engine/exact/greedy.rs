//! The greedy search, a push at a time. It needs little setting up, and it can prove that there is no plan.

use super::pulls::PullProblem;
use super::pushes::PushProblem;
use crate::search::{BestFirstSearch, Budget, Limit, Order, SearchOutcome};
use crate::sokoban::engine::board::Board;
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::job::Answer;
use crate::sokoban::engine::unsolvable;

/// Greedy best-first search on the matching bound, forwards and, if there is one goal, backwards.
pub struct GreedySearch<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    forwards: BestFirstSearch<'a, PushProblem<'a, N>>,
    backwards: Option<BestFirstSearch<'a, PullProblem<'a, N>>>,
    /// The limit that has ended the search, if one has.
    ended: Result<(), Limit>,
}

impl<'a, const N: usize> GreedySearch<'a, N> {
    pub fn new(context: &SolverContext<'a, N>) -> Result<Self, Limit> {
        let SolverContext { board, budget, .. } = *context;
        let forwards =
            BestFirstSearch::new(PushProblem::new(context, PlanCost::Pushes)?, Order::Greedy, budget)?;
        Ok(Self { board, budget, forwards, backwards: None, ended: Ok(()) })
    }

    pub fn run(&mut self, work: u64) -> Result<Option<Answer>, Limit> {
        self.forwards.run(work).map(|outcome| self.answer(outcome))
    }

    pub fn run_from_both_ends(&mut self, work: u64) -> Result<Option<Answer>, Limit> {
        self.ended?;
        self.meet(work).inspect_err(|&limit| self.ended = Err(limit))
    }

    fn meet(&mut self, work: u64) -> Result<Option<Answer>, Limit> {
        let Self { board, budget, .. } = *self;
        if self.backwards.is_none() && board.has_one_goal() {
            self.backwards = Some(BestFirstSearch::new(
                PullProblem::new(board, PlanCost::Pushes, budget)?,
                Order::Greedy,
                budget,
            )?);
        }
        let Some(backwards) = &mut self.backwards else { return self.run(work) };
        let outcome = match backwards.run_towards(&self.forwards, work.div_ceil(2))? {
            SearchOutcome::Found(path) => SearchOutcome::Found(path.into_iter().rev().collect()),
            SearchOutcome::Paused => self.forwards.run_towards(backwards, work.div_ceil(2))?,
            // It has not met the start, which the forward search has had all along.
            exhausted => exhausted,
        };
        Ok(self.answer(outcome))
    }

    fn answer(&self, outcome: SearchOutcome) -> Option<Answer> {
        match outcome {
            SearchOutcome::Found(path) => {
                Some(Answer::Plan { steps: self.forwards.problem.keys.steps(&path), optimal: None })
            }
            SearchOutcome::Exhausted { states } => Some(Answer::Unsolvable(unsolvable::by_search(states))),
            SearchOutcome::Paused => None,
        }
    }
}

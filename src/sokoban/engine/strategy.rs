//! Which searches run for each kind of plan. They take turns by work done, so results repeat.

use super::pushes::Pushes;
use super::{Answer, Board, Grid, Metric, Optimize};
use crate::search::{Budget, Limit, Order, Outcome, Search};
use crate::sokoban::Level;
use crate::sokoban::deadlock::explain;
use crate::text::counted;

/// In `auto`, the work for a proof before there is a plan to fall back on, and after.
const QUICK_PROOF: u64 = 2_000_000;
const LONG_PROOF: u64 = 200_000_000;

pub fn solve<const N: usize>(
    level: &Level,
    grid: Grid,
    optimize: Optimize,
    budget: &Budget,
) -> Result<Answer, Limit> {
    let board = Board::<N>::new(level, grid, budget)?;
    if let Some(reason) = explain::by_deadlock(level, &board, budget)? {
        return Ok(Answer::Unsolvable(reason));
    }
    match optimize {
        Optimize::Moves => Attempt::new(&board, Some(Metric::Moves), budget)?.finish(),
        Optimize::Pushes => Attempt::new(&board, Some(Metric::Pushes), budget)?.finish(),
        Optimize::None => any_plan(&board, budget),
        Optimize::Auto => good_plan(&board, QUICK_PROOF, budget),
    }
}

fn any_plan<const N: usize>(board: &Board<N>, budget: &Budget) -> Result<Answer, Limit> {
    Attempt::new(board, None, budget)?.finish()
}

pub(super) fn good_plan<const N: usize>(
    board: &Board<N>,
    quick_proof: u64,
    budget: &Budget,
) -> Result<Answer, Limit> {
    let mut proof = Attempt::new(board, Some(Metric::Moves), budget)?;
    if let Some(answer) = proof.run(quick_proof)? {
        return Ok(answer);
    }
    let steps = match any_plan(board, budget)? {
        Answer::Plan { steps, .. } => steps,
        unsolvable => return Ok(unsolvable),
    };
    let Attempt { mut search, optimal } = proof;
    search.look_below(steps.len() as u32);
    Ok(match search.run(LONG_PROOF) {
        Ok(Outcome::Found(shorter)) => Answer::Plan { steps: search.problem.steps(&shorter), optimal },
        Ok(Outcome::Exhausted { .. }) => Answer::Plan { steps, optimal },
        Ok(Outcome::Paused) | Err(_) => Answer::Plan { steps, optimal: None },
    })
}

struct Attempt<'a, const N: usize> {
    search: Search<'a, Pushes<'a, N>>,
    /// None for the greedy search.
    optimal: Option<Metric>,
}

impl<'a, const N: usize> Attempt<'a, N> {
    fn new(board: &'a Board<N>, optimal: Option<Metric>, budget: &'a Budget) -> Result<Self, Limit> {
        let problem = Pushes::new(board, optimal.unwrap_or(Metric::Pushes), budget)?;
        let order = if optimal.is_some() { Order::Optimal } else { Order::Greedy };
        Ok(Self { search: Search::new(problem, order, budget)?, optimal })
    }

    fn run(&mut self, work: u64) -> Result<Option<Answer>, Limit> {
        Ok(match self.search.run(work)? {
            Outcome::Found(path) => {
                Some(Answer::Plan { steps: self.search.problem.steps(&path), optimal: self.optimal })
            }
            Outcome::Exhausted { states } => Some(Answer::Unsolvable(format!(
                "every sequence of pushes runs into a deadlock; the search saw {}",
                counted(states, "position")
            ))),
            Outcome::Paused => None,
        })
    }

    fn finish(mut self) -> Result<Answer, Limit> {
        loop {
            if let Some(answer) = self.run(u64::MAX)? {
                return Ok(answer);
            }
        }
    }
}

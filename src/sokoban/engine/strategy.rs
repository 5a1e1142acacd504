//! Which searches run for each kind of plan. They take turns by work done, so results repeat.

use super::pulls::Pulls;
use super::pushes::Pushes;
use super::shorten::shorten;
use super::{Answer, Board, Grid, Job, Metric, Optimize};
use crate::search::{Budget, Limit, Order, Outcome, Search};
use crate::sokoban::deadlock::explain;
use crate::sokoban::fast::{self, Atlas, Portfolio};
use crate::sokoban::{Level, Step};
use crate::text::counted;

/// In `auto`, the work for a proof before there is a plan to fall back on, and after; and to shorten that plan.
const QUICK_PROOF: u64 = 2_000_000;
const LONG_PROOF: u64 = 200_000_000;
const SHORTENING: u64 = 600_000_000;
/// For the greedy search alone, and for the portfolio's first round.
const FIRST_TRY: u64 = 300_000;
const FIRST_ROUND: u64 = 20_000_000;
const SMALL_FLOOR: usize = 80;
/// A proof that has had this much work looks for a plan to beat, with a part of as much again.
const PAUSES: [u64; 3] = [30_000_000, 600_000_000, 6_000_000_000];

pub fn solve<const N: usize>(level: &Level, grid: Grid, job: Job, budget: &Budget) -> Result<Answer, Limit> {
    let board = Board::<N>::new(level, grid, budget)?;
    if let Some(reason) = explain::by_deadlock(level, &board, budget)? {
        return Ok(Answer::Unsolvable(reason));
    }
    match job {
        Job::Solve(Optimize::Moves) => best_plan(&board, Metric::Moves, &PAUSES, budget),
        Job::Solve(Optimize::Pushes) => best_plan(&board, Metric::Pushes, &PAUSES, budget),
        Job::Solve(Optimize::None) => any_plan(&board, u64::MAX, budget)?.ok_or(Limit::Time),
        Job::Solve(Optimize::Auto) => good_plan(&board, QUICK_PROOF, budget),
        Job::Shorten(mut steps, metric) => {
            // Whatever stops it, the plan so far stands.
            _ = shorten(&board, &mut steps, Some(metric), 5 * SHORTENING, budget);
            Ok(Answer::Plan { steps, optimal: None })
        }
    }
}

/// The greedy search goes first, since it needs no tables, and keeps a share, since it alone can prove that there is no plan.
fn any_plan<const N: usize>(board: &Board<N>, work: u64, budget: &Budget) -> Result<Option<Answer>, Limit> {
    let (mut greedy, until) = (Attempt::new(board, None, budget)?, budget.work().saturating_add(work));
    let answer = greedy.run(if fast::suits(board) { FIRST_TRY } else { work })?;
    if answer.is_some() || !fast::suits(board) {
        return Ok(answer);
    }
    let atlas = Atlas::new(board, budget)?;
    let (mut portfolio, mut round) = (Portfolio::new(board, &atlas, budget)?, FIRST_ROUND);
    let mut backwards = Search::new(Pulls::new(board, &atlas, budget), Order::Greedy, budget)?;
    // On a small floor there is little to plan, and many states are worth more than well-chosen ones.
    let plain_tenths = if board.floor.len() <= SMALL_FLOOR { 4 } else { 1 };
    while let left @ 1.. = until.saturating_sub(budget.work()) {
        let tenth = round.min(left).div_ceil(10);
        if let Some(portfolio) = &mut portfolio
            && let Some(steps) = portfolio.round((10 - 2 * plain_tenths) * tenth)?
        {
            return Ok(Some(Answer::Plan { steps, optimal: None }));
        }
        let outcome = match backwards.run_towards(&greedy.search, plain_tenths * tenth)? {
            Outcome::Found(path) => Outcome::Found(path.into_iter().rev().collect()),
            _ => greedy.search.run_towards(&backwards, plain_tenths * tenth)?,
        };
        if let Some(answer) = greedy.answer(outcome) {
            return Ok(Some(answer));
        }
        round += round / 2;
    }
    Ok(None)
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
    let mut steps = match any_plan(board, u64::MAX, budget)?.ok_or(Limit::Time)? {
        Answer::Plan { steps, .. } => steps,
        unsolvable => return Ok(unsolvable),
    };
    // From here on a limit only ends the improvement.
    _ = shorten(board, &mut steps, None, 5 * quick_proof, budget);
    if let Ok(Some(answer)) = proof.beat(&steps, LONG_PROOF) {
        return Ok(answer);
    }
    drop(proof);
    _ = shorten(board, &mut steps, None, SHORTENING, budget);
    Ok(Answer::Plan { steps, optimal: None })
}

/// A proof that is cut short still has a plan and a bound to show.
pub(super) fn best_plan<const N: usize>(
    board: &Board<N>,
    metric: Metric,
    pauses: &[u64],
    budget: &Budget,
) -> Result<Answer, Limit> {
    let (mut proof, mut best) = (Attempt::new(board, Some(metric), budget)?, None::<Vec<Step>>);
    for work in pauses.iter().copied().chain([u64::MAX]) {
        let ended = if let Some(best) = &best { proof.beat(best, work) } else { proof.run(work) };
        match ended {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(limit) => {
                return Ok(Answer::Unproven { limit, best, lower_bound: proof.search.lower_bound() });
            }
        }
        // A limit that stops these will stop the proof too, unless it is their own memory.
        match best.is_none().then(|| any_plan(board, work / 5, budget)) {
            Some(Ok(Some(Answer::Plan { steps, .. }))) => best = Some(steps),
            Some(Ok(Some(unsolvable))) => return Ok(unsolvable),
            _ => {}
        }
        best.iter_mut().for_each(|steps| _ = shorten(board, steps, Some(metric), work / 5, budget));
    }
    Err(Limit::Time)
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
        self.search.run(work).map(|outcome| self.answer(outcome))
    }

    fn answer(&self, outcome: Outcome) -> Option<Answer> {
        match outcome {
            Outcome::Found(path) => {
                Some(Answer::Plan { steps: self.search.problem.steps(&path), optimal: self.optimal })
            }
            Outcome::Exhausted { states } => Some(Answer::Unsolvable(format!(
                "every sequence of pushes runs into a deadlock; the search saw {}",
                counted(states, "position")
            ))),
            Outcome::Paused => None,
        }
    }

    /// Goes on with a proof, among the plans that are better than one in hand.
    fn beat(&mut self, steps: &[Step], work: u64) -> Result<Option<Answer>, Limit> {
        let counts = |step: &&Step| step.is_push || self.optimal == Some(Metric::Moves);
        self.search.look_below(steps.iter().filter(counts).count() as u32);
        Ok(self.run(work)?.map(|answer| match answer {
            Answer::Unsolvable(_) => Answer::Plan { steps: steps.to_vec(), optimal: self.optimal },
            better => better,
        }))
    }
}

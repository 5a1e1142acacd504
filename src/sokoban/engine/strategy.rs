//! Which searches run for each kind of plan. They take turns by work done, so results on one thread repeat.

use super::board::{Board, Grid, with_stack};
use super::context::SolverContext;
use super::exact::OptimalSearch;
use super::first_plan::first_plan;
use super::job::{Answer, Job, Metric, Optimize};
use super::optimum::{FIRST_PAUSE, best_plan};
use super::shorten::shorten;
use super::unsolvable;
use crate::search::{Budget, Limit};
use crate::sokoban::{Level, Step};

/// In `auto`, the work for a proof before there is a plan to fall back on, and to shorten that plan.
const QUICK_PROOF: u64 = 2_000_000;
pub(super) const SHORTENING: u64 = 800_000_000;
/// On a large board, where shortening is slow, it gets this much and twice what the plan has taken.
const LARGE_SHORTENING: u64 = 30_000_000;
/// For a proof below a known plan, in steps. It stops unless its bound has come to so many tenths of the plan's length.
pub(super) const PROOF_STEPS: [(u64, u32); 3] = [(20_000_000, 3), (60_000_000, 5), (200_000_000, 10)];

pub fn solve<const N: usize>(level: &Level, grid: Grid, job: Job, budget: &Budget) -> Result<Answer, Limit> {
    with_stack::<N, _>(|| solve_in_place::<N>(level, grid, job, budget))
}

#[inline(never)]
fn solve_in_place<const N: usize>(
    level: &Level,
    grid: Grid,
    job: Job,
    budget: &Budget,
) -> Result<Answer, Limit> {
    let mut lease = budget.lease();
    lease.grow(Board::<N>::bytes(&grid, level.classes.len()))?;
    let board = &Board::<N>::new(level, grid, budget)?;
    if let Some(reason) = unsolvable::by_deadlock(level, board, budget)? {
        return Ok(Answer::Unsolvable(reason));
    }
    let counts = !matches!(job, Job::Solve(Optimize::None));
    SolverContext::open(board, counts, budget, |context| match job {
        Job::Solve(Optimize::None) => first_plan(context, u64::MAX)?.ok_or(Limit::Time),
        Job::Solve(optimize) => match optimize.metric() {
            Some(metric) => best_plan(context, metric, FIRST_PAUSE),
            None => good_plan(context, Metric::Moves, QUICK_PROOF, &PROOF_STEPS, SHORTENING),
        },
        Job::SolveBriefly(metric) => {
            good_plan(context, metric, QUICK_PROOF, &PROOF_STEPS[..1], SHORTENING / 8)
        }
        Job::Shorten(steps, metric) => Ok(shorter_plan(context, steps, metric)),
    })
}

pub(super) fn good_plan<const N: usize>(
    context: &SolverContext<N>,
    metric: Metric,
    quick_proof: u64,
    proof_steps: &[(u64, u32)],
    shortening: u64,
) -> Result<Answer, Limit> {
    let is_large = context.board.is_large();
    let mut proof = OptimalSearch::new(context, metric)?;
    let to_lower = (metric == Metric::Pushes).then_some(metric);
    if !is_large && let Some(answer) = proof.run(quick_proof)? {
        return Ok(answer);
    }
    let mut steps = match first_plan(context, u64::MAX)?.ok_or(Limit::Time)? {
        Answer::Plan { steps, .. } => steps,
        unsolvable => return Ok(unsolvable),
    };
    // From here on a limit only ends the improvement.
    if is_large {
        let work = shortening.min(LARGE_SHORTENING + 2 * context.budget.work());
        _ = shorten(context, &mut steps, to_lower, work);
        let answer = finish(proof, metric, &[(context.board.affordable(proof_steps[0].0), 0)], &mut steps);
        return Ok(answer.unwrap_or(Answer::Plan { steps, optimal: None }));
    }
    _ = shorten(context, &mut steps, to_lower, 5 * quick_proof);
    if let Some(answer) = finish(proof, metric, proof_steps, &mut steps) {
        return Ok(answer);
    }
    _ = shorten(context, &mut steps, to_lower, shortening);
    Ok(Answer::Plan { steps, optimal: None })
}

/// Whatever stops it, the plan so far stands.
fn shorter_plan<const N: usize>(context: &SolverContext<N>, mut steps: Vec<Step>, metric: Metric) -> Answer {
    _ = shorten(context, &mut steps, Some(metric), 4 * SHORTENING);
    let proof = OptimalSearch::new(context, metric).ok().filter(|_| metric == Metric::Moves);
    proof
        .and_then(|proof| finish(proof, metric, &PROOF_STEPS, &mut steps))
        .unwrap_or(Answer::Plan { steps, optimal: None })
}

/// The best plan, if there is hope of proving it with a little more work. If not, the plan may still get shorter.
fn finish<const N: usize>(
    mut proof: OptimalSearch<N>,
    metric: Metric,
    proof_steps: &[(u64, u32)],
    steps: &mut Vec<Step>,
) -> Option<Answer> {
    proof.offer(steps.clone());
    for &(work, tenths) in proof_steps {
        let ended = proof.run(work);
        proof.improve(steps);
        let answer = ended.ok()?;
        if answer.is_some() || 10 * proof.lower_bound() < tenths * metric.of(steps) {
            return answer;
        }
    }
    None
}

//! A plan that is proven the best. A search raises the lower bound, while others look for plans to lower its ceiling.

use super::context::SolverContext;
use super::cost::PlanCost;
use super::exact::OptimalSearch;
use super::first_plan::first_plan;
use super::job::{Answer, Metric};
use super::shorten::{Shortener, shorten};
use crate::search::Limit;
use crate::sokoban::Step;

/// A proof that has had this much work looks for a plan to beat, and again after each of ever longer stretches.
pub const FIRST_PAUSE: u64 = 30_000_000;
/// The work for the moves of a plan with the fewest pushes, for each of those pushes.
const POLISH_PER_PUSH: u64 = 100_000;

/// A proof that is cut short still has a plan and a bound to show.
pub fn best_plan<const N: usize>(
    context: &SolverContext<N>,
    metric: Metric,
    first_pause: u64,
) -> Result<Answer, Limit> {
    let mut steps = match least_first_number(context, metric.first(), first_pause)? {
        Answer::Plan { steps, .. } => steps,
        other => return Ok(other),
    };
    let Some(cost) = PlanCost::breaking_ties(metric, &steps).filter(|_| metric != Metric::Moves) else {
        return Ok(Answer::Plan { steps, optimal: Some(metric.first()) });
    };
    let polish = POLISH_PER_PUSH * u64::from(Metric::Pushes.of(&steps));
    let work = if metric == Metric::Pushes { polish } else { u64::MAX };
    Ok(match break_ties(context, (metric, cost), &mut steps, polish, work) {
        Err(limit) if metric != Metric::Pushes => {
            Answer::Unproven { limit, lower_bound: metric.of(&steps), best: Some(steps) }
        }
        _ => Answer::Plan { steps, optimal: Some(metric) },
    })
}

/// Lowers the second number of a plan whose first is the least, until that is proven or `work` is done.
fn break_ties<const N: usize>(
    context: &SolverContext<N>,
    (metric, cost): (Metric, PlanCost),
    steps: &mut Vec<Step>,
    polish: u64,
    work: u64,
) -> Result<(), Limit> {
    let mut proof = OptimalSearch::with_cost(context, metric, cost)?;
    let mut is_proven = |steps: &mut Vec<Step>, work: u64| {
        proof.offer(steps.clone());
        let ended = proof.run(work);
        proof.improve(steps);
        if let Ok(Some(Answer::Plan { steps: best, .. })) = &ended {
            steps.clone_from(best);
        }
        ended.map(|answer| answer.is_some())
    };
    if !is_proven(steps, polish / 8)? {
        Shortener::new(context, cost).run(steps, 0, polish)?;
        is_proven(steps, work - polish)?;
    }
    Ok(())
}

fn least_first_number<const N: usize>(
    context: &SolverContext<N>,
    metric: Metric,
    first_pause: u64,
) -> Result<Answer, Limit> {
    let mut proof = OptimalSearch::new(context, metric)?;
    let mut work = first_pause;
    let mut shortener = Shortener::new(context, PlanCost::in_units_of(metric));
    loop {
        match proof.run(work) {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {}
            Err(limit) => {
                return Ok(Answer::Unproven {
                    limit,
                    best: proof.best().cloned(),
                    lower_bound: proof.lower_bound(),
                });
            }
        }
        // A bound on pushes is often exact long before A* has a plan to show for it. One on moves seldom is.
        let side_work = if metric == Metric::Pushes { work } else { work / 8 };
        // A limit that stops this side work will stop the proof too, unless it is the side work's own memory.
        if let Some(mut steps) = proof.best().cloned() {
            if shortener.run(&mut steps, proof.lower_bound(), side_work).is_err() {
                shortener = Shortener::new(context, PlanCost::in_units_of(metric));
            }
            proof.offer(steps);
        } else {
            match first_plan(context, 2 * side_work) {
                Ok(Some(Answer::Plan { mut steps, .. })) => {
                    _ = shorten(context, &mut steps, Some(metric), side_work / 2);
                    proof.offer(steps);
                }
                Ok(Some(unsolvable)) => return Ok(unsolvable),
                _ => {}
            }
        }
        work += work / 2 + 1;
    }
}

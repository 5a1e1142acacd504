//! A plan that is proven the best by one number, or by two.

use super::context::SolverContext;
use super::cost::PlanCost;
use super::exact::OptimalSearch;
use super::job::{Answer, Metric};
use super::prover::prove;
use super::shorten::Shortener;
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
    let first = metric.first();
    let mut steps = match prove(context, (first, PlanCost::in_units_of(first)), None, first_pause)? {
        Answer::Plan { steps, .. } => steps,
        other => return Ok(other),
    };
    let Some(cost) = PlanCost::breaking_ties(metric, &steps).filter(|_| metric != Metric::Moves) else {
        return Ok(Answer::Plan { steps, optimal: Some(first) });
    };
    // A limit only ends the polish.
    let is_proven = polish(context, (metric, cost), &mut steps).unwrap_or(false);
    if is_proven || metric == Metric::Pushes {
        return Ok(Answer::Plan { steps, optimal: Some(metric) });
    }
    let lower_bound = first.of(&steps);
    Ok(match prove(context, (metric, cost), Some(steps.clone()), first_pause) {
        Ok(Answer::Unproven { limit, best, .. }) => Answer::Unproven { limit, best, lower_bound },
        Err(limit) => Answer::Unproven { limit, best: Some(steps), lower_bound },
        Ok(proven) => proven,
    })
}

/// Lowers the second number of a plan whose first is the least, with little work. True if that is the least too.
fn polish<const N: usize>(
    context: &SolverContext<N>,
    (metric, cost): (Metric, PlanCost),
    steps: &mut Vec<Step>,
) -> Result<bool, Limit> {
    let work = POLISH_PER_PUSH * u64::from(Metric::Pushes.of(steps));
    let mut proof = OptimalSearch::with_cost(context, metric, cost)?;
    proof.offer(steps.clone());
    if let Some(Answer::Plan { steps: best, .. }) = proof.run(context.board.affordable(work / 8))? {
        *steps = best;
        return Ok(true);
    }
    proof.improve(steps);
    Shortener::new(context, cost).run(steps, 0, work).map(|()| false)
}

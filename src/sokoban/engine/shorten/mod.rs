//! Improves a plan, and never makes it worse.

mod segment;
mod straighten;
mod swaps;
mod tactics;

use self::straighten::straighten;
pub use self::tactics::Shortener;
use crate::search::Limit;
use crate::sokoban::Step;
use crate::sokoban::engine::context::SolverContext;
use crate::sokoban::engine::cost::PlanCost;
use crate::sokoban::engine::exact::OptimalSearch;
use crate::sokoban::engine::job::{Answer, Metric};

/// For about this much work. After a limit, `steps` are the best so far.
///
/// Pushes are cut first, since that is cheap and mostly saves moves too. Without a metric, a push costs as much as nine moves.
pub fn shorten<const N: usize>(
    context: &SolverContext<N>,
    steps: &mut Vec<Step>,
    metric: Option<Metric>,
    work: u64,
) -> Result<(), Limit> {
    straighten(context.board, steps, context.budget)?;
    let push = match metric.map(Metric::first) {
        Some(Metric::Moves) => 1,
        Some(_) => 1001,
        None => 9,
    };
    let price = PlanCost::Steps { walk: 1, push };
    let cost = |steps: &[Step]| {
        ((metric == Some(Metric::Pushes)).then(|| Metric::Pushes.of(steps)), price.of(steps))
    };
    let given = steps.clone();
    let mut trial = steps.clone();
    let polish = |steps: &mut Vec<Step>| Shortener::new(context, price).run(steps, 0, work / 8);
    let cut = cut_pushes(context, &mut trial, work - work / 8);
    let was_cut = trial != given;
    let mut ended = cut.and_then(|()| polish(&mut trial));
    // The fewer pushes have cost too much walking.
    if was_cut && cost(&trial) >= cost(&given) {
        trial = given;
        ended = ended.and_then(|()| polish(&mut trial));
    }
    if cost(&trial) < cost(steps) {
        *steps = trial;
    }
    ended
}

/// A proof has a small part of the work, to tell how few pushes there is hope of.
fn cut_pushes<const N: usize>(
    context: &SolverContext<N>,
    steps: &mut Vec<Step>,
    work: u64,
) -> Result<(), Limit> {
    let mut proof = OptimalSearch::new(context, Metric::Pushes)?;
    let mut shortener = Shortener::new(context, PlanCost::Pushes);
    for part in [work / 8, work / 8, work / 4, work / 2] {
        proof.offer(steps.clone());
        if let Some(Answer::Plan { steps: fewest, .. }) = proof.run(context.board.affordable(part / 8))? {
            *steps = fewest;
            break;
        }
        proof.improve(steps);
        shortener.run(steps, proof.lower_bound(), part - part / 8)?;
    }
    Ok(())
}

//! Improves a solution that someone already has.

use std::time::{Duration, Instant};

use super::plan::{PlanText, Script};
use super::puzzle::Puzzle;
use super::solution::Outcome;
use super::solve::{confirm, steps_for};
use super::verify::{Verdict, Verifier};
use crate::error::Error;
use crate::search::{Budget, Pool};
use crate::sokoban::{self, Answer, Job, Metric};

/// What the axioms say of the plan as given; and if it is a solution, one that is no worse. The time limit is for the search alone.
pub fn shorten(
    puzzle: &Puzzle,
    plan: &PlanText,
    metric: Metric,
    (pool, time_limit): (&Pool, Option<Duration>),
) -> Result<(Verdict, Option<Outcome>), Error> {
    let refusal =
        || Error::new(puzzle.file(), "only moves and pushes under the built-in rules can be shortened");
    if !puzzle.has_built_in_rules() {
        return Err(refusal());
    }
    let mut verifier = Verifier::new(puzzle)?;
    let (verdict, end) = verifier.follow(plan)?;
    let mut instance = verifier.instance;
    let verdict = instance.judge(verdict, &end).map_err(|fault| puzzle.error(fault))?;
    if !verdict.is_valid() {
        return Ok((verdict, None));
    }
    let level = instance.chart().map_err(|fault| puzzle.error(fault))?.0.level.clone();
    let (actions, _) = instance.reasoner.history(end.state.situation());
    let given = steps_for(&mut instance, &actions, end.state.situation()).ok_or_else(refusal)?;
    let budget = &Budget::new(pool, time_limit.and_then(|limit| Instant::now().checked_add(limit)));
    let steps = match sokoban::solve(&level, Job::Shorten(given.clone(), metric), budget) {
        Ok(Answer::Plan { steps, .. }) => steps,
        _ => given,
    };
    let outcome =
        confirm(instance, &Script::Steps(steps), None, None).map_err(|fault| puzzle.error(fault))?;
    Ok((verdict, Some(outcome)))
}

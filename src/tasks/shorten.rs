//! Improves a solution that someone already has.

use std::time::Duration;

use super::plan::{ParsedPlan, PlanText};
use super::puzzle::Puzzle;
use super::solution::Outcome;
use super::solve::confirm;
use super::verdict::Verdict;
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::search::{Budget, Pool};
use crate::sokoban::{self, Answer, Job, Metric};
use crate::stop::{Stop, within_limits};
use crate::watch;

/// What the axioms say of the plan as given; and if it is a solution, one that is no worse.
type Shortened = (Verdict, Option<Outcome>);

/// The time limit includes the replays.
pub fn shorten(
    puzzle: &Puzzle,
    plan: &PlanText,
    metric: Metric,
    (pool, time_limit): (&Pool, Option<Duration>),
) -> Result<Shortened, Error> {
    let deadline = watch::deadline_after(puzzle.time_left(time_limit));
    within_limits(puzzle.file(), deadline, || {
        improve(puzzle, plan, metric, &Budget::new(pool, deadline)).map_err(|stop| puzzle.error(stop))
    })
}

fn improve(puzzle: &Puzzle, plan: &PlanText, metric: Metric, budget: &Budget) -> Result<Shortened, Stop> {
    let refusal =
        || Error::new(puzzle.file(), "only moves and pushes under the built-in rules can be shortened");
    if !puzzle.has_built_in_rules() {
        return Err(refusal().into());
    }
    let mut instance = puzzle.instance_for_plans(None, None)?;
    let began = Instant::now();
    let plan = instance.read_plan(puzzle, plan)?;
    let (verdict, situation) = instance.replay(&plan)?;
    let replay_time = began.elapsed();
    if !verdict.is_valid() {
        return Ok((verdict, None));
    }
    let level = instance.bind_level()?.0.level.clone();
    let (actions, _) = instance.reasoner.history(situation);
    let given = instance.steps_of(&actions).ok_or_else(refusal)?;
    // The search leaves time to replay what it finds, which is often far shorter than what was given.
    let time = budget.time_left().map(|left| left - replay_time.min(left / 2));
    let budget = &Budget::new(budget.pool(), watch::deadline_after(time));
    watch::extend_grace(Duration::MAX);
    let outcome = match sokoban::solve(&level, Job::Shorten(given.clone(), metric), budget) {
        Ok(Answer::Plan { steps, .. }) if steps != given => {
            confirm(instance, &ParsedPlan::Steps(steps), None, None)?
        }
        _ => Outcome::Solved(instance.into_plan(&ParsedPlan::Steps(given), situation)),
    };
    Ok((verdict, Some(outcome)))
}

//! Improves a solution that someone already has.

use std::time::{Duration, Instant};

use super::plan::{PlanText, Script};
use super::puzzle::Puzzle;
use super::solution::{Outcome, Plan};
use super::solve::confirm;
use super::verify::{Verdict, Verifier};
use crate::diagnostic::Error;
use crate::search::{Budget, Pool};
use crate::sokoban::{self, Answer, Job, Metric};
use crate::stop::within_limits;
use crate::watch;

/// What the axioms say of the plan as given; and if it is a solution, one that is no worse. The time limit includes the replays.
pub fn shorten(
    puzzle: &Puzzle,
    plan: &PlanText,
    metric: Metric,
    (pool, time_limit): (&Pool, Option<Duration>),
) -> Result<(Verdict, Option<Outcome>), Error> {
    let deadline = watch::deadline_after(puzzle.time_left(time_limit));
    within_limits(puzzle.file(), deadline, || improve(puzzle, plan, metric, (pool, deadline)))
}

fn improve(
    puzzle: &Puzzle,
    plan: &PlanText,
    metric: Metric,
    (pool, deadline): (&Pool, Option<Instant>),
) -> Result<(Verdict, Option<Outcome>), Error> {
    let refusal =
        || Error::new(puzzle.file(), "only moves and pushes under the built-in rules can be shortened");
    if !puzzle.has_built_in_rules() {
        return Err(refusal());
    }
    let mut verifier = Verifier::new(puzzle)?;
    let began = Instant::now();
    let (verdict, end) = verifier.follow(plan)?;
    let replay_time = began.elapsed();
    let mut instance = verifier.instance;
    let verdict = instance.judge(verdict, &end).map_err(|stop| puzzle.error(stop))?;
    if !verdict.is_valid() {
        return Ok((verdict, None));
    }
    let level = instance.chart().map_err(|stop| puzzle.error(stop))?.0.level.clone();
    let situation = end.state.situation();
    let (actions, _) = instance.reasoner.history(situation);
    let given = instance.steps_of(&actions).ok_or_else(refusal)?;
    // The search leaves time to replay what it finds, which is often far shorter than what was given.
    let left = Budget::new(pool, deadline).time_left();
    let budget = &Budget::new(pool, watch::deadline_after(left.map(|left| left - replay_time.min(left / 2))));
    watch::extend_grace(Duration::MAX);
    let outcome = match sokoban::solve(&level, Job::Shorten(given.clone(), metric), budget) {
        Ok(Answer::Plan { steps, .. }) if steps != given => {
            confirm(instance, &Script::Steps(steps), None, None).map_err(|stop| puzzle.error(stop))?
        }
        _ => {
            let terms = Box::new(instance.reasoner.theory.terms);
            Outcome::Solved(Plan {
                steps: Some(given),
                boards: None,
                optimal: None,
                terms,
                actions,
                situation,
            })
        }
    };
    Ok((verdict, Some(outcome)))
}

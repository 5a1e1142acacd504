//! Gathers what a report tells of a puzzle: its findings, a plan, and the states along that.

use super::check::{CheckOptions, Checker};
use super::puzzle::Puzzle;
use super::solution::Outcome;
use super::solve::{SolveOptions, attempt};
use crate::check::{Diagnosis, Explored, Replay, TIME_TO_KEEP_FINDINGS};
use crate::diagnostic::{Error, Severity};
use crate::report::{Planning, Report};
use crate::search::{Budget, Pool};
use crate::sokoban::Metric;
use crate::stop::Stop;
use crate::syntax::prolog::{read_actions, replace_goal};
use crate::watch;

/// One part of the time in so many is kept for the replay and the writing.
const PARTS_OF_THE_LIMIT: u32 = 10;

/// The check has half of the time, and the search what that leaves. What a limit cuts short, the report says.
pub fn report(puzzle: &Puzzle, options: &CheckOptions, pool: &Pool) -> Result<Report, Error> {
    let time = options.time_limit.map(|limit| limit - limit / PARTS_OF_THE_LIMIT);
    let deadline = watch::deadline_after(time);
    let halfway = watch::deadline_after(time.map(|time| time / 2));
    let diagnosis = match Checker::new(options, pool).check_until(puzzle, halfway) {
        Err(Stop::Limit(_)) => None,
        checked => Some(checked.map_err(|stop| puzzle.error(stop))?),
    };
    if diagnosis.is_some() {
        watch::extend_grace(TIME_TO_KEEP_FINDINGS);
    }
    let time_limit = Budget::new(pool, deadline).time_left();
    let planning =
        planning(puzzle, diagnosis.as_ref(), &CheckOptions { time_limit, ..options.clone() }, pool);
    let mut theory = puzzle.theory_as_meant()?.0;
    options.goal.iter().try_for_each(|goal| replace_goal(&mut theory, "--goal", goal))?;
    let actions = format!("[{}]", planning.actions().join(","));
    let actions = read_actions(&mut theory.terms, puzzle.file(), &actions)?;
    let mut world = Explored::unexplored(theory, &Budget::new(pool, None)).map_err(|it| puzzle.error(it))?;
    let replay = Replay::new(&mut world, &actions).map_err(|stop| puzzle.error(stop))?;
    Ok(Report { theory: world.reasoner.theory, diagnosis, planning, replay })
}

fn planning(puzzle: &Puzzle, diagnosis: Option<&Diagnosis>, options: &CheckOptions, pool: &Pool) -> Planning {
    let shortest = diagnosis.and_then(|diagnosis| diagnosis.shortest_plan.clone());
    let is_broken = diagnosis.is_some_and(|diagnosis| diagnosis.count(Severity::Error) > 0);
    let searched = match diagnosis {
        Some(diagnosis) if !diagnosis.is_plannable => Planning::NothingToPlan,
        Some(diagnosis) if diagnosis.is_unsolvable() => Planning::Impossible,
        // Wrong axioms often have endless states, on which a search would spend all its time.
        _ if is_broken => Planning::Unknown("the theory has errors, so the search was kept short".into()),
        _ => search(puzzle, options, pool),
    };
    match (searched, shortest) {
        (Planning::Found { actions, lurd, .. }, Some(shortest)) if actions.len() == shortest.len() => {
            Planning::Found { actions, lurd, is_shortest: true }
        }
        (_, Some(actions)) => Planning::Found { actions, lurd: None, is_shortest: true },
        (searched, None) => searched,
    }
}

/// As `solve` does by default.
fn search(puzzle: &Puzzle, CheckOptions { goal, time_limit, .. }: &CheckOptions, pool: &Pool) -> Planning {
    let options = SolveOptions { goal: goal.clone(), time_limit: *time_limit, ..SolveOptions::default() };
    let solution = attempt(puzzle, &options, pool);
    let obstacle = solution.as_ref().and_then(|solution| solution.obstacle.clone());
    match solution.map(|solution| solution.outcome) {
        Some(Outcome::Solved(plan)) => Planning::Found {
            actions: plan.actions(),
            lurd: plan.lurd(),
            is_shortest: plan.optimal() == Some(Metric::Moves),
        },
        Some(Outcome::Unsolvable(_)) => Planning::Impossible,
        Some(Outcome::Timeout) | None => {
            Planning::Unknown(obstacle.unwrap_or_else(|| "the time limit was reached".into()))
        }
        Some(Outcome::OutOfMemory) => Planning::Unknown("the memory limit was reached".into()),
        Some(Outcome::Invalid(error)) => Planning::Unknown(error.to_string()),
        Some(Outcome::Fault(reason)) => Planning::Unknown(reason),
    }
}

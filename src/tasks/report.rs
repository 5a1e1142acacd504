//! Gathers what a report tells of a puzzle: its findings, a plan, and the states along that.

use super::check::{CheckOptions, Checker};
use super::instance::Instance;
use super::puzzle::Puzzle;
use super::simulator::{Simulator, Trace};
use super::solution::{Outcome, Solution};
use super::solve::{SolveOptions, attempt};
use crate::check::{Diagnosis, MOST_EFFORT, MapGrid, TIME_TO_KEEP_FINDINGS};
use crate::diagnostic::{Error, Severity};
use crate::diagram::Diagram;
use crate::kb::Reasoner;
use crate::logic::Term;
use crate::search::{Budget, Pool};
use crate::sokoban::Metric;
use crate::stop::Stop;
use crate::syntax::prolog::{read_actions, replace_goal};
use crate::theory::Theory;
use crate::watch;

/// A tenth of the time limit is kept for the replay and the writing.
const PARTS_OF_THE_LIMIT: u32 = 10;

const MOST_DIAGRAMS: usize = 40;
/// The larger the map, the fewer diagrams.
const CELLS_IN_ALL_DIAGRAMS: usize = 1200;
/// On a page, the cells of a larger map would be specks.
const LARGEST_SIDE: usize = 64;

/// All that a write-up of a puzzle tells.
pub struct Report {
    pub theory: Theory,
    /// `None` if a limit came before anything was checked.
    pub diagnosis: Option<Diagnosis>,
    pub planning: Planning,
    pub illustration: PlanIllustration,
}

/// What came of looking for a plan.
pub enum Planning {
    Found {
        actions: Vec<String>,
        lurd: Option<String>,
        is_shortest: bool,
    },
    Impossible,
    /// Why the search ended without an answer.
    Unknown(String),
    /// The theory lacks a goal or a start.
    NothingToPlan,
}

/// The states along a plan, as fluents and as diagrams. Without a plan it shows the start alone.
pub struct PlanIllustration {
    pub trace: Trace,
    /// Whether the map is a grid, though perhaps too large to draw.
    pub has_grid: bool,
    /// The start, the end and evenly spaced states between, each with its step. It is empty if none can be drawn.
    pub diagrams: Vec<(usize, Diagram)>,
    /// Each step at which the agent comes to a square, with that square.
    pub route: Vec<(usize, usize)>,
}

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
    let solving = SolveOptions { goal: options.goal.clone(), time_limit, ..SolveOptions::default() };
    let planning = planning(puzzle, diagnosis.as_ref(), &solving, pool);
    let mut theory = puzzle.theory_as_meant()?.0;
    if let Some(goal) = &options.goal {
        replace_goal(&mut theory, "--goal", goal)?;
    }
    let actions =
        if let Planning::Found { actions, .. } = &planning { actions.join(",") } else { String::new() };
    let actions = read_actions(&mut theory.terms, puzzle.file(), &format!("[{actions}]"))?;
    let mut reasoner = Reasoner::new(theory);
    reasoner.limit_effort(MOST_EFFORT);
    reasoner.stop_when(Some(Box::new(Budget::new(pool, None).alarm())));
    let mut instance = Instance::new(puzzle, reasoner, None).map_err(|stop| puzzle.error(stop))?;
    let illustration =
        illustrate(Simulator::new(&mut instance), &actions).map_err(|stop| puzzle.error(stop))?;
    Ok(Report { theory: instance.reasoner.theory, diagnosis, planning, illustration })
}

fn illustrate(mut simulator: Simulator, actions: &[Term]) -> Result<PlanIllustration, Stop> {
    let grid = MapGrid::of(&simulator.instance.reasoner);
    let cells = grid.as_ref().map_or(1, |grid| grid.embedding.cells.len().max(1));
    let interval = actions.len().div_ceil((CELLS_IN_ALL_DIAGRAMS / cells).clamp(1, MOST_DIAGRAMS));
    simulator.start_trace(&[])?;
    let mut states = vec![(0, simulator.trace.first.clone())];
    for (&action, step) in actions.iter().zip(1..) {
        simulator.apply(action)?;
        if step % interval == 0 || step == actions.len() {
            states.push((step, simulator.trace.last.clone()));
        }
    }
    let Simulator { instance, trace, .. } = simulator;
    let added_by_step = || [&trace.first].into_iter().chain(trace.transitions.iter().map(|it| &it.added));
    let added: Vec<Term> = added_by_step().flatten().copied().collect();
    let mut diagrams = Vec::new();
    let mut route = Vec::new();
    if let Some(grid) = &grid
        && let Some(mut template) = grid.template(&instance.reasoner, &[&trace.first, &added], LARGEST_SIDE)
    {
        template.guess_agent(&trace.first, &added);
        diagrams.extend(states.iter().map(|(step, atoms)| (*step, template.draw(atoms))));
        for (step, atoms) in added_by_step().enumerate() {
            route.extend(atoms.iter().filter_map(|&atom| Some((step, template.agent_square(atom)?))));
        }
    }
    Ok(PlanIllustration { trace, has_grid: grid.is_some(), diagrams, route })
}

fn planning(puzzle: &Puzzle, diagnosis: Option<&Diagnosis>, options: &SolveOptions, pool: &Pool) -> Planning {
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

fn search(puzzle: &Puzzle, options: &SolveOptions, pool: &Pool) -> Planning {
    let solution = attempt(puzzle, options, pool).unwrap_or_else(|| Solution::of(Outcome::Timeout));
    match solution.outcome {
        Outcome::Solved(plan) => {
            let is_shortest = plan.optimal() == Some(Metric::Moves);
            Planning::Found { actions: plan.actions(), lurd: plan.lurd(), is_shortest }
        }
        Outcome::Unsolvable(_) => Planning::Impossible,
        Outcome::Timeout => {
            Planning::Unknown(solution.obstacle.unwrap_or("the time limit was reached".into()))
        }
        Outcome::OutOfMemory => Planning::Unknown("the memory limit was reached".into()),
        Outcome::Interrupted => Planning::Unknown("it was interrupted".into()),
        Outcome::Invalid(error) => Planning::Unknown(error.to_string()),
        Outcome::Fault(reason) => Planning::Unknown(reason),
    }
}

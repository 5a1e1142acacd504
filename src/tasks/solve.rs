//! Finds a plan with the engine, and has the axioms confirm it.

use std::fmt;
use std::time::{Duration, Instant};

use super::instance::Instance;
use super::puzzle::{Content, NEEDS_PLANNER, Puzzle};
use super::verify::Script;
use crate::error::Error;
use crate::kb::Fault;
use crate::logic::{Term, Terms};
use crate::search::{Budget, Limit, Pool, Statistics};
use crate::sokoban::{self, Answer, Level, Metric, Optimize, Step};

/// Solves a puzzle on the calling thread.
pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Solution {
    attempt(puzzle, options, &Pool::new(options.memory_limit)).expect("nothing can cancel a pool of its own")
}

/// How to solve. Start from the default and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The kind of plan.
    pub optimize: Optimize,
    /// 60 seconds by default.
    pub time_limit: Option<Duration>,
    /// In bytes. 4 GB by default.
    pub memory_limit: usize,
}

impl Default for SolveOptions {
    fn default() -> Self {
        let memory_limit = usize::try_from(4_u64 << 30).unwrap_or(usize::MAX);
        Self { optimize: Optimize::Auto, time_limit: Some(Duration::from_secs(60)), memory_limit }
    }
}

/// What came of solving a puzzle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The answer, or why there is none.
    pub outcome: Outcome,
    /// How many states the search expanded.
    pub expanded: u64,
    /// Wall time, with set-up and replay.
    pub elapsed: Duration,
    /// What is suspect in the puzzle, though not wrong.
    pub warnings: Vec<Error>,
    pub(crate) search: Statistics,
    pub(crate) level: Option<Level>,
}

/// The answer to a puzzle, or why there is none.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A plan that the axioms have confirmed.
    Solved(Plan),
    /// It is proven that there is no plan, for this reason.
    Unsolvable(String),
    /// The time limit came first.
    Timeout,
    /// The memory limit came first.
    OutOfMemory,
    /// The puzzle is malformed, or of a kind that cannot be solved.
    Invalid(Error),
    /// A fault in this library: the axioms rejected the plan that the search found, for this reason.
    Fault(String),
}

/// A sequence of actions that reaches the goal.
pub struct Plan {
    pub(crate) steps: Vec<Step>,
    optimal: Option<Metric>,
    terms: Box<Terms>,
    actions: Vec<Term>,
    situation: Term,
}

impl Plan {
    /// The number of actions.
    pub fn moves(&self) -> usize {
        self.actions.len()
    }

    /// The number of pushes, for Sokoban.
    pub fn pushes(&self) -> Option<usize> {
        Some(self.steps.iter().filter(|step| step.is_push).count())
    }

    /// For Sokoban, a letter for each action: `u` is north, and a capital is a push.
    pub fn lurd(&self) -> Option<String> {
        Some(sokoban::lurd(&self.steps))
    }

    /// What it is proven to have the fewest of.
    pub fn optimal(&self) -> Option<Metric> {
        self.optimal
    }

    /// The actions in Prolog's syntax, first to last.
    pub fn actions(&self) -> Vec<String> {
        self.actions.iter().map(|&action| self.terms.show(action)).collect()
    }

    /// The final situation in Prolog's syntax: `do(last, … do(first, s0))`.
    pub fn term(&self) -> String {
        self.terms.show(self.situation)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("actions", &self.actions())
            .field("optimal", &self.optimal)
            .finish_non_exhaustive()
    }
}

/// What the knowledge base takes for a cell of the map, and for a step of a plan.
const BYTES_PER_CELL: usize = 700;
const BYTES_PER_STEP: usize = 400;

/// None if the pool was cancelled first.
pub(super) fn attempt(puzzle: &Puzzle, options: &SolveOptions, pool: &Pool) -> Option<Solution> {
    let began = Instant::now();
    let budget = Budget::new(pool, options.time_limit.and_then(|limit| began.checked_add(limit)));
    let mut job = Job { puzzle, budget: &budget, level: None, warnings: Vec::new(), search: None };
    let outcome = match job.run(options.optimize) {
        Ok(outcome) => outcome,
        Err(Setback::Input(error)) => Outcome::Invalid(error),
        Err(Setback::Limit(Limit::Time)) => Outcome::Timeout,
        Err(Setback::Limit(Limit::Memory)) => Outcome::OutOfMemory,
        Err(Setback::Limit(Limit::Cancelled)) => return None,
    };
    let (search, Job { level, warnings, .. }) = (job.search.unwrap_or(budget.statistics()), job);
    Some(Solution { outcome, expanded: search.expanded, elapsed: began.elapsed(), warnings, search, level })
}

struct Job<'a> {
    puzzle: &'a Puzzle,
    budget: &'a Budget<'a>,
    level: Option<Level>,
    warnings: Vec<Error>,
    search: Option<Statistics>,
}

enum Setback {
    Input(Error),
    Limit(Limit),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<Limit> for Setback {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl Job<'_> {
    fn run(&mut self, optimize: Optimize) -> Result<Outcome, Setback> {
        let (puzzle, budget) = (self.puzzle, self.budget);
        let setback = |fault: Fault| match fault {
            Fault::Input(error) => Setback::Input(error),
            Fault::Interrupted => Setback::Limit(budget.alarm()().unwrap_or(Limit::Time)),
        };
        if !puzzle.axioms.is_built_in {
            return Err(
                Error::new(puzzle.file(), format!("solving under other axioms {NEEDS_PLANNER}")).into()
            );
        }
        let mut lease = budget.lease();
        let (level, instance) = match &puzzle.content {
            Content::Board(entry) => (entry.picture(puzzle.file())?.level()?, None),
            Content::Prolog(program) => {
                program.as_ref().map_err(Error::clone)?.own_rules.clone().map_or(Ok(()), Err)?;
                lease.grow(3 * puzzle.bytes())?;
                let alarm = budget.alarm();
                let should_stop: Box<dyn Fn() -> bool> = Box::new(move || alarm().is_some());
                let mut instance =
                    Instance::new(puzzle, puzzle.theory()?, Some(should_stop)).map_err(setback)?;
                let level = instance.chart().map(|(chart, _)| chart.level.clone());
                self.warnings = std::mem::take(&mut instance.warnings);
                (level.map_err(setback)?, Some(instance))
            }
        };
        let level = self.level.insert(level);
        let answer = match instance.as_ref().and_then(|instance| instance.stranded.clone()) {
            Some(reason) => Answer::Unsolvable(reason),
            None => sokoban::solve(level, optimize, budget)?,
        };
        self.search = Some(budget.statistics());
        let (steps, optimal) = match answer {
            Answer::Plan { steps, optimal } => (steps, optimal),
            Answer::Unsolvable(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let floor = (0..level.terrain.len()).filter(|&cell| level.is_inside(cell)).count();
        lease.grow(
            steps.len() * BYTES_PER_STEP + if instance.is_none() { floor * BYTES_PER_CELL } else { 0 },
        )?;
        let instance = match instance {
            Some(instance) => instance,
            None => Instance::new(puzzle, puzzle.theory_of(level.clone())?, None).map_err(setback)?,
        };
        confirm(instance, steps, optimal).map_err(setback)
    }
}

/// A plan in hand is replayed whatever the time.
pub(super) fn confirm(
    mut instance: Instance,
    steps: Vec<Step>,
    optimal: Option<Metric>,
) -> Result<Outcome, Fault> {
    instance.reasoner.stop_when(None);
    let (verdict, end) = instance.follow(Script::Steps(&steps))?;
    let verdict = instance.judge(verdict, &end)?;
    let miscased = (verdict.miscased > 0).then(|| "it takes a push for a move".to_owned());
    if let Some(reason) = verdict.reason.or(miscased) {
        return Ok(Outcome::Fault(format!("the plan that the search found failed its replay: {reason}")));
    }
    let situation = end.state.situation();
    let actions = instance.reasoner.history(situation).0;
    Ok(Outcome::Solved(Plan {
        steps,
        optimal,
        terms: Box::new(instance.reasoner.theory.terms),
        actions,
        situation,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_that_the_axioms_reject_is_a_fault_and_no_plan() {
        let puzzles = crate::parse("a.xsb", "######\n#@ $.#\n######").unwrap();
        let confirmed = |lurd: &str| {
            let steps = lurd.chars().filter_map(Step::of_letter).collect();
            confirm(puzzles[0].instance().unwrap(), steps, None).unwrap()
        };
        assert!(matches!(confirmed("rR"), Outcome::Solved(_)));
        for wrong in ["r", "rRR", "rr", "urR"] {
            assert!(matches!(confirmed(wrong), Outcome::Fault(_)), "{wrong}");
        }
    }
}

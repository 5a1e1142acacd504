//! Finds a plan, with the engine or the general planner, and has the axioms confirm it.

mod confirm;
mod engine;

use std::collections::BTreeMap;
use std::time::Duration;

pub(super) use self::confirm::confirm;
use super::instance::Instance;
use super::plan::ParsedPlan;
use super::puzzle::Puzzle;
use super::simulator::Simulator;
use super::solution::{Outcome, Plan, Solution};
#[cfg(feature = "games")]
use super::{game::solve_game, game_analysis::GameAnalysis};
use crate::check::ProvedSokoban;
use crate::clock::Instant;
use crate::diagnostic::{Code, Error};
use crate::kb::GroundTheory;
use crate::logic::Term;
use crate::planner::{self, Aim, Request};
use crate::search::{Budget, Limit, Pool, Statistics};
use crate::sokoban::{Metric, Optimize};
use crate::stop::{Stop, catch_panic};
use crate::syntax::prolog::assumed_actions;
use crate::theory::Theory;
use crate::watch;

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
    /// A Prolog goal about the variable `S`, in place of `goal(S)`.
    pub goal: Option<String>,
    pub(crate) wants_boards: bool,
    /// The plan is to go on from these actions.
    pub(crate) past: Vec<String>,
    /// A solution that the file has saved is taken, if it is as good as was asked.
    pub(crate) resumes: bool,
}

impl Default for SolveOptions {
    fn default() -> Self {
        let memory_limit = usize::try_from(4_u64 << 30).unwrap_or(usize::MAX);
        Self {
            optimize: Optimize::Auto,
            time_limit: Some(Duration::from_secs(60)),
            memory_limit,
            goal: None,
            wants_boards: false,
            past: Vec::new(),
            resumes: false,
        }
    }
}

/// None if the pool was cancelled before there was anything to show.
pub(super) fn attempt(puzzle: &Puzzle, options: &SolveOptions, pool: &Pool) -> Option<Solution> {
    let began = Instant::now();
    let budget = Budget::new(pool, options.time_limit.and_then(|limit| began.checked_add(limit)));
    let solution = Solution::of(Outcome::Timeout);
    let mut job = Job { puzzle, options, budget: &budget, solution, search: None };
    let ended = catch_panic(|| budget.run(|| job.run())).unwrap_or_else(|reason| Ok(Outcome::Fault(reason)));
    let outcome = match ended {
        Ok(Outcome::Solved(plan)) if options.optimize == Optimize::Cost => Outcome::Solved(plan.by_cost()),
        Ok(outcome) => outcome,
        Err(Stop::Limit(Limit::Time)) => Outcome::Timeout,
        Err(Stop::Limit(Limit::Memory)) => Outcome::OutOfMemory,
        Err(Stop::Limit(Limit::Cancelled)) if job.solution.lower_bound.is_some() => Outcome::Interrupted,
        Err(Stop::Limit(Limit::Cancelled)) => return None,
        Err(stop) => Outcome::Invalid(stop.into_error(puzzle.file())),
    };
    let search = job.search.unwrap_or(budget.statistics());
    Some(Solution { outcome, expanded: search.expanded, elapsed: began.elapsed(), search, ..job.solution })
}

struct Job<'a> {
    puzzle: &'a Puzzle,
    options: &'a SolveOptions,
    budget: &'a Budget<'a>,
    /// What is known so far, which is kept if a limit ends the job. Its outcome is set last.
    solution: Solution,
    /// The engine's figures, taken before the replay adds to them.
    search: Option<Statistics>,
}

impl Job<'_> {
    fn run(&mut self) -> Result<Outcome, Stop> {
        let puzzle = self.puzzle;
        let goal = self.options.goal.as_deref();
        #[cfg(feature = "games")]
        if let Some(rules) = puzzle.rules().transpose()?.filter(|_| goal.is_none()) {
            self.solution.warnings = rules.warnings();
            let aim = self.aim()?;
            let analysis = self.solution.game.insert(GameAnalysis::default());
            return solve_game(puzzle, rules, aim, self.budget, analysis);
        }
        let suits_engine = puzzle.has_built_in_rules() && goal.is_none() && !self.asks_for_own_costs();
        if let Some(entry) = puzzle.entry().filter(|_| suits_engine && self.options.past.is_empty()) {
            let level = entry.picture(puzzle.file())?.level()?;
            if level.has_stray_crate() {
                let message =
                    "this board has a crate outside its walls, which does not count, and a target to spare";
                let error = Error::new(puzzle.file(), message).on_line(entry.line);
                self.solution.warnings.push(error.into_warning(Code::Level));
            }
            return self.by_engine(level, None);
        }
        let mut lease = self.budget.lease();
        let mut instance = puzzle.instance_for_plans(goal, Some(self.budget))?;
        lease.grow(2 * instance.reasoner.theory.bytes())?;
        if !self.options.past.is_empty() {
            instance.begin_after(&self.options.past)?;
        }
        let level = instance.bind_level().map(|(binding, _)| binding.level.clone());
        instance.warn_of_prolog(None);
        self.solution.warnings.clone_from(&instance.warnings);
        match level {
            Ok(level) if suits_engine => return self.by_engine(level, Some(instance)),
            Ok(level) => self.solution.level = Some(level),
            // On a level, a map that is no grid is more often a slip than a design.
            Err(Stop::Input(error)) if suits_engine && instance.is_off_grid => {
                self.solution.warnings.push(error.into_warning(Code::Level))
            }
            Err(Stop::Input(_) | Stop::TooCostly(_)) if !suits_engine => {}
            Err(stop) => return Err(stop),
        }
        let is_as_written = self.options.past.is_empty() && goal.is_none() && !puzzle.has_built_in_rules();
        if is_as_written
            && !instance.reasoner.theory.is_finite
            && !self.asks_for_own_costs()
            && let Some(proved) = ProvedSokoban::of(&puzzle.theory()?.0, self.budget)?
        {
            return self.by_proof(proved, instance);
        }
        let mut ground = instance.task(self.budget, &mut Vec::new()).ground_if_finite()?;
        if let Some(ground) = &mut ground
            && let Some((level, job)) = self.recognised(ground, &mut instance)?
        {
            return self.by_recognition(&level, job, instance);
        }
        self.by_planner(instance, ground)
    }

    /// Whether the least cost is asked for, in a theory that gives actions costs of their own.
    fn asks_for_own_costs(&self) -> bool {
        self.options.optimize == Optimize::Cost
            && self.puzzle.theory().is_ok_and(|(theory, _)| theory.has_costs())
    }

    /// Whether a plan is the better for costing less, rather than for having fewer actions.
    fn counts_costs(&self, theory: &Theory) -> bool {
        match self.options.optimize {
            Optimize::Cost => theory.has_costs(),
            Optimize::Auto => theory.minimises_cost,
            _ => false,
        }
    }

    fn aim(&self) -> Result<Aim, Error> {
        match self.options.optimize {
            Optimize::Moves | Optimize::Cost => Ok(Aim::Shortest),
            Optimize::Auto => Ok(Aim::Short),
            Optimize::None => Ok(Aim::Any),
            Optimize::Pushes | Optimize::PushesMoves | Optimize::MovesPushes => {
                let message = "the fewest pushes can be found only on a grid, under rules that are proved to be those of Sokoban; use --optimize moves";
                Err(Error::new(self.puzzle.file(), message))
            }
        }
    }

    fn by_planner(&mut self, mut instance: Instance, ground: Option<GroundTheory>) -> Result<Outcome, Stop> {
        let request =
            Request { aim: self.aim()?, counts_costs: self.counts_costs(&instance.reasoner.theory) };
        let answer = planner::solve(instance.task(self.budget, &mut self.solution.warnings), request, ground);
        let known = instance.warnings.len();
        if matches!(answer, Ok(planner::PlannerAnswer::Plan { .. })) {
            watch::extend_grace(Duration::MAX);
        }
        instance.warn_of_prolog(None);
        self.solution.warnings.extend(instance.warnings.drain(known..));
        let (actions, is_shortest) = match answer? {
            planner::PlannerAnswer::Plan { actions, is_shortest } => (actions, is_shortest),
            planner::PlannerAnswer::Unsolvable(reason) => {
                let assumed = assumed_actions(&instance.reasoner.theory).unwrap_or_default();
                return Ok(Outcome::Unsolvable(reason + &assumed));
            }
            planner::PlannerAnswer::Unknown(reason) => {
                self.solution.obstacle = Some(reason);
                return Ok(Outcome::Timeout);
            }
        };
        let metric = if request.counts_costs { Metric::Cost } else { Metric::Moves };
        self.confirm_actions(instance, actions, is_shortest.then_some(metric))
    }

    fn confirm_actions(
        &self,
        mut instance: Instance,
        actions: Vec<Term>,
        optimal: Option<Metric>,
    ) -> Result<Outcome, Stop> {
        instance.reasoner.limit_memory(usize::MAX);
        instance.reasoner.stop_when(None);
        let boards = match self.solution.level.as_ref().filter(|_| self.options.wants_boards) {
            Some(level) => instance.changed_boards(level, &actions)?,
            None => BTreeMap::new(),
        };
        let theory = &instance.reasoner.theory;
        let has_cost = theory.minimises_cost || self.counts_costs(theory);
        let cost = has_cost.then(|| instance.total_cost(&actions)).transpose()?;
        Ok(match confirm(instance, &ParsedPlan::Actions(actions), optimal, Some(boards))? {
            Outcome::Solved(plan) => Outcome::Solved(Plan { cost, ..plan }),
            fault => fault,
        })
    }
}

impl Instance {
    /// Moves the start to the situation that these actions lead to.
    fn begin_after(&mut self, past: &[String]) -> Result<(), Stop> {
        _ = self.bind_level();
        let mut simulator = Simulator::new(self);
        simulator.follow_past(past)?;
        self.start = simulator.now.state;
        if let Some(binding) = &mut self.binding {
            binding.rearrange(&self.reasoner.atoms(&self.start)?, self.reasoner.terms());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn a_panic_costs_its_level_alone() {
        let puzzles = crate::parse("a.xsb", "######\n#@ $.#\n######\n\n".repeat(2)).unwrap();
        let mut pool = Pool::new(usize::MAX);
        let is_first = std::sync::atomic::AtomicBool::new(true);
        pool.on_progress = Some(Box::new(move |_| assert!(!is_first.swap(false, Relaxed), "on purpose")));
        let outcome = |puzzle| attempt(puzzle, &SolveOptions::default(), &pool).unwrap().outcome;
        assert!(matches!(outcome(&puzzles[0]), Outcome::Fault(reason) if reason.ends_with("on purpose")));
        assert!(matches!(outcome(&puzzles[1]), Outcome::Solved(_)));
    }
}

//! Finds a plan, with the engine or the general planner, and has the axioms confirm it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::instance::Instance;
use super::plan::ParsedPlan;
use super::puzzle::Puzzle;
use super::save::{Claim, SavedSolutions};
use super::simulator::Simulator;
use super::solution::{Outcome, Plan, Solution};
#[cfg(feature = "games")]
use super::{game::solve_game, game_analysis::GameAnalysis};
use crate::check::ProvedSokoban;
use crate::diagnostic::{Code, Error};
use crate::kb::{GroundTheory, Reasoner};
use crate::logic::{Functor, Term};
use crate::planner::{self, Aim, Request};
use crate::search::{Budget, Limit, Pool, Statistics};
use crate::sokoban::recognition::{RecognisedLevel, recognise};
use crate::sokoban::{self, Level, Metric, Optimize, Step};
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

/// What the knowledge base takes for a cell of the map, and for a step of a plan.
const BYTES_PER_CELL: usize = 700;
const BYTES_PER_STEP: usize = 400;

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

type EnginePlan = (Vec<Step>, Option<Metric>, Option<Limit>);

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
        let has_costs = |(theory, _): (Theory, _)| !theory.rules.clauses(Functor::ACTION_COST).is_empty();
        self.options.optimize == Optimize::Cost && self.puzzle.theory().is_ok_and(has_costs)
    }

    /// Whether a plan is the better for costing less, rather than for having fewer actions.
    fn counts_costs(&self, theory: &Theory) -> bool {
        match self.options.optimize {
            Optimize::Cost => !theory.rules.clauses(Functor::ACTION_COST).is_empty(),
            Optimize::Auto => theory.minimises_cost,
            _ => false,
        }
    }

    /// The level that a grounded theory is, with the engine's job on it. None if the engine cannot do what is asked.
    fn recognised(
        &self,
        ground: &mut GroundTheory,
        instance: &mut Instance,
    ) -> Result<Option<(RecognisedLevel, sokoban::Job)>, Stop> {
        planner::drop_constants(ground, self.budget)?;
        let counts_costs = self.counts_costs(&instance.reasoner.theory);
        let costs = planner::costs(ground, counts_costs, &mut instance.reasoner)?;
        let Some(level) = recognise(ground, &costs, &instance.reasoner.theory, self.budget)? else {
            return Ok(None);
        };
        let job = match (self.options.optimize, level.metric()) {
            (Optimize::Auto | Optimize::Cost, None) => return Ok(None),
            (Optimize::Auto, Some(metric)) => sokoban::Job::SolveBriefly(metric),
            (Optimize::Cost, Some(Metric::Pushes)) => sokoban::Job::Solve(Optimize::Pushes),
            (optimize, _) => sokoban::Job::Solve(optimize),
        };
        Ok(Some((level, job)))
    }

    /// For a grounded theory that is recognised as Sokoban. The engine's plan is replayed through its axioms.
    fn by_recognition(
        &mut self,
        level: &RecognisedLevel,
        job: sokoban::Job,
        instance: Instance,
    ) -> Result<Outcome, Stop> {
        let found = self.run_engine(&level.level, job, None);
        let counts_costs = self.counts_costs(&instance.reasoner.theory);
        if counts_costs {
            self.solution.lower_bound =
                self.solution.lower_bound.map(|steps| steps * level.push_cost() as usize);
        }
        let (steps, optimal, limit) = match found? {
            Ok(found) => found,
            Err(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let optimal = optimal.map(|metric| if counts_costs { Metric::Cost } else { metric });
        self.confirm_steps(instance, level.actions_for(&steps), (optimal, limit))
    }

    /// The job for a level.
    fn engine_job(&self) -> sokoban::Job {
        match self.options.optimize {
            // Whoever tries out axioms wants to see a plan soon, more than to save a few steps.
            Optimize::Auto if !self.puzzle.has_built_in_rules() => sokoban::Job::SolveBriefly(Metric::Moves),
            optimize => sokoban::Job::Solve(optimize),
        }
    }

    fn saved_answer(&self) -> Option<sokoban::Answer> {
        if !self.options.resumes {
            return None;
        }
        let claim = Claim::asked_by(self.options.optimize);
        let steps = SavedSolutions::of(self.puzzle)?.settled(claim)?.to_vec();
        Some(sokoban::Answer::Plan { steps, optimal: claim.map(Claim::metric) })
    }

    fn by_engine(&mut self, level: Level, instance: Option<Instance>) -> Result<Outcome, Stop> {
        let saved = self.saved_answer();
        self.solution.was_saved = saved.is_some();
        self.solution.level = Some(level.clone());
        if let Some(reason) = instance.as_ref().and_then(|instance| instance.stranded.clone()) {
            return Ok(Outcome::Unsolvable(reason));
        }
        let (steps, optimal, limit) = match self.run_engine(&level, self.engine_job(), saved)? {
            Ok(found) => found,
            Err(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let mut lease = self.budget.lease();
        lease.grow(steps.len() * BYTES_PER_STEP)?;
        let instance = match instance {
            Some(instance) => instance,
            None => {
                let cells = (0..level.terrain.len()).filter(|&cell| level.is_inside(cell)).count();
                lease.grow(cells * BYTES_PER_CELL)?;
                let (theory, binding) = self.puzzle.theory_of(level)?;
                Instance::new(self.puzzle, Reasoner::new(theory), binding)?
            }
        };
        self.unless_unproven(confirm(instance, &ParsedPlan::Steps(steps), optimal, None)?, limit)
    }

    /// For axioms of the user's own that are proved to be Sokoban. The engine's plan is replayed through those.
    fn by_proof(&mut self, mut proved: ProvedSokoban, mut instance: Instance) -> Result<Outcome, Stop> {
        let (steps, optimal, limit) = match self.run_engine(&proved.level, self.engine_job(), None)? {
            Ok(found) => found,
            Err(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let actions = proved.actions_for(&steps, &mut instance.reasoner.theory.terms);
        self.confirm_steps(instance, actions, (optimal, limit))
    }

    /// `actions` are the theory's own for the steps of the engine's plan.
    fn confirm_steps(
        &mut self,
        instance: Instance,
        actions: Option<Vec<Term>>,
        (optimal, limit): (Option<Metric>, Option<Limit>),
    ) -> Result<Outcome, Stop> {
        let Some(actions) = actions else {
            return Ok(Outcome::Fault("the theory has no action for a step of the engine's plan".into()));
        };
        let mut lease = self.budget.lease();
        lease.grow(actions.len() * BYTES_PER_STEP)?;
        let outcome = self.confirm_actions(instance, actions, optimal)?;
        self.unless_unproven(outcome, limit)
    }

    /// A plan, what it is proven the best in, and the limit that came before the proof. Or else why there is none.
    fn run_engine(
        &mut self,
        level: &Level,
        job: sokoban::Job,
        saved: Option<sokoban::Answer>,
    ) -> Result<Result<EnginePlan, String>, Stop> {
        // The engine heeds its budget, and may have a plan in hand when that ends.
        watch::extend_grace(Duration::MAX);
        let answer = match saved {
            Some(answer) => answer,
            None => sokoban::solve(level, job, self.budget)?,
        };
        self.search = Some(self.budget.statistics());
        Ok(match answer {
            sokoban::Answer::Plan { steps, optimal } => Ok((steps, optimal, None)),
            sokoban::Answer::Unproven { limit, best, lower_bound } => {
                self.solution.lower_bound = Some(lower_bound as usize);
                Ok((best.ok_or(limit)?, None, Some(limit)))
            }
            sokoban::Answer::Unsolvable(reason) => Err(reason),
        })
    }

    /// A plan that a limit has kept from being proven is the best so far, and no answer.
    fn unless_unproven(&mut self, outcome: Outcome, limit: Option<Limit>) -> Result<Outcome, Stop> {
        match (outcome, limit) {
            (Outcome::Solved(plan), Some(limit)) => {
                self.solution.best = Some(plan);
                Err(limit.into())
            }
            (outcome, _) => Ok(outcome),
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

/// Replays a plan that a search has found, however little time is left. One that fails is a fault.
pub(super) fn confirm(
    mut instance: Instance,
    plan: &ParsedPlan,
    optimal: Option<Metric>,
    boards: Option<BTreeMap<usize, Level>>,
) -> Result<Outcome, Stop> {
    instance.reasoner.stop_when(None);
    let (verdict, situation) = instance.replay(plan)?;
    let miscased = (verdict.miscased > 0).then(|| "it takes a push for a move".to_owned());
    if let Some(reason) = verdict.reason.or(miscased) {
        return Ok(Outcome::Fault(format!("the plan that the search found failed its replay: {reason}")));
    }
    Ok(Outcome::Solved(Plan { boards, optimal, ..instance.into_plan(plan, situation) }))
}

impl Instance {
    /// Packs up a plan that has been replayed to this situation.
    pub(super) fn into_plan(mut self, plan: &ParsedPlan, situation: Term) -> Plan {
        let steps = match plan {
            ParsedPlan::Steps(steps) | ParsedPlan::Directions(steps) => Some(steps.clone()),
            // Actions have LURD only if `verify` would read that as exactly these actions.
            ParsedPlan::Actions(actions) => self.steps_of(actions).filter(|steps| {
                let mut simulator = Simulator::new(&mut self);
                let followed = simulator.follow(&ParsedPlan::Steps(steps.clone()));
                followed.is_ok() && simulator.now.state.situation() == situation
            }),
        };
        let mut actions = self.reasoner.history(situation).0;
        actions.drain(..actions.len() - plan.len());
        Plan { steps, ..Plan::new(self.reasoner.theory.terms, actions, situation) }
    }

    /// The board after each action that moves a crate, by the action's index.
    fn changed_boards(&mut self, start: &Level, actions: &[Term]) -> Result<BTreeMap<usize, Level>, Stop> {
        let mut simulator = Simulator::new(self);
        let mut boards = BTreeMap::new();
        for (index, &action) in actions.iter().enumerate() {
            simulator.apply(action)?;
            let level = simulator.level()?;
            if level.draw(&[]) != boards.values().next_back().unwrap_or(start).draw(&[]) {
                boards.insert(index, level);
            }
        }
        Ok(boards)
    }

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

    #[test]
    fn a_plan_that_the_axioms_reject_is_a_fault_and_no_plan() {
        let puzzles = crate::parse("a.xsb", "######\n#@ $.#\n######").unwrap();
        let confirmed = |lurd: &str| {
            let steps: Vec<Step> = lurd.chars().filter_map(Step::of_letter).collect();
            confirm(puzzles[0].instance().unwrap(), &ParsedPlan::Steps(steps), None, None).unwrap()
        };
        assert!(matches!(confirmed("rR"), Outcome::Solved(_)));
        for wrong in ["r", "rRR", "rr", "urR"] {
            assert!(matches!(confirmed(wrong), Outcome::Fault(_)), "{wrong}");
        }
    }
}

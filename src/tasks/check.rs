//! Checks a puzzle's axioms, alone or against a reference.

use std::time::Duration;

#[cfg(feature = "games")]
use super::game::check_zillions;
use super::puzzle::{Axioms, Content, Puzzle};
use super::solution::Outcome;
use super::solve::{SolveOptions, attempt};
use crate::check::{
    self, CheckScope, CheckedGame, Diagnosis, EveryInstance, Explored, Finding, Mapping, ReferenceTheory,
    Schedule, SokobanProof, Unmapped,
};
use crate::clock::Instant;
use crate::diagnostic::{Code, Error, Severity};
#[cfg(feature = "games")]
use crate::games::GameRules;
use crate::logic::Functor;
use crate::search::{Budget, Pool};
use crate::sokoban::Optimize;
use crate::stop::Stop;
use crate::syntax::prolog::replace_goal;
use crate::theory::{Theory, numbered_goals};
use crate::watch;

/// Reads a theory's clauses and explores its states, and says what is wrong with it.
///
/// The error is for a theory or a reference that cannot be read. What is wrong with one that can is a finding,
/// and so is a limit: see [`Diagnosis::is_cut_short`].
pub fn check(puzzle: &Puzzle, options: &CheckOptions) -> Result<Diagnosis, Error> {
    let pool = Pool::new(options.memory_limit);
    Checker::new(options, &pool).check(puzzle)
}

/// How to check. Start from the default and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// What to compare the theory with.
    pub against: Option<Reference<'a>>,
    /// A Prolog goal about the variable `S`, in place of `goal(S)`.
    pub goal: Option<String>,
    /// The most states to explore. 100,000 by default.
    pub most_states: usize,
    /// 60 seconds by default.
    pub time_limit: Option<Duration>,
    /// In bytes. 4 GB by default.
    pub memory_limit: usize,
    pub(crate) wants_dot: bool,
    /// Whether to look for a plan beyond the explored states.
    pub(crate) wants_plan: bool,
    /// Whether to go beyond the theory's own instance.
    pub(crate) every_instance: bool,
    /// The theory's instance is a secret, so a fault is shown on a generated level wherever it can be.
    pub(crate) hides_instance: bool,
}

/// What a theory should behave like.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Reference<'a> {
    /// A theory or a level of the same instance.
    Puzzle(&'a Puzzle),
    /// The built-in axioms over the theory's own facts.
    Sokoban,
}

impl Default for CheckOptions<'_> {
    fn default() -> Self {
        let SolveOptions { time_limit, memory_limit, .. } = SolveOptions::default();
        Self {
            against: None,
            goal: None,
            most_states: 100_000,
            time_limit,
            memory_limit,
            wants_dot: false,
            wants_plan: true,
            every_instance: true,
            hides_instance: false,
        }
    }
}

impl CheckOptions<'_> {
    /// A proof covers the states that are not explored, so with one to hope for, fewer are.
    pub(crate) fn for_marking(every_instance: bool) -> Self {
        let defaults = Self::default();
        let most_states = if every_instance { STATES_BESIDE_A_PROOF } else { defaults.most_states };
        Self { most_states, wants_plan: false, every_instance, ..defaults }
    }
}

/// The time for finding a plan that lies beyond the explored states.
const TIME_FOR_A_PLAN: Duration = Duration::from_secs(3);
const PARTS_BEFORE_EXPLORING: u32 = 4;
const STATES_BESIDE_A_PROOF: usize = 5000;
const LIMIT_REACHED: &str = "a limit of time or memory was reached";

/// Checks one puzzle after another, and explores their common reference once.
pub(crate) struct Checker<'a> {
    options: &'a CheckOptions<'a>,
    pool: &'a Pool,
    reference: Option<Explored>,
    /// What has been worked out about a reference that is a theory.
    pub analysed: Option<ReferenceTheory>,
}

impl<'a> Checker<'a> {
    pub fn new(options: &'a CheckOptions, pool: &'a Pool) -> Self {
        Self { options, pool, reference: None, analysed: None }
    }

    /// Checks a puzzle. A limit that is reached becomes a finding.
    pub fn check(&mut self, puzzle: &Puzzle) -> Result<Diagnosis, Error> {
        match self.check_until(puzzle, watch::deadline_after(self.options.time_limit)) {
            Err(Stop::Limit(_)) => Ok(Diagnosis::unchecked(puzzle.file(), LIMIT_REACHED)),
            checked => checked.map_err(|stop| puzzle.error(stop)),
        }
    }

    /// For a caller that has spent some of the time, and that reports a limit itself.
    pub fn check_until(&mut self, puzzle: &Puzzle, deadline: Option<Instant>) -> Result<Diagnosis, Stop> {
        let budget = Budget::new(self.pool, deadline);
        let ended = budget.run(|| self.diagnose_each_goal(puzzle, &budget));
        // A reference that was stopped in the middle of a question cannot be asked another.
        if ended.is_err() {
            self.reference = None;
        }
        ended
    }

    fn diagnose_each_goal(&mut self, puzzle: &Puzzle, budget: &Budget) -> Result<Diagnosis, Stop> {
        let goals = self.numbered_goals(puzzle)?;
        if goals.is_empty() {
            let goal = Goal { text: self.options.goal.as_deref(), is_numbered: false };
            return self.diagnose(puzzle, goal, budget);
        }
        watch::extend_grace(check::TIME_TO_KEEP_FINDINGS);
        let file = puzzle.file();
        let mut diagnoses = Vec::new();
        for (index, goal) in goals.iter().enumerate() {
            let share = budget.part((goals.len() - index) as u32);
            self.reference = None;
            let numbered = Goal { text: Some(goal), is_numbered: true };
            let diagnosis = match share.run(|| self.diagnose(puzzle, numbered, &share)) {
                Err(Stop::Limit(_)) => Diagnosis::unchecked(file, &format!("a limit was reached for {goal}")),
                diagnosis => diagnosis?,
            };
            diagnoses.push((goal.clone(), diagnosis));
        }
        self.reference = None;
        Ok(check::merged(diagnoses))
    }

    /// The numbered goals of the theory and its reference. There are none if a goal was given, or if the reference has none.
    fn numbered_goals(&self, puzzle: &Puzzle) -> Result<Vec<String>, Error> {
        if self.options.goal.is_some() || !matches!(puzzle.content, Content::Prolog(_)) {
            return Ok(Vec::new());
        }
        let mut goals = numbered_goals(&puzzle.theory_as_meant()?.0);
        let theirs = match self.options.against {
            None => return Ok(goals),
            Some(Reference::Puzzle(reference)) if !goals.is_empty() => numbered_goals(&reference.theory()?.0),
            Some(_) => Vec::new(),
        };
        if theirs.is_empty() {
            return Ok(theirs);
        }
        goals.retain(|goal| !theirs.contains(goal));
        Ok([theirs, goals].concat())
    }

    fn diagnose(&mut self, puzzle: &Puzzle, goal: Goal, budget: &Budget) -> Result<Diagnosis, Stop> {
        let CheckOptions { against, most_states, wants_dot, .. } = *self.options;
        let has_other_goal = goal.text.is_some();
        #[cfg(not(feature = "games"))]
        let game: Option<&dyn CheckedGame> = None;
        #[cfg(feature = "games")]
        let game: Option<&dyn CheckedGame> = match puzzle.rules().transpose()? {
            Some(GameRules::Sheet(rulesheet)) => Some(&**rulesheet),
            Some(rules) if against.is_none() && !wants_dot && !has_other_goal => {
                return check_zillions(puzzle.file(), rules, most_states, budget);
            }
            _ => None,
        };
        let schedule = Schedule::new(budget);
        let theory = || goal.put_into(puzzle.theory_as_meant()?.0);
        let subject = theory()?;
        // A goal that was given is for this instance, so it is the theory's own that goes to the others.
        let general_goal = if goal.is_numbered { goal } else { Goal::OWN };
        let mut general = general_goal.put_into(puzzle.theory_as_meant()?.0)?;
        if let Some(Reference::Sokoban) = against {
            general = check::with_a_level(general);
        }
        let needs_mapping = against.is_some() || !general.rules.clauses(Functor::INVARIANT).is_empty();
        let mut mapping = match needs_mapping {
            true => unless_late(&schedule, |budget| Mapping::find(&general, budget))?,
            false => None,
        }
        .unwrap_or_else(|| Err(Unmapped { reason: "a limit was reached".into(), span: None }));
        let proof = match (against, &mut mapping) {
            (Some(Reference::Sokoban), Ok(mapping)) => {
                unless_late(&schedule, |budget| SokobanProof::of(mapping, budget))?
            }
            _ => None,
        };
        let is_proved = proof
            .as_ref()
            .zip(mapping.as_ref().ok())
            .is_some_and(|(proof, mapping)| proof.covers_the_own_level(mapping));
        if let Some(Reference::Sokoban) = against {
            self.reference = None;
        }
        let no_reference =
            if is_proved { None } else { self.explore_reference(&subject, &mut mapping, goal, budget)? };
        let numbered_goal = goal.text.filter(|_| goal.is_numbered);
        let reference = self.reference.as_mut();
        let scope = CheckScope {
            most_states,
            reference,
            mapping: mapping.as_mut().ok(),
            is_proved,
            wants_dot,
            game,
            has_other_goal,
            numbered_goal,
        };
        let mut diagnosis = check::check(subject, scope, &schedule)?;
        if no_reference.is_none() && game.is_none() && self.options.every_instance {
            let is_hidden = |finding: &mut Finding| {
                self.options.hides_instance && mapping.is_ok() && finding.general_advice().is_some()
            };
            let mut hidden: Vec<Finding> = diagnosis.findings.extract_if(.., is_hidden).collect();
            self.generalise(&general, mapping, proof, general_goal, &schedule, &mut diagnosis)?;
            hidden.retain(|finding| diagnosis.findings.iter().all(|other| other.claim != finding.claim));
            diagnosis.findings.splice(0..0, hidden);
        }
        diagnosis.every_instance = against.map(|_| match diagnosis.matches_reference {
            Some(false) => EveryInstance::Refuted,
            _ => diagnosis.every_instance.unwrap_or(EveryInstance::Unknown),
        });
        check_level(puzzle, &mut diagnosis.findings);
        if let Some(warning) = puzzle.ignored_facts() {
            diagnosis.findings.insert(0, warning.into());
        }
        if diagnosis.is_plannable
            && self.options.wants_plan
            && game.is_none()
            && !diagnosis.complete
            && diagnosis.shortest_plan.is_none()
            && diagnosis.count(Severity::Error) == 0
        {
            self.look_further(puzzle, goal, schedule.next_pass().time_left(), &mut diagnosis);
            if let Some(plan) = diagnosis.shortest_plan.as_ref().or(diagnosis.unproven_plan.as_ref()) {
                diagnosis.findings.retain(|finding| finding.statement.code() != Code::NoKnownPlan);
                for finding in check::check_plan(theory()?, plan, &schedule)? {
                    diagnosis.add(finding);
                }
            }
        }
        if let Some(finding) = no_reference {
            diagnosis.add(finding);
        }
        Ok(diagnosis)
    }

    /// Adds what is true of the theory on every instance: beside its reference, and of its invariants.
    fn generalise(
        &mut self,
        theory: &Theory,
        mut mapping: Result<Mapping, Unmapped>,
        proof: Option<SokobanProof>,
        goal: Goal,
        schedule: &Schedule,
        diagnosis: &mut Diagnosis,
    ) -> Result<(), Stop> {
        let budget = &schedule.next_pass();
        let ended = budget.run(|| {
            match (self.options.against, &self.reference) {
                (Some(Reference::Puzzle(puzzle)), Some(explored)) => {
                    let analysed = match self.analysed.take().filter(|_| !goal.is_numbered) {
                        Some(analysed) => analysed,
                        None => ReferenceTheory::new(goal.put_into(puzzle.theory()?.0)?, budget)?,
                    };
                    check::against_theory(
                        theory,
                        &mut mapping,
                        self.analysed.insert(analysed),
                        explored,
                        budget,
                        diagnosis,
                    )?;
                }
                (Some(_), _) => check::against_sokoban(theory, &mut mapping, proof, budget, diagnosis)?,
                (None, _) => {}
            }
            check::prove_invariants(theory, mapping.ok(), budget, diagnosis)
        });
        match ended {
            Err(Stop::Limit(_)) => diagnosis
                .findings
                .push(check::unfinished(&theory.name, "other instances were all considered")),
            ended => ended?,
        }
        Ok(())
    }

    /// Returns a finding if the built-in reference cannot be made from the theory's facts.
    fn explore_reference(
        &mut self,
        theory: &Theory,
        mapping: &mut Result<Mapping, Unmapped>,
        goal: Goal,
        budget: &Budget,
    ) -> Result<Option<Finding>, Stop> {
        let reference = match self.options.against {
            Some(Reference::Puzzle(reference)) if self.reference.is_none() => Some(reference.theory()?.0),
            Some(Reference::Sokoban) => {
                match check::own_reference(theory, mapping, &Axioms::built_in().theory) {
                    // The theory's own findings may tell why.
                    Err(Stop::Input(error)) => {
                        return Ok(Some(Finding::new(Severity::Error, Code::NoReference, error)));
                    }
                    level => level?,
                }
            }
            _ => None,
        };
        let Some(reference) = reference else { return Ok(None) };
        // Half of the time is kept for the theory.
        let explored = Explored::new(goal.put_into(reference)?, self.options.most_states, &budget.part(2))?;
        if let Some((error, _)) = &explored.graph.fault {
            return Err(error.clone().into());
        }
        self.reference = Some(explored);
        Ok(None)
    }

    fn look_further(&self, puzzle: &Puzzle, goal: Goal, time: Option<Duration>, diagnosis: &mut Diagnosis) {
        let options = SolveOptions {
            optimize: Optimize::Moves,
            time_limit: Some(time.map_or(TIME_FOR_A_PLAN, |time| time.min(TIME_FOR_A_PLAN))),
            goal: goal.text.map(String::from),
            ..SolveOptions::default()
        };
        let Some(solution) = attempt(puzzle, &options, self.pool) else { return };
        match solution.outcome {
            Outcome::Solved(plan) if plan.optimal.is_some() => diagnosis.shortest_plan = Some(plan.actions()),
            Outcome::Solved(plan) => diagnosis.unproven_plan = Some(plan.actions()),
            Outcome::Unsolvable(reason) => {
                let numbered_goal = goal.text.filter(|_| goal.is_numbered);
                let which = numbered_goal.map(|text| format!("for {text}, ")).unwrap_or_default();
                let statement = Error::new(puzzle.file(), format!("{which}there is no plan: {reason}"));
                diagnosis.findings.retain(|finding| finding.statement.code() != Code::NoKnownPlan);
                diagnosis.add(Finding::new(Severity::Error, Code::NoPlan, statement));
            }
            _ => {}
        }
    }
}

/// Runs a part of the check that comes before the exploration, and leaves that most of the time. None if a limit ends it.
fn unless_late<T>(
    schedule: &Schedule,
    part: impl FnOnce(&Budget) -> Result<T, Stop>,
) -> Result<Option<T>, Stop> {
    let budget = schedule.budget.part(PARTS_BEFORE_EXPLORING);
    match budget.run(|| part(&budget)) {
        Err(Stop::Limit(_)) => Ok(None),
        done => done.map(Some),
    }
}

/// The goal that a theory is checked with.
#[derive(Clone, Copy)]
struct Goal<'a> {
    /// A goal about `S` that replaces the theory's own `goal(S)`.
    text: Option<&'a str>,
    /// Whether the text is one of the theory's numbered goals, rather than the one in the options.
    is_numbered: bool,
}

impl Goal<'_> {
    const OWN: Self = Self { text: None, is_numbered: false };

    fn put_into(self, mut theory: Theory) -> Result<Theory, Error> {
        if let Some(text) = self.text {
            replace_goal(&mut theory, "--goal", text)?;
        }
        if self.is_numbered {
            check::place_goal(&mut theory);
        }
        Ok(theory)
    }
}

/// Adds what `solve` would say against a level of facts, unless a finding about the map has said it already.
fn check_level(puzzle: &Puzzle, findings: &mut Vec<Finding>) {
    let is_level = matches!(puzzle.content, Content::Prolog(_)) && puzzle.has_built_in_rules();
    if is_level
        && let Ok(mut instance) = puzzle.instance()
        && let Err(stop) = instance.bind_level()
    {
        let severity = if instance.is_off_grid { Severity::Warning } else { Severity::Error };
        if !instance.is_off_grid {
            let implied = [Code::GoalAtStart, Code::NoInstance, Code::NeverPossible];
            findings.retain(|finding| !implied.contains(&finding.statement.code()));
        } else if findings.iter().any(|finding| finding.statement.code() == Code::Map) {
            return;
        }
        findings.insert(0, Finding::new(severity, Code::Level, puzzle.error(stop)));
    }
}

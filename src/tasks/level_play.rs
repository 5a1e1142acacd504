//! A level played by a person. The axioms decide every step; the engine gives hints and warnings.

use std::time::Duration;

use super::instance::Instance;
use super::puzzle::Puzzle;
use super::simulator::{ActionOutcome, Checkpoint, Simulator};
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::search::{Budget, Limit, Pool};
use crate::sokoban::{self, Answer, Direction, Job, Level, Optimize, Step};
use crate::stop::Stop;
use crate::watch;

const TIME_FOR_A_WARNING: Duration = Duration::from_millis(60);
const TIME_FOR_A_HINT: Duration = Duration::from_secs(3);
const MEMORY: usize = 1 << 30;
const NO_PLAN_IN_TIME: &str = "no plan turned up in the few seconds that a hint has";

/// A simulator on a level, with undo, hints and a warning of deadlock.
pub struct LevelPlay<'a> {
    pub simulator: Simulator<'a>,
    /// Why the level can no longer be solved, if that is proven.
    pub deadlock: Option<String>,
    /// Each step so far, with the checkpoint and the deadlock from before it.
    past: Vec<(Step, Checkpoint, Option<String>)>,
    /// The rest of the plan behind the latest hint, last step first, for as long as the player follows it.
    advice: Vec<Step>,
}

/// The answer to a request for a hint.
pub enum LevelHint {
    /// The next step of a plan from here, and that plan's length.
    Next(Step, usize),
    /// Why there is no hint.
    Unavailable(&'static str),
}

impl Puzzle {
    /// An instance that has a board to play on.
    pub(crate) fn instance_for_play(&self) -> Result<Instance, Error> {
        let mut instance = self.instance()?;
        instance.bind_level().map_err(|stop| {
            let message = "play needs a Sokoban level or a game, and no board can be made of this";
            Error::new(self.file(), message).with_further(self.error(stop))
        })?;
        Ok(instance)
    }
}

impl<'a> LevelPlay<'a> {
    pub fn new(instance: &'a mut Instance) -> Result<Self, Stop> {
        let mut simulator = Simulator::new(instance);
        Ok(Self { deadlock: simulator.deadlock()?, simulator, past: Vec::new(), advice: Vec::new() })
    }

    /// Returns the action as text, or why it is not possible.
    pub fn step(&mut self, direction: Direction) -> Result<String, Stop> {
        let before = self.simulator.now.clone();
        let action = match self.simulator.try_step(Step { direction, is_push: false })? {
            ActionOutcome::Taken(action) => action,
            ActionOutcome::Refused { reason, .. } => return Ok(reason),
        };
        let step = Step { direction, is_push: self.simulator.is_push(action) };
        self.past.push((step, before, self.deadlock.clone()));
        if self.advice.pop() != Some(step) {
            self.advice.clear();
            if step.is_push && self.deadlock.is_none() {
                self.deadlock = self.simulator.deadlock()?;
            }
        }
        Ok(self.simulator.terms().show(action))
    }

    /// Returns whether there was a step to take back.
    pub fn undo(&mut self) -> bool {
        self.advice.clear();
        let Some((_, checkpoint, deadlock)) = self.past.pop() else { return false };
        self.simulator.now = checkpoint;
        self.deadlock = deadlock;
        true
    }

    pub fn hint(&mut self) -> Result<LevelHint, Stop> {
        if !self.simulator.instance.has_built_in_rules {
            return Ok(LevelHint::Unavailable("hints are only for the built-in rules"));
        }
        if self.advice.is_empty() && self.deadlock.is_none() {
            match consult_engine(&self.simulator.level()?, Optimize::Auto, TIME_FOR_A_HINT) {
                Ok(Answer::Plan { steps, .. }) => self.advice = steps.into_iter().rev().collect(),
                Ok(Answer::Unsolvable(reason)) => self.deadlock = Some(reason),
                _ => return Ok(LevelHint::Unavailable(NO_PLAN_IN_TIME)),
            }
        }
        Ok(match self.advice.last() {
            Some(&step) => LevelHint::Next(step, self.advice.len()),
            None if self.deadlock.is_some() => LevelHint::Unavailable("there is no plan from here"),
            None => LevelHint::Unavailable("nothing is left to do"),
        })
    }

    pub fn steps(&self) -> Vec<Step> {
        self.past.iter().map(|&(step, ..)| step).collect()
    }

    /// Every cell that the axioms put the agent on.
    pub fn agents(&mut self) -> Result<Vec<usize>, Stop> {
        let (binding, reasoner) = self.simulator.instance.bind_level()?;
        Ok(binding.agents(reasoner, &self.simulator.now.state)?.to_vec())
    }
}

impl Simulator<'_> {
    /// Why no plan leads on from here, if the engine knows the rules and proves that at once.
    pub fn deadlock(&mut self) -> Result<Option<String>, Stop> {
        if !self.instance.has_built_in_rules || self.instance.binding.is_none() {
            return Ok(None);
        }
        if self.instance.stranded.is_some() {
            return Ok(self.instance.stranded.clone());
        }
        let answer = consult_engine(&self.level()?, Optimize::None, TIME_FOR_A_WARNING);
        Ok(if let Ok(Answer::Unsolvable(reason)) = answer { Some(reason) } else { None })
    }
}

fn consult_engine(level: &Level, optimize: Optimize, time: Duration) -> Result<Answer, Limit> {
    let time = time.min(watch::time_limit().unwrap_or(Duration::MAX));
    let pool = Pool::at_most(MEMORY);
    sokoban::solve(level, Job::Solve(optimize), &Budget::new(&pool, Some(Instant::now() + time)))
}

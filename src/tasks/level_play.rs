//! A level played by a person. The axioms decide every step; the engine gives hints and warnings.

use std::time::{Duration, Instant};

use super::instance::{Instance, Moment};
use super::puzzle::Puzzle;
use crate::diagnostic::Error;
use crate::search::{Budget, Limit, Pool};
use crate::sokoban::{self, Answer, Direction, Job, Level, Optimize, Step};
use crate::stop::Stop;
use crate::watch;

const TIME_FOR_A_WARNING: Duration = Duration::from_millis(60);
const TIME_FOR_A_HINT: Duration = Duration::from_secs(3);
const MEMORY: usize = 1 << 30;

pub struct LevelPlay<'a> {
    puzzle: &'a Puzzle,
    instance: Instance,
    /// The engine knows only the built-in rules.
    has_engine: bool,
    now: Turn,
    /// Each earlier turn, with the step that ended it.
    past: Vec<(Turn, Step)>,
    /// The rest of the plan behind the latest hint, last step first, for as long as the player follows it.
    advice: Vec<Step>,
}

#[derive(Clone)]
struct Turn {
    moment: Moment,
    /// Why the level can no longer be solved, if that is proven.
    deadlock: Option<String>,
}

impl<'a> LevelPlay<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self, Error> {
        let mut instance = puzzle.instance()?;
        instance.chart().map_err(|stop| {
            let message = "play needs a Sokoban level or a game, and no board can be made of this";
            Error::new(puzzle.file(), message).with_further(puzzle.error(stop))
        })?;
        let has_engine = puzzle.has_built_in_rules();
        let now =
            Turn { moment: instance.beginning(), deadlock: instance.stranded.clone().filter(|_| has_engine) };
        let mut game = Self { puzzle, instance, has_engine, now, past: Vec::new(), advice: Vec::new() };
        game.look_for_deadlock()?;
        Ok(game)
    }

    /// Returns the action, or why it is not possible.
    pub fn step(&mut self, direction: Direction) -> Result<Result<String, String>, Error> {
        let before = self.now.clone();
        let taken = self.instance.take_step(&mut self.now.moment, Step { direction, is_push: false });
        let action = match taken.map_err(|stop| self.puzzle.error(stop))? {
            Ok(action) => action,
            Err(refusal) => return Ok(Err(refusal.sentence)),
        };
        let step = Step {
            direction,
            is_push: self.ask(|instance, _| {
                instance.chart().map(|(chart, reasoner)| chart.is_push(action, reasoner.terms()))
            })?,
        };
        self.past.push((before, step));
        if self.advice.pop() != Some(step) {
            self.advice.clear();
            if step.is_push {
                self.look_for_deadlock()?;
            }
        }
        Ok(Ok(self.instance.reasoner.terms().show(action)))
    }

    /// Returns whether there was a step to take back.
    pub fn undo(&mut self) -> bool {
        self.advice.clear();
        self.past.pop().map(|(turn, _)| self.now = turn).is_some()
    }

    /// The next step of a plan from here and that plan's length, or why there is none to give.
    pub fn hint(&mut self) -> Result<Result<(Step, usize), String>, Error> {
        if !self.has_engine {
            return Ok(Err("hints are only for the built-in rules".into()));
        }
        if self.advice.is_empty() && self.now.deadlock.is_none() {
            match consult_engine(&self.view()?.0, Optimize::Auto, TIME_FOR_A_HINT) {
                Ok(Answer::Plan { steps, .. }) => self.advice = steps.into_iter().rev().collect(),
                Ok(Answer::Unsolvable(reason)) => self.now.deadlock = Some(reason),
                _ => return Ok(Err("no plan turned up in the few seconds that a hint has".into())),
            }
        }
        let why_none =
            if self.now.deadlock.is_some() { "there is no plan from here" } else { "nothing is left to do" };
        Ok(self.advice.last().map(|&step| (step, self.advice.len())).ok_or_else(|| why_none.into()))
    }

    pub fn deadlock(&self) -> Option<&str> {
        self.now.deadlock.as_deref()
    }

    pub fn steps(&self) -> Vec<Step> {
        self.past.iter().map(|turn| turn.1).collect()
    }

    pub fn is_won(&mut self) -> Result<bool, Error> {
        self.ask(|instance, now| instance.reasoner.is_goal(&now.state))
    }

    /// The level as it stands, and every cell that the axioms put the agent on.
    pub fn view(&mut self) -> Result<(Level, Vec<usize>), Error> {
        self.ask(|instance, now| {
            let (chart, reasoner) = instance.chart()?;
            Ok((chart.level_in(reasoner, &now.state)?, chart.agents(reasoner, &now.state)?.to_vec()))
        })
    }

    fn look_for_deadlock(&mut self) -> Result<(), Error> {
        if self.has_engine && self.now.deadlock.is_none() {
            self.now.deadlock = deadlock_in(&self.view()?.0);
        }
        Ok(())
    }

    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Instance, &Moment) -> Result<T, Stop>,
    ) -> Result<T, Error> {
        question(&mut self.instance, &self.now.moment).map_err(|stop| self.puzzle.error(stop))
    }
}

/// Why a level has no plan, if that is proven in a moment.
pub(super) fn deadlock_in(level: &Level) -> Option<String> {
    let Ok(Answer::Unsolvable(reason)) = consult_engine(level, Optimize::None, TIME_FOR_A_WARNING) else {
        return None;
    };
    Some(reason)
}

fn consult_engine(level: &Level, optimize: Optimize, time: Duration) -> Result<Answer, Limit> {
    let time = time.min(watch::time_limit().unwrap_or(Duration::MAX));
    sokoban::solve(
        level,
        Job::Solve(optimize),
        &Budget::new(&Pool::at_most(MEMORY), Some(Instant::now() + time)),
    )
}

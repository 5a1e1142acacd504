//! A way through any theory, an action at a time, with all that there is to show of it. The axioms decide every
//! step, however wrong they are.

mod scene;
mod steering;

use super::instance::{Instance, Moment, Refusal, Taken};
use super::level_play::deadlock_in;
use super::plan::{PlanText, Script};
use super::puzzle::Puzzle;
use super::solution::{Plan, Solution};
use super::solve::{confirm, steps_for};
use crate::check::{MOST_EFFORT, fluents, without};
use crate::diagnostic::Error;
use crate::kb::{Precondition, State};
use crate::logic::{Term, Terms, Writer};
use crate::sokoban::{Level, Step};
use crate::stop::Stop;

/// Of a situation's term, so many of the latest actions are spelled out.
const ACTIONS_IN_A_TERM: usize = 24;

pub(crate) struct Walk<'a> {
    puzzle: &'a Puzzle,
    instance: Instance,
    /// The start, if the theory is Sokoban on a grid.
    level: Option<Level>,
    now: Moment,
    /// What holds now.
    fluents: Vec<Term>,
    /// The latest action that was tried, and the state that it was tried in.
    tried: Option<(Term, State)>,
    /// What held before the first of the strides.
    pub first: Vec<Term>,
    pub strides: Vec<Stride>,
    /// Why the walk went no further.
    pub refusal: Option<Refusal>,
}

pub(crate) struct Stride {
    pub action: Term,
    /// If it is a move or a push on a grid.
    pub step: Option<Step>,
    pub made: Vec<Term>,
    pub unmade: Vec<Term>,
}

/// A whole walk, as what it can be saved as.
pub(crate) enum Journey {
    /// No search stands behind it.
    Finished(Box<Solution>),
    /// With the start, if the theory is Sokoban on a grid.
    Unfinished(Box<Plan>, Option<Level>),
}

impl<'a> Walk<'a> {
    /// Begins where some actions lead, which must be possible.
    pub fn after(puzzle: &'a Puzzle, past: &[String]) -> Result<Self, Stop> {
        let mut instance = Instance::new(puzzle, puzzle.theory_as_meant()?)?;
        instance.reasoner.limit_effort(MOST_EFFORT);
        let level = instance.chart().ok().map(|(chart, _)| chart.level.clone());
        let mut walk = Self {
            puzzle,
            now: instance.beginning(),
            instance,
            level,
            fluents: Vec::new(),
            tried: None,
            first: Vec::new(),
            strides: Vec::new(),
            refusal: None,
        };
        for action in walk.instance.read_past(past)? {
            let taken = walk.instance.take_action(&mut walk.now, action)?;
            walk.follow_agent(taken.map_err(Refusal::into_error)?)?;
        }
        walk.fluents = self::fluents(&mut walk.instance.reasoner, &walk.now.state)?;
        walk.first = walk.fluents.clone();
        Ok(walk)
    }

    /// Takes the steps of a plan, in any form that `verify` reads, as far as they are possible.
    pub fn follow(&mut self, text: &str) -> Result<(), Stop> {
        let script = self.instance.read_plan(self.puzzle, &PlanText { name: "plan", text, line: 1 })?;
        for index in 0..script.len() {
            if !self.take(|instance, now| instance.take(now, &script, index))? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the action was possible.
    fn take(
        &mut self,
        act: impl FnOnce(&mut Instance, &mut Moment) -> Result<Taken, Stop>,
    ) -> Result<bool, Stop> {
        let before = self.now.state.clone();
        let taken = act(&mut self.instance, &mut self.now)?;
        self.tried = taken.as_ref().map_or_else(|it| it.action, |&it| Some(it)).map(|it| (it, before));
        self.refusal = taken.clone().err();
        let Ok(action) = taken else { return Ok(false) };
        let now = fluents(&mut self.instance.reasoner, &self.now.state)?;
        let (made, unmade) = (without(&now, &self.fluents), without(&self.fluents, &now));
        let step = self.follow_agent(action)?;
        self.strides.push(Stride { action, step, made, unmade });
        self.fluents = now;
        Ok(true)
    }

    /// Where axioms leave the agent behind, the keys go on moving the one that came last.
    fn follow_agent(&mut self, action: Term) -> Result<Option<Step>, Stop> {
        if self.level.is_none() {
            return Ok(None);
        }
        let (chart, reasoner) = self.instance.chart()?;
        let Some((from, step)) = chart.step_of(action, &mut reasoner.theory.terms) else { return Ok(None) };
        self.now.follow(from, step, &chart.level);
        Ok(Some(step))
    }

    pub fn terms(&self) -> &Terms {
        self.instance.reasoner.terms()
    }

    /// The present situation's term, with `…` for the early part of a long one.
    pub fn situation(&self) -> String {
        let (terms, now) = (self.terms(), self.now.state.situation());
        let before = |&situation: &Term| terms.arguments(situation).get(1).copied();
        let early =
            std::iter::successors(Some(now), before).nth(ACTIONS_IN_A_TERM).filter(|it| before(it).is_some());
        Writer::spaced(terms, &|term| (Some(term) == early).then(|| "…".into())).term(now)
    }

    /// The latest action that was tried, the Poss axiom that decided it, and where that is written.
    pub fn precondition(&mut self) -> Result<Option<(Term, Precondition, Error)>, Stop> {
        let (Some((action, state)), reasoner) = (&self.tried, &mut self.instance.reasoner) else {
            return Ok(None);
        };
        Ok(reasoner.precondition(state, *action)?.map(|it| {
            let place = reasoner.theory.error(it.span, "");
            (*action, it, place)
        }))
    }

    pub fn possible_actions(&mut self) -> Result<Vec<Term>, Stop> {
        self.instance.reasoner.possible_actions(&self.now.state)
    }

    pub fn is_at_goal(&mut self) -> Result<bool, Stop> {
        Ok(self.instance.reasoner.require_goal().is_ok()
            && self.instance.reasoner.is_goal(&self.now.state)?)
    }

    /// Why no plan leads on from here, if the engine knows the rules and proves that at once.
    pub fn deadlock(&mut self) -> Result<Option<String>, Stop> {
        if self.level.is_none() || !self.puzzle.has_built_in_rules() {
            return Ok(None);
        }
        let stranded = self.instance.stranded.clone();
        let (chart, reasoner) = self.instance.chart()?;
        let level = chart.level_in(reasoner, &self.now.state)?;
        Ok(stranded.or_else(|| deadlock_in(&level)))
    }

    pub fn into_journey(mut self) -> Result<Journey, Stop> {
        let situation = self.now.state.situation();
        let actions = self.instance.reasoner.history(situation).0;
        if !self.is_at_goal()? {
            let steps = steps_for(&mut self.instance, &actions, situation);
            let terms = Box::new(self.instance.reasoner.theory.terms);
            let plan = Plan { steps, boards: None, optimal: None, terms, actions, situation };
            return Ok(Journey::Unfinished(Box::new(plan), self.level));
        }
        let boards = (!self.puzzle.has_built_in_rules()).then(Default::default);
        let outcome = confirm(self.instance, &Script::Actions(actions), None, boards)?;
        let solution = Solution {
            obstacle: None,
            was_saved: false,
            outcome,
            expanded: 0,
            elapsed: Default::default(),
            warnings: Vec::new(),
            best: None,
            lower_bound: None,
            search: Default::default(),
            level: self.level,
            #[cfg(feature = "games")]
            standing: None,
        };
        Ok(Journey::Finished(Box::new(solution)))
    }
}

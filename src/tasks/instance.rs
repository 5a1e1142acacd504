//! A puzzle in the knowledge base, and the replay of actions through its axioms.

use std::fmt;

use super::plan::Script;
use super::puzzle::{Content, Puzzle};
use crate::check::prolog_warnings;
use crate::diagnostic::{Code, Diagnostic, Error};
#[cfg(feature = "games")]
use crate::games::GameRules;
use crate::kb::{Reasoner, State, Theory};
use crate::logic::{Clause, Symbol, Term};
use crate::planner::PlanningTask;
use crate::search::Budget;
use crate::sokoban::facts::{LevelBinding, unread_facts};
use crate::sokoban::layout::{LayoutError, lay_out};
use crate::sokoban::{Level, Step};
use crate::stop::Stop;
use crate::syntax::prolog::{read_actions, replace_goal};
use crate::text::listed;

pub(super) const NO_AXIOMS: &str = "this needs axioms, and a Zillions file has programs instead; it can be solved, verified, counted, checked and played";

pub(crate) struct Instance {
    pub reasoner: Reasoner,
    pub start: State,
    /// A `.pl` file has none until something needs it.
    chart: Option<LevelBinding>,
    /// Laying out the map showed that it is no plane grid.
    pub is_off_grid: bool,
    /// Why there can be no plan, if laying out the map showed it.
    pub stranded: Option<String>,
    pub warnings: Vec<Diagnostic>,
}

/// A point in a replay.
#[derive(Clone)]
pub(crate) struct Moment {
    pub state: State,
    /// Where the steps so far have taken the agent. It only spares asking the axioms.
    pub agent: Option<usize>,
}

impl Moment {
    pub fn follow(&mut self, from: usize, step: Step, level: &Level) {
        self.agent =
            Some(step.direction.from(from, level.width)).filter(|&to| level.is_inside(to)).or(Some(from));
    }
}

/// An action that was taken, or why it was not.
pub(crate) type Taken = Result<Term, Refusal>;

#[derive(Clone)]
pub(crate) struct Refusal {
    /// None where the theory has no name for what was tried.
    pub action: Option<Term>,
    /// It names the action and the false condition of its Poss.
    pub sentence: String,
}

/// The name, in messages, of the actions that lead to where a job begins.
const PAST: &str = "past";

impl Refusal {
    /// For an action that was said to have been taken.
    pub fn into_error(self) -> Error {
        Error::new(PAST, self.sentence)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

impl Puzzle {
    /// The axioms with this puzzle's facts.
    pub(crate) fn theory(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        let (theory, chart) = self.theory_as_meant()?;
        theory.reject_guesses().map(|()| (theory, chart))
    }

    /// As [`Self::theory`], with the loader's guesses at what is miswritten.
    pub(super) fn theory_as_meant(&self) -> Result<(Theory, Option<LevelBinding>), Error> {
        match &self.content {
            Content::Board(entry) => self.theory_of(entry.picture(self.file())?.level()?),
            Content::Prolog(program) => {
                let program = program.as_ref().map_err(Error::clone)?;
                program.refusal.clone().map_or_else(|| Ok((program.theory.clone(), None)), Err)
            }
            #[cfg(feature = "games")]
            Content::Game(rules) => match rules.as_ref().map_err(Error::clone)? {
                GameRules::Sheet(rulesheet) => Ok((rulesheet.theory.clone(), None)),
                GameRules::Zillions(_) => Err(Error::new(self.file(), NO_AXIOMS)),
            },
        }
    }

    pub(super) fn theory_of(&self, level: Level) -> Result<(Theory, Option<LevelBinding>), Error> {
        let mut theory = self.axioms.theory.clone();
        let chart = LevelBinding::add_facts(level, &mut theory)?;
        Ok((theory, Some(chart)))
    }

    /// A warning if the axioms that stand in for the built-in ones pass over this level's map or start.
    pub(crate) fn ignored_facts(&self) -> Option<Diagnostic> {
        let (mut theory, _) = (!self.axioms.is_built_in).then(|| self.theory_as_meant())?.ok()?;
        let names: Vec<String> =
            unread_facts(&mut theory).into_iter().map(|it| theory.terms.show_functor(it)).collect();
        let message = format!(
            "these axioms make no use of the level's {} facts, so they do not play the level as it is given",
            listed(&names)
        );
        (!names.is_empty())
            .then(|| Error::new(&self.axioms.theory.name, message).into_warning(Code::IgnoredLevel))
    }

    pub(crate) fn instance(&self) -> Result<Instance, Error> {
        Instance::new(self, self.theory()?).map_err(|stop| self.error(stop))
    }

    /// An instance that heeds the time limit, with this goal if one is given.
    pub(super) fn instance_within(&self, budget: &Budget, goal: Option<&str>) -> Result<Instance, Stop> {
        let ((mut theory, chart), alarm) = (self.theory()?, budget.alarm());
        goal.map_or(Ok(()), |goal| replace_goal(&mut theory, "--goal", goal))?;
        let mut reasoner = Reasoner::new(theory);
        reasoner.store_only_what_plans_need();
        reasoner.stop_when(Some(Box::new(alarm)));
        reasoner.limit_memory(budget.room());
        Instance::of(self, reasoner, chart)
    }

    /// An instance for replaying plans, whose states need not show every fluent.
    pub(super) fn instance_for_plans(&self) -> Result<Instance, Error> {
        let (theory, chart) = self.theory()?;
        let mut reasoner = Reasoner::new(theory);
        reasoner.store_only_what_plans_need();
        Instance::of(self, reasoner, chart).map_err(|stop| self.error(stop))
    }

    /// The width, the height and the number of crates, as far as they can be told; and what is wrong, if anything.
    pub(crate) fn size(&self) -> (Option<[usize; 3]>, Option<Error>) {
        let size_of = |level: &Level| [level.width, level.height(), level.crates.len()];
        let measured = match self.entry().map(|entry| entry.picture(self.file())) {
            Some(Ok(picture)) => match picture.level() {
                Ok(level) => Ok(size_of(&level)),
                Err(error) => return (Some([picture.width, picture.height, picture.crates()]), Some(error)),
            },
            Some(Err(error)) => Err(error),
            None => self.instance().and_then(|mut instance| {
                instance.chart().map(|(chart, _)| size_of(&chart.level)).map_err(|stop| self.error(stop))
            }),
        };
        (measured.as_ref().ok().copied(), measured.err())
    }

    /// For work that nothing interrupts.
    pub(crate) fn error(&self, fault: Stop) -> Error {
        fault.into_error(self.file())
    }
}

impl Instance {
    pub fn new(puzzle: &Puzzle, (theory, chart): (Theory, Option<LevelBinding>)) -> Result<Self, Stop> {
        Self::of(puzzle, Reasoner::new(theory), chart)
    }

    fn of(puzzle: &Puzzle, mut reasoner: Reasoner, chart: Option<LevelBinding>) -> Result<Self, Stop> {
        let warnings = match &puzzle.content {
            Content::Prolog(Ok(program)) => program.warnings.clone(),
            _ => Vec::new(),
        };
        Ok(Self {
            start: reasoner.initial_state()?,
            reasoner,
            chart,
            is_off_grid: false,
            stranded: None,
            warnings,
        })
    }

    /// Adds what is not yet said of where Prolog would answer otherwise, or has been seen to loop.
    pub fn warn_of_prolog(&mut self, puzzle: &Puzzle, question: Option<&Clause>) {
        if question.is_some() || puzzle.entry().is_none() || !puzzle.axioms.is_built_in {
            let mut warnings = prolog_warnings(&self.reasoner, question);
            warnings.retain(|warning| !self.warnings.contains(warning));
            self.warnings.extend(warnings);
        }
    }

    pub fn chart(&mut self) -> Result<(&LevelBinding, &mut Reasoner), Stop> {
        let chart = match self.chart.take() {
            Some(chart) => chart,
            None => {
                let layout = lay_out(&mut self.reasoner, &self.start).map_err(|error| match error {
                    LayoutError::Stop(fault) => fault,
                    LayoutError::NoGrid(error) => {
                        self.is_off_grid = true;
                        error.into()
                    }
                })?;
                self.stranded = layout.stranded;
                self.warnings.extend(layout.warnings);
                layout.binding
            }
        };
        Ok((self.chart.insert(chart), &mut self.reasoner))
    }

    /// None unless every action is a move or a push on a grid.
    pub fn steps_of(&mut self, actions: &[Term]) -> Option<Vec<Step>> {
        let (chart, reasoner) = self.chart().ok()?;
        actions.iter().map(|&action| Some(chart.step_of(action, &mut reasoner.theory.terms)?.1)).collect()
    }

    pub fn task<'a>(&'a mut self, budget: &'a Budget, remarks: &'a mut Vec<Diagnostic>) -> PlanningTask<'a> {
        PlanningTask { reasoner: &mut self.reasoner, start: &self.start, budget, remarks }
    }

    pub fn beginning(&self) -> Moment {
        Moment { state: self.start.clone(), agent: None }
    }

    /// Makes the start that of the situation which these actions lead to.
    pub fn begin_after(&mut self, actions: &[String]) -> Result<(), Stop> {
        _ = self.chart();
        let mut now = self.beginning();
        for action in self.read_past(actions)? {
            self.take_action(&mut now, action)?.map_err(Refusal::into_error)?;
        }
        if let Some(chart) = &mut self.chart {
            chart.rearrange(&self.reasoner.atoms(&now.state)?, self.reasoner.terms());
        }
        self.start = now.state;
        Ok(())
    }

    pub fn read_past(&mut self, actions: &[String]) -> Result<Vec<Term>, Error> {
        read_actions(&mut self.reasoner.theory.terms, PAST, &format!("[{}]", actions.join(",")))
    }

    pub(super) fn take(&mut self, now: &mut Moment, script: &Script, index: usize) -> Result<Taken, Stop> {
        match script {
            Script::Steps(steps) | Script::Directions(steps) => self.take_step(now, steps[index]),
            Script::Actions(actions) => self.take_action(now, actions[index]),
        }
    }

    pub fn take_action(&mut self, now: &mut Moment, action: Term) -> Result<Taken, Stop> {
        if !self.reasoner.is_possible(&now.state, action)? {
            return self.refusal(now, action).map(Err);
        }
        self.reasoner.progress(&mut now.state, action)?;
        Ok(Ok(action))
    }

    /// Takes a step as a move or as a push, whichever is possible; its letter's case only says which to try first.
    pub fn take_step(&mut self, now: &mut Moment, step: Step) -> Result<Taken, Stop> {
        let (chart, reasoner) = self.chart()?;
        let mut from = now.agent.unwrap_or(chart.level.agent);
        let other_case = Step { is_push: !step.is_push, ..step };
        for (attempt, step) in [step, step, other_case].into_iter().enumerate() {
            if attempt == 1 {
                let agents = chart.agents(reasoner, &now.state)?;
                from = agents.first().copied().filter(|_| !agents.contains(&from)).unwrap_or(from);
            }
            if let Some(action) = chart.action(from, step, &mut reasoner.theory.terms)
                && reasoner.is_possible(&now.state, action)?
            {
                reasoner.progress(&mut now.state, action)?;
                now.follow(from, step, &chart.level);
                return Ok(Ok(action));
            }
        }
        let is_push = chart.has_crate(step.direction.from(from, chart.level.width), reasoner, &now.state)?;
        match chart.action(from, Step { is_push, ..step }, &mut reasoner.theory.terms) {
            Some(action) => self.refusal(now, action).map(Err),
            None => {
                let (cell, direction) = (chart.level.cell_name(from), step.direction.name());
                let sentence = format!(
                    "no move {direction} from {cell} is possible: connected({cell}, _, {direction}) is false"
                );
                Ok(Err(Refusal { action: None, sentence }))
            }
        }
    }

    /// None if the goal holds; or else a sentence that names its false condition.
    pub fn shortfall(&mut self, now: &Moment) -> Result<Option<String>, Stop> {
        if self.reasoner.is_goal(&now.state)? {
            return Ok(None);
        }
        let why = self.reasoner.why_not_goal(&now.state)?.map(|failure| format!(": {failure}"));
        Ok(Some(format!("the goal does not hold at the end{}", why.unwrap_or_default())))
    }

    fn refusal(&mut self, now: &Moment, action: Term) -> Result<Refusal, Stop> {
        let why = if self.reasoner.holds(Symbol::POSS, &[action, now.state.situation()], &now.state)? {
            "Poss holds, but primitive_action does not declare it".into()
        } else {
            let why = self.reasoner.why_impossible(&now.state, action)?;
            self.impossibility(why)
        };
        let sentence = format!("{} is not possible: {why}", self.reasoner.terms().show(action));
        Ok(Refusal { action: Some(action), sentence })
    }
}

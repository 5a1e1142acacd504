//! A puzzle loaded into the knowledge base.

use super::puzzle::{Content, Puzzle};
use crate::check::{MOST_EFFORT, prolog_warnings};
use crate::diagnostic::{Diagnostic, Error};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Term};
use crate::planner::PlanningTask;
use crate::search::Budget;
use crate::sokoban::binding::LevelBinding;
use crate::sokoban::layout::lay_out;
use crate::sokoban::{Level, Step};
use crate::stop::Stop;
use crate::syntax::prolog::replace_goal;

/// A puzzle's theory with a reasoner and its initial state, ready to be searched, queried or simulated.
pub(crate) struct Instance {
    pub reasoner: Reasoner,
    pub start: State,
    /// A `.pl` file has none until [`Self::bind_level`] has laid out its map.
    pub binding: Option<LevelBinding>,
    /// Whether laying out the map showed that it is no plane grid.
    pub is_off_grid: bool,
    /// Why there can be no plan, if laying out the map showed it.
    pub stranded: Option<String>,
    /// Whether the tuned engine can stand in for the axioms.
    pub has_built_in_rules: bool,
    /// Whether the puzzle was read from a board rather than from facts.
    pub is_board: bool,
    pub warnings: Vec<Diagnostic>,
}

impl Puzzle {
    pub(crate) fn instance(&self) -> Result<Instance, Error> {
        let (theory, binding) = self.theory()?;
        Instance::new(self, Reasoner::new(theory), binding).map_err(|stop| self.error(stop))
    }

    /// An instance for finding or replaying plans, whose states need not list every fluent.
    /// `goal` is a goal about `S` in place of `goal(S)`.
    pub(super) fn instance_for_plans(
        &self,
        goal: Option<&str>,
        budget: Option<&Budget>,
    ) -> Result<Instance, Stop> {
        let (mut theory, binding) = self.theory()?;
        if let Some(goal) = goal {
            replace_goal(&mut theory, "--goal", goal)?;
        }
        let mut reasoner = Reasoner::new(theory);
        reasoner.store_only_what_plans_need();
        if let Some(budget) = budget {
            reasoner.stop_when(Some(Box::new(budget.alarm())));
            reasoner.limit_memory(budget.room());
        }
        Instance::new(self, reasoner, binding)
    }

    /// An instance for a person to step through. Its theory may be miswritten, or have endless rules.
    pub(crate) fn instance_for_stepping(&self) -> Result<Instance, Stop> {
        let (theory, binding) = self.theory_as_meant()?;
        let mut instance = Instance::new(self, Reasoner::new(theory), binding)?;
        instance.reasoner.limit_effort(MOST_EFFORT);
        _ = instance.bind_level();
        Ok(instance)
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
                let (binding, _) = instance.bind_level().map_err(|stop| self.error(stop))?;
                Ok(size_of(&binding.level))
            }),
        };
        (measured.as_ref().ok().copied(), measured.err())
    }
}

impl Instance {
    /// In order, the squares from which no crate reaches a target. They are known only under the built-in rules.
    pub fn dead_squares(&self) -> Option<Vec<usize>> {
        let binding = self.binding.as_ref().filter(|_| self.has_built_in_rules)?;
        Some(crate::sokoban::dead_squares(&binding.level))
    }

    pub fn new(puzzle: &Puzzle, mut reasoner: Reasoner, binding: Option<LevelBinding>) -> Result<Self, Stop> {
        let warnings = match &puzzle.content {
            Content::Prolog(Ok(program)) => program.warnings.clone(),
            _ => Vec::new(),
        };
        Ok(Self {
            start: reasoner.initial_state()?,
            reasoner,
            binding,
            is_off_grid: false,
            stranded: None,
            has_built_in_rules: puzzle.has_built_in_rules(),
            is_board: puzzle.entry().is_some(),
            warnings,
        })
    }

    /// Adds any new warnings about where Prolog would answer otherwise, or has been seen to loop.
    pub fn warn_of_prolog(&mut self, question: Option<&Clause>) {
        if question.is_some() || !(self.is_board && self.has_built_in_rules) {
            let mut warnings = prolog_warnings(&self.reasoner, question);
            warnings.retain(|warning| !self.warnings.contains(warning));
            self.warnings.extend(warnings);
        }
    }

    /// The instance as a Sokoban level, laid out from its facts if need be. The reasoner comes with it, since
    /// most uses of a binding need both.
    pub fn bind_level(&mut self) -> Result<(&LevelBinding, &mut Reasoner), Stop> {
        let binding = match self.binding.take() {
            Some(binding) => binding,
            None => match lay_out(&mut self.reasoner, &self.start) {
                Ok(layout) => {
                    self.stranded = layout.stranded;
                    self.warnings.extend(layout.warnings);
                    layout.binding
                }
                Err(Stop::Undetermined(error)) => {
                    self.is_off_grid = true;
                    return Err(error.into());
                }
                Err(stop) => return Err(stop),
            },
        };
        Ok((self.binding.insert(binding), &mut self.reasoner))
    }

    /// Returns `None` unless every action is a move or a push on a grid.
    pub fn steps_of(&mut self, actions: &[Term]) -> Option<Vec<Step>> {
        let (binding, reasoner) = self.bind_level().ok()?;
        actions.iter().map(|&action| Some(binding.step_of(action, &mut reasoner.theory.terms)?.1)).collect()
    }

    pub fn task<'a>(&'a mut self, budget: &'a Budget, remarks: &'a mut Vec<Diagnostic>) -> PlanningTask<'a> {
        PlanningTask { reasoner: &mut self.reasoner, start: &self.start, budget, remarks }
    }
}

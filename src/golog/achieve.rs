//! The plans for `achieve(Goal)`, from the general planner or the Sokoban engine.

use super::test_goals::{QuestionWriter, restorers};
use crate::kb::{GroundTheory, Reasoner, State};
use crate::logic::{Functor, Symbol, Term};
use crate::planner::GroundSearch;
use crate::search::Budget;
use crate::sokoban::binding::LevelBinding;
use crate::sokoban::{self, Answer, Job, Metric};
use crate::stop::Stop;

const EFFORT_FOR_GROUNDING: u64 = 100_000_000;

/// Finds plans from the states that a program gets to.
pub struct Planner<'a> {
    start: &'a State,
    /// Set if the theory is this level under the built-in rules.
    level: Option<&'a LevelBinding>,
    grounding: Grounding,
    budget: &'a Budget<'a>,
}

enum Grounding {
    Untried,
    Impossible,
    Done(GroundTheory),
}

/// Plans to different states in which a goal comes to hold.
pub struct Plans {
    pub plans: Vec<Vec<Term>>,
    /// There is no other such state.
    pub are_all: bool,
}

impl<'a> Planner<'a> {
    pub fn new(start: &'a State, level: Option<&'a LevelBinding>, budget: &'a Budget) -> Self {
        Self { start, level, grounding: Grounding::Untried, budget }
    }

    /// At most so many plans. None if the theory or the goal cannot be grounded.
    pub fn plans(
        &mut self,
        goal: Term,
        state: &State,
        most: usize,
        reasoner: &mut Reasoner,
    ) -> Result<Option<Plans>, Stop> {
        let is_the_levels_goal = reasoner.terms().functor(goal) == Some(Functor(Symbol::GOAL, 0))
            && restorers(goal, &reasoner.theory).is_empty();
        if let Some(binding) = self.level.filter(|_| is_the_levels_goal && most == 1) {
            return self.by_engine(binding, state, reasoner).map(Some);
        }
        let ground = match &mut self.grounding {
            Grounding::Done(ground) => ground,
            Grounding::Impossible => return Ok(None),
            // Grounding needs states that are sets of atoms, so the search must start again with those.
            Grounding::Untried => {
                reasoner.forget_views();
                let ground = reasoner.ground(self.start, EFFORT_FOR_GROUNDING)?;
                self.grounding = ground.map_or(Grounding::Impossible, Grounding::Done);
                return Err(Stop::Refined);
            }
        };
        let variables = reasoner.terms().variable_count(goal);
        let situation = reasoner.theory.terms.variable(variables);
        let mut writer = QuestionWriter::new(&mut reasoner.theory, situation, variables + 1);
        let body = writer.test(goal, true);
        let question = writer.question(situation, body);
        let condition = reasoner.ground_question(&question, &ground.atoms, EFFORT_FOR_GROUNDING)?;
        let Some((condition, atoms)) = condition.zip(state.atoms()) else { return Ok(None) };
        ground.goal = condition;
        ground.initially = atoms;
        let search = GroundSearch::new(ground, vec![1; ground.actions.len()], reasoner.terms(), self.budget)?;
        let plans = search.plans(most)?;
        Ok(Some(Plans { are_all: plans.len() < most, plans }))
    }

    fn by_engine(
        &self,
        binding: &LevelBinding,
        state: &State,
        reasoner: &mut Reasoner,
    ) -> Result<Plans, Stop> {
        let level = binding.level_in(reasoner, state)?;
        match sokoban::solve(&level, Job::SolveBriefly(Metric::Moves), self.budget)? {
            Answer::Plan { steps, .. } => {
                let mut from = level.agent;
                let action = |step: sokoban::Step| {
                    let to = binding.destination(from, step);
                    binding.action(std::mem::replace(&mut from, to), step, &mut reasoner.theory.terms)
                };
                let plan: Option<Vec<Term>> = steps.into_iter().map(action).collect();
                Ok(Plans { plans: Vec::from_iter(plan), are_all: false })
            }
            Answer::Unsolvable(_) => Ok(Plans { plans: Vec::new(), are_all: true }),
            Answer::Unproven { limit, .. } => Err(limit.into()),
        }
    }
}

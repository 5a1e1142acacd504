//! The actions that a person has played, as a plan that can be printed or saved.

use super::plan::ParsedPlan;
use super::puzzle::Puzzle;
use super::simulator::Simulator;
use super::solution::{Plan, Solution};
use super::solve::confirm;
use crate::sokoban::Level;
use crate::stop::Stop;

/// Possible actions from the start of a puzzle, which may or may not reach its goal.
pub(crate) enum PlayedPlan {
    Finished(Box<Solution>),
    /// The plan so far, and the level at the start if the theory is Sokoban on a grid.
    Unfinished(Box<Plan>, Option<Level>),
}

impl PlayedPlan {
    pub fn of(puzzle: &Puzzle, past: &[String]) -> Result<Self, Stop> {
        let mut instance = puzzle.instance_for_stepping()?;
        let level = instance.binding.as_ref().map(|binding| binding.level.clone());
        let mut simulator = Simulator::new(&mut instance);
        let plan = ParsedPlan::Actions(simulator.follow_past(past)?);
        if simulator.is_at_goal()? {
            let boards = (!puzzle.has_built_in_rules()).then(Default::default);
            let outcome = confirm(instance, &plan, None, boards)?;
            return Ok(Self::Finished(Box::new(Solution { level, ..Solution::of(outcome) })));
        }
        let situation = simulator.now.state.situation();
        Ok(Self::Unfinished(Box::new(instance.into_plan(&plan, situation)), level))
    }
}

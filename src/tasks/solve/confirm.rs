//! Has the axioms confirm a plan that a search has found.

use std::collections::BTreeMap;

use crate::logic::Term;
use crate::sokoban::{Level, Metric};
use crate::stop::Stop;
use crate::tasks::instance::Instance;
use crate::tasks::plan::ParsedPlan;
use crate::tasks::simulator::Simulator;
use crate::tasks::solution::{Outcome, Plan};

/// Replays a plan that a search has found, however little time is left. One that fails is a fault.
pub(in crate::tasks) fn confirm(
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
    pub(in crate::tasks) fn into_plan(mut self, plan: &ParsedPlan, situation: Term) -> Plan {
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
    pub(super) fn changed_boards(
        &mut self,
        start: &Level,
        actions: &[Term],
    ) -> Result<BTreeMap<usize, Level>, Stop> {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sokoban::Step;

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

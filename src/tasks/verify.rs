//! Replays a plan through the axioms.

#[cfg(feature = "games")]
use super::game::verify_game;
use super::instance::Instance;
use super::plan::{ParsedPlan, PlanText};
use super::puzzle::Puzzle;
use super::simulator::Simulator;
use super::verdict::Verdict;
use crate::diagnostic::{Diagnostic, Error};
use crate::logic::Term;
use crate::stop::Stop;
use crate::syntax::prolog::require_goal;

/// Replays a plan, given as LURD, directions, a list of actions, a `do` term, or any output of `solve`.
///
/// The error is for a plan or a puzzle that cannot be read. A plan that does not work is a [`Verdict`].
pub fn verify(puzzle: &Puzzle, plan: &str) -> Result<Verdict, Error> {
    verify_text(puzzle, &PlanText::new(plan), None, &mut Vec::new())
}

pub(crate) fn verify_text(
    puzzle: &Puzzle,
    plan: &PlanText,
    goal: Option<&str>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Verdict, Error> {
    #[cfg(feature = "games")]
    if let Some(rules) = puzzle.rules().transpose()?.filter(|_| goal.is_none()) {
        warnings.extend(rules.warnings());
        return verify_game(puzzle, rules, plan);
    }
    let mut verifier = Verifier::with_goal(puzzle, goal)?;
    let verdict = verifier.verify(plan);
    warnings.append(&mut verifier.instance.warnings);
    verdict
}

/// Verifies any number of plans for one puzzle, which it loads once.
pub(crate) struct Verifier<'a> {
    puzzle: &'a Puzzle,
    instance: Instance,
}

impl<'a> Verifier<'a> {
    /// `goal` is a goal about `S` in place of `goal(S)`.
    pub fn with_goal(puzzle: &'a Puzzle, goal: Option<&str>) -> Result<Self, Error> {
        let mut instance = puzzle.instance_for_plans(goal, None).map_err(|stop| puzzle.error(stop))?;
        instance.warn_of_prolog(None);
        Ok(Self { puzzle, instance })
    }

    pub fn verify(&mut self, plan: &PlanText) -> Result<Verdict, Error> {
        let plan = self.instance.read_plan(self.puzzle, plan)?;
        Ok(self.instance.replay(&plan).map_err(|stop| self.puzzle.error(stop))?.0)
    }
}

impl Instance {
    /// The verdict on a plan from the start, and the situation in which it ends.
    pub(super) fn replay(&mut self, plan: &ParsedPlan) -> Result<(Verdict, Term), Stop> {
        let mut simulator = Simulator::new(self);
        let mut verdict = simulator.follow(plan)?;
        let end = simulator.now.state;
        if verdict.is_valid() {
            require_goal(&self.reasoner.theory)?;
            if !self.reasoner.is_goal(&end)? {
                let failure = self.reasoner.why_not_goal(&end)?;
                let why = failure.map(|failure| format!(": {failure}")).unwrap_or_default();
                verdict.reason = Some(format!("the goal does not hold at the end{why}"));
            }
        }
        if verdict.is_valid() && self.reasoner.theory.minimises_cost {
            verdict.cost = Some(self.total_cost(&self.reasoner.history(end.situation()).0)?);
        }
        Ok((verdict, end.situation()))
    }

    pub(super) fn total_cost(&mut self, actions: &[Term]) -> Result<u64, Stop> {
        actions.iter().map(|&action| self.reasoner.cost(action).map(u64::from)).sum()
    }
}

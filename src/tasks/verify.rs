//! Replays a plan through the axioms.

#[cfg(feature = "games")]
use super::game::verify_game;
use super::instance::{Instance, Moment};
use super::plan::{PlanText, Script};
use super::puzzle::Puzzle;
use crate::diagnostic::{Diagnostic, Error};
use crate::kb::Failure;
use crate::search::{Budget, Pool};
use crate::stop::Stop;
use crate::syntax::prolog::lacks_poss;

/// Replays a plan, given as LURD, directions, a list of actions, a `do` term, or any output of `solve`.
///
/// The error is for a plan or a puzzle that cannot be read. A plan that does not work is a [`Verdict`].
pub fn verify(puzzle: &Puzzle, plan: &str) -> Result<Verdict, Error> {
    verify_text(puzzle, &PlanText { name: "plan", text: plan, line: 1 }, None, &mut Vec::new())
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

/// What the axioms say of a plan.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of actions in the plan.
    pub moves: usize,
    /// How many of those that were taken are pushes.
    pub pushes: usize,
    /// The first step that is not possible, counted from 1.
    pub failed_step: Option<usize>,
    /// Why the plan is no solution: the step and the false condition of its Poss, or that of the goal.
    pub reason: Option<String>,
    /// How many LURD letters had the wrong case for what they did.
    pub(crate) miscased: usize,
    /// Each player's name and score, for a game that the plan finishes.
    pub(crate) scores: Option<Vec<(String, u8)>>,
}

impl Verdict {
    /// Whether every step is possible and the goal holds at the end.
    pub fn is_valid(&self) -> bool {
        self.reason.is_none()
    }

    pub(super) fn of(moves: usize) -> Self {
        Self { moves, pushes: 0, failed_step: None, reason: None, miscased: 0, scores: None }
    }

    pub(super) fn failed(self, step: usize, refusal: &str) -> Self {
        Self { failed_step: Some(step), reason: Some(format!("step {step}: {refusal}")), ..self }
    }
}

pub(crate) struct Verifier<'a> {
    puzzle: &'a Puzzle,
    pub instance: Instance,
}

impl<'a> Verifier<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self, Error> {
        Self::with_goal(puzzle, None)
    }

    /// `goal` is a goal about `S` in place of `goal(S)`.
    pub fn with_goal(puzzle: &'a Puzzle, goal: Option<&str>) -> Result<Self, Error> {
        let mut instance = if goal.is_some() {
            let unlimited = Pool::new(usize::MAX);
            puzzle.instance_within(&Budget::new(&unlimited, None), goal).map_err(|it| puzzle.error(it))?
        } else {
            puzzle.instance_for_plans()?
        };
        instance.warn_of_prolog(puzzle, None);
        Ok(Self { puzzle, instance })
    }

    pub(super) fn of(puzzle: &'a Puzzle, instance: Instance) -> Self {
        Self { puzzle, instance }
    }

    pub fn verify(&mut self, plan: &PlanText) -> Result<Verdict, Error> {
        let (verdict, end) = self.follow(plan)?;
        if verdict.is_valid() {
            self.instance.reasoner.require_goal()?;
        }
        self.instance.judge(verdict, &end).map_err(|stop| self.puzzle.error(stop))
    }

    /// Takes the plan's steps as far as they are possible, and does not ask about the goal.
    pub(super) fn follow(&mut self, plan: &PlanText) -> Result<(Verdict, Moment), Error> {
        let script = self.instance.read_plan(self.puzzle, plan)?;
        self.instance.follow(&script).map_err(|stop| self.puzzle.error(stop))
    }
}

impl Instance {
    pub(super) fn follow(&mut self, script: &Script) -> Result<(Verdict, Moment), Stop> {
        let (mut now, push) = (self.beginning(), self.reasoner.theory.terms.symbol("push"));
        let mut verdict = Verdict::of(script.len());
        for index in 0..script.len() {
            match self.take(&mut now, script, index)? {
                Ok(action) => {
                    let is_push =
                        self.reasoner.terms().functor(action).is_some_and(|functor| functor.0 == push);
                    verdict.pushes += usize::from(is_push);
                    verdict.miscased += usize::from(
                        matches!(script, Script::Steps(steps) if steps[index].is_push != is_push),
                    );
                }
                Err(refusal) => return Ok((verdict.failed(index + 1, &refusal.sentence), now)),
            }
        }
        Ok((verdict, now))
    }

    /// Why an action is not possible, given the false condition of its Poss, if any clause is about it.
    pub(super) fn impossibility(&self, failure: Option<Failure>) -> String {
        let theory = &self.reasoner.theory;
        match (failure, lacks_poss(theory)) {
            (Some(failure), false) => failure.to_string(),
            (None, false) => "no Poss axiom is about this action".into(),
            (Some(failure), true) => format!("the theory has no such action, since {failure}"),
            (None, true) => "the successor-state axioms name no such action".into(),
        }
    }

    /// Adds what the goal says, if every step was possible.
    pub(super) fn judge(&mut self, verdict: Verdict, end: &Moment) -> Result<Verdict, Stop> {
        Ok(if verdict.is_valid() { Verdict { reason: self.shortfall(end)?, ..verdict } } else { verdict })
    }
}

//! Solves with the Sokoban engine: a level, or a theory that has been shown to be one.

use std::time::Duration;

use super::{Job, confirm};
use crate::check::ProvedSokoban;
use crate::kb::{GroundTheory, Reasoner};
use crate::logic::Term;
use crate::sokoban::recognition::{RecognisedLevel, recognise};
use crate::sokoban::{self, Answer, Level, Metric, Optimize, Step};
use crate::stop::Stop;
use crate::tasks::instance::Instance;
use crate::tasks::plan::ParsedPlan;
use crate::tasks::save::{Claim, SavedSolutions};
use crate::tasks::solution::Outcome;
use crate::{planner, watch};

/// What the knowledge base takes for a cell of the map, and for a step of a plan.
const BYTES_PER_CELL: usize = 700;
const BYTES_PER_STEP: usize = 400;

impl Job<'_> {
    /// The level that a grounded theory is, with the engine's job on it. None if the engine cannot do what is asked.
    pub(super) fn recognised(
        &self,
        ground: &mut GroundTheory,
        instance: &mut Instance,
    ) -> Result<Option<(RecognisedLevel, sokoban::Job)>, Stop> {
        planner::drop_constants(ground, self.budget)?;
        let counts_costs = self.counts_costs(&instance.reasoner.theory);
        let costs = planner::costs(ground, counts_costs, &mut instance.reasoner)?;
        let Some(level) = recognise(ground, &costs, &instance.reasoner.theory, self.budget)? else {
            return Ok(None);
        };
        let job = match (self.options.optimize, level.metric()) {
            (Optimize::Auto | Optimize::Cost, None) => return Ok(None),
            (Optimize::Auto, Some(metric)) => sokoban::Job::SolveBriefly(metric),
            (Optimize::Cost, Some(Metric::Pushes)) => sokoban::Job::Solve(Optimize::Pushes),
            (optimize, _) => sokoban::Job::Solve(optimize),
        };
        Ok(Some((level, job)))
    }

    /// For a grounded theory that is recognised as Sokoban. The engine's plan is replayed through its axioms.
    pub(super) fn by_recognition(
        &mut self,
        level: &RecognisedLevel,
        job: sokoban::Job,
        instance: Instance,
    ) -> Result<Outcome, Stop> {
        let found = self.run_engine(&level.level, job, None);
        let counts_costs = self.counts_costs(&instance.reasoner.theory);
        if counts_costs {
            self.solution.lower_bound =
                self.solution.lower_bound.map(|steps| steps.saturating_mul(level.push_cost() as usize));
        }
        self.conclude(found?, |job, steps, optimal| {
            let optimal = optimal.map(|metric| if counts_costs { Metric::Cost } else { metric });
            job.confirm_steps(instance, level.actions_for(&steps), optimal)
        })
    }

    /// The job for a level.
    fn engine_job(&self) -> sokoban::Job {
        match self.options.optimize {
            // Whoever tries out axioms wants to see a plan soon, more than to save a few steps.
            Optimize::Auto if !self.puzzle.has_built_in_rules() => sokoban::Job::SolveBriefly(Metric::Moves),
            optimize => sokoban::Job::Solve(optimize),
        }
    }

    fn saved_answer(&self) -> Option<Answer> {
        if !self.options.resumes {
            return None;
        }
        let claim = Claim::asked_by(self.options.optimize);
        let steps = SavedSolutions::of(self.puzzle)?.settled(claim)?.to_vec();
        Some(Answer::Plan { steps, optimal: claim.map(Claim::metric) })
    }

    pub(super) fn by_engine(&mut self, level: Level, instance: Option<Instance>) -> Result<Outcome, Stop> {
        let saved = self.saved_answer();
        self.solution.was_saved = saved.is_some();
        self.solution.level = Some(level.clone());
        if let Some(reason) = instance.as_ref().and_then(|instance| instance.stranded.clone()) {
            return Ok(Outcome::Unsolvable(reason));
        }
        let answer = self.run_engine(&level, self.engine_job(), saved)?;
        self.conclude(answer, |job, steps, optimal| {
            let mut lease = job.budget.lease();
            let instance = match instance {
                Some(instance) => instance,
                None => {
                    let cells = (0..level.terrain.len()).filter(|&cell| level.is_inside(cell)).count();
                    lease.grow(cells * BYTES_PER_CELL)?;
                    let (theory, binding) = job.puzzle.theory_of(level)?;
                    Instance::new(job.puzzle, Reasoner::new(theory), binding)?
                }
            };
            confirm(instance, &ParsedPlan::Steps(steps), optimal, None)
        })
    }

    /// For axioms of the user's own that are proved to be Sokoban. The engine's plan is replayed through those.
    pub(super) fn by_proof(
        &mut self,
        mut proved: ProvedSokoban,
        mut instance: Instance,
    ) -> Result<Outcome, Stop> {
        let answer = self.run_engine(&proved.level, self.engine_job(), None)?;
        self.conclude(answer, |job, steps, optimal| {
            let actions = proved.actions_for(&steps, &mut instance.reasoner.theory.terms);
            job.confirm_steps(instance, actions, optimal)
        })
    }

    /// `actions` are the theory's own for the steps of the engine's plan.
    fn confirm_steps(
        &self,
        instance: Instance,
        actions: Option<Vec<Term>>,
        optimal: Option<Metric>,
    ) -> Result<Outcome, Stop> {
        match actions {
            Some(actions) => self.confirm_actions(instance, actions, optimal),
            None => Ok(Outcome::Fault("the theory has no action for a step of the engine's plan".into())),
        }
    }

    fn run_engine(
        &mut self,
        level: &Level,
        job: sokoban::Job,
        saved: Option<Answer>,
    ) -> Result<Answer, Stop> {
        // The engine heeds its budget, and may have a plan in hand when that ends.
        watch::extend_grace(Duration::MAX);
        let answer = saved.map_or_else(|| sokoban::solve(level, job, self.budget), Ok)?;
        self.search = Some(self.budget.statistics());
        if let Answer::Unproven { lower_bound, .. } = answer {
            self.solution.lower_bound = Some(lower_bound as usize);
        }
        Ok(answer)
    }

    /// Has `replay` confirm the engine's plan. One that a limit has kept from being proven is the best so far, and no answer.
    fn conclude(
        &mut self,
        answer: Answer,
        replay: impl FnOnce(&Self, Vec<Step>, Option<Metric>) -> Result<Outcome, Stop>,
    ) -> Result<Outcome, Stop> {
        let (steps, optimal, limit) = match answer {
            Answer::Plan { steps, optimal } => (steps, optimal, None),
            Answer::Unproven { limit, best, .. } => (best.ok_or(limit)?, None, Some(limit)),
            Answer::Unsolvable(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let mut lease = self.budget.lease();
        lease.grow(steps.len() * BYTES_PER_STEP)?;
        match (replay(self, steps, optimal)?, limit) {
            (Outcome::Solved(plan), Some(limit)) => {
                self.solution.best = Some(plan);
                Err(limit.into())
            }
            (outcome, _) => Ok(outcome),
        }
    }
}

//! The one way to step through a theory. The axioms decide every step, however wrong they are.

mod diagram;
mod steering;
mod trace;

pub(crate) use self::trace::{Trace, Transition};
use super::instance::Instance;
use super::plan::ParsedPlan;
use super::verdict::Verdict;
use crate::diagnostic::Error;
use crate::kb::State;
use crate::logic::{Symbol, Term, Terms};
use crate::sokoban::{Level, Step};
use crate::stop::Stop;
use crate::syntax::prolog::{lacks_poss, read_actions};

/// The name, in messages, of the actions that lead to where a job begins.
const PAST: &str = "past";

/// A current state of an instance, which actions move forward.
///
/// It keeps only that state, so that a long plan is cheap to replay, until [`Self::start_trace`] is called.
pub(crate) struct Simulator<'a> {
    pub instance: &'a mut Instance,
    pub now: Checkpoint,
    pub trace: Trace,
    is_tracing: bool,
}

/// Where a simulator stands. Putting back an earlier copy undoes the actions since.
#[derive(Clone)]
pub(crate) struct Checkpoint {
    pub state: State,
    /// The cell that the latest step took the agent to. Where wrong axioms leave several agents, steps move this one.
    agent: Option<usize>,
}

/// What came of trying an action.
#[derive(Clone)]
pub(crate) enum ActionOutcome {
    Taken(Term),
    Refused {
        /// `None` where the theory has no name for what was tried.
        action: Option<Term>,
        /// A sentence that names the action and the false condition of its Poss.
        reason: String,
    },
}

impl<'a> Simulator<'a> {
    /// Begins at the instance's start.
    pub fn new(instance: &'a mut Instance) -> Self {
        let now = Checkpoint { state: instance.start.clone(), agent: None };
        Self { instance, now, trace: Trace::default(), is_tracing: false }
    }

    pub fn terms(&self) -> &Terms {
        self.instance.reasoner.terms()
    }

    /// Progresses the state through an action, without asking whether that is possible.
    pub fn apply(&mut self, action: Term) -> Result<(), Stop> {
        self.instance.reasoner.progress(&mut self.now.state, action)?;
        if self.is_tracing { self.record_transition(action) } else { Ok(()) }
    }

    /// Takes an action if it is possible.
    pub fn try_action(&mut self, action: Term) -> Result<ActionOutcome, Stop> {
        let outcome = match self.instance.reasoner.is_possible(&self.now.state, action)? {
            true => ActionOutcome::Taken(action),
            false => self.refusal(action)?,
        };
        self.carry_out(outcome)
    }

    /// Takes a step as a move or as a push, whichever is possible. `is_push` only says which to try first.
    pub fn try_step(&mut self, step: Step) -> Result<ActionOutcome, Stop> {
        let (binding, reasoner) = self.instance.bind_level()?;
        let state = &self.now.state;
        let mut from = self.now.agent.unwrap_or(binding.level.agent);
        let other_kind = Step { is_push: !step.is_push, ..step };
        for (attempt, step) in [step, step, other_kind].into_iter().enumerate() {
            // The axioms are asked where the agent is only when the remembered cell fails.
            if attempt == 1 {
                let agents = binding.agents(reasoner, state)?;
                from = agents.first().copied().filter(|_| !agents.contains(&from)).unwrap_or(from);
            }
            if let Some(action) = binding.action(from, step, &mut reasoner.theory.terms)
                && reasoner.is_possible(state, action)?
            {
                self.now.agent = Some(binding.destination(from, step));
                return self.carry_out(ActionOutcome::Taken(action));
            }
        }
        let is_push = binding.has_crate(step.direction.from(from, binding.level.width), reasoner, state)?;
        if let Some(action) = binding.action(from, Step { is_push, ..step }, &mut reasoner.theory.terms) {
            let refusal = self.refusal(action)?;
            return self.carry_out(refusal);
        }
        let cell = binding.level.cell_name(from);
        let direction = step.direction.name();
        let reason = format!(
            "no move {direction} from {cell} is possible: connected({cell}, _, {direction}) is false"
        );
        self.carry_out(ActionOutcome::Refused { action: None, reason })
    }

    /// Takes a plan's steps as far as they are possible. It does not ask about the goal.
    pub fn follow(&mut self, plan: &ParsedPlan) -> Result<Verdict, Stop> {
        let mut verdict = Verdict::of(plan.len());
        for index in 0..plan.len() {
            let outcome = match plan {
                ParsedPlan::Steps(steps) | ParsedPlan::Directions(steps) => self.try_step(steps[index])?,
                ParsedPlan::Actions(actions) => self.try_action(actions[index])?,
            };
            let is_push = match outcome {
                ActionOutcome::Taken(action) => self.is_push(action),
                ActionOutcome::Refused { reason, .. } => return Ok(verdict.failed(index + 1, &reason)),
            };
            verdict.pushes += usize::from(is_push);
            if matches!(plan, ParsedPlan::Steps(steps) if steps[index].is_push != is_push) {
                verdict.miscased += 1;
            }
        }
        Ok(verdict)
    }

    /// Takes and returns actions that are said to have been taken. It is an error if one is not possible.
    pub fn follow_past(&mut self, past: &[String]) -> Result<Vec<Term>, Stop> {
        let terms = &mut self.instance.reasoner.theory.terms;
        let actions = read_actions(terms, PAST, &format!("[{}]", past.join(",")))?;
        for &action in &actions {
            if let ActionOutcome::Refused { reason, .. } = self.try_action(action)? {
                return Err(Error::new(PAST, reason).into());
            }
        }
        Ok(actions)
    }

    /// It is false for a theory without a goal.
    pub fn is_at_goal(&mut self) -> Result<bool, Stop> {
        let reasoner = &mut self.instance.reasoner;
        Ok(reasoner.theory.has_goal() && reasoner.is_goal(&self.now.state)?)
    }

    pub fn possible_actions(&mut self) -> Result<Vec<Term>, Stop> {
        self.instance.reasoner.possible_actions(&self.now.state)
    }

    /// The level, with the agent and the crates where they are now.
    pub fn level(&mut self) -> Result<Level, Stop> {
        let (binding, reasoner) = self.instance.bind_level()?;
        binding.level_in(reasoner, &self.now.state)
    }

    pub fn is_push(&self, action: Term) -> bool {
        self.terms().functor(action).is_some_and(|functor| self.terms().name(functor.0) == "push")
    }

    fn carry_out(&mut self, outcome: ActionOutcome) -> Result<ActionOutcome, Stop> {
        if self.is_tracing {
            self.trace.latest_attempt = Some((outcome.clone(), self.now.state.clone()));
        }
        if let ActionOutcome::Taken(action) = outcome {
            self.apply(action)?;
        }
        Ok(outcome)
    }

    /// Explains why an action is not possible now.
    fn refusal(&mut self, action: Term) -> Result<ActionOutcome, Stop> {
        let reasoner = &mut self.instance.reasoner;
        let state = &self.now.state;
        let why = if reasoner.holds(Symbol::POSS, &[action, state.situation()], state)? {
            "Poss holds, but primitive_action does not declare it".into()
        } else {
            match (reasoner.why_impossible(state, action)?, lacks_poss(&reasoner.theory)) {
                (Some(failure), false) => failure.to_string(),
                (None, false) => "no Poss axiom is about this action".into(),
                (Some(failure), true) => format!("the theory has no such action, since {failure}"),
                (None, true) => "the successor-state axioms name no such action".into(),
            }
        };
        let reason = format!("{} is not possible: {why}", reasoner.terms().show(action));
        Ok(ActionOutcome::Refused { action: Some(action), reason })
    }
}

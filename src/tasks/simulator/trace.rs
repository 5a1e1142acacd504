//! A record of what each action changes, for the workbench and the report.

use super::{ActionOutcome, Simulator};
use crate::hash::Set;
use crate::kb::{Reasoner, State};
use crate::logic::Term;
use crate::sokoban::Step;
use crate::stop::Stop;

/// What a [`Simulator`] has done since it began to trace.
#[derive(Default)]
pub(crate) struct Trace {
    /// The fluents that held at the beginning.
    pub first: Vec<Term>,
    /// The fluents that hold now.
    pub last: Vec<Term>,
    pub transitions: Vec<Transition>,
    /// What came of the latest action that was tried, and the state that it was tried in.
    pub latest_attempt: Option<(ActionOutcome, State)>,
}

/// An action that was taken, with the fluents that it made true and false.
pub(crate) struct Transition {
    pub action: Term,
    /// The step, if the action is a move or a push on a level.
    pub step: Option<Step>,
    pub added: Vec<Term>,
    pub deleted: Vec<Term>,
}

impl Simulator<'_> {
    /// Follows the actions of the past, and records all that come after them in [`Self::trace`].
    pub fn start_trace(&mut self, past: &[String]) -> Result<(), Stop> {
        for action in self.follow_past(past)? {
            self.track_agent(action);
        }
        self.trace.first = fluents(&mut self.instance.reasoner, &self.now.state)?;
        self.trace.last = self.trace.first.clone();
        self.is_tracing = true;
        Ok(())
    }

    pub(super) fn record_transition(&mut self, action: Term) -> Result<(), Stop> {
        let after = fluents(&mut self.instance.reasoner, &self.now.state)?;
        let added = difference(&after, &self.trace.last);
        let deleted = difference(&self.trace.last, &after);
        let step = self.track_agent(action);
        self.trace.transitions.push(Transition { action, step, added, deleted });
        self.trace.last = after;
        Ok(())
    }

    /// If an action is a step on a level, notes where it takes the agent and returns it.
    fn track_agent(&mut self, action: Term) -> Option<Step> {
        let binding = self.instance.binding.as_ref()?;
        let (from, step) = binding.step_of(action, &mut self.instance.reasoner.theory.terms)?;
        self.now.agent = Some(binding.destination(from, step));
        Some(step)
    }
}

/// The fluents that hold in a state, or none if they cannot be listed.
pub(super) fn fluents(reasoner: &mut Reasoner, state: &State) -> Result<Vec<Term>, Stop> {
    match reasoner.atoms(state) {
        // A fluent may answer all that Poss and the goal ask of it, and still have no list.
        Err(Stop::Input(_)) => Ok(Vec::new()),
        atoms => atoms,
    }
}

/// The atoms that are not among the others, each once and in their order.
pub(super) fn difference(atoms: &[Term], others: &[Term]) -> Vec<Term> {
    let mut seen: Set<Term> = others.iter().copied().collect();
    atoms.iter().copied().filter(|&atom| seen.insert(atom)).collect()
}

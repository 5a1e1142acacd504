//! A theory together with its reachable states.

use super::draft::{Draft, Story};
use super::invariants;
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Formula, Symbol, Term};
use crate::planner::{Graph, PlanningTask, explore, explore_histories};
use crate::search::Budget;
use crate::stop::Stop;
use crate::theory::{Axiom, Branch, Theory};

/// A question that takes more than this is taken to be endless.
pub const MOST_EFFORT: u64 = 10_000_000;
/// One part in so many is kept from an exploration, since the checks that follow copy its terms.
const PARTS_OF_MEMORY: usize = 2;

/// A theory with the states that have been explored.
pub struct Explored {
    pub reasoner: Reasoner,
    pub start: State,
    pub graph: Graph,
    /// Why states could not be merged, if so.
    pub remarks: Vec<Diagnostic>,
}

impl Explored {
    pub fn new(theory: Theory, most_states: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut explored = Self::unexplored(theory, budget)?;
        explored.explore(most_states, budget)?;
        Ok(explored)
    }

    pub fn unexplored(theory: Theory, budget: &Budget) -> Result<Self, Stop> {
        let mut reasoner = Reasoner::new(theory);
        reasoner.limit_effort(MOST_EFFORT);
        apply_limits(&mut reasoner, budget);
        Ok(Self { start: reasoner.initial_state()?, reasoner, graph: Graph::default(), remarks: Vec::new() })
    }

    pub fn explore(&mut self, most_states: usize, budget: &Budget) -> Result<(), Stop> {
        self.graph = self.survey(most_states, false, budget)?;
        apply_limits(&mut self.reasoner, budget);
        if let Some(why) = invariants::look_back(self) {
            let Self { reasoner, start, remarks, .. } = self;
            self.graph =
                explore_histories(PlanningTask { reasoner, start, budget, remarks }, most_states, why)?;
        } else if self.graph.merges_states && self.reasoner.has_unlisted_fluent() {
            self.graph.merges_states = false;
            // The atoms only serve guesses and pictures.
            _ = self.add_unlisted_atoms();
        }
        self.reasoner.stop_when(None);
        self.reasoner.limit_memory(usize::MAX);
        Ok(())
    }

    /// Gives every node what a call with variables finds of the fluents that cannot be listed, or else gives none.
    fn add_unlisted_atoms(&mut self) -> Result<(), Stop> {
        let last_effort = self.reasoner.effort() + MOST_EFFORT;
        let mut all = Vec::new();
        for node in 0..self.graph.nodes.len() {
            let state = self.state(node)?;
            let mut atoms = self.reasoner.atoms(&state)?;
            atoms.sort_unstable();
            atoms.dedup();
            all.push(atoms);
            if self.reasoner.effort() > last_effort {
                return Ok(());
            }
        }
        self.graph.nodes.iter_mut().zip(all).for_each(|(node, atoms)| node.atoms = atoms);
        Ok(())
    }

    /// Whether every reachable state was explored, with every action that is possible there.
    pub fn is_exhaustive(&self) -> bool {
        self.graph.is_complete() && self.reasoner.open_action().is_none()
    }

    /// See [`explore`] for `by_fluents`.
    pub fn survey(&mut self, most_states: usize, by_fluents: bool, budget: &Budget) -> Result<Graph, Stop> {
        let Self { reasoner, start, remarks, .. } = self;
        remarks.clear();
        let mut lease = budget.lease();
        lease.grow(budget.room() / PARTS_OF_MEMORY)?;
        apply_limits(reasoner, budget);
        let graph = explore(PlanningTask { reasoner, start, budget, remarks }, most_states, by_fluents);
        // What has been explored is explained whatever the time.
        self.reasoner.stop_when(None);
        self.reasoner.limit_memory(usize::MAX);
        graph
    }

    pub fn has_goal(&self) -> bool {
        self.reasoner.theory.has_goal()
    }

    pub fn show(&self, term: Term) -> String {
        self.reasoner.terms().show(term)
    }

    /// The state at the end of a shortest way to a node.
    pub fn state(&mut self, node: usize) -> Result<State, Stop> {
        let actions = self.graph.actions_to(node);
        if !self.graph.merges_states {
            return self.after(&actions);
        }
        let successor = self.reasoner.successor();
        let terms = &mut self.reasoner.theory.terms;
        let situation = actions
            .iter()
            .fold(self.start.situation(), |before, &action| terms.compound(successor, &[action, before]));
        Ok(self.reasoner.state_with(self.graph.nodes[node].atoms.iter().copied(), situation))
    }

    pub fn after(&mut self, actions: &[Term]) -> Result<State, Stop> {
        let mut state = self.start.clone();
        actions.iter().try_for_each(|&action| self.reasoner.progress(&mut state, action))?;
        Ok(state)
    }

    /// Whether an axiom proves a ground goal with only this branch for its body.
    pub fn proves(
        &mut self,
        axiom: &Axiom,
        branch: &Branch,
        goal: Term,
        state: &State,
    ) -> Result<bool, Stop> {
        let is_head = self.reasoner.theory.terms.compound(Symbol::EQUALS, &[axiom.clause.head, goal]);
        let body = [&[Formula::Atom(is_head, Span::first(0))], &branch[..]].concat();
        let question = Clause { head: goal, ..axiom.narrowed(&body) };
        Ok(!self.reasoner.answers(&question, &[], &[state])?.is_empty())
    }

    /// What the exploration itself ran into.
    pub fn own_findings(&self) -> impl Iterator<Item = Draft> {
        let fault = self.graph.fault.iter().map(|(error, actions)| {
            let story = Story::undrawn(actions.clone());
            Draft::from(error.clone().reclassified(Severity::Error, Code::CannotRun)).shown_by(story)
        });
        let unmerged = self
            .remarks
            .iter()
            .map(|remark| Draft::from(remark.clone().reclassified(Severity::Note, Code::Unmerged)));
        // Without a line, it is no Poss that the author wrote.
        let open = self.reasoner.open_action().filter(|open| open.line().is_some()).map(|open| {
            let open = open.followed_by("; only the theory's own objects were tried");
            Draft::from(open.reclassified(Severity::Note, Code::OpenAction))
                .advise("say in Poss what each argument may be")
        });
        fault.chain(unmerged).chain(open)
    }
}

pub fn apply_limits(reasoner: &mut Reasoner, budget: &Budget) {
    let alarm = budget.alarm();
    reasoner.stop_when(Some(Box::new(alarm)));
}

//! A theory together with its reachable states.

use super::draft::{Draft, Witness};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Formula, Symbol, Term};
use crate::planner::{Graph, PlanningTask, explore, explore_histories};
use crate::search::Budget;
use crate::stop::Stop;
use crate::theory::{ActionTheory, Axiom, Branch, Theory};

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
        // Some memory is kept for checking the states, or all that was explored would be lost.
        let mut kept = budget.lease();
        kept.grow(budget.room() / 3)?;
        self.graph = self.survey(most_states, false, budget)?;
        drop(kept);
        apply_limits(&mut self.reasoner, budget);
        if let Some(why) = self.invariant_that_looks_back() {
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

    /// The names of the declared invariants. One with variables stands for each instance that holds at the start.
    pub fn invariant_names(&mut self) -> Result<Vec<Term>, Stop> {
        let Self { reasoner, start, .. } = self;
        let mut names = Vec::new();
        for clause in ActionTheory::new(&reasoner.theory).invariants().to_vec() {
            let name = reasoner.terms().arguments(clause.head)[0];
            if reasoner.terms().is_ground(name) {
                names.push(name);
                continue;
            }
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, start.situation()]);
            let instances = reasoner.instances(claim, &[start])?;
            let instances = instances.iter().map(|&instance| reasoner.terms().arguments(instance)[0]);
            let ground: Vec<Term> = instances.filter(|&name| reasoner.terms().is_ground(name)).collect();
            if ground.is_empty() {
                let message =
                    "this invariant's name has a variable, and no instance of it holds at the start";
                return Err(reasoner.theory.error(clause.span, message).into());
            }
            names.extend(ground);
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Says why, if an invariant can tell apart situations that the graph has merged.
    fn invariant_that_looks_back(&mut self) -> Option<Diagnostic> {
        let names = self.invariant_names().ok().filter(|it| self.graph.merges_states && !it.is_empty())?;
        let reasoner = &mut self.reasoner;
        for node in &self.graph.nodes {
            let state = reasoner.state_of(&node.atoms);
            for &name in &names {
                match reasoner.holds(Symbol::INVARIANT, &[name, state.situation()], &state) {
                    Ok(true) => {}
                    Err(Stop::Undetermined(why)) => return Some(why),
                    Err(Stop::Refined) => {
                        let span = ActionTheory::new(&reasoner.theory).invariants()[0].span;
                        let message = "an invariant sees more than which fluents hold";
                        return Some(reasoner.theory.error(span, message));
                    }
                    // The test of the invariants reports it later.
                    Ok(false) | Err(_) => return None,
                }
            }
        }
        None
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

    /// Whether the exploration failed where it asked Poss for all the actions of a state.
    pub fn lists_no_actions(&mut self) -> bool {
        let actions = self.graph.fault.as_ref().map(|fault| fault.1.clone()).unwrap_or_default();
        self.after(&actions).is_ok_and(|state| self.reasoner.possible_actions(&state).is_err())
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
        let after = |before, &action: &Term| terms.compound(successor, &[action, before]);
        let situation = actions.iter().fold(self.start.situation(), after);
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
            let witness = Witness::undrawn(actions.clone());
            Draft::from(error.clone().reclassified(Severity::Error, Code::CannotRun)).shown_by(witness)
        });
        let unmerged =
            self.remarks.iter().map(|it| it.clone().reclassified(Severity::Note, Code::Unmerged).into());
        // Without a line, it is no Poss that the author wrote. A program gives its actions their arguments.
        let is_news = |open: &Diagnostic| open.line().is_some() && !self.reasoner.theory.has_procedures();
        let open = self.reasoner.open_action().filter(is_news).map(|open| {
            let open = open.followed_by("; only the theory's own objects were tried");
            Draft::from(open.reclassified(Severity::Note, Code::OpenAction))
                .advise("say in Poss what each argument may be")
        });
        fault.chain(unmerged).chain(open)
    }
}

pub fn apply_limits(reasoner: &mut Reasoner, budget: &Budget) {
    reasoner.stop_when(Some(Box::new(budget.alarm())));
}

/// Each edge of the explored states, after the node that it leaves. Those nearest to the start come first.
pub fn transitions(graph: &Graph) -> impl Iterator<Item = (usize, (Term, usize))> {
    let nodes = graph.explored().iter().enumerate();
    nodes.flat_map(|(from, node)| node.edges.iter().map(move |&edge| (from, edge)))
}

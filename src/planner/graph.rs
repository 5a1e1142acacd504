//! The reachable states of a theory with the actions between them, breadth first.

use super::state_space::StateSpace;
use super::{Form, PlanningTask};
use crate::diagnostic::Error;
use crate::logic::Term;
use crate::search::{Budget, Limit, StateId, StateStore};
use crate::stop::Stop;

/// So many states' worth of work are allowed for each that may be explored.
const WORK_PER_STATE: u64 = 2000;
/// What each of a state's atoms and actions costs those who read the graph.
const WORK_PER_ITEM: usize = 10;

/// The reachable states of a theory and the actions between them, as far as they have been explored.
#[derive(Default)]
pub struct Graph {
    /// The first is the start, and none comes before one that is nearer to it.
    pub nodes: Vec<StateNode>,
    /// This many nodes have their actions. The rest have only been reached.
    pub explored: usize,
    /// Situations with the same fluents are one node.
    pub merges_states: bool,
    /// What the theory could not answer, and the actions that lead there.
    pub fault: Option<(Error, Vec<Term>)>,
    /// What ended the exploration early, unless that was a fault.
    pub cutoff: Option<Cutoff>,
}

/// A limit that ended an exploration before it had seen all the reachable states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cutoff {
    /// As many states were explored as was asked for.
    States,
    /// The states were so costly that the work allowed for them was spent sooner.
    Work,
    /// The limit of time or memory.
    Limit(Limit),
    /// One question to the theory needed more work than is allowed. The error names the rule.
    Question(Error),
}

/// One state of a state graph, with the actions that lead out of it.
pub struct StateNode {
    /// The fluents that hold, sorted.
    pub atoms: Vec<Term>,
    pub is_goal: bool,
    /// Each possible action, with the node after it.
    pub edges: Vec<(Term, usize)>,
    /// The last action of a shortest way here, with the node before it.
    parent: Option<(Term, usize)>,
}

impl Graph {
    pub fn is_complete(&self) -> bool {
        self.explored == self.nodes.len() && self.explored > 0
    }

    pub fn explored(&self) -> &[StateNode] {
        &self.nodes[..self.explored]
    }

    pub fn nearest_goal(&self) -> Option<usize> {
        self.nodes.iter().position(|node| node.is_goal)
    }

    /// A shortest way to a node: each action with the node after it.
    pub fn way_to(&self, mut node: usize) -> Vec<(Term, usize)> {
        let mut way = Vec::new();
        while let Some((action, before)) = self.nodes[node].parent {
            way.push((action, std::mem::replace(&mut node, before)));
        }
        way.reverse();
        way
    }

    pub fn actions_to(&self, node: usize) -> Vec<Term> {
        self.way_to(node).into_iter().map(|step| step.0).collect()
    }
}

/// Stops after `most_states`, sooner if they are costly, or at the limit of time or memory.
///
/// With `by_fluents`, a theory that looks back has only the first situation with any set of fluents explored.
/// That gets much further, but the graph is then true only along its shortest ways and one action beyond.
pub fn explore(mut task: PlanningTask, most_states: usize, by_fluents: bool) -> Result<Graph, Stop> {
    let budget = task.budget;
    let has_goal = task.reasoner.theory.has_goal();
    // An exploration may start again in another state space, and a limit may come before it gets as far.
    let mut furthest = Graph::default();
    let explored = task.in_space_for(most_states, |space| {
        let Exploration { graph, stop } = graph_of(space, has_goal, most_states, by_fluents, budget);
        let Some(stop) = stop else { return Ok(graph) };
        if graph.explored >= furthest.explored {
            furthest = graph;
        }
        Err(stop)
    });
    explored.or_else(|stop| Exploration { graph: furthest, stop: Some(stop) }.so_far())
}

/// As [`explore`], but merges no states, for the reason given.
pub fn explore_histories(mut task: PlanningTask, most_states: usize, why: Error) -> Result<Graph, Stop> {
    let budget = task.budget;
    let has_goal = task.reasoner.theory.has_goal();
    let job = |form: Form| {
        form.with_space(budget, |space| Ok(graph_of(space, has_goal, most_states, false, budget)))
    };
    task.by_history(why, job)?.so_far()
}

/// As [`explore`], for a state space that has a goal and always lists its fluents.
pub fn explore_space(space: &mut dyn StateSpace, most_states: usize, budget: &Budget) -> Result<Graph, Stop> {
    graph_of(space, true, most_states, false, budget).so_far()
}

/// A graph, with what broke it off. A fault of the theory and a limit of the exploration's own are in the graph.
pub(super) struct Exploration {
    graph: Graph,
    stop: Option<Stop>,
}

impl Exploration {
    fn so_far(self) -> Result<Graph, Stop> {
        match self.stop {
            Some(Stop::Limit(limit)) => Ok(Graph { cutoff: Some(Cutoff::Limit(limit)), ..self.graph }),
            _ => self.whole(),
        }
    }

    pub fn whole(self) -> Result<Graph, Stop> {
        self.stop.map_or(Ok(self.graph), Err)
    }
}

pub(super) fn graph_of(
    space: &mut dyn StateSpace,
    has_goal: bool,
    most_states: usize,
    by_fluents: bool,
    budget: &Budget,
) -> Exploration {
    let graph = Graph { merges_states: space.merges_states(), ..Graph::default() };
    let fluent_sets = by_fluents.then(|| StateStore::uncounted(budget));
    let keys = StateStore::uncounted(budget);
    let mut explorer = Explorer { space, graph, keys, fluent_sets, has_goal, arrival: None };
    let mut stop = None;
    match explorer.run(most_states, budget) {
        Ok(cutoff) => explorer.graph.cutoff = cutoff,
        Err(Stop::Input(error)) => explorer.graph.fault = Some((error, explorer.actions_so_far())),
        Err(Stop::TooCostly(error)) => explorer.graph.cutoff = Some(Cutoff::Question(error)),
        Err(other) => stop = Some(other),
    }
    Exploration { graph: explorer.graph, stop }
}

struct Explorer<'a, 's> {
    space: &'s mut dyn StateSpace,
    graph: Graph,
    /// The key of each node.
    keys: StateStore<'a>,
    /// The sorted fluents of each node, if those and not its key tell it from the others.
    fluent_sets: Option<StateStore<'a>>,
    has_goal: bool,
    /// How the state at hand was reached.
    arrival: Option<(Term, usize)>,
}

impl Explorer<'_, '_> {
    fn run(&mut self, most_states: usize, budget: &Budget) -> Result<Option<Cutoff>, Stop> {
        let last_work =
            budget.work().saturating_add(WORK_PER_STATE.saturating_mul(most_states.max(50_000) as u64));
        self.node_for(&self.space.start())?;
        while self.graph.explored < self.graph.nodes.len() {
            if self.graph.explored == most_states {
                return Ok(Some(Cutoff::States));
            }
            let from = self.graph.explored;
            let mut successors = Vec::new();
            self.arrival = self.graph.nodes[from].parent;
            budget.count_expansion()?;
            let mut successors_lease = budget.lease();
            let listed = self.space.successors(self.keys.key(from as StateId), &mut |action, after| {
                successors_lease.grow(100 + size_of_val(after))?;
                successors.push((action, after.to_vec()));
                if budget.work() < last_work { budget.spend(WORK_PER_ITEM) } else { Err(Limit::Time) }
            });
            if budget.work() >= last_work && matches!(listed, Ok(()) | Err(Stop::Limit(Limit::Time))) {
                return Ok(Some(Cutoff::Work));
            }
            listed?;
            let mut edges = Vec::new();
            for (action, key) in successors {
                self.arrival = Some((action, from));
                let to = self.node_for(&key)?;
                budget.spend(WORK_PER_ITEM * self.graph.nodes[to].atoms.len())?;
                self.keys.lease.grow(2 * size_of::<(Term, usize)>())?;
                edges.push((action, to));
            }
            self.graph.nodes[from].edges = edges;
            self.graph.explored += 1;
        }
        Ok(None)
    }

    /// The node of a state, which is added to the graph if it is new.
    fn node_for(&mut self, key: &[u32]) -> Result<usize, Stop> {
        let space = &mut *self.space;
        let node = match &mut self.fluent_sets {
            Some(sets) => {
                sets.insert(&Vec::from_iter(sorted_atoms(key, space)?.into_iter().map(Term::to_bits)), 0)?
            }
            None => self.keys.insert(key, 0)?,
        } as usize;
        if node == self.graph.nodes.len() {
            self.keys.insert(key, 0)?;
            let atoms = sorted_atoms(key, space)?;
            let is_goal = self.has_goal && space.is_goal(key)?;
            self.keys.lease.grow(2 * size_of::<StateNode>() + size_of_val(&atoms[..]))?;
            self.graph.nodes.push(StateNode { atoms, is_goal, edges: Vec::new(), parent: self.arrival });
        }
        Ok(node)
    }

    fn actions_so_far(&self) -> Vec<Term> {
        let Some((action, before)) = self.arrival else { return Vec::new() };
        [self.graph.actions_to(before), vec![action]].concat()
    }
}

fn sorted_atoms(key: &[u32], space: &mut dyn StateSpace) -> Result<Vec<Term>, Stop> {
    let mut atoms = space.atoms(key)?;
    atoms.sort_unstable();
    atoms.dedup();
    Ok(atoms)
}

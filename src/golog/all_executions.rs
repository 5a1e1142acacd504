//! The distinct executions of a program, read off the graph of its configurations.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::interpreter::Interpreter;
use super::search::{Ending, Exploration, Wanted};
use crate::hash::Set;
use crate::kb::Reasoner;
use crate::logic::Term;
use crate::search::StateId;
use crate::stop::Stop;
use crate::watch;

/// So many are given of endlessly many executions, or of those that turned up before a limit.
const SAMPLE: usize = 100;
/// The distance of a configuration from which no execution ends.
const NEVER: usize = usize::MAX;

/// Is given the final situation of each execution, once.
pub type Report<'r> = &'r mut dyn FnMut(Term, &mut Reasoner) -> Result<(), Stop>;

pub fn executions(
    program: Term,
    wanted: Wanted,
    interpreter: &mut Interpreter,
    report: Report,
) -> Result<Ending, Stop> {
    interpreter.uses_the_planner = !wanted.all && !wanted.shortest;
    interpreter.keeps_order = !wanted.shortest;
    let exploration = loop {
        let mut exploration = Exploration::new(interpreter);
        match interpreter.budget.run(|| exploration.run(program, wanted, interpreter)) {
            Ok(()) => break exploration,
            Err(Stop::Refined) => {}
            Err(Stop::Undetermined(_)) if interpreter.merges_states => {
                interpreter.merges_states = false;
                interpreter.reasoner.forget_views();
            }
            Err(stop) => {
                let mut seen = Set::default();
                let mut found =
                    exploration.finals.iter().map(|it| it.1).filter(|&it| seen.insert(it)).take(SAMPLE);
                watch::unwatched(|| found.try_for_each(|situation| report(situation, interpreter.reasoner)))?;
                return Err(stop);
            }
        }
    };
    match exploration.finals.first() {
        None => exploration.stuck(interpreter),
        Some(&(_, situation)) if !wanted.all => {
            report(situation, interpreter.reasoner).map(|()| Ending::Found)
        }
        Some(_) => Listing::new(&exploration, interpreter, report).list(wanted),
    }
}

/// Lists the sequences of actions along the paths from the first configuration to a final one.
struct Listing<'l, 'a> {
    exploration: &'l Exploration<'a>,
    interpreter: &'l mut Interpreter<'a>,
    /// By configuration, the fewest actions to a final one.
    distances: Vec<usize>,
    listed: Set<Term>,
    report: Report<'l>,
}

impl<'l, 'a> Listing<'l, 'a> {
    fn new(
        exploration: &'l Exploration<'a>,
        interpreter: &'l mut Interpreter<'a>,
        report: Report<'l>,
    ) -> Self {
        let mut sources = vec![Vec::new(); exploration.edges.len()];
        for (from, edges) in exploration.edges.iter().enumerate() {
            edges.iter().for_each(|&(action, to)| sources[to as usize].push((from, action.is_some())));
        }
        let mut distances = vec![NEVER; sources.len()];
        let mut pending: VecDeque<(usize, usize)> =
            exploration.finals.iter().map(|it| (it.0 as usize, 0)).collect();
        while let Some((node, distance)) = pending.pop_front() {
            watch::tick();
            if distances[node] != NEVER {
                continue;
            }
            distances[node] = distance;
            for &(source, is_action) in &sources[node] {
                match is_action {
                    true => pending.push_back((source, distance + 1)),
                    false => pending.push_front((source, distance)),
                }
            }
        }
        Self { exploration, interpreter, distances, listed: Set::default(), report }
    }

    fn list(mut self, wanted: Wanted) -> Result<Ending, Stop> {
        let mut length = self.distances[0];
        if wanted.shortest || !self.is_endless() {
            let longest = if wanted.shortest { length } else { NEVER - 1 };
            return self.list_up_to(longest, usize::MAX).map(|()| Ending::Found);
        }
        while self.listed.len() < SAMPLE {
            self.list_up_to(length, SAMPLE)?;
            length += 1;
        }
        Ok(Ending::Endless)
    }

    /// Whether an action lies on a cycle from which an execution can end.
    fn is_endless(&self) -> bool {
        let edges = self
            .exploration
            .edges
            .iter()
            .zip(0..)
            .flat_map(|(edges, from)| edges.iter().map(move |it| (from, it)));
        let useful = edges.filter(|(_, (_, to))| self.distances[*to as usize] != NEVER);
        let graph =
            DiGraph::<(), bool>::from_edges(useful.map(|(from, &(action, to))| (from, to, action.is_some())));
        let mut components = vec![0; graph.node_count()];
        for (component, nodes) in kosaraju_scc(&graph).into_iter().enumerate() {
            nodes.into_iter().for_each(|node| components[node.index()] = component);
        }
        let component = |node: NodeIndex| components[node.index()];
        graph
            .raw_edges()
            .iter()
            .any(|edge| edge.weight && component(edge.source()) == component(edge.target()))
    }

    /// In the textbook's order, those that have at most so many actions, until `most` are listed in all.
    fn list_up_to(&mut self, longest: usize, most: usize) -> Result<(), Stop> {
        let mut seen = Set::default();
        let mut pending = vec![(0, self.interpreter.start_situation(), 0)];
        while let Some((node, history, length)) = pending.pop().filter(|_| self.listed.len() < most) {
            self.interpreter.budget.spend(50)?;
            watch::require_room_to_grow::<(StateId, Term)>(seen.len(), seen.capacity());
            if self.distances[node as usize].saturating_add(length) > longest || !seen.insert((node, history))
            {
                continue;
            }
            let configuration = self.exploration.configuration(node);
            let situation = if self.interpreter.merges_states { history } else { configuration.situation };
            if self.interpreter.is_final(configuration) && self.listed.insert(situation) {
                (self.report)(situation, self.interpreter.reasoner)?;
            }
            for &(action, next) in self.exploration.edges[node as usize].iter().rev() {
                pending.push(match action {
                    Some(action) => {
                        (next, self.interpreter.reasoner.history_after(action, history), length + 1)
                    }
                    None => (next, history, length),
                });
            }
        }
        Ok(())
    }
}

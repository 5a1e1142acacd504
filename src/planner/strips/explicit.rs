//! A theory's state graph as a task, for a theory that cannot be grounded.

use super::{Strips, always, bytes};
use crate::kb::{Condition, GroundAction, GroundTheory};
use crate::logic::{Term, Terms};
use crate::planner::Graph;
use crate::search::{Lease, Limit};

/// An atom for each node of a complete graph, and an action for each edge. Two nodes may have the same fluents.
pub fn explicit_task(graph: &Graph, terms: &mut Terms, lease: &mut Lease) -> Result<Strips, Limit> {
    let state = |node: usize| {
        let number = terms.integer(node as i64);
        terms.named("state", &[number])
    };
    let mut atoms: Vec<Term> = (0..graph.nodes.len()).map(state).collect();
    let goal = terms.named("goal_holds", &[]);
    let mut actions = Vec::new();
    for (from, node) in graph.nodes.iter().enumerate() {
        for &(term, to) in &node.edges {
            let precondition = Condition::Is(atoms[from], true);
            let mut action =
                GroundAction { term, precondition, additions: Vec::new(), deletions: Vec::new() };
            if from != to {
                action.deletions.push(always(atoms[from]));
                action.additions.push(always(atoms[to]));
            }
            match (node.is_goal, graph.nodes[to].is_goal) {
                (false, true) => action.additions.push(always(goal)),
                (true, false) => action.deletions.push(always(goal)),
                _ => {}
            }
            lease.grow(bytes(&action))?;
            actions.push(action);
        }
    }
    let mut initially = vec![atoms[0]];
    if graph.nodes[0].is_goal {
        initially.push(goal);
    }
    atoms.push(goal);
    let ground = GroundTheory { atoms, initially, actions, goal: Condition::Is(goal, true) };
    Ok(Strips { ground, definitions: Vec::new() })
}

//! The cycles of a directed graph.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// The strongly connected components that contain a cycle.
pub fn cyclic_components<N>(graph: &DiGraph<N, ()>) -> impl Iterator<Item = Vec<NodeIndex>> {
    kosaraju_scc(graph).into_iter().filter(|part| part.len() > 1 || graph.contains_edge(part[0], part[0]))
}

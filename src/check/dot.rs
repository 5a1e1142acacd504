//! The state graph in Graphviz's language.

use crate::hash::Set;
use crate::logic::{Term, Terms};
use crate::planner::Graph;
use crate::text::printable;

/// A state is labelled with its fluents, but for those that hold in all.
pub fn write(graph: &Graph, terms: &Terms) -> String {
    let mut constant = graph.nodes.first().map_or(Vec::new(), |start| start.atoms.clone());
    for node in &graph.nodes {
        constant.retain(|atom| graph.nodes.len() > 1 && node.atoms.binary_search(atom).is_ok());
    }
    let plan = graph.nearest_goal().map_or(Vec::new(), |goal| graph.way_to(goal));
    let froms = [0].into_iter().chain(plan.iter().map(|step| step.1));
    let plan: Set<(usize, (Term, usize))> = froms.zip(plan.iter().copied()).collect();
    let label = |term: Term| {
        printable(&terms.show(term)).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    let mut text = String::from("digraph states {\n  node [shape=box];\n");
    for (index, node) in graph.nodes.iter().enumerate() {
        let varying = node.atoms.iter().filter(|it| constant.binary_search(it).is_err());
        let mut lines: Vec<String> = varying.map(|&it| label(it) + "\\l").collect();
        lines.sort();
        let style = match index {
            0 => ", style=filled",
            _ if index >= graph.explored => ", style=dashed",
            _ => "",
        };
        let ring = if node.is_goal { ", peripheries=2" } else { "" };
        text += &format!("  s{index} [label=\"{}\"{style}{ring}];\n", lines.concat());
        for &edge @ (action, to) in &node.edges {
            let stroke = if plan.contains(&(index, edge)) { ", penwidth=4" } else { "" };
            text += &format!("  s{index} -> s{to} [label=\"{}\"{stroke}];\n", label(action));
        }
    }
    text + "}\n"
}

//! The checks that read the clauses, and need run nothing.

mod actions;
mod conditions;
mod contradictions;
mod effects;
mod frames;
mod goal;
mod map;
mod names;
mod situations;
mod sorts;
mod substitution;
mod targets;
mod unread;

pub use self::goal::too_easy;
pub use self::situations::{no_situation, wrong_start};
use super::draft::Drafts;
use super::grid::MapGrid;
use crate::logic::Functor;
use crate::planner::Graph;
use crate::text::is_misspelling;
use crate::theory::{ActionTheory, Sorts};

/// Runs every such check. They use the graph of states only for examples, and to infer the sorts.
pub fn read(theory: &ActionTheory, graph: &Graph, grid: Option<&MapGrid>, drafts: &mut Drafts) {
    let atoms = graph.nodes.iter().flat_map(|node| &node.atoms).copied();
    let actions = graph.nodes.iter().flat_map(|node| &node.edges).map(|edge| edge.0);
    let sorts = Sorts::infer(theory, atoms, actions);
    unread::check(theory, &sorts, drafts);
    names::check(theory, drafts);
    situations::check(theory, drafts);
    actions::check(theory, drafts);
    conditions::check(theory, drafts);
    effects::check(theory, graph, drafts);
    frames::check(theory, graph, drafts);
    sorts::check(theory, &sorts, drafts);
    map::check(theory, grid, drafts);
    goal::check(theory, drafts);
    if let Some(draft) = grid.filter(|_| drafts.has_error()).and_then(|grid| targets::swapped(theory, grid)) {
        drafts.add(draft);
    }
    drafts.all.sort_by_key(|draft| draft.severity());
}

/// The first of these actions that has the same name, or nearly so.
pub fn lookalike(theory: &ActionTheory, actions: &[Functor], functor: Functor) -> Option<Functor> {
    let name = |functor: Functor| theory.terms.name(functor.0);
    actions.iter().copied().find(|&other| other.0 == functor.0 || is_misspelling(name(other), name(functor)))
}

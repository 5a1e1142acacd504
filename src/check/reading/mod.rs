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
use crate::diagnostic::{Code, Severity};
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

/// Whether some clause has a situation where an object belongs, or the reverse.
pub fn misplaces_a_situation(theory: &ActionTheory) -> bool {
    let mut drafts = Drafts::default();
    situations::check(theory, &mut drafts);
    drafts
        .all
        .iter()
        .any(|draft| draft.code() == Code::MisplacedSituation && draft.severity() == Severity::Error)
}

/// The first of these actions that has the same name, or nearly so.
pub fn lookalike(theory: &ActionTheory, actions: &[Functor], name: &str) -> Option<Functor> {
    let is_alike = |other: &str| other == name || is_misspelling(other, name);
    actions.iter().copied().find(|other| is_alike(theory.terms.name(other.0)))
}

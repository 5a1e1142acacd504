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
mod unread;

pub use self::goal::too_easy;
pub use self::situations::{no_situation, wrong_start};
use self::sorts::Sorts;
use super::draft::Drafts;
use super::grid::MapGrid;
use super::outline::Outline;
use crate::planner::Graph;

/// The graph only tells which values turn up where.
pub fn read(outline: &Outline, graph: &Graph, grid: Option<&MapGrid>, drafts: &mut Drafts) {
    let sorts = Sorts::of(outline, graph);
    unread::check(outline, &sorts, drafts);
    names::check(outline, drafts);
    situations::check(outline, drafts);
    actions::check(outline, drafts);
    conditions::check(outline, drafts);
    effects::check(outline, graph, drafts);
    frames::check(outline, graph, drafts);
    sorts::check(outline, &sorts, drafts);
    map::check(outline, grid, drafts);
    goal::check(outline, drafts);
    drafts.all.sort_by_key(|draft| draft.severity());
}

/// Whether one name is likely a slip for the other.
pub fn is_misspelling(one: &str, other: &str) -> bool {
    let length = one.len().min(other.len());
    let slips = [4, 9].into_iter().filter(|&least| length >= least).count();
    one != other
        && (3..100).contains(&length)
        && one.len().abs_diff(other.len()) <= slips
        && strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase()) <= slips
}

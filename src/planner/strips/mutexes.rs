//! The mutex groups of a task that is to be split into cases.

use std::collections::BTreeMap;

use crate::hash::Set;
use crate::kb::GroundTheory;
use crate::logic::{Term, Terms};
use crate::planner::Graph;
use crate::planner::mutex_groups::MutexGroups;
use crate::search::{Budget, Limit};

/// They are read off the reachable states if those are known, and else proven by induction.
pub fn find(
    ground: &GroundTheory,
    graph: Option<&Graph>,
    terms: &Terms,
    budget: &Budget,
) -> Result<MutexGroups, Limit> {
    let mut groups = MutexGroups::new(candidates(&ground.atoms, terms));
    let Some(graph) = graph else { return groups.proven(ground, budget) };
    let mut seen = Set::default();
    for node in &graph.nodes {
        budget.spend(20 * node.atoms.len())?;
        seen.clear();
        let held = node.atoms.iter().flat_map(|&atom| groups.of(atom));
        let broken: Vec<usize> = held.filter(|&group| !seen.insert(group)).collect();
        for group in broken {
            groups.members[group].clear();
        }
    }
    Ok(groups)
}

/// The sets of atoms that differ in just one run of neighbouring arguments, such as a pair of coordinates.
fn candidates(atoms: &[Term], terms: &Terms) -> Vec<Vec<Term>> {
    const LONGEST_RUN: usize = 4;
    let mut by_pattern: BTreeMap<_, Vec<Term>> = BTreeMap::new();
    for &atom in atoms {
        let arguments = terms.arguments(atom);
        for start in 0..arguments.len() {
            for end in start + 1..=arguments.len().min(start + LONGEST_RUN) {
                let fixed = [&arguments[..start], &arguments[end..]].concat();
                by_pattern.entry((terms.functor(atom), start, fixed)).or_default().push(atom);
            }
        }
    }
    let mut candidates: Vec<Vec<Term>> = by_pattern.into_values().filter(|group| group.len() > 1).collect();
    candidates.sort();
    candidates.dedup();
    candidates
}

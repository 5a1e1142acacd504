//! A grounded theory brought as near to STRIPS as its size allows: no conditional effects, no disjunctions
//! and no negations. The plans stay the same, step for step.
//!
//! Planners that lack those features need this. Others gain too: Fast Downward multiplies negated preconditions
//! out, and turns a negated or disjunctive goal into axioms.

mod cases;
mod explicit;
mod goal;

mod negations;

use self::cases::CaseSplitter;
pub use self::explicit::explicit_task;
use super::Graph;
use super::mutex_groups::{MutexGroups, candidates};
use crate::hash::Set;
use crate::kb::{Condition, GroundAction, GroundEffect, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Lease, Limit};

/// The atoms of a mutex group may differ in so many neighbouring arguments, such as a pair of coordinates.
const LONGEST_RUN: usize = 4;

/// A ground task in or near STRIPS form, which may have atoms that the theory does not have.
pub struct Strips {
    pub ground: GroundTheory,
    /// Each new atom, with the condition that it is equivalent to in every reachable state.
    pub definitions: Vec<(Term, Condition)>,
}

/// `graph` has all the reachable states, if they are known. The memory for the new actions is added to `lease`.
pub fn to_strips(
    ground: GroundTheory,
    graph: Option<&Graph>,
    terms: &mut Terms,
    budget: &Budget,
    lease: &mut Lease,
) -> Result<Strips, Limit> {
    let groups = mutex_groups(&ground, graph, terms, budget)?;
    let mut splitter = CaseSplitter::new(&groups, budget);
    let mut task = Strips { ground, definitions: Vec::new() };
    for action in std::mem::take(&mut task.ground.actions) {
        let variants = splitter.split(&action)?.unwrap_or_else(|| vec![action]);
        lease.grow(variants.iter().map(bytes).sum())?;
        task.ground.actions.extend(variants);
    }
    if task.ground.actions.iter().flat_map(GroundAction::effects).all(|it| it.condition == Condition::TRUE) {
        goal::remove_disjunctions(&mut task, &mut splitter, terms, lease)?;
        negations::remove(&mut task, &groups, terms, budget, lease)?;
    }
    Ok(task)
}

/// They are read off the reachable states if those are known, and else proven by induction.
fn mutex_groups(
    ground: &GroundTheory,
    graph: Option<&Graph>,
    terms: &Terms,
    budget: &Budget,
) -> Result<MutexGroups, Limit> {
    let mut candidates = candidates(&ground.atoms, LONGEST_RUN, terms);
    candidates.sort();
    candidates.dedup();
    let mut groups = MutexGroups::new(candidates);
    let Some(graph) = graph else { return groups.proven(ground, budget) };
    for node in &graph.nodes {
        budget.spend(20 * node.atoms.len())?;
        groups.drop_broken_by(&node.atoms);
    }
    Ok(groups)
}

impl Strips {
    /// Adds an atom, which holds at the start if its definition does. The caller has the actions keep it so.
    fn define(&mut self, atom: Term, definition: Condition, initially: &Set<Term>) {
        self.ground.atoms.push(atom);
        if definition.given(&|atom| Some(initially.contains(&atom))) == Condition::TRUE {
            self.ground.initially.push(atom);
        }
        self.definitions.push((atom, definition));
    }

    /// A name that none of the task's predicates has.
    fn unused_predicate(&self, wanted: &str, terms: &Terms) -> String {
        let taken: Set<&str> =
            self.ground.atoms.iter().filter_map(|&atom| Some(terms.name(terms.functor(atom)?.0))).collect();
        let mut name = wanted.to_owned();
        while taken.contains(name.as_str()) {
            name.push('_');
        }
        name
    }
}

fn always(atom: Term) -> GroundEffect {
    GroundEffect { atom, condition: Condition::TRUE }
}

/// About how much memory an action takes, with the spare room of its lists.
fn bytes(action: &GroundAction) -> usize {
    let literals: usize = action.effects().map(|effect| 1 + effect.condition.size()).sum();
    2 * (size_of::<GroundAction>() + size_of::<GroundEffect>() * (literals + action.precondition.size()))
}

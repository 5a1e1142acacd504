//! Replaces the negated atoms in preconditions and the goal by atoms which say that none of a set holds.
//!
//! Negated atoms of one mutex group share a set: "no crate is on this cell", or "this crate is on no cell but a
//! target". Any other atom is a set of its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Strips, always};
use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundAction, GroundEffect};
use crate::logic::{Term, Terms};
use crate::planner::mutex_groups::MutexGroups;
use crate::search::{Budget, Lease, Limit};

const WORK_PER_LITERAL: usize = 30;

/// The task's effects must be unconditional.
pub fn remove(
    task: &mut Strips,
    groups: &MutexGroups,
    terms: &mut Terms,
    budget: &Budget,
    lease: &mut Lease,
) -> Result<(), Limit> {
    let mut sets = Sets {
        groups,
        untracked: untracked_groups(task, groups, budget)?,
        predicate: task.unused_predicate("no", terms),
        atoms: BTreeMap::new(),
        uses_of_pattern: Map::default(),
    };
    task.ground.goal = sets.without_negations(&task.ground.goal, terms);
    let mut preconditions = Vec::new();
    for action in &task.ground.actions {
        budget.spend(WORK_PER_LITERAL * action.precondition.size())?;
        preconditions.push(sets.without_negations(&action.precondition, terms));
    }
    let initially: Set<Term> = task.ground.initially.iter().copied().collect();
    let mut sets_with: Map<Term, Vec<Term>> = Map::default();
    for (members, atom) in sets.atoms {
        for &member in &members {
            sets_with.entry(member).or_default().push(atom);
        }
        let none = Condition::all(members.iter().map(|&member| Condition::Is(member, false)));
        task.define(atom, none, &initially);
    }
    for (action, precondition) in task.ground.actions.iter_mut().zip(preconditions) {
        let added = maintain(action, &sets_with, groups);
        budget.spend(WORK_PER_LITERAL * (added + action.precondition.size()))?;
        lease.grow(2 * added * size_of::<GroundEffect>())?;
        action.precondition = precondition;
    }
    Ok(())
}

/// Adds the effects on the sets' atoms, and gives their number.
///
/// A deleted atom is alone in its set, or else the precondition says whether it holds. If it does, it is the
/// only one of the set that does.
fn maintain(action: &mut GroundAction, sets_with: &Map<Term, Vec<Term>>, groups: &MutexGroups) -> usize {
    let known = groups.knowing([&action.precondition]);
    let sets_of = |effect: &GroundEffect| sets_with.get(&effect.atom).into_iter().flatten().copied();
    let filled: BTreeSet<Term> = action.additions.iter().flat_map(sets_of).collect();
    let deletions = action.deletions.iter().filter(|effect| known.value(effect.atom) != Some(false));
    let emptied: BTreeSet<Term> = deletions.flat_map(sets_of).filter(|set| !filled.contains(set)).collect();
    action.deletions.extend(filled.iter().copied().map(always));
    action.additions.extend(emptied.iter().copied().map(always));
    filled.len() + emptied.len()
}

/// The groups from which some action deletes an atom without knowing whether it holds.
fn untracked_groups(task: &Strips, groups: &MutexGroups, budget: &Budget) -> Result<Set<usize>, Limit> {
    let mut untracked = Set::default();
    for action in &task.ground.actions {
        budget.spend(WORK_PER_LITERAL * action.precondition.size())?;
        let known = groups.knowing([&action.precondition]);
        for deletion in action.deletions.iter().filter(|effect| known.value(effect.atom).is_none()) {
            untracked.extend(groups.of(deletion.atom));
        }
    }
    Ok(untracked)
}

/// The sets that have been needed so far.
struct Sets<'a> {
    groups: &'a MutexGroups,
    untracked: Set<usize>,
    predicate: String,
    /// By the sorted members of a set, the atom which says that none of them holds.
    atoms: BTreeMap<Vec<Term>, Term>,
    uses_of_pattern: Map<Term, i64>,
}

impl Sets<'_> {
    fn without_negations(&mut self, condition: &Condition, terms: &mut Terms) -> Condition {
        let mut conjuncts = condition.conjuncts().to_vec();
        conjuncts.retain(|part| !matches!(part, Condition::Is(_, false)));
        for members in self.cover(condition) {
            conjuncts.push(Condition::Is(self.atom_for(members, terms), true));
        }
        Condition::all(conjuncts)
    }

    /// Sets that cover a condition's negated atoms. The groups with the most of them go first.
    ///
    /// A group of which the condition lets no atom hold is taken whole, so that more conditions share its set.
    fn cover(&self, condition: &Condition) -> Vec<Vec<Term>> {
        let mut negated: BTreeSet<Term> =
            condition.literals().filter(|&(_, value)| !value).map(|(atom, _)| atom).collect();
        let mut by_group: BTreeMap<usize, Vec<Term>> = BTreeMap::new();
        for &atom in &negated {
            for group in self.groups.of(atom).filter(|group| !self.untracked.contains(group)) {
                by_group.entry(group).or_default().push(atom);
            }
        }
        let known = self.groups.knowing([condition]);
        let is_empty =
            |group: usize| self.groups.members[group].iter().all(|&atom| known.value(atom) == Some(false));
        let mut candidates: Vec<(usize, Vec<Term>)> = by_group.into_iter().collect();
        candidates.sort_by_cached_key(|(group, atoms)| Reverse((atoms.len(), is_empty(*group))));
        let mut sets = Vec::new();
        for (group, mut atoms) in candidates {
            atoms.retain(|atom| negated.remove(atom));
            if !atoms.is_empty() {
                sets.push(if is_empty(group) { self.groups.members[group].clone() } else { atoms });
            }
        }
        sets.extend(negated.into_iter().map(|atom| vec![atom]));
        sets
    }

    fn atom_for(&mut self, mut members: Vec<Term>, terms: &mut Terms) -> Term {
        members.sort_unstable();
        if let Some(&atom) = self.atoms.get(&members) {
            return atom;
        }
        let mut label = pattern(&members, terms);
        let uses = self.uses_of_pattern.entry(label).or_default();
        *uses += 1;
        if *uses > 1 {
            let number = terms.integer(*uses);
            label = terms.list(&[label, number]);
        }
        let atom = terms.named(&self.predicate, &[label]);
        self.atoms.insert(members, atom);
        atom
    }
}

/// What a set's atoms have in common, with `x` for an argument in which they differ.
fn pattern(members: &[Term], terms: &mut Terms) -> Term {
    let differing = terms.named("x", &[]);
    let Some((name, first)) = terms.parts(members[0]) else { return members[0] };
    let mut arguments = first.to_vec();
    for (place, argument) in arguments.iter_mut().enumerate() {
        if members.iter().any(|&member| terms.arguments(member)[place] != *argument) {
            *argument = differing;
        }
    }
    terms.compound(name, &arguments)
}

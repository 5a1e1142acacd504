//! Groups of atoms of which at most one ever holds, such as the places of one crate.
//!
//! Every set of atoms that differ in just one argument is a candidate. All the candidates that are true
//! at the start are assumed, and any that some action could then break is dropped, until none is.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::hash::Map;
use crate::kb::{Condition, GroundAction, GroundEffect, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Limit};

/// Groups of atoms of which at most one holds in any reachable state.
pub struct MutexGroups {
    /// A dropped group is empty.
    pub members: Vec<Vec<Term>>,
    by_atom: Map<Term, SmallVec<[usize; 2]>>,
}

/// The atoms that are certainly true or false, given some conditions and the mutex groups.
pub struct KnownLiterals<'g> {
    groups: &'g MutexGroups,
    values: Map<Term, bool>,
    /// By group, its atom that holds.
    holders: Map<usize, Term>,
    pub is_contradictory: bool,
}

impl MutexGroups {
    pub fn find(ground: &GroundTheory, terms: &Terms, budget: &Budget) -> Result<Self, Limit> {
        Self::new(candidates(&ground.atoms, 1, terms)).proven(ground, budget)
    }

    /// Takes these groups on trust.
    pub fn new(members: Vec<Vec<Term>>) -> Self {
        let mut groups = Self { members, by_atom: Map::default() };
        for (index, group) in groups.members.iter().enumerate() {
            group.iter().for_each(|&atom| groups.by_atom.entry(atom).or_default().push(index));
        }
        groups
    }

    /// Drops the groups that induction over the actions does not prove.
    pub fn proven(mut self, ground: &GroundTheory, budget: &Budget) -> Result<Self, Limit> {
        self.drop_broken_by(&ground.initially);
        loop {
            let mut broken = Vec::new();
            for action @ GroundAction { additions, deletions, .. } in &ground.actions {
                budget.spend(50 * additions.len() * (additions.len() + deletions.len()))?;
                for addition in additions {
                    broken.extend(self.of(addition.atom).filter(|&it| !self.survives(it, action, addition)));
                }
            }
            if broken.is_empty() {
                return Ok(self);
            }
            broken.into_iter().for_each(|group| self.members[group].clear());
        }
    }

    /// Drops the groups of which two atoms hold in this state.
    pub fn drop_broken_by(&mut self, state: &[Term]) {
        let mut held: Vec<usize> = state.iter().flat_map(|&atom| self.of(atom)).collect();
        held.sort_unstable();
        for pair in held.windows(2).filter(|pair| pair[0] == pair[1]) {
            self.members[pair[0]].clear();
        }
    }

    pub fn of(&self, atom: Term) -> impl Iterator<Item = usize> {
        let groups = self.by_atom.get(&atom).into_iter().flatten().copied();
        groups.filter(|&group| !self.members[group].is_empty())
    }

    pub fn knowing<'c>(&self, conditions: impl IntoIterator<Item = &'c Condition>) -> KnownLiterals<'_> {
        let values = Map::default();
        let holders = Map::default();
        let mut known = KnownLiterals { groups: self, values, holders, is_contradictory: false };
        for (atom, value) in conditions.into_iter().flat_map(Condition::literals) {
            known.is_contradictory |= known.value(atom) == Some(!value);
            known.values.insert(atom, value);
            known.holders.extend(self.of(atom).filter(|_| value).map(|group| (group, atom)));
        }
        known
    }

    /// Whether, when this addition fires, no other atom of the group is added or stays.
    fn survives(&self, group: usize, action: &GroundAction, addition: &GroundEffect) -> bool {
        let known = self.knowing([&action.precondition, &addition.condition]);
        let is_rival = |atom: Term| atom != addition.atom && self.of(atom).any(|other| other == group);
        let is_deleted = |atom: Term| {
            action.deletions.iter().any(|deletion| deletion.atom == atom && known.proves(&deletion.condition))
        };
        let is_gone =
            |&atom: &Term| atom == addition.atom || known.value(atom) == Some(false) || is_deleted(atom);
        let rivals = known.holders.get(&group).map_or(&self.members[group][..], std::slice::from_ref);
        let is_harmless = |other: &GroundEffect| !is_rival(other.atom) || known.refutes(&other.condition);
        known.is_contradictory || action.additions.iter().all(is_harmless) && rivals.iter().all(is_gone)
    }
}

/// The sets of atoms that differ in just one run of neighbouring arguments, which is no longer than `longest_run`.
pub fn candidates(atoms: &[Term], longest_run: usize, terms: &Terms) -> Vec<Vec<Term>> {
    let mut by_pattern: BTreeMap<_, Vec<Term>> = BTreeMap::new();
    for &atom in atoms {
        let arguments = terms.arguments(atom);
        for start in 0..arguments.len() {
            for end in start + 1..=arguments.len().min(start + longest_run) {
                let fixed = [&arguments[..start], &arguments[end..]].concat();
                by_pattern.entry((terms.functor(atom), start, fixed)).or_default().push(atom);
            }
        }
    }
    by_pattern.into_values().filter(|group| group.len() > 1).collect()
}

impl KnownLiterals<'_> {
    pub fn holder(&self, group: usize) -> Option<Term> {
        self.holders.get(&group).copied()
    }

    pub fn proves(&self, condition: &Condition) -> bool {
        condition.given(&|atom| self.value(atom)) == Condition::TRUE
    }

    pub fn refutes(&self, condition: &Condition) -> bool {
        condition.given(&|atom| self.value(atom)) == Condition::FALSE
    }

    pub fn value(&self, atom: Term) -> Option<bool> {
        let has_rival = || self.groups.of(atom).any(|group| self.holders.contains_key(&group));
        self.values.get(&atom).copied().or_else(|| has_rival().then_some(false))
    }
}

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
        let mut candidates: BTreeMap<_, Vec<Term>> = BTreeMap::new();
        for &atom in &ground.atoms {
            let arguments = terms.arguments(atom);
            for free in 0..arguments.len() {
                let others = [&arguments[..free], &arguments[free + 1..]].concat();
                candidates.entry((terms.functor(atom), free, others)).or_default().push(atom);
            }
        }
        Self::new(candidates.into_values().filter(|group| group.len() > 1).collect()).proven(ground, budget)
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
    pub fn proven(self, ground: &GroundTheory, budget: &Budget) -> Result<Self, Limit> {
        let mut groups = self;
        let mut at_start: Vec<usize> = ground.initially.iter().flat_map(|&atom| groups.of(atom)).collect();
        at_start.sort_unstable();
        at_start
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .for_each(|pair| groups.members[pair[0]].clear());
        loop {
            let mut broken = Vec::new();
            for action in &ground.actions {
                budget
                    .spend(50 * action.additions.len() * (action.additions.len() + action.deletions.len()))?;
                for addition in &action.additions {
                    broken.extend(
                        groups.of(addition.atom).filter(|&group| !groups.survives(group, action, addition)),
                    );
                }
            }
            if broken.is_empty() {
                return Ok(groups);
            }
            broken.into_iter().for_each(|group| groups.members[group].clear());
        }
    }

    pub fn of(&self, atom: Term) -> impl Iterator<Item = usize> {
        self.by_atom
            .get(&atom)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&group| !self.members[group].is_empty())
    }

    pub fn knowing<'c>(&self, conditions: impl IntoIterator<Item = &'c Condition>) -> KnownLiterals<'_> {
        let mut known = KnownLiterals {
            groups: self,
            values: Map::default(),
            holders: Map::default(),
            is_contradictory: false,
        };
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
        known.is_contradictory
            || action.additions.iter().all(|other| !is_rival(other.atom) || known.refutes(&other.condition))
                && known
                    .holder(group)
                    .map_or_else(|| self.members[group].iter().all(is_gone), |atom| is_gone(&atom))
    }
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

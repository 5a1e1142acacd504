//! Splits an action into variants that have only literals as preconditions, and no conditional effects.
//!
//! The variants are the leaves of a decision tree, so in a reachable state at most one of them is possible.
//! An atom that holds decides the rest of its mutex groups, which keeps the tree small.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::always;
use crate::kb::{Condition, GroundAction, GroundEffect};
use crate::logic::Term;
use crate::planner::mutex_groups::{KnownLiterals, MutexGroups};
use crate::search::{Budget, Limit};

/// An action may have this many variants, and one more for each literal in it.
const SPARE_VARIANTS: usize = 256;
/// How many literals may be visited for one action. Each action that cannot be split halves it, down to the least.
const MOST_VISITS: usize = 5_000_000;
const LEAST_VISITS: usize = 20_000;
const WORK_PER_VISIT: usize = 30;

/// Splits the actions of one task.
pub struct CaseSplitter<'a> {
    groups: &'a MutexGroups,
    pub budget: &'a Budget<'a>,
    most_visits: usize,
}

/// A node of the decision tree.
#[derive(Clone)]
struct Case {
    /// The action's own, with the decisions so far.
    precondition: Condition,
    /// Each atom that may change, with the condition under which it holds afterwards.
    changes: Vec<(Term, Condition)>,
}

impl<'a> CaseSplitter<'a> {
    pub fn new(groups: &'a MutexGroups, budget: &'a Budget) -> Self {
        Self { groups, budget, most_visits: MOST_VISITS }
    }

    /// None if there would be too many variants.
    pub fn split(&mut self, action: &GroundAction) -> Result<Option<Vec<GroundAction>>, Limit> {
        let root = Case::of(action);
        let most_variants = SPARE_VARIANTS + root.size();
        let mut pending = vec![root];
        let mut variants = Vec::new();
        let mut visits = 0;
        while let Some(case) = pending.pop() {
            if variants.len() >= most_variants || visits > self.most_visits {
                self.most_visits = LEAST_VISITS.max(self.most_visits / 2);
                return Ok(None);
            }
            let size = case.size();
            visits += size;
            self.budget.spend(WORK_PER_VISIT * size)?;
            let Some(case) = case.simplified(self.groups) else { continue };
            match case.undecided_atom() {
                Some(atom) => pending.extend([false, true].map(|value| case.assuming(atom, value))),
                None => variants.push(case.into_action(action.term)),
            }
        }
        Ok(Some(variants))
    }
}

impl Case {
    fn of(action: &GroundAction) -> Self {
        let mut by_atom: BTreeMap<Term, (Vec<Condition>, Vec<Condition>)> = BTreeMap::new();
        for GroundEffect { atom, condition } in &action.additions {
            by_atom.entry(*atom).or_default().0.push(condition.clone());
        }
        for GroundEffect { atom, condition } in &action.deletions {
            by_atom.entry(*atom).or_default().1.push(condition.clone());
        }
        let change = |(atom, (mut added, deleted)): (Term, (Vec<Condition>, Vec<Condition>))| {
            added.push(Condition::all([Condition::Is(atom, true), Condition::any(deleted).negated()]));
            (atom, Condition::any(added))
        };
        Self { precondition: action.precondition.clone(), changes: by_atom.into_iter().map(change).collect() }
    }

    fn size(&self) -> usize {
        self.precondition.size() + self.changes.iter().map(|(_, after)| 1 + after.size()).sum::<usize>()
    }

    fn assuming(&self, atom: Term, value: bool) -> Self {
        let precondition = Condition::all([self.precondition.clone(), Condition::Is(atom, value)]);
        Self { precondition, changes: self.changes.clone() }
    }

    /// Without what the precondition's literals decide. None if no reachable state is in this case.
    fn simplified(mut self, groups: &MutexGroups) -> Option<Self> {
        loop {
            let known = groups.knowing([&self.precondition]);
            if known.is_contradictory || self.precondition == Condition::FALSE {
                return None;
            }
            let parts = self.precondition.conjuncts().iter();
            let simpler = Condition::all(parts.map(|part| simplified_conjunct(part, groups, &known)));
            if simpler != self.precondition {
                self.precondition = simpler;
                continue;
            }
            self.changes.retain_mut(|(atom, after)| {
                *after = after.given(&|atom| known.value(atom));
                *after != Condition::Is(*atom, true).given(&|atom| known.value(atom))
            });
            return Some(self);
        }
    }

    /// The atom to branch on: the commonest in the precondition's disjunctions, or else in the effects' conditions.
    fn undecided_atom(&self) -> Option<Term> {
        // By atom: how often it is required to hold, and how often it occurs otherwise.
        let mut counts: BTreeMap<Term, [usize; 2]> = BTreeMap::new();
        for part in self.precondition.conjuncts().iter().filter(|part| matches!(part, Condition::Any(_))) {
            part.each_literal(&mut |atom, value| counts.entry(atom).or_default()[usize::from(!value)] += 1);
        }
        if counts.is_empty() {
            for (changed, after) in &self.changes {
                // An atom's own value seldom matters once the conditions of its effects are decided.
                after.each_literal(&mut |atom, _| {
                    counts.entry(atom).or_default()[usize::from(atom == *changed)] += 1
                });
            }
        }
        counts.into_iter().max_by_key(|&(atom, count)| (count, Reverse(atom))).map(|(atom, _)| atom)
    }

    fn into_action(self, term: Term) -> GroundAction {
        let with_outcome = |outcome: Condition| {
            let changes = self.changes.iter().filter(|(_, after)| *after == outcome);
            changes.map(|&(atom, _)| always(atom)).collect()
        };
        GroundAction {
            term,
            additions: with_outcome(Condition::TRUE),
            deletions: with_outcome(Condition::FALSE),
            precondition: self.precondition,
        }
    }
}

/// A literal is itself a source of what is known, so it goes only if another atom of its group holds.
fn simplified_conjunct(part: &Condition, groups: &MutexGroups, known: &KnownLiterals) -> Condition {
    match *part {
        Condition::Is(atom, false) if groups.of(atom).any(|group| known.holder(group).is_some()) => {
            Condition::TRUE
        }
        Condition::Is(..) => part.clone(),
        _ => part.given(&|atom| known.value(atom)),
    }
}

//! A lower bound on a plan's cost, and dead ends, read off the ground actions.
//!
//! Each group of exclusive atoms is a variable, whose value is the atom that holds or else none. Looking at
//! one variable alone gives the least cost of bringing it to a value which the goal allows; if there is
//! no way, the state is a dead end. The distances of variables that no action changes together add up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::each_set;
use super::mutex_groups::MutexGroups;
use crate::hash::{Map, Set};
use crate::kb::{Condition, GroundEffect, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Limit};

/// The distance of a dead end. It is so large that no sum of real distances comes near it.
const NEVER: i64 = 1 << 40;
/// Distances stop growing here, to keep that so.
const FARTHEST: i64 = 1 << 20;
const MOST_GOAL_WORK: usize = 1_000_000;

/// An admissible heuristic: the sum of the goal distances in projections of the task onto single mutex groups.
pub struct ProjectionHeuristic {
    /// The sum for a state without atoms, and what each atom adds to it.
    base: i64,
    by_atom: Vec<i64>,
}

/// An atom of a group, or none of them.
type Value = Option<Term>;

/// How actions can change a group's value.
#[derive(Default)]
struct Transitions {
    /// By value, those that lead to it, each at a cost.
    sources: Map<Value, Vec<(Value, i64)>>,
    /// Values that any other leads to, each at its least cost.
    from_anywhere: Map<Value, i64>,
    /// The other groups that one action may change along with it.
    changed_together: Set<usize>,
}

impl ProjectionHeuristic {
    /// `costs` are by action.
    pub fn new(ground: &GroundTheory, costs: &[u32], terms: &Terms, budget: &Budget) -> Result<Self, Limit> {
        let mut base = if ground.goal == Condition::FALSE { NEVER } else { 0 };
        let mut weights = Map::default();
        let groups = MutexGroups::find(ground, terms, budget)?;
        let transitions = survey(ground, costs, &groups, budget)?;
        let initially: Set<Term> = ground.initially.iter().copied().collect();
        let mut variables = Vec::new();
        let goal_size = ground.goal.size();
        for (group, atoms) in groups.members.iter().enumerate().filter(|(_, atoms)| !atoms.is_empty()) {
            budget.spend(20 * (atoms.len() + goal_size))?;
            let distances = distances(atoms, allowed(&ground.goal, atoms, budget)?, &transitions[group]);
            let at_start =
                distances.get(&atoms.iter().copied().find(|atom| initially.contains(atom))).copied();
            let farthest = distances.values().copied().max();
            variables.push((Reverse((at_start, farthest)), group, distances));
        }
        variables.sort_by_key(|variable| (variable.0, variable.1));
        let mut counted = Set::default();
        for (_, group, distances) in variables {
            let adds_up = transitions[group].changed_together.is_disjoint(&counted)
                && distances.values().any(|&distance| distance > 0);
            if adds_up {
                counted.insert(group);
            }
            let weight =
                |value: Value| distances.get(&value).map_or(NEVER, |&it| if adds_up { it } else { 0 });
            base += weight(None);
            for &atom in &groups.members[group] {
                *weights.entry(atom).or_insert(0) += weight(Some(atom)) - weight(None);
            }
        }
        let by_atom = ground.atoms.iter().map(|atom| weights.get(atom).copied().unwrap_or(0)).collect();
        Ok(Self { base, by_atom })
    }

    pub fn estimate(&self, state: &[u32]) -> Option<u32> {
        let mut sum = self.base;
        each_set(state.iter().copied(), |atom| sum += self.by_atom[atom]);
        (sum < NEVER).then(|| sum.min(i32::MAX.into()) as u32)
    }
}

/// The transitions of each group.
fn survey(
    ground: &GroundTheory,
    costs: &[u32],
    groups: &MutexGroups,
    budget: &Budget,
) -> Result<Vec<Transitions>, Limit> {
    let mut transitions: Vec<Transitions> = groups.members.iter().map(|_| Transitions::default()).collect();

    for (action, &cost) in ground.actions.iter().zip(costs) {
        let cost = i64::from(cost);
        // Each effect with all that must hold for it to change anything, and whether it adds.
        let mut effects =
            Vec::from_iter(action.additions.iter().map(|it| (it.atom, it.condition.clone(), true)));
        for GroundEffect { atom, condition } in &action.deletions {
            effects.push((*atom, Condition::all([condition.clone(), Condition::Is(*atom, true)]), false));
        }
        budget.spend(50 * effects.len() * effects.len())?;
        for (atom, condition, is_addition) in &effects {
            let known = groups.knowing([&action.precondition, condition]);
            if known.is_contradictory {
                continue;
            }
            let possible = effects.iter().filter(|other| !known.refutes(&other.1));
            let along: Vec<usize> = possible.flat_map(|other| groups.of(other.0)).collect();
            for group in groups.of(*atom) {
                let Transitions { sources, from_anywhere, changed_together } = &mut transitions[group];
                changed_together.extend(along.iter().filter(|&&other| other != group));
                let replaces = |addition: &GroundEffect| {
                    groups.of(addition.atom).any(|other| other == group) && known.proves(&addition.condition)
                };

                match (is_addition, known.holder(group)) {
                    (true, None) => {
                        let least = from_anywhere.entry(Some(*atom)).or_insert(cost);
                        *least = cost.min(*least);
                    }
                    (true, from) => sources.entry(Some(*atom)).or_default().push((from, cost)),
                    (false, _) if action.additions.iter().any(replaces) => {}
                    (false, _) => sources.entry(None).or_default().push((Some(*atom), cost)),
                }
            }
        }
    }
    Ok(transitions)
}

/// The values of a group with which no conjunct of the goal is false outright.
fn allowed(goal: &Condition, atoms: &[Term], budget: &Budget) -> Result<Vec<Value>, Limit> {
    let members: Set<Term> = atoms.iter().copied().collect();
    let with_value = |part: &Condition, value: Value| {
        part.given(&|atom| members.contains(&atom).then_some(value == Some(atom)))
    };
    // To leave a conjunct out only weakens the bound.
    let affordable = goal.conjuncts().iter().filter(|part| part.size() * atoms.len() <= MOST_GOAL_WORK);
    let relevant: Vec<&Condition> = affordable.filter(|&part| with_value(part, None) != *part).collect();
    budget.spend(10 * atoms.len() * relevant.iter().map(|part| part.size()).sum::<usize>())?;
    let values = atoms.iter().copied().map(Some).chain([None]);
    let is_allowed = |&value: &Value| relevant.iter().all(|part| with_value(part, value) != Condition::FALSE);
    Ok(values.filter(is_allowed).collect())
}

/// By value, the least cost of reaching one of `goals`. A value that reaches none is left out.
fn distances(atoms: &[Term], goals: Vec<Value>, transitions: &Transitions) -> Map<Value, i64> {
    let mut distances = Map::default();
    let mut queue: BinaryHeap<Reverse<(i64, Value)>> =
        goals.into_iter().map(|value| Reverse((0, value))).collect();
    let mut from_anywhere = NEVER;
    while let Some(Reverse((distance, value))) = queue.pop() {
        if distances.contains_key(&value) {
            continue;
        }
        distances.insert(value, distance.min(FARTHEST));
        let sources = transitions.sources.get(&value).into_iter().flatten();
        queue.extend(sources.map(|&(source, cost)| Reverse((distance + cost, source))));
        if let Some(&cost) =
            transitions.from_anywhere.get(&value).filter(|&&it| distance + it < from_anywhere)
        {
            from_anywhere = distance + cost;
            let values = atoms.iter().copied().map(Some).chain([None]);
            queue.extend(values.map(|source| Reverse((from_anywhere, source))));
        }
    }
    distances
}

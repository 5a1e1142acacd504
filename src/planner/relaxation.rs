//! The delete relaxation of a grounded theory, in which whatever has once been true stays true.
//!
//! A *fact* is an atom, the negation of one, or a disjunction. An *operator* makes some facts true where others are.
//! An action has an operator for each distinct condition of its effects, and a disjunction one for each alternative.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::bits::{Bit, Numbering, each_set};
use crate::hash::Map;
use crate::kb::{Condition, GroundTheory};
use crate::search::{Budget, Lease, Limit};

/// The cost of a fact that cannot be made true.
pub const UNREACHED: u32 = u32::MAX;
/// Costs stop growing here, so that a sum of two fits in a word.
pub const HIGHEST_COST: u32 = u32::MAX / 2;
/// For an entry of a list: in both directions, and while the lists are built.
const BYTES_PER_ENTRY: usize = 40;
/// Costs below this have a bucket each in a [`FactQueue`].
const BUCKETS: usize = 512;

/// A grounded theory's facts and operators, both numbered from 0. The first facts are its atoms.
pub struct RelaxedTask<'a> {
    pub goal: u32,
    /// It holds in every state, and is the precondition of the operators that have no other.
    truth: u32,
    /// The atoms that some condition denies, each with the fact for that.
    negations: Vec<(Bit, u32)>,
    /// By operator. One that belongs to no action has the number after the last action's.
    pub actions: Vec<u32>,
    pub preconditions: Lists,
    pub effects: Lists,
    /// By fact, the operators that need it and those that make it true.
    pub consumers: Lists,
    pub achievers: Lists,
    /// By action.
    pub operators: Lists,
    _lease: Lease<'a>,
}

/// Many short lists of numbers, end to end.
pub struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    fn push(&mut self, list: &[u32]) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[u32] {
        &self.items[self.starts[index as usize] as usize..self.starts[index as usize + 1] as usize]
    }

    /// For each number below `count`, the lists that have it.
    fn inverted(&self, count: usize) -> Self {
        let mut owners = vec![Vec::new(); count];
        for index in 0..self.count() as u32 {
            self.get(index).iter().for_each(|&item| owners[item as usize].push(index));
        }
        let mut inverted = Self::new();
        owners.iter().for_each(|list| inverted.push(list));
        inverted
    }
}

impl<'a> RelaxedTask<'a> {
    pub fn new(ground: &GroundTheory, budget: &'a Budget) -> Result<Self, Limit> {
        let truth = ground.atoms.len() as u32;
        let goal = truth + 1;
        let mut builder = Builder {
            numbers: ground.atoms.iter().copied().zip(0..).collect(),
            negations: Map::default(),
            facts: goal + 1,
            truth,
            no_action: ground.actions.len() as u32,
            actions: Lists::new(),
            preconditions: Lists::new(),
            effects: Lists::new(),
            lease: budget.lease(),
        };
        let goal_facts = builder.facts_of(&ground.goal)?;
        builder.add_operator(builder.no_action, goal_facts, vec![goal])?;
        // All the negations must be known before the deletions that make them true.
        for action in &ground.actions {
            for condition in action.effects().map(|effect| &effect.condition).chain([&action.precondition]) {
                condition
                    .each_literal(&mut |atom, value| _ = builder.fact_for(builder.numbers[&atom], value));
            }
        }
        for (action, number) in ground.actions.iter().zip(0..) {
            let mut by_condition = BTreeMap::<&Condition, Vec<u32>>::new();
            for (effects, value) in [(&action.additions, true), (&action.deletions, false)] {
                for effect in effects {
                    let atom = builder.numbers[&effect.atom];
                    let fact = if value { Some(atom as u32) } else { builder.negations.get(&atom).copied() };
                    by_condition.entry(&effect.condition).or_default().extend(fact);
                }
            }
            let needed = builder.facts_of(&action.precondition)?;
            for (condition, effects) in by_condition.into_iter().filter(|(_, effects)| !effects.is_empty()) {
                budget.spend(50 * (needed.len() + effects.len()))?;
                let preconditions = [needed.clone(), builder.facts_of(condition)?].concat();
                builder.add_operator(number, preconditions, effects)?;
            }
        }
        let Builder { negations, facts, no_action, actions, preconditions, effects, lease, .. } = builder;
        Ok(Self {
            goal,
            truth,
            negations: negations.into_iter().map(|(atom, fact)| (Bit::of(atom), fact)).collect(),
            consumers: preconditions.inverted(facts as usize),
            achievers: effects.inverted(facts as usize),
            operators: actions.inverted(no_action as usize + 1),
            actions: actions.items,
            preconditions,
            effects,
            _lease: lease,
        })
    }

    /// Visits the facts that hold in a state.
    pub fn each_fact(&self, state: &[u32], mut visit: impl FnMut(u32)) {
        visit(self.truth);
        each_set(state.iter().copied(), |atom| visit(atom as u32));
        let denied = self.negations.iter().filter(|(bit, _)| state[bit.word] & bit.mask == 0);
        denied.for_each(|&(_, fact)| visit(fact));
    }

    /// The work of looking at every operator once.
    pub fn size(&self) -> usize {
        self.preconditions.items.len() + self.effects.items.len() + 4 * self.consumers.count()
    }
}

struct Builder<'a> {
    numbers: Numbering,
    /// By the number of an atom.
    negations: Map<usize, u32>,
    facts: u32,
    truth: u32,
    no_action: u32,
    actions: Lists,
    preconditions: Lists,
    effects: Lists,
    lease: Lease<'a>,
}

impl Builder<'_> {
    fn fact_for(&mut self, atom: usize, value: bool) -> u32 {
        if value {
            return atom as u32;
        }
        *self.negations.entry(atom).or_insert_with(|| {
            self.facts += 1;
            self.facts - 1
        })
    }

    /// A fact for each conjunct.
    fn facts_of(&mut self, condition: &Condition) -> Result<Vec<u32>, Limit> {
        match condition {
            Condition::Is(atom, value) => Ok(vec![self.fact_for(self.numbers[atom], *value)]),
            Condition::All(parts) => {
                Ok(parts.iter().map(|part| self.facts_of(part)).collect::<Result<Vec<_>, _>>()?.concat())
            }
            Condition::Any(alternatives) => {
                let fact = self.facts;
                self.facts += 1;
                for alternative in alternatives {
                    let preconditions = self.facts_of(alternative)?;
                    self.add_operator(self.no_action, preconditions, vec![fact])?;
                }
                Ok(vec![fact])
            }
        }
    }

    fn add_operator(
        &mut self,
        action: u32,
        mut preconditions: Vec<u32>,
        effects: Vec<u32>,
    ) -> Result<(), Limit> {
        preconditions.sort_unstable();
        preconditions.dedup();
        if preconditions.is_empty() {
            preconditions.push(self.truth);
        }
        self.lease.grow(BYTES_PER_ENTRY * (1 + preconditions.len() + effects.len()))?;
        self.actions.push(&[action]);
        self.preconditions.push(&preconditions);
        self.effects.push(&effects);
        Ok(())
    }
}

/// The cost of each fact so far, and the facts whose consumers have not yet been told theirs.
pub struct FactQueue {
    pub costs: Vec<u32>,
    buckets: Vec<Vec<u32>>,
    /// No bucket before the first of these has a fact, and none from the second on.
    lowest: usize,
    end: usize,
    dearer: BinaryHeap<Reverse<(u32, u32)>>,
}

impl FactQueue {
    pub fn new(task: &RelaxedTask) -> Self {
        let costs = vec![UNREACHED; task.consumers.count()];
        Self { costs, buckets: vec![Vec::new(); BUCKETS], lowest: 0, end: 0, dearer: BinaryHeap::new() }
    }

    /// Starts again from the facts of a state, which cost nothing.
    pub fn restart(&mut self, task: &RelaxedTask, state: &[u32]) {
        self.costs.fill(UNREACHED);
        self.buckets[..self.end].iter_mut().for_each(Vec::clear);
        self.dearer.clear();
        task.each_fact(state, |fact| _ = self.offer(fact, 0));
    }

    /// Returns whether the fact is now cheaper than it was.
    #[inline]
    pub fn offer(&mut self, fact: u32, cost: u32) -> bool {
        if cost >= self.costs[fact as usize] {
            return false;
        }
        self.costs[fact as usize] = cost;
        match self.buckets.get_mut(cost as usize) {
            Some(bucket) => {
                bucket.push(fact);
                self.lowest = self.lowest.min(cost as usize);
                self.end = self.end.max(cost as usize + 1);
            }
            None => self.dearer.push(Reverse((cost, fact))),
        }
        true
    }

    /// The cheapest fact that waits, with its cost.
    #[inline]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        while self.lowest < self.end {
            match self.buckets[self.lowest].pop() {
                Some(fact) if self.costs[fact as usize] == self.lowest as u32 => {
                    return Some((fact, self.lowest as u32));
                }
                Some(_) => {}
                None => self.lowest += 1,
            }
        }
        (self.lowest, self.end) = (BUCKETS, 0);
        while let Some(Reverse((cost, fact))) = self.dearer.pop() {
            if self.costs[fact as usize] == cost {
                return Some((fact, cost));
            }
        }
        None
    }
}

/// An estimate of the cost from a state to the goal, or None at a dead end.
pub trait Heuristic {
    /// For a state that is about to be expanded.
    fn assess(&mut self, state: &[u32]) -> Result<Option<u32>, Limit>;

    /// For the state that an action leads to from the one that was assessed last. It may be a rougher estimate.
    fn after(&mut self, action: usize, successor: &[u32]) -> Result<Option<u32>, Limit>;
}

//! A grounded theory as bit operations.

use super::bits::{Bit, BitCondition, Numbering, each_set};
use super::state_space::{StateSpace, SuccessorVisitor};
use crate::hash::Map;
use crate::kb::{GroundEffect, GroundTheory};
use crate::logic::{Term, Terms};
use crate::search::{Budget, Lease, Limit};
use crate::stop::Stop;

/// The state space of a grounded theory. A state has a bit for each atom, and an action is a set of masks.
pub struct GroundSpace<'a> {
    /// By bit.
    atoms: Vec<Term>,
    start: Vec<u32>,
    goal: BitCondition,
    operators: Vec<Operator>,
    /// By atom, operators that need it. Each operator is listed once, here or in `untriggered`.
    triggered: Vec<Vec<usize>>,
    untriggered: Vec<usize>,
    budget: &'a Budget<'a>,
    _lease: Lease<'a>,
}

struct Operator {
    action: Term,
    precondition: BitCondition,
    deletions: Vec<(Bit, BitCondition)>,
    additions: Vec<(Bit, BitCondition)>,
}

/// An effect, grounded and compiled.
const BYTES_PER_EFFECT: usize = 400;

impl<'a> GroundSpace<'a> {
    pub fn new(ground: &GroundTheory, terms: &Terms, budget: &'a Budget) -> Result<Self, Limit> {
        let mut lease = budget.lease();
        let effects = ground.actions.iter().map(|action| 2 + action.additions.len() + action.deletions.len());
        lease.grow(effects.sum::<usize>() * BYTES_PER_EFFECT)?;
        let numbers: Numbering = ground.atoms.iter().copied().zip(0..).collect();
        let mut start = vec![0; ground.atoms.len() / 32 + 1];
        for bit in ground.initially.iter().map(|atom| Bit::of(numbers[atom])) {
            start[bit.word] |= bit.mask;
        }
        let compile =
            |it: &GroundEffect| (Bit::of(numbers[&it.atom]), BitCondition::new(&it.condition, &numbers));
        let mut operators = Vec::new();
        let mut triggered = vec![Vec::new(); ground.atoms.len()];
        let mut untriggered = Vec::new();
        // The fewer atoms of its kind hold at the start, the more seldom an atom is likely to hold.
        let mut commonness = Map::default();
        ground.initially.iter().for_each(|&atom| *commonness.entry(terms.functor(atom)).or_insert(0) += 1);
        for (index, action) in ground.actions.iter().enumerate() {
            let needed = action.precondition.literals().filter(|literal| literal.1).map(|literal| literal.0);
            let trigger = needed.min_by_key(|&atom| commonness.get(&terms.functor(atom)));
            trigger.map_or(&mut untriggered, |atom| &mut triggered[numbers[&atom]]).push(index);
            operators.push(Operator {
                action: action.term,
                precondition: BitCondition::new(&action.precondition, &numbers),
                deletions: action.deletions.iter().map(compile).collect(),
                additions: action.additions.iter().map(compile).collect(),
            });
        }
        Ok(Self {
            atoms: ground.atoms.clone(),
            start,
            goal: BitCondition::new(&ground.goal, &numbers),
            operators,
            triggered,
            untriggered,
            budget,
            _lease: lease,
        })
    }

    pub fn meets_goal(&self, state: &[u32]) -> bool {
        self.goal.holds(state)
    }

    /// Gives the numbers of the possible actions, and the states after them end to end. Returns the work.
    pub fn list_successors(&self, state: &[u32], actions: &mut Vec<usize>, keys: &mut Vec<u32>) -> usize {
        actions.clone_from(&self.untriggered);
        each_set(state.iter().copied(), |atom| actions.extend(&self.triggered[atom]));
        let work = 50 + 3 * actions.len();
        actions.retain(|&index| self.operators[index].precondition.holds(state));
        keys.clear();
        for operator in actions.iter().map(|&index| &self.operators[index]) {
            let start = keys.len();
            keys.extend_from_slice(state);
            let after = &mut keys[start..];
            let fires = |effect: &&(Bit, BitCondition)| effect.1.holds(state);
            operator.deletions.iter().filter(fires).for_each(|(bit, _)| after[bit.word] &= !bit.mask);
            operator.additions.iter().filter(fires).for_each(|(bit, _)| after[bit.word] |= bit.mask);
        }
        work
    }
}

impl StateSpace for GroundSpace<'_> {
    fn start(&self) -> Vec<u32> {
        self.start.clone()
    }

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop> {
        Ok(self.meets_goal(state))
    }

    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop> {
        let mut atoms = Vec::new();
        each_set(state.iter().copied(), |bit| atoms.push(self.atoms[bit]));
        Ok(atoms)
    }

    fn successors(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
        let (mut actions, mut keys) = (Vec::new(), Vec::new());
        self.budget.spend(self.list_successors(state, &mut actions, &mut keys))?;
        let mut successors = actions.iter().zip(keys.chunks(state.len()));
        Ok(successors.try_for_each(|(&index, key)| visit(self.operators[index].action, key))?)
    }
}

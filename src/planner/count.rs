//! Counts the legal action sequences of each length.

use super::PlanningTask;
use super::state_space::StateSpace;
use crate::search::{Budget, Limit, StateStore};
use crate::stop::Stop;

/// The number of legal action sequences of each length, from length 1.
pub type Counts = Vec<u128>;

/// The states that action sequences of one length end in, each with the number of sequences that end there.
pub struct CountLayer<'a> {
    states: StateStore<'a>,
    sequences: Vec<u128>,
}

impl<'a> CountLayer<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { states: StateStore::uncounted(budget), sequences: Vec::new() }
    }

    /// Counts so many more sequences that end in this state.
    pub fn add(&mut self, state: &[u32], sequences: u128) -> Result<(), Limit> {
        self.states.lease.reserve(&mut self.sequences, 1)?;
        let number = self.states.insert(state, 0)? as usize;
        self.sequences.resize(self.states.count(), 0);
        self.sequences[number] = self.sequences[number].saturating_add(sequences);
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[u32], u128)> {
        self.sequences.iter().zip(0..).map(|(&sequences, state)| (self.states.key(state), sequences))
    }
}

/// Stops short of `depth` before a count that does not fit.
pub fn count(mut task: PlanningTask, depth: usize, counts: &mut Counts) -> Result<(), Stop> {
    let budget = task.budget;
    let counted = task.in_space_for(usize::MAX, |space| by_layers(space, depth, budget, counts));
    if let Some(open) = task.reasoner.open_action() {
        task.remarks.push(open.followed_by(", and only those on the theory's objects are counted"));
    }
    counted
}

/// Sequences that end in the same state go on alike, so each layer keeps a state once, with their number.
pub(super) fn by_layers(
    space: &mut dyn StateSpace,
    depth: usize,
    budget: &Budget,
    counts: &mut Counts,
) -> Result<(), Stop> {
    let mut layer = CountLayer::new(budget);
    layer.add(&space.start(), 1)?;
    counts.clear();
    while counts.len() < depth {
        let mut next = CountLayer::new(budget);
        for (state, sequences) in layer.iter() {
            budget.count_expansion()?;
            space.successors(state, &mut |_, after| {
                next.add(after, sequences)?;
                budget.spend(50)
            })?;
        }
        match next.sequences.iter().copied().fold(0, u128::saturating_add) {
            u128::MAX => break,
            sum => counts.push(sum),
        }
        layer = next;
    }
    Ok(())
}

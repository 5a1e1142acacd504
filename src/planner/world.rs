//! What the planner needs of a theory, however that is evaluated.

use crate::logic::Term;
use crate::search::{Expansion, Limit, Problem, Successors};
use crate::stop::Stop;

pub type Visit<'v> = &'v mut dyn FnMut(Term, &[u32]) -> Result<(), Limit>;

/// States are keys. To be searched rather than explored, they must all have one length.
pub trait World {
    fn start(&self) -> Vec<u32>;

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop>;

    /// The fluents that hold.
    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop>;

    /// Visits each possible action with the state after it.
    fn successors(&mut self, state: &[u32], visit: Visit) -> Result<(), Stop>;

    /// As [`Self::successors`], but where one of them is a goal, the others may be left out.
    fn successors_towards_goal(&mut self, state: &[u32], visit: Visit) -> Result<(), Stop> {
        self.successors(state, visit)
    }

    /// A lower bound on the actions still needed. None at a dead end.
    fn estimate(&self, _state: &[u32]) -> Option<u32> {
        Some(0)
    }

    /// Whether situations with the same fluents are one state.
    fn merges_states(&self) -> bool {
        true
    }

    fn has_bound(&self) -> bool {
        self.estimate(&self.start()) != Some(0)
    }

    fn actions_along(&mut self, path: &[Vec<u32>]) -> Result<Vec<Term>, Stop> {
        let mut actions = Vec::new();
        for (step, pair) in path.windows(2).enumerate() {
            self.successors_towards_goal(&pair[0], &mut |action, after| {
                actions.extend((actions.len() == step && after == pair[1]).then_some(action));
                Ok(())
            })?;
        }
        Ok(actions)
    }
}

/// A world as a search problem, in which every action costs 1.
pub struct Planning<'w> {
    world: &'w mut dyn World,
    /// The successors of the latest expansion, end to end, and the length of each.
    latest: Vec<u32>,
    key_len: usize,
    /// What stopped the search, where that is more than a limit.
    pub stop: Option<Stop>,
}

impl<'w> Planning<'w> {
    pub fn new(world: &'w mut dyn World) -> Self {
        Self { key_len: world.start().len(), world, latest: Vec::new(), stop: None }
    }

    fn try_to_expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Stop> {
        if self.world.is_goal(state)? {
            return Ok(Expansion::Goal);
        }
        self.latest.clear();
        self.world.successors_towards_goal(state, &mut |_, after| {
            self.latest.extend_from_slice(after);
            successors.add(after, 1).map(drop)
        })?;
        Ok(Expansion::Expanded)
    }
}

impl Problem for Planning<'_> {
    fn start(&mut self) -> Vec<u32> {
        self.world.start()
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        self.try_to_expand(state, successors).map_err(|stop| {
            self.stop = Some(stop);
            Limit::Cancelled
        })
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        Ok(self.world.estimate(&self.latest[successor * self.key_len..][..self.key_len]))
    }
}

//! What the planner needs of a theory, however that is evaluated.

use crate::logic::Term;
use crate::search::{Expansion, Limit, Problem, Successors};
use crate::stop::Stop;

/// A function that is called with each possible action and the key of the state after it.
pub type SuccessorVisitor<'v> = &'v mut dyn FnMut(Term, &[u32]) -> Result<(), Limit>;

/// The states of a theory and the actions between them. A state is a key of words. For a search, all keys must have
/// one length; for an exploration they need not.
pub trait StateSpace {
    fn start(&self) -> Vec<u32>;

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop>;

    /// The fluents that hold.
    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop>;

    /// Visits each possible action with the state after it.
    fn successors(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop>;

    /// As [`Self::successors`], but where one of them is a goal, the others may be left out.
    fn successors_towards_goal(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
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

    fn has_heuristic(&self) -> bool {
        self.estimate(&self.start()) != Some(0)
    }

    fn actions_along(&mut self, path: &[Vec<u32>]) -> Result<Vec<Term>, Stop> {
        let mut actions = Vec::new();
        for (step, pair) in path.windows(2).enumerate() {
            self.successors_towards_goal(&pair[0], &mut |action, after| {
                if actions.len() == step && after == pair[1] {
                    actions.push(action);
                }
                Ok(())
            })?;
        }
        Ok(actions)
    }
}

/// A state space as a search problem, in which every action costs 1.
pub struct UnitCostProblem<'w> {
    space: &'w mut dyn StateSpace,
    /// The successors of the latest expansion, end to end, and the length of each.
    latest: Vec<u32>,
    key_len: usize,
    /// What stopped the search, where that is more than a limit.
    pub stop: Option<Stop>,
}

impl<'w> UnitCostProblem<'w> {
    pub fn new(space: &'w mut dyn StateSpace) -> Self {
        Self { key_len: space.start().len(), space, latest: Vec::new(), stop: None }
    }

    fn try_to_expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Stop> {
        if self.space.is_goal(state)? {
            return Ok(Expansion::Goal);
        }
        self.latest.clear();
        self.space.successors_towards_goal(state, &mut |_, after| {
            self.latest.extend_from_slice(after);
            successors.add(after, 1).map(drop)
        })?;
        Ok(Expansion::Expanded)
    }
}

impl Problem for UnitCostProblem<'_> {
    fn start(&mut self) -> Vec<u32> {
        self.space.start()
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        self.try_to_expand(state, successors).map_err(|stop| {
            self.stop = Some(stop);
            Limit::Cancelled
        })
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        Ok(self.space.estimate(&self.latest[successor * self.key_len..][..self.key_len]))
    }
}

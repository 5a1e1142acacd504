//! What a search needs to know of a problem.

use super::budget::{Budget, Lease, Limit};

/// A search problem. Its states are keys of one fixed length, and equal states must have equal keys.
pub trait Problem {
    fn start(&mut self) -> Vec<u32>;

    /// Adds the state's successors, unless it is a goal. [`Self::reassess`] has just been asked about it.
    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit>;

    /// A lower bound on the cost from a successor of the latest expansion, by its index, to a goal.
    /// None if no goal can be reached. It is asked only about states that are new or newly cheaper.
    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit>;

    /// A dearer estimate, asked for just before a state is expanded. If it is higher, A* puts the state back.
    fn reassess(&mut self, _state: &[u32]) -> Result<Option<u32>, Limit> {
        Ok(Some(0))
    }

    /// For a [`BidirectionalSearch`](super::BidirectionalSearch) search: a lower bound on the cost from the start to that successor.
    fn estimate_back(&mut self, _successor: usize) -> Result<u32, Limit> {
        Ok(0)
    }
}

/// Whether a state turned out to be a goal or has had its successors listed.
#[derive(PartialEq, Eq)]
pub enum Expansion {
    Goal,
    Expanded,
}

/// The successors of one state: the key of each, and the cost of the edge to it.
pub struct Successors<'a> {
    keys: Vec<u32>,
    key_len: usize,
    costs: Vec<u32>,
    lease: Lease<'a>,
}

impl<'a> Successors<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { keys: Vec::new(), key_len: 0, costs: Vec::new(), lease: budget.lease() }
    }

    pub(super) fn clear(&mut self) {
        self.keys.clear();
        self.costs.clear();
    }

    /// Each key with its cost.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[u32], u32)> {
        (0..self.costs.len()).map(|index| self.get(index))
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> (&[u32], u32) {
        (&self.keys[index * self.key_len..][..self.key_len], self.costs[index])
    }

    /// Adds a successor that costs this much to reach, and returns its key, a copy of `like`, for editing.
    #[inline]
    pub fn add(&mut self, like: &[u32], cost: u32) -> Result<&mut [u32], Limit> {
        self.lease.spend(like.len() + 10)?;
        self.lease.reserve(&mut self.keys, like.len())?;
        let start = self.keys.len();
        self.keys.extend_from_slice(like);
        self.key_len = like.len();
        self.costs.push(cost);
        Ok(&mut self.keys[start..])
    }
}

//! The open states, in a bucket for each priority. Within a bucket the newest comes first.

use std::collections::BTreeMap;

use super::budget::{Lease, Limit};
use super::store::StateId;

/// The states that wait to be expanded, ordered by priority.
pub struct OpenList<'a> {
    buckets: BTreeMap<u64, Vec<StateId>>,
    /// Emptied buckets, kept so that a new priority allocates nothing.
    spare: Vec<Vec<StateId>>,
    len: usize,
    /// The lowest priority that the rotation has not yet passed.
    turn: u64,
    /// The highest priority that has been the lowest.
    pub reached: u64,
    lease: Lease<'a>,
}

impl<'a> OpenList<'a> {
    pub fn new(lease: Lease<'a>) -> Self {
        Self { buckets: BTreeMap::new(), spare: Vec::new(), len: 0, turn: 0, reached: 0, lease }
    }

    pub fn push(&mut self, priority: u64, state: StateId) -> Result<(), Limit> {
        let bucket = self.buckets.entry(priority).or_insert_with(|| self.spare.pop().unwrap_or_default());
        self.lease.reserve(bucket, 1)?;
        bucket.push(state);
        self.len += 1;
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// No state has a lower priority.
    pub fn lowest(&self) -> u64 {
        self.buckets.first_key_value().map_or(u64::MAX, |(&priority, _)| priority)
    }

    /// Takes a state of the lowest priority, and returns that priority with it.
    pub fn pop(&mut self) -> Option<(u64, StateId)> {
        loop {
            let (&priority, bucket) = self.buckets.iter_mut().next()?;
            let Some(state) = bucket.pop() else {
                self.discard(priority);
                continue;
            };
            self.reached = self.reached.max(priority);
            self.len -= 1;
            return Some((priority, state));
        }
    }

    /// A state from each bucket in turn, however poor its priority.
    pub fn pop_in_rotation(&mut self) -> Option<(u64, StateId)> {
        while let Some((&priority, bucket)) = self.buckets.range_mut(self.turn..).next() {
            self.turn = priority + 1;
            if let Some(state) = bucket.pop() {
                self.len -= 1;
                return Some((priority, state));
            }
            self.discard(priority);
        }
        self.turn = 0;
        self.pop()
    }

    /// Forgets the states of this priority and of all worse ones.
    pub fn drop_from(&mut self, priority: u64) {
        while let Some((&worst, _)) = self.buckets.range(priority..).next_back() {
            self.len -= self.buckets.entry(worst).or_default().drain(..).len();
            self.discard(worst);
        }
    }

    fn discard(&mut self, priority: u64) {
        const LARGEST_SPARE: usize = 64;
        match self.buckets.remove(&priority).unwrap_or_default() {
            small if small.capacity() <= LARGEST_SPARE => self.spare.push(small),
            large => self.lease.shrink(large.capacity() * size_of::<StateId>()),
        }
    }
}

//! The open states, in a bucket for each priority. Within a bucket the newest comes first.

use std::collections::BTreeMap;

use super::budget::{Lease, Limit};
use super::store::StateId;

pub struct Queue<'a> {
    buckets: BTreeMap<u64, Vec<StateId>>,
    /// Emptied buckets, kept so that a new priority allocates nothing.
    spare: Vec<Vec<StateId>>,
    lease: Lease<'a>,
}

impl<'a> Queue<'a> {
    pub fn new(lease: Lease<'a>) -> Self {
        Self { buckets: BTreeMap::new(), spare: Vec::new(), lease }
    }

    pub fn push(&mut self, priority: u64, state: StateId) -> Result<(), Limit> {
        let bucket = self.buckets.entry(priority).or_insert_with(|| self.spare.pop().unwrap_or_default());
        self.lease.reserve(bucket, 1)?;
        bucket.push(state);
        Ok(())
    }

    /// A state of the lowest priority.
    pub fn pop(&mut self) -> Option<StateId> {
        const LARGEST_SPARE: usize = 64;
        loop {
            let mut first = self.buckets.first_entry()?;
            if let Some(state) = first.get_mut().pop() {
                return Some(state);
            }
            match first.remove() {
                small if small.capacity() <= LARGEST_SPARE => self.spare.push(small),
                large => self.lease.shrink(large.capacity() * size_of::<StateId>()),
            }
        }
    }
}

//! Every state once, packed in one arena and named by its index.
//!
//! A record is the state's key, its parent and its cost. The hash table holds only indices: with 2^k slots
//! an index needs k bits, and the bits above it keep a part of the hash that spares most comparisons.
//! The table is rebuilt from the arena when it grows, so the old and the new never exist together.

use std::hash::Hasher;

use super::budget::{Lease, Limit};
use crate::hash::MixingHasher;

pub type StateId = u32;

const EMPTY: u32 = u32::MAX;

pub struct StateStore<'a> {
    key_len: usize,
    records: Vec<u32>,
    count: usize,
    slots: Vec<u32>,
    lease: Lease<'a>,
}

/// How a state was reached.
#[derive(Clone, Copy)]
pub struct ParentLink {
    pub parent: StateId,
    pub cost: u32,
}

pub enum Lookup {
    Known(StateId),
    Added(StateId),
}

pub fn hash(key: &[u32]) -> u64 {
    let mut hasher = MixingHasher::default();
    key.iter().for_each(|&word| hasher.write_u32(word));
    hasher.finish()
}

impl<'a> StateStore<'a> {
    pub fn new(key_len: usize, lease: Lease<'a>) -> Self {
        Self { key_len, records: Vec::new(), count: 0, slots: Vec::new(), lease }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn key(&self, state: StateId) -> &[u32] {
        &self.records[self.start_of(state)..][..self.key_len]
    }

    pub fn link(&self, state: StateId) -> ParentLink {
        let at = self.start_of(state) + self.key_len;
        ParentLink { parent: self.records[at], cost: self.records[at + 1] }
    }

    pub fn set_link(&mut self, state: StateId, link: ParentLink) {
        let at = self.start_of(state) + self.key_len;
        self.records[at..at + 2].copy_from_slice(&[link.parent, link.cost]);
    }

    /// Must come before [`Self::touch`] and [`Self::find_or_add`], for as many states as may be added.
    pub fn make_room(&mut self, states: usize) -> Result<(), Limit> {
        self.lease.reserve(&mut self.records, states * (self.key_len + 2))?;
        let needed = (self.count + states) * 4 / 3 + 1;
        if needed > self.slots.len() { self.rebuild(needed.next_power_of_two().max(64)) } else { Ok(()) }
    }

    /// Reads the slot that a look-up will start at. A batch of these waits for memory only once.
    pub fn touch(&self, hash: u64) -> u32 {
        self.slots[hash as usize & (self.slots.len() - 1)]
    }

    /// The state with this key, or else the empty slot where it belongs.
    #[inline]
    pub fn find(&self, key: &[u32], hash: u64) -> Result<StateId, usize> {
        let (mask, tag) = self.mask_and_tag(hash);
        let mut slot = hash as usize & mask;
        while self.slots[slot] != EMPTY {
            let state = self.slots[slot] ^ tag;
            if state as usize <= mask && self.key(state).iter().eq(key) {
                return Ok(state);
            }
            slot = (slot + 1) & mask;
        }
        Err(slot)
    }

    /// A new state gets this link.
    pub fn find_or_add(&mut self, key: &[u32], hash: u64, link: ParentLink) -> Lookup {
        let (slot, tag) = match self.find(key, hash) {
            Ok(state) => return Lookup::Known(state),
            Err(slot) => (slot, self.mask_and_tag(hash).1),
        };
        let state = self.count as StateId;
        self.slots[slot] = state | tag;
        self.records.extend(key.iter().chain(&[link.parent, link.cost]));
        self.count += 1;
        self.lease.count_state();
        Lookup::Added(state)
    }

    fn start_of(&self, state: StateId) -> usize {
        state as usize * (self.key_len + 2)
    }

    fn mask_and_tag(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        (mask, (hash >> 32) as u32 & !(mask as u32))
    }

    #[cold]
    fn rebuild(&mut self, slots: usize) -> Result<(), Limit> {
        u32::try_from(slots).map_err(|_| Limit::Memory)?;
        self.lease.grow((slots - self.slots.len()) * size_of::<u32>())?;
        self.slots = Vec::new();
        self.slots.try_reserve_exact(slots).map_err(|_| Limit::Memory)?;
        self.slots.resize(slots, EMPTY);
        for state in 0..self.count as StateId {
            let hash = hash(self.key(state));
            let (mask, tag) = self.mask_and_tag(hash);
            let mut slot = hash as usize & mask;
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = state | tag;
            self.lease.spend(1)?;
        }
        Ok(())
    }
}

//! The state store, which keeps each state of a search once and names it by a number.
//!
//! All records lie end to end in one vector. A record is a state's key, then its parent and its cost. The hash table
//! holds only state numbers: with 2^k slots a number needs k bits, and the bits above it keep a part of the hash that
//! spares most comparisons. The table is rebuilt from the records when it grows, so the old and the new never exist
//! together.

use std::hash::Hasher;
use std::ops::Range;

use super::budget::{Budget, Lease, Limit};
use crate::hash::MixingHasher;

/// The number of a state in a [`StateStore`]. States are numbered from 0 in the order in which they are added.
pub type StateId = u32;

const EMPTY: u32 = u32::MAX;
/// The words of a record after its key.
const LINK_WORDS: usize = 2;

/// A set of states, each a key of words with a link to the state that it was reached from.
pub struct StateStore<'a> {
    /// The length of every key, if they all have the same.
    key_len: Option<usize>,
    records: Vec<u32>,
    /// If keys differ in length: where each record starts, and one more entry for the end.
    starts: Vec<usize>,
    count: usize,
    slots: Vec<u32>,
    /// Whether its states count in the budget's statistics.
    is_counted: bool,
    /// It covers the store, and any data that its owner keeps for each state.
    pub lease: Lease<'a>,
}

/// The state from which another was reached, and the cost of the whole path to that other.
#[derive(Clone, Copy)]
pub struct ParentLink {
    pub parent: StateId,
    pub cost: u32,
}

/// Whether a store had a state already or has just added it.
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
    /// A store for keys of any length.
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            key_len: None,
            records: Vec::new(),
            starts: vec![0],
            count: 0,
            slots: Vec::new(),
            is_counted: true,
            lease: budget.lease(),
        }
    }

    /// A store for keys of one length, which finds a record without a table of starts.
    pub(super) fn with_key_len(key_len: usize, budget: &'a Budget) -> Self {
        Self { key_len: Some(key_len), ..Self::new(budget) }
    }

    /// As [`Self::new`], for states that are not to be reported as those of a search.
    pub fn uncounted(budget: &'a Budget) -> Self {
        Self { is_counted: false, ..Self::new(budget) }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn key(&self, state: StateId) -> &[u32] {
        &self.records[self.key_range(state)]
    }

    /// The number of the state with this key, if it is stored.
    pub fn number(&self, key: &[u32]) -> Option<StateId> {
        if self.slots.is_empty() { None } else { self.find(key, hash(key)).ok() }
    }

    /// The number of the state with this key. A new state gets the next number, and this parent.
    pub fn insert(&mut self, key: &[u32], parent: StateId) -> Result<StateId, Limit> {
        if let Some(known) = self.number(key) {
            return Ok(known);
        }
        self.make_room(1, key.len())?;
        let link = ParentLink { parent, cost: 0 };
        let (Lookup::Known(state) | Lookup::Added(state)) = self.find_or_add(key, hash(key), link);
        Ok(state)
    }

    /// The states on the way from state 0 to this one, by their parents.
    pub fn path_to(&self, state: StateId) -> Vec<StateId> {
        let parent = |&state: &StateId| (state != 0).then(|| self.link(state).parent);
        let mut path: Vec<StateId> = std::iter::successors(Some(state), parent).collect();
        path.reverse();
        path
    }

    #[inline]
    pub(super) fn link(&self, state: StateId) -> ParentLink {
        let at = self.key_range(state).end;
        ParentLink { parent: self.records[at], cost: self.records[at + 1] }
    }

    pub(super) fn set_link(&mut self, state: StateId, link: ParentLink) {
        let at = self.key_range(state).end;
        self.records[at..at + LINK_WORDS].copy_from_slice(&[link.parent, link.cost]);
    }

    /// Must come before [`Self::prefetch`] and [`Self::find_or_add`], for as many states as may be added.
    pub(super) fn make_room(&mut self, states: usize, key_len: usize) -> Result<(), Limit> {
        self.lease.reserve(&mut self.records, states * (key_len + LINK_WORDS))?;
        if self.key_len.is_none() {
            self.lease.reserve(&mut self.starts, states)?;
        }
        let needed = (self.count + states) * 4 / 3 + 1;
        if needed > self.slots.len() { self.rebuild(needed.next_power_of_two().max(64)) } else { Ok(()) }
    }

    /// Reads the slot that a look-up will start at. A batch of these waits for memory only once.
    pub(super) fn prefetch(&self, hash: u64) -> u32 {
        self.slots[hash as usize & (self.slots.len() - 1)]
    }

    /// The state with this key, or else the empty slot where it belongs.
    #[inline(always)]
    pub(super) fn find(&self, key: &[u32], hash: u64) -> Result<StateId, usize> {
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

    /// Looks a key up by its [`hash`], and adds it with this link if it is new.
    pub(super) fn find_or_add(&mut self, key: &[u32], hash: u64, link: ParentLink) -> Lookup {
        let slot = match self.find(key, hash) {
            Ok(state) => return Lookup::Known(state),
            Err(slot) => slot,
        };
        let state = self.count as StateId;
        self.slots[slot] = state | self.mask_and_tag(hash).1;
        self.records.extend(key.iter().chain(&[link.parent, link.cost]));
        if self.key_len.is_none() {
            self.starts.push(self.records.len());
        }
        self.count += 1;
        if self.is_counted {
            self.lease.count_state();
        }
        Lookup::Added(state)
    }

    #[inline]
    fn key_range(&self, state: StateId) -> Range<usize> {
        let state = state as usize;
        let Some(key_len) = self.key_len else {
            return self.starts[state]..self.starts[state + 1] - LINK_WORDS;
        };
        let start = state * (key_len + LINK_WORDS);
        start..start + key_len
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
            // Only a best-first search may be stopped here. Other owners go on using their store after a limit.
            if self.key_len.is_some() {
                self.lease.spend(1)?;
            }
        }
        Ok(())
    }
}

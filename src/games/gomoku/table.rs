//! What is known of positions, by their hashes. A new entry pushes out the old one in its slot.

/// A table of what is known of positions, by their hashes. A new entry replaces the old one in its slot.
pub struct TranspositionTable<T>(Vec<Option<(u64, T)>>);

impl<T: Copy> TranspositionTable<T> {
    pub fn new() -> Self {
        Self(vec![None])
    }

    /// Makes the table as large as `wanted` bytes, but no larger than `limit`. A change of size empties it.
    pub fn fit(&mut self, wanted: usize, limit: usize) {
        let slots = |bytes: usize| 1 << (bytes / size_of::<Option<(u64, T)>>()).max(1).ilog2();
        let slots = self.0.len().max(slots(wanted)).min(slots(limit));
        if slots != self.0.len() {
            // The old and the new must not exist together.
            self.0 = Vec::new();
            self.0.resize(slots, None);
        }
    }

    pub fn get(&self, hash: u64) -> Option<T> {
        self.0[self.slot(hash)].filter(|entry| entry.0 == hash).map(|entry| entry.1)
    }

    pub fn set(&mut self, hash: u64, value: T) {
        let slot = self.slot(hash);
        self.0[slot] = Some((hash, value));
    }

    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }
}

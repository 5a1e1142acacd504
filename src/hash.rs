//! The one hash function of the crate.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

/// Swap this line to change the hash function everywhere.
type Algorithm = fxhash::FxHasher64;

/// A hash map whose order of iteration is the same in every run.
pub type Map<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<MixingHasher>>;
/// A hash set whose order of iteration is the same in every run.
pub type Set<T> = std::collections::HashSet<T, BuildHasherDefault<MixingHasher>>;

pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<MixingHasher>::default().hash_one(value)
}

/// SplitMix64's finaliser. For hashes that are combined by exclusive or, every bit must depend on every other.
#[inline]
pub fn scrambled(value: u64) -> u64 {
    let value = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

/// Random numbers that are the same on every run.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed << 32)
    }

    pub fn next(&mut self) -> u64 {
        self.0 += 1;
        scrambled(self.0)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }
}

/// A hasher that mixes its result once more, since tables index by the low bits and a multiplicative hash is good only
/// in the high ones.
#[derive(Default)]
pub struct MixingHasher(Algorithm);

impl Hasher for MixingHasher {
    fn finish(&self) -> u64 {
        let hash = self.0.finish();
        (hash ^ hash >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26)
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    fn write_u32(&mut self, word: u32) {
        self.0.write_u32(word);
    }

    fn write_u64(&mut self, word: u64) {
        self.0.write_u64(word);
    }

    fn write_usize(&mut self, word: usize) {
        self.0.write_usize(word);
    }
}

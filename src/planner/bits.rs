//! Conditions as tests on a state that has a bit for each atom.

use crate::hash::Map;
use crate::kb::Condition;
use crate::logic::Term;

/// The number of each atom's bit in a state.
pub type Numbering = Map<Term, usize>;

/// The place of one atom in a state: a word, and a mask within it.
#[derive(Clone, Copy)]
pub struct Bit {
    pub word: usize,
    pub mask: u32,
}

impl Bit {
    pub fn of(number: usize) -> Self {
        Self { word: number / 32, mask: 1 << (number % 32) }
    }
}

/// The numbers of the bits that are set, ascending.
#[inline]
pub fn each_set(words: impl Iterator<Item = u32>, mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            visit(index * 32 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// A ground condition, compiled to masks on the words of a state. It is a conjunction or the negation of one.
pub struct BitCondition {
    is_negated: bool,
    /// A word, the bits of it that matter, and their values.
    words: Vec<(usize, u32, u32)>,
    parts: Vec<BitCondition>,
}

impl BitCondition {
    pub fn new(condition: &Condition, numbers: &Numbering) -> Self {
        if let Condition::Any(_) = condition {
            return Self { is_negated: true, ..Self::new(&condition.clone().negated(), numbers) };
        }
        let mut bits: Vec<(usize, bool)> =
            condition.literals().map(|(atom, value)| (numbers[&atom], value)).collect();
        bits.sort_unstable();
        let word = |bits: &[(usize, bool)]| {
            let mask = |wanted: fn(bool) -> bool| {
                bits.iter().filter(|bit| wanted(bit.1)).fold(0, |all, bit| all | Bit::of(bit.0).mask)
            };
            (Bit::of(bits[0].0).word, mask(|_| true), mask(|value| value))
        };
        let parts = condition.conjuncts().iter().filter(|part| !matches!(part, Condition::Is(..)));
        Self {
            is_negated: false,
            words: bits.chunk_by(|a, b| a.0 / 32 == b.0 / 32).map(word).collect(),
            parts: parts.map(|part| Self::new(part, numbers)).collect(),
        }
    }

    #[inline]
    pub fn holds(&self, state: &[u32]) -> bool {
        let words_agree = self.words.iter().all(|&(word, mask, value)| state[word] & mask == value);
        (words_agree && self.parts.iter().all(|part| part.holds(state))) != self.is_negated
    }
}

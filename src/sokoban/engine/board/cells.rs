//! Sets of cells as bits, with the rows of the grid laid end to end in `N` words.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use smallvec::SmallVec;

use super::cpu;
use crate::logic::with_stack_of;
use crate::sokoban::Direction;

/// Sets of up to this many words are only used for rows shorter than a word, which makes shifts cheap.
pub const NARROW_WORDS: usize = 16;

/// Cell sets lie on the stack, and the largest have 8 kB each.
const STACK_PER_WORD: usize = 16 << 10;

/// Runs a search on a stack that is large enough for its cell sets. The search must not be inlined.
pub fn with_stack<const N: usize, T>(search: impl FnOnce() -> T) -> T {
    with_stack_of(N * STACK_PER_WORD, N * STACK_PER_WORD, search)
}

/// A set of cells, with one bit for each cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet<const N: usize>([u64; N]);

impl<const N: usize> CellSet<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// Unlike `array::from_fn`, this always inlines, so that small sets stay in registers.
    #[inline(always)]
    fn by_word(word: impl Fn(usize) -> u64) -> Self {
        let mut set = Self::EMPTY;
        let mut index = 0;
        while index < N {
            set.0[index] = word(index);
            index += 1;
        }
        set
    }

    /// False for any index off the grid.
    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    #[inline]
    pub fn only(cell: usize) -> Self {
        Self::by_word(|index| u64::from(index == cell / 64) << (cell % 64))
    }

    /// The same set with `to` in place of `from`.
    #[inline]
    pub fn moved(&self, from: usize, to: usize) -> Self {
        (*self - Self::only(from)) | Self::only(to)
    }

    #[inline]
    pub fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    /// As [`Self::moved`], in place. It touches two words, however large the set is.
    #[inline]
    pub fn relocate(&mut self, from: usize, to: usize) {
        self.0[from / 64] &= !(1 << (from % 64));
        self.insert(to);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index * 64 + self.0[index].trailing_zeros() as usize)
    }

    #[inline]
    pub fn take_first(&mut self) -> Option<usize> {
        let cell = self.first()?;
        self.0[cell / 64] &= self.0[cell / 64] - 1;
        Some(cell)
    }

    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        let mut index = 0;
        let mut word = self.0[0];
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.0.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(index * 64 + bit)
        })
    }

    /// Every cell moved one step.
    #[inline]
    pub fn shifted(&self, direction: Direction, stride: usize) -> Self {
        Self::by_word(|index| self.shifted_word(index, direction, stride))
    }

    /// The cells next to these.
    #[inline]
    pub fn neighbours(&self, stride: usize) -> Self {
        Self::by_word(|index| self.neighbours_word(index, stride))
    }

    /// These cells, which must be free, and all the free ones that can be walked to from them.
    #[inline]
    pub fn flood(mut self, free: &Self, stride: usize) -> Self {
        if const { N > NARROW_WORDS } {
            return self.flood_by_words(free, stride);
        }
        if let Some(words) = cpu::flood(&self.0, &free.0, stride) {
            return Self(words);
        }
        loop {
            let grown = Self::by_word(|index| self.grown_word(index, free, stride));
            if (grown - self).is_empty() {
                return self;
            }
            self = grown;
        }
    }

    /// On a large grid most words are at rest, so only those beside a change are looked at.
    fn flood_by_words(mut self, free: &Self, stride: usize) -> Self {
        let row = stride / 64;
        let mut is_pending = self.0.map(|word| word != 0);
        let mut pending: SmallVec<[usize; 64]> = (0..N).filter(|&index| is_pending[index]).collect();
        while let Some(changed) = pending.pop() {
            is_pending[changed] = false;
            let nearby =
                [0, 1, row, row + 1].into_iter().flat_map(|by| [changed + by, changed.wrapping_sub(by)]);
            for index in nearby.filter(|&index| index < N) {
                let grown = self.grown_word(index, free, stride);
                if std::mem::replace(&mut self.0[index], grown) != grown
                    && !std::mem::replace(&mut is_pending[index], true)
                {
                    pending.push(index);
                }
            }
        }
        self
    }

    #[inline(always)]
    fn grown_word(&self, index: usize, free: &Self, stride: usize) -> u64 {
        let free = free.0[index];
        let reached = (self.0[index] | self.neighbours_word(index, stride)) & free;
        // The carry of the sum runs east through each run of free cells.
        reached | (free.wrapping_add(reached) ^ free) & free
    }

    #[inline(always)]
    fn neighbours_word(&self, index: usize, stride: usize) -> u64 {
        self.shifted_word(index, Direction::North, stride)
            | self.shifted_word(index, Direction::East, stride)
            | self.shifted_word(index, Direction::South, stride)
            | self.shifted_word(index, Direction::West, stride)
    }

    #[inline(always)]
    fn shifted_word(&self, index: usize, direction: Direction, stride: usize) -> u64 {
        let word = |index: usize| self.0.get(index).copied().unwrap_or(0);
        let (words, bits) = match direction {
            Direction::East | Direction::West => (0, 1),
            _ => (if N > NARROW_WORDS { stride / 64 } else { 0 }, stride % 64),
        };
        // The carry is shifted twice, since a shift by 64 is not defined.
        match direction {
            Direction::East | Direction::South => {
                let from = index.wrapping_sub(words);
                word(from) << bits | word(from.wrapping_sub(1)) >> 1 >> (63 - bits)
            }
            Direction::West | Direction::North => {
                word(index + words) >> bits | word(index + words + 1) << 1 << (63 - bits)
            }
        }
    }
}

impl<const N: usize> FromIterator<usize> for CellSet<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

macro_rules! word_by_word {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident, $combine:expr) => {
        impl<const N: usize> $Operator for CellSet<N> {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                let combine = $combine;
                Self::by_word(|index| combine(self.0[index], other.0[index]))
            }
        }
        impl<const N: usize> $Assign for CellSet<N> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = $Operator::$method(*self, other);
            }
        }
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign, |a: u64, b: u64| a & b);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign, |a: u64, b: u64| a | b);
word_by_word!(Sub sub, SubAssign sub_assign, |a: u64, b: u64| a & !b);

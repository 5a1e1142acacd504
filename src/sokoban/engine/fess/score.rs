//! Features packed into one number.

use super::tree::Score;

/// The bits of a score that hold one feature.
#[derive(Clone, Copy)]
pub struct Feature {
    shift: u32,
    bits: u32,
}

impl Feature {
    /// Features of this many bits each, from the most significant down.
    pub const fn laid_out<const COUNT: usize>(widths: [u32; COUNT]) -> [Self; COUNT] {
        let (mut fields, mut index, mut shift) = ([Self { shift: 0, bits: 0 }; COUNT], 0, Score::BITS - 1);
        while index < COUNT {
            shift -= widths[index];
            fields[index] = Self { shift, bits: widths[index] };
            index += 1;
        }
        fields
    }

    pub const fn mask(self) -> Score {
        ((1 << self.bits) - 1) << self.shift
    }

    /// The part of a score for a feature of which less is better.
    #[inline]
    pub fn fewer(self, value: usize) -> Score {
        (value as Score).min((1 << self.bits) - 1) << self.shift
    }

    #[inline]
    pub fn more(self, value: usize) -> Score {
        self.mask() - self.fewer(value)
    }

    #[inline]
    pub fn improves(self, before: Score, after: Score) -> bool {
        after & self.mask() < before & self.mask()
    }

    #[inline]
    pub fn worsens(self, before: Score, after: Score) -> bool {
        self.improves(after, before)
    }

    pub fn is_zero(self, score: Score) -> bool {
        score & self.mask() == 0
    }
}

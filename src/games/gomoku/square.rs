//! Squares, the lines through them, and sets of them.

use std::ops::{BitAnd, BitOr};

pub const MAX_SIDE: usize = 20;
pub const SQUARES: usize = MAX_SIDE * MAX_SIDE;

/// From a square's index to the next one's: along a row, a column, and the two diagonals.
const STEPS: [isize; 4] = [1, MAX_SIDE as isize, MAX_SIDE as isize + 1, 1 - MAX_SIDE as isize];
pub const DIRECTIONS: std::ops::Range<usize> = 0..STEPS.len();
/// The most lines that run in one direction.
pub const LINES: usize = 2 * MAX_SIDE - 1;

/// A square of a gomoku board. Columns count from the left and rows from the top, both from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GomokuSquare(u16);

impl GomokuSquare {
    pub fn new(column: usize, row: usize) -> Self {
        Self((row * MAX_SIDE + column) as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn column(self) -> usize {
        self.index() % MAX_SIDE
    }

    pub fn row(self) -> usize {
        self.index() / MAX_SIDE
    }

    /// By direction: which line the square is on, and how far along it.
    pub fn places(self) -> [(usize, usize); 4] {
        let (column, row) = (self.column(), self.row());
        [(row, column), (column, row), (column + MAX_SIDE - 1 - row, column), (column + row, column)]
    }

    /// The square so many steps away, which must be on the board.
    pub fn moved(self, direction: usize, steps: isize) -> Self {
        Self((self.0 as isize + steps * STEPS[direction]) as u16)
    }
}

const WORDS: usize = SQUARES.div_ceil(64);

/// A set of gomoku squares as bits. It is iterated row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SquareSet([u64; WORDS]);

impl SquareSet {
    pub fn toggle(&mut self, square: GomokuSquare) {
        self.0[square.index() / 64] ^= 1 << (square.index() % 64);
    }

    pub fn contains(&self, square: GomokuSquare) -> bool {
        self.0[square.index() / 64] >> (square.index() % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn iter(self) -> impl Iterator<Item = GomokuSquare> {
        let mut at = 0;
        let mut word = self.0[0];
        std::iter::from_fn(move || {
            while word == 0 {
                at += 1;
                word = *self.0.get(at)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(GomokuSquare((at * 64 + bit) as u16))
        })
    }
}

impl BitOr for SquareSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitAnd for SquareSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl FromIterator<GomokuSquare> for SquareSet {
    fn from_iter<I: IntoIterator<Item = GomokuSquare>>(squares: I) -> Self {
        let mut set = Self::default();
        squares.into_iter().for_each(|square| set.0[square.index() / 64] |= 1 << (square.index() % 64));
        set
    }
}

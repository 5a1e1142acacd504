//! The two players.

use std::ops::Not;

/// One of the two players of gomoku. Black moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Black,
    White,
}

pub const SIDES: [Side; 2] = [Side::Black, Side::White];

impl Side {
    pub fn name(self) -> &'static str {
        ["Black", "White"][self as usize]
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        SIDES[1 - self as usize]
    }
}

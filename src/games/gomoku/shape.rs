//! What a stone makes on one line.
//!
//! Each shape is defined by what one more stone makes of it. That covers gaps, edges and overlines alike.

use std::sync::LazyLock;

/// The line of stones that wins a game of gomoku.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WinRule {
    /// Five or more in a line.
    Freestyle,
    /// Five in a line. A longer line does not end the game.
    ExactFive,
}

/// What a stone makes on one line, from weakest to strongest. Only fives that would hold the stone count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// There is no room for a five.
    Dead,
    One,
    OpenOne,
    Two,
    /// One more stone makes an open three.
    OpenTwo,
    /// One more stone makes a wide three, on either of two squares.
    WideTwo,
    /// One more stone makes a four.
    Three,
    /// One more stone makes an open four.
    OpenThree,
    /// It does so on either of two squares.
    WideThree,
    /// One more stone makes five.
    Four,
    /// It does so on either of two squares.
    OpenFour,
    Five,
}

impl Shape {
    pub const ALL: [Self; 12] = {
        use Shape::*;
        [Dead, One, OpenOne, Two, OpenTwo, WideTwo, Three, OpenThree, WideThree, Four, OpenFour, Five]
    };

    /// The shape that one more stone turns into `best` at best, and into `second` on another square.
    fn before(best: Self, second: Self) -> Self {
        use Shape::*;
        match (best, second) {
            (Five, Five) => OpenFour,
            (Five, _) => Four,
            (OpenFour, OpenFour) => WideThree,
            (OpenFour, _) => OpenThree,
            (Four, _) => Three,
            (WideThree, WideThree) => WideTwo,
            (WideThree | OpenThree, _) => OpenTwo,
            (Three, _) => Two,
            (WideTwo | OpenTwo, _) => OpenOne,
            (Dead, _) => Dead,
            (Two | OpenOne | One, _) => One,
        }
    }
}

/// The farthest that a stone bears on a shape: a sixth in a row spoils an exact five.
pub const MAX_REACH: usize = 5;

/// The shapes of all surroundings of a square.
///
/// A cell of a line is two bits: the low one for Black, the high one for White, both if it is off the board.
pub struct Shapes {
    pub reach: usize,
    /// Black's and White's shape, by the cells within reach on both sides.
    table: Vec<[Shape; 2]>,
}

impl Shapes {
    pub fn of(rule: WinRule) -> &'static Self {
        static FREESTYLE: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(WinRule::Freestyle));
        static EXACT_FIVE: LazyLock<Shapes> = LazyLock::new(|| Shapes::new(WinRule::ExactFive));
        match rule {
            WinRule::Freestyle => &FREESTYLE,
            WinRule::ExactFive => &EXACT_FIVE,
        }
    }

    /// What each side would make at this place of a line, which starts with [`MAX_REACH`] cells off the board.
    #[inline]
    pub fn at(&self, line: u64, place: usize) -> [Shape; 2] {
        let half = 2 * self.reach;
        let window = (line >> (2 * (place + MAX_REACH) - half)) as usize;
        let mask = (1 << half) - 1;
        self.table[window & mask | window >> 2 & mask << half]
    }

    fn new(rule: WinRule) -> Self {
        let reach = if rule == WinRule::ExactFive { MAX_REACH } else { MAX_REACH - 1 };
        let mut shapes = Self { reach, table: vec![[Shape::Dead; 2]; 1 << (4 * reach)] };
        // One more stone makes a larger index, whose shape is then known.
        for cells in (0..shapes.table.len()).rev() {
            shapes.table[cells] = [0, 1].map(|side| shapes.work_out(cells, side, rule));
        }
        shapes
    }

    fn work_out(&self, cells: usize, side: usize, rule: WinRule) -> Shape {
        let cell = |at: usize| cells >> (2 * at) & 3;
        let is_own = |at: &usize| cell(*at) == 1 << side;
        let before = (0..self.reach).rev();
        let after = self.reach..2 * self.reach;
        let run = before.take_while(is_own).count() + 1 + after.take_while(is_own).count();
        if run == 5 || run > 5 && rule == WinRule::Freestyle {
            return Shape::Five;
        }
        let mut best = Shape::Dead;
        let mut second = Shape::Dead;
        for at in (0..2 * self.reach).filter(|&at| cell(at) == 0) {
            let made = self.table[cells | 1 << (2 * at + side)][side];
            (best, second) = (best.max(made), second.max(best.min(made)));
        }
        Shape::before(best, second)
    }
}

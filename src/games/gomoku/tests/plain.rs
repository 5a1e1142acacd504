//! Gomoku by its rules alone: a grid, and counting along its lines.

use fastrand::Rng;

use crate::games::gomoku::WinRule;
use crate::games::gomoku::board::GomokuBoard;
use crate::games::gomoku::shape::Shape;
use crate::games::gomoku::side::{SIDES, Side};
use crate::games::gomoku::square::GomokuSquare;

pub const RULES: [WinRule; 2] = [WinRule::Freestyle, WinRule::ExactFive];
const STEPS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// A slow gomoku board that only knows the rules, for tests to compare the engine with.
#[derive(Clone, Debug)]
pub struct ReferenceBoard {
    rows: Vec<Vec<Option<Side>>>,
    rule: WinRule,
}

impl ReferenceBoard {
    /// Scattered stones with no five among them. Black has about `black` of every 100.
    pub fn random(
        rng: &mut Rng,
        (width, height): (usize, usize),
        stones: usize,
        black: u32,
        rule: WinRule,
    ) -> Self {
        let mut plain = Self { rows: vec![vec![None; width]; height], rule };
        for square in rng.choose_multiple(plain.empty(), stones) {
            let side = SIDES[usize::from(rng.u32(..100) >= black)];
            if !plain.makes_five(square, side) {
                plain.set(square, Some(side));
            }
        }
        plain
    }

    /// With Black to move, and the stones put in any order.
    pub fn board(&self, rng: &mut Rng) -> GomokuBoard {
        let mut board = GomokuBoard::new(self.rows[0].len(), self.rows.len(), self.rule).unwrap();
        let mut stones: Vec<_> =
            board.squares().filter_map(|at| Some((at, self.rows[at.row()][at.column()]?))).collect();
        rng.shuffle(&mut stones);
        stones.into_iter().for_each(|(square, side)| board.put(square, side));
        board.mover = Side::Black;
        board
    }

    pub fn set(&mut self, square: GomokuSquare, stone: Option<Side>) {
        self.rows[square.row()][square.column()] = stone;
    }

    /// Asks a question with one more stone on the board.
    pub fn with<T>(&mut self, square: GomokuSquare, side: Side, ask: impl FnOnce(&mut Self) -> T) -> T {
        assert_eq!(self.rows[square.row()][square.column()], None);
        self.set(square, Some(side));
        let answer = ask(self);
        self.set(square, None);
        answer
    }

    pub fn empty(&self) -> Vec<GomokuSquare> {
        let all = (0..self.rows.len())
            .flat_map(|row| (0..self.rows[0].len()).map(move |at| GomokuSquare::new(at, row)));
        all.filter(|at| self.rows[at.row()][at.column()].is_none()).collect()
    }

    pub fn makes_five(&self, square: GomokuSquare, side: Side) -> bool {
        (0..4).any(|direction| self.is_five(square, side, direction))
    }

    pub fn fives(&self, side: Side) -> Vec<GomokuSquare> {
        self.empty().into_iter().filter(|&square| self.makes_five(square, side)).collect()
    }

    /// The shape of a stone on this square. Those below `least` are not told apart, and count as dead.
    pub fn shape(&mut self, square: GomokuSquare, side: Side, direction: usize, least: Shape) -> Shape {
        use Shape::*;
        if self.is_five(square, side, direction) {
            return Five;
        }
        let needed = match least {
            Five => return Dead,
            Four => Five,
            Three => Four,
            _ => Three,
        };
        let near: Vec<_> = (-4..=4)
            .filter(|&steps| steps != 0)
            .filter_map(|steps| self.cell(square, direction, steps))
            .collect();
        let empty = near.into_iter().filter(|(_, stone)| stone.is_none());
        let made: Vec<_> = empty
            .map(|(at, _)| self.with(at, side, |plain| plain.shape(square, side, direction, needed)))
            .collect();
        let count = |shape| made.iter().filter(|&&made| made == shape).count();
        let definitions = [
            (OpenFour, count(Five) >= 2),
            (Four, count(Five) == 1),
            (WideThree, count(OpenFour) >= 2),
            (OpenThree, count(OpenFour) == 1),
            (Three, count(Four) >= 1),
            (WideTwo, count(WideThree) >= 2),
            (OpenTwo, count(WideThree) + count(OpenThree) >= 1),
            (Two, count(Three) >= 1),
        ];
        definitions.into_iter().find(|definition| definition.1).map_or(Dead, |definition| definition.0)
    }

    /// Whether Black, to move, wins by fours alone. Every square is tried at every turn.
    pub fn wins_by_fours(&mut self) -> bool {
        !self.fives(Side::Black).is_empty() || self.empty().into_iter().any(|square| self.four_wins(square))
    }

    fn four_wins(&mut self, square: GomokuSquare) -> bool {
        self.with(square, Side::Black, |plain| match plain.fives(Side::Black).first() {
            Some(&five) => {
                plain.fives(Side::White).is_empty() && plain.with(five, Side::White, Self::wins_by_fours)
            }
            None => false,
        })
    }

    fn cell(
        &self,
        from: GomokuSquare,
        direction: usize,
        steps: isize,
    ) -> Option<(GomokuSquare, Option<Side>)> {
        let column = from.column().checked_add_signed(steps * STEPS[direction].0)?;
        let row = from.row().checked_add_signed(steps * STEPS[direction].1)?;
        let stone = *self.rows.get(row)?.get(column)?;
        Some((GomokuSquare::new(column, row), stone))
    }

    fn is_five(&self, square: GomokuSquare, side: Side, direction: usize) -> bool {
        let is_own = |steps| self.cell(square, direction, steps).is_some_and(|cell| cell.1 == Some(side));
        let run = 1
            + (1..).take_while(|&steps| is_own(steps)).count()
            + (1..).take_while(|&steps| is_own(-steps)).count();
        run == 5 || run > 5 && self.rule == WinRule::Freestyle
    }
}

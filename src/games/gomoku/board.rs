//! A position, with what a stone of either side would make on every empty square.
//!
//! A stone changes only the squares within reach on its four lines. Nothing is ever taken back: a search
//! plays on a copy.

use super::rating::{Rating, Ratings, ShapeQuad, THREATS, Threat};
use super::shape::{MAX_REACH, Shape, Shapes, WinRule};
use super::side::{SIDES, Side};
use super::square::{DIRECTIONS, GomokuSquare, LINES, MAX_SIDE, SQUARES, SquareSet};
use super::weights::PRESENCE;
use crate::hash::{hash_of, scrambled};

/// A gomoku position, with what a stone of either side would make on each empty square.
#[derive(Clone)]
pub struct GomokuBoard {
    pub width: usize,
    pub height: usize,
    pub mover: Side,
    shapes: &'static Shapes,
    ratings: &'static Ratings,
    /// By direction, in the form that [`Shapes`] reads.
    lines: [[u64; LINES]; 4],
    empty: SquareSet,
    stones: usize,
    hash: u64,
    prospects: [Prospects; 2],
}

/// What one side could make on each square. A square that is not empty has only dead shapes.
#[derive(Clone)]
struct Prospects {
    quads: [ShapeQuad; SQUARES],
    /// The squares of each threat, and how many they are. Those of [`Threat::None`] mean nothing.
    squares: [SquareSet; THREATS],
    counts: [i16; THREATS],
    /// The sum over the squares, for when the side is to move and for when it waits.
    worth: [i32; 2],
}

impl Prospects {
    #[inline]
    fn set(&mut self, square: GomokuSquare, quad: ShapeQuad, ratings: &Ratings) {
        let old = ratings.of(std::mem::replace(&mut self.quads[square.index()], quad));
        let new = ratings.of(quad);
        self.worth = [0, 1].map(|role| self.worth[role] + i32::from(new.worth[role] - old.worth[role]));
        if old.threat != new.threat {
            for (threat, change) in [(old.threat, -1), (new.threat, 1)] {
                self.squares[threat as usize].toggle(square);
                self.counts[threat as usize] += change;
            }
        }
    }
}

impl GomokuBoard {
    /// An empty board, with Black to move.
    pub fn new(width: usize, height: usize, rule: WinRule) -> Result<Self, String> {
        if [width, height].iter().any(|side| !(5..=MAX_SIDE).contains(side)) {
            let message =
                format!("a gomoku board has 5 to {MAX_SIDE} squares a side, not {width} by {height}");
            return Err(message);
        }
        let prospects = Prospects {
            quads: [ShapeQuad::default(); SQUARES],
            squares: [SquareSet::default(); THREATS],
            counts: [0; THREATS],
            worth: [0; 2],
        };
        let mut board = Self {
            width,
            height,
            mover: Side::Black,
            shapes: Shapes::of(rule),
            ratings: Ratings::get(),
            lines: [[u64::MAX; LINES]; 4],
            empty: SquareSet::default(),
            stones: 0,
            hash: hash_of((width, height, rule as usize)),
            prospects: [prospects.clone(), prospects],
        };
        board.empty = board.squares().collect();
        for square in board.squares() {
            for (lines, (line, place)) in board.lines.iter_mut().zip(square.places()) {
                lines[line] &= !(3 << (2 * (place + MAX_REACH)));
            }
        }
        for square in board.squares() {
            for (direction, (line, place)) in square.places().into_iter().enumerate() {
                board.refresh(square, direction, board.lines[direction][line], place);
            }
        }
        Ok(board)
    }

    /// Row by row from the top.
    pub fn squares(&self) -> impl Iterator<Item = GomokuSquare> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| GomokuSquare::new(column, row)))
    }

    /// A square's name as a person writes it: `a1` is at the bottom left.
    pub fn name(&self, square: GomokuSquare) -> String {
        format!("{}{}", char::from(b'a' + square.column() as u8), self.height - square.row())
    }

    pub fn empty(&self) -> SquareSet {
        self.empty
    }

    pub fn stones(&self) -> usize {
        self.stones
    }

    pub fn is_full(&self) -> bool {
        self.stones == self.width * self.height
    }

    /// It differs between sizes and rules too, so that a table can outlast a game.
    pub fn hash(&self) -> u64 {
        self.hash ^ self.mover as u64
    }

    pub fn owner(&self, square: GomokuSquare) -> Option<Side> {
        let cell = self.lines[0][square.row()] >> (2 * (square.column() + MAX_REACH)) & 3;
        SIDES.into_iter().find(|&side| cell == 1 << side as usize)
    }

    /// The side with a five on the board.
    pub fn winner(&self) -> Option<Side> {
        self.squares().find_map(|square| {
            let side = self.owner(square)?;
            let lines = self.lines.iter().zip(square.places());
            let mut shapes = lines.map(|(lines, (line, at))| self.shapes.at(lines[line], at)[side as usize]);
            shapes.any(|shape| shape == Shape::Five).then_some(side)
        })
    }

    /// Puts a stone on an empty square, and gives the move to the other side.
    pub fn put(&mut self, square: GomokuSquare, side: Side) {
        self.mover = !side;
        self.stones += 1;
        self.empty.toggle(square);
        self.hash ^= scrambled((2 * square.index() + side as usize) as u64);
        for prospects in &mut self.prospects {
            prospects.set(square, ShapeQuad::default(), self.ratings);
        }
        let places = square.places();
        for direction in DIRECTIONS {
            let (line, place) = places[direction];
            self.lines[direction][line] |= 1 << (2 * (place + MAX_REACH) + side as usize);
            let cells = self.lines[direction][line];
            for steps in empty_cells(cells, place, self.shapes.reach) {
                let neighbour = square.moved(direction, steps);
                self.refresh(neighbour, direction, cells, place.wrapping_add_signed(steps));
            }
        }
    }

    /// The position after the mover's stone.
    #[inline(always)]
    pub fn after(&self, square: GomokuSquare) -> Self {
        let mut next = self.clone();
        next.put(square, self.mover);
        next
    }

    /// The same stones, with the other side to move.
    pub fn passed(&self) -> Self {
        Self { mover: !self.mover, ..self.clone() }
    }

    pub fn shape(&self, side: Side, square: GomokuSquare, direction: usize) -> Shape {
        self.prospects[side as usize].quads[square.index()].shape(direction)
    }

    pub fn rating(&self, side: Side, square: GomokuSquare) -> &'static Rating {
        self.ratings.of(self.prospects[side as usize].quads[square.index()])
    }

    /// How many squares make just this threat.
    pub fn count(&self, side: Side, threat: Threat) -> i16 {
        self.prospects[side as usize].counts[threat as usize]
    }

    /// A square that makes just this threat.
    pub fn find(&self, side: Side, threat: Threat) -> Option<GomokuSquare> {
        let squares = &self.prospects[side as usize].squares[threat as usize];
        if self.count(side, threat) == 0 { None } else { squares.iter().next() }
    }

    /// The squares that make this threat or a greater one.
    #[inline]
    pub fn at_least(&self, side: Side, threat: Threat) -> SquareSet {
        let sets = &self.prospects[side as usize].squares[threat as usize..];
        sets.iter().fold(SquareSet::default(), |all, &set| all | set)
    }

    /// The empty squares of a line that could share a five with this one.
    pub fn along(&self, square: GomokuSquare, direction: usize) -> impl Iterator<Item = GomokuSquare> {
        let (line, place) = square.places()[direction];
        empty_cells(self.lines[direction][line], place, 4).map(move |steps| square.moved(direction, steps))
    }

    /// How well the mover stands, if neither side has a four or an open three.
    pub fn estimate(&self) -> i32 {
        let worth = |side: Side, role: usize| {
            let Prospects { counts, worth, .. } = &self.prospects[side as usize];
            let weights: [i32; THREATS] = PRESENCE[role];
            let presence = counts.iter().zip(weights).map(|(&count, weight)| i32::from(count != 0) * weight);
            worth[role] + presence.sum::<i32>()
        };
        worth(self.mover, 0) - worth(!self.mover, 1)
    }

    #[inline(always)]
    fn refresh(&mut self, square: GomokuSquare, direction: usize, cells: u64, place: usize) {
        for (prospects, shape) in self.prospects.iter_mut().zip(self.shapes.at(cells, place)) {
            prospects.set(square, prospects.quads[square.index()].with(direction, shape), self.ratings);
        }
    }
}

/// The steps from a place of a line to each empty cell within reach.
fn empty_cells(cells: u64, place: usize, reach: usize) -> impl Iterator<Item = isize> {
    let window = cells >> (2 * (place + MAX_REACH - reach));
    let mut empty = !(window | window >> 1) & 0x55_5555 & ((1 << (4 * reach + 2)) - 1);
    std::iter::from_fn(move || {
        let cell = (empty != 0).then(|| empty.trailing_zeros() / 2)?;
        empty &= empty - 1;
        Some(cell as isize - reach as isize)
    })
}

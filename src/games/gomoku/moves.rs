//! The moves that are worth a look, and their order.

use smallvec::SmallVec;

use super::board::GomokuBoard;
use super::rating::Threat;
use super::shape::Shape;
use super::side::Side;
use super::square::{DIRECTIONS, GomokuSquare, SquareSet};

/// Whether the mover faces an open three, or anything else that one stone turns into two ways to five.
pub fn is_threatened(board: &GomokuBoard) -> bool {
    board.count(!board.mover, Threat::OpenFour) > 0
}

/// The squares that may stop all the opponent's open fours. Any other move loses, unless it makes a four.
///
/// To stop one, a stone must take its square or one of the two that would then make five.
pub fn blocks(board: &GomokuBoard) -> SquareSet {
    let opponent = !board.mover;
    let makes_four = |square, direction| board.shape(opponent, square, direction) >= Shape::Four;
    let mut blocks = board.empty();
    for threat in board.at_least(opponent, Threat::OpenFour).iter() {
        let directions = DIRECTIONS.filter(|&direction| makes_four(threat, direction));
        let stopping = |at| board.along(threat, at).filter(move |&square| makes_four(square, at));
        blocks = blocks & directions.flat_map(stopping).collect();
    }
    blocks
}

/// The delay rule: if nothing forces, and the opponent's latent threats cross more strongly than the mover's
/// do anywhere, these are his best crossings. A stone on one takes away the fork that he could prepare there.
pub fn delays(board: &GomokuBoard) -> SquareSet {
    let own = board.mover;
    let theirs = !board.mover;
    let squares = |side: Side| board.at_least(side, Threat::Latent).iter();
    let best = |side| squares(side).map(|square| board.rating(side, square).crossing).max().unwrap_or(0);
    let strongest = best(theirs);
    if strongest <= best(own) || !board.at_least(theirs, Threat::OpenFour).is_empty() {
        return SquareSet::default();
    }
    squares(theirs).filter(|&square| board.rating(theirs, square).crossing == strongest).collect()
}

/// Against an open three every defence, and else the squares where either side makes a latent threat or more.
pub fn candidates(board: &GomokuBoard) -> SquareSet {
    if is_threatened(board) {
        return blocks(board) | board.at_least(board.mover, Threat::Four);
    }
    let lively = board.at_least(Side::Black, Threat::Latent) | board.at_least(Side::White, Threat::Latent);
    if lively.is_empty() { board.empty() } else { lively }
}

/// Candidate moves in gomoku, the most urgent first. They are sorted only as far as they are taken.
pub struct MoveQueue(SmallVec<[(i16, GomokuSquare); 128]>);

impl MoveQueue {
    pub fn new(board: &GomokuBoard, squares: SquareSet) -> Self {
        let urgency =
            |at| board.rating(board.mover, at).urgency[0] + board.rating(!board.mover, at).urgency[1];
        Self(squares.iter().map(|square| (urgency(square), square)).collect())
    }

    pub fn promote(&mut self, square: GomokuSquare, by: i16) {
        if let Some((urgency, _)) = self.0.iter_mut().find(|entry| entry.1 == square) {
            *urgency += by;
        }
    }

    /// Takes a square out of turn, and tells whether it was there.
    pub fn remove(&mut self, square: GomokuSquare) -> bool {
        self.0.iter().position(|entry| entry.1 == square).map(|at| self.0.swap_remove(at)).is_some()
    }
}

impl Iterator for MoveQueue {
    type Item = (i16, GomokuSquare);

    fn next(&mut self) -> Option<Self::Item> {
        let most = self.0.iter().map(|entry| entry.0).max()?;
        let at = self.0.iter().position(|entry| entry.0 == most)?;
        Some(self.0.swap_remove(at))
    }
}

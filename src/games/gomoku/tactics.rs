//! Scores, and the short forced lines that are played out before a position is estimated.

use super::board::GomokuBoard;
use super::clock::Clock;
use super::moves::{blocks, is_threatened};
use super::rating::Threat;
use super::shape::Shape;
use super::square::{DIRECTIONS, GomokuSquare, SQUARES, SquareSet};

/// Less the number of stones when the five is made, so that a sooner win is better by any path.
pub const WIN: i32 = 30_000;
/// Any score beyond this is a win.
pub const DECIDED: i32 = WIN - 2 * SQUARES as i32;
/// No estimate is beyond this.
const HOPELESS: i32 = 12_000;
const LONGEST_CHAIN: u32 = 12;

fn win_in(board: &GomokuBoard, plies: usize) -> i32 {
    WIN - (board.stones() + plies) as i32
}

pub fn estimate(board: &GomokuBoard) -> i32 {
    board.estimate().clamp(-HOPELESS, HOPELESS)
}

/// The mover's score, if it shows without a move being played.
pub fn evident(board: &GomokuBoard) -> Option<i32> {
    let own = board.mover;
    let theirs = !board.mover;
    match board.count(theirs, Threat::Five) {
        _ if board.count(own, Threat::Five) > 0 => Some(win_in(board, 1)),
        2.. => Some(-win_in(board, 2)),
        1 => None,
        _ if board.count(own, Threat::OpenFour) > 0 => Some(win_in(board, 3)),
        _ if board.count(own, Threat::DoubleThree) > 0 && board.at_least(theirs, Threat::Four).is_empty() => {
            Some(win_in(board, 5))
        }
        _ => board.is_full().then_some(0),
    }
}

/// The mover's score, once fours and open threes are answered.
pub fn settle(board: &GomokuBoard, mut alpha: i32, beta: i32, clock: &mut Clock) -> i32 {
    if let Some(score) = evident(board) {
        return score;
    }
    if let Some(block) = board.find(!board.mover, Threat::Five) {
        return -settle(&board.after(block), -beta, -alpha, clock);
    }
    if clock.tick() {
        return 0;
    }
    if !is_threatened(board) {
        let score = estimate(board);
        return if score >= beta { score } else { chain_of_fours(board, clock).unwrap_or(score) };
    }
    if let Some(win) = chain_of_fours(board, clock) {
        return win;
    }
    // A four of the mover's own may yet save him, but those are not tried here.
    let has_four = !board.at_least(board.mover, Threat::Four).is_empty();
    let mut best = if has_four { -HOPELESS } else { -win_in(board, 4) };
    for block in blocks(board).iter() {
        best = best.max(-settle(&board.after(block), -beta, -alpha, clock));
        alpha = alpha.max(best);
        if best >= beta {
            break;
        }
    }
    best
}

/// The score of a win by fours that each build on the one before, up to an evident win. Most wins by fours
/// are such, and they are far cheaper to look for. The opponent must have no four.
pub fn chain_of_fours(board: &GomokuBoard, clock: &mut Clock) -> Option<i32> {
    extend_chain(board, board.at_least(board.mover, Threat::FourPlus), LONGEST_CHAIN, clock)
}

fn extend_chain(board: &GomokuBoard, fours: SquareSet, length: u32, clock: &mut Clock) -> Option<i32> {
    let own = board.mover;
    fours.iter().find_map(|four| {
        if length == 0 || clock.tick() {
            return None;
        }
        let mut next = board.after(four);
        if let Some(score) = evident(&next).filter(|&score| score < -DECIDED) {
            return Some(-score);
        }
        next.put(next.find(own, Threat::Five)?, !own);
        if let Some(score) = evident(&next) {
            return (score > DECIDED).then_some(score);
        }
        let sequels = match next.count(!own, Threat::Five) {
            0 => next.at_least(own, Threat::FourPlus) & fours_through(&next, four),
            _ => next.at_least(own, Threat::Four) & next.at_least(!own, Threat::Five),
        };
        extend_chain(&next, sequels, length - 1, clock)
    })
}

/// The squares where the mover makes a four in line with his stone.
fn fours_through(board: &GomokuBoard, stone: GomokuSquare) -> SquareSet {
    let fours = |at: usize| {
        board.along(stone, at).filter(move |&square| board.shape(board.mover, square, at) >= Shape::Four)
    };
    DIRECTIONS.flat_map(fours).collect()
}

//! Alpha-beta search, deepened step by step.
//!
//! It leaves out unlikely moves, so its wins are judgements and not proofs.

use super::board::GomokuBoard;
use super::clock::Clock;
use super::moves::{MoveQueue, candidates, delays, is_threatened};
use super::rating::Threat;
use super::square::{GomokuSquare, SQUARES, SquareSet};
use super::table::TranspositionTable;
use super::tactics::{DECIDED, WIN, chain_of_fours, estimate, evident, settle};
use super::weights::DELAY_URGENCY;

/// Depths are in fractions of a move, since a forced move uses up less than a free one.
const PLY: i32 = 4;
const MAX_DEPTH: i32 = 60 * PLY;
/// How far an estimate may move with each fraction of depth, down and up.
const FUTILITY_MARGIN: i32 = 45;
const RAZOR_MARGIN: i32 = 70;
/// For the move that last refuted a position with as many stones.
const KILLER_URGENCY: i16 = 100;
/// A move that the delay rule names is played unless another scores this much more.
const DELAY_PREFERENCE: i32 = 30;
/// A win or loss is believed when it has lasted for so many depths.
const CONFIRMATIONS: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

/// What the gomoku search remembers of a position that it has searched.
#[derive(Clone, Copy)]
pub struct SearchEntry {
    best: GomokuSquare,
    score: i16,
    depth: u8,
    bound: Bound,
}

impl SearchEntry {
    /// Whether it tells on which side of `beta` the score lies. A win or a loss holds at any depth.
    fn settles(&self, depth: i32, beta: i32) -> bool {
        let score = i32::from(self.score);
        let is_deep = i32::from(self.depth) >= depth;
        if score >= beta {
            self.bound != Bound::AtMost && (is_deep || score > DECIDED)
        } else {
            self.bound != Bound::AtLeast && (is_deep || score < -DECIDED)
        }
    }
}

/// An iteratively deepened alpha-beta search for one move of gomoku.
pub struct GomokuSearch<'a> {
    table: &'a mut TranspositionTable<SearchEntry>,
    clock: Clock,
    uses_delay_rule: bool,
    killers: [GomokuSquare; SQUARES],
    /// The number of stones at the root, and its best move and score so far.
    root: usize,
    choice: Option<(GomokuSquare, i32)>,
    /// The root's moves that the delay rule names.
    preferred: SquareSet,
}

impl<'a> GomokuSearch<'a> {
    pub fn new(table: &'a mut TranspositionTable<SearchEntry>, clock: Clock, uses_delay_rule: bool) -> Self {
        let killers = [GomokuSquare::default(); SQUARES];
        let preferred = SquareSet::default();
        Self { table, clock, uses_delay_rule, killers, root: 0, choice: None, preferred }
    }

    /// The best move and its score. Neither side may have a four. None if the board is full.
    pub fn run(mut self, board: &GomokuBoard) -> Option<(GomokuSquare, i32)> {
        self.root = board.stones();
        self.choice = Some((self.moves(board).next()?.1, 0));
        let mut confirmations = 0;
        for depth in (PLY..=MAX_DEPTH).step_by(PLY as usize) {
            // Among wins, or among losses, only the length counts.
            self.preferred =
                if self.uses_delay_rule && confirmations == 0 { delays(board) } else { SquareSet::default() };
            let score = self.expand(board, depth, -WIN, WIN, self.choice.map(|choice| choice.0));
            confirmations = if score.abs() > DECIDED { confirmations + 1 } else { 0 };
            if self.clock.has_expired() || confirmations == CONFIRMATIONS {
                break;
            }
        }
        self.choice
    }

    /// The mover's score, or a bound on it if it is outside the window. It means nothing once time is up.
    fn score(&mut self, board: &GomokuBoard, depth: i32, alpha: i32, beta: i32) -> i32 {
        if depth <= 0 {
            return settle(board, alpha, beta, &mut self.clock);
        }
        if let Some(score) = evident(board) {
            return score;
        }
        if let Some(block) = board.find(!board.mover, Threat::Five) {
            return -self.score(&board.after(block), depth, -beta, -alpha);
        }
        if self.clock.tick() {
            return 0;
        }
        let is_scout = beta - alpha == 1;
        let standing = (is_scout && !is_threatened(board) && beta.abs() < DECIDED).then(|| estimate(board));
        if let Some(score) = standing.filter(|score| score - FUTILITY_MARGIN * depth >= beta) {
            return score - FUTILITY_MARGIN * depth;
        }
        let known = self.table.get(board.hash());
        if let Some(entry) = known {
            if is_scout && entry.settles(depth, beta) {
                return entry.score.into();
            }
        } else if let Some(win) = chain_of_fours(board, &mut self.clock) {
            return win;
        }
        if let Some(score) = standing.filter(|score| score + RAZOR_MARGIN * depth <= alpha) {
            return score + RAZOR_MARGIN * depth;
        }
        // A position that no earlier depth has met is seldom important.
        let depth = if known.is_none() && depth > 4 * PLY { depth - PLY } else { depth };
        self.expand(board, depth, alpha, beta, known.map(|entry| entry.best))
    }

    /// Tries the moves, the `favourite` first.
    fn expand(
        &mut self,
        board: &GomokuBoard,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        favourite: Option<GomokuSquare>,
    ) -> i32 {
        let is_root = board.stones() == self.root;
        let is_scout = beta - alpha == 1;
        let is_forced = is_threatened(board);
        let mut moves = self.moves(board);
        let favourite = favourite.filter(|&square| moves.remove(square));
        let moves = favourite.into_iter().chain(moves.map(|(_, square)| square));
        let mut best = SearchEntry {
            best: GomokuSquare::default(),
            score: -WIN as i16,
            depth: depth as u8,
            bound: Bound::AtMost,
        };
        for (rank, square) in moves.enumerate() {
            // A loss is accepted only when every move has been tried.
            if !is_root && i32::from(best.score) > -DECIDED && rank >= breadth(depth) {
                break;
            }
            let next = board.after(square);
            let is_four = next.count(board.mover, Threat::Five) > 0;
            let rest = depth - if is_forced && !is_four { PLY / 2 } else { PLY };
            let bonus = if is_root && self.preferred.contains(square) { DELAY_PREFERENCE } else { 0 };
            let mut search = |depth, beta: i32| bonus - self.score(&next, depth, bonus - beta, bonus - alpha);
            let reduction = reduction(depth, rank, is_scout);
            let mut score = search(rest - reduction, if rank == 0 { beta } else { alpha + 1 });
            if score > alpha && reduction > 0 {
                score = search(rest, alpha + 1);
            }
            if rank > 0 && alpha < score && score < beta {
                score = search(rest, beta);
            }
            if self.clock.has_expired() {
                return 0;
            }
            if rank == 0 || score > alpha {
                best.best = square;
            }
            best.score = best.score.max(score as i16);
            if score > alpha {
                (alpha, best.bound) = (score, Bound::Exact);
                if is_root {
                    self.choice = Some((square, score));
                }
            }
            if score >= beta {
                best.bound = Bound::AtLeast;
                self.killers[board.stones()] = square;
                break;
            }
        }
        if best.score == -WIN as i16 {
            // Nothing stops the opponent's threats.
            return settle(board, alpha, beta, &mut self.clock);
        }
        self.table.set(board.hash(), best);
        best.score.into()
    }

    fn moves(&self, board: &GomokuBoard) -> MoveQueue {
        let mut squares = candidates(board);
        // The root leaves out nothing but sure losses, and needs a move even then.
        if board.stones() == self.root && (squares.is_empty() || !is_threatened(board)) {
            squares = board.empty();
        }
        let mut moves = MoveQueue::new(board, squares);
        if self.uses_delay_rule {
            delays(board).iter().for_each(|square| moves.promote(square, DELAY_URGENCY));
        }
        if board.stones() != self.root {
            moves.promote(self.killers[board.stones()], KILLER_URGENCY);
        }
        moves
    }
}

/// How many moves are tried.
fn breadth(depth: i32) -> usize {
    (3 + depth / 2) as usize
}

/// How much less deeply a late move is searched, until it proves good.
fn reduction(depth: i32, rank: usize, is_scout: bool) -> i32 {
    // Twice the logarithm, which rounds more finely.
    let log = |number: usize| (number * number).ilog2() as i32;
    let reduction = log(rank + 1) * log((depth / PLY + 1) as usize) / 4;
    if is_scout { reduction } else { reduction * 2 / 3 }
}

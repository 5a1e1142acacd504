//! What can be proven of a game: the best score of a puzzle, or the value of a game for two.

mod duel;
mod puzzle;
mod retrograde;

pub use self::duel::solve_duel;
#[cfg(test)]
pub use self::puzzle::in_depth;
pub use self::puzzle::solve_puzzle;

/// A sequence of moves from the start of a game, and the score that it stands for.
#[derive(Clone, Debug)]
pub struct LineOfPlay {
    pub moves: Vec<usize>,
    /// The score of the player who moves first.
    pub score: u8,
    /// No play gets that player more, or in a game for two, none against the best defence.
    pub is_best: bool,
    /// No line to this score is shorter.
    pub is_shortest: bool,
}

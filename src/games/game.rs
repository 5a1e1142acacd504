//! What a player needs to know of a game.

use smallvec::SmallVec;

use super::picture::GamePicture;
use crate::clock::Instant;
use crate::diagnostic::Error;
use crate::watch::Limit;

pub const WIN: u8 = 100;
pub const DRAW: u8 = 50;
pub const LOSS: u8 = 0;

/// The score of each player, from [`LOSS`] to [`WIN`]. The scores need not have a constant sum.
pub type Scores = SmallVec<[u8; 16]>;

/// The rules of a game together with one position, which at first is the start. A move is an index into the
/// position's list of moves, which is the same whenever that position comes up. [`Self::turn`] must be called
/// between a change of position and any use of a move.
pub trait Game {
    /// The players, in the order of their scores.
    fn players(&self) -> &[Player];

    /// Appends the position to `position`. It has all that the future depends on, except for [`Self::repetition`].
    fn save(&self, position: &mut Vec<u32>);

    fn restore(&mut self, position: &[u32]);

    /// Finds who moves and the legal moves. It fails if a rule cannot be run.
    fn turn(&mut self) -> Result<Turn, Error>;

    fn play(&mut self, choice: usize) -> Result<(), Error>;

    /// A number below [`MOVE_KINDS`] that like moves share from one position to another, for a player to learn by.
    fn kind(&self, choice: usize) -> usize;

    /// The move as a Prolog term, which no other move of the position has.
    fn name(&self, choice: usize) -> String;

    /// The names of all the position's moves, of which there are so many.
    fn names(&self, moves: usize) -> Vec<String> {
        (0..moves).map(|choice| self.name(choice)).collect()
    }

    /// About what a move and the next turn cost now, so that a search reads the clock often enough.
    fn work(&self) -> usize {
        WORK_PER_POSITION
    }

    /// Why this is no move here. It is a term, or only the arguments of one, as `e2 e5`.
    fn refusal(&mut self, attempt: &str) -> String;

    fn picture(&self) -> Option<GamePicture>;

    /// Takes the pieces off these squares of the picture, to learn what the result depends on.
    fn clear(&mut self, _squares: &[&str]) {}

    /// None if no position of this game can come up again, or if it may do so freely.
    fn repetition(&self) -> Option<Repetition> {
        None
    }

    /// The move of a player that knows this game, if there is one.
    fn expert(&mut self, _deadline: Instant) -> Option<Advice> {
        None
    }

    /// From now on, a rule that runs for long ends in an error once `alarm` says so.
    fn stop_when(&mut self, _alarm: Box<dyn Fn() -> Option<Limit>>) {}

    /// What to show of a position that has no picture.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }

    /// Plays one of the moves of `position`. For the first of them, that must be the present one, with its turn known.
    fn branch(&mut self, position: &[u32], choice: usize) -> Result<(), Error> {
        if choice > 0 {
            self.restore(position);
            self.turn()?;
        }
        self.play(choice)
    }

    fn position(&self) -> Vec<u32> {
        let mut position = Vec::new();
        self.save(&mut position);
        position
    }
}

/// The number of kinds into which [`Game::kind`] sorts moves.
pub const MOVE_KINDS: usize = 1 << 14;
/// The work of one move and the next turn in a small game.
pub const WORK_PER_POSITION: usize = 200;

/// One of those who take turns in a game.
#[derive(Clone, Debug)]
pub struct Player {
    pub name: String,
    /// It stands for dice: its moves are drawn by lot.
    pub is_random: bool,
}

/// Whose turn it is in a position and how many moves there are, or the scores if the game is over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    /// There is at least one move.
    To {
        player: usize,
        moves: usize,
    },
    Over(Scores),
}

impl Turn {
    /// The player to move, or 0 if the game is over.
    pub fn player(&self) -> usize {
        if let Self::To { player, .. } = self { *player } else { 0 }
    }

    pub fn moves(&self) -> usize {
        if let Self::To { moves, .. } = self { *moves } else { 0 }
    }
}

/// The game ends with these scores when a position with this key comes up for the third time.
pub struct Repetition {
    pub key: u64,
    pub scores: Scores,
}

/// A recommended move, with the reason for it.
pub struct Advice {
    pub choice: usize,
    /// A clause without a full stop, such as "it blocks the open three at h8, i8 and j8".
    pub reason: String,
}

/// The names in a move as someone typed it: `move(e2, 'A-1')` has `move`, `e2` and `A-1`.
pub fn words(attempt: &str) -> Vec<&str> {
    attempt.split(|c: char| c.is_whitespace() || "(),'".contains(c)).filter(|word| !word.is_empty()).collect()
}

/// A square's name as its labels spell it, in lower case: `a1` for `A-1`. A number keeps its sign.
pub fn unpunctuated(word: &str) -> String {
    let kept = word.char_indices().filter(|&(at, c)| at == 0 || c.is_alphanumeric());
    kept.flat_map(|(_, c)| c.to_lowercase()).collect()
}

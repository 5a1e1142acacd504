//! What is known of a game, beside a line of play.

use crate::games::{GamePicture, Record, Turn};

/// What solving a game has found out, beside the plan.
#[derive(Default)]
pub(crate) struct GameAnalysis {
    pub players: usize,
    /// Who moves first. The score is that player's.
    pub first: String,
    pub score: Option<u8>,
    pub is_proven: bool,
    /// Who makes each move of the plan.
    pub movers: Vec<String>,
    /// The scores at the end of the plan. A drawn line may never end, and then has none.
    pub scores: Option<Scoreboard>,
    pub picture: Option<GamePicture>,
    /// Without a plan: the general player's first move, and why.
    pub advice: Option<(String, String)>,
    /// Why there is no answer, where more time would not help.
    pub obstacle: Option<&'static str>,
}

/// Each player's name and score, once the game is over.
pub(crate) type Scoreboard = Vec<(String, u8)>;

pub(crate) fn scoreboard(record: &Record) -> Option<Scoreboard> {
    let Turn::Over(scores) = record.turn() else { return None };
    let players = record.game().players().iter().zip(scores).filter(|(player, _)| !player.is_random);
    Some(players.map(|(player, &score)| (player.name.clone(), score)).collect())
}

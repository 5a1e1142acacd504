//! The jobs that differ for a game: it has scores rather than a goal, and a Zillions file has no axioms.

mod check;
mod solve;
mod verify;

pub(super) use check::check_zillions;
pub(crate) use solve::GameAnalysis;
pub(super) use solve::solve_game;
pub(super) use verify::verify_game;

use crate::games::{Record, Turn};

/// Each player's name and score, once the game is over.
pub(crate) type Scoreboard = Vec<(String, u8)>;

pub(crate) fn scoreboard(record: &Record) -> Option<Scoreboard> {
    let Turn::Over(scores) = record.turn() else { return None };
    let players = record.game().players().iter().zip(scores).filter(|(player, _)| !player.is_random);
    Some(players.map(|(player, &score)| (player.name.clone(), score)).collect())
}

//! Who moves when.

use super::names::NameTable;
use super::node::{SExpr, ZrfResult};

const MOST_TURNS: usize = 10_000;

/// The sequence of turns in a Zillions game, part of which repeats.
pub struct TurnOrder {
    pub turns: Vec<TurnRule>,
    /// Those who take turns, in the order of `players`.
    pub movers: Vec<u16>,
    /// Where the order goes on after its end.
    repeat: usize,
}

/// One turn of a turn order: who moves, with whose pieces, and by which type of move.
#[derive(Clone, Copy)]
pub struct TurnRule {
    pub player: u16,
    /// Whose pieces are moved.
    pub side: u16,
    pub move_type: Option<u16>,
}

impl TurnOrder {
    pub fn read(form: &SExpr, players: &NameTable, move_types: &mut NameTable) -> ZrfResult<Self> {
        let mut turns = Vec::new();
        let mut repeat = 0;
        for entry in form.arguments() {
            if entry.is_word("repeat") {
                repeat = turns.len();
                continue;
            }
            let (player, side, move_type) = match entry.as_list() {
                [player] => (player, player, None),
                [player, side] if players.find(side).is_some() => (player, side, None),
                [player, move_type] => (player, player, Some(move_type)),
                [player, side, move_type] => (player, side, Some(move_type)),
                _ => return Err(entry.unexpected("a player, with a side or a move type or both")),
            };
            let move_type = move_type.map(|name| move_types.declare(name)).transpose()?;
            turns.push(TurnRule { player: players.known(player)?, side: players.known(side)?, move_type });
        }
        if repeat == turns.len() {
            return Err(form.at.fault("the turn order has no turn to repeat"));
        }
        if turns.len() > MOST_TURNS {
            return Err(form.at.fault("the turn order has more than the limit of 10,000 turns"));
        }
        let takes_turns = |&player: &u16| turns.iter().any(|turn| turn.player == player);
        Ok(Self { movers: (0..players.count() as u16).filter(takes_turns).collect(), turns, repeat })
    }

    /// The index of the turn that comes after so many turns of the list.
    pub fn after(&self, played: usize) -> usize {
        if played == self.turns.len() { self.repeat } else { played }
    }
}

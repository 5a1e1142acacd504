//! Whether a position ends the game, and with what scores.

use super::board::{NOWHERE, SquareId};
use super::goals::{EndCondition, EndResult, EndTest, Occupant, Owner};
use super::position::{Register, ZrfPosition, squares_in};
use super::rules::ZrfRules;
use crate::games::game::{DRAW, LOSS, Scores, WIN};

/// What the end conditions need to know beyond the pieces on the board.
#[derive(Clone, Copy, Default)]
pub struct EndFacts {
    /// The player to move has no move. None while the moves are not known.
    pub is_stuck: Option<bool>,
    /// Being stuck counts as `checkmated`, and not as `stalemated`.
    pub is_in_check: bool,
    pub is_repeated: bool,
}

impl ZrfRules {
    /// By the first condition that holds. Within one, the player who has just moved comes first.
    pub fn judge(&self, position: &ZrfPosition, facts: EndFacts) -> Option<Scores> {
        self.judge_if(|_| true, position, facts)
    }

    /// A puzzle that is not solved is lost.
    pub fn draw(&self) -> Scores {
        let people = self.order.movers.iter().filter(|&&player| !self.is_random(player)).count();
        Scores::from_elem(if people == 1 { LOSS } else { DRAW }, self.order.movers.len())
    }

    pub fn judge_if(
        &self,
        applies: impl Fn(&EndCondition) -> bool,
        position: &ZrfPosition,
        facts: EndFacts,
    ) -> Option<Scores> {
        let played = position.register(Register::Played) as usize;
        let last = self.order.turns[played.saturating_sub(1)].player;
        let to_move = self.order.turns[self.order.after(played)].player;
        let conditions = self.goals.conditions.iter().filter(|it| applies(it));
        for EndCondition { verdict, players, goal, .. } in conditions {
            let judge = |player| EndJudge { rules: self, position, facts, player, to_move };
            let others = players.iter().copied().filter(|&player| player != last);
            let mut in_order = players.contains(&last).then_some(last).into_iter().chain(others);
            if let Some(player) = in_order.find(|&player| judge(player).holds(goal) == Some(true)) {
                return Some(self.scores(*verdict, player, position));
            }
        }
        None
    }

    fn scores(&self, verdict: EndResult, player: u16, position: &ZrfPosition) -> Scores {
        let movers = self.order.movers.iter().copied();
        match verdict {
            EndResult::Win => movers.map(|mover| if mover == player { WIN } else { LOSS }).collect(),
            EndResult::Loss => movers.map(|mover| if mover == player { LOSS } else { WIN }).collect(),
            EndResult::Draw => self.draw(),
            EndResult::Count => {
                let count = |mover: u16| (!self.is_random(mover)).then(|| self.count(position, mover, None));
                let most = movers.clone().map(count).max();
                let leads = |&mover: &u16| Some(count(mover)) == most;
                let best = if movers.clone().filter(leads).count() == 1 { WIN } else { DRAW };
                movers.map(|mover| if leads(&mover) { best } else { LOSS }).collect()
            }
        }
    }

    fn count(&self, position: &ZrfPosition, owner: u16, piece: Option<u16>) -> u64 {
        let pieces = piece.map_or(0..self.pieces.len() as u16, |piece| piece..piece + 1);
        let count = |piece: u16| {
            let kind = self.cells.kind(owner, piece);
            let on_board: u32 = position.holders(kind).iter().map(|word| word.count_ones()).sum();
            let in_reserve = if self.options.include_off_pieces { position.reserve(kind) } else { 0 };
            u64::from(on_board) + u64::from(in_reserve)
        };
        pieces.map(count).sum()
    }
}

struct EndJudge<'a> {
    rules: &'a ZrfRules,
    position: &'a ZrfPosition,
    facts: EndFacts,
    player: u16,
    to_move: u16,
}

impl EndJudge<'_> {
    /// None if that depends on the moves, which are not known yet.
    fn holds(&self, goal: &EndTest) -> Option<bool> {
        let Self { rules, position, facts, player, to_move } = *self;
        Some(match goal {
            EndTest::All(goals) => !self.any_is(false, goals)?,
            EndTest::Any(goals) => self.any_is(true, goals)?,
            EndTest::Not(goal) => !self.holds(goal)?,
            EndTest::Stalemated => player == to_move && facts.is_stuck? && !facts.is_in_check,
            EndTest::Checkmated => player == to_move && facts.is_stuck? && facts.is_in_check,
            EndTest::Repetition => facts.is_repeated,
            EndTest::Captured(watched) => {
                let taken = position.register(Register::Taken);
                watched.iter().any(|&(owner, index)| owner == player && taken >> index & 1 == 1)
            }
            &EndTest::Pieces { count, piece, of_all_players } => {
                let owners =
                    if of_all_players { 0..rules.names.players.count() as u16 } else { player..player + 1 };
                owners.map(|owner| rules.count(position, owner, piece)).sum::<u64>() == count
            }
            EndTest::Absolute { occupants, squares, zones } => {
                let is_held = |&square: &SquareId| occupants.iter().any(|&it| self.is_on(it, square));
                squares.iter().all(is_held)
                    && zones.iter().all(|&zone| rules.board.zone(zone, player).iter().any(is_held))
            }
            EndTest::Relative { first, rest } => {
                let follow = |square: SquareId, &(direction, occupant): &(u16, Occupant)| {
                    let next = rules.board.step(square, direction, player);
                    (next != NOWHERE && self.is_on(occupant, next)).then_some(next)
                };
                self.any_square(*first, |start| rest.iter().try_fold(start, follow).is_some())
            }
        })
    }

    fn any_is(&self, wanted: bool, goals: &[EndTest]) -> Option<bool> {
        let mut otherwise = Some(false);
        for goal in goals {
            match self.holds(goal) {
                Some(value) if value == wanted => return Some(true),
                Some(_) => {}
                None => otherwise = None,
            }
        }
        otherwise
    }

    #[inline]
    fn is_on(&self, occupant: Occupant, square: SquareId) -> bool {
        let cells = self.rules.cells;
        let cell = self.position.cell(square);
        let is_there = match occupant.owner {
            Owner::Player => cells.kind_of(cell) == cells.kind(self.player, occupant.piece),
            Owner::Opponent => cells.piece(cell) == occupant.piece && cells.owner(cell) != Some(self.player),
            Owner::Anyone => cells.piece(cell) == occupant.piece,
        };
        is_there != occupant.is_negated
    }

    /// Among those with this occupant.
    fn any_square(&self, occupant: Occupant, is_wanted: impl Fn(SquareId) -> bool) -> bool {
        if occupant.is_negated || occupant.owner != Owner::Player {
            return self.rules.board.real.iter().any(|&it| self.is_on(occupant, it) && is_wanted(it));
        }
        let holders = self.position.holders(self.rules.cells.kind(self.player, occupant.piece));
        holders.iter().enumerate().any(|(index, &word)| squares_in(index, word).any(&is_wanted))
    }
}

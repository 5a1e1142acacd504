//! Whether a piece could be taken: `attacked?`, `defended?` and check.

use super::board::SquareId;
use super::code::ThreatTest;
use super::node::ZrfResult;
use super::position::{ZrfPosition, squares_in};
use super::program::{BlockFilter, bit};
use super::rules::ZrfRules;
use super::run::{Actor, Interpreter};

impl Interpreter {
    /// Whether an opponent could take a piece of the actor's side on this square. For a defence, whether the
    /// actor's side could take an opponent's piece there.
    #[inline(never)]
    pub fn is_threatened(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        square: SquareId,
        actor: Actor,
        ThreatTest { is_defence, move_type }: ThreatTest,
    ) -> ZrfResult<bool> {
        let checkpoint = position.checkpoint();
        let cell = position.cell(square);
        let owner = rules.cells.owner(cell);
        let answer = if is_defence {
            let opponent = rules.next_player(actor.side);
            if owner.is_none() {
                position.put(square, rules.fresh(opponent, actor.piece));
            } else if owner == Some(actor.side) {
                position.put(square, rules.cells.with_owner(cell, opponent));
            }
            self.can_take(rules, position, std::iter::once(actor.side), square, move_type)
        } else {
            if owner != Some(actor.side) {
                position.put(square, rules.fresh(actor.side, actor.piece));
            }
            self.can_take(rules, position, opponents(rules, actor.side), square, move_type)
        };
        position.undo(checkpoint);
        answer
    }

    /// A piece of the player's that `checkmated` protects and an opponent could take.
    pub fn checked_piece(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        player: u16,
    ) -> ZrfResult<Option<u16>> {
        for &(_, piece) in rules.goals.royal.iter().filter(|(owner, _)| *owner == player) {
            let kind = rules.cells.kind(player, piece);
            for index in 0..position.holders(kind).len() {
                for square in squares_in(index, position.holders(kind)[index]) {
                    if self.can_take(rules, position, opponents(rules, player), square, None)? {
                        return Ok(Some(piece));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Always false in a probe, or two pieces that ask about each other would never get an answer.
    fn can_take(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        sides: impl Iterator<Item = u16>,
        target: SquareId,
        move_type: Option<u16>,
    ) -> ZrfResult<bool> {
        let Some(probe) = &mut self.probe else { return Ok(false) };
        let move_types = move_type.map_or(0..u16::MAX, |only| only..only + 1);
        let filter = BlockFilter { move_types, reach: bit(target) };
        for side in sides {
            probe.clear();
            probe.steps = self.steps + rules.pieces.len();
            probe.run_side(rules, position, side, &filter)?;
            self.steps = probe.steps;
            let legs = probe.legs.iter().filter(|leg| leg.last.to == target || leg.effects.0 < leg.effects.1);
            for leg in legs {
                let checkpoint = position.checkpoint();
                let victims = leg.apply(&probe.effects, rules, side, position);
                position.undo(checkpoint);
                if victims.contains(&target) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn opponents(rules: &ZrfRules, of: u16) -> impl Iterator<Item = u16> {
    rules.order.movers.iter().copied().filter(move |&player| player != of)
}

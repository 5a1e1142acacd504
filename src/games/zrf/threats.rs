//! Whether a piece could be taken: `attacked?`, `defended?` and check.

use super::board::SquareId;
use super::node::ZrfResult;
use super::position::{ZrfPosition, squares_in};
use super::program::{BlockFilter, bit};
use super::rules::ZrfRules;
use super::run::{Actor, Interpreter};

impl Interpreter {
    /// Whether an opponent could take a piece of the actor's side on this square.
    #[inline(never)]
    pub fn is_attacked(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        square: SquareId,
        actor: Actor,
        move_type: Option<u16>,
    ) -> ZrfResult<bool> {
        let checkpoint = position.checkpoint();
        if rules.cells.owner(position.cell(square)) != Some(actor.side) {
            position.put(square, rules.fresh(actor.side, actor.piece));
        }
        let answer = self.can_take(rules, position, opponents(rules, actor.side), square, move_type);
        position.undo(checkpoint);
        answer
    }

    /// Whether the actor's side could take an opponent's piece on this square.
    #[inline(never)]
    pub fn is_defended(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        square: SquareId,
        actor: Actor,
        move_type: Option<u16>,
    ) -> ZrfResult<bool> {
        let (checkpoint, cell) = (position.checkpoint(), position.cell(square));
        let opponent = rules.next_player(actor.side);
        match rules.cells.owner(cell) {
            None => position.put(square, rules.fresh(opponent, actor.piece)),
            Some(owner) if owner == actor.side => {
                position.put(square, rules.cells.with_owner(cell, opponent))
            }
            Some(_) => {}
        }
        let answer = self.can_take(rules, position, std::iter::once(actor.side), square, move_type);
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
        let move_types = move_type.map_or(0..u16::MAX, |only: u16| only..only + 1);
        let filter = BlockFilter { move_types, reach: bit(target) };
        for side in sides {
            probe.clear();
            probe.steps = self.steps + rules.pieces.len();
            probe.run_side(rules, position, side, &filter)?;
            self.steps = probe.steps;
            for leg in probe.legs.iter().filter(|leg| leg.last.to == target || leg.effects.0 < leg.effects.1)
            {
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
    rules.order.movers.iter().copied().filter(move |&player: &u16| player != of)
}

//! The first position, with just the slots that the rules can read.

use super::board::SquareId;
use super::cell::{PackedCell, bits_for};
use super::code::{AddMove, Instruction, MoveEffect, Op, SquareRef, SquareTest};
use super::ending::EndFacts;
use super::node::{SExpr, ZrfResult};
use super::position::{Register, ZrfPosition};
use super::rules::ZrfRules;
use super::variants::GameParts;

pub fn start(rules: &ZrfRules, parts: &GameParts) -> ZrfResult<ZrfPosition> {
    let mut setup = Setup { placed: Vec::new(), reserves: vec![0; 1 << rules.cells.kind_bits()] };
    for army in parts.each("board-setup").last().into_iter().flat_map(SExpr::arguments) {
        let [owner, groups @ ..] = army.list()? else { return Err(army.unexpected("a player's pieces")) };
        let owner = rules.names.players.known(owner)?;
        groups.iter().try_for_each(|group: &SExpr| setup.add(rules, owner, group))?;
    }
    let mut position = setup.empty_position(rules);
    setup.placed.iter().for_each(|&(square, cell)| position.put(square, cell));
    (0..).zip(&setup.reserves).for_each(|(kind, &count)| position.add_to_reserve(kind, count));
    // The start is told apart from a return to it only if a goal would hold then.
    let turns = rules.order.turns.len();
    let with_moves = EndFacts { is_stuck: Some(false), ..EndFacts::default() };
    if rules.order.after(turns) == 0 && rules.judge(&position, with_moves).is_none() {
        position.set_register(Register::Played, turns as u32);
    }
    position.commit();
    Ok(position)
}

struct Setup {
    placed: Vec<(SquareId, PackedCell)>,
    /// By kind.
    reserves: Vec<i32>,
}

impl Setup {
    /// Reads `(Man a1 b1 off 5)`.
    fn add(&mut self, rules: &ZrfRules, owner: u16, group: &SExpr) -> ZrfResult<()> {
        let [piece, places @ ..] = group.list()? else {
            return Err(group.unexpected("a piece and its squares"));
        };
        let piece = rules.names.pieces.known(piece)?;
        let mut places = places.iter();
        while let Some(place) = places.next() {
            if place.is_word("off") {
                let count: u32 =
                    places.next().ok_or_else(|| place.at.fault("`off` needs a number"))?.number()?;
                let reserve = &mut self.reserves[rules.cells.kind(owner, piece) as usize];
                *reserve = reserve.saturating_add_unsigned(count);
            } else {
                self.placed.push((rules.board.squares.known(place)?, rules.fresh(owner, piece)));
            }
        }
        Ok(())
    }

    fn empty_position(&self, rules: &ZrfRules) -> ZrfPosition {
        let ZrfRules { code, cells, options, .. } = rules;
        let squares = rules.board.size();
        let square_bits = |test: SquareTest, place: SquareRef| {
            let is_read = code.tests(test) || code.any(|op: &Op| op.place == place);
            if is_read { bits_for(squares as u64) } else { 0 }
        };
        let registers = [
            bits_for(rules.order.turns.len() as u64),
            square_bits(SquareTest::LastFrom, SquareRef::LastFrom),
            square_bits(SquareTest::LastTo, SquareRef::LastTo),
            rules.goals.watched.len() as u32,
        ];
        let multiplies = code.any(|op: &Op| {
            matches!(
                op.action,
                Instruction::Queue(MoveEffect::Create { .. })
                    | Instruction::Add(AddMove { is_copy: true, .. })
            )
        });
        let in_reserve: u64 = self.reserves.iter().map(|&count: &i32| count as u64).sum();
        let most = if multiplies { u64::MAX } else { in_reserve + self.placed.len() as u64 };
        let reserve_bits =
            |(kind, &count): (PackedCell, &i32)| match rules.pieces.get(usize::from(cells.piece(kind))) {
                Some(piece) if options.include_off_pieces || !piece.drops.blocks.is_empty() => {
                    bits_for(if options.recycle_captures { most } else { count as u64 })
                }
                _ => 0,
            };
        let reserves: Vec<u32> = (0..).zip(&self.reserves).map(reserve_bits).collect();
        let attributes = rules.attribute_bits.iter().filter(|&&bit: &&u32| bit != 0).count() as u32;
        ZrfPosition::new(*cells, squares, cells.kind_bits() + attributes, registers, &reserves)
    }
}

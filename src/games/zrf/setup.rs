//! The first position, with just the slots that the rules can read.

use super::board::SquareId;
use super::cell::{PackedCell, bits_for};
use super::code::{AddMove, Instruction, MoveEffect, SquareRef, SquareTest};
use super::ending::EndFacts;
use super::node::{SExpr, ZrfResult};
use super::position::{REGISTERS, Register, ZrfPosition};
use super::rules::ZrfRules;
use super::variants::GameParts;

pub fn start(rules: &ZrfRules, parts: &GameParts) -> ZrfResult<ZrfPosition> {
    let mut setup = Setup { placed: Vec::new(), reserves: vec![0; 1 << rules.cells.kind_bits] };
    for army in parts.each("board-setup").last().into_iter().flat_map(SExpr::arguments) {
        let [owner, groups @ ..] = army.list()? else { return Err(army.unexpected("a player's pieces")) };
        let owner = rules.names.players.known(owner)?;
        groups.iter().try_for_each(|group| setup.add(rules, owner, group))?;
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
            let is_read =
                code.any(|op| op.place == place || matches!(op.action, Instruction::Test(it) if it == test));
            if is_read { bits_for(squares as u64) } else { 0 }
        };
        let registers: [u32; REGISTERS] = [
            bits_for(rules.order.turns.len() as u64),
            square_bits(SquareTest::LastFrom, SquareRef::LastFrom),
            square_bits(SquareTest::LastTo, SquareRef::LastTo),
            rules.goals.watched.len() as u32,
        ];
        let creates = code.any(|op| matches!(op.action, Instruction::Queue(MoveEffect::Create { .. })));
        let copies = code.any(|op| matches!(op.action, Instruction::Add(AddMove { is_copy: true, .. })));
        let in_reserve: u64 = self.reserves.iter().map(|&count| count as u64).sum();
        let most = if creates || copies { u64::MAX } else { in_reserve + self.placed.len() as u64 };
        let reserve_bits = |(kind, &count): (PackedCell, &i32)| {
            let piece = rules.pieces.get(usize::from(cells.piece(kind)));
            let is_read = piece.is_some_and(|it| options.include_off_pieces || !it.drops.blocks.is_empty());
            let largest = if options.recycle_captures { most } else { count as u64 };
            if is_read { bits_for(largest) } else { 0 }
        };
        let reserves = (0..).zip(&self.reserves).map(reserve_bits);
        let attributes = rules.attribute_bits.iter().filter(|&&bit| bit != 0).count() as u32;
        let board = std::iter::repeat_n(cells.kind_bits + attributes, squares);
        ZrfPosition::new(*cells, squares, board.chain(registers).chain(reserves))
    }
}

//! The interpreter of move blocks.

use super::board::{NOWHERE, SquareId};
use super::cell::{EMPTY, PackedCell};
use super::code::{Cursor, END, Instruction, Label, MoveEffect, Op, SquareRef, SquareTest};
use super::flags::Flags;
use super::leg::{FromTo, Leg};
use super::node::{SourceLine, ZrfResult};
use super::position::{Register, ZrfPosition, squares_in};
use super::program::{BlockFilter, SpecialisedBlocks};
use super::rules::ZrfRules;

/// Operations in one run of a block, and in all the runs for one position.
const RUN_STEPS: usize = 4_000_000;
const POSITION_STEPS: usize = 200_000_000;
/// An `add` counts for more, so that a loop of them is blamed before it fills the list.
const ADD_STEPS: usize = 16;
const MOST_LEGS: usize = 500_000;
const MOST_EFFECTS: usize = 10_000_000;

/// Runs compiled move blocks on a position, and collects the legs that they add.
#[derive(Default)]
pub struct Interpreter {
    pub legs: Vec<Leg>,
    pub effects: Vec<(MoveEffect, SquareId)>,
    /// The work done for this position.
    pub steps: usize,
    /// Runs the opponent's blocks for a test in the middle of a run. It has none of its own.
    pub probe: Option<Box<Interpreter>>,
    /// The site of the last `verify` that failed in general code, and the square of the cursor.
    pub failure: Option<(u32, SquareId)>,
    queue: Vec<(MoveEffect, SquareId)>,
    flags: Flags,
}

/// The piece whose block runs.
#[derive(Clone, Copy)]
pub struct Actor {
    pub side: u16,
    pub piece: u16,
    pub square: SquareId,
    pub is_dropped: bool,
}

impl Interpreter {
    pub fn with_probe() -> Self {
        Self { probe: Some(Box::default()), ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.legs.clear();
        self.effects.clear();
    }

    /// Adds the legs of all a side's pieces, on the board and in reserve.
    pub fn run_side(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        side: u16,
        filter: &BlockFilter,
    ) -> ZrfResult<()> {
        for (piece, of_piece) in (0..).zip(&rules.pieces) {
            let kind = rules.cells.kind(side, piece);
            let moves = &of_piece.moves.programs[usize::from(side)];
            let drops = &of_piece.drops.programs[usize::from(side)];
            for index in 0..if moves.is_empty() { 0 } else { position.holders(kind).len() } {
                for square in squares_in(index, position.holders(kind)[index]) {
                    let actor = Actor { side, piece, square, is_dropped: false };
                    self.run_piece(rules, position, moves, actor, filter)?;
                }
            }
            if !drops.is_empty() && position.reserve(kind) > 0 {
                for &square in &rules.board.real {
                    let actor = Actor { side, piece, square, is_dropped: true };
                    self.run_piece(rules, position, drops, actor, filter)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn run_piece(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        program: &SpecialisedBlocks,
        actor: Actor,
        filter: &BlockFilter,
    ) -> ZrfResult<()> {
        let entries = program.at(actor.square, filter);
        self.steps += 1 + entries.len();
        for entry in entries.iter().filter(|entry| filter.admits(entry)) {
            self.run(rules, position, entry.start, actor)?;
        }
        Ok(())
    }

    /// Most runs end at their first test, and a call would cost more than that.
    #[inline(always)]
    pub fn run(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        start: Label,
        actor: Actor,
    ) -> ZrfResult<()> {
        let mut cursor = Cursor { here: actor.square, mark: actor.square };
        let mut way = FromTo { from: if actor.is_dropped { NOWHERE } else { actor.square }, to: NOWHERE };
        let mut label = start;
        let mut steps = 0;
        let mut endless = None;
        self.queue.clear();
        self.flags.clear();
        while label != END {
            let op = &rules.code.ops[label as usize];
            steps += 1;
            if steps > RUN_STEPS / 2 {
                watch(rules, op, steps, &mut endless)?;
            }
            let square = match op.place {
                SquareRef::Square(square) => square,
                SquareRef::From if way.from == NOWHERE => actor.square,
                SquareRef::From => way.from,
                SquareRef::To => way.to_or(cursor.here),
                SquareRef::LastFrom => position.square(Register::LastFrom),
                SquareRef::LastTo => position.square(Register::LastTo),
                place => cursor.locate(place, &rules.board, actor.side).unwrap_or(NOWHERE),
            };
            let mut succeeds = true;
            match op.action {
                _ if square == NOWHERE => succeeds = false,
                Instruction::Test(test) => succeeds = self.test(rules, position, test, square, actor)?,
                Instruction::Geometry(it) => succeeds = cursor.perform(it, square, &rules.board, actor.side),
                Instruction::SetFlag(flag, value) => self.flags.set(rules, flag, square, value),
                Instruction::From => way.from = square,
                Instruction::To => way.to = square,
                Instruction::Cascade => {
                    self.queue.push((MoveEffect::Carry { from: way.from }, way.to_or(square)));
                    way = FromTo { from: square, to: NOWHERE };
                }
                Instruction::Queue(effect) => self.queue.push((effect, square)),
                // There is nothing to move.
                Instruction::Add(_)
                    if self.queue.is_empty() && way.from != NOWHERE && position.cell(way.from) == EMPTY => {}
                Instruction::Add(add) => {
                    steps += ADD_STEPS + self.queue.len();
                    let last = FromTo { from: way.from, to: way.to_or(square) };
                    let leg =
                        Leg { first: last, last, piece: actor.piece, add, site: op.site, ..Leg::default() };
                    self.add(rules, leg, &mut way);
                }
                Instruction::Fail => self.failure = Some((op.site, square)),
            }
            label = if succeeds { op.next } else { op.otherwise };
        }
        self.steps += steps;
        self.check_limits(rules, rules.code.ops[start as usize].site)
    }

    #[inline]
    pub fn check_limits(&self, rules: &ZrfRules, site: u32) -> ZrfResult<()> {
        let message = if self.legs.len() > MOST_LEGS || self.effects.len() > MOST_EFFECTS {
            "a position has more than the limit of 500,000 moves and partial moves, or 10,000,000 effects"
        } else if self.steps > POSITION_STEPS {
            "the moves of a position take more than the limit of 200,000,000 steps to find"
        } else {
            return Ok(());
        };
        Err(rules.code.fault(site, message))
    }

    /// Gives the leg the queued effects, and keeps it.
    #[inline]
    fn add(&mut self, rules: &ZrfRules, mut leg: Leg, way: &mut FromTo) {
        let Leg { add, last, .. } = leg;
        if !self.queue.is_empty() {
            let carry = |&(effect, to): &(MoveEffect, SquareId)| match effect {
                MoveEffect::Carry { from } => Some(FromTo { from, to }),
                _ => None,
            };
            leg.first = self.queue.iter().find_map(carry).unwrap_or(last);
            leg.effects = (self.effects.len() as u32, (self.effects.len() + self.queue.len()) as u32);
            self.effects.extend(&self.queue);
            if !add.keeps_queue && rules.options.discard_cascades {
                self.queue.clear();
                way.from = leg.first.from;
            } else if !add.keeps_queue {
                self.queue.retain(|queued| carry(queued).is_some());
            }
        }
        if !add.keeps_queue {
            way.to = NOWHERE;
        }
        self.legs.push(leg);
    }

    #[inline(always)]
    fn test(
        &mut self,
        rules: &ZrfRules,
        position: &mut ZrfPosition,
        test: SquareTest,
        square: SquareId,
        actor: Actor,
    ) -> ZrfResult<bool> {
        let cells = rules.cells;
        let cell = position.cell(square);
        let is_enemy = |cell: PackedCell| cells.owner(cell).is_some_and(|owner| owner != actor.side);
        Ok(match test {
            SquareTest::Empty => cell == EMPTY,
            SquareTest::Friend => cells.owner(cell) == Some(actor.side),
            SquareTest::Enemy => is_enemy(cell),
            SquareTest::Neutral => {
                cells.owner(cell).is_some_and(|owner| !rules.order.movers.contains(&owner))
            }
            SquareTest::Piece(piece) => cells.piece(cell) == piece,
            SquareTest::Attribute(attribute) => cell & rules.attribute_bits[usize::from(attribute)] != 0,
            SquareTest::Flag(flag) => self.flags.get(rules, flag, square),
            SquareTest::LastFrom => position.square(Register::LastFrom) == square,
            SquareTest::LastTo => position.square(Register::LastTo) == square,
            SquareTest::AdjacentToEnemy => {
                rules.board.neighbours(square).any(|it| is_enemy(position.cell(it)))
            }
            SquareTest::Threat(test) => self.is_threatened(rules, position, square, actor, test)?,
        })
    }
}

/// Follows the second half of a run that is too long. The outermost loop that it goes round is to blame.
#[cold]
fn watch(rules: &ZrfRules, op: &Op, steps: usize, endless: &mut Option<(u32, SourceLine)>) -> ZrfResult<()> {
    let within = rules.code.sites[op.site as usize].within;
    match *endless.insert(endless.map_or(within, |outer| outer.min(within))) {
        _ if steps <= RUN_STEPS => Ok(()),
        (0, block) => Err(block.fault("this block runs past the limit of 4,000,000 steps")),
        (_, at) => Err(at.fault("this `while` does not end within the limit of 4,000,000 steps")),
    }
}

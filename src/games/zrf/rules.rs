//! One game of a file, compiled.

use super::board::ZrfBoard;
use super::cell::{CellCodec, PackedCell};
use super::code::{Instruction, MoveCode, SquareTest};
use super::compile::BlockCompiler;
use super::goals::EndConditions;
use super::names::ZrfNames;
use super::node::{SExpr, ZrfResult};
use super::options::{Passing, ZrfOptions};
use super::program::{Block, SpecialisedBlocks};
use super::turns::TurnOrder;
use super::variants::{GameParts, is_end_condition};

/// The compiled rules of one game of a Zillions file.
pub struct ZrfRules {
    pub names: ZrfNames,
    pub board: ZrfBoard,
    pub order: TurnOrder,
    pub options: ZrfOptions,
    pub goals: EndConditions,
    pub pieces: Vec<PieceRules>,
    pub code: MoveCode,
    pub cells: CellCodec,
    /// The bit of each attribute in a cell, or 0 if nothing tests it.
    pub attribute_bits: Vec<u32>,
    /// How many move types `move-priorities` lists. They have the lowest numbers, in its order.
    pub priorities: u16,
}

/// How one type of piece moves and is dropped.
#[derive(Default)]
pub struct PieceRules {
    pub moves: MoveBlocks,
    pub drops: MoveBlocks,
    /// The bits of those that a new piece has.
    attributes: u32,
}

/// The blocks for a piece's moves or for its drops, both general and specialised.
#[derive(Default)]
pub struct MoveBlocks {
    pub blocks: Vec<Block>,
    /// By side.
    pub programs: Vec<SpecialisedBlocks>,
}

impl ZrfRules {
    /// `budget` is for specialising the code to squares.
    pub fn read(parts: &GameParts, budget: usize) -> ZrfResult<Self> {
        let options = options(parts)?;
        let mut names = ZrfNames::read(parts)?;
        let priorities = names.move_types.count() as u16;
        let board = ZrfBoard::read(parts.required("board")?, &names.players)?;
        if board.size() == 0 {
            return Err(parts.required("board")?.at.fault("the board has no squares"));
        }
        board.check_room(names.players.count() * names.pieces.count(), "players' pieces", parts.at)?;
        let order = TurnOrder::read(parts.required("turn-order")?, &names.players, &mut names.move_types)?;
        let mut goals = EndConditions::default();
        for part in parts.all.iter().filter(|part| is_end_condition(part)) {
            goals.add(part, &board, &names)?;
        }
        let (code, pieces) = compile(parts, BlockCompiler::new(&board, &mut names, &goals.places))?;
        let cells = CellCodec::new(names.players.count(), names.pieces.count());
        let attribute_bits = Vec::new();
        let mut rules =
            Self { names, board, order, options, goals, pieces, code, cells, attribute_bits, priorities };
        rules.place_attributes(parts)?;
        rules.specialise(budget);
        Ok(rules)
    }

    /// A piece with the attributes it is declared with.
    pub fn fresh(&self, owner: u16, piece: u16) -> PackedCell {
        self.cells.kind(owner, piece) | self.pieces[usize::from(piece)].attributes
    }

    pub fn is_random(&self, player: u16) -> bool {
        self.names.players.name(player).starts_with('?')
    }

    /// The next who takes turns and is no dice, or else simply the next.
    pub fn next_player(&self, player: u16) -> u16 {
        let players = self.names.players.count() as u16;
        let plays = |&other: &u16| self.order.movers.contains(&other) && !self.is_random(other);
        (1..players).map(|ahead| (player + ahead) % players).find(plays).unwrap_or((player + 1) % players)
    }

    /// Not if every move uses up a piece of a reserve that never grows.
    pub fn may_repeat(&self) -> bool {
        self.options.passing == Passing::Always
            || self.options.recycle_captures
            || self.pieces.iter().any(|piece| !piece.moves.blocks.is_empty())
            || self.code.any(|op| matches!(op.action, Instruction::From))
    }

    pub fn bytes(&self) -> usize {
        let moves = self.pieces.iter().flat_map(|piece| [&piece.moves, &piece.drops]);
        let programs: usize = moves.flat_map(|moves| &moves.programs).map(SpecialisedBlocks::bytes).sum();
        programs + self.board.bytes() + size_of_val(&self.code.ops[..]) + size_of_val(&self.code.sites[..])
    }

    fn place_attributes(&mut self, parts: &GameParts) -> ZrfResult<()> {
        self.attribute_bits = vec![0; self.names.attributes.count()];
        let mut free = self.cells.kind_bits..u32::BITS;
        for op in &self.code.ops {
            if let Instruction::Test(SquareTest::Attribute(attribute)) = op.action
                && self.attribute_bits[usize::from(attribute)] == 0
            {
                let limit = u32::BITS - self.cells.kind_bits;
                let message = || format!("the game tests more than its limit of {limit} attributes");
                let bit = free.next().ok_or_else(|| self.code.fault(op.site, message()))?;
                self.attribute_bits[usize::from(attribute)] = 1 << bit;
            }
        }
        for form in parts.each("piece") {
            let piece = &mut self.pieces[usize::from(self.names.pieces.known(form.field("name")?)?)];
            piece.attributes = 0;
            for part in form.parts("attribute") {
                let [name, value] = part.arguments() else { continue };
                let bit = self.attribute_bits[usize::from(self.names.attributes.known(name)?)];
                match value.head() {
                    "true" => piece.attributes |= bit,
                    other if other == "false" || bit == 0 => {}
                    _ => return Err(value.unexpected("`true` or `false`")),
                }
            }
        }
        Ok(())
    }

    fn specialise(&mut self, mut budget: usize) {
        for side in 0..self.names.players.count() as u16 {
            let is_moved = self.order.turns.iter().any(|turn| turn.side == side);
            for moves in self.pieces.iter_mut().flat_map(|piece| [&mut piece.moves, &mut piece.drops]) {
                let blocks = if is_moved { &moves.blocks[..] } else { &[] };
                let program =
                    SpecialisedBlocks::special(blocks, side, &self.board, &mut self.code, &mut budget);
                moves.programs.push(program);
            }
        }
        self.code.ops.shrink_to_fit();
    }
}

/// Also refuses any part that nothing else would read.
fn options(parts: &GameParts) -> ZrfResult<ZrfOptions> {
    let mut options = ZrfOptions::default();
    for part in &parts.all {
        match part.head() {
            "players" | "turn-order" | "board" | "board-setup" | "piece" | "move-priorities"
                if part.is_list() => {}
            "engine" => return Err(part.at.fault("`engine` is not supported: it names a native library")),
            _ if part.is_presentation() || is_end_condition(part) || options.set(part)? => {}
            _ => return Err(part.unexpected("a part of a game or a macro")),
        }
    }
    Ok(options)
}

fn compile(parts: &GameParts, mut compiler: BlockCompiler) -> ZrfResult<(MoveCode, Vec<PieceRules>)> {
    // A test may name a move type ahead of its blocks.
    for block in parts.each("piece").flat_map(SExpr::arguments).flat_map(SExpr::arguments) {
        if let ("move-type", [name]) = block.call() {
            compiler.names.move_types.declare(name)?;
        }
    }
    let mut pieces = Vec::new();
    pieces.resize_with(compiler.names.pieces.count(), PieceRules::default);
    for form in parts.each("piece") {
        let piece = &mut pieces[usize::from(compiler.names.pieces.known(form.field("name")?)?)];
        *piece = PieceRules::default();
        for part in form.arguments() {
            match part.head() {
                "moves" => piece.moves.blocks.extend(compiler.blocks(part)?),
                "drops" => piece.drops.blocks.extend(compiler.blocks(part)?),
                _ => {}
            }
        }
    }
    Ok((compiler.code, pieces))
}

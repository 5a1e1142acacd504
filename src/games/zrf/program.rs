//! A piece's blocks, compiled once more for each square and side.
//!
//! Where the cursor is known, steps, edges, zones and marks can be followed at once. What is left is the same
//! sort of code with every place a fixed square, so one interpreter runs both, and the general code serves
//! wherever the special code would be too large.

use std::ops::Range;

use super::board::{NOWHERE, SquareId, ZrfBoard};
use super::code::{Cursor, END, Instruction, Label, MoveCode, MoveEffect, Op, SquareRef};
use crate::hash::Map;
use crate::watch;

/// Steps of specialising, for one program and for all. Each makes at most one operation or entry.
const PROGRAM_BUDGET: usize = 500_000;
pub const BUDGET: usize = 3_000_000;

/// One move block of a piece, compiled to run from any square.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: Label,
    pub move_type: u16,
    pub reads_mark: bool,
}

/// Where the code of a block starts for one square, and where it may capture.
#[derive(Clone, Copy)]
pub struct BlockEntry {
    pub start: Label,
    pub move_type: u16,
    /// Has the [`bit`] of every square on which it may take a piece.
    pub reach: u64,
}

pub fn bit(square: SquareId) -> u64 {
    1 << (square % 64)
}

/// Chooses which of a piece's blocks to run.
pub struct BlockFilter {
    pub move_types: Range<u16>,
    /// The [`bit`] of a square on which they must be able to take a piece, or else 0.
    pub reach: u64,
}

impl BlockFilter {
    #[inline]
    pub fn admits(&self, entry: &BlockEntry) -> bool {
        self.reach & !entry.reach == 0 && self.move_types.contains(&entry.move_type)
    }
}

/// The blocks for the moves or the drops of one side's piece, specialised to each square.
pub struct SpecialisedBlocks {
    entries: Vec<BlockEntry>,
    /// By square, a range of entries and the reach of them all. Empty if all share the general code.
    squares: Vec<(Range<u32>, u64)>,
}

impl SpecialisedBlocks {
    pub fn general(blocks: &[Block]) -> Self {
        let entry =
            |&Block { start, move_type, .. }: &Block| BlockEntry { start, move_type, reach: u64::MAX };
        Self { entries: blocks.iter().map(entry).collect(), squares: Vec::new() }
    }

    pub fn special(
        blocks: &[Block],
        side: u16,
        board: &ZrfBoard,
        code: &mut MoveCode,
        budget: &mut usize,
    ) -> Self {
        let first = code.ops.len();
        let fuel = PROGRAM_BUDGET.min(*budget);
        if blocks.is_empty() || blocks.len() * board.size() > fuel {
            return Self::general(blocks);
        }
        let ops = &mut code.ops;
        let mut specialiser = Specialiser { board, side, ops, fuel, known: Map::default(), open: Vec::new() };
        let program = specialiser.program(blocks);
        *budget -= fuel - specialiser.fuel;
        let Some(mut program) = program else {
            code.ops.truncate(first);
            return Self::general(blocks);
        };
        let reaches = reaches(&code.ops, first);
        for (range, reach) in &mut program.squares {
            for entry in &mut program.entries[range.start as usize..range.end as usize] {
                entry.reach = reaches[entry.start as usize - first];
                *reach |= entry.reach;
            }
        }
        program
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The square's entries, or none if the filter's square is out of reach for all.
    #[inline]
    pub fn at(&self, square: SquareId, filter: &BlockFilter) -> &[BlockEntry] {
        match self.squares.get(usize::from(square)) {
            Some((_, reach)) if filter.reach & !reach != 0 => &[],
            Some((range, _)) => &self.entries[range.start as usize..range.end as usize],
            None => &self.entries,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.entries[..]) + size_of_val(&self.squares[..])
    }
}

/// Copies general code for one square and side. Its methods return None if the general code must be used instead.
struct Specialiser<'a> {
    board: &'a ZrfBoard,
    side: u16,
    ops: &'a mut Vec<Op>,
    fuel: usize,
    /// The copy of a general operation for one cursor.
    known: Map<(Label, Cursor), Label>,
    /// The copies that still lead back into the general code.
    open: Vec<(Label, Cursor)>,
}

impl Specialiser<'_> {
    fn program(&mut self, blocks: &[Block]) -> Option<SpecialisedBlocks> {
        let mut program = SpecialisedBlocks { entries: Vec::new(), squares: Vec::new() };
        for here in self.board.all() {
            let first = program.entries.len() as u32;
            for block in blocks {
                // Runs from different squares can share code if they do not differ in a mark.
                let cursor = Cursor { here, mark: if block.reads_mark { here } else { NOWHERE } };
                let start = self.copy(block.start, cursor)?;
                while let Some((label, cursor)) = self.open.pop() {
                    let op = self.ops[label as usize];
                    let next = self.copy(op.next, cursor)?;
                    let is_test = matches!(op.action, Instruction::Test(_));
                    let otherwise = if is_test { self.copy(op.otherwise, cursor)? } else { END };
                    self.ops[label as usize] = Op { next, otherwise, ..op };
                }
                if start != END {
                    program.entries.push(BlockEntry { start, move_type: block.move_type, reach: 0 });
                }
            }
            program.squares.push((first..program.entries.len() as u32, 0));
        }
        Some(program)
    }

    /// Follows the general code to the first operation that must wait for a position.
    fn copy(&mut self, mut label: Label, mut cursor: Cursor) -> Option<Label> {
        watch::tick();
        while label != END {
            self.fuel = self.fuel.checked_sub(1)?;
            let op = self.ops[label as usize];
            let square = cursor.locate(op.place, self.board, self.side)?;
            label = match op.action {
                _ if square == NOWHERE => op.otherwise,
                Instruction::Fail => END,
                Instruction::Geometry(it) if cursor.perform(it, square, self.board, self.side) => op.next,
                Instruction::Geometry(_) => op.otherwise,
                _ => {
                    return Some(*self.known.entry((label, cursor)).or_insert_with(|| {
                        self.open.push((self.ops.len() as Label, cursor));
                        self.ops.push(Op { place: SquareRef::Square(square), ..op });
                        self.ops.len() as Label - 1
                    }));
                }
            };
        }
        Some(END)
    }
}

/// The [`BlockEntry::reach`] of each operation from `first` on. Bits spread backwards along the code.
fn reaches(ops: &[Op], first: usize) -> Vec<u64> {
    let ops = &ops[first..];
    let own = |op: &Op| match (op.place, op.action) {
        (SquareRef::Square(at), Instruction::Add(_) | Instruction::To | Instruction::Cascade) => bit(at),
        (SquareRef::Square(at), Instruction::Queue(MoveEffect::Capture | MoveEffect::Create { .. })) => {
            bit(at)
        }
        _ => 0,
    };
    let mut reaches: Vec<u64> = ops.iter().map(own).collect();
    // Most code leads forwards, and settles in a few passes.
    for _ in 0..32 {
        let mut has_grown = false;
        for (index, op) in ops.iter().enumerate().rev() {
            let of = |label: Label| if label == END { 0 } else { reaches[label as usize - first] };
            let reach = reaches[index] | of(op.next) | of(op.otherwise);
            has_grown |= reach != std::mem::replace(&mut reaches[index], reach);
        }
        if !has_grown {
            return reaches;
        }
    }
    vec![u64::MAX; ops.len()]
}

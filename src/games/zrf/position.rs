//! A position: a row of numbered slots, each with as many bits as the rules need of it.
//!
//! It is kept in three forms that change together: the slots' values for tests, the packed words for saving,
//! and a set of squares for each kind of piece. A slot that no rule reads has no bits, so it stays 0.

use std::sync::Arc;

use super::board::SquareId;
use super::cell::{CellCodec, PackedCell, mask_of};
use crate::hash::scrambled;

/// The parts of a position that record the turn and the last move. None of them counts for a repetition.
#[derive(Clone, Copy)]
pub enum Register {
    /// How much of the turn order has been played.
    Played,
    /// A square plus one.
    LastFrom,
    LastTo,
    /// A bit for each watched piece that the last move took.
    Taken,
}

pub const REGISTERS: usize = 4;

/// The squares in one word of [`ZrfPosition::holders`].
#[inline]
pub fn squares_in(index: usize, mut word: u64) -> impl Iterator<Item = SquareId> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(index as SquareId * 64 + bit as SquareId)
    })
}

#[derive(Clone, Copy)]
struct Field {
    word: u32,
    shift: u32,
    mask: u32,
}

struct Layout {
    fields: Vec<Field>,
    /// The slot that each bit of the words belongs to.
    slots: Vec<u32>,
    /// By word, the bits that are not a register's.
    lasting: Vec<u32>,
}

/// A position of a Zillions game, with a log of changes so that a move can be tried and taken back.
#[derive(Clone)]
pub struct ZrfPosition {
    layout: Arc<Layout>,
    cells: CellCodec,
    squares: usize,
    values: Vec<u32>,
    words: Vec<u32>,
    /// By kind, a bit for each square.
    holders: Vec<u64>,
    /// The slot, the old value and the new, of each change that can still be undone.
    log: Vec<[u32; 3]>,
}

impl ZrfPosition {
    /// An empty board. `widths` has the bits of each slot: the squares, the registers, and the reserves by kind.
    pub fn new(cells: CellCodec, squares: usize, widths: impl Iterator<Item = u32>) -> Self {
        let mut layout = Layout { fields: Vec::new(), slots: Vec::new(), lasting: vec![0] };

        for (slot, width) in widths.enumerate() {
            if layout.slots.len() + width as usize > layout.lasting.len() * 32 {
                layout.slots.resize(layout.lasting.len() * 32, 0);
                layout.lasting.push(0);
            }
            let word = layout.lasting.len() - 1;
            let shift = layout.slots.len() as u32 % 32;
            layout.fields.push(Field { word: word as u32, shift, mask: mask_of(width) });
            layout.slots.extend(std::iter::repeat_n(slot as u32, width as usize));
            if !(squares..squares + REGISTERS).contains(&slot) {
                layout.lasting[word] |= mask_of(width) << shift;
            }
        }
        let (values, words) = (vec![0; layout.fields.len()], vec![0; layout.lasting.len()]);
        let holders = vec![0; squares.div_ceil(64) << cells.kind_bits];
        Self { layout: Arc::new(layout), cells, squares, values, words, holders, log: Vec::new() }
    }

    #[inline]
    pub fn cell(&self, square: SquareId) -> PackedCell {
        self.values[usize::from(square)]
    }

    pub fn put(&mut self, square: SquareId, cell: PackedCell) {
        self.set(square.into(), cell);
    }

    pub fn register(&self, register: Register) -> u32 {
        self.values[self.squares + register as usize]
    }

    pub fn set_register(&mut self, register: Register, value: u32) {
        self.set(self.squares + register as usize, value);
    }

    /// The square in `LastFrom` or `LastTo`.
    pub fn square(&self, register: Register) -> SquareId {
        (self.register(register) as SquareId).wrapping_sub(1)
    }

    pub fn set_square(&mut self, register: Register, square: SquareId) {
        self.set_register(register, square.wrapping_add(1).into());
    }

    pub fn reserve(&self, kind: PackedCell) -> u32 {
        self.values[self.squares + REGISTERS + kind as usize]
    }

    pub fn add_to_reserve(&mut self, kind: PackedCell, more: i32) {
        self.set(self.squares + REGISTERS + kind as usize, self.reserve(kind).saturating_add_signed(more));
    }

    /// The squares with this kind of piece, as words of 64 bits.
    #[inline]
    pub fn holders(&self, kind: PackedCell) -> &[u64] {
        let length = self.squares.div_ceil(64);
        &self.holders[kind as usize * length..][..length]
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn restore(&mut self, words: &[u32]) {
        self.log.clear();
        for (index, &word) in words.iter().enumerate().take(self.words.len()) {
            while self.words[index] != word {
                let bit = (self.words[index] ^ word).trailing_zeros() as usize;
                let slot = self.layout.slots[index * 32 + bit] as usize;
                let field = self.layout.fields[slot];
                self.write(slot, word >> field.shift & field.mask);
            }
        }
    }

    /// A hash of the board and the reserves.
    pub fn key(&self, seed: u64) -> u64 {
        let lasting = self.words.iter().zip(&self.layout.lasting).map(|(word, mask)| word & mask);
        lasting.fold(scrambled(seed), |key, word| scrambled(key ^ u64::from(word)))
    }

    /// A point to come back to with [`Self::undo`].
    pub fn checkpoint(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, checkpoint: usize) {
        for index in (checkpoint..self.log.len()).rev() {
            let [slot, old, _] = self.log[index];
            self.write(slot as usize, old);
        }
        self.log.truncate(checkpoint);
    }

    pub fn commit(&mut self) {
        self.log.clear();
    }

    /// A hash of how the board and reserves differ from the checkpoint's, whatever happened in between.
    /// Those of stretches that follow each other combine by exclusive or.
    pub fn difference(&self, checkpoint: usize) -> u64 {
        let registers = self.squares..self.squares + REGISTERS;
        let changes =
            self.log[checkpoint..].iter().filter(|[slot, ..]| !registers.contains(&(*slot as usize)));
        let hash = |slot: u32, value: u32| scrambled(u64::from(slot) << 32 | u64::from(value));
        changes.fold(0, |sum, &[slot, old, new]| sum ^ hash(slot, old) ^ hash(slot, new))
    }

    pub fn bytes(&self) -> usize {
        self.values.len() * 16 + self.layout.slots.len() * 4 + self.holders.len() * 8
    }

    #[inline]
    fn set(&mut self, slot: usize, value: u32) {
        let value = value & self.layout.fields[slot].mask;
        if value != self.values[slot] {
            self.log.push([slot as u32, self.values[slot], value]);
            self.write(slot, value);
        }
    }

    #[inline]
    fn write(&mut self, slot: usize, value: u32) {
        let old = std::mem::replace(&mut self.values[slot], value);
        let field = self.layout.fields[slot];
        self.words[field.word as usize] ^= (old ^ value) << field.shift;
        if slot < self.squares {
            // The set of kind 0 means nothing, but keeping it spares a branch.
            for cell in [old, value] {
                let start = self.cells.kind_of(cell) as usize * self.squares.div_ceil(64);
                self.holders[start + slot / 64] ^= 1 << (slot % 64);
            }
        }
    }
}

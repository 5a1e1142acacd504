//! A position as a key: the agent's cell, then the crates' by slot, each in as few bits as the floor needs.

use std::ops::Range;

use crate::sokoban::engine::board::{Grid, Position};

/// Packs a position into a few words, and unpacks it.
pub struct KeyCodec {
    /// By cell, its rank among the floor cells; and the inverse.
    ranks: Vec<u32>,
    cells: Vec<usize>,
    /// The word and the shift of each field. The agent's comes last, so that a crate's is at its slot.
    fields: Vec<(usize, u32)>,
    mask: u32,
}

impl KeyCodec {
    pub fn new(grid: &Grid, crates: usize) -> Self {
        let cells: Vec<usize> = (0..grid.is_floor.len()).filter(|&cell| grid.is_floor[cell]).collect();
        let mut ranks = vec![0; grid.is_floor.len()];
        cells.iter().zip(0..).for_each(|(&cell, rank)| ranks[cell] = rank);
        let bits = cells.len().next_power_of_two().ilog2().max(1);
        let per_word = (u32::BITS / bits) as usize;
        let fields = (0..=crates).map(|field| (field / per_word, (field % per_word) as u32 * bits)).collect();
        Self { ranks, cells, fields, mask: (1 << bits) - 1 }
    }

    pub fn pack(&self, cells: impl Iterator<Item = usize>, agent: usize) -> Vec<u32> {
        let mut key = vec![0; self.fields[self.fields.len() - 1].0 + 1];
        self.overwrite(&mut key, cells, agent);
        key
    }

    pub fn overwrite(&self, key: &mut [u32], cells: impl Iterator<Item = usize>, agent: usize) {
        cells.chain([agent]).enumerate().for_each(|(field, cell)| self.set(key, field, cell));
    }

    #[inline]
    pub fn unpack<const N: usize>(&self, key: &[u32], position: &mut Position<N>) {
        let get = |&(word, shift): &(usize, u32)| self.cells[(key[word] >> shift & self.mask) as usize];
        position.cells.iter_mut().zip(&self.fields).for_each(|(cell, field)| *cell = get(field));
        position.agent = get(&self.fields[position.cells.len()]);
        position.crates = position.cells.iter().copied().collect();
    }

    /// Edits the key of a position with these `cells`: one crate goes `to` a cell, and its class stays sorted.
    #[inline]
    pub fn push(
        &self,
        key: &mut [u32],
        cells: &[usize],
        class: &Range<usize>,
        mut slot: usize,
        to: usize,
        agent: usize,
    ) {
        while slot + 1 < class.end && cells[slot + 1] < to {
            self.set(key, slot, cells[slot + 1]);
            slot += 1;
        }
        while to < cells[slot] && slot > class.start && to < cells[slot - 1] {
            self.set(key, slot, cells[slot - 1]);
            slot -= 1;
        }
        self.set(key, slot, to);
        self.set(key, cells.len(), agent);
    }

    #[inline]
    fn set(&self, key: &mut [u32], field: usize, cell: usize) {
        let (word, shift) = self.fields[field];
        key[word] = key[word] & !(self.mask << shift) | self.ranks[cell] << shift;
    }
}

//! A position as feature-space search sees it, and the macro moves between two.

use crate::hash::hash_of;
use crate::sokoban::engine::board::{Board, CellSet, Position, crate_token};

/// Marks the cell of a crate that has vanished there.
const GONE: usize = 1 << 15;

/// A position with what feature-space search needs beside it.
#[derive(Clone)]
pub struct FessState<const N: usize> {
    /// Its crates keep their slots as they move, so they are not in order.
    pub position: Position<N>,
    /// Where the agent can walk.
    pub region: CellSet<N>,
    /// The pushes on the way here.
    pub pushes: u16,
    /// The hash of the crates, without the agent.
    crates_hash: u64,
}

/// One crate, taken anywhere that it can go while the others stand still.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct MacroMove {
    pub slot: u8,
    pub to: u16,
    /// The first cell of the agent's region afterwards.
    pub agent: u16,
    /// The number of pushes, or of pulls when searching backwards.
    pub pushes: u16,
    /// The crate leaves the board where it arrives. That happens only in the search for a packing plan.
    pub vanishes: bool,
}

impl<const N: usize> FessState<N> {
    pub fn new(board: &Board<N>, cells: impl Iterator<Item = usize>, agent: usize) -> Self {
        let cells: Vec<usize> = cells.collect();
        let crates = cells.iter().copied().filter(|&cell| cell < GONE).collect();
        let crates_hash =
            cells.iter().enumerate().fold(0, |hash, (slot, &cell)| hash ^ token(board, slot, cell));
        let region = board.reach(CellSet::only(agent), &crates);
        Self {
            position: Position { agent: region.first().unwrap_or(agent), crates, cells },
            region,
            pushes: 0,
            crates_hash,
        }
    }

    pub fn start(board: &Board<N>) -> Self {
        Self::new(board, board.start.cells.iter().copied(), board.start.agent)
    }

    pub fn after(&self, board: &Board<N>, step: MacroMove) -> Self {
        let cells = self.position.cells.iter().enumerate();
        let cells =
            cells.map(|(slot, &cell)| if slot == step.slot as usize { step.destination() } else { cell });
        Self { pushes: self.pushes.saturating_add(step.pushes), ..Self::new(board, cells, step.agent.into()) }
    }

    /// Two states with one hash are taken to be equal, so no proof may rest on these searches.
    pub fn hash(&self) -> u64 {
        self.crates_hash ^ hash_of(self.position.agent)
    }

    pub fn hash_after(&self, board: &Board<N>, step: MacroMove) -> u64 {
        let slot = step.slot as usize;
        let change = token(board, slot, self.position.cells[slot]) ^ token(board, slot, step.destination());
        self.crates_hash ^ change ^ hash_of(step.agent as usize)
    }

    /// Each crate that is still on the board, by slot.
    pub fn present(&self) -> impl Iterator<Item = (usize, usize)> {
        self.position.cells.iter().copied().enumerate().filter(|&(_, cell)| cell < GONE)
    }

    /// The cells on which crates have vanished.
    pub fn vanished(&self) -> CellSet<N> {
        self.position.cells.iter().filter_map(|cell| cell.checked_sub(GONE)).collect()
    }

    pub fn origin(&self, step: MacroMove) -> usize {
        self.position.cells[step.slot as usize]
    }
}

impl MacroMove {
    fn destination(self) -> usize {
        self.to as usize + if self.vanishes { GONE } else { 0 }
    }
}

#[inline]
fn token<const N: usize>(board: &Board<N>, slot: usize, cell: usize) -> u64 {
    crate_token(board.class_of[slot], cell)
}

//! The cells where the crates start, as the searches that pull see them: each must get a crate back.

use super::geometry::{FAR, FloorGeometry};
use super::state::{FessState, MacroMove};
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet, PushGraph, USUAL_CRATES};
use crate::sokoban::engine::deadlock::{last_regions, unpullable};

/// A bit for each base, by slot.
type Mask = u128;
const _: () = assert!(USUAL_CRATES <= Mask::BITS as usize);

/// The cells where the crates start, called *bases*. A backward search must bring a crate to each.
pub struct StartCells<const N: usize> {
    cells: Vec<usize>,
    /// By base, where a lone crate can be pushed to from there; and the inverse.
    ranges: Vec<CellSet<N>>,
    sources: Vec<Mask>,
    /// By class.
    own: Vec<Mask>,
}

impl<const N: usize> StartCells<N> {
    pub fn new(board: &Board<N>, geometry: &FloorGeometry<N>) -> Self {
        let cells = board.start.cells.clone();
        let range =
            |&base: &usize| board.live.cells().filter(|&cell| geometry.pushes(base, cell) != FAR).collect();
        let (ranges, mut sources): (Vec<CellSet<N>>, _) =
            (cells.iter().map(range).collect(), vec![0; board.grid.is_floor.len()]);
        for (base, range) in ranges.iter().enumerate() {
            range.cells().for_each(|cell| sources[cell] |= 1 << base);
        }
        let own = board
            .classes
            .iter()
            .map(|class| class.slots.clone().fold(0, |all, slot| all | 1 << slot))
            .collect();
        Self { cells, ranges, sources, own }
    }

    /// The bases on which no crate has vanished yet.
    pub fn unused(&self, state: &FessState<N>) -> CellSet<N> {
        self.cells.iter().copied().collect::<CellSet<N>>() - state.vanished()
    }

    /// Where a crate could have come from one of the unused bases.
    pub fn live(&self, state: &FessState<N>) -> CellSet<N> {
        let used = state.vanished();
        let unused = self.ranges.iter().zip(&self.cells).filter(|(_, base)| !used.contains(**base));
        unused.fold(CellSet::EMPTY, |all, (range, _)| all | *range)
    }

    /// The largest groups of unused bases between which a crate can be pushed to and fro, among the crates that are left.
    pub fn sink(&self, board: &Board<N>, state: &FessState<N>, budget: &Budget) -> Result<CellSet<N>, Limit> {
        let crates = &state.position.crates;
        let bases: Vec<usize> = (self.unused(state) - *crates).cells().collect();
        budget.spend(20 * board.grid.is_floor.len())?;
        let reached = PushGraph::new(&board.grid, |cell| !crates.contains(cell), state.position.agent)
            .reached(bases.iter().copied());
        // Bases that reach each other reach the same ones.
        let size = |base: usize| bases.iter().filter(|&&other| reached[other] == reached[base]).count();
        let largest = bases.iter().map(|&base| size(base)).max();
        Ok(bases.iter().copied().filter(|&base| Some(size(base)) == largest).collect())
    }

    /// Whether the base is the crate's own, and the other crates can still have one each.
    pub fn may_vanish(
        &self,
        board: &Board<N>,
        state: &FessState<N>,
        step: MacroMove,
        budget: &Budget,
    ) -> Result<bool, Limit> {
        let base = self.mask(&CellSet::only(step.to.into()));
        let slot = step.slot as usize;
        let others = state.present().filter(|other| other.0 != slot);
        Ok(self.own[board.class_of[slot]] & base != 0
            && self.can_match(board, others, self.mask(&self.unused(state)) & !base, budget)?)
    }

    pub fn is_lost(&self, board: &Board<N>, state: &FessState<N>, budget: &Budget) -> Result<bool, Limit> {
        let unused = self.unused(state);
        let crates = state.position.crates;
        Ok(!(unpullable(board, crates, state.region, budget)? - unused).is_empty()
            || !self.can_match(board, state.present(), self.mask(&unused), budget)?)
    }

    fn mask(&self, cells: &CellSet<N>) -> Mask {
        self.cells
            .iter()
            .enumerate()
            .filter(|(_, base)| cells.contains(**base))
            .fold(0, |all, (index, _)| all | 1 << index)
    }

    fn can_match(
        &self,
        board: &Board<N>,
        crates: impl Iterator<Item = (usize, usize)>,
        bases: Mask,
        budget: &Budget,
    ) -> Result<bool, Limit> {
        let rows: Vec<Mask> =
            crates.map(|(slot, cell)| self.sources[cell] & self.own[board.class_of[slot]] & bases).collect();
        budget.spend(10 * rows.len())?;
        let (mut holders, mut free) = ([0; USUAL_CRATES], bases);
        Ok((0..rows.len()).all(|row| augment(&rows, row, &mut holders, &mut free, &mut 0)))
    }
}

fn augment(
    rows: &[Mask],
    row: usize,
    holders: &mut [u8; USUAL_CRATES],
    free: &mut Mask,
    tried: &mut Mask,
) -> bool {
    while let Some(choices) =
        [rows[row] & *free, rows[row] & !*tried].into_iter().find(|&choices| choices != 0)
    {
        let base = choices.trailing_zeros() as usize;
        *tried |= 1 << base;
        if *free >> base & 1 == 1 || augment(rows, holders[base].into(), holders, free, tried) {
            (holders[base], *free) = (row as u8, *free & !(1 << base));
            return true;
        }
    }
    false
}

/// The solved board, once for each region that the agent may end in.
pub fn solved_states<const N: usize>(board: &Board<N>, budget: &Budget) -> Result<Vec<FessState<N>>, Limit> {
    let agents = last_regions(board, board.targets, budget)?.into_iter().filter_map(|region| region.first());
    Ok(agents.map(|agent| FessState::new(board, board.solved_cells(), agent)).collect())
}

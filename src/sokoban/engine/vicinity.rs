//! The layouts of the crates that are near a plan's own.

use super::{Board, CellSet};

/// How far a layout may differ from one of the plan's.
#[derive(Clone, Copy, Debug)]
pub struct Leeway {
    /// So many crates may be anywhere.
    pub far: usize,
    /// So many more may be within `radius` steps of where one is missing.
    pub near: usize,
    pub radius: usize,
}

pub struct Vicinity<const N: usize> {
    /// Before the first push, and after each.
    layouts: Vec<CellSet<N>>,
    leeway: Leeway,
    /// By cell.
    surroundings: Vec<CellSet<N>>,
    /// The plan's layouts that a successor of the position at hand may be near.
    candidates: Vec<usize>,
}

impl<const N: usize> Vicinity<N> {
    pub fn new(board: &Board<N>, layouts: Vec<CellSet<N>>, leeway: Leeway) -> Self {
        let around = |cell: usize| {
            (0..leeway.radius).fold(CellSet::only(cell), |area, _| area | board.around(&area) & board.floor)
        };
        let cells = if leeway.near > 0 { board.grid.is_floor.len() } else { 0 };
        Self { layouts, leeway, surroundings: (0..cells).map(around).collect(), candidates: Vec::new() }
    }

    /// Prepares for the successors of a position, and gives the number of layouts that it looked at.
    pub fn focus(&mut self, crates: &CellSet<N>) -> usize {
        let (most, mut index, mut looks) = (self.leeway.far + self.leeway.near + 1, 0, 0);
        self.candidates.clear();
        while let Some(layout) = self.layouts.get(index) {
            let apart = (*crates - *layout).len();
            self.candidates.extend((apart <= most).then_some(index));
            // A push changes the difference by at most one.
            index += apart.saturating_sub(most).max(1);
            looks += 1;
        }
        looks + 4 * self.candidates.len()
    }

    #[inline]
    pub fn admits(&self, crates: &CellSet<N>) -> bool {
        let Leeway { far, near, .. } = self.leeway;
        self.candidates.iter().map(|&index| &self.layouts[index]).any(|layout| {
            let strays = *crates - *layout;
            let outside =
                || (*layout - *crates).cells().fold(strays, |rest, cell| rest - self.surroundings[cell]);
            let count = strays.len();
            count <= far || count <= far + near && outside().len() <= far
        })
    }
}

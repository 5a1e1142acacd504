//! The turns and mirrorings that leave a level as it is. A position is as far from solved as its images are.

use super::cells::CellSet;
use super::grid::Grid;

/// The rotations and reflections that leave a level unchanged.
#[derive(Default)]
pub struct Symmetries {
    /// For each symmetry but the identity, the image of each cell.
    maps: Vec<Vec<u16>>,
}

impl Symmetries {
    /// The symmetries that map each of these sets of floor cells to itself.
    pub fn keeping<const N: usize>(grid: &Grid, sets: &[CellSet<N>]) -> Self {
        let width = grid.stride - 1;
        let height = grid.is_floor.len() / grid.stride;
        let image = |kind: usize, cell: usize| {
            let column = (cell % grid.stride).min(width - 1);
            let row = cell / grid.stride;
            let column = if kind & 1 == 0 { column } else { width - 1 - column };
            let row = if kind & 2 == 0 { row } else { height - 1 - row };
            if kind & 4 == 0 { row * grid.stride + column } else { column * grid.stride + row }
        };
        let kinds = (1..if width == height { 8 } else { 4 })
            .filter(|&kind| sets.iter().all(|set| set.cells().all(|cell| set.contains(image(kind, cell)))));
        let map = |kind: usize| (0..grid.is_floor.len()).map(|cell| image(kind, cell) as u16).collect();
        Self { maps: kinds.map(map).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.maps.is_empty()
    }

    /// The cell and its images.
    pub fn orbit<const N: usize>(&self, cell: usize) -> CellSet<N> {
        self.maps.iter().map(|map| map[cell].into()).chain([cell]).collect()
    }

    /// The crates and the agent under each but the identity.
    #[inline]
    pub fn images<const N: usize>(
        &self,
        crates: CellSet<N>,
        agent: usize,
    ) -> impl Iterator<Item = (CellSet<N>, usize)> {
        self.maps
            .iter()
            .map(move |map| (crates.cells().map(|cell| map[cell].into()).collect(), map[agent].into()))
    }
}

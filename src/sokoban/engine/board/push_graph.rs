//! How a lone crate can be pushed from place to place.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::grid::Grid;
use super::sides::CrateSides;
use crate::sokoban::Direction;

pub const UNREACHABLE: u32 = u32::MAX;

/// The pushes of a crate that is alone on the board. A node is a *place*: a cell, with the side of it that the
/// agent is on.
pub struct PushGraph {
    pub sides: CrateSides,
    /// By place, the places from which one push leads to it.
    sources: Vec<SmallVec<[u32; 4]>>,
}

impl PushGraph {
    /// On the floor that is `open`, which must have the agent on it. Where the agent cannot walk, sides are not told apart.
    pub fn new(grid: &Grid, open: impl Fn(usize) -> bool, agent: usize) -> Self {
        let is_open: Vec<bool> =
            (0..grid.is_floor.len()).map(|cell| grid.is_floor[cell] && open(cell)).collect();
        Self::on_cells(grid, &is_open, agent)
    }

    /// The part of [`Self::new`] that is not generic, and so is compiled only once.
    fn on_cells(grid: &Grid, is_open: &[bool], agent: usize) -> Self {
        let open = |cell: usize| is_open.get(cell) == Some(&true);
        let sides = CrateSides::new(grid, open, agent);
        let mut sources = vec![SmallVec::new(); sides.count()];
        for from in (0..grid.is_floor.len()).filter(|&cell| open(cell)) {
            for direction in Direction::ALL {
                let stand = grid.next(from, direction.opposite());
                let to = grid.next(from, direction);
                if open(stand) && open(to) {
                    sources[sides.place(to, from)].push(sides.place(from, stand) as u32);
                }
            }
        }
        Self { sides, sources }
    }

    /// The same for pulls: its distances are those *from* the cells given.
    pub fn reversed(&self) -> Self {
        let mut sources = vec![SmallVec::new(); self.sources.len()];
        for (before, place) in self.sources.iter().zip(0..) {
            before.iter().for_each(|&source| sources[source as usize].push(place));
        }
        Self { sides: self.sides.clone(), sources }
    }

    /// By place, the fewest pushes to one of these cells.
    pub fn distances(&self, targets: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.sources.len()];
        let mut queue = Vec::with_capacity(self.sources.len());
        queue.extend(targets.flat_map(|cell| self.sides.places(cell)));
        queue.iter().for_each(|&place| distances[place] = 0);
        let mut done = 0;
        while let Some(&place) = queue.get(done) {
            for &source in &self.sources[place] {
                if distances[source as usize] == UNREACHABLE {
                    distances[source as usize] = distances[place] + 1;
                    queue.push(source as usize);
                }
            }
            done += 1;
        }
        distances
    }

    /// The least of the distances of a cell's places, if there is one.
    pub fn least_at(&self, cell: usize, distances: &[u32]) -> Option<u16> {
        self.sides.places(cell).map(|place| distances[place]).min()?.try_into().ok()
    }

    /// By cell, a bit for each of the targets that a crate there can reach. Past 128 targets the bits are shared.
    pub fn reached(&self, targets: impl Iterator<Item = usize>) -> Vec<u128> {
        let (mut masks, mut pending) = (vec![0_u128; self.sources.len()], VecDeque::new());
        for (index, cell) in targets.enumerate() {
            self.sides.places(cell).for_each(|place| masks[place] |= 1 << (index % 128));
            pending.extend(self.sides.places(cell));
        }
        let mut is_pending = vec![false; masks.len()];
        while let Some(place) = pending.pop_front() {
            is_pending[place] = false;
            for source in self.sources[place].iter().map(|&source| source as usize) {
                if masks[place] & !masks[source] != 0 {
                    masks[source] |= masks[place];
                    if !std::mem::replace(&mut is_pending[source], true) {
                        pending.push_back(source);
                    }
                }
            }
        }
        (0..self.sides.cells())
            .map(|cell| self.sides.places(cell).fold(0, |all, place| all | masks[place]))
            .collect()
    }

    /// The cells from which a crate can reach one of the targets, with the agent on some side of it.
    pub fn live_cells(&self, targets: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let distances = self.distances(targets);
        (0..self.sides.cells())
            .filter(move |&cell| self.sides.places(cell).any(|place| distances[place] != UNREACHABLE))
    }
}

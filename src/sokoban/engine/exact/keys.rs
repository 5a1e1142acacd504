//! Which positions the searches take for one state, and the way back from states to steps.
//!
//! To count moves, a state keeps the agent's exact cell. To count pushes, it keeps the first cell of the agent's
//! region. On a symmetric level it is the least of a position's images.

use super::key_codec::KeyCodec;
use crate::sokoban::Step;
use crate::sokoban::engine::board::{Board, CellSet, Position, walk};
use crate::sokoban::engine::cost::PlanCost;

/// Turns positions into the keys of search states, and a path of keys back into steps.
pub struct StateKeys<'a, const N: usize> {
    board: &'a Board<N>,
    cost: PlanCost,
    codec: KeyCodec,
    merges_images: bool,
}

impl<'a, const N: usize> StateKeys<'a, N> {
    pub fn new(board: &'a Board<N>, cost: PlanCost) -> Self {
        let codec = KeyCodec::new(&board.grid, board.start.cells.len());
        Self { board, cost, codec, merges_images: !board.symmetries.is_empty() }
    }

    pub fn keeping_images_apart(self) -> Self {
        Self { merges_images: false, ..self }
    }

    pub fn start(&self) -> Vec<u32> {
        let start = &self.board.start;
        let agent = self.stored_agent(&start.crates, start.agent);
        let mut key = self.codec.pack(start.cells.iter().copied(), agent);
        self.take_least_image(&mut key, start.crates, agent);
        key
    }

    /// The solved board with the agent on a crate, which stands for every place that it may end in.
    pub fn goal(&self) -> Vec<u32> {
        self.codec.pack(self.board.solved_cells(), self.board.targets.first().unwrap_or(0))
    }

    #[inline]
    pub fn unpack(&self, key: &[u32], position: &mut Position<N>) {
        self.codec.unpack(key, position);
    }

    /// Edits the key of a position: the crate in `slot` goes `to` a cell. `agent` is as a state keeps it.
    #[inline]
    pub fn edit(&self, key: &mut [u32], position: &Position<N>, (slot, to): (usize, usize), agent: usize) {
        self.codec.push(key, &position.cells, &self.board.class(slot).slots, slot, to, agent);
        if self.merges_images {
            self.take_least_image(key, position.crates.moved(position.cells[slot], to), agent);
        }
    }

    /// The path must lead from the start, by a walk and a straight run of pushes at a time. It may end in [`Self::goal`].
    pub fn steps(&self, path: &[Vec<u32>]) -> Vec<Step> {
        let board = self.board;
        let mut steps = Vec::new();
        let mut next = board.start.clone();
        let mut now = (board.start.crates, board.start.agent);
        for key in &path[1..] {
            self.unpack(key, &mut next);
            let images = board.symmetries.images(next.crates, next.agent).filter(|_| self.merges_images);
            let ways = images.chain([(next.crates, next.agent)]).filter_map(|(crates, stored)| {
                let (way, agent) = walk::between(board, now, &crates)?;
                let arrives = self.stored_agent(&crates, agent) == self.stored_agent(&crates, stored);
                arrives.then_some((way, (crates, agent)))
            });
            if let Some((way, after)) = ways.min_by_key(|(way, _)| self.cost.rank(way)) {
                steps.extend(way);
                now = after;
            } else {
                debug_assert!(*key == self.goal());
            }
        }
        steps
    }

    #[inline]
    pub fn stored_agent(&self, crates: &CellSet<N>, agent: usize) -> usize {
        match self.cost {
            PlanCost::Steps { .. } => agent,
            PlanCost::Pushes => self.board.reach(CellSet::only(agent), crates).first().unwrap_or(agent),
        }
    }

    fn take_least_image(&self, key: &mut [u32], crates: CellSet<N>, agent: usize) {
        let mut least = (crates, agent);
        for (crates, agent) in self.board.symmetries.images(crates, agent).filter(|_| self.merges_images) {
            if crates <= least.0 {
                least = least.min((crates, self.stored_agent(&crates, agent)));
            }
        }
        if least != (crates, agent) {
            self.codec.overwrite(key, least.0.cells(), least.1);
        }
    }
}

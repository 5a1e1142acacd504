//! Sokoban played backwards, a pull at a time, from the solved board to the start. Its states are keyed as those
//! of the search for pushes, so that the two can meet.

use super::packing::Packing;
use super::{Board, CellSet, Position};
use crate::search::{Budget, Expansion, Limit, Problem, Successors};
use crate::sokoban::Direction;
use crate::sokoban::bound::{IMPOSSIBLE, Matching};
use crate::sokoban::deadlock::unpullable;
use crate::sokoban::fast::{Atlas, Distances};

pub struct Pulls<'a, const N: usize> {
    board: &'a Board<'a, N>,
    budget: &'a Budget<'a>,
    packing: Packing,
    distances: Distances,
    matching: Matching,
    /// Where a crate can have come from a start.
    live: CellSet<N>,
    // The latest expansion: each successor's slot and cell, and whether the matching is that of its position.
    position: Position<N>,
    edges: Vec<(usize, usize)>,
    is_matched: bool,
}

impl<'a, const N: usize> Pulls<'a, N> {
    /// Each class must have as many targets as crates.
    pub fn new(board: &'a Board<'a, N>, atlas: &Atlas<N>, budget: &'a Budget<'a>) -> Self {
        let distances =
            Distances::new(board, &board.start.cells, |cell, start| atlas.pushes(start, cell), IMPOSSIBLE);
        let live = board
            .live
            .cells()
            .filter(|&cell| distances.row(cell).iter().any(|&it| it < IMPOSSIBLE))
            .collect();
        let (crates, position) = (board.start.cells.len(), board.start.clone());
        let (packing, matching) = (Packing::new(&board.grid, crates), Matching::new(crates));
        Self {
            board,
            budget,
            packing,
            distances,
            matching,
            live,
            position,
            edges: Vec::new(),
            is_matched: false,
        }
    }

    /// The crate in `slot` goes `to` a cell, and the agent is then somewhere in `region`.
    fn add(
        &mut self,
        state: &[u32],
        (slot, to): (usize, usize),
        region: &CellSet<N>,
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let (key, class) = (successors.add(state, 1)?, &self.board.class(slot).slots);
        self.packing.push(key, &self.position.cells, class, slot, to, region.first().unwrap_or(to));
        self.edges.push((slot, to));
        Ok(())
    }
}

impl<const N: usize> Problem for Pulls<'_, N> {
    /// The agent stands on a crate, which stands for all the regions that it may end in.
    fn start(&mut self) -> Vec<u32> {
        let cells: Vec<usize> = self.board.classes.iter().flat_map(|class| class.targets.cells()).collect();
        self.packing.pack(&Position { agent: cells[0], crates: self.board.targets, cells })
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        let board = self.board;
        self.packing.unpack(state, &mut self.position);
        self.edges.clear();
        self.is_matched = false;
        let Position { agent, crates, .. } = self.position;
        if crates.contains(agent) {
            let mut rest = board.floor - crates;
            while let Some(cell) = rest.first() {
                let region = board.reach(CellSet::only(cell), &crates);
                rest -= region;
                self.add(state, (0, self.position.cells[0]), &region, successors)?;
            }
            return Ok(Expansion::Expanded);
        }
        self.budget.spend(70 * N + self.position.cells.len())?;
        let reach = board.reach(CellSet::only(agent), &crates);
        if !(unpullable(board, crates, reach) - board.start.crates).is_empty() {
            return Ok(Expansion::Expanded);
        }
        for slot in 0..self.position.cells.len() {
            for direction in Direction::ALL {
                let from = self.position.cells[slot];
                let to = board.grid.next(from, direction);
                if reach.contains(to)
                    && self.live.contains(to)
                    && reach.contains(board.grid.next(to, direction))
                {
                    self.budget.spend(15 * N)?;
                    let after = (crates - CellSet::only(from)) | CellSet::only(to);
                    let region = board.reach(CellSet::only(board.grid.next(to, direction)), &after);
                    self.add(state, (slot, to), &region, successors)?;
                }
            }
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        let Self { board, distances, matching, position, .. } = self;
        if !std::mem::replace(&mut self.is_matched, true) {
            distances.fill(matching, board, &position.cells);
            matching.solve(self.budget)?;
        }
        let (slot, to) = self.edges[successor];
        let total = matching.total_with_row(
            slot,
            distances.row(to),
            distances.barred(board.class_of[slot]),
            self.budget,
        )?;
        Ok((total < IMPOSSIBLE.into()).then_some(total as u32))
    }
}

//! Sokoban as a search problem. An edge is a walk and then a push, or a run of pushes through a tunnel.
//!
//! To count moves, a state keeps the agent's exact cell and an edge costs its walk too. To count pushes,
//! a state keeps only the first cell of the agent's region, and PI-corrals prune; both would lose moves.

use super::packing::Packing;
use super::vicinity::Vicinity;
use super::{Board, CellSet, Metric, Position, walk};
use crate::search::{Budget, Expansion, Limit, Problem, Successors};
use crate::sokoban::bound::Bound;
use crate::sokoban::deadlock::{Corrals, Freeze, pi_corral};
use crate::sokoban::{Direction, Step};

pub struct Pushes<'a, const N: usize> {
    board: &'a Board<'a, N>,
    metric: Metric,
    budget: &'a Budget<'a>,
    packing: Packing,
    bound: Bound<'a, N>,
    freeze: Freeze<N>,
    corrals: Corrals<'a, N>,
    /// By axis, the cells with a wall on both sides of it.
    narrow: [CellSet<N>; 2],
    /// If set, the search stays inside it. Prunings that put pushes in another order would then lose plans.
    vicinity: Option<Vicinity<N>>,
    /// What a push costs beyond its 1.
    surcharge: u32,
    // The latest expansion.
    position: Position<N>,
    frozen: CellSet<N>,
    edges: Vec<Edge>,
    is_bound_ready: bool,
    /// By cell: the slot of the crate on it, and the length of the walk to it. Stale where there is none.
    slot_at: Vec<u32>,
    walk_to: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Edge {
    slot: usize,
    to: usize,
    agent: usize,
    /// More crates are frozen after it than before.
    freezes: bool,
}

impl<'a, const N: usize> Pushes<'a, N> {
    pub fn new(board: &'a Board<'a, N>, metric: Metric, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let cells = board.grid.is_floor.len();
        let walled = |side: Direction| {
            board.floor - board.shift(&board.floor, side) - board.shift(&board.floor, side.opposite())
        };
        Ok(Self {
            board,
            metric,
            budget,
            packing: Packing::new(&board.grid, board.start.cells.len()),
            bound: Bound::new(board, budget)?,
            freeze: Freeze::new(board),
            corrals: Corrals::new(budget),
            narrow: [walled(Direction::East), walled(Direction::North)],
            vicinity: None,
            surcharge: 0,
            position: board.start.clone(),
            frozen: CellSet::EMPTY,
            edges: Vec::new(),
            is_bound_ready: false,
            slot_at: vec![0; cells],
            walk_to: vec![0; cells],
        })
    }

    pub fn within(self, vicinity: Vicinity<N>, surcharge: u32) -> Self {
        Self { vicinity: Some(vicinity), surcharge, narrow: [CellSet::EMPTY; 2], ..self }
    }

    pub fn steps(&self, path: &[Vec<u32>]) -> Vec<Step> {
        walk::spell_out(self.board, path.iter().map(|key| self.unpacked(key).crates))
    }

    fn unpacked(&self, key: &[u32]) -> Position<N> {
        let mut position = self.board.start.clone();
        self.packing.unpack(key, &mut position);
        position
    }

    /// The agent's reach. For moves it is flooded a step at a time, which prices the walk to every crate.
    fn explore(&mut self) -> Result<CellSet<N>, Limit> {
        let (board, Position { agent, crates, .. }) = (self.board, &self.position);
        let mut layer = CellSet::only(*agent);
        if self.metric == Metric::Pushes {
            return Ok(board.reach(layer, crates));
        }
        let (free, stands) = (board.floor - *crates, board.around(crates));
        let (mut unseen, mut distance) = (free - layer, 0);
        while !layer.is_empty() {
            (layer & stands).cells().for_each(|cell| self.walk_to[cell] = distance);
            layer = board.around(&layer) & unseen;
            unseen -= layer;
            distance += 1;
            self.budget.spend(N)?;
        }
        Ok(free - unseen)
    }

    fn add_edge(
        &mut self,
        state: &[u32],
        reach: &CellSet<N>,
        misplaced: &CellSet<N>,
        (from, direction): (usize, Direction),
        successors: &mut Successors,
    ) -> Result<(), Limit> {
        let (board, slot) = (self.board, self.slot_at[from] as usize);
        let (class, narrow) = (board.class(slot), &self.narrow[direction as usize % 2]);
        let (mut agent, mut to, mut cost) = (from, board.grid.next(from, direction), 1);
        // With the crate and the agent both between walls, stopping gains nothing that waiting outside does not.
        while narrow.contains(agent) && narrow.contains(to) && !class.targets.contains(to) && self.is_free(to)
        {
            (agent, to, cost) = (to, board.grid.next(to, direction), cost + 1);
        }
        if !class.live.contains(to) || !self.is_free(to) {
            return Ok(());
        }
        self.budget.spend(8 * N)?;
        let crates = (self.position.crates - CellSet::only(from)) | CellSet::only(to);
        if self.vicinity.as_ref().is_some_and(|vicinity| !vicinity.admits(&crates)) {
            return Ok(());
        }
        let frozen = self.freeze.frozen_with(board, &crates, to);
        if frozen.is_some_and(|frozen| frozen.meets(misplaced) || !class.targets.contains(to)) {
            return Ok(());
        }
        let stored_agent = match self.metric {
            Metric::Moves => {
                cost += self.surcharge + self.walk_to[board.grid.next(from, direction.opposite())];
                agent
            }
            Metric::Pushes => {
                let known = if reach.contains(to) { CellSet::only(agent) } else { *reach };
                board.reach(known, &crates).first().unwrap_or(agent)
            }
        };
        let key = successors.add(state, cost)?;
        self.packing.push(key, &self.position.cells, &class.slots, slot, to, stored_agent);
        self.edges.push(Edge { slot, to, agent, freezes: frozen.is_some() });
        Ok(())
    }

    fn is_free(&self, cell: usize) -> bool {
        !self.position.crates.contains(cell)
    }
}

impl<const N: usize> Problem for Pushes<'_, N> {
    fn start(&mut self) -> Vec<u32> {
        let mut start = self.board.start.clone();
        if self.metric == Metric::Pushes {
            start.agent =
                self.board.reach(CellSet::only(start.agent), &start.crates).first().unwrap_or(start.agent);
        }
        self.packing.pack(&start)
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        let board = self.board;
        self.packing.unpack(state, &mut self.position);
        let misplaced = board.misplaced(&self.position);
        if misplaced.is_empty() {
            return Ok(Expansion::Goal);
        }
        self.budget.spend(30 * N + self.position.cells.len())?;
        let (reach, crates) = (self.explore()?, self.position.crates);
        if let Some(vicinity) = &mut self.vicinity {
            self.budget.spend(N * vicinity.focus(&crates))?;
        } else if self.corrals.dead_one(board, &self.freeze, &crates, &reach)?.is_some() {
            return Ok(Expansion::Expanded);
        }
        let may_reorder = self.metric == Metric::Pushes && self.vicinity.is_none();
        let urgent = may_reorder.then(|| pi_corral(board, &crates, &misplaced, &reach)).flatten();
        let pushable = urgent.unwrap_or_else(|| board.pushable(&crates, &reach, &board.live));
        self.position.cells.iter().zip(0..).for_each(|(&cell, slot)| self.slot_at[cell] = slot);
        self.edges.clear();
        self.is_bound_ready = false;
        for (direction, movable) in Direction::ALL.into_iter().zip(&pushable) {
            for from in movable.cells() {
                self.add_edge(state, &reach, &misplaced, (from, direction), successors)?;
            }
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        let Edge { slot, to, agent, freezes } = self.edges[successor];
        if !std::mem::replace(&mut self.is_bound_ready, true) {
            self.frozen = self.freeze.frozen(self.board, &self.position.crates);
            self.bound.start_from(&self.position, &self.frozen)?;
        }
        let frozen = freezes.then(|| {
            let others = self.position.crates - CellSet::only(self.position.cells[slot]);
            self.freeze.frozen(self.board, &(others | CellSet::only(to)))
        });
        let pushes = self.bound.after_push(&self.position, slot, to, agent, frozen.as_ref())?;
        Ok(pushes.map(|pushes| pushes.saturating_mul(1 + self.surcharge)))
    }
}

#[cfg(test)]
impl<const N: usize> Pushes<'_, N> {
    /// The successors of the start, each with its cost.
    pub fn first_successors(&mut self) -> Vec<(Position<N>, u32)> {
        let (start, mut successors) = (self.start(), Successors::new(self.budget));
        self.expand(&start, &mut successors).unwrap();
        successors.iter().map(|(key, cost)| (self.unpacked(key), cost)).collect()
    }
}

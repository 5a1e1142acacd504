//! Macro moves: everywhere that one crate can be pushed or pulled to.

use super::meeting_table::MacroPush;
use super::state::{FessState, MacroMove};
use crate::search::{Budget, Limit};
use crate::sokoban::Direction;
use crate::sokoban::engine::board::{Board, CellSet, Ring, Way};

/// What a macro move leads to.
pub struct Arrival<const N: usize> {
    pub step: MacroMove,
    pub crates: CellSet<N>,
    pub region: CellSet<N>,
    /// How many more regions there are than before.
    pub more_regions: i32,
}

/// The crate on a cell, with the agent beside it.
#[derive(Clone, Copy)]
struct Visit {
    cell: u16,
    side: Direction,
    pushes: u16,
    /// The index in the queue of the visit before this one.
    before: u32,
}

/// Generates the macro moves of one crate, by a breadth-first search over its cell and the side that the agent
/// is on.
pub struct MacroMoves<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    queue: Vec<Visit>,
    /// By cell, a bit for each side that the agent has been on.
    seen: Vec<u8>,
}

impl<'a, const N: usize> MacroMoves<'a, N> {
    pub fn new(board: &'a Board<N>, budget: &'a Budget<'a>) -> Self {
        Self { board, budget, queue: Vec::new(), seen: vec![0; board.grid.is_floor.len()] }
    }

    /// Visits each cell of `onto` that the crate can come to, once for each region that the agent can then be in,
    /// the nearest first. It stops when `visit` returns false.
    #[inline]
    pub fn each(
        &mut self,
        state: &FessState<N>,
        slot: usize,
        how: (Way, &CellSet<N>),
        mut visit: impl FnMut(&Arrival<N>) -> bool,
    ) -> Result<(), Limit> {
        self.each_from((&state.position.crates, &state.region), state.position.cells[slot], how, |arrival| {
            arrival.step.slot = slot as u8;
            visit(arrival)
        })
    }

    /// As [`Self::each`], for crates that have no slots.
    #[inline]
    pub fn each_from(
        &mut self,
        (crates, reach): (&CellSet<N>, &CellSet<N>),
        from: usize,
        (way, onto): (Way, &CellSet<N>),
        mut visit: impl FnMut(&mut Arrival<N>) -> bool,
    ) -> Result<(), Limit> {
        let board = self.board;
        let others = *crates - CellSet::only(from);
        let lifted = board.reach(*reach | CellSet::only(from), &others);
        self.queue.drain(..).for_each(|visit| self.seen[visit.cell as usize] = 0);
        let Some(&side) = Direction::ALL.iter().find(|&&side| reach.contains(board.grid.next(from, side)))
        else {
            return Ok(());
        };
        self.queue.push(Visit { cell: from as u16, side, pushes: 0, before: 0 });
        let mut parts_before = 0;
        let mut next = 0;
        while let Some(&Visit { cell, side, pushes, .. }) = self.queue.get(next) {
            let at = cell as usize;
            let index = next;
            next += 1;
            if self.seen[at] >> side as u8 & 1 == 1 {
                continue;
            }
            let (region, sides, parts) = self.split(&lifted, at, side)?;
            self.seen[at] |= sides;
            if index == 0 {
                parts_before = parts;
            } else {
                let step = MacroMove {
                    slot: 0,
                    to: cell,
                    agent: region.first().unwrap_or(0) as u16,
                    pushes,
                    vanishes: false,
                };
                let crates = others | CellSet::only(at);
                if !visit(&mut Arrival { step, crates, region, more_regions: parts - parts_before }) {
                    self.queue.push(Visit { before: index as u32, ..self.queue[index] });
                    return Ok(());
                }
            }
            for side in Direction::ALL.into_iter().filter(|&side| sides >> side as u8 & 1 == 1) {
                let to = board.grid.next(at, if way == Way::Push { side.opposite() } else { side });
                let has_room = lifted.contains(if way == Way::Push { to } else { board.grid.next(to, side) });
                if has_room && onto.contains(to) && self.seen[to] >> side as u8 & 1 == 0 {
                    self.queue.push(Visit {
                        cell: to as u16,
                        side,
                        pushes: pushes + 1,
                        before: index as u32,
                    });
                }
            }
        }
        Ok(())
    }

    /// The crates after each push on the way from a state to the goal. None if two states only seemed to be the same.
    pub fn spell_out(
        &mut self,
        mut state: FessState<N>,
        pushes: &[MacroPush],
    ) -> Result<Option<Vec<CellSet<N>>>, Limit> {
        let mut layouts = Vec::new();
        for push in pushes {
            let Some((slot, from)) = state.present().find(|&(_, cell)| cell == usize::from(push.from)) else {
                return Ok(None);
            };
            let step = MacroMove { slot: slot as u8, to: push.to, agent: push.agent, ..MacroMove::default() };
            let Some(route) = self.route(&state, step)? else { return Ok(None) };
            layouts.extend(route.into_iter().map(|cell| state.position.crates.moved(from, cell)));
            state = state.after(self.board, step);
        }
        Ok(self.board.misplaced(&state.position).is_empty().then_some(layouts))
    }

    /// The cells of the crate's way, without the first, if it can be pushed there.
    fn route(&mut self, state: &FessState<N>, step: MacroMove) -> Result<Option<Vec<usize>>, Limit> {
        let mut is_found = false;
        let floor = self.board.floor;
        self.each(state, step.slot as usize, (Way::Push, &floor), |arrival| {
            is_found = (arrival.step.to, arrival.step.agent) == (step.to, step.agent);
            !is_found
        })?;
        let last = self.queue.last().map(|visit| visit.before as usize).filter(|_| is_found);
        let indices = std::iter::successors(last, |&index| Some(self.queue[index].before as usize));
        let mut cells: Vec<usize> =
            indices.take_while(|&index| index > 0).map(|index| self.queue[index].cell.into()).collect();
        cells.reverse();
        Ok(is_found.then_some(cells))
    }

    /// With a crate on `at`: the part of `area` on one side of it, the sides that are in that part, and the number of parts.
    #[inline]
    fn split(&self, area: &CellSet<N>, at: usize, side: Direction) -> Result<(CellSet<N>, u8, i32), Limit> {
        let grid = &self.board.grid;
        let ring = Ring::new(grid, area, at);
        let Ring { beside, open, joins } = ring;
        let rest = *area - CellSet::only(at);
        self.budget.spend(10 + 4 * N)?;
        if ring.is_one_arc() {
            return Ok((rest, open, 1));
        }
        self.budget.spend(20 + 5 * N)?;
        let region = CellSet::only(beside[side as usize]).flood(&rest, grid.stride);
        let sides = ring.sides_in(&region);
        let mut parts = 1;
        let mut left = open & !sides;
        while left != 0 {
            let is_one_part = left.count_ones() == (joins & left).count_ones() + 1;
            let first = CellSet::only(beside[left.trailing_zeros() as usize]);
            left &= if is_one_part { 0 } else { !ring.sides_in(&first.flood(&rest, grid.stride)) };
            parts += 1;
        }
        Ok((region, sides, parts))
    }
}

/// How many regions the crates cut the floor into.
pub fn count_regions<const N: usize>(board: &Board<N>, state: &FessState<N>) -> i32 {
    1 + board.regions(state.position.crates | state.region).count() as i32
}

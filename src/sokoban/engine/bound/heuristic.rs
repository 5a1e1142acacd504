//! A lower bound on the pushes that a position needs: the cheapest matching of crates to targets.
//!
//! Distances are those of a lone crate, given the side of it that the agent is on. Frozen crates count
//! as walls. Where no matching exists the position is lost, which is the bipartite deadlock test.

use smallvec::SmallVec;

use super::distances::{DistanceColumns, DistanceTable};
use super::matching::{IMPOSSIBLE, Matching};
use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Position, PushGraph, Way};

/// The minimum-matching lower bound on pushes. It is solved once for a position, and then updated for each
/// successor.
pub struct Heuristic<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    columns: DistanceColumns,
    /// The first is for the empty board.
    tables: Vec<DistanceTable>,
    /// By frozen crates: the part of the floor that they leave the agent, and the table for it.
    by_frozen: Map<CellSet<N>, SmallVec<[(CellSet<N>, usize); 1]>>,
    work_on_tables: u64,
    lease: Lease<'a>,
    /// The table and matching of the position being expanded, and a matching for its successors.
    table: usize,
    matching: Matching,
    trial: Matching,
    /// Without matchings: the sum of each crate's distance to its nearest target.
    nearest: i64,
    /// By slot, the penalty of the conflict that the crate is in; and that of all conflicts.
    penalties: Vec<u32>,
    penalty: u32,
}

/// The crate in a slot goes to a cell, by one push or pull or by many. The agent ends on another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CrateMove {
    pub slot: usize,
    pub to: usize,
    pub agent: usize,
}

/// A few crates that get in each other's way, and how many more pushes they need together than alone.
#[derive(Clone, Copy)]
pub struct Conflict<const N: usize> {
    pub crates: CellSet<N>,
    pub penalty: u32,
}

impl<'a, const N: usize> Heuristic<'a, N> {
    pub fn new(board: &'a Board<N>, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        Self::towards(&board.homes(Way::Push), &board.pushes, board, budget)
    }

    /// For the pulls back to the start. It must not be told of frozen crates.
    pub fn to_start(board: &'a Board<N>, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        Self::towards(&board.homes(Way::Pull), &board.pushes.reversed(), board, budget)
    }

    fn towards(
        homes: &[CellSet<N>],
        graph: &PushGraph,
        board: &'a Board<N>,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let columns = DistanceColumns::new(board, homes);
        let mut lease = budget.lease();
        let size = if columns.are_targets { columns.count() } else { 0 };
        lease.grow(DistanceTable::bytes(graph, &columns) + 2 * Matching::bytes(size))?;
        Ok(Self {
            board,
            budget,
            tables: vec![DistanceTable::new(graph, &columns, budget)?],
            columns,
            by_frozen: Map::default(),
            work_on_tables: 0,
            lease,
            table: 0,
            matching: Matching::new(size),
            trial: Matching::new(size),
            nearest: 0,
            penalties: vec![0; board.start.cells.len()],
            penalty: 0,
        })
    }

    /// The bound of a position, and the base for [`Self::after`]. None if the position is lost.
    pub fn start_from(&mut self, position: &Position<N>, frozen: &CellSet<N>) -> Result<Option<u32>, Limit> {
        self.table = self.table_for(frozen, position.agent)?.unwrap_or(0);
        if std::mem::take(&mut self.penalty) > 0 {
            self.penalties.fill(0);
        }
        let table = &self.tables[self.table];
        let rows =
            position.cells.iter().map(|&cell| table.row(cell, position.agent)).zip(&self.board.class_of);
        if !self.columns.are_targets {
            self.nearest = rows.map(|(row, &class)| i64::from(row.as_flattened()[class])).sum();
            return Ok(finite(self.nearest));
        }
        rows.enumerate()
            .for_each(|(slot, (row, &class))| self.matching.set_row(slot, row, self.columns.barred(class)));
        self.matching.solve(self.budget).map(finite)
    }

    /// As [`Self::start_from`], with conflicts that share no crate. Their crates count as the pattern database has it.
    pub fn start_among(
        &mut self,
        position: &Position<N>,
        frozen: &CellSet<N>,
        conflicts: &[Conflict<N>],
        prices: &[i32],
    ) -> Result<Option<u32>, Limit> {
        let plain = self.start_from(position, frozen)?;
        if plain.is_none() || conflicts.is_empty() {
            return Ok(plain);
        }
        for (slot, &cell) in position.cells.iter().enumerate() {
            if let Some(conflict) = conflicts.iter().find(|conflict| conflict.crates.contains(cell)) {
                let distances = self.tables[0].row(cell, position.agent).as_flattened();
                let alone = distances.iter().zip(prices).map(|(distance, price)| distance - price).min();
                self.matching.set_prices(slot, prices, alone.unwrap_or(0));
                self.penalties[slot] = conflict.penalty;
            }
        }
        self.penalty = conflicts.iter().map(|conflict| conflict.penalty).sum();
        let sharp = finite(self.matching.solve(self.budget)? + i64::from(self.penalty));
        if sharp >= plain { Ok(sharp) } else { self.start_from(position, frozen) }
    }

    /// The bound after a change to the base. `frozen` is given if that has frozen more crates.
    pub fn after(
        &mut self,
        position: &Position<N>,
        CrateMove { slot, to, agent }: CrateMove,
        frozen: Option<&CellSet<N>>,
    ) -> Result<Option<u32>, Limit> {
        let class = self.board.class_of[slot];
        let table = &self.tables[self.table];
        if !self.columns.are_targets {
            let distance = |cell: usize, agent: usize| table.row(cell, agent).as_flattened()[class];
            let change = distance(to, agent) - distance(position.cells[slot], position.agent);
            return Ok(finite(self.nearest + i64::from(change)));
        }
        // The agent cannot change sides of crates that it does not move, so only one row and one conflict change.
        let total = self.matching.total_with_row(
            slot,
            table.row(to, agent),
            self.columns.barred(class),
            self.budget,
        )?;
        let bound = finite(total + i64::from(self.penalty - self.penalties[slot]));
        let Some(frozen) = frozen.filter(|_| bound.is_some()) else { return Ok(bound) };
        let Some(table) = self.table_for(frozen, agent)? else { return Ok(bound) };
        self.trial.start_like(&self.matching);
        for (other, (&cell, &class)) in position.cells.iter().zip(&self.board.class_of).enumerate() {
            let row = self.tables[table].row(if other == slot { to } else { cell }, agent);
            self.trial.set_row(other, row, self.columns.barred(class));
        }
        Ok(finite(self.trial.solve(self.budget)?).and_then(|walled| bound.max(Some(walled))))
    }

    /// By target, prices at which each crate of the position is best off with its own. Empty without a matching.
    pub(super) fn prices(&mut self, position: &Position<N>) -> Result<Vec<i32>, Limit> {
        let is_matched = self.start_from(position, &CellSet::EMPTY)?.is_some();
        Ok(if is_matched { self.matching.potentials().to_vec() } else { Vec::new() })
    }

    /// After [`Self::start_from`] has found a matching: by slot, the crate's target. None without matchings.
    pub fn assignment(&self) -> Option<Vec<usize>> {
        let columns = self.matching.assignment().get(..self.penalties.len())?;
        Some(columns.iter().flat_map(|&column| self.columns.cells(column)).collect())
    }

    /// After [`Self::start_from`] has found no matching: crates, by slot, and the too few targets they can reach.
    pub fn shortage(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        let (slots, columns) = self.matching.shortage()?;
        Some((slots, columns.into_iter().flat_map(|column| self.columns.cells(column)).collect()))
    }

    /// The index of the distances with these crates as walls. None while the search has done too little work to
    /// pay for building them.
    fn table_for(&mut self, frozen: &CellSet<N>, agent: usize) -> Result<Option<usize>, Limit> {
        if frozen.is_empty() || !self.columns.are_targets {
            return Ok(Some(0));
        }
        let known =
            self.by_frozen.get(frozen).and_then(|parts| parts.iter().find(|part| part.0.contains(agent)));
        if let Some(&(_, table)) = known {
            return Ok(Some(table));
        }
        let (board, budget) = (self.board, self.budget);
        let bytes = DistanceTable::bytes(&board.pushes, &self.columns) + 4 * size_of::<CellSet<N>>();
        let may_work = self.work_on_tables <= budget.work() / 4;
        if !may_work || self.tables.len() > 1 && self.lease.bytes() + bytes > budget.room_for_a_cache() {
            return Ok(None);
        }
        self.lease.grow(bytes)?;
        let work_before = budget.work();
        let region = board.reach(CellSet::only(agent), frozen);
        budget.spend(30 * board.grid.is_floor.len())?;
        let pushes = PushGraph::new(&board.grid, |cell| region.contains(cell), agent);
        self.tables.push(DistanceTable::new(&pushes, &self.columns, budget)?);
        self.by_frozen.entry(*frozen).or_default().push((region, self.tables.len() - 1));
        self.work_on_tables += budget.work() - work_before;
        Ok(Some(self.tables.len() - 1))
    }
}

/// Prices are negative, so a total with an impossible cost in it may be a little less than that.
fn finite(total: i64) -> Option<u32> {
    (total < i64::from(IMPOSSIBLE / 2)).then_some(total.max(0) as u32)
}

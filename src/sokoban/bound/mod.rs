//! A lower bound on the pushes that a position needs: the cheapest matching of crates to targets.
//!
//! Distances are those of a lone crate, given the side of it that the agent is on. Frozen crates count
//! as walls. Where no matching exists the position is lost, which is the bipartite deadlock test.

mod matching;
mod push_graph;
mod sides;
mod table;

use smallvec::SmallVec;

pub use self::matching::{IMPOSSIBLE, Matching};
pub use self::push_graph::PushGraph;
use self::table::{Columns, Table};
use super::engine::{Board, CellSet, Position};
use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};

pub struct Bound<'a, const N: usize> {
    board: &'a Board<'a, N>,
    budget: &'a Budget<'a>,
    columns: Columns,
    /// The first is for the empty board.
    tables: Vec<Table>,
    /// By frozen crates: the part of the floor that they leave the agent, and the table for it.
    by_frozen: Map<CellSet<N>, SmallVec<[(CellSet<N>, usize); 1]>>,
    work_on_tables: u64,
    /// For tables, beyond what the search has earned.
    room: usize,
    lease: Lease<'a>,
    /// The table and matching of the position being expanded, and a matching for its successors.
    table: usize,
    matching: Matching,
    trial: Matching,
    /// Without matchings: the sum of each crate's distance to its nearest target.
    nearest: i64,
}

impl<'a, const N: usize> Bound<'a, N> {
    pub fn new(board: &'a Board<'a, N>, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let (columns, mut lease) = (Columns::new(board), budget.lease());
        let size = if columns.are_targets { columns.count() } else { 0 };
        lease.grow(Table::bytes(&board.pushes, &columns) + 2 * Matching::bytes(size))?;
        Ok(Self {
            board,
            budget,
            tables: vec![Table::new(&board.pushes, &columns, budget)?],
            columns,
            by_frozen: Map::default(),
            work_on_tables: 0,
            room: 0,
            lease,
            table: 0,
            matching: Matching::new(size),
            trial: Matching::new(size),
            nearest: 0,
        })
    }

    pub fn with_room(self, room: usize) -> Self {
        Self { room, ..self }
    }

    /// The bound of a position, and the base for [`Self::after_push`]. None if the position is lost.
    pub fn start_from(&mut self, position: &Position<N>, frozen: &CellSet<N>) -> Result<Option<u32>, Limit> {
        self.table = self.table_for(frozen, position.agent)?.unwrap_or(0);
        let table = &self.tables[self.table];
        let rows =
            position.cells.iter().map(|&cell| table.row(cell, position.agent)).zip(&self.board.class_of);
        if !self.columns.are_targets {
            self.nearest = rows.map(|(row, &class)| i64::from(row[class])).sum();
            return Ok(finite(self.nearest));
        }
        rows.enumerate()
            .for_each(|(slot, (row, &class))| self.matching.set_row(slot, row, self.columns.barred(class)));
        self.matching.solve(self.budget).map(finite)
    }

    /// The bound once the crate in `slot` is on `to`. `frozen` is given if the push has frozen more crates.
    pub fn after_push(
        &mut self,
        position: &Position<N>,
        slot: usize,
        to: usize,
        agent: usize,
        frozen: Option<&CellSet<N>>,
    ) -> Result<Option<u32>, Limit> {
        let (class, table) = (self.board.class_of[slot], &self.tables[self.table]);
        if !self.columns.are_targets {
            let change = table.row(to, agent)[class] - table.row(position.cells[slot], position.agent)[class];
            return Ok(finite(self.nearest + i64::from(change)));
        }
        // The agent cannot change sides of a crate that it does not push, so only one row changes.
        let total = self.matching.total_with_row(
            slot,
            table.row(to, agent),
            self.columns.barred(class),
            self.budget,
        )?;
        let Some(frozen) = frozen.filter(|_| finite(total).is_some()) else { return Ok(finite(total)) };
        let Some(table) = self.table_for(frozen, agent)? else { return Ok(finite(total)) };
        self.trial.start_like(&self.matching);
        for (other, (&cell, &class)) in position.cells.iter().zip(&self.board.class_of).enumerate() {
            let row = self.tables[table].row(if other == slot { to } else { cell }, agent);
            self.trial.set_row(other, row, self.columns.barred(class));
        }
        self.trial.solve(self.budget).map(finite)
    }

    /// After [`Self::start_from`] has found no matching: crates, by slot, and the too few targets they can reach.
    pub fn shortage(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        let (slots, columns) = self.matching.shortage()?;
        Some((slots, columns.into_iter().flat_map(|column| self.columns.cells(column)).collect()))
    }

    /// None while the search has not earned a table for these frozen crates.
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
        let bytes = Table::bytes(&board.pushes, &self.columns) + 4 * size_of::<CellSet<N>>();
        let may_work = self.work_on_tables <= budget.work() / 4;
        if !may_work
            || self.tables.len() > 1 && self.lease.bytes() + bytes > self.room + budget.room_for_a_cache()
        {
            return Ok(None);
        }
        self.lease.grow(bytes)?;
        let (work_before, region) = (budget.work(), board.reach(CellSet::only(agent), frozen));
        budget.spend(30 * board.grid.is_floor.len())?;
        let pushes = PushGraph::new(&board.grid, |cell| region.contains(cell), agent);
        self.tables.push(Table::new(&pushes, &self.columns, budget)?);
        self.by_frozen.entry(*frozen).or_default().push((region, self.tables.len() - 1));
        self.work_on_tables += budget.work() - work_before;
        Ok(Some(self.tables.len() - 1))
    }
}

fn finite(total: i64) -> Option<u32> {
    (total < i64::from(IMPOSSIBLE)).then_some(total as u32)
}

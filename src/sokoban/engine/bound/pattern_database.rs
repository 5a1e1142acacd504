//! Pattern databases: what it costs to bring home every two, three and four crates, with all others taken away.
//!
//! A group that cannot be brought home is a deadlock. For the rest, each home has a *price*, which is paid back
//! to the crate that takes it, so that groups gain nothing by all heading for the nearest ones. A group that costs more
//! than its crates do alone is a *conflict*. The penalties of conflicts that share no crate add up, whatever the prices.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::group_costs::{CELL_BITS, GroupCosts, LARGEST_GROUP, subsets};
use super::heuristic::{Conflict, Heuristic};
use crate::search::{Budget, Lease, Limit, if_it_fits};
use crate::sokoban::engine::board::{Board, CellSet, Way};
use crate::sokoban::engine::deadlock::PatternTrie;

/// A size of group is worked out once the searches have done this many times the work that it takes.
const PATIENCE: u64 = 4;
/// A table may take this much for each group, and at most a quarter of the memory limit.
const BYTES_PER_GROUP: u64 = 100;

/// One database serves all the searches of a thread that go the same way.
pub type SharedPatternDatabase<'a, const N: usize> = Rc<RefCell<PatternDatabase<'a, N>>>;

/// The groups of up to four crates that are deadlocks or conflicts. Each size of group is worked out only once
/// the searches have done several times the work that this takes.
pub struct PatternDatabase<'a, const N: usize> {
    board: &'a Board<N>,
    /// Whether the searches that it serves push to the targets or pull to the start.
    way: Way,
    keeps_conflicts: bool,
    /// Where a crate can be on its way from a start to a target.
    cells: CellSet<N>,
    /// By size, from 1.
    costs: Vec<GroupCosts<'a>>,
    /// The work that does not count towards the tables, such as all that came before the database.
    began: u64,
    /// The amount of work at which the next size is worked out.
    due: u64,
    /// How many threads work on the job, all of which gain from the tables.
    threads: u64,
    tables: Arc<PatternTables<N>>,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

/// What a database has worked out, which other threads can use too.
#[derive(Clone)]
pub struct PatternTables<const N: usize> {
    /// By home, in the order of their cells.
    prices: Vec<i32>,
    /// The groups that tell more than their parts do. None marks a deadlock.
    patterns: PatternTrie<N, Option<Conflict<N>>>,
}

impl<'a, const N: usize> PatternDatabase<'a, N> {
    /// A database that keeps only deadlocks.
    pub fn deadlocks(board: &'a Board<N>, way: Way, budget: &'a Budget<'a>) -> SharedPatternDatabase<'a, N> {
        let tables = Arc::new(PatternTables { prices: Vec::new(), patterns: PatternTrie::new() });
        let costs = Vec::new();
        let mut groups = Self {
            board,
            way,
            keeps_conflicts: false,
            cells: board.live,
            costs,
            began: budget.work(),
            due: 0,
            threads: 1,
            tables,
            budget,
            lease: budget.lease(),
        };
        groups.set_due(2);
        Rc::new(RefCell::new(groups))
    }

    pub fn with_conflicts(board: &'a Board<N>, budget: &'a Budget<'a>) -> SharedPatternDatabase<'a, N> {
        let groups = Self::deadlocks(board, Way::Push, budget);
        groups.borrow_mut().keeps_conflicts = true;
        groups
    }

    /// From now on the work of so many threads counts towards the next table.
    pub fn serve(&mut self, threads: usize) {
        if self.due != u64::MAX {
            self.due = self.began + (self.due - self.began) * self.threads / threads as u64;
        }
        self.threads = threads as u64;
    }

    /// The next tables are due after so much more work.
    pub fn postpone(&mut self, work: u64) {
        (self.began, self.due) = (self.began + work, self.due.saturating_add(work));
    }

    pub fn tables(&self) -> Arc<PatternTables<N>> {
        self.tables.clone()
    }

    /// Takes the tables of another thread's database for the same board, and builds none of its own any more.
    pub fn adopt(&mut self, tables: Arc<PatternTables<N>>) {
        (self.tables, self.due) = (tables, u64::MAX);
    }

    pub fn prices(&self) -> &[i32] {
        &self.tables.prices
    }

    /// Whether it has anything to tell yet. The tables that are due are built first.
    #[inline]
    pub fn is_ready(&mut self) -> Result<bool, Limit> {
        if self.budget.work() >= self.due && if_it_fits(self.grow())?.is_none() {
            self.due = u64::MAX;
            self.costs.clear();
        }
        Ok(!self.tables.patterns.is_empty())
    }

    pub fn is_lost(&mut self, crates: &CellSet<N>, agent: usize) -> Result<bool, Limit> {
        Ok(self.is_ready()? && self.tables.patterns.any(crates, agent, self.budget, Option::is_none)?)
    }

    /// As [`Self::is_lost`]. If the position is not, `conflicts` are some of its own that share no crate.
    pub fn assess(
        &self,
        crates: &CellSet<N>,
        agent: usize,
        conflicts: &mut Vec<Conflict<N>>,
    ) -> Result<bool, Limit> {
        conflicts.clear();
        let is_lost = self.tables.patterns.any(crates, agent, self.budget, |found| {
            conflicts.extend(found);
            found.is_none()
        })?;
        self.budget.spend(conflicts.len() * (10 + 4 * N))?;
        conflicts.sort_by_cached_key(|it| {
            std::cmp::Reverse((12 * it.penalty as usize / it.crates.len(), it.penalty))
        });
        let mut taken = CellSet::EMPTY;
        conflicts.retain(|it| {
            let is_apart = !it.crates.meets(&taken);
            taken |= if is_apart { it.crates } else { CellSet::EMPTY };
            is_apart
        });
        Ok(is_lost)
    }

    /// Builds the tables up to this size at once.
    #[cfg(any(test, feature = "kernels"))]
    pub fn build_up_to(&mut self, size: usize) {
        while self.due != u64::MAX && self.costs.len() < size {
            self.grow().expect("there is no limit");
        }
    }

    fn set_due(&mut self, size: usize) {
        let cells = self.cells.len() as u64;
        let count =
            (0..size as u64).fold(1, |count, taken| count * cells.saturating_sub(taken) / (taken + 1));
        let fits = 64 * N <= 1 << CELL_BITS && size <= LARGEST_GROUP && size < self.board.start.cells.len();
        let work = count * (size * (60 + 15 * N)) as u64 + 50_000;
        self.due = if fits && count * BYTES_PER_GROUP <= self.budget.memory_limit() as u64 / 4 {
            self.began + PATIENCE * work / self.threads
        } else {
            u64::MAX
        };
    }

    /// If it is cut short, the patterns that it has added hold, and it can be called again.
    #[cold]
    fn grow(&mut self) -> Result<(), Limit> {
        if self.costs.is_empty() {
            self.prepare()?;
        }
        let size = self.costs.len() + 1;
        let costs = self.costs_of(size)?;
        for group in subsets(self.cells, size) {
            self.budget.spend(size * (20 + 5 * N))?;
            self.board.regions(group).try_for_each(|region| self.judge(group, region, &costs))?;
        }
        self.costs.push(costs);
        self.set_due(size + 1);
        if self.due == u64::MAX {
            self.costs.clear();
        }
        Ok(())
    }

    fn prepare(&mut self) -> Result<(), Limit> {
        let board = self.board;
        self.cells &= board.crate_range();
        if self.keeps_conflicts {
            Arc::make_mut(&mut self.tables).prices =
                Heuristic::new(board, self.budget)?.prices(&board.start)?;
        }
        self.keeps_conflicts = !self.tables.prices.is_empty();
        self.costs.push(self.costs_of(1)?);
        Ok(())
    }

    fn costs_of(&self, size: usize) -> Result<GroupCosts<'a>, Limit> {
        GroupCosts::new(self.board, self.way, (&self.cells, size), &self.tables.prices, self.budget)
    }

    /// Keeps a group as a pattern if it costs more than any way of setting one crate apart.
    fn judge(&mut self, group: CellSet<N>, region: CellSet<N>, costs: &GroupCosts) -> Result<(), Limit> {
        let cost_of =
            |part: CellSet<N>| self.costs[part.len() - 1].get(&part, &self.board.reach(region, &part));
        let whole = costs.get(&group, &region);
        if whole.is_some() && !self.keeps_conflicts {
            return Ok(());
        }
        let mut alone = 0;
        for cell in group.cells().map(CellSet::only) {
            let Some((one, rest)) = cost_of(cell).zip(cost_of(group - cell)) else { return Ok(()) };
            if whole.is_some_and(|whole| whole <= one + rest) {
                return Ok(());
            }
            alone += one;
        }
        Arc::make_mut(&mut self.tables).patterns.add(
            &group,
            region,
            whole.map(|whole| Conflict { crates: group, penalty: (whole - alone) as u32 }),
            &mut self.lease,
        )
    }
}

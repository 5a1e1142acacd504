//! Pattern databases: what it costs to bring home every two, three and four crates, with all others taken away.
//!
//! A group that cannot be brought home is a deadlock. For the rest, each home has a *price*, which is paid back
//! to the crate that takes it, so that groups gain nothing by all heading for the nearest ones. A group that costs more
//! than its crates do alone is a *conflict*. The penalties of conflicts that share no crate add up, whatever the prices.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Bound;
use crate::hash::Map;
use crate::search::{Budget, Lease, Limit, if_it_fits};
use crate::sokoban::deadlock::Patterns;
use crate::sokoban::engine::{Board, CellSet, Way};

/// A group's cells and the first of its region must fit in a key.
const CELL_BITS: usize = 12;
const LARGEST: usize = 4;
/// A size of group is worked out once the searches have done this many times the work that it takes.
const PATIENCE: u64 = 4;
/// A table may take this much for each group, and at most a quarter of the memory limit.
const BYTES_PER_GROUP: u64 = 100;

#[derive(Clone, Copy)]
pub struct Conflict<const N: usize> {
    pub crates: CellSet<N>,
    pub penalty: u32,
}

/// What each group and region costs, by key.
type Costs = Map<u64, i32>;

/// All the searches that go one way earn the tables together.
pub type SharedGroups<'a, const N: usize> = Rc<RefCell<Groups<'a, N>>>;

pub struct Groups<'a, const N: usize> {
    board: &'a Board<N>,
    /// Of the searches that it serves: pushes to the targets, or pulls to the start.
    way: Way,
    keeps_conflicts: bool,
    /// Where a crate can be on its way from a start to a target.
    cells: CellSet<N>,
    /// By home, in the order of their cells.
    prices: Vec<i32>,
    /// By size, from 1.
    costs: Vec<(Costs, Lease<'a>)>,
    /// The work that had been done before.
    began: u64,
    /// The work at which the next size is earned.
    due: u64,
    /// Those that tell more than their parts do. None for a deadlock.
    patterns: Patterns<'a, N, Option<Conflict<N>>>,
    budget: &'a Budget<'a>,
}

impl<'a, const N: usize> Groups<'a, N> {
    /// For deadlocks alone.
    pub fn deadlocks(board: &'a Board<N>, way: Way, budget: &'a Budget<'a>) -> SharedGroups<'a, N> {
        let (patterns, prices, costs) = (Patterns::new(budget), Vec::new(), Vec::new());
        let mut groups = Self {
            board,
            way,
            keeps_conflicts: false,
            cells: board.live,
            prices,
            costs,
            began: budget.work(),
            due: 0,
            patterns,
            budget,
        };
        groups.set_due(2);
        Rc::new(RefCell::new(groups))
    }

    pub fn with_conflicts(board: &'a Board<N>, budget: &'a Budget<'a>) -> SharedGroups<'a, N> {
        let groups = Self::deadlocks(board, Way::Push, budget);
        groups.borrow_mut().keeps_conflicts = true;
        groups
    }

    pub fn prices(&self) -> &[i32] {
        &self.prices
    }

    /// Whether it has anything to tell yet. The tables that are due are built first.
    #[inline]
    pub fn is_ready(&mut self) -> Result<bool, Limit> {
        if self.budget.work() >= self.due && if_it_fits(self.grow())?.is_none() {
            self.due = u64::MAX;
            self.costs.clear();
        }
        Ok(!self.patterns.is_empty())
    }

    pub fn is_lost(&mut self, crates: &CellSet<N>, agent: usize) -> Result<bool, Limit> {
        Ok(self.is_ready()? && self.patterns.any(crates, agent, Option::is_none)?)
    }

    /// As [`Self::is_lost`]. If the position is not, `conflicts` are some of its own that share no crate.
    pub fn assess(
        &self,
        crates: &CellSet<N>,
        agent: usize,
        conflicts: &mut Vec<Conflict<N>>,
    ) -> Result<bool, Limit> {
        conflicts.clear();
        let is_lost = self.patterns.any(crates, agent, |found| {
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
    pub fn earn(&mut self, size: usize) {
        while self.due != u64::MAX && self.costs.len() < size {
            self.grow().expect("there is no limit");
        }
    }

    fn set_due(&mut self, size: usize) {
        let cells = self.cells.len() as u64;
        let count =
            (0..size as u64).fold(1, |count, taken| count * cells.saturating_sub(taken) / (taken + 1));
        let fits = 64 * N <= 1 << CELL_BITS && size <= LARGEST && size < self.board.start.cells.len();
        let work = count * (size * (60 + 15 * N)) as u64 + 50_000;
        self.due = if fits && count * BYTES_PER_GROUP <= self.budget.memory_limit() as u64 / 4 {
            self.began + PATIENCE * work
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
        let costs = self.search(size)?;
        for group in subsets(self.cells, size) {
            self.budget.spend(size * (20 + 5 * N))?;
            self.board.regions(group).try_for_each(|region| self.judge(group, region, &costs.0))?;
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
        self.cells &= board.pushes.reversed().live_cells(board.start.crates.cells()).collect();
        if self.keeps_conflicts {
            self.prices = Bound::new(board, self.budget)?.prices(&board.start)?;
        }
        self.keeps_conflicts = !self.prices.is_empty();
        self.costs.push(self.search(1)?);
        Ok(())
    }

    /// Dijkstra's algorithm, the other way from every set of homes.
    fn search(&self, size: usize) -> Result<(Costs, Lease<'a>), Limit> {
        let (board, mut costs, mut lease) = (self.board, Costs::default(), self.budget.lease());
        let (homes, back) =
            if self.way == Way::Push { (board.targets, Way::Pull) } else { (board.start.crates, Way::Push) };
        let ends =
            if self.way == Way::Push { board.floor } else { board.symmetries.orbit(board.start.agent) };
        let prices: Map<usize, i32> = homes.cells().zip(self.prices.iter().copied()).collect();
        let mut waiting: BTreeMap<i32, Vec<u64>> = BTreeMap::new();
        let mut offer = |costs: &mut Costs, waiting: &mut Vec<u64>, key: u64, cost: i32| {
            self.budget.spend(15 + 3 * N)?;
            let known = costs.entry(key).or_insert(i32::MAX);
            if cost < *known {
                *known = cost;
                waiting.push(key);
                // Its slot in a table that may be about to double, and its place in the queue.
                lease.grow(3 * size_of::<(u64, i32)>())?;
            }
            Ok(())
        };
        for group in subsets(homes & self.cells, size) {
            let cost = -group.cells().filter_map(|cell| prices.get(&cell)).sum::<i32>();
            for region in board.regions(group).filter(|region| region.meets(&ends)) {
                offer(&mut costs, waiting.entry(cost).or_default(), key(&group, &region), cost)?;
            }
        }
        while let Some((cost, keys)) = waiting.pop_first() {
            let mut next = waiting.remove(&(cost + 1)).unwrap_or_default();
            for known in keys {
                if costs[&known] < cost {
                    continue;
                }
                let cell = |field: usize| (known >> (CELL_BITS * field)) as usize % (1 << CELL_BITS);
                let group: CellSet<N> = (0..size).map(cell).collect();
                let region = board.reach(CellSet::only(cell(size)), &group);
                for shift in board.shifts(&group, &region, back, &self.cells) {
                    let after = group.moved(shift.from, shift.to);
                    offer(
                        &mut costs,
                        &mut next,
                        key(&after, &board.reach(CellSet::only(shift.agent), &after)),
                        cost + 1,
                    )?;
                }
            }
            waiting.extend((!next.is_empty()).then_some((cost + 1, next)));
        }
        Ok((costs, lease))
    }

    /// Keeps a group as a pattern if it costs more than any way of setting one crate apart.
    fn judge(&mut self, group: CellSet<N>, region: CellSet<N>, costs: &Costs) -> Result<(), Limit> {
        let cost_of = |part: CellSet<N>| {
            self.costs[part.len() - 1].0.get(&key(&part, &self.board.reach(region, &part))).copied()
        };
        let whole = costs.get(&key(&group, &region)).copied();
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
        self.patterns.add(
            &group,
            region,
            whole.map(|whole| Conflict { crates: group, penalty: (whole - alone) as u32 }),
        )
    }
}

fn key<const N: usize>(group: &CellSet<N>, region: &CellSet<N>) -> u64 {
    group.cells().fold(region.first().unwrap_or(0) as u64, |key, cell| key << CELL_BITS | cell as u64)
}

/// Every set of this many of the cells.
fn subsets<const N: usize>(cells: CellSet<N>, size: usize) -> impl Iterator<Item = CellSet<N>> {
    let mut pending = vec![(CellSet::EMPTY, cells, size)];
    std::iter::from_fn(move || {
        loop {
            let (chosen, mut rest, missing) = pending.pop()?;
            if missing == 0 {
                return Some(chosen);
            }
            if let Some(cell) = rest.take_first() {
                pending.extend([(chosen, rest, missing), (chosen | CellSet::only(cell), rest, missing - 1)]);
            }
        }
    })
}

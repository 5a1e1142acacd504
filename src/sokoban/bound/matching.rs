//! The cheapest assignment of rows to columns in a square matrix, by shortest augmenting paths.
//!
//! Each column has a potential, and a row's *reduced* costs are its costs less the potentials. The
//! assignment is optimal when every row has a column of least reduced cost. Any potentials will do to
//! start from, so those of the previous position are kept, and most rows keep their columns.
//! Rows that are never set cost nothing: they take the spare targets.

use crate::search::{Budget, Limit};

/// A single bit, so that costs can be barred by or-ing it in.
pub const IMPOSSIBLE: i32 = 1 << 28;

pub struct Matching {
    size: usize,
    costs: Vec<i32>,
    potentials: Vec<i32>,
    column_of: Vec<usize>,
    /// By column; [`FREE`] while it has none.
    row_of: Vec<usize>,
    total: i64,
    /// Rows without a column.
    waiting: Vec<usize>,
    // By column, during a search for a path: its distance, the row before it, and whether that is final.
    distances: Vec<i32>,
    reached_from: Vec<usize>,
    settled: Vec<bool>,
}

const FREE: usize = usize::MAX;

impl Matching {
    pub fn bytes(size: usize) -> usize {
        size * size * size_of::<i32>()
    }

    pub fn new(size: usize) -> Self {
        Self {
            size,
            costs: vec![0; size * size],
            potentials: vec![0; size],
            column_of: (0..size).collect(),
            row_of: (0..size).collect(),
            total: 0,
            waiting: Vec::new(),
            distances: vec![0; size],
            reached_from: vec![0; size],
            settled: vec![false; size],
        }
    }

    /// Takes another's assignment as the guess to improve on.
    pub fn start_like(&mut self, other: &Self) {
        self.potentials.copy_from_slice(&other.potentials);
        self.column_of.copy_from_slice(&other.column_of);
        self.row_of.copy_from_slice(&other.row_of);
    }

    #[inline]
    pub fn set_row(&mut self, row: usize, costs: &[i32], barred: &[i32]) {
        let entries = self.costs[row * self.size..][..self.size].iter_mut();
        entries.zip(costs.iter().zip(barred)).for_each(|(entry, (cost, barred))| *entry = cost | barred);
    }

    /// The least total cost.
    pub fn solve(&mut self, budget: &Budget) -> Result<i64, Limit> {
        budget.spend(self.size * self.size / 2)?;
        for row in 0..self.size {
            let (costs, column) = (self.row(row), self.column_of[row]);
            let least =
                costs.iter().zip(&self.potentials).fold(i32::MAX, |least, (cost, p)| least.min(cost - p));
            if costs[column] - self.potentials[column] > least {
                self.row_of[column] = FREE;
                self.waiting.push(row);
            }
        }
        while let Some(row) = self.waiting.pop() {
            self.assign(row, budget)?;
        }
        // Potentials only fall, and only their differences matter.
        let highest = self.potentials.iter().copied().max().unwrap_or(0);
        self.potentials.iter_mut().for_each(|potential| *potential -= highest);
        self.total = (0..self.size).map(|row| i64::from(self.row(row)[self.column_of[row]])).sum();
        Ok(self.total)
    }

    /// What [`Self::solve`] would give with one row replaced. The matching stays as it is.
    #[inline]
    pub fn total_with_row(
        &mut self,
        row: usize,
        costs: &[i32],
        barred: &[i32],
        budget: &Budget,
    ) -> Result<i64, Limit> {
        let column = self.column_of[row];
        let without_row = self.total - i64::from(self.row(row)[column] - self.potentials[column]);
        let reduced =
            costs.iter().zip(barred).zip(&self.potentials).map(|((cost, barred), p)| (cost | barred) - p);
        self.distances.iter_mut().zip(reduced).for_each(|(distance, reduced)| *distance = reduced);
        self.row_of[column] = FREE;
        let found = self.nearest_free_column(budget);
        self.row_of[column] = row;
        found.map(|column| without_row + i64::from(self.distances[column]))
    }

    /// If some row has only an impossible column: rows, and the fewer columns that are possible for any of them.
    pub fn shortage(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        let mut rows = vec![(0..self.size).find(|&row| self.row(row)[self.column_of[row]] >= IMPOSSIBLE)?];
        let (mut is_possible, mut done) = (vec![false; self.size], 0);
        while let Some(&row) = rows.get(done) {
            for (column, &cost) in self.row(row).iter().enumerate() {
                if cost < IMPOSSIBLE && !std::mem::replace(&mut is_possible[column], true) {
                    rows.push(self.row_of[column]);
                }
            }
            done += 1;
        }
        Some((rows, (0..self.size).filter(|&column| is_possible[column]).collect()))
    }

    #[inline]
    fn row(&self, row: usize) -> &[i32] {
        &self.costs[row * self.size..][..self.size]
    }

    fn assign(&mut self, row: usize, budget: &Budget) -> Result<(), Limit> {
        for column in 0..self.size {
            self.distances[column] = self.row(row)[column] - self.potentials[column];
        }
        self.reached_from.fill(row);
        let mut column = self.nearest_free_column(budget)?;
        let length = self.distances[column];
        for settled in (0..self.size).filter(|&column| self.settled[column]) {
            self.potentials[settled] -= length - self.distances[settled];
        }
        loop {
            let taker = self.reached_from[column];
            self.row_of[column] = taker;
            column = std::mem::replace(&mut self.column_of[taker], column);
            if taker == row {
                return Ok(());
            }
        }
    }

    /// Dijkstra's algorithm from the `distances` as they stand, through each column to the row that has it.
    #[inline]
    fn nearest_free_column(&mut self, budget: &Budget) -> Result<usize, Limit> {
        self.settled.fill(false);
        loop {
            budget.spend(self.size)?;
            let open = (0..self.size).filter(|&column| !self.settled[column]);
            let nearest =
                open.min_by_key(|&column| (self.distances[column], self.row_of[column] != FREE)).unwrap_or(0);
            let row = self.row_of[nearest];
            if row == FREE {
                return Ok(nearest);
            }
            self.settled[nearest] = true;
            let costs = &self.costs[row * self.size..][..self.size];
            let base = self.distances[nearest] - (costs[nearest] - self.potentials[nearest]);
            for (column, (cost, potential)) in costs.iter().zip(&self.potentials).enumerate() {
                if base + cost - potential < self.distances[column] {
                    (self.distances[column], self.reached_from[column]) = (base + cost - potential, row);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Pool;

    fn by_trying_all(rows: &[Vec<i32>], taken: u32) -> i64 {
        let Some((row, rest)) = rows.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| i64::from(row[column]) + by_trying_all(rest, taken | 1 << column)).min().unwrap()
    }

    #[test]
    fn a_matching_that_is_reused_stays_the_cheapest() {
        let (pool, mut rng) = (Pool::new(0), fastrand::Rng::with_seed(1));
        let budget = Budget::new(&pool, None);
        for (crates, targets) in [(1, 1), (2, 4), (4, 4), (6, 6)] {
            let (mut matching, open) = (Matching::new(targets), vec![0; targets]);
            let mut row =
                || (0..targets).map(|_| if rng.u8(..3) == 0 { IMPOSSIBLE } else { rng.i32(0..9) }).collect();
            for round in 0..2000 {
                let mut rows: Vec<Vec<i32>> = (0..crates).map(|_| row()).collect();
                rows.iter().enumerate().for_each(|(index, row)| matching.set_row(index, row, &open));
                let total = by_trying_all(&rows, 0);
                assert_eq!(matching.solve(&budget), Ok(total));
                let shortage = matching.shortage().map(|(rows, columns)| rows.len() - columns.len());
                assert_eq!(shortage, (total >= IMPOSSIBLE.into()).then_some(1));
                rows[round % crates] = row();
                let changed = matching.total_with_row(round % crates, &rows[round % crates], &open, &budget);
                assert_eq!(changed, Ok(by_trying_all(&rows, 0)));
            }
        }
    }
}

//! The cheapest assignment of rows to columns in a square matrix, by shortest augmenting paths.
//!
//! Each column has a potential, and a row's *reduced* costs are its costs less the potentials. The
//! assignment is optimal when every row has a column of least reduced cost. Any potentials will do to
//! start from, so those of the previous position are kept, and most rows keep their columns.
//! Rows that are never set cost nothing: they take the spare targets.

use super::lanes::{self, Lanes, by_lane};
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::cpu::vectorised;

/// A single bit, so that costs can be barred by or-ing it in.
pub const IMPOSSIBLE: i32 = 1 << 28;

/// A square matrix of costs with its cheapest assignment of rows to columns.
pub struct Matching {
    size: usize,
    costs: Vec<Lanes>,
    potentials: Vec<Lanes>,
    column_of: Vec<usize>,
    row_of: Vec<usize>,
    total: i64,
    /// Rows without a column, and columns without a row.
    waiting: Vec<usize>,
    free: Vec<usize>,
    /// [`OPEN`] for each column, and [`CLOSED`] for the lanes past the last.
    columns: Vec<Lanes>,
    // By column, during a search for a path: its distance, the row before it, and whether that is final.
    distances: Vec<Lanes>,
    reached_from: Vec<Lanes>,
    marks: Vec<Lanes>,
}

/// The greater of a mark and a distance is that distance for an open column, and never the least for a closed one.
const OPEN: i32 = i32::MIN;
const CLOSED: i32 = i32::MAX;

impl Matching {
    pub fn bytes(size: usize) -> usize {
        size * lanes::blocks(size) * size_of::<Lanes>()
    }

    pub fn new(size: usize) -> Self {
        let zeros = vec![Lanes::default(); lanes::blocks(size)];
        Self {
            size,
            costs: zeros.repeat(size),
            potentials: zeros.clone(),
            column_of: (0..size).collect(),
            row_of: (0..size).collect(),
            total: 0,
            waiting: Vec::new(),
            free: Vec::new(),
            columns: lanes::row_of((0..size).map(|_| OPEN), CLOSED),
            distances: zeros.clone(),
            reached_from: zeros.clone(),
            marks: zeros,
        }
    }

    /// Takes another's assignment as the guess to improve on.
    pub fn start_like(&mut self, other: &Self) {
        self.potentials.copy_from_slice(&other.potentials);
        self.column_of.copy_from_slice(&other.column_of);
        self.row_of.copy_from_slice(&other.row_of);
    }

    #[inline]
    pub fn set_row(&mut self, row: usize, costs: &[Lanes], barred: &[Lanes]) {
        let entries = self.costs[row * costs.len()..].iter_mut();
        for (entry, (costs, barred)) in entries.zip(costs.iter().zip(barred)) {
            *entry = by_lane(|lane| costs[lane] | barred[lane]);
        }
    }

    /// Gives every column that is possible for the row its price, and `base` more.
    pub fn set_prices(&mut self, row: usize, prices: &[i32], base: i32) {
        let entries = self.costs[row * self.columns.len()..].as_flattened_mut().iter_mut().zip(prices);
        entries.for_each(|(entry, price)| *entry = if *entry < IMPOSSIBLE { base + price } else { *entry });
    }

    /// By column, once it is solved.
    pub fn potentials(&self) -> &[i32] {
        &self.potentials.as_flattened()[..self.size]
    }

    /// By row, once it is solved.
    pub fn assignment(&self) -> &[usize] {
        &self.column_of
    }

    /// The least total cost.
    pub fn solve(&mut self, budget: &Budget) -> Result<i64, Limit> {
        vectorised(
            #[inline(always)]
            || {
                budget.spend(self.size * (2 + self.columns.len()))?;
                self.release_misfits();
                while let Some(row) = self.waiting.pop() {
                    self.assign(row, budget)?;
                }
                // Potentials only fall, and only their differences matter.
                let potentials = &mut self.potentials.as_flattened_mut()[..self.size];
                let highest = potentials.iter().copied().max().unwrap_or(0);
                potentials.iter_mut().for_each(|potential| *potential -= highest);
                self.total = (0..self.size).map(|row| i64::from(self.row(row)[self.column_of[row]])).sum();
                Ok(self.total)
            },
        )
    }

    /// What [`Self::solve`] would give with one row replaced. The matching stays as it is.
    pub fn total_with_row(
        &mut self,
        row: usize,
        costs: &[Lanes],
        barred: &[Lanes],
        budget: &Budget,
    ) -> Result<i64, Limit> {
        vectorised(
            #[inline(always)]
            || {
                let column = self.column_of[row];
                let without_row = self.total - i64::from(self.reduced(row, column));
                let blocks = costs.iter().zip(barred).zip(&self.potentials);
                for (distances, ((costs, barred), potentials)) in self.distances.iter_mut().zip(blocks) {
                    *distances = by_lane(|lane| (costs[lane] | barred[lane]) - potentials[lane]);
                }
                self.free.clear();
                self.free.push(column);
                self.nearest_free_column::<false>(budget)?;
                Ok(without_row + i64::from(self.distances.as_flattened()[column]))
            },
        )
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

    #[inline(always)]
    fn row(&self, row: usize) -> &[i32] {
        &self.costs[row * self.columns.len()..].as_flattened()[..self.size]
    }

    #[inline(always)]
    fn reduced(&self, row: usize, column: usize) -> i32 {
        self.row(row)[column] - self.potentials.as_flattened()[column]
    }

    /// Each row gives up its column unless that has its least reduced cost.
    #[inline(always)]
    fn release_misfits(&mut self) {
        let blocks = self.columns.len();
        let (potentials, columns) = (&self.potentials[..blocks], &self.columns[..blocks]);
        self.waiting.clear();
        self.free.clear();
        for (row, &column) in self.column_of.iter().enumerate() {
            let costs = &self.costs[row * blocks..][..blocks];
            let reduced =
                |at: usize| by_lane(|lane| (costs[at][lane] - potentials[at][lane]).max(columns[at][lane]));
            if self.reduced(row, column) > lanes::least(blocks, reduced) {
                self.waiting.push(row);
                self.free.push(column);
            }
        }
    }

    #[inline(always)]
    fn assign(&mut self, row: usize, budget: &Budget) -> Result<(), Limit> {
        let blocks = self.costs[row * self.columns.len()..].iter().zip(&self.potentials);
        for (distances, (costs, potentials)) in self.distances.iter_mut().zip(blocks) {
            *distances = by_lane(|lane| costs[lane] - potentials[lane]);
        }
        self.reached_from.fill(by_lane(|_| row as i32));
        let nearest = self.nearest_free_column::<true>(budget)?;
        let mut column = self.free.swap_remove(nearest);
        let length = self.distances.as_flattened()[column];
        for ((potentials, distances), columns) in
            self.potentials.iter_mut().zip(&self.distances).zip(&self.columns)
        {
            *potentials =
                by_lane(|lane| potentials[lane] + distances[lane].max(columns[lane]).min(length) - length);
        }
        loop {
            let taker = self.reached_from.as_flattened()[column] as usize;
            self.row_of[column] = taker;
            column = std::mem::replace(&mut self.column_of[taker], column);
            if taker == row {
                return Ok(());
            }
        }
    }

    /// Dijkstra's algorithm from the `distances` as they stand, through each column to the row that has it.
    /// It gives a place in `free`. Distances mostly tie, so all the nearest columns are settled in one pass.
    #[inline(always)]
    fn nearest_free_column<const TRACES: bool>(&mut self, budget: &Budget) -> Result<usize, Limit> {
        let Self { size, costs, potentials, row_of, free, columns, distances, reached_from, marks, .. } =
            self;
        let blocks = columns.len();
        let potentials = &potentials[..blocks];
        let distances = &mut distances[..blocks];
        let (reached_from, marks) = (&mut reached_from[..blocks], &mut marks[..blocks]);
        let mut least = lanes::least(blocks, |at| by_lane(|lane| distances[at][lane].max(columns[at][lane])));
        let arrival = |distances: &[Lanes], least: i32| {
            free.iter().position(|&column| distances.as_flattened()[column] == least)
        };
        budget.spend(4 + blocks)?;
        if let Some(nearest) = arrival(distances, least) {
            return Ok(nearest);
        }
        marks.copy_from_slice(columns);
        loop {
            for (column, &row) in row_of.iter().enumerate() {
                if distances.as_flattened()[column].max(marks.as_flattened()[column]) != least {
                    continue;
                }
                budget.spend(2 + blocks)?;
                marks.as_flattened_mut()[column] = CLOSED;
                let costs = &costs[row * blocks..][..blocks];
                let base = least - (costs.as_flattened()[column] - potentials.as_flattened()[column]);
                for at in 0..blocks {
                    let (old, from) = (distances[at], reached_from[at]);
                    let new = by_lane(|lane| base + (costs[at][lane] - potentials[at][lane]));
                    distances[at] = by_lane(|lane| old[lane].min(new[lane]));
                    if TRACES {
                        reached_from[at] =
                            by_lane(|lane| if new[lane] < old[lane] { row as i32 } else { from[lane] });
                    }
                }
                if let Some(nearest) = arrival(distances, least) {
                    return Ok(nearest);
                }
            }
            budget.spend(4 + *size / 4)?;
            least = lanes::least(blocks, |at| by_lane(|lane| distances[at][lane].max(marks[at][lane])));
            if let Some(nearest) = arrival(distances, least) {
                return Ok(nearest);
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
        let pool = Pool::new(0);
        let mut rng = fastrand::Rng::with_seed(1);
        let budget = Budget::new(&pool, None);
        for (crates, targets) in [(1, 1), (2, 4), (4, 4), (6, 6), (3, 17)] {
            let mut matching = Matching::new(targets);
            let open = lanes::row_of((0..targets).map(|_| 0), 0);
            let in_lanes = |row: &[i32]| lanes::row_of(row.iter().copied(), 0);
            let mut row =
                || (0..targets).map(|_| if rng.u8(..3) == 0 { IMPOSSIBLE } else { rng.i32(0..9) }).collect();
            for round in 0..2000 {
                let mut rows: Vec<Vec<i32>> = (0..crates).map(|_| row()).collect();
                rows.iter()
                    .enumerate()
                    .for_each(|(index, row)| matching.set_row(index, &in_lanes(row), &open));
                let total = by_trying_all(&rows, 0);
                assert_eq!(matching.solve(&budget), Ok(total));
                let shortage = matching.shortage().map(|(rows, columns)| rows.len() - columns.len());
                assert_eq!(shortage, (total >= IMPOSSIBLE.into()).then_some(1));
                rows[round % crates] = row();
                let changed =
                    matching.total_with_row(round % crates, &in_lanes(&rows[round % crates]), &open, &budget);
                assert_eq!(changed, Ok(by_trying_all(&rows, 0)));
            }
        }
    }
}

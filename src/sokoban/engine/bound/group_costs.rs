//! One pattern database: what it costs to bring home each group of so many crates, less the prices of their homes.

use std::collections::BTreeMap;

use crate::hash::Map;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, Way};

/// A group's cells and the first of its region must fit in a key.
pub const CELL_BITS: usize = 12;
pub const LARGEST_GROUP: usize = 4;

/// For every group of a given number of crates, the pushes that bring it home when no other crate is on the
/// board.
pub struct GroupCosts<'a> {
    costs: Map<u64, i32>,
    _lease: Lease<'a>,
}

impl<'a> GroupCosts<'a> {
    /// Dijkstra's algorithm, the other way from every set of homes. The crates keep to `cells`.
    pub fn new<const N: usize>(
        board: &Board<N>,
        way: Way,
        (cells, size): (&CellSet<N>, usize),
        prices: &[i32],
        budget: &'a Budget<'a>,
    ) -> Result<Self, Limit> {
        let mut costs = Map::default();
        let mut lease = budget.lease();
        let (homes, back) =
            if way == Way::Push { (board.targets, Way::Pull) } else { (board.start.crates, Way::Push) };
        let ends = if way == Way::Push { board.floor } else { board.symmetries.orbit(board.start.agent) };
        let prices: Map<usize, i32> = homes.cells().zip(prices.iter().copied()).collect();
        let mut waiting: BTreeMap<i32, Vec<u64>> = BTreeMap::new();
        let mut offer = |costs: &mut Map<u64, i32>, waiting: &mut Vec<u64>, key: u64, cost: i32| {
            budget.spend(15 + 3 * N)?;
            let known = costs.entry(key).or_insert(i32::MAX);
            if cost < *known {
                *known = cost;
                waiting.push(key);
                // Its slot in a table that may be about to double, and its place in the queue.
                lease.grow(3 * size_of::<(u64, i32)>())?;
            }
            Ok(())
        };
        for group in subsets(homes & *cells, size) {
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
                for shift in board.shifts(&group, &region, back, cells) {
                    let after = group.moved(shift.from, shift.to);
                    offer(
                        &mut costs,
                        &mut next,
                        key(&after, &board.reach(CellSet::only(shift.agent), &after)),
                        cost + 1,
                    )?;
                }
            }
            if !next.is_empty() {
                waiting.insert(cost + 1, next);
            }
        }
        Ok(Self { costs, _lease: lease })
    }

    /// None if the group is lost with the agent in this region.
    pub fn get<const N: usize>(&self, group: &CellSet<N>, region: &CellSet<N>) -> Option<i32> {
        self.costs.get(&key(group, region)).copied()
    }
}

fn key<const N: usize>(group: &CellSet<N>, region: &CellSet<N>) -> u64 {
    group.cells().fold(region.first().unwrap_or(0) as u64, |key, cell| key << CELL_BITS | cell as u64)
}

/// Every set of this many of the cells.
pub fn subsets<const N: usize>(cells: CellSet<N>, size: usize) -> impl Iterator<Item = CellSet<N>> {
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

//! Corrals that can never be opened.
//!
//! Keep only the crates around a corral, let any that leaves the area vanish, and let any crate take any
//! target. If even then no pushes put them all on targets, the position is lost. The search is small and
//! its verdicts are remembered; when it runs out of states, the corral counts as alive.

use super::Freeze;
use crate::hash::{Map, Set};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::Direction;
use crate::sokoban::engine::{Board, CellSet};

const MOST_STATES: usize = 64;

/// Crates, and the first cell of the agent's region among them.
type Pattern<const N: usize> = (CellSet<N>, usize);

pub struct Corrals<'a, const N: usize> {
    is_dead: Map<Pattern<N>, bool>,
    seen: Set<Pattern<N>>,
    open: Vec<(CellSet<N>, CellSet<N>)>,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> Corrals<'a, N> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            is_dead: Map::default(),
            seen: Set::default(),
            open: Vec::new(),
            budget,
            lease: budget.lease(),
        }
    }

    /// The crates of a corral that dooms the position, if one is found.
    pub fn dead_one(
        &mut self,
        board: &Board<N>,
        freeze: &Freeze<N>,
        crates: &CellSet<N>,
        reach: &CellSet<N>,
    ) -> Result<Option<CellSet<N>>, Limit> {
        let mut untried = board.floor - *crates - *reach;
        while let Some(cell) = untried.first() {
            self.budget.spend(20 * N)?;
            let corral = board.reach(CellSet::only(cell), crates);
            untried -= corral;
            let fence = board.around(&corral) & *crates;
            let kept = fence | board.around(&fence) & *crates;
            if (kept - board.targets).is_empty() {
                continue;
            }
            let region = board.reach(*reach, &kept);
            let pattern = (kept, region.first().unwrap_or(0));
            let is_dead = match self.is_dead.get(&pattern) {
                Some(&known) => known,
                None => {
                    let is_dead = self.search(board, freeze, kept, region)?;
                    self.remember(pattern, is_dead)?;
                    is_dead
                }
            };
            if is_dead {
                return Ok(Some(kept));
            }
        }
        Ok(None)
    }

    fn search(
        &mut self,
        board: &Board<N>,
        freeze: &Freeze<N>,
        crates: CellSet<N>,
        region: CellSet<N>,
    ) -> Result<bool, Limit> {
        let area = board.floor - region;
        self.seen.clear();
        self.open.clear();
        self.open.push((crates, region));
        while let Some((crates, region)) = self.open.pop() {
            for (direction, movable) in
                Direction::ALL.into_iter().zip(&board.pushable(&crates, &region, &board.live))
            {
                for from in movable.cells() {
                    self.budget.spend(20 * N)?;
                    let to = board.grid.next(from, direction);
                    let after = (crates - CellSet::only(from)) | CellSet::only(to) & area;
                    if (after - board.targets).is_empty() || self.seen.len() >= MOST_STATES {
                        return Ok(false);
                    }
                    if after.contains(to)
                        && freeze
                            .frozen_with(board, &after, to)
                            .is_some_and(|frozen| !(frozen - board.targets).is_empty())
                    {
                        continue;
                    }
                    let region = board.reach(CellSet::only(from), &after);
                    if !after.contains(to) {
                        // With a crate fewer and all the room it left, this is as good as any position so far.
                        self.open.push((after, region));
                        self.seen.insert((after, region.first().unwrap_or(0)));
                    } else if self.seen.insert((after, region.first().unwrap_or(0))) {
                        self.open.insert(0, (after, region));
                    }
                }
            }
        }
        Ok(true)
    }

    fn remember(&mut self, pattern: Pattern<N>, is_dead: bool) -> Result<(), Limit> {
        if self.is_dead.len() == self.is_dead.capacity() {
            // The table is about to double.
            let more = (self.is_dead.len() + 4) * 3 / 2 * size_of::<(Pattern<N>, bool)>();
            if self.lease.bytes() + more > self.budget.room_for_a_cache() {
                self.is_dead.clear();
            } else {
                self.lease.grow(more)?;
            }
        }
        self.is_dead.insert(pattern, is_dead);
        Ok(())
    }
}

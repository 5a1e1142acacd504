//! Corrals that can never be opened.
//!
//! Keep only the crates around a corral, let any that leaves the area vanish, and let any crate take any
//! target. If even then no pushes put them all on targets, the position is lost. The search is small and
//! its verdicts are remembered. It gives the corral up as alive once that is open, or after a few states.

use super::freeze::FreezeTest;
use crate::hash::{Set, hash_of};
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Way};

const MOST_STATES: usize = 24;

/// Crates, and the first cell of the agent's region among them.
type Pattern<const N: usize> = (CellSet<N>, usize);

/// The test for corrals that can never be opened, with the verdicts that it has reached so far.
pub struct CorralDeadlocks<'a, const N: usize> {
    dead: Set<Pattern<N>>,
    /// Marks of corrals not found dead, each in the slot of its hash. To mistake one only loses some pruning.
    alive: Vec<u16>,
    searches: usize,
    most_states: usize,
    seen: Set<Pattern<N>>,
    /// Crates with the agent's region.
    open: Vec<(CellSet<N>, CellSet<N>)>,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> CorralDeadlocks<'a, N> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            dead: Set::default(),
            alive: vec![0; 256],
            searches: 0,
            most_states: MOST_STATES,
            seen: Set::default(),
            open: Vec::new(),
            budget,
            lease: budget.lease(),
        }
    }

    pub fn thorough(self, most_states: usize) -> Self {
        Self { most_states, ..self }
    }

    /// The crates of a corral that dooms the position, if one is found.
    pub fn dead_one(
        &mut self,
        board: &Board<N>,
        freeze: &FreezeTest<N>,
        crates: &CellSet<N>,
        reach: &CellSet<N>,
    ) -> Result<Option<CellSet<N>>, Limit> {
        let mut untried = board.floor - *crates - *reach;
        while let Some(cell) = untried.first() {
            self.budget.spend(10 * N)?;
            let corral = board.reach(CellSet::only(cell), crates);
            untried -= corral;
            let fence = board.around(&corral) & *crates;
            let kept = fence | board.around(&fence) & *crates;
            let hash = hash_of((kept, cell));
            let slot = hash as usize & (self.alive.len() - 1);
            let mark = (hash >> 48) as u16;
            if self.alive[slot] == mark || (kept - board.targets).is_empty() {
                continue;
            }
            let region = board.reach(*reach, &kept);
            let pattern = (kept, region.first().unwrap_or(0));
            if self.dead.contains(&pattern) {
                return Ok(Some(kept));
            }
            if self.search(board, freeze, kept, region)? {
                self.remember_dead(pattern)?;
                return Ok(Some(kept));
            }
            self.alive[slot] = mark;
            self.grow_when_full()?;
        }
        Ok(None)
    }

    /// Whether these crates can never all be on targets or gone.
    fn search(
        &mut self,
        board: &Board<N>,
        freeze: &FreezeTest<N>,
        crates: CellSet<N>,
        region: CellSet<N>,
    ) -> Result<bool, Limit> {
        let area = board.floor - region;
        self.seen.clear();
        self.open.clear();
        self.open.push((crates, region));
        while let Some((mut crates, mut region)) = self.open.pop() {
            // A crate that can leave at once does: the position without it is as good as any other.
            loop {
                self.budget.spend(20 * N)?;
                let leaving = board.movable(&crates, &region, Way::Push, &(board.live - area));
                if leaving.is_empty() {
                    break;
                }
                crates -= leaving;
                region = board.reach(region, &crates);
            }
            let is_open = (area - region - crates).is_empty();
            if is_open || (crates - board.targets).is_empty() || self.seen.len() >= self.most_states {
                return Ok(false);
            }
            for CrateStep { from, to, .. } in board.shifts(&crates, &region, Way::Push, &board.live) {
                self.budget.spend(20 * N)?;
                let after = crates.moved(from, to);
                if freeze
                    .frozen_with(board, &after, to)
                    .is_none_or(|frozen| (frozen - board.targets).is_empty())
                {
                    let region =
                        board.reach(if region.contains(to) { CellSet::only(from) } else { region }, &after);
                    if self.seen.insert((after, region.first().unwrap_or(0))) {
                        self.open.push((after, region));
                    }
                }
            }
        }
        Ok(true)
    }

    fn remember_dead(&mut self, pattern: Pattern<N>) -> Result<(), Limit> {
        if self.dead.len() == self.dead.capacity() {
            // The table is about to double.
            let more = (self.dead.len() + 4) * 3 / 2 * size_of::<Pattern<N>>();
            if self.lease.bytes() + more > self.budget.room_for_a_cache() {
                self.dead.clear();
            } else {
                self.lease.grow(more)?;
            }
        }
        self.dead.insert(pattern);
        Ok(())
    }

    fn grow_when_full(&mut self) -> Result<(), Limit> {
        self.searches += 1;
        if self.searches > self.alive.len() / 2 && 8 * self.alive.len() < self.budget.room_for_a_cache() {
            self.lease.grow(size_of_val(&self.alive[..]))?;
            // A mark's new slot is its old one in either half.
            self.alive.extend_from_within(..);
        }
        Ok(())
    }
}

//! Deadlocks that are learned from the positions on which the searches spend their time.
//!
//! Let a crate vanish as soon as it can be pushed to any target. If the rest can never all vanish, the position is
//! lost, and so is any that has those crates and the agent on the same side of them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::macro_moves::MacroMoves;
use super::state::FessState;
use crate::hash::Set;
use crate::search::{Budget, Lease, Limit};
use crate::sokoban::engine::board::{Board, CellSet, CrateStep, Way};
use crate::sokoban::engine::deadlock::{FreezeTest, PatternTrie};

/// A proof may take this many states, and one more for each so much work that learning has had.
const MOST_STATES: usize = 400;
const WORK_PER_STATE: u64 = 5_000;
const MOST_PATTERNS: usize = 50_000;
/// Learning gets at most one part in this many of all the work.
const SHARE: u64 = 4;

/// Crates, and where the agent can walk among them.
type Pattern<const N: usize> = (CellSet<N>, CellSet<N>);

/// Deadlock patterns that small searches have proved, with the means to prove more.
pub struct LearnedDeadlocks<'a, const N: usize> {
    board: &'a Board<N>,
    macros: MacroMoves<'a, N>,
    freeze: FreezeTest<N>,
    dead: PatternTrie<N, ()>,
    /// What is left of the positions that learning has already looked at.
    tried: Set<(CellSet<N>, usize)>,
    /// The work spent on learning.
    work: u64,
    /// The part of the thread's work of which learning gets no share, such as all that came before it.
    pub overlooked_work: u64,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
}

impl<'a, const N: usize> LearnedDeadlocks<'a, N> {
    pub fn new(board: &'a Board<N>, budget: &'a Budget<'a>) -> Self {
        Self {
            board,
            macros: MacroMoves::new(board, budget),
            freeze: FreezeTest::new(board),
            dead: PatternTrie::new(),
            tried: Set::default(),
            work: 0,
            overlooked_work: budget.work(),
            budget,
            lease: budget.lease(),
        }
    }

    pub fn matches(&self, crates: &CellSet<N>, agent: usize) -> Result<bool, Limit> {
        self.dead.any(crates, agent, self.budget, |()| true)
    }

    /// Tries to prove the position lost, unless learning has had its share of the work. Returns whether it did.
    pub fn learn_from(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        let began = self.budget.work();
        if self.work * SHARE > began.saturating_sub(self.overlooked_work) || self.dead.len() >= MOST_PATTERNS
        {
            return Ok(false);
        }
        let left = self.cleared(state.position.crates, state.region)?;
        let is_lost = self.learn(left)?;
        self.work += self.budget.work() - began;
        Ok(is_lost)
    }

    fn learn(&mut self, (crates, region): Pattern<N>) -> Result<bool, Limit> {
        if crates.is_empty() || !self.tried.insert((crates, region.first().unwrap_or(0))) {
            return Ok(false);
        }
        self.lease.grow(3 * size_of::<(CellSet<N>, usize)>())?;
        let Some(mut dead) = self.exhaust((crates, region))? else { return Ok(false) };
        for cell in crates.cells() {
            let fewer = dead[0].0 - CellSet::only(cell);
            let region = dead[0].1;
            if fewer != dead[0].0 {
                let fewer = self.cleared(fewer, self.board.reach(region, &fewer))?;
                dead = self.exhaust(fewer)?.unwrap_or(dead);
            }
        }
        dead.into_iter()
            .try_for_each(|(crates, region)| self.dead.add(&crates, region, (), &mut self.lease))?;
        Ok(true)
    }

    /// Every position that can follow, this one first, if all of them are lost.
    fn exhaust(&mut self, first: Pattern<N>) -> Result<Option<Vec<Pattern<N>>>, Limit> {
        let board = self.board;
        let most_states = (MOST_STATES + (self.work / WORK_PER_STATE) as usize).min(MOST_PATTERNS / 5);
        let mut found = vec![first];
        let mut open = BinaryHeap::from([(Reverse(0), 0)]);
        let mut seen = Set::from_iter([(first.0, first.1.first())]);
        while let Some((_, index)) = open.pop() {
            let (crates, region) = found[index];
            if crates.is_empty() || found.len() > most_states {
                return Ok(None);
            }
            for CrateStep { from, to, .. } in board.shifts(&crates, &region, Way::Push, &board.live) {
                self.budget.spend(20 + 15 * N)?;
                let after = crates.moved(from, to);
                let frozen = self.freeze.frozen_with(board, &after, to);
                let region = board.reach(CellSet::only(from), &after);
                if frozen.is_some_and(|frozen| !(frozen - board.targets).is_empty())
                    || !seen.insert((after, region.first()))
                    || self.matches(&after, from)?
                {
                    continue;
                }
                let left = self.cleared(after, region)?;
                if left.0 == after || seen.insert((left.0, left.1.first())) {
                    open.push((Reverse(left.0.len()), found.len()));
                    found.push(left);
                }
            }
        }
        Ok(Some(found))
    }

    /// Without the crates that can be pushed to a target, one after another.
    fn cleared(&mut self, crates: CellSet<N>, mut region: CellSet<N>) -> Result<Pattern<N>, Limit> {
        let board = self.board;
        let mut crates = crates - self.board.targets;
        let mut untried = crates;
        region = board.reach(region, &crates);
        while let Some(cell) = (untried & board.around(&region)).first() {
            untried -= CellSet::only(cell);
            let mut arrives = false;
            self.budget.spend(30 * N)?;
            self.macros.each_from((&crates, &region), cell, (Way::Push, &board.live), |arrival| {
                arrives = board.targets.contains(arrival.step.to.into());
                !arrives
            })?;
            if arrives {
                crates -= CellSet::only(cell);
                (region, untried) = (board.reach(region, &crates), crates);
            }
        }
        Ok((crates, region))
    }
}

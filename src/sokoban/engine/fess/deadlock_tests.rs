//! The deadlock tests of the forward searches, cheap and costly.

use std::cell::RefCell;
use std::rc::Rc;

use super::learned_deadlocks::LearnedDeadlocks;
use super::state::FessState;
use crate::search::{Budget, Limit};
use crate::sokoban::engine::board::{Board, CellSet};
use crate::sokoban::engine::bound::{Heuristic, SharedPatternDatabase};
use crate::sokoban::engine::deadlock::{CorralDeadlocks, FreezeTest, pi_corral};

/// These searches spend long on each state, so a longer look at a corral pays.
const CORRAL_STATES: usize = 64;

/// One set of tests serves all the searches of a thread, so that each gains from what the others learn.
pub type SharedDeadlockTests<'a, const N: usize> = Rc<RefCell<DeadlockTests<'a, N>>>;

/// All the deadlock tests that a forward feature-space search applies, with what they have learned.
pub struct DeadlockTests<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    freeze: FreezeTest<N>,
    corrals: CorralDeadlocks<'a, N>,
    bound: Heuristic<'a, N>,
    groups: SharedPatternDatabase<'a, N>,
    learned: LearnedDeadlocks<'a, N>,
}

impl<'a, const N: usize> DeadlockTests<'a, N> {
    pub fn shared(
        board: &'a Board<N>,
        groups: SharedPatternDatabase<'a, N>,
        budget: &'a Budget<'a>,
    ) -> Result<SharedDeadlockTests<'a, N>, Limit> {
        let (corrals, bound) =
            (CorralDeadlocks::new(budget).thorough(CORRAL_STATES), Heuristic::new(board, budget)?);
        Ok(Rc::new(RefCell::new(Self {
            board,
            budget,
            freeze: FreezeTest::new(board),
            corrals,
            bound,
            groups,
            learned: LearnedDeadlocks::new(board, budget),
        })))
    }

    /// So much of the thread's work is not to count towards tables and learning.
    pub fn overlook(&mut self, work: u64) {
        self.groups.borrow_mut().postpone(work);
        self.learned.overlooked_work += work;
    }

    /// The crates that are worth pushing next.
    pub fn movable(&self, state: &FessState<N>, misplaced: &CellSet<N>) -> Result<CellSet<N>, Limit> {
        let (board, crates) = (self.board, &state.position.crates);
        let urgent = pi_corral(board, crates, misplaced, &state.region, self.budget)?;
        let [north, east, south, west] =
            urgent.unwrap_or_else(|| board.pushable(crates, &state.region, &board.live));
        Ok(north | east | south | west)
    }

    /// Whether the crate in `slot`, by coming `to` a cell, freezes itself off target or one of the `misplaced` others.
    #[inline]
    pub fn freezes(&self, crates: &CellSet<N>, misplaced: &CellSet<N>, slot: usize, to: usize) -> bool {
        let frozen = self.freeze.frozen_with(self.board, crates, to);
        frozen.is_some_and(|frozen| frozen.meets(misplaced) || !self.board.class(slot).targets.contains(to))
    }

    pub fn matches_learned_deadlock(&self, state: &FessState<N>) -> Result<bool, Limit> {
        self.learned.matches(&state.position.crates, state.position.agent)
    }

    pub fn is_lost(&mut self, state: &FessState<N>) -> Result<bool, Limit> {
        let (board, crates) = (self.board, &state.position.crates);
        let misplaced = board.misplaced(&state.position);
        Ok(!misplaced.is_empty()
            && (self.movable(state, &misplaced)?.is_empty()
                || self.matches_learned_deadlock(state)?
                || self.groups.borrow_mut().is_lost(crates, state.position.agent)?
                || self.corrals.dead_one(board, &self.freeze, crates, &state.region)?.is_some()
                || self.bound.start_from(&state.position, &self.freeze.frozen(board, crates))?.is_none()
                || self.learned.learn_from(state)?))
    }
}

//! The deadlock tests of the forward searches, cheap and costly.

use std::cell::RefCell;
use std::rc::Rc;

use super::lessons::Lessons;
use super::state::State;
use crate::search::{Budget, Limit};
use crate::sokoban::bound::{Bound, SharedGroups};
use crate::sokoban::deadlock::{Corrals, Freeze, pi_corral};
use crate::sokoban::engine::{Board, CellSet};

/// These searches spend long on each state, so a longer look at a corral pays.
const CORRAL_STATES: usize = 64;

/// What one search finds out serves the others.
pub type SharedTraps<'a, const N: usize> = Rc<RefCell<Traps<'a, N>>>;

pub struct Traps<'a, const N: usize> {
    board: &'a Board<N>,
    budget: &'a Budget<'a>,
    freeze: Freeze<N>,
    corrals: Corrals<'a, N>,
    bound: Bound<'a, N>,
    groups: SharedGroups<'a, N>,
    lessons: Lessons<'a, N>,
}

impl<'a, const N: usize> Traps<'a, N> {
    pub fn shared(
        board: &'a Board<N>,
        groups: SharedGroups<'a, N>,
        budget: &'a Budget<'a>,
    ) -> Result<SharedTraps<'a, N>, Limit> {
        let (corrals, bound) = (Corrals::new(budget).thorough(CORRAL_STATES), Bound::new(board, budget)?);
        Ok(Rc::new(RefCell::new(Self {
            board,
            budget,
            freeze: Freeze::new(board),
            corrals,
            bound,
            groups,
            lessons: Lessons::new(board, budget),
        })))
    }

    /// The crates that are worth pushing next.
    pub fn movable(&self, state: &State<N>, misplaced: &CellSet<N>) -> Result<CellSet<N>, Limit> {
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

    pub fn is_condemned(&self, state: &State<N>) -> Result<bool, Limit> {
        self.lessons.condemn(&state.position.crates, state.position.agent)
    }

    pub fn is_lost(&mut self, state: &State<N>) -> Result<bool, Limit> {
        let (board, crates) = (self.board, &state.position.crates);
        let misplaced = board.misplaced(&state.position);
        Ok(!misplaced.is_empty()
            && (self.movable(state, &misplaced)?.is_empty()
                || self.is_condemned(state)?
                || self.groups.borrow_mut().is_lost(crates, state.position.agent)?
                || self.corrals.dead_one(board, &self.freeze, crates, &state.region)?.is_some()
                || self.bound.start_from(&state.position, &self.freeze.frozen(board, crates))?.is_none()
                || self.lessons.study(state)?))
    }
}

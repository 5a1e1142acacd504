//! The states that the searches of all threads have reached, from the start and from the solved board.
//! A state that has been reached from both makes a plan.

use std::collections::hash_map::Entry;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::state::{FessState, MacroMove};
use super::tables::FessTables;
use crate::hash::Map;
use crate::search::{Budget, Limit, SharedLease};
use crate::sokoban::engine::board::{Board, Way};

/// A macro push between two cells. It names no slot, since those differ from search to search.
#[derive(Clone, Copy)]
pub struct MacroPush {
    pub from: u16,
    pub to: u16,
    /// The first cell of the agent's region afterwards.
    pub agent: u16,
}

/// By hash: the state one nearer to the end that it was reached from, and the push between the two. None at that end.
type Parents = Map<u64, Option<(u64, MacroPush)>>;

/// The memory for one state, in a table that may be about to double.
const BYTES_PER_STATE: usize = 3 * size_of::<(u64, Option<(u64, MacroPush)>)>();

/// The states that any thread has reached from either end, each with its parent.
pub struct MeetingTable<'a> {
    /// One table for pushes, and one for pulls.
    parents: [RwLock<Parents>; 2],
    lease: SharedLease<'a>,
}

impl MacroPush {
    pub fn of<const N: usize>(before: &FessState<N>, step: MacroMove) -> Self {
        Self { from: before.origin(step) as u16, to: step.to, agent: step.agent }
    }
}

impl<'a> MeetingTable<'a> {
    pub fn new<const N: usize>(tables: &FessTables<N>, budget: &Budget<'a>) -> Self {
        let ends =
            |states: &[FessState<N>]| RwLock::new(states.iter().map(|state| (state.hash(), None)).collect());
        Self {
            parents: [ends(&[FessState::start(&tables.board)]), ends(&tables.solved)],
            lease: budget.shared_lease(),
        }
    }

    /// The state with this hash follows by a move from one that has been added.
    pub(super) fn add<const N: usize>(
        &self,
        way: Way,
        before: &FessState<N>,
        step: MacroMove,
        hash: u64,
    ) -> Result<(), Limit> {
        let push = match (way, MacroPush::of(before, step)) {
            (Way::Push, push) => push,
            (Way::Pull, pull) => {
                MacroPush { from: pull.to, to: pull.from, agent: before.position.agent as u16 }
            }
        };
        let mut parents = self.parents[way as usize].write().unwrap_or_else(PoisonError::into_inner);
        if let Entry::Vacant(slot) = parents.entry(hash) {
            self.lease.grow(BYTES_PER_STATE)?;
            slot.insert(Some((before.hash(), push)));
        }
        Ok(())
    }

    /// The pushes of a plan, if one of these moves leads to a state that has been reached from the other end.
    pub(super) fn join<const N: usize>(
        &self,
        board: &Board<N>,
        way: Way,
        state: &FessState<N>,
        mut moves: impl Iterator<Item = MacroMove>,
    ) -> Result<Option<Vec<MacroPush>>, Limit> {
        let theirs = self.read(1 - way as usize);
        let Some(step) = moves.find(|&step| theirs.contains_key(&state.hash_after(board, step))) else {
            return Ok(None);
        };
        drop(theirs);
        let hash = state.hash_after(board, step);
        self.add(way, state, step, hash)?;
        let [mut pushes, rest] = [Way::Push, Way::Pull].map(|way| {
            let parents = self.read(way as usize);
            let parent = |hash: u64| parents.get(&hash).copied().flatten();
            std::iter::successors(parent(hash), |&(nearer, _)| parent(nearer))
                .map(|(_, push)| push)
                .collect::<Vec<MacroPush>>()
        });
        pushes.reverse();
        pushes.extend(rest);
        Ok(Some(pushes))
    }

    fn read(&self, way: usize) -> RwLockReadGuard<'_, Parents> {
        self.parents[way].read().unwrap_or_else(PoisonError::into_inner)
    }
}

//! The states that the searches of all threads have reached, from the start and from the solved board.
//! A state that has been reached from both makes a plan.

use std::collections::hash_map::Entry;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::site::Site;
use super::state::{Move, State};
use crate::hash::Map;
use crate::search::{Budget, Limit, SharedLease};
use crate::sokoban::engine::{Board, Way};

/// A macro push between two cells. It names no slot, since those differ from search to search.
#[derive(Clone, Copy)]
pub struct Hop {
    pub from: u16,
    pub to: u16,
    /// The first cell of the agent's region afterwards.
    pub agent: u16,
}

/// By hash: the state one nearer to the end that it was reached from, and the push between the two. None at that end.
type Crumbs = Map<u64, Option<(u64, Hop)>>;

/// In a table that may be about to double.
const BYTES_PER_STATE: usize = 3 * size_of::<(u64, Option<(u64, Hop)>)>();

pub struct Trail<'a> {
    /// By way.
    crumbs: [RwLock<Crumbs>; 2],
    lease: SharedLease<'a>,
}

impl Hop {
    pub fn of<const N: usize>(before: &State<N>, step: Move) -> Self {
        Self { from: before.origin(step) as u16, to: step.to, agent: step.agent }
    }
}

impl<'a> Trail<'a> {
    pub fn new<const N: usize>(site: &Site<N>, budget: &Budget<'a>) -> Self {
        let ends =
            |states: &[State<N>]| RwLock::new(states.iter().map(|state| (state.hash(), None)).collect());
        Self {
            crumbs: [ends(&[State::start(&site.board)]), ends(&site.solved)],
            lease: budget.shared_lease(),
        }
    }

    /// The state with this hash follows by a move from one that has been added.
    pub(super) fn add<const N: usize>(
        &self,
        way: Way,
        before: &State<N>,
        step: Move,
        hash: u64,
    ) -> Result<(), Limit> {
        let hop = match (way, Hop::of(before, step)) {
            (Way::Push, push) => push,
            (Way::Pull, pull) => Hop { from: pull.to, to: pull.from, agent: before.position.agent as u16 },
        };
        let mut crumbs = self.crumbs[way as usize].write().unwrap_or_else(PoisonError::into_inner);
        if let Entry::Vacant(slot) = crumbs.entry(hash) {
            self.lease.grow(BYTES_PER_STATE)?;
            slot.insert(Some((before.hash(), hop)));
        }
        Ok(())
    }

    /// The pushes of a plan, if one of these moves leads to a state that has been reached from the other end.
    pub(super) fn join<const N: usize>(
        &self,
        board: &Board<N>,
        way: Way,
        state: &State<N>,
        mut moves: impl Iterator<Item = Move>,
    ) -> Result<Option<Vec<Hop>>, Limit> {
        let theirs = self.read(1 - way as usize);
        let Some(step) = moves.find(|&step| theirs.contains_key(&state.hash_after(board, step))) else {
            return Ok(None);
        };
        drop(theirs);
        let hash = state.hash_after(board, step);
        self.add(way, state, step, hash)?;
        let [mut hops, rest] = [Way::Push, Way::Pull].map(|way| {
            let crumbs = self.read(way as usize);
            let crumb = |hash: u64| crumbs.get(&hash).copied().flatten();
            std::iter::successors(crumb(hash), |&(nearer, _)| crumb(nearer))
                .map(|(_, hop)| hop)
                .collect::<Vec<Hop>>()
        });
        hops.reverse();
        hops.extend(rest);
        Ok(Some(hops))
    }

    fn read(&self, way: usize) -> RwLockReadGuard<'_, Crumbs> {
        self.crumbs[way].read().unwrap_or_else(PoisonError::into_inner)
    }
}

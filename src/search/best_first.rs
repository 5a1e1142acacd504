//! A*, and the same search made greedy.

use super::budget::{Budget, Limit};
use super::open_list::OpenList;
use super::problem::{Expansion, Problem, Successors};
use super::store::{self, Lookup, ParentLink, StateId, StateStore};

/// The order in which a best-first search expands its states.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// By cost plus estimate, so the first path found is a cheapest one.
    Optimal,
    /// By estimate. Every other turn goes to each kind of state in rotation, by estimate and cost, so that
    /// a vast dead end near the goal cannot hold the search.
    Greedy,
    /// By cost plus estimate, plus what the estimate back has missed: one half of a [`BidirectionalSearch`](super::BidirectionalSearch) search.
    Balanced,
}

/// The keys of the states along a path.
pub type StatePath = Vec<Vec<u32>>;

/// How a run of a search has ended.
#[derive(Debug, PartialEq, Eq)]
pub enum SearchOutcome {
    /// The states from the start to a goal.
    Found(StatePath),
    /// There is no path, or none below the ceiling.
    Exhausted { states: usize },
    /// The work allowed is done. The search can go on.
    Paused,
}

/// Marks the cost of a state that has been expanded at that cost.
const CLOSED: u32 = 1 << 31;
/// The first state stored.
const ROOT: StateId = 0;

/// How one turn of a search, which expands at most one state, has ended.
pub(super) enum TurnEnd {
    Taken,
    Goal(StateId),
    Exhausted,
}

/// A state that two searches have, and the cost of the path through it.
pub(super) struct Meeting {
    pub cost: u32,
    ours: StateId,
    theirs: StateId,
}

/// A best-first search that can be paused and resumed.
pub struct BestFirstSearch<'a, P> {
    pub problem: P,
    order: Order,
    store: StateStore<'a>,
    open: OpenList<'a>,
    successors: Successors<'a>,
    hashes: Vec<u64>,
    /// The successors of the latest expansion that were new or newly cheaper, each with its hash.
    improved: Vec<(StateId, u64)>,
    /// Paths that cost this much or more are of no interest.
    ceiling: u32,
    /// Whether the greedy search next takes a state by rotation.
    explores: bool,
    budget: &'a Budget<'a>,
}

impl<'a, P: Problem> BestFirstSearch<'a, P> {
    pub fn new(mut problem: P, order: Order, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let start = problem.start();
        let mut store = StateStore::with_key_len(start.len(), budget);
        store.make_room(1, start.len())?;
        store.find_or_add(&start, store::hash(&start), ParentLink { parent: ROOT, cost: 0 });
        let mut open = OpenList::new(budget.lease());
        open.push(0, ROOT)?;
        Ok(Self {
            problem,
            order,
            store,
            open,
            successors: Successors::new(budget),
            hashes: Vec::new(),
            improved: Vec::new(),
            ceiling: CLOSED,
            explores: false,
            budget,
        })
    }

    /// From now on, leaves out the states that cannot lead to a path cheaper than `cost`.
    pub fn look_below(&mut self, cost: u32) {
        self.ceiling = cost.min(CLOSED);
        if self.order == Order::Optimal {
            self.open.drop_from(priority(self.ceiling, 0));
        }
    }

    /// A lower bound on the cost of any path, if the order is optimal.
    pub fn lower_bound(&self) -> u32 {
        (self.open.reached >> 32) as u32
    }

    /// Searches for about this much work. After an error the search must not be used again.
    pub fn run(&mut self, work: u64) -> Result<SearchOutcome, Limit> {
        self.run_until(work, |_| None)
    }

    /// As [`Self::run`], but a state that a search from the other end has is a goal too.
    /// The path then goes on to that search's start.
    pub fn run_towards<Q: Problem>(
        &mut self,
        other: &BestFirstSearch<Q>,
        work: u64,
    ) -> Result<SearchOutcome, Limit> {
        self.run_until(work, |search| Some(search.path_through(&search.meeting(other)?, other)))
    }

    fn run_until(
        &mut self,
        work: u64,
        joined: impl Fn(&Self) -> Option<StatePath>,
    ) -> Result<SearchOutcome, Limit> {
        let until = self.budget.work().saturating_add(work);
        while self.budget.work() < until {
            let path = match self.take_turn()? {
                TurnEnd::Exhausted => return Ok(SearchOutcome::Exhausted { states: self.store.count() }),
                TurnEnd::Goal(state) => Some(self.path_to(state)),
                TurnEnd::Taken => joined(self),
            };
            if let Some(path) = path {
                return Ok(SearchOutcome::Found(path));
            }
        }
        Ok(SearchOutcome::Paused)
    }

    /// Expands the next state, unless it has turned out not to be worth that, or not yet.
    pub(super) fn take_turn(&mut self) -> Result<TurnEnd, Limit> {
        self.improved.clear();
        self.explores = self.order == Order::Greedy && !self.explores;
        let popped = if self.explores { self.open.pop_in_rotation() } else { self.open.pop() };
        let Some((priority, state)) = popped else { return Ok(TurnEnd::Exhausted) };
        let link = self.store.link(state);
        let expected = priority as u32;
        if link.cost & CLOSED != 0 || self.order == Order::Balanced && link.cost + expected >= self.ceiling {
            return Ok(TurnEnd::Taken);
        }
        let estimate = self.problem.reassess(self.store.key(state))?;
        if let Some(estimate) = estimate.filter(|&it| self.order == Order::Optimal && it > expected) {
            return self.enqueue(state, link.cost, estimate, 0).map(|()| TurnEnd::Taken);
        }
        self.store.set_link(state, ParentLink { cost: link.cost | CLOSED, ..link });
        if estimate.is_none() {
            return Ok(TurnEnd::Taken);
        }
        self.successors.clear();
        if self.problem.expand(self.store.key(state), &mut self.successors)? == Expansion::Goal {
            return Ok(TurnEnd::Goal(state));
        }
        self.budget.count_expansion()?;
        self.store_successors(state, link.cost).map(|()| TurnEnd::Taken)
    }

    /// The cheapest among the states that the latest turn has improved. None of those is a dead end to the other search,
    /// which has no true cost for such a state.
    pub(super) fn meeting<Q>(&self, other: &BestFirstSearch<Q>) -> Option<Meeting> {
        std::hint::black_box(
            self.improved.iter().fold(0, |all, &(_, hash)| all ^ other.store.prefetch(hash)),
        );
        let meetings = self.improved.iter().filter_map(|&(ours, hash)| {
            let theirs = other.store.find(self.store.key(ours), hash).ok()?;
            let cost = (self.store.link(ours).cost & !CLOSED) + (other.store.link(theirs).cost & !CLOSED);
            Some(Meeting { cost, ours, theirs })
        });
        meetings.min_by_key(|meeting| meeting.cost)
    }

    /// The path from this search's start, through a meeting, to the other's start.
    pub(super) fn path_through<Q: Problem>(
        &self,
        meeting: &Meeting,
        other: &BestFirstSearch<Q>,
    ) -> StatePath {
        let rest = other.path_to(meeting.theirs).into_iter().rev().skip(1);
        self.path_to(meeting.ours).into_iter().chain(rest).collect()
    }

    pub(super) fn stored(&self) -> usize {
        self.store.count()
    }

    /// How many states wait, and the first part of the lowest priority among them.
    pub(super) fn frontier(&self) -> (usize, u32) {
        (self.open.len(), (self.open.lowest() >> 32) as u32)
    }

    fn store_successors(&mut self, parent: StateId, cost_so_far: u32) -> Result<(), Limit> {
        let Self { store, successors, hashes, .. } = self;
        store.make_room(successors.iter().len(), store.key(parent).len())?;
        hashes.clear();
        hashes.extend(successors.iter().map(|(key, _)| store::hash(key)));
        std::hint::black_box(hashes.iter().fold(0, |all, &hash| all ^ store.prefetch(hash)));
        for index in 0..self.hashes.len() {
            let store = &mut self.store;
            let (key, cost) = self.successors.get(index);
            let hash = self.hashes[index];
            let link = ParentLink { parent, cost: cost_so_far.saturating_add(cost) };
            if link.cost >= self.ceiling {
                continue;
            }
            let state = match store.find_or_add(key, hash, link) {
                Lookup::Added(new) => new,
                Lookup::Known(old)
                    if self.order != Order::Greedy && link.cost < store.link(old).cost & !CLOSED =>
                {
                    store.set_link(old, link);
                    old
                }
                Lookup::Known(_) => continue,
            };
            let Some(estimate) = self.problem.estimate(index)? else {
                // No path is cheaper than nothing, so a dead end is never looked at again.
                store.set_link(state, ParentLink { parent, cost: CLOSED });
                continue;
            };
            if link.cost.saturating_add(estimate) < self.ceiling {
                let back =
                    if self.order == Order::Balanced { self.problem.estimate_back(index)? } else { 0 };
                self.enqueue(state, link.cost, estimate, back)?;
                self.improved.push((state, hash));
            }
        }
        Ok(())
    }

    #[inline]
    fn enqueue(&mut self, state: StateId, cost: u32, estimate: u32, back: u32) -> Result<(), Limit> {
        let total = cost.saturating_add(estimate);
        let priority = match self.order {
            Order::Optimal => priority(total, estimate),
            Order::Greedy => priority(estimate, cost),
            Order::Balanced => priority(total + (cost - back), estimate),
        };
        if total < self.ceiling { self.open.push(priority, state) } else { Ok(()) }
    }

    fn path_to(&self, goal: StateId) -> StatePath {
        self.store.path_to(goal).into_iter().map(|state| self.store.key(state).to_vec()).collect()
    }
}

fn priority(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

//! A*, and the same search made greedy.

use super::budget::{Budget, Lease, Limit};
use super::queue::Queue;
use super::store::{self, Link, Lookup, StateId, Store};

/// States are keys of one fixed length. Equal states must have equal keys.
pub trait Problem {
    fn start(&mut self) -> Vec<u32>;

    /// Adds the state's successors, unless it is a goal.
    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit>;

    /// A lower bound on the cost from a successor of the latest expansion, by its index, to a goal.
    /// None if no goal can be reached. It is asked only about states that are new or newly cheaper.
    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit>;
}

#[derive(PartialEq, Eq)]
pub enum Expansion {
    Goal,
    Expanded,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// By cost plus estimate, so the first path found is a cheapest one.
    Optimal,
    /// By estimate. Every other turn goes to each kind of state in rotation, by estimate and cost, so that
    /// a vast dead end near the goal cannot hold the search.
    Greedy,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The states from the start to a goal.
    Found(Vec<Vec<u32>>),
    /// There is no path, or none below the ceiling.
    Exhausted { states: usize },
    /// The work allowed is done. The search can go on.
    Paused,
}

pub struct Successors<'a> {
    keys: Vec<u32>,
    costs: Vec<u32>,
    lease: Lease<'a>,
}

impl<'a> Successors<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { keys: Vec::new(), costs: Vec::new(), lease: budget.lease() }
    }

    /// Each key with its cost.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], u32)> {
        let key_len = self.keys.len().checked_div(self.costs.len()).unwrap_or(1);
        self.keys.chunks_exact(key_len).zip(self.costs.iter().copied())
    }

    /// Adds a successor that costs this much to reach, and returns its key, a copy of `like`, for editing.
    #[inline]
    pub fn add(&mut self, like: &[u32], cost: u32) -> Result<&mut [u32], Limit> {
        self.lease.spend(like.len() + 10)?;
        self.lease.reserve(&mut self.keys, like.len())?;
        let start = self.keys.len();
        self.keys.extend_from_slice(like);
        self.costs.push(cost);
        Ok(&mut self.keys[start..])
    }
}

/// Marks the cost of a state that has been expanded at that cost.
const CLOSED: u32 = 1 << 31;
/// The first state stored.
const ROOT: StateId = 0;

pub struct Search<'a, P> {
    pub problem: P,
    order: Order,
    store: Store<'a>,
    queue: Queue<'a>,
    successors: Successors<'a>,
    hashes: Vec<u64>,
    /// Paths that cost this much or more are of no interest.
    ceiling: u32,
    /// Whether the greedy search next takes a state by rotation.
    explores: bool,
    budget: &'a Budget<'a>,
}

impl<'a, P: Problem> Search<'a, P> {
    pub fn new(mut problem: P, order: Order, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let start = problem.start();
        let (mut store, mut queue) = (Store::new(start.len(), budget.lease()), Queue::new(budget.lease()));
        store.make_room(1)?;
        store.find_or_add(&start, store::hash(&start), Link { parent: ROOT, cost: 0 });
        queue.push(0, ROOT)?;
        let successors = Successors::new(budget);
        Ok(Self {
            problem,
            order,
            store,
            queue,
            successors,
            hashes: Vec::new(),
            ceiling: CLOSED,
            explores: false,
            budget,
        })
    }

    /// From now on, leaves out the states that cannot lead to a path cheaper than `cost`.
    pub fn look_below(&mut self, cost: u32) {
        self.ceiling = cost.min(CLOSED);
        if self.order == Order::Optimal {
            self.queue.drop_from(priority(self.ceiling, 0));
        }
    }

    /// In optimal order: no path costs less.
    pub fn lower_bound(&self) -> u32 {
        (self.queue.reached >> 32) as u32
    }

    /// Searches for about this much work. After an error the search must not be used again.
    pub fn run(&mut self, work: u64) -> Result<Outcome, Limit> {
        self.run_until(work, |_, _| None)
    }

    /// As [`Self::run`], but a state that a search from the other end has is a goal too.
    /// The path then goes on to that search's start.
    pub fn run_towards<Q: Problem>(&mut self, other: &Search<Q>, work: u64) -> Result<Outcome, Limit> {
        self.run_until(work, |key, hash| Some(other.path_to(other.store.find(key, hash).ok()?)))
    }

    /// `other_path` leads from the other end to a state, if it knows one.
    fn run_until(
        &mut self,
        work: u64,
        other_path: impl Fn(&[u32], u64) -> Option<Vec<Vec<u32>>>,
    ) -> Result<Outcome, Limit> {
        let until = self.budget.work().saturating_add(work);
        while self.budget.work() < until {
            let Some(state) = self.pop() else {
                return Ok(Outcome::Exhausted { states: self.store.count() });
            };
            let link = self.store.link(state);
            if link.cost & CLOSED != 0 {
                continue;
            }
            self.store.set_link(state, Link { cost: link.cost | CLOSED, ..link });
            self.successors.keys.clear();
            self.successors.costs.clear();
            if self.problem.expand(self.store.key(state), &mut self.successors)? == Expansion::Goal {
                return Ok(Outcome::Found(self.path_to(state)));
            }
            self.budget.count_expansion()?;
            self.file_successors(state, link.cost)?;
            let mut successors = self.successors.iter().zip(&self.hashes);
            if let Some(rest) = successors.find_map(|((key, _), &hash)| other_path(key, hash)) {
                return Ok(Outcome::Found(
                    self.path_to(state).into_iter().chain(rest.into_iter().rev()).collect(),
                ));
            }
        }
        Ok(Outcome::Paused)
    }

    fn pop(&mut self) -> Option<StateId> {
        self.explores = self.order == Order::Greedy && !self.explores;
        if self.explores { self.queue.pop_in_rotation() } else { self.queue.pop() }
    }

    fn file_successors(&mut self, parent: StateId, cost_so_far: u32) -> Result<(), Limit> {
        let Self { store, successors, hashes, .. } = self;
        store.make_room(successors.costs.len())?;
        hashes.clear();
        hashes.extend(successors.iter().map(|(key, _)| store::hash(key)));
        std::hint::black_box(hashes.iter().fold(0, |all, &hash| all ^ store.touch(hash)));
        for (index, (key, cost)) in successors.iter().enumerate() {
            let link = Link { parent, cost: cost_so_far + cost };
            let state = match store.find_or_add(key, hashes[index], link) {
                Lookup::Added(new) => new,
                Lookup::Known(old)
                    if self.order == Order::Optimal && link.cost < store.link(old).cost & !CLOSED =>
                {
                    store.set_link(old, link);
                    old
                }
                Lookup::Known(_) => continue,
            };
            let Some(estimate) = self.problem.estimate(index)? else {
                // No path is cheaper than nothing, so a dead end is never looked at again.
                store.set_link(state, Link { parent, cost: CLOSED });
                continue;
            };
            let total = link.cost.saturating_add(estimate);
            let (first, second) = match self.order {
                Order::Optimal => (total, estimate),
                Order::Greedy => (estimate, link.cost),
            };
            if total < self.ceiling {
                self.queue.push(priority(first, second), state)?;
            }
        }
        Ok(())
    }

    fn path_to(&self, goal: StateId) -> Vec<Vec<u32>> {
        let ancestors = std::iter::successors(Some(goal), |&state| {
            (state != ROOT).then(|| self.store.link(state).parent)
        });
        let mut path: Vec<Vec<u32>> = ancestors.map(|state| self.store.key(state).to_vec()).collect();
        path.reverse();
        path
    }
}

fn priority(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

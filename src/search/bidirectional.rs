//! A search from both ends that proves its path the cheapest: BAE*, after Sadhukhan.
//!
//! Each side adds to a state's cost and estimate what its estimate back has missed. With consistent estimates, a
//! path on which the sides have not met yet costs at least the mean of their lowest priorities.

use super::best_first::{BestFirstSearch, Order, SearchOutcome, StatePath, TurnEnd};
use super::budget::{Budget, Limit};
use super::problem::Problem;

/// A side takes several turns in a row, so that its tables stay in the cache: one for every so many of its open
/// states, up to `MOST_TURNS`.
const STATES_PER_TURN: usize = 256;
const MOST_TURNS: usize = 64;

/// Two best-first searches, one from each end, that together prove a path the cheapest. For every forward edge, the
/// backward problem must have an edge between the same two states at the same cost. The estimate of each must be
/// the other's estimate back.
pub struct BidirectionalSearch<'a, F, B> {
    forwards: BestFirstSearch<'a, F>,
    backwards: BestFirstSearch<'a, B>,
    ceiling: u32,
    budget: &'a Budget<'a>,
}

impl<'a, F: Problem, B: Problem> BidirectionalSearch<'a, F, B> {
    /// The successors of the backward start are the goals, at no cost. The forward start must not be one.
    pub fn new(forwards: F, backwards: B, budget: &'a Budget<'a>) -> Result<Self, Limit> {
        let mut backwards = BestFirstSearch::new(backwards, Order::Balanced, budget)?;
        backwards.take_turn()?;
        Ok(Self {
            forwards: BestFirstSearch::new(forwards, Order::Balanced, budget)?,
            backwards,
            ceiling: u32::MAX,
            budget,
        })
    }

    pub fn look_below(&mut self, cost: u32) {
        self.ceiling = cost;
        self.forwards.look_below(cost);
        self.backwards.look_below(cost);
    }

    /// A lower bound on the cost of any path that is cheaper than those found so far.
    pub fn lower_bound(&self) -> u32 {
        match (self.forwards.frontier(), self.backwards.frontier()) {
            ((0, _), _) | (_, (0, _)) => self.ceiling,
            ((_, forwards), (_, backwards)) => self.ceiling.min(forwards.midpoint(backwards + 1)),
        }
    }

    /// Each path that it finds is cheaper than the one before, and the last is a cheapest one.
    /// After an error the search must not be used again, not even for its bound.
    pub fn run(&mut self, work: u64) -> Result<SearchOutcome, Limit> {
        let until = self.budget.work().saturating_add(work);
        while self.lower_bound() < self.ceiling {
            if self.budget.work() >= until {
                return Ok(SearchOutcome::Paused);
            }
            let found = if self.forwards.frontier().0 <= self.backwards.frontier().0 {
                advance(&mut self.forwards, &self.backwards, self.ceiling)?
            } else {
                let found = advance(&mut self.backwards, &self.forwards, self.ceiling)?;
                found.map(|(cost, path)| (cost, path.into_iter().rev().collect()))
            };
            if let Some((cost, path)) = found {
                self.look_below(cost);
                return Ok(SearchOutcome::Found(path));
            }
        }
        Ok(SearchOutcome::Exhausted { states: self.forwards.stored() + self.backwards.stored() })
    }
}

fn advance<P: Problem, Q: Problem>(
    side: &mut BestFirstSearch<P>,
    other: &BestFirstSearch<Q>,
    ceiling: u32,
) -> Result<Option<(u32, StatePath)>, Limit> {
    for _ in 0..(side.frontier().0 / STATES_PER_TURN).clamp(1, MOST_TURNS) {
        if let TurnEnd::Exhausted = side.take_turn()? {
            break;
        }
        if let Some(meeting) = side.meeting(other).filter(|meeting| meeting.cost < ceiling) {
            return Ok(Some((meeting.cost, side.path_through(&meeting, other))));
        }
    }
    Ok(None)
}

//! The general planner: any theory as a search problem.
//!
//! A theory that can be grounded runs as bit operations, with a bound and dead ends read off its actions.
//! Any other is progressed by the reasoner, state by state.

mod bits;
mod count;
mod graph;
mod ground_space;
mod heuristic;
mod mutex_groups;
mod open_actions;
mod progression;
mod state_space;
pub mod strips;
#[cfg(test)]
mod tests;

pub use self::count::{CountLayer, Counts, count};
pub use self::graph::{Cutoff, Graph, explore, explore_histories, explore_space};
use self::ground_space::GroundSpace;
use self::progression::ProgressionSpace;
use self::state_space::UnitCostProblem;
pub use self::state_space::{StateSpace, SuccessorVisitor};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::kb::{Reasoner, State};
use crate::logic::Term;
use crate::search::{BestFirstSearch, Budget, Limit, Order, SearchOutcome};
use crate::stop::Stop;
use crate::syntax::prolog::require_goal;
use crate::text::counted;

/// How short a plan has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Shortest,
    /// The shortest if a fixed amount of work finds it, or else any.
    Short,
    Any,
}

/// What the general planner has found for a theory.
#[derive(Debug)]
pub enum PlannerAnswer {
    Plan {
        actions: Vec<Term>,
        is_shortest: bool,
    },
    Unsolvable(String),
    /// No plan was found, but not all actions could be tried, for this reason.
    Unknown(String),
}

/// For each attempt, the effort allowed for grounding and, if that fails, the states allowed for progression.
const TURNS: [(u64, u64); 2] = [(2_000_000, 1_000), (60_000_000, u64::MAX)];
/// Grounding keeps about this much for each step of its effort, at most.
pub const BYTES_PER_EFFORT: usize = 8;
const WORK_FOR_A_PROOF: u64 = 600_000_000;
const WORK_FOR_A_REASON: u64 = 100_000_000;

/// For so few states, grounding costs more than it saves.
const MOST_STATES_WITHOUT_GROUNDING: usize = 8;

/// A theory with its initial state and a budget. It collects remarks on how the theory had to be searched.
pub struct PlanningTask<'a> {
    pub reasoner: &'a mut Reasoner,
    pub start: &'a State,
    pub budget: &'a Budget<'a>,
    pub remarks: &'a mut Vec<Diagnostic>,
}

pub fn solve(mut task: PlanningTask, aim: Aim) -> Result<PlannerAnswer, Stop> {
    let budget = task.budget;
    let mut merges_states = true;
    require_goal(&task.reasoner.theory)?;
    let found = task.in_fastest_space(|space| {
        merges_states = space.merges_states();
        find(space, aim, budget)
    })?;
    if let Some(open) = task.reasoner.open_action() {
        return task.with_open_actions(found.ok(), aim, open);
    }
    Ok(match found {
        Ok((actions, is_shortest)) => PlannerAnswer::Plan { actions, is_shortest },
        Err(states) => PlannerAnswer::Unsolvable(task.why_unsolvable(states, merges_states)),
    })
}

/// A plan and whether it is a shortest one; or the number of states that the search saw.
type Found = Result<(Vec<Term>, bool), usize>;

fn find(space: &mut dyn StateSpace, aim: Aim, budget: &Budget) -> Result<Found, Stop> {
    let attempts: &[(Order, u64)] = match aim {
        Aim::Shortest => &[(Order::Optimal, u64::MAX)],
        Aim::Short if space.has_heuristic() => {
            &[(Order::Optimal, WORK_FOR_A_PROOF), (Order::Greedy, u64::MAX)]
        }
        Aim::Any if space.has_heuristic() => &[(Order::Greedy, u64::MAX)],
        _ => &[(Order::Optimal, u64::MAX)],
    };
    for &(order, work) in attempts {
        let is_shortest = order == Order::Optimal;
        match search(space, order, None, work, budget)? {
            SearchOutcome::Found(path) => return Ok(Ok((space.actions_along(&path)?, is_shortest))),
            SearchOutcome::Exhausted { states } => return Ok(Err(states)),
            SearchOutcome::Paused => {}
        }
    }
    Err(Limit::Time.into())
}

/// With `below`, looks only for plans with fewer actions than that.
fn search(
    space: &mut dyn StateSpace,
    order: Order,
    below: Option<usize>,
    work: u64,
    budget: &Budget,
) -> Result<SearchOutcome, Stop> {
    let mut search = BestFirstSearch::new(UnitCostProblem::new(space), order, budget)?;
    if let Some(length) = below {
        search.look_below(length as u32);
    }
    search.run(work).map_err(|limit| search.problem.stop.take().unwrap_or(limit.into()))
}

/// Work on a state space, which may have to be done again on another form of the theory.
trait Job<T>: FnMut(&mut dyn StateSpace) -> Result<T, Stop> {}

impl<T, F: FnMut(&mut dyn StateSpace) -> Result<T, Stop>> Job<T> for F {}

impl PlanningTask<'_> {
    /// Runs a job on the fastest form of the theory that is true to it.
    fn in_fastest_space<T>(&mut self, job: impl Job<T>) -> Result<T, Stop> {
        self.in_space_for(usize::MAX, job)
    }

    /// The same, for a job that expands at most so many states.
    fn in_space_for<T>(&mut self, most_states: usize, mut job: impl Job<T>) -> Result<T, Stop> {
        loop {
            let done = match most_states {
                ..=MOST_STATES_WITHOUT_GROUNDING => {
                    ProgressionSpace::merging(self.reasoner, self.start, self.budget)
                        .and_then(|mut space| job(&mut space))
                }
                _ => self.merging_states(&mut job),
            };
            match done {
                Err(Stop::Refined) => {}
                Err(Stop::Undetermined(why)) => return self.by_history(why, job),
                done => return done,
            }
        }
    }

    /// `why` says what keeps states from being merged.
    fn by_history<T>(&mut self, why: Error, mut job: impl Job<T>) -> Result<T, Stop> {
        let why = why.followed_by(", so no states are merged, and the search may be slow or endless");
        self.remarks.push(why.into_warning(Code::Unmerged));
        job(&mut ProgressionSpace::by_history(self.reasoner, self.start, self.budget))
    }

    /// Grounding may fail only after all its effort, and a small theory is done sooner without it. So they take turns.
    fn merging_states<T>(&mut self, job: &mut impl Job<T>) -> Result<T, Stop> {
        let mut done = Err(Stop::StateLimit);
        for (effort, states) in TURNS {
            let room = self.budget.room();
            self.reasoner.limit_memory(room);
            let effort = effort.min((room / BYTES_PER_EFFORT) as u64);
            // If the theory is at fault, progressing it will show that, where it really matters.
            done = match self.reasoner.ground(self.start, effort)? {
                Ok(ground) => job(&mut GroundSpace::new(&ground, self.reasoner.terms(), self.budget)?),
                Err(_) => {
                    let mut space = ProgressionSpace::merging(self.reasoner, self.start, self.budget)?;
                    space.expansions_left = states;
                    job(&mut space)
                }
            };
            if !matches!(done, Err(Stop::StateLimit)) {
                break;
            }
        }
        done
    }

    /// Looks again without pruning, if that is quick, to see how far the goal's conjuncts ever get.
    fn why_unsolvable(&mut self, seen: usize, merges_states: bool) -> String {
        let budget = self.budget;
        let space = match merges_states {
            true => ProgressionSpace::merging(self.reasoner, self.start, budget).ok(),
            false => Some(ProgressionSpace::by_history(self.reasoner, self.start, budget)),
        };
        if let Some(mut space) = space {
            space.watches_goal = true;
            let outcome = search(&mut space, Order::Optimal, None, WORK_FOR_A_REASON, budget);
            if let Ok(SearchOutcome::Exhausted { states }) = outcome {
                let part = space.furthest.map(|failure| format!(": {}", failure.for_ever(true)));
                return format!("the goal {}{}", holds_in_none(states), part.unwrap_or_default());
            }
        }
        format!("the search saw {}, and from none of them can the goal be reached", counted(seen, "state"))
    }
}

/// The predicate of a sentence about a goal that no reachable state meets.
pub fn holds_in_none(states: usize) -> String {
    match states {
        1 => "does not hold in the only reachable state".into(),
        _ => format!("holds in none of the {states} reachable states"),
    }
}

//! The general planner: any theory as a search problem.
//!
//! A theory that can be grounded runs as bit operations, with heuristics and dead ends read off its actions.
//! Any other is progressed by the reasoner, state by state.

mod bits;
mod count;
mod graph;
mod ground_search;
mod ground_space;
mod landmark_cut;
mod mutex_groups;
mod open_actions;
mod progression;
mod projection;
mod relaxation;
mod relaxed_plan;
mod relevance;
mod state_space;
pub mod strips;
#[cfg(test)]
mod tests;

pub use self::count::{CountLayer, Counts, count};
pub use self::graph::{Cutoff, Graph, explore, explore_histories, explore_space};
pub use self::ground_search::GroundSearch;
use self::ground_space::GroundSpace;
pub use self::mutex_groups::candidates as candidate_groups;
use self::progression::ProgressionSpace;
pub use self::relevance::drop_constants;
use self::relevance::keep_relevant;
use self::state_space::{Found, uniform_cost_search};
pub use self::state_space::{StateSpace, SuccessorVisitor};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::kb::{GroundTheory, Reasoner, State};
use crate::logic::Term;
use crate::search::{Budget, Limit};
use crate::stop::Stop;
use crate::syntax::prolog::require_goal;
use crate::text::counted;

/// How short or cheap a plan has to be.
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

/// What a search is to look for.
#[derive(Clone, Copy)]
pub struct Request {
    pub aim: Aim,
    /// Unless this is set, every action costs 1.
    pub counts_costs: bool,
}

/// `ground` is the theory's ground form, if the caller has that already.
pub fn solve(
    mut task: PlanningTask,
    request: Request,
    ground: Option<GroundTheory>,
) -> Result<PlannerAnswer, Stop> {
    let budget = task.budget;
    let mut merges_states = true;
    require_goal(&task.reasoner.theory)?;
    let mut job = |form: Form| {
        merges_states = !matches!(&form, Form::Progressed(space) if !space.merges_states());
        form.search(request, None, u64::MAX, budget)
    };
    let found = match ground {
        Some(ground) => job(Form::Grounded(ground, task.reasoner))?,
        None => task.in_form_for(usize::MAX, job)?,
    };
    let (plan, states) = match found {
        Found::Plan { actions, is_best } => (Some((actions, is_best)), 0),
        Found::Nothing { states } => (None, states),
        Found::Unfinished => return Err(Limit::Time.into()),
    };
    if let Some(open) = task.reasoner.open_action() {
        return task.with_open_actions(plan, request, open);
    }
    Ok(match plan {
        Some((actions, is_shortest)) => PlannerAnswer::Plan { actions, is_shortest },
        None => PlannerAnswer::Unsolvable(task.why_unsolvable(states, merges_states)),
    })
}

/// By action.
pub fn costs(ground: &GroundTheory, counts_costs: bool, reasoner: &mut Reasoner) -> Result<Vec<u32>, Stop> {
    ground
        .actions
        .iter()
        .map(|action| if counts_costs { reasoner.cost(action.term) } else { Ok(1) })
        .collect()
}

/// A theory, ready to be searched or explored.
enum Form<'a> {
    Grounded(GroundTheory, &'a mut Reasoner),
    Progressed(Box<ProgressionSpace<'a>>),
}

impl Form<'_> {
    fn with_space<T>(
        self,
        budget: &Budget,
        job: impl FnOnce(&mut dyn StateSpace) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        match self {
            Self::Grounded(ground, reasoner) => {
                job(&mut GroundSpace::new(&ground, reasoner.terms(), budget)?)
            }
            Self::Progressed(mut space) => job(&mut *space),
        }
    }

    /// With `below`, looks only for plans that cost less than that. `work` bounds a search for the shortest.
    fn search(self, request: Request, below: Option<u32>, work: u64, budget: &Budget) -> Result<Found, Stop> {
        let (mut ground, reasoner) = match self {
            Self::Grounded(ground, reasoner) => (ground, reasoner),
            Self::Progressed(mut space) => {
                space.counts_costs = request.counts_costs;
                return match uniform_cost_search(&mut *space, below, work, budget)? {
                    // A plan may have been passed over since its cost does not fit in a word.
                    Found::Nothing { .. } if request.counts_costs => {
                        Self::Progressed(space).search(Request::ANY, below, work, budget).map(Found::unproven)
                    }
                    found => Ok(found),
                };
            }
        };
        drop_constants(&mut ground, budget)?;
        keep_relevant(&mut ground, budget)?;
        let costs = costs(&ground, request.counts_costs, reasoner)?;
        let search = GroundSearch::new(&ground, costs, reasoner.terms(), budget)?;
        let found = match request.aim {
            Aim::Shortest => search.cheapest(below, work)?,
            Aim::Short => search.cheapest(below, WORK_FOR_A_PROOF)?,
            Aim::Any => Found::Unfinished,
        };
        Ok(match found {
            Found::Unfinished if request.aim != Aim::Shortest => search.any()?,
            // A plan may have been passed over since its cost does not fit in a word.
            Found::Nothing { .. } if request.counts_costs => search.any()?,
            found => found,
        })
    }
}

impl Request {
    const SHORTEST: Self = Self { aim: Aim::Shortest, counts_costs: false };
    const ANY: Self = Self { aim: Aim::Any, counts_costs: false };
}

/// Work on a theory, which may have to be done again on another form of it.
trait Job<T>: FnMut(Form) -> Result<T, Stop> {}

impl<T, F: FnMut(Form) -> Result<T, Stop>> Job<T> for F {}

impl PlanningTask<'_> {
    /// The ground form of a theory whose grounding is sure to end. None for any other.
    pub fn ground_if_finite(&mut self) -> Result<Option<GroundTheory>, Stop> {
        let theory = &self.reasoner.theory;
        if !theory.is_finite || !theory.has_goal() {
            return Ok(None);
        }
        self.reasoner.limit_memory(self.budget.room());
        Ok(self.reasoner.ground(self.start, u64::MAX)?.ok())
    }

    /// Runs a job that expands at most so many states, on the fastest state space that is true to the theory.
    fn in_space_for<T>(
        &mut self,
        most_states: usize,
        mut job: impl FnMut(&mut dyn StateSpace) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let budget = self.budget;
        self.in_form_for(most_states, |form: Form| form.with_space(budget, &mut job))
    }

    fn in_form_for<T>(&mut self, most_states: usize, mut job: impl Job<T>) -> Result<T, Stop> {
        loop {
            let done = match most_states {
                ..=MOST_STATES_WITHOUT_GROUNDING => {
                    ProgressionSpace::merging(self.reasoner, self.start, self.budget)
                        .and_then(|space| job(Form::Progressed(Box::new(space))))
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
        job(Form::Progressed(Box::new(ProgressionSpace::by_history(self.reasoner, self.start, self.budget))))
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
                Ok(ground) => job(Form::Grounded(ground, self.reasoner)),
                Err(_) => {
                    let mut space = ProgressionSpace::merging(self.reasoner, self.start, self.budget)?;
                    space.expansions_left = states;
                    job(Form::Progressed(Box::new(space)))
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
            let outcome = uniform_cost_search(&mut space, None, WORK_FOR_A_REASON, budget);
            if let Ok(Found::Nothing { states }) = outcome {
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

//! What the planner needs of a theory, however that is evaluated.

use crate::logic::Term;
use crate::search::{BestFirstSearch, Budget, Expansion, Limit, Order, Problem, SearchOutcome, Successors};
use crate::stop::Stop;

/// A function that is called with each possible action and the key of the state after it.
pub type SuccessorVisitor<'v> = &'v mut dyn FnMut(Term, &[u32]) -> Result<(), Limit>;

/// The states of a theory and the actions between them. A state is a key of words. For a search, all keys must have
/// one length; for an exploration they need not.
pub trait StateSpace {
    fn start(&self) -> Vec<u32>;

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop>;

    /// The fluents that hold.
    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop>;

    /// Visits each possible action with the state after it.
    fn successors(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop>;

    /// As [`Self::successors`], but where one of them is a goal, the others may be left out.
    fn successors_towards_goal(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
        self.successors(state, visit)
    }

    /// What an action adds to the cost of a plan.
    fn cost(&mut self, _action: Term) -> Result<u32, Stop> {
        Ok(1)
    }

    /// Whether situations with the same fluents are one state.
    fn merges_states(&self) -> bool {
        true
    }
}

/// How a search for a plan has ended.
pub enum Found {
    /// `is_best` if it is proven that none is cheaper.
    Plan { actions: Vec<Term>, is_best: bool },
    /// There is none, and so many states were seen.
    Nothing { states: usize },
    /// The work that was allowed is done.
    Unfinished,
}

impl Found {
    pub fn unproven(self) -> Self {
        if let Self::Plan { actions, .. } = self { Self::Plan { actions, is_best: false } } else { self }
    }
}

/// Looks for a cheapest plan without a heuristic. With `below`, it must cost less than that.
pub fn uniform_cost_search(
    space: &mut dyn StateSpace,
    below: Option<u32>,
    work: u64,
    budget: &Budget,
) -> Result<Found, Stop> {
    let problem = BlindProblem { space, actions: Vec::new(), keys: Vec::new(), stop: None };
    let mut search = BestFirstSearch::new(problem, Order::Optimal, budget)?;
    below.iter().for_each(|&cost| search.look_below(cost));
    Ok(match search.run(work).map_err(|limit| search.problem.stop.take().unwrap_or(limit.into()))? {
        SearchOutcome::Found(path) => {
            Found::Plan { actions: search.problem.actions_along(&path)?, is_best: true }
        }
        SearchOutcome::Exhausted { states } => Found::Nothing { states },
        SearchOutcome::Paused => Found::Unfinished,
    })
}

/// A state space as a search problem.
struct BlindProblem<'w> {
    space: &'w mut dyn StateSpace,
    /// Those of the latest expansion, and the states after them, end to end.
    actions: Vec<Term>,
    keys: Vec<u32>,
    /// What stopped the search, where that is more than a limit.
    stop: Option<Stop>,
}

impl BlindProblem<'_> {
    fn list_successors(&mut self, state: &[u32]) -> Result<(), Stop> {
        self.actions.clear();
        self.keys.clear();
        self.space.successors_towards_goal(state, &mut |action, after| {
            self.actions.push(action);
            self.keys.extend_from_slice(after);
            Ok(())
        })
    }

    fn try_to_expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Stop> {
        if self.space.is_goal(state)? {
            return Ok(Expansion::Goal);
        }
        self.list_successors(state)?;
        for (&action, key) in self.actions.iter().zip(self.keys.chunks(state.len())) {
            successors.add(key, self.space.cost(action)?)?;
        }
        Ok(Expansion::Expanded)
    }

    /// The cheapest action from each state to the next.
    fn actions_along(&mut self, path: &[Vec<u32>]) -> Result<Vec<Term>, Stop> {
        let mut plan = Vec::new();
        for pair in path.windows(2) {
            self.list_successors(&pair[0])?;
            let mut choices = Vec::new();
            for (&action, _) in
                self.actions.iter().zip(self.keys.chunks(pair[1].len())).filter(|it| it.1 == pair[1])
            {
                choices.push((self.space.cost(action)?, action));
            }
            plan.extend(choices.into_iter().min_by_key(|choice| choice.0).map(|choice| choice.1));
        }
        Ok(plan)
    }
}

impl Problem for BlindProblem<'_> {
    fn start(&mut self) -> Vec<u32> {
        self.space.start()
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        self.try_to_expand(state, successors).map_err(|stop| {
            self.stop = Some(stop);
            Limit::Cancelled
        })
    }

    fn estimate(&mut self, _successor: usize) -> Result<Option<u32>, Limit> {
        Ok(Some(0))
    }
}

//! Searches a grounded theory for a cheapest plan or for any, with the heuristic that suits it.

use std::cell::OnceCell;

use super::ground_space::GroundSpace;
use super::landmark_cut::LandmarkCut;
use super::projection::ProjectionHeuristic;
use super::relaxation::{Heuristic, RelaxedTask};
use super::relaxed_plan::RelaxedPlan;
use super::state_space::{Found, StateSpace};
use crate::kb::GroundTheory;
use crate::logic::{Term, Terms};
use crate::search::{BestFirstSearch, Budget, Expansion, Limit, Order, Problem, SearchOutcome, Successors};

/// A search with the projections alone has this much work first. That is enough for a small theory.
const WORK_FOR_A_TRIAL: u64 = 5_000_000;
/// Landmark cuts then have so many times as much, since they gain as a search goes on.
const LENGTH_OF_SECOND_TRIAL: u64 = 3;

/// A grounded theory with its heuristics.
pub struct GroundSearch<'a> {
    ground: &'a GroundTheory,
    space: GroundSpace<'a>,
    /// By action.
    costs: Vec<u32>,
    projections: ProjectionHeuristic,
    relaxed: OnceCell<RelaxedTask<'a>>,
    budget: &'a Budget<'a>,
}

impl<'a> GroundSearch<'a> {
    pub fn new(
        ground: &'a GroundTheory,
        costs: Vec<u32>,
        terms: &Terms,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let space = GroundSpace::new(ground, terms, budget)?;
        let projections = ProjectionHeuristic::new(ground, &costs, terms, budget)?;
        Ok(Self { ground, space, costs, projections, relaxed: OnceCell::new(), budget })
    }

    /// A* for about this much work. With `below`, it looks only for plans that cost less than that.
    ///
    /// Landmark cuts expand far fewer states than the projections do, but each takes far longer. So both have a trial,
    /// and the one that has proven the higher bound goes on.
    pub fn cheapest(&self, below: Option<u32>, work: u64) -> Result<Found, Limit> {
        let trial = WORK_FOR_A_TRIAL.min(work);
        let mut search = self.search(Order::Optimal, None, below)?;
        let outcome = search.run(trial)?;
        if outcome != SearchOutcome::Paused {
            return Ok(self.found(outcome, true));
        }
        let bound_by_projections = search.lower_bound();
        drop(search);
        let mut landmarks = LandmarkCut::new(self.relaxed()?, &self.costs, self.budget);
        let mut search = self.search(Order::Optimal, Some(&mut landmarks), below)?;
        let mut outcome = search.run(trial * LENGTH_OF_SECOND_TRIAL)?;
        if outcome == SearchOutcome::Paused {
            if search.lower_bound() < bound_by_projections {
                search = self.search(Order::Optimal, None, below)?;
            }
            outcome = search.run(work)?;
        }
        Ok(self.found(outcome, true))
    }

    /// Any plan, by a greedy search.
    pub fn any(&self) -> Result<Found, Limit> {
        let mut relaxed_plan = RelaxedPlan::new(self.relaxed()?, self.budget);
        let outcome = self.search(Order::Greedy, Some(&mut relaxed_plan), None)?.run(u64::MAX)?;
        Ok(self.found(outcome, false))
    }

    /// A plan to each of the first so many states in which the goal comes to hold. There are fewer only if that is all.
    /// They are the nearest ones if little work finds those.
    pub fn plans(&self, count: usize) -> Result<Vec<Vec<Term>>, Limit> {
        if let Some(plans) =
            self.several(self.search(Order::Optimal, None, None)?, count, 4 * WORK_FOR_A_TRIAL)?
        {
            return Ok(plans);
        }
        let mut relaxed_plan = RelaxedPlan::new(self.relaxed()?, self.budget);
        let search = self.search(Order::Greedy, Some(&mut relaxed_plan), None)?;
        self.several(search, count, u64::MAX)?.ok_or(Limit::Time)
    }

    /// None if one of the plans takes more than this much work.
    fn several(&self, mut search: Search, count: usize, work: u64) -> Result<Option<Vec<Vec<Term>>>, Limit> {
        let mut plans = Vec::new();
        while plans.len() < count {
            match search.run(work)? {
                SearchOutcome::Found(path) => plans.push(self.actions_along(&path)),
                SearchOutcome::Exhausted { .. } => break,
                SearchOutcome::Paused => return Ok(None),
            }
        }
        Ok(Some(plans))
    }

    fn relaxed(&self) -> Result<&RelaxedTask<'a>, Limit> {
        match self.relaxed.get() {
            Some(relaxed) => Ok(relaxed),
            None => RelaxedTask::new(self.ground, self.budget).map(|task| self.relaxed.get_or_init(|| task)),
        }
    }

    fn search<'s>(
        &'s self,
        order: Order,
        heuristic: Option<&'s mut dyn Heuristic>,
        below: Option<u32>,
    ) -> Result<Search<'s>, Limit> {
        let Self { space, costs, projections, budget, .. } = self;
        let costs = (order == Order::Optimal).then_some(&costs[..]);
        let problem = GroundProblem {
            space,
            costs,
            projections,
            heuristic,
            actions: Vec::new(),
            keys: Vec::new(),
            budget,
        };
        let mut search = BestFirstSearch::new(problem, order, budget)?;
        below.iter().for_each(|&cost| search.look_below(cost));
        Ok(search)
    }

    fn found(&self, outcome: SearchOutcome, is_best: bool) -> Found {
        match outcome {
            SearchOutcome::Found(path) => Found::Plan { actions: self.actions_along(&path), is_best },
            SearchOutcome::Exhausted { states } => Found::Nothing { states },
            SearchOutcome::Paused => Found::Unfinished,
        }
    }

    /// The cheapest action from each state to the next.
    fn actions_along(&self, path: &[Vec<u32>]) -> Vec<Term> {
        let (mut actions, mut keys) = (Vec::new(), Vec::new());
        let step = |pair: &[Vec<u32>]| {
            self.space.list_successors(&pair[0], &mut actions, &mut keys);
            let successors = actions.iter().zip(keys.chunks(pair[1].len()));
            let (&action, _) = successors.filter(|it| it.1 == pair[1]).min_by_key(|it| self.costs[*it.0])?;
            Some(self.ground.actions[action].term)
        };
        path.windows(2).filter_map(step).collect()
    }
}

#[cfg(test)]
impl GroundSearch<'_> {
    /// A* with the projections, and with landmark cuts too.
    pub fn by_each_heuristic(&self) -> [Found; 2] {
        let mut landmarks = LandmarkCut::new(self.relaxed().unwrap(), &self.costs, self.budget);
        [None, Some(&mut landmarks as &mut dyn Heuristic)].map(|heuristic| {
            self.found(self.search(Order::Optimal, heuristic, None).unwrap().run(u64::MAX).unwrap(), true)
        })
    }
}

type Search<'s> = BestFirstSearch<'s, GroundProblem<'s>>;

struct GroundProblem<'s> {
    space: &'s GroundSpace<'s>,
    /// None in a greedy search, which counts actions, and uses the projections only to find dead ends.
    costs: Option<&'s [u32]>,
    projections: &'s ProjectionHeuristic,
    heuristic: Option<&'s mut dyn Heuristic>,
    /// Those of the latest expansion, and the states after them, end to end.
    actions: Vec<usize>,
    keys: Vec<u32>,
    budget: &'s Budget<'s>,
}

impl Problem for GroundProblem<'_> {
    fn start(&mut self) -> Vec<u32> {
        self.space.start()
    }

    fn reassess(&mut self, state: &[u32]) -> Result<Option<u32>, Limit> {
        self.heuristic.as_mut().map_or(Ok(Some(0)), |heuristic| heuristic.assess(state))
    }

    fn expand(&mut self, state: &[u32], successors: &mut Successors) -> Result<Expansion, Limit> {
        if self.space.meets_goal(state) {
            return Ok(Expansion::Goal);
        }
        self.budget.spend(self.space.list_successors(state, &mut self.actions, &mut self.keys))?;
        for (&action, key) in self.actions.iter().zip(self.keys.chunks(state.len())) {
            successors.add(key, self.costs.map_or(1, |costs| costs[action]))?;
        }
        Ok(Expansion::Expanded)
    }

    fn estimate(&mut self, successor: usize) -> Result<Option<u32>, Limit> {
        let length = self.keys.len() / self.actions.len();
        let key = &self.keys[successor * length..][..length];
        let by_projections = self.projections.estimate(key);
        let (Some(least), Some(heuristic)) = (by_projections, &mut self.heuristic) else {
            return Ok(by_projections);
        };
        let estimate = heuristic.after(self.actions[successor], key)?;
        Ok(estimate.map(|estimate| if self.costs.is_some() { estimate.max(least) } else { estimate }))
    }
}

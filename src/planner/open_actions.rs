//! Claims about a theory whose Poss leaves an argument of an action open, as `poss(put(_), _)` does.
//!
//! Such an action has endless instances, and the first search tries only those on the theory's objects.
//! Any other value behaves as a fresh constant does, as long as the theory only compares it for equality, which the
//! prover makes sure of. So a second search, with enough fresh constants, covers every plan.

use super::{Aim, Form, Found, PlannerAnswer, PlanningTask, Request, graph, holds_in_none};
use crate::diagnostic::{Code, Error};
use crate::hash::Set;
use crate::logic::Term;
use crate::search::Limit;
use crate::stop::Stop;

/// For the second search, unless the shortest plan was asked for.
const WORK_FOR_A_CLAIM: u64 = 100_000_000;
/// To show that there is no plan, the second search gets this many actions' worth of fresh constants.
const FRESH_ACTIONS: [usize; 2] = [2, 4];
const SAMPLE_NAMES: usize = 2;
const MOST_STATES: usize = 100_000;

impl PlanningTask<'_> {
    /// `found` is the first search's plan, and whether no plan on the objects is shorter. `open` names the action.
    pub(super) fn with_open_actions(
        &mut self,
        found: Option<(Vec<Term>, bool)>,
        Request { aim, counts_costs }: Request,
        open: Error,
    ) -> Result<PlannerAnswer, Stop> {
        let remarks = self.remarks.len();
        let answer = match found {
            Some((actions, false)) => return Ok(PlannerAnswer::Plan { actions, is_shortest: false }),
            // A cheaper plan may have any number of actions, so no number of fresh constants covers it.
            Some((actions, true)) if counts_costs => PlannerAnswer::Plan { actions, is_shortest: false },
            Some((actions, true)) => self.shortest_of_all(actions, aim)?,
            None => self.any_plan_at_all(aim, &open)?,
        };
        self.remarks.truncate(remarks);
        self.reasoner.use_fresh_constants(0);
        let PlannerAnswer::Plan { actions, is_shortest } = answer else { return Ok(answer) };
        let is_shortest = is_shortest && !counts_costs;
        if !is_shortest {
            let remark = open.followed_by(", and a shorter plan is not ruled out");
            self.remarks.push(remark.into_warning(Code::OpenAction));
        }
        let actions =
            actions.into_iter().map(|action| self.reasoner.without_fresh_constants(action)).collect();
        Ok(PlannerAnswer::Plan { actions, is_shortest })
    }

    /// A shorter plan has fewer actions than this one, and so only so many values that are no objects.
    fn shortest_of_all(&mut self, actions: Vec<Term>, aim: Aim) -> Result<PlannerAnswer, Stop> {
        let (Some(arguments), 2..) = (self.reasoner.open_arguments(), actions.len()) else {
            return Ok(PlannerAnswer::Plan { is_shortest: actions.len() <= 1, actions });
        };
        self.reasoner.use_fresh_constants((actions.len() - 1) * arguments);
        let work = if aim == Aim::Shortest { u64::MAX } else { WORK_FOR_A_CLAIM };
        Ok(match self.search_again(Some(actions.len()), work)? {
            Some(shorter) => {
                let is_shortest = self.reasoner.open_arguments() == Some(arguments);
                PlannerAnswer::Plan { actions: shorter.unwrap_or(actions), is_shortest }
            }
            None => PlannerAnswer::Plan { actions, is_shortest: false },
        })
    }

    /// If every reachable state leaves an action's worth of the fresh constants unused, more would add nothing.
    fn any_plan_at_all(&mut self, aim: Aim, open: &Error) -> Result<PlannerAnswer, Stop> {
        for actions in FRESH_ACTIONS {
            let Some(arguments) = self.reasoner.open_arguments() else { break };
            let fresh = self.reasoner.use_fresh_constants(actions * arguments);
            let budget = self.budget;
            let explored = self.in_space_for(usize::MAX, |space| {
                graph::graph_of(space, true, MOST_STATES, false, budget).whole()
            });
            let Some(graph) = self.unless_cancelled(explored)? else { break };
            if let Some(goal) = graph.nearest_goal() {
                return self.shortest_of_all(graph.actions_to(goal), aim);
            }
            if !graph.is_complete() || !graph.merges_states || !self.reasoner.states_are_sets() {
                break;
            }
            let most_used = graph.nodes.iter().map(|node| self.count_among(&fresh, &node.atoms)).max();
            let needed = self.reasoner.open_arguments();
            if needed.is_some_and(|needed| most_used <= fresh.len().checked_sub(needed)) {
                let states = holds_in_none(graph.nodes.len());
                return Ok(PlannerAnswer::Unsolvable(format!("the goal {states}, up to renaming")));
            }
        }
        // A theory that looks inside the values of an open argument takes no fresh constants, so it gets samples.
        self.reasoner.use_sample_values(SAMPLE_NAMES);
        if let Some(actions) = self.search_again(None, WORK_FOR_A_CLAIM)?.flatten() {
            return Ok(PlannerAnswer::Plan { is_shortest: actions.len() <= 1, actions });
        }
        let reason = format!("no plan uses only the theory's own objects, but another may exist: {open}");
        Ok(PlannerAnswer::Unknown(reason))
    }

    /// None if the search is not finished, and else a shortest plan with fewer actions than `below`, if there is one.
    fn search_again(&mut self, below: Option<usize>, work: u64) -> Result<Option<Option<Vec<Term>>>, Stop> {
        let budget = self.budget;
        let below = below.map(|length| length as u32);
        let job = |form: Form| match form.search(Request::SHORTEST, below, work, budget)? {
            Found::Plan { actions, .. } => Ok(Some(Some(actions))),
            Found::Nothing { .. } => Ok(Some(None)),
            Found::Unfinished => Ok(None),
        };
        let searched = self.in_form_for(usize::MAX, job);
        Ok(self.unless_cancelled(searched)?.flatten())
    }

    fn count_among(&self, constants: &[Term], atoms: &[Term]) -> usize {
        let terms = self.reasoner.terms();
        let mut used = Set::default();
        for &atom in atoms {
            terms.walk(atom, |part| {
                if constants.contains(&part) {
                    used.insert(part);
                }
                terms.has_opaque(part)
            });
        }
        used.len()
    }

    /// A second search that fails only leaves the claim unmade.
    fn unless_cancelled<T>(&self, result: Result<T, Stop>) -> Result<Option<T>, Stop> {
        match result {
            Err(Stop::Limit(_)) if self.budget.alarm()() == Some(Limit::Cancelled) => {
                Err(Limit::Cancelled.into())
            }
            result => Ok(result.ok()),
        }
    }
}

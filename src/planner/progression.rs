//! A theory that the reasoner progresses. A state's key is one term: its snapshot, or its whole history.

use super::state_space::{StateSpace, SuccessorVisitor};
use crate::kb::{FalseCondition, Reasoner, State};
use crate::logic::{Functor, Term};
use crate::search::{Budget, Lease, Limit};
use crate::stop::Stop;

/// The state space of any theory, in which the reasoner progresses a state through each action.
pub struct ProgressionSpace<'a> {
    reasoner: &'a mut Reasoner,
    start: State,
    /// The first state's snapshot, if states with the same fluents count as one.
    first_snapshot: Option<Term>,
    /// The latest state that was asked for by its key.
    current: State,
    /// If set, `furthest` keeps the failure of the goal that has the most true conjuncts before it.
    pub watches_goal: bool,
    pub furthest: Option<FalseCondition>,
    /// Unless this is set, every action costs 1.
    pub counts_costs: bool,
    /// After so many more expansions, the space fails with [`Stop::StateLimit`].
    pub expansions_left: u64,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
    /// Successors that have been worked out and not yet visited.
    pending: Vec<(Term, Term)>,
    /// The size of the terms when memory was last leased for them.
    term_bytes: usize,
    /// The reasoner's effort when work was last counted for it.
    effort: u64,
}

/// What one action costs to prove possible and to progress.
const WORK_PER_ACTION: usize = 1000;
const LARGEST_ACTION: u32 = 10_000;
/// Actions are listed in ever larger batches, so that a goal among the first of very many is found soon.
const FIRST_BATCH: usize = 1024;

impl<'a> ProgressionSpace<'a> {
    pub fn by_history(reasoner: &'a mut Reasoner, start: &State, budget: &'a Budget) -> Self {
        reasoner.forget_views();
        Self::new(reasoner, start.clone(), budget)
    }

    pub fn merging(reasoner: &'a mut Reasoner, start: &State, budget: &'a Budget) -> Result<Self, Stop> {
        let start = reasoner.ready_for_merging(start)?;
        let snapshot = reasoner.snapshot(&start);
        Ok(Self { first_snapshot: Some(snapshot), ..Self::new(reasoner, start, budget) })
    }

    fn new(reasoner: &'a mut Reasoner, start: State, budget: &'a Budget) -> Self {
        Self {
            current: start.clone(),
            start,
            first_snapshot: None,
            watches_goal: false,
            furthest: None,
            counts_costs: false,
            expansions_left: u64::MAX,
            budget,
            lease: budget.lease(),
            pending: Vec::new(),
            term_bytes: 0,
            effort: reasoner.effort(),
            reasoner,
        }
    }

    fn go_to(&mut self, key: &[u32]) -> Result<(), Stop> {
        let term = Term::from_bits(key[0]);
        if term == self.current.situation() {
            return Ok(());
        }
        if self.merges_states() {
            self.current = self.reasoner.restore(term);
            return Ok(());
        }
        self.current = self.start.clone();
        for action in self.reasoner.history(term).0 {
            self.budget.spend(WORK_PER_ACTION)?;
            self.reasoner.progress(&mut self.current, action)?;
        }
        Ok(())
    }

    fn key_after(&mut self, action: Term) -> Result<Term, Stop> {
        if self.reasoner.terms().size(action) > LARGEST_ACTION {
            let message =
                "an action has grown past the limit of 10,000 symbols; does it contain its situation?";
            let theory = &self.reasoner.theory;
            return Err(theory.error(theory.rules.clauses(Functor::POSS)[0].span, message).into());
        }
        if !self.merges_states() {
            return Ok(self.reasoner.situation_after(action, &self.current));
        }
        let after = self.state_after(action)?;
        Ok(self.reasoner.snapshot(&after))
    }

    fn state_after(&mut self, action: Term) -> Result<State, Stop> {
        let mut after = self.current.clone();
        self.reasoner.progress(&mut after, action)?;
        Ok(after)
    }

    /// What was worked out from merged states counts only if those have turned out to lack nothing.
    fn if_current<T>(&self, outcome: Result<T, Stop>) -> Result<T, Stop> {
        if self.merges_states() && !matches!(outcome, Err(Stop::Limit(_))) {
            self.reasoner.require_current_states()?;
        }
        outcome
    }

    /// Calls `each` with every possible action and the number listed so far, until that returns false.
    fn each_action(
        &mut self,
        state: &[u32],
        mut each: impl FnMut(&mut Self, Term, usize) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        self.expansions_left = self.expansions_left.checked_sub(1).ok_or(Stop::StateLimit)?;
        self.go_to(state)?;
        let mut done = 0;
        let mut batch = FIRST_BATCH;
        loop {
            self.account()?;
            let actions = self.reasoner.first_possible_actions(&self.current, batch)?;
            for &action in &actions[done..] {
                self.account()?;
                if !each(self, action, actions.len())? {
                    return Ok(());
                }
            }
            if actions.len() < batch {
                return Ok(());
            }
            done = batch;
            batch *= 8;
        }
    }

    /// Charges the budget for one step, and for the reasoner's work and terms since the last.
    fn account(&mut self) -> Result<(), Limit> {
        let effort = self.reasoner.effort();
        let new_effort = effort - std::mem::replace(&mut self.effort, effort);
        self.budget.spend(WORK_PER_ACTION + new_effort as usize)?;
        let bytes = self.reasoner.terms().bytes();
        self.lease.grow(bytes - std::mem::replace(&mut self.term_bytes, bytes))?;
        self.reasoner.limit_memory(self.budget.room());
        Ok(())
    }
}

impl StateSpace for ProgressionSpace<'_> {
    fn start(&self) -> Vec<u32> {
        vec![self.first_snapshot.unwrap_or(self.start.situation()).to_bits()]
    }

    fn merges_states(&self) -> bool {
        self.first_snapshot.is_some()
    }

    fn cost(&mut self, action: Term) -> Result<u32, Stop> {
        if self.counts_costs { self.reasoner.cost(action) } else { Ok(1) }
    }

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Stop> {
        self.go_to(state)?;
        if self.watches_goal {
            let failure = self.reasoner.why_not_goal(&self.current)?;
            self.furthest = self.furthest.take().into_iter().chain(failure).reduce(FalseCondition::furthest);
        }
        let is_goal = self.reasoner.is_goal(&self.current);
        self.if_current(is_goal)
    }

    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Stop> {
        self.go_to(state)?;
        match self.reasoner.atoms(&self.current) {
            // A fluent may answer all that Poss and the goal ask of it, and still have no list.
            Err(Stop::Input(_) | Stop::TooCostly(_)) => Ok(Vec::new()),
            atoms => Ok(atoms?),
        }
    }

    fn successors(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
        let outcome = self.each_action(state, |space, action, _| {
            visit(action, &[space.key_after(action)?.to_bits()])?;
            Ok(true)
        });
        self.if_current(outcome)
    }

    fn successors_towards_goal(&mut self, state: &[u32], visit: SuccessorVisitor) -> Result<(), Stop> {
        self.pending.clear();
        let outcome = self.each_action(state, |space, action, actions| {
            let successor = (action, space.key_after(action)?);
            let mut is_goal = false;
            if actions >= FIRST_BATCH && !space.counts_costs {
                let after = space.state_after(action)?;
                is_goal = space.reasoner.is_goal(&after)?;
            }
            if is_goal {
                space.pending.clear();
            }
            space.lease.reserve(&mut space.pending, 1)?;
            space.pending.push(successor);
            Ok(!is_goal)
        });
        self.if_current(outcome)?;
        Ok(self.pending.iter().try_for_each(|&(action, key)| visit(action, &[key.to_bits()]))?)
    }
}

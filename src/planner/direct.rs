//! A theory that the reasoner progresses. A state's key is one term: its snapshot, or its whole history.

use super::world::{Snag, Visit, World};
use crate::kb::{Failure, Fault, Reasoner, State};
use crate::logic::{Functor, Term};
use crate::search::{Budget, Lease};

pub struct Direct<'a> {
    reasoner: &'a mut Reasoner,
    start: &'a State,
    /// The first state's snapshot, if states with the same fluents count as one.
    first_snapshot: Option<Term>,
    /// The latest state that was asked for by its key.
    current: State,
    /// If set, `furthest` keeps the failure of the goal that has the most true conjuncts before it.
    pub watches_goal: bool,
    pub furthest: Option<Failure>,
    expansions_left: u64,
    budget: &'a Budget<'a>,
    lease: Lease<'a>,
    /// The size of the terms when memory was last leased for them.
    term_bytes: usize,
    /// The reasoner's effort when work was last counted for it.
    effort: u64,
}

/// What one action costs to prove possible and to progress.
const WORK_PER_ACTION: usize = 1000;
const LARGEST_ACTION: u32 = 10_000;
/// The reasoner's tables.
const BASE_BYTES: usize = 1 << 20;

impl<'a> Direct<'a> {
    pub fn by_history(reasoner: &'a mut Reasoner, start: &'a State, budget: &'a Budget) -> Self {
        let (term_bytes, lease) = (reasoner.terms().bytes().saturating_sub(BASE_BYTES), budget.lease());
        let (current, effort) = (start.clone(), reasoner.effort());
        Self {
            reasoner,
            start,
            first_snapshot: None,
            current,
            watches_goal: false,
            furthest: None,
            expansions_left: u64::MAX,
            budget,
            lease,
            term_bytes,
            effort,
        }
    }

    pub fn merging(reasoner: &'a mut Reasoner, start: &'a State, budget: &'a Budget) -> Result<Self, Snag> {
        let first_snapshot = Some(reasoner.snapshot(start).ok_or(Snag::Unlistable)?);
        Ok(Self { first_snapshot, ..Self::by_history(reasoner, start, budget) })
    }

    pub fn for_at_most(self, states: u64) -> Self {
        Self { expansions_left: states, ..self }
    }

    fn go_to(&mut self, key: &[u32]) -> Result<(), Snag> {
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
}

impl World for Direct<'_> {
    fn start(&self) -> Vec<u32> {
        vec![self.first_snapshot.unwrap_or(self.start.situation()).to_bits()]
    }

    fn merges_states(&self) -> bool {
        self.first_snapshot.is_some()
    }

    fn is_goal(&mut self, state: &[u32]) -> Result<bool, Snag> {
        self.go_to(state)?;
        if self.watches_goal {
            let failure = self.reasoner.why_not_goal(&self.current)?;
            self.furthest = self.furthest.take().into_iter().chain(failure).reduce(Failure::furthest);
        }
        Ok(self.reasoner.is_goal(&self.current)?)
    }

    fn atoms(&mut self, state: &[u32]) -> Result<Vec<Term>, Snag> {
        self.go_to(state)?;
        match self.reasoner.atoms(&self.current) {
            // A fluent may answer all that Poss and the goal ask of it, and still have no list.
            Err(Fault::Input(_)) => Ok(Vec::new()),
            atoms => Ok(atoms?),
        }
    }

    fn successors(&mut self, state: &[u32], visit: Visit) -> Result<(), Snag> {
        self.expansions_left = self.expansions_left.checked_sub(1).ok_or(Snag::OutOfTurn)?;
        self.go_to(state)?;
        self.budget.spend(WORK_PER_ACTION)?;
        for action in self.reasoner.possible_actions(&self.current)? {
            self.budget.spend(WORK_PER_ACTION)?;
            if self.reasoner.terms().size(action) > LARGEST_ACTION {
                let message =
                    "an action has grown past the limit of 10,000 symbols; does it contain its situation?";
                let (theory, poss) = (&self.reasoner.theory, Functor::POSS);
                return Err(Fault::from(theory.error(theory.rules.clauses(poss)[0].span, message)).into());
            }
            let key = if self.merges_states() {
                let mut after = self.current.clone();
                self.reasoner.progress(&mut after, action)?;
                self.reasoner.snapshot(&after).ok_or(Snag::Unlistable)?
            } else {
                self.reasoner.situation_after(action, &self.current)
            };
            visit(action, &[key.to_bits()])?;
        }
        let effort = self.reasoner.effort();
        self.budget.spend((effort - std::mem::replace(&mut self.effort, effort)) as usize)?;
        let bytes = self.reasoner.terms().bytes();
        Ok(self.lease.grow(bytes - std::mem::replace(&mut self.term_bytes, bytes))?)
    }
}

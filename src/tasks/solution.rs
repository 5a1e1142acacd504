//! What solving gives back.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

#[cfg(feature = "games")]
use super::game_analysis::GameAnalysis;
use crate::diagnostic::{Diagnostic, Error};
use crate::logic::{Dialect, Term, Terms};
use crate::search::Statistics;
use crate::sokoban::{self, Level, Metric, Step};
use crate::syntax::pddl;

/// What came of solving a puzzle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The answer, or why there is none.
    pub outcome: Outcome,
    /// How many states the search expanded.
    pub expanded: u64,
    /// Wall time, with set-up and replay.
    pub elapsed: Duration,
    /// What is suspect in the puzzle, though not wrong.
    pub warnings: Vec<Diagnostic>,
    /// Where a limit ended a search for the fewest moves or pushes: the best plan known.
    pub best: Option<Plan>,
    /// Where a limit ended such a search: it is proven that no plan has fewer moves, or pushes, than this.
    pub lower_bound: Option<usize>,
    pub(crate) search: Statistics,
    pub(crate) level: Option<Level>,
    #[cfg(feature = "games")]
    pub(crate) game: Option<GameAnalysis>,
    /// Why more time would not have brought an answer.
    pub(crate) obstacle: Option<String>,
    /// Whether the plan is one that the file had saved, so that there was no search.
    pub(crate) was_saved: bool,
}

impl Solution {
    /// A solution with no search behind it.
    pub(super) fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            expanded: 0,
            elapsed: Duration::ZERO,
            warnings: Vec::new(),
            best: None,
            lower_bound: None,
            search: Statistics::default(),
            level: None,
            #[cfg(feature = "games")]
            game: None,
            obstacle: None,
            was_saved: false,
        }
    }

    /// The plan, if the puzzle is solved.
    pub(crate) fn plan(&self) -> Option<&Plan> {
        if let Outcome::Solved(plan) = &self.outcome { Some(plan) } else { None }
    }
}

/// The answer to a puzzle, or why there is none.
#[derive(Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A plan that the axioms have confirmed.
    Solved(Plan),
    /// It is proven that there is no plan, for this reason.
    Unsolvable(String),
    /// The time limit came first; or the puzzle is a game or a theory of a kind that no time would settle.
    Timeout,
    /// The memory limit came first.
    OutOfMemory,
    /// The search was cancelled, as by Ctrl-C, when it had a plan or a bound to show.
    Interrupted,
    /// The puzzle is malformed, or of a kind that cannot be solved.
    Invalid(Error),
    /// A fault in this library, with its reason: the axioms rejected the plan that was found, or the search panicked.
    Fault(String),
}

/// A sequence of actions that reaches the goal.
pub struct Plan {
    /// None unless every action is a move or a push on a grid.
    pub(crate) steps: Option<Vec<Step>>,
    /// Under other rules than the built-in ones, and if asked for: the board after each action that moves a crate.
    pub(crate) boards: Option<BTreeMap<usize, Level>>,
    pub(super) optimal: Option<Metric>,
    pub(super) cost: Option<u64>,
    pub(super) terms: Box<Terms>,
    pub(super) actions: Vec<Term>,
    pub(super) situation: Term,
}

impl Plan {
    /// A plan without steps or boards, of which nothing is proven.
    pub(super) fn new(terms: Terms, actions: Vec<Term>, situation: Term) -> Self {
        Self {
            steps: None,
            boards: None,
            optimal: None,
            cost: None,
            terms: Box::new(terms),
            actions,
            situation,
        }
    }

    /// For a plan that was asked to be the cheapest. Where nothing has priced it, every action costs 1.
    pub(super) fn by_cost(self) -> Self {
        let cost = self.cost.or(Some(self.moves() as u64));
        Self { cost, optimal: self.optimal.map(|_| Metric::Cost), ..self }
    }

    /// The number of actions.
    pub fn moves(&self) -> usize {
        self.actions.len()
    }

    /// The number of pushes, for Sokoban.
    pub fn pushes(&self) -> Option<usize> {
        Some(self.steps.as_ref()?.iter().filter(|step| step.is_push).count())
    }

    /// The sum of the costs of the actions, where the least was asked for or the theory asks for it.
    pub fn cost(&self) -> Option<u64> {
        self.cost
    }

    /// As the planning competitions write a plan.
    pub(crate) fn in_ipc_format(&self) -> String {
        let moves = self.moves() as u64;
        let cost = self.cost.unwrap_or(moves);
        pddl::write_plan(&self.actions, cost, cost == moves, &self.terms)
    }

    /// For Sokoban, a letter for each action: `u` is north, and a capital is a push.
    pub fn lurd(&self) -> Option<String> {
        self.steps.as_deref().map(sokoban::lurd)
    }

    /// What it is proven to have the fewest of.
    pub fn optimal(&self) -> Option<Metric> {
        self.optimal
    }

    /// The actions in Prolog's syntax, first to last.
    pub fn actions(&self) -> Vec<String> {
        self.actions.iter().map(|&action| self.terms.show(action)).collect()
    }

    /// The final situation in Prolog's syntax: `do(last, … do(first, s0))`.
    ///
    /// A situation that is a list has bars, `[last|…[first|[]]]`, which tell it from a list of actions in order.
    pub fn term(&self) -> String {
        situation_text(self.situation, &self.terms)
    }
}

pub(super) fn situation_text(situation: Term, terms: &Terms) -> String {
    let show = |term: Term| terms.show_in(Dialect::Prolog, term);
    let Some(actions) = terms.items(situation) else { return show(situation) };
    let opened: String = actions.iter().map(|&action| format!("[{}|", show(action))).collect();
    opened + "[]" + &"]".repeat(actions.len())
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("actions", &self.actions())
            .field("optimal", &self.optimal)
            .finish_non_exhaustive()
    }
}

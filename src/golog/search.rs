//! Visits the configurations of a program, each once. So a loop that gets nowhere new comes to an end.

use std::collections::VecDeque;

use super::interpreter::{Configuration, Expansion, Interpreter, Obstacle, Successor};
use crate::logic::Term;
use crate::search::{StateId, StateStore};
use crate::stop::Stop;

/// The most actions in an execution. A history is regressed for each test, so it must be shorter.
const MOST_ACTIONS: usize = 200_000;
const MOST_ACTIONS_IN_A_HISTORY: usize = 5_000;
const MOST_OBSTACLES: usize = 3;

/// Which executions to find.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub all: bool,
    pub shortest: bool,
}

/// How the search for executions has ended, unless a limit or an error has stopped it.
pub enum Ending {
    /// All that were wanted have been given.
    Found,
    /// There are endlessly many, and the shortest have been given.
    Endless,
    /// There is none. It gives the longest sequence of actions after which the program is stuck, and why it is.
    /// There is no obstacle if it only ever goes round in circles.
    Stuck { situation: Term, obstacles: Vec<Obstacle> },
}

/// A configuration that waits to be expanded, and how it was first reached.
#[derive(Clone, Copy)]
struct Visit {
    node: StateId,
    /// The situation that the actions so far lead to, and their number.
    history: Term,
    length: usize,
    round: u32,
}

/// The configurations that a search has reached, which are numbered from 0.
pub struct Exploration<'a> {
    store: StateStore<'a>,
    is_expanded: Vec<bool>,
    /// If all executions are wanted: by configuration, those that follow it and the actions that lead there.
    pub edges: Vec<Vec<(Option<Term>, StateId)>>,
    /// Each final configuration, with one execution that ends in it.
    pub finals: Vec<(StateId, Term)>,
    /// The visits without a successor that have the most actions behind them, and among those the fewest steps ahead.
    dead_ends: Vec<Visit>,
}

impl<'a> Exploration<'a> {
    pub fn new(interpreter: &Interpreter<'a>) -> Self {
        let store = StateStore::new(interpreter.budget);
        Self { store, is_expanded: Vec::new(), edges: Vec::new(), finals: Vec::new(), dead_ends: Vec::new() }
    }

    /// Depth first, as the textbook's interpreter goes; or, for the shortest, so within each number of actions.
    pub fn run(&mut self, program: Term, wanted: Wanted, interpreter: &mut Interpreter) -> Result<(), Stop> {
        let node = self.node_for(interpreter.first_configuration(program)?)?;
        let mut pending =
            VecDeque::from([Ok(Visit { node, history: interpreter.start_situation(), length: 0, round: 0 })]);
        let mut shortest = usize::MAX;
        while let Some(visit) = pending.pop_front().transpose()?.filter(|visit| visit.length <= shortest) {
            if std::mem::replace(&mut self.is_expanded[visit.node as usize], true) && visit.round == 0 {
                continue;
            }
            let configuration = self.configuration(visit.node);
            if interpreter.is_final(configuration) {
                let history = if interpreter.merges_states { visit.history } else { configuration.situation };
                self.finals.push((visit.node, history));
                match wanted {
                    Wanted { all: false, .. } => break,
                    Wanted { shortest: true, .. } => shortest = visit.length,
                    _ => {}
                }
                continue;
            }
            require_short_enough(visit.length, interpreter)?;
            let Expansion { successors, has_more, stop } = interpreter.expand(configuration, visit.round)?;
            if successors.is_empty() && interpreter.is_informative(configuration) {
                self.note_dead_end(visit, interpreter);
            }
            let visits = self.visits_after(visit, &successors, interpreter)?;
            if wanted.all {
                self.edges[visit.node as usize] =
                    successors.iter().zip(&visits).map(|it| (it.0.action, it.1.node)).collect();
            }
            let next_round = has_more.then_some(Ok(Visit { round: visit.round + 1, ..visit }));
            stop.map(Err).or(next_round).into_iter().for_each(|rest| pending.push_front(rest));
            let is_by_length = wanted.shortest || wanted.all;
            let (later, sooner): (Vec<Visit>, Vec<Visit>) =
                visits.into_iter().partition(|next| is_by_length && next.length > visit.length);
            pending.extend(later.into_iter().map(Ok));
            sooner.into_iter().rev().for_each(|next| pending.push_front(Ok(next)));
        }
        Ok(())
    }

    pub fn configuration(&self, node: StateId) -> Configuration {
        let key = self.store.key(node);
        Configuration { situation: Term::from_bits(key[0]), continuation: Term::from_bits(key[1]) }
    }

    /// For a search that has found no execution.
    pub fn stuck(&self, interpreter: &mut Interpreter) -> Result<Ending, Stop> {
        let Some(first) = self.dead_ends.first() else {
            return Ok(Ending::Stuck { situation: interpreter.start_situation(), obstacles: Vec::new() });
        };
        let mut obstacles = Vec::new();
        for visit in &self.dead_ends {
            obstacles.extend(interpreter.obstacle(self.configuration(visit.node))?);
        }
        Ok(Ending::Stuck { situation: first.history, obstacles })
    }

    fn visits_after(
        &mut self,
        visit: Visit,
        successors: &[Successor],
        interpreter: &mut Interpreter,
    ) -> Result<Vec<Visit>, Stop> {
        let mut visits = Vec::new();
        for &Successor { action, configuration } in successors {
            let history = action
                .map_or(visit.history, |action| interpreter.reasoner.history_after(action, visit.history));
            let length = visit.length + usize::from(action.is_some());
            visits.push(Visit { node: self.node_for(configuration)?, history, length, round: 0 });
        }
        Ok(visits)
    }

    fn node_for(
        &mut self,
        Configuration { situation, continuation }: Configuration,
    ) -> Result<StateId, Stop> {
        let node = self.store.insert(&[situation.to_bits(), continuation.to_bits()], 0)?;
        self.store.lease.reserve(&mut self.edges, 1)?;
        self.is_expanded.resize(self.store.count(), false);
        self.edges.resize(self.store.count(), Vec::new());
        Ok(node)
    }

    /// All the dead ends that are kept have the same history.
    fn note_dead_end(&mut self, visit: Visit, interpreter: &Interpreter) {
        if self.dead_ends.first().is_some_and(|first| first.length < visit.length) {
            self.dead_ends.clear();
        }
        if self.dead_ends.first().is_none_or(|first| first.history == visit.history) {
            let mut dead_ends = std::mem::take(&mut self.dead_ends);
            dead_ends.push(visit);
            let terms = interpreter.reasoner.terms();
            let steps_left =
                |node: StateId| terms.items(self.configuration(node).continuation).map(|it| it.len());
            dead_ends.sort_by_cached_key(|visit| steps_left(visit.node));
            dead_ends.truncate(MOST_OBSTACLES);
            self.dead_ends = dead_ends;
        }
    }
}

fn require_short_enough(length: usize, interpreter: &Interpreter) -> Result<(), Stop> {
    let most = if interpreter.merges_states { MOST_ACTIONS } else { MOST_ACTIONS_IN_A_HISTORY };
    if length > most {
        return Err(Stop::too_costly(format!(
            "the program has gone past the limit of {most} actions without ending"
        )));
    }
    Ok(())
}

//! Tabling: each distinct call of a recursive predicate is evaluated to a list of answers, once.
//!
//! A call that meets itself, directly or through others, uses the answers so far. The oldest call of such
//! a cycle, its leader, repeats the evaluation until no table grows, and then all of them are complete.
//! Calls carry their real situation, so a complete table is true for good.

use smallvec::SmallVec;

use super::predicate::Predicate;
use super::prover::{Flow, Next, Proof, Prover};
use crate::hash::{Map, Set};
use crate::logic::{Bound, Term};

/// Past this many tables and answers, the next question starts afresh.
const MOST_KEPT: usize = 100_000;
const NO_CYCLE: usize = usize::MAX;

pub(super) struct Tables {
    by_call: Map<Term, usize>,
    tables: Vec<Table>,
    answers: Set<(usize, Term)>,
    /// Tables begun and not complete, oldest first.
    unfinished: Vec<usize>,
    /// The lowest place in `unfinished` whose table the present evaluation has read.
    oldest_read: usize,
}

#[derive(Default)]
struct Table {
    /// Each with its number of variables.
    answers: SmallVec<[(Term, u32); 2]>,
    status: Status,
    is_in_doubt: bool,
}

#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Due,
    /// Its place in `unfinished`.
    Begun(usize),
    Complete,
}

/// The state of things when a watch began.
pub(super) struct Watch {
    unfinished: usize,
    oldest_read: usize,
}

impl Default for Tables {
    fn default() -> Self {
        let (by_call, tables, answers, unfinished) = Default::default();
        Self { by_call, tables, answers, unfinished, oldest_read: NO_CYCLE }
    }
}

impl Tables {
    /// Between questions: drops everything after one that broke off, or when there is too much.
    pub fn tidy(&mut self) {
        if !self.unfinished.is_empty() || self.tables.len() + self.answers.len() > MOST_KEPT {
            *self = Self::default();
        }
    }

    pub fn watch(&mut self) -> Watch {
        let oldest_read = std::mem::replace(&mut self.oldest_read, NO_CYCLE);
        Watch { unfinished: self.unfinished.len(), oldest_read }
    }

    /// Ends a watch: whether a table was read that was unfinished when it began.
    pub fn leaned_on_unfinished(&mut self, watch: Watch) -> bool {
        let leaned = self.oldest_read < watch.unfinished;
        self.oldest_read = watch.oldest_read.min(if leaned { self.oldest_read } else { NO_CYCLE });
        leaned
    }

    fn end_from(&mut self, place: usize, status: Status) {
        for table in self.unfinished.drain(place..) {
            self.tables[table].status = status;
        }
    }
}

impl<'a> Prover<'a> {
    pub(super) fn call_tabled(&mut self, predicate: &'a Predicate, goal: Bound, next: Next<'_, 'a>) -> Proof {
        let mut unbound = Vec::new();
        let call = self.work.bindings.resolve(self.terms, goal, &mut unbound)?;
        let tables = &mut self.work.tables;
        let table = *tables.by_call.entry(call).or_insert_with(|| {
            tables.tables.push(Table::default());
            tables.tables.len() - 1
        });
        match tables.tables[table].status {
            Status::Due => _ = self.fill(table, predicate, call, unbound.len())?,
            Status::Begun(place) => {
                tables.oldest_read = tables.oldest_read.min(place);
                if !self.work.looping.contains(&predicate.functor) {
                    self.work.looping.push(predicate.functor);
                }
            }
            Status::Complete => {}
        }
        self.is_in_doubt |= self.work.tables.tables[table].is_in_doubt;
        // By index, because `next` may add answers to this very table.
        let mut index = 0;
        while let Some(&(answer, variables)) = self.work.tables.tables[table].answers.get(index) {
            match self.unify_with(goal, answer, variables as usize, next)? {
                Flow::More => index += 1,
                flow => return Ok(flow),
            }
        }
        Ok(Flow::More)
    }

    fn fill(&mut self, table: usize, predicate: &'a Predicate, call: Term, variables: usize) -> Proof {
        let doubt_outside = std::mem::take(&mut self.is_in_doubt);
        let tables = &mut self.work.tables;
        let (watch, place) = (tables.watch(), tables.unfinished.len());
        tables.unfinished.push(table);
        tables.tables[table].status = Status::Begun(place);
        loop {
            let answers_before = self.work.tables.answers.len();
            self.add_answers(table, predicate, call, variables)?;
            let tables = &mut self.work.tables;
            let leads_a_cycle = tables.oldest_read == place;
            if !leads_a_cycle || tables.answers.len() == answers_before {
                break;
            }
            tables.end_from(place + 1, Status::Due);
        }
        let tables = &mut self.work.tables;
        tables.tables[table].is_in_doubt |= self.is_in_doubt;
        self.is_in_doubt |= doubt_outside;
        if !tables.leaned_on_unfinished(watch) {
            tables.end_from(place, Status::Complete);
        }
        Ok(Flow::More)
    }

    fn add_answers(&mut self, table: usize, predicate: &'a Predicate, call: Term, variables: usize) -> Proof {
        self.with_variables(variables, &[], |prover, scope| {
            let goal = scope.of(call);
            prover.resolve_whole(goal, prover.candidates(predicate, goal), &mut |prover| {
                prover.check_limits()?;
                let mut unbound = Vec::new();
                let answer = prover.work.bindings.resolve(prover.terms, goal, &mut unbound)?;
                if prover.work.tables.answers.insert((table, answer)) {
                    prover.work.tables.tables[table].answers.push((answer, unbound.len() as u32));
                }
                Ok(Flow::More)
            })
        })
    }
}

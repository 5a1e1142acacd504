//! Tabling: each distinct call of a recursive predicate is evaluated to a list of answers, once.
//!
//! A call that meets itself, directly or through others, uses the answers so far. The oldest call of such
//! a cycle, its leader, repeats the evaluation until no table grows, and then all of them are complete.
//! Calls carry their real situation, so a complete table is true for good.
//!
//! A table lists its answers in the order in which Prolog first finds them. For `findall` it also keeps their
//! repeats, unless it is part of a cycle, where Prolog's would never end.

use smallvec::SmallVec;

use super::listing::Dependence;
use super::symbolic::Mode;
use super::{Flow, Invocation, Next, Proof, Prover};
use crate::hash::{Map, Set};
use crate::kb::storage::Detail;
use crate::logic::{FramedTerm, Functor, Term};
use crate::stop::Stop;
use crate::theory::Predicate;

/// Past this many tables and answers, the next question starts afresh.
const MOST_KEPT: usize = 100_000;
const EFFORT_IN_A_CYCLE: u64 = 20_000;
const NO_CYCLE: usize = usize::MAX;
/// A table or an answer, with its entry in a hash table.
const BYTES_PER_TABLE: usize = 160;
const BYTES_PER_ANSWER: usize = 48;

/// What one table answers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Call {
    term: Term,
    detail: Detail,
    /// The call is made in a listing, and has unknown variables.
    is_unknown: bool,
}

/// An answer with its number of variables.
type Answer = (Term, u32);

/// The answers to the calls of recursive predicates so far, with a table for each distinct call.
pub struct Tables {
    by_call: Map<Call, usize>,
    tables: Vec<Table>,
    answers: Set<(usize, Term)>,
    /// Tables begun and not complete, oldest first.
    unfinished: Vec<usize>,
    /// The lowest place in `unfinished` whose table the present evaluation has read.
    oldest_read: usize,
    /// The predicates whose tables could not be completed, though Prolog gets the answers that are wanted.
    endless: Vec<Functor>,
}

#[derive(Default)]
struct Table {
    answers: SmallVec<[Answer; 2]>,
    status: Status,
    is_in_doubt: bool,
    /// It was part of a cycle or read a table that was, so its answers are in the order of the rounds that found them, and not in Prolog's.
    is_cyclic: bool,
}

#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Due,
    /// Its place in `unfinished`.
    Begun(usize),
    Complete,
}

/// How far the tables had got at some point, to tell later whether a goal has read one that was still unfinished then.
pub struct CycleMark {
    unfinished: usize,
    oldest_read: usize,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            by_call: Map::default(),
            tables: Vec::new(),
            answers: Set::default(),
            unfinished: Vec::new(),
            oldest_read: NO_CYCLE,
            endless: Vec::new(),
        }
    }
}

impl Tables {
    /// Between questions: drops everything after one that broke off, or when there is too much.
    pub fn tidy(&mut self) {
        if !self.unfinished.is_empty() || self.tables.len() + self.answers.len() > MOST_KEPT {
            *self = Self { endless: std::mem::take(&mut self.endless), ..Self::default() };
        }
    }

    /// Within a question, after a proof that broke off and was inside no table.
    pub fn recover(&mut self) {
        self.end_from(0, Status::Due);
        self.oldest_read = NO_CYCLE;
    }

    pub fn bytes(&self) -> usize {
        self.tables.len() * BYTES_PER_TABLE + self.answers.len() * BYTES_PER_ANSWER
    }

    pub fn mark(&mut self) -> CycleMark {
        let oldest_read = std::mem::replace(&mut self.oldest_read, NO_CYCLE);
        CycleMark { unfinished: self.unfinished.len(), oldest_read }
    }

    /// Whether a table that was unfinished at the mark has been read since.
    pub fn has_read_unfinished(&mut self, mark: CycleMark) -> bool {
        let has_read = self.oldest_read < mark.unfinished;
        self.oldest_read = mark.oldest_read.min(if has_read { self.oldest_read } else { NO_CYCLE });
        has_read
    }

    fn end_from(&mut self, place: usize, status: Status) {
        for table in self.unfinished.drain(place..) {
            self.tables[table].status = status;
        }
    }
}

impl<'a> Prover<'a> {
    /// A table cannot hold the conditions of a symbolic proof.
    pub fn uses_table(&self, predicate: &Predicate) -> bool {
        predicate.is_tabled
            && (self.is_tabling || predicate.is_declared_tabled)
            && (predicate.reads_no_fluent || matches!(self.mode, Mode::Actual))
            && !self.work.tables.endless.contains(&predicate.functor)
    }

    pub fn call_tabled(&mut self, invocation: Invocation<'a>, next: Next<'_, 'a>) -> Proof {
        let Invocation { predicate, goal, detail } = invocation;
        let mut unbound = Vec::new();
        let term = self.work.bindings.resolve(self.terms, goal, &mut unbound)?;
        let is_unknown = self.dependence(&unbound)? != Dependence::None;
        let is_constrained = !is_unknown && !predicate.is_declared_tabled && self.is_constrained(goal)?;
        let call = Call { term, detail, is_unknown: is_unknown || is_constrained };
        let effort_before = self.work.bindings.effort;
        let terms_before = self.terms.count();
        let may_retry = self.work.tables.unfinished.is_empty()
            && !predicate.is_declared_tabled
            && !self.rules.is_datalog();
        match self.table_for(predicate, call, unbound.len()) {
            Ok(table) if self.work.tables.tables[table].is_in_doubt && is_constrained => {
                self.resolve_whole(goal, self.candidates(predicate, goal), detail, next)
            }
            Ok(table) if self.work.tables.tables[table].is_in_doubt => {
                self.pass_over(goal, &mut |prover| prover.each_answer(table, goal, next))
            }
            Ok(table) if detail == Detail::Order && may_retry && self.work.tables.tables[table].is_cyclic => {
                match self.first_answers_of_prolog(invocation, next)? {
                    Flow::More => self.each_answer(table, goal, next),
                    flow => Ok(flow),
                }
            }
            Ok(table) => self.each_answer(table, goal, next),
            Err(stop) if may_retry && stop.is_rule_error() => {
                self.work.tables.recover();
                self.most_effort = self.most_effort.saturating_add(self.work.bindings.effort - effort_before);
                self.most_terms += self.terms.count() - terms_before;
                self.call_untabled(invocation, stop, next)
            }
            Err(stop) => Err(stop),
        }
    }

    /// Prolog finds one answer at a time, so it may stop before it meets what kept a table from being completed.
    fn call_untabled(&mut self, call: Invocation<'a>, stop: Stop, next: Next<'_, 'a>) -> Proof {
        let endless_before = self.work.tables.endless.len();
        self.work.tables.endless.push(call.predicate.functor);
        let mut failed_later = false;
        let proof = self.call_clauses(call, &mut |prover| next(prover).inspect_err(|_| failed_later = true));
        match proof {
            Err(again) if again.is_rule_error() && !failed_later => {
                self.work.tables.endless.truncate(endless_before);
                Err(stop)
            }
            proof => proof,
        }
    }

    /// The answers that Prolog finds before it has gone far round a cycle. A cut may commit to one of them.
    fn first_answers_of_prolog(&mut self, call: Invocation<'a>, next: Next<'_, 'a>) -> Proof {
        let most_effort = self.most_effort;
        let mut short_effort = most_effort.min(self.work.bindings.effort + EFFORT_IN_A_CYCLE);
        let mut failed_later = false;
        self.most_effort = short_effort;
        self.is_tabling = false;
        let proof = self.call_clauses(call, &mut |prover| {
            let effort_before = prover.work.bindings.effort;
            prover.most_effort = most_effort;
            prover.is_tabling = true;
            let flow = next(prover).inspect_err(|_| failed_later = true);
            short_effort = most_effort.min(short_effort + prover.work.bindings.effort - effort_before);
            prover.most_effort = short_effort;
            prover.is_tabling = false;
            flow
        });
        self.most_effort = most_effort;
        self.is_tabling = true;
        match proof {
            Err(stop) if stop.is_rule_error() && !failed_later => {
                self.work.tables.recover();
                Ok(Flow::More)
            }
            proof => proof,
        }
    }

    fn table_for(&mut self, predicate: &'a Predicate, call: Call, variables: usize) -> Result<usize, Stop> {
        let tables = &mut self.work.tables;
        let table = *tables.by_call.entry(call).or_insert_with(|| {
            tables.tables.push(Table::default());
            tables.tables.len() - 1
        });
        match tables.tables[table].status {
            Status::Due => self.in_isolation(|prover| prover.fill(table, predicate, call, variables))?,
            Status::Begun(place) => {
                tables.oldest_read = tables.oldest_read.min(place);
                if !self.work.looping.contains(&predicate.functor) {
                    self.work.looping.push(predicate.functor);
                }
            }
            Status::Complete => {}
        }
        let Tables { tables, unfinished, .. } = &mut self.work.tables;
        if let Some(&reader) = unfinished.last() {
            tables[reader].is_cyclic |= tables[table].is_cyclic;
        }
        Ok(table)
    }

    fn each_answer(&mut self, table: usize, goal: FramedTerm, next: Next<'_, 'a>) -> Proof {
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

    /// Runs work that shares no variable with the proof around it, and may assume nothing.
    pub fn in_isolation<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let unknown = std::mem::take(&mut self.unknown);
        let disequalities = std::mem::take(&mut self.disequalities);
        let is_in_doubt = std::mem::take(&mut self.is_in_doubt);
        let result = self.unconditionally(work);
        self.unknown = unknown;
        self.disequalities = disequalities;
        self.is_in_doubt = is_in_doubt;
        result
    }

    fn fill(
        &mut self,
        table: usize,
        predicate: &'a Predicate,
        call: Call,
        variables: usize,
    ) -> Result<(), Stop> {
        let tables = &mut self.work.tables;
        let mark = tables.mark();
        let place = tables.unfinished.len();
        tables.unfinished.push(table);
        tables.tables[table].status = Status::Begun(place);
        let mut proofs = Vec::new();
        let mut flow;
        loop {
            let answers_before = self.work.tables.answers.len();
            let was_in_doubt = self.is_in_doubt;
            flow = self.add_answers(table, predicate, call, variables, &mut proofs)?;
            let tables = &mut self.work.tables;
            tables.tables[table].is_in_doubt |= self.is_in_doubt;
            let has_grown = tables.answers.len() > answers_before || self.is_in_doubt != was_in_doubt;
            if flow == Flow::Stop || tables.oldest_read != place || !has_grown {
                break;
            }
            tables.end_from(place + 1, Status::Due);
        }
        let tables = &mut self.work.tables;
        tables.tables[table].is_cyclic |= tables.oldest_read != NO_CYCLE;
        if tables.oldest_read == NO_CYCLE && call.detail == Detail::Repeats && !predicate.is_declared_tabled {
            tables.tables[table].answers = proofs.into();
        }
        if flow == Flow::Stop {
            tables.end_from(place + 1, Status::Due);
        }
        if !tables.has_read_unfinished(mark) || flow == Flow::Stop {
            tables.end_from(place, Status::Complete);
        }
        Ok(())
    }

    /// Stops at the first proof of a ground call, unless the proofs are counted. `proofs` then gets the answer of each.
    fn add_answers(
        &mut self,
        table: usize,
        predicate: &'a Predicate,
        call: Call,
        variables: usize,
        proofs: &mut Vec<Answer>,
    ) -> Proof {
        self.with_variables(variables, &[], |prover, scope| {
            let goal = scope.of(call.term);
            let mut add = |prover: &mut Self| {
                prover.check_limits()?;
                let mut unbound = Vec::new();
                let answer = prover.work.bindings.resolve(prover.terms, goal, &mut unbound)?;
                prover.require_unconstrained(answer)?;
                if prover.work.tables.answers.insert((table, answer)) {
                    prover.work.tables.tables[table].answers.push((answer, unbound.len() as u32));
                }
                if call.detail == Detail::Repeats {
                    proofs.push((answer, unbound.len() as u32));
                    return Ok(Flow::More);
                }
                Ok(if variables == 0 { Flow::Stop } else { Flow::More })
            };
            let unknown: &[FramedTerm] = if call.is_unknown { &[goal] } else { &[] };
            prover.with_loose(unknown, &mut |prover| {
                prover.resolve_whole(goal, prover.candidates(predicate, goal), call.detail, &mut add)
            })
        })
    }
}

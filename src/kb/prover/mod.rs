//! Depth-first proof, as in Prolog.
//!
//! The other files of the prover each add one thing: cuts and conditionals (`commitment.rs`), tests that wait
//! for their variables (`waiting.rs`), fluents looked up in a state (`lookup.rs`), tables for recursion
//! (`tabling.rs`), and the listing of all ground instances of a goal (`listing.rs`).
//!
//! Every `prove` calls `next` once for each proof, with that proof's bindings in place, and has undone
//! them all when it returns.

mod actions;
mod aggregates;
mod builtins;
mod call;
mod commitment;
mod demands;
mod disequality;
mod fluents;
mod instances;
mod listing;
mod lookup;
mod opaque;
mod open_action;
mod symbolic;
mod tabling;
mod waiting;
mod workspace;

use self::commitment::Cuts;
use self::listing::Unknown;
pub use self::symbolic::Mode;
pub use self::tabling::Tables;
pub use self::workspace::Workspace;
use crate::kb::state::State;
use crate::kb::storage::{Detail, Fluent};
use crate::logic::{
    Clause, Dialect, Formula, FramedTerm, Functor, Slots, Symbol, Term, Terms, proof_depth_limit, with_stack,
};
use crate::stop::Stop;
use crate::theory::builtins::Builtin;
use crate::theory::{Candidates, Meaning, Predicate, Rules, Theory, is_unsupported_builtin};
use crate::watch;
use crate::watch::Limit;

/// The limits of one question.
const MOST_NEW_TERMS: usize = 3_000_000;
const MOST_VARIABLES: usize = 10_000_000;

/// How the search for proofs goes on after one has been found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Look for another proof.
    More,
    Stop,
    /// Drop the alternatives up to and including those of the scope at this depth.
    Cut(u32),
}

/// What comes of looking for the proofs of a goal.
pub type Proof = Result<Flow, Stop>;
/// The success continuation: what is left to prove, and what to do with a whole proof.
pub type Next<'n, 'a> = &'n mut dyn FnMut(&mut Prover<'a>) -> Proof;

/// One use of a clause.
#[derive(Clone, Copy)]
pub struct Scope {
    pub frame: u32,
    /// The clause has a cut or a conditional, so none of its tests waits.
    pub ordered: bool,
    /// How much of the proofs of the present goal can be observed.
    pub detail: Detail,
    pub cuts: Cuts,
    /// None for goals that are proved apart from a clause.
    pub head: Option<Term>,
    pub depth: u32,
    /// How many assumptions there were when it began.
    pub assumed: u32,
}

impl Scope {
    pub fn of(self, term: Term) -> FramedTerm {
        FramedTerm { term, frame: self.frame }
    }

    pub fn observing(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }
}

/// A call of a predicate that has clauses.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub predicate: &'a Predicate,
    pub goal: FramedTerm,
    /// How much of its answers the caller can observe.
    pub detail: Detail,
}

/// The state of the search for the proofs of one question.
pub struct Prover<'a> {
    pub rules: &'a Rules,
    pub terms: &'a mut Terms,
    pub work: &'a mut Workspace,
    pub fluents: &'a [Fluent],
    /// The states in which fluents can be looked up.
    pub known: &'a [&'a State],
    pub waiting: Vec<(&'a Formula, Scope)>,
    /// The slots of the variables that the clauses of the proof so far leave open. No test waits for those.
    pub left_open: Vec<u32>,
    /// How many of `left_open` belong to the callers of the present fluent or recursive predicate, and do not count.
    pub open_outside: usize,
    /// The pairs of terms that `dif/2` keeps apart.
    pub disequalities: Vec<[FramedTerm; 2]>,
    /// In a listing, the terms that may be further instantiated when a ground instance is asked about.
    pub unknown: Vec<Unknown>,
    /// A listing has passed over a cut or a test, so it may find instances that do not hold.
    pub is_in_doubt: bool,
    /// False while a cycle is run as in Prolog, to see which answers come first.
    pub is_tabling: bool,
    pub mode: Mode,
    pub most_effort: u64,
    /// A listing that has passed over a test may never end, and some can be done without.
    pub most_effort_in_doubt: u64,
    pub most_terms: usize,
    /// The predicate called last, which is blamed when a limit comes.
    latest: Functor,
    depth: u32,
    most_depth: u32,
}

impl<'a> Prover<'a> {
    pub fn new(
        theory: &'a mut Theory,
        work: &'a mut Workspace,
        fluents: &'a [Fluent],
        known: &'a [&'a State],
    ) -> Self {
        let Theory { terms, rules, .. } = theory;
        work.earlier_effort += std::mem::take(&mut work.bindings.effort);
        work.tables.tidy();
        Self {
            most_effort: work.most_effort,
            most_effort_in_doubt: u64::MAX,
            most_terms: terms.count() + MOST_NEW_TERMS,
            rules,
            terms,
            work,
            fluents,
            known,
            waiting: Vec::new(),
            left_open: Vec::new(),
            open_outside: 0,
            disequalities: Vec::new(),
            unknown: Vec::new(),
            is_in_doubt: false,
            is_tabling: true,
            mode: Mode::Actual,
            latest: Functor(Symbol::AND, 2),
            depth: 0,
            most_depth: proof_depth_limit().goals,
        }
    }

    /// Runs `body` with fresh variables, of which `inputs` give some their ground values.
    pub fn with_variables(
        &mut self,
        count: usize,
        inputs: &[(usize, Term)],
        body: impl FnOnce(&mut Self, Scope) -> Proof,
    ) -> Proof {
        let mark = self.work.bindings.mark();
        let frame = self.work.bindings.new_frame(count);
        for &(number, value) in inputs {
            self.work.bindings.bind(frame + number as u32, FramedTerm::ground(value));
        }
        let flow = body(self, self.new_scope(frame));
        self.work.bindings.undo(mark);
        flow
    }

    fn new_scope(&self, frame: u32) -> Scope {
        Scope {
            frame,
            ordered: false,
            detail: Detail::Set,
            cuts: Cuts::Commit,
            head: None,
            depth: self.depth,
            assumed: self.assumptions().len() as u32,
        }
    }

    /// Proves goals on their own: nothing is left waiting when `next` runs, and a cut stays inside.
    pub fn prove_whole(
        &mut self,
        goals: &'a [Formula],
        scope: Scope,
        ordered: bool,
        next: Next<'_, 'a>,
    ) -> Proof {
        let waiting = self.waiting.len();
        self.with_own_cuts(Scope { ordered, head: None, ..scope }, |prover, scope| {
            prover.prove_body(goals, scope, &mut |prover| prover.settle(waiting, next))
        })
    }

    /// Proves as many leading conjuncts as have a proof together, and calls `each` with their number for each proof.
    /// If they are not all, the next one is the condition that makes the conjunction fail.
    pub fn prove_longest_prefix(
        &mut self,
        conjuncts: &'a [Formula],
        scope: Scope,
        ordered: bool,
        each: &mut dyn FnMut(&mut Self, usize) -> Proof,
    ) -> Proof {
        for length in (0..=conjuncts.len()).rev() {
            let mut is_proved = false;
            let flow = self.prove_whole(&conjuncts[..length], scope, ordered, &mut |prover| {
                is_proved = true;
                each(prover, length)
            })?;
            if is_proved {
                return Ok(flow);
            }
        }
        Ok(Flow::More)
    }

    /// Runs `body` in a scope whose cuts prune nothing outside it.
    pub fn with_own_cuts(&mut self, scope: Scope, body: impl FnOnce(&mut Self, Scope) -> Proof) -> Proof {
        self.nested(|prover| {
            let scope = Scope { depth: prover.depth, ..scope };
            let flow = body(prover, scope)?;
            Ok(if flow == Flow::Cut(scope.depth) { Flow::More } else { flow })
        })
    }

    /// Proves a call, with nothing left waiting when `next` runs.
    pub fn call_whole(&mut self, goal: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let waiting = self.waiting.len();
        self.call(goal, self.new_scope(goal.frame), &mut |prover| prover.settle(waiting, next))
    }

    /// Proves a call from these clauses as if nothing had come before it, and nothing were to follow.
    /// So its answers depend on the call alone, and a state or a table can stand in for it.
    pub fn resolve_whole(
        &mut self,
        goal: FramedTerm,
        clauses: Candidates<'a>,
        detail: Detail,
        next: Next<'_, 'a>,
    ) -> Proof {
        let waiting = self.waiting.len();
        let inside = self.left_open.len();
        let outside = std::mem::replace(&mut self.open_outside, inside);
        let flow = self.resolve(goal, clauses, detail, &mut |prover| {
            prover.settle(waiting, &mut |prover| {
                prover.open_outside = outside;
                let flow = next(prover);
                prover.open_outside = inside;
                flow
            })
        });
        self.open_outside = outside;
        flow
    }

    pub fn prove_all(&mut self, goals: &'a [Formula], scope: Scope, next: Next<'_, 'a>) -> Proof {
        match goals {
            [] => next(self),
            [only] => self.prove(only, scope, next),
            [first, rest @ ..] => self.prove(first, scope, &mut |prover| prover.prove_all(rest, scope, next)),
        }
    }

    pub fn prove(&mut self, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        self.nested(|prover| {
            if scope.ordered {
                let waiting = prover.waiting.len();
                prover.prove_now(goal, scope, &mut |prover| prover.settle_as(waiting, true, next))
            } else if prover.must_wait(goal, scope)? {
                prover.postpone(goal, scope, next)
            } else {
                prover.prove_now(goal, scope, next)
            }
        })
        .map_err(|stop| if let Formula::Atom(_, span) = goal { stop.at(*span) } else { stop })
    }

    pub fn prove_now(&mut self, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        match goal {
            Formula::Atom(term, span) => {
                self.call(scope.of(*term), scope, next).map_err(|stop| stop.at(*span))
            }
            Formula::And(parts) => self.prove_all(parts, scope, next),
            Formula::Or(parts) => self.try_each(parts, |prover, part| prover.prove(part, scope, next)),
            Formula::Not(..) if self.formula_is_unknown(goal, scope)? => self.pass_over_test(next),
            Formula::FindAll(term, ..) if self.aggregate_is_unknown(scope.of(*term))? => {
                self.pass_over(scope.of(*term), next)
            }
            Formula::Not(inner, _) => self.prove_negation(inner, scope, next),
            Formula::FindAll(term, inner, _) => self.find_all(*term, inner, scope, next),
            Formula::If(parts, shared) => self.prove_if(parts, shared, scope, next),
            Formula::Cut => self.cut(scope, next),
        }
    }

    /// Proves a goal whose failure counts, so it must not read a table that is still growing.
    pub fn exhaust(&mut self, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let outer = self.work.tables.mark();
        let scope = Scope { cuts: Cuts::Commit, ..scope };
        let flow = self.prove_whole(goal.conjuncts(), scope, scope.ordered, next)?;
        if self.work.tables.has_read_unfinished(outer) {
            let stop = Stop::input("this goal depends on its own negation, so it has no meaning");
            return Err(stop.at(goal.span()));
        }
        Ok(flow)
    }

    /// Calls `each` for the proofs of a goal, which are Prolog's in as much detail as is asked for.
    pub fn gather(&mut self, goal: &'a Formula, scope: Scope, detail: Detail, each: Next<'_, 'a>) -> Proof {
        self.unconditionally(|prover| prover.exhaust(goal, scope.observing(detail), each))
    }

    /// Proves one atom. `scope` is the caller's.
    pub fn call(&mut self, goal: FramedTerm, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let functor =
            self.terms.functor(goal.term).ok_or_else(|| Stop::input("a goal must start with a name"))?;
        let predicate = match self.rules.meaning(functor) {
            Some(Meaning::Builtin(Builtin::Unify)) => {
                let [left, right] = [0, 1].map(|at| goal.argument(at, self.terms));
                return self.unify(left, right, next);
            }
            Some(Meaning::Builtin(builtin)) => return self.call_builtin_safely(builtin, goal, scope, next),
            Some(Meaning::Defined(index)) => &self.rules.predicates()[index],
            None if self.may_be_unreachable() => return self.pass_over(goal, next),
            None => return Err(self.undefined(functor)),
        };
        self.latest = functor;
        self.check_limits()?;
        if self.work.log.is_some() {
            let call = self.value(goal)?;
            self.work.log.get_or_insert_default().push(call);
        }
        let detail = match scope.detail {
            _ if self.rules.is_datalog() => Detail::Set,
            // All the proofs of a ground call look alike.
            Detail::Order if self.work.bindings.is_ground(self.terms, goal)? => Detail::Set,
            detail => detail,
        };
        let call = Invocation { predicate, goal, detail };
        match predicate.relation {
            Some(fluent) => self.call_fluent(call, fluent, next),
            None => self.call_clauses(call, next),
        }
    }

    pub fn call_clauses(&mut self, call: Invocation<'a>, next: Next<'_, 'a>) -> Proof {
        let Invocation { predicate, goal, detail } = call;
        if self.would_guess_a_list(predicate, goal)? {
            self.pass_over(goal, next)
        } else if self.uses_table(predicate) {
            self.call_tabled(call, next)
        } else if predicate.is_tabled || predicate.relation.is_some() {
            self.resolve_whole(goal, self.candidates(predicate, goal), detail, next)
        } else {
            self.resolve(goal, self.candidates(predicate, goal), detail, next)
        }
    }

    pub fn candidates(&self, predicate: &'a Predicate, goal: FramedTerm) -> Candidates<'a> {
        predicate.candidates(self.terms, |position| self.plain_argument(goal, position))
    }

    fn resolve(
        &mut self,
        goal: FramedTerm,
        clauses: Candidates<'a>,
        detail: Detail,
        next: Next<'_, 'a>,
    ) -> Proof {
        let depth = self.depth;
        let flow = self.try_each(clauses, |prover, clause| {
            let unknown_call = if clause.ordered { prover.value_if_unknown(goal)? } else { None };
            let proof = prover.with_variables(clause.variables.len(), &[], |prover, scope| {
                if !prover.unifies(goal, scope.of(clause.head))? {
                    return Ok(Flow::More);
                }
                let cuts = prover.cuts_for(goal, unknown_call)?;
                let scope = Scope { ordered: clause.ordered, detail, cuts, head: Some(clause.head), ..scope };
                prover.leaving_open(clause, scope, |prover| prover.prove_clause(clause, scope, next))
            });
            proof.map_err(|stop| if let Stop::Undetermined(_) = stop { stop.at(clause.span) } else { stop })
        })?;
        Ok(if flow == Flow::Cut(depth) { Flow::More } else { flow })
    }

    /// A variable of the head that the branch taken has neither bound nor tested is left open.
    fn prove_clause(&mut self, clause: &'a Clause, scope: Scope, next: Next<'_, 'a>) -> Proof {
        if clause.open_in_a_branch.is_empty() {
            return self.prove_body(clause.conjuncts(), scope, next);
        }
        let waiting = self.waiting.len();
        self.prove_body(clause.conjuncts(), scope, &mut |prover| {
            if prover.waiting.len() != waiting {
                return next(prover);
            }
            let slots = clause.open_in_a_branch.iter().map(|number| scope.frame + number);
            prover.with_left_open(slots, &mut *next)
        })
    }

    /// Runs `body` with fresh variables for a clause that is not called, but has its goals proved from outside.
    pub fn with_clause(
        &mut self,
        clause: &Clause,
        inputs: &[(usize, Term)],
        body: impl FnOnce(&mut Self, Scope) -> Proof,
    ) -> Proof {
        self.with_variables(clause.variables.len(), inputs, |prover, scope| {
            prover.leaving_open(clause, scope, |prover| body(prover, scope))
        })
    }

    fn leaving_open(
        &mut self,
        clause: &Clause,
        scope: Scope,
        body: impl FnOnce(&mut Self) -> Proof,
    ) -> Proof {
        match clause.body {
            None => self.with_left_open(scope.frame..scope.frame + clause.variables.len() as u32, body),
            Some(_) => self.with_left_open(clause.open.iter().map(|number| scope.frame + number), body),
        }
    }

    fn with_left_open(
        &mut self,
        slots: impl Iterator<Item = u32>,
        body: impl FnOnce(&mut Self) -> Proof,
    ) -> Proof {
        let before = self.left_open.len();
        self.left_open.extend(slots);
        let flow = body(self);
        self.left_open.truncate(before);
        flow
    }

    /// Unifies with a term whose variables, `variables` of them, are fresh and left open.
    pub fn unify_with(
        &mut self,
        bound: FramedTerm,
        term: Term,
        variables: usize,
        next: Next<'_, 'a>,
    ) -> Proof {
        self.with_open_variables(variables, |prover, scope| prover.unify(bound, scope.of(term), next))
    }

    /// As [`Self::unify_with`], for a term whose variables have not been counted.
    pub fn unify_with_fresh(&mut self, bound: FramedTerm, term: Term, next: Next<'_, 'a>) -> Proof {
        self.unify_with(bound, term, self.terms.variable_count(term), next)
    }

    pub fn with_open_variables(
        &mut self,
        count: usize,
        body: impl FnOnce(&mut Self, Scope) -> Proof,
    ) -> Proof {
        self.with_variables(count, &[], |prover, scope| {
            prover.with_left_open(scope.frame..scope.frame + count as u32, |prover| body(prover, scope))
        })
    }

    pub fn unify(&mut self, left: FramedTerm, right: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let mark = self.work.bindings.mark();
        let flow = match self.unifies(left, right) {
            Ok(true) => next(self),
            Ok(false) => Ok(Flow::More),
            Err(stop) => Err(stop),
        };
        self.work.bindings.undo(mark);
        flow
    }

    /// The caller undoes the bindings, after a failure too.
    #[inline]
    pub fn unifies(&mut self, left: FramedTerm, right: FramedTerm) -> Result<bool, Stop> {
        if self.work.bindings.unify(self.terms, left, right)? {
            return if self.disequalities.is_empty() { Ok(true) } else { self.disequalities_hold() };
        }
        match self.work.bindings.clash.take() {
            Some((opaque, other)) => self.require_distinct(opaque, other).map(|()| false),
            None => Ok(false),
        }
    }

    pub fn try_each<T>(
        &mut self,
        choices: impl IntoIterator<Item = T>,
        mut attempt: impl FnMut(&mut Self, T) -> Proof,
    ) -> Proof {
        for choice in choices {
            match attempt(self, choice)? {
                Flow::More => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::More)
    }

    /// The term as it stands, with its unbound variables numbered from 0.
    pub fn value(&mut self, bound: FramedTerm) -> Result<Term, Stop> {
        Ok(self.work.bindings.resolve(self.terms, bound, &mut Vec::new())?)
    }

    pub fn unbound_in(&mut self, bound: FramedTerm) -> Result<Slots, Stop> {
        let mut slots = Slots::new();
        self.work.bindings.note_unbound(self.terms, bound, &mut slots)?;
        Ok(slots)
    }

    pub fn unbound_in_goals(&mut self, goals: &[Formula], scope: Scope) -> Result<Slots, Stop> {
        let mut slots = Slots::new();
        let mut noted = Ok(());
        for goal in goals {
            goal.each_term(&mut |term| {
                if noted.is_ok() {
                    noted = self.work.bindings.note_unbound(self.terms, scope.of(term), &mut slots);
                }
            });
        }
        noted?;
        Ok(slots)
    }

    /// An argument that an index can look up: it is ground, and has no opaque constant in it.
    pub fn plain_argument(&self, goal: FramedTerm, position: usize) -> Option<Term> {
        let value = self.work.bindings.follow(self.terms, goal.argument(position, self.terms)).term;
        (self.terms.is_ground(value) && !self.terms.has_opaque(value)).then_some(value)
    }

    pub fn nested(&mut self, work: impl FnOnce(&mut Self) -> Proof) -> Proof {
        if self.depth >= self.most_depth {
            let limit = proof_depth_limit().in_words;
            return Err(Stop::input(format!("this goal never ends, or recurses past the limit of {limit}")));
        }
        self.check_limits()?;
        self.depth += 1;
        let flow = with_stack(|| work(self));
        self.depth -= 1;
        flow
    }

    pub fn check_limits(&mut self) -> Result<(), Stop> {
        let work = &mut *self.work;
        work.calls = work.calls.wrapping_add(1);
        work.bindings.effort += 1;
        if work.calls.is_multiple_of(1024) {
            if let Some(limit) = work.alarm.as_ref().and_then(|alarm| alarm()) {
                return Err(limit.into());
            }
            let has_limit = work.most_bytes < usize::MAX;
            if self.terms.bytes() + work.tables.bytes() > work.most_bytes
                || has_limit && watch::is_out_of_memory()
            {
                return Err(Stop::Limit(Limit::Memory));
            }
            watch::check();
        }
        if work.bindings.effort > self.most_effort
            || self.is_in_doubt && work.bindings.effort > self.most_effort_in_doubt
            || work.bindings.variables_in_use() > MOST_VARIABLES
            || self.terms.count() > self.most_terms
        {
            let name = self.terms.show_functor(self.latest);
            return Err(Stop::too_costly(format!(
                "the search through {name} never ends, has endless answers, or needs more work than the limit allows"
            )));
        }
        Ok(())
    }

    fn undefined(&self, functor: Functor) -> Stop {
        if is_unsupported_builtin(self.terms.name(functor.0), functor.1) {
            let name = self.terms.show_functor(functor);
            return Stop::input(format!("{name} is a predicate of SWI-Prolog that is not supported"));
        }
        let mut defined = self.rules.predicates().iter().map(|predicate| predicate.functor);
        let hint = match defined.find(|other| other.0 == functor.0) {
            Some(other) => format!("; did you mean {}?", self.terms.show_functor(other)),
            None => String::new(),
        };
        let lack = match self.terms.dialect {
            Dialect::Prolog => "has no clauses and is not built in",
            Dialect::Logic => "is not defined by any fact or axiom",
        };
        Stop::input(format!("{} {lack}{hint}", self.terms.show_functor(functor)))
    }
}

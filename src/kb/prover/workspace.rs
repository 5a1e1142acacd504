//! What the prover keeps from one question to the next.

use std::rc::Rc;

use super::demands::Demands;
use super::open_action::OpenAction;
use super::tabling::Tables;
use crate::kb::storage::{Coverage, Storage, View};
use crate::logic::{Bindings, Functor, Symbol, Term};
use crate::theory::Objects;
use crate::watch::Limit;

/// The steps of unification that one question may take, unless it is given another limit.
const MOST_EFFORT: u64 = 200_000_000;

/// The data of the prover that outlives a question.
pub struct Workspace {
    pub bindings: Bindings,
    pub tables: Tables,
    /// What states store of each fluent, by its number.
    pub storage: Vec<Storage>,
    pub demands: Demands,
    /// The number of a fluent and the view of it that a merged state lacked, when a proof ends in `Stop::Refined`.
    pub missing_view: Option<(usize, View)>,
    pub alarm: Option<Box<dyn Fn() -> Option<Limit>>>,
    pub successor: Symbol,
    /// The theory's objects. They are collected when a variable first has to range over them.
    pub objects: Option<Rc<Objects>>,
    /// What an open argument of an action ranges over beside the objects: as a rule, opaque constants for other terms.
    pub fresh_constants: Vec<Term>,
    /// Set once Poss has left an argument of an action open.
    pub open_action: Option<OpenAction>,
    pub most_effort: u64,
    pub most_bytes: usize,
    /// The effort of all questions before the present one.
    pub earlier_effort: u64,
    /// The predicates that have called themselves with the same arguments, on which Prolog loops.
    pub looping: Vec<Functor>,
    /// If set, it gets every call of a defined predicate.
    pub log: Option<Vec<Term>>,
    /// Counts the checks of the limits, so that only some of them read the clock.
    pub calls: u32,
}

impl Workspace {
    pub fn new(successor: Symbol, fluents: usize) -> Self {
        Self {
            bindings: Bindings::default(),
            tables: Tables::default(),
            storage: vec![Storage::default(); fluents],
            demands: Demands::default(),
            missing_view: None,
            alarm: None,
            successor,
            objects: None,
            fresh_constants: Vec::new(),
            open_action: None,
            most_effort: MOST_EFFORT,
            most_bytes: usize::MAX,
            earlier_effort: 0,
            looping: Vec::new(),
            log: None,
            calls: 0,
        }
    }

    /// Notes that a fluent's atoms answer fewer calls than was thought. States that differ may then have been merged, so they are stale.
    pub fn narrow(&mut self, fluent: usize, coverage: Coverage) {
        let storage = &mut self.storage[fluent];
        if coverage > storage.coverage {
            storage.coverage = coverage;
            self.demands.is_stale = true;
        }
        if coverage >= Coverage::Nothing {
            storage.views.clear();
        }
    }
}

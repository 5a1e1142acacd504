//! The clauses of one predicate, indexed on whichever arguments its callers bind.

use std::sync::OnceLock;

use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::hash::Map;
use crate::logic::{Clause, Formula, Functor, Term, Terms};
use crate::watch;

/// Up to this many clauses, it is faster to try them all than to use an index.
const MOST_UNINDEXED: usize = 6;

/// The clauses with one name and arity, and what is declared and known about them.
#[derive(Clone)]
pub struct Predicate {
    pub functor: Functor,
    /// Declared `multifile` or `dynamic`: more clauses may come from elsewhere.
    pub is_open: bool,
    pub is_multifile: bool,
    /// Declared with `table`, so Prolog too survives its cycles.
    pub is_declared_tabled: bool,
    pub declared_at: Option<Span>,
    pub is_library: bool,
    pub is_tabled: bool,
    /// The positions whose argument is a smaller part of itself in each of its recursive calls.
    pub descents: Vec<usize>,
    /// It is no fluent, and calls none.
    pub reads_no_fluent: bool,
    /// For a fluent, which of a state's relations holds it.
    pub relation: Option<usize>,
    clauses: Vec<Clause>,
    /// One per argument, each built at its first use.
    indices: OnceLock<Vec<OnceLock<Index>>>,
}

/// Clause numbers, ascending.
type Numbers = SmallVec<[u32; 4]>;

/// The clauses of a predicate by one of their arguments.
#[derive(Clone, Default)]
struct Index {
    by_value: Map<Term, Numbers>,
    /// Clauses whose argument has a variable in it.
    open: Vec<u32>,
}

impl Predicate {
    pub(super) fn new(functor: Functor) -> Self {
        Self {
            functor,
            is_open: false,
            is_multifile: false,
            is_declared_tabled: false,
            declared_at: None,
            is_library: false,
            is_tabled: false,
            descents: Vec::new(),
            reads_no_fluent: true,
            relation: None,
            clauses: Vec::new(),
            indices: OnceLock::new(),
        }
    }

    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// It is the library's, or a Poss or a goal that was added for a theory that writes them another way.
    pub fn is_supplied(&self) -> bool {
        let is_asked_by_the_planner = [Functor::POSS, Functor::GOAL].contains(&self.functor);
        self.is_library || is_asked_by_the_planner && self.clauses.iter().all(|clause| clause.span.is_none())
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Formula> {
        self.clauses.iter().filter_map(|clause| clause.body.as_deref())
    }

    pub fn add(&mut self, clause: Clause) {
        self.clauses.push(clause);
        self.indices.take();
    }

    pub fn retain(&mut self, keep: impl FnMut(&Clause) -> bool) {
        self.clauses.retain(keep);
        self.indices.take();
    }

    /// Puts a clause with the same head in place of the one that starts at its span.
    pub fn rewrite(&mut self, clause: &Clause) {
        self.clauses.iter_mut().filter(|old| old.span == clause.span).for_each(|old| old.clone_from(clause));
    }

    /// The clauses, in order, that may match a call. `value` gives each argument that is ground.
    pub fn candidates<'a>(&'a self, terms: &Terms, value: impl Fn(usize) -> Option<Term>) -> Candidates<'a> {
        let mut best = Candidates::all(&self.clauses);
        for position in 0..self.functor.1 {
            if best.most() <= MOST_UNINDEXED {
                break;
            }
            let Some(value) = value(position) else { continue };
            let index = self.index(position, terms);
            let exact = index.by_value.get(&value).map_or(&[][..], |numbers| numbers);
            if exact.len() + index.open.len() < best.most() {
                best.numbers = Some((exact, &index.open));
            }
        }
        best
    }

    fn index(&self, position: usize, terms: &Terms) -> &Index {
        self.indices.get_or_init(|| vec![OnceLock::new(); self.functor.1])[position].get_or_init(|| {
            let mut index = Index::default();
            for (clause, number) in self.clauses.iter().zip(0..) {
                watch::tick();
                let Index { by_value, .. } = &index;
                watch::require_room_to_grow::<(Term, Numbers)>(by_value.len(), by_value.capacity());
                match terms.arguments(clause.head)[position] {
                    value if terms.is_ground(value) => index.by_value.entry(value).or_default().push(number),
                    _ => index.open.push(number),
                }
            }
            index
        })
    }
}

/// The clauses of a predicate that may match a call, in order.
pub struct Candidates<'a> {
    clauses: &'a [Clause],
    /// Two ascending lists to merge, or None for every clause.
    numbers: Option<(&'a [u32], &'a [u32])>,
}

impl<'a> Candidates<'a> {
    pub fn all(clauses: &'a [Clause]) -> Self {
        Self { clauses, numbers: None }
    }

    fn most(&self) -> usize {
        self.numbers.map_or(self.clauses.len(), |(exact, open)| exact.len() + open.len())
    }
}

impl<'a> Iterator for Candidates<'a> {
    type Item = &'a Clause;

    fn next(&mut self) -> Option<&'a Clause> {
        let Some((exact, open)) = &mut self.numbers else { return self.clauses.split_off_first() };
        let exact_is_next = open.first().is_none_or(|open| exact.first().is_some_and(|exact| exact < open));
        let number = if exact_is_next { exact } else { open }.split_off_first()?;
        Some(&self.clauses[*number as usize])
    }
}

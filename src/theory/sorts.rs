//! The sorts of a theory's objects.
//!
//! Theories declare no types, so values count as one sort if they ever stand in the same position of a fact,
//! a fluent or an action.

use petgraph::unionfind::UnionFind;

use super::action_theory::ActionTheory;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Node, Symbol, Term};
use crate::watch;

/// The sorts that values have by their form.
const INTEGERS: usize = 0;
const LISTS: usize = 1;

/// A predicate or an action, and one of its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ArgumentPosition {
    pub functor: Functor,
    pub is_action: bool,
    pub index: usize,
}

/// Which values are of one sort, and which sort each position takes. A sort is known by a number.
pub struct Sorts {
    /// The first value seen in each position.
    pub examples: Map<ArgumentPosition, Term>,
    /// Each value's element in `classes`.
    elements: Map<Term, usize>,
    classes: UnionFind<usize>,
}

impl Sorts {
    /// Infers the sorts from the heads of the clauses, and from the atoms and actions that were observed in states.
    pub fn infer(
        theory: &ActionTheory,
        atoms: impl Iterator<Item = Term>,
        actions: impl Iterator<Item = Term>,
    ) -> Self {
        let mut sorts =
            Self { examples: Map::default(), elements: Map::default(), classes: UnionFind::new(2) };
        for clause in theory.predicates().flat_map(|predicate| predicate.clauses()) {
            sorts.note(theory, clause.head, theory.functor(clause.head), false);
        }
        let mut seen = Set::default();
        for (term, is_action) in atoms.map(|atom| (atom, false)).chain(actions.map(|action| (action, true))) {
            watch::tick();
            if seen.insert((term, is_action)) {
                let functor = if is_action { theory.functor(term) } else { theory.fluent_of(term) };
                sorts.note(theory, term, functor, is_action);
            }
        }
        // A rule may give a position values that no fact has.
        for axiom in theory.axioms.iter().filter(|it| !theory.is_fluent(it.functor) && !it.is_mirror()) {
            for (index, &argument) in theory.terms.arguments(axiom.clause.head).iter().enumerate() {
                if !theory.terms.is_ground(argument) {
                    let position = ArgumentPosition { functor: axiom.functor, is_action: false, index };
                    sorts.examples.remove(&position);
                }
            }
        }
        sorts
    }

    pub fn sort_of(&self, value: Term) -> Option<usize> {
        Some(self.classes.find(*self.elements.get(&value)?))
    }

    pub fn sort_at(&self, position: ArgumentPosition) -> Option<usize> {
        self.sort_of(*self.examples.get(&position)?)
    }

    pub fn values_of(&self, sort: usize) -> impl Iterator<Item = Term> {
        self.elements.keys().copied().filter(move |&value| self.sort_of(value) == Some(sort))
    }

    /// Whether a value is of the sort that an argument of a predicate has. None if that argument has no values.
    pub fn fits(&self, value: Term, functor: Functor, index: usize) -> Option<bool> {
        let sort = self.sort_at(ArgumentPosition { functor, is_action: false, index })?;
        Some(self.sort_of(value) == Some(sort))
    }

    fn note(&mut self, theory: &ActionTheory, term: Term, functor: Functor, is_action: bool) {
        watch::tick();
        let objects = functor.1 - usize::from(!is_action && theory.is_fluent(functor));
        for (index, &value) in theory.terms.arguments(term)[..objects].iter().enumerate() {
            if theory.terms.is_ground(value) {
                let position = ArgumentPosition { functor, is_action, index };
                let example = *self.examples.entry(position).or_insert(value);
                let [one, other] = [example, value].map(|value| {
                    *self.elements.entry(value).or_insert_with(|| match theory.terms.node(value) {
                        Node::Integer(_) => INTEGERS,
                        Node::Compound(Symbol::NIL | Symbol::CONS, _) => LISTS,
                        _ => self.classes.new_set(),
                    })
                });
                self.classes.union(one, other);
            }
        }
    }
}

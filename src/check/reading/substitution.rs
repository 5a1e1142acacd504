//! Unification among the terms of one clause, which needs no new terms.

use crate::hash::Map;
use crate::logic::{Node, Term, Terms, with_stack};

/// The values that a clause's equations give to its variables.
#[derive(Clone)]
pub struct Substitution<'t> {
    terms: &'t Terms,
    values: Map<Term, Term>,
    steps: usize,
}

/// Equations that share subterms can take exponential time, and cyclic ones never end.
const MOST_STEPS: usize = 2000;

impl<'t> Substitution<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        Self { terms, values: Map::default(), steps: 0 }
    }

    pub fn follow(&self, mut term: Term) -> Term {
        while let Some(&value) = self.values.get(&term) {
            term = value;
        }
        term
    }

    /// Whether binding the variables that `may_bind` accepts makes the terms equal. None if that takes too long to tell.
    pub fn unify(&mut self, left: Term, right: Term, may_bind: &impl Fn(u32) -> bool) -> Option<bool> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return None;
        }
        let terms = self.terms;
        let left = self.follow(left);
        let right = self.follow(right);
        if left == right {
            return Some(true);
        }
        for (variable, value) in [(left, right), (right, left)] {
            if matches!(terms.node(variable), Node::Variable(number) if may_bind(*number)) {
                self.values.insert(variable, value);
                return Some(true);
            }
        }
        if terms.functor(left).is_none() || terms.functor(left) != terms.functor(right) {
            return Some(false);
        }
        for (&left, &right) in terms.arguments(left).iter().zip(terms.arguments(right)) {
            if !with_stack(|| self.unify(left, right, may_bind))? {
                return Some(false);
            }
        }
        Some(true)
    }
}

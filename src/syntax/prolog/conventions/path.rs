//! One branch of the partial evaluation of a goal.

use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::logic::{Formula, Node, Symbol, Term, Terms};

/// The evaluation met something whose effect on the answer it cannot tell.
pub struct Undecided;

/// What is known on one branch, and what is left to prove on it.
///
/// An opaque term stands for a number that steers the search. Such a term must not reach the residual goals.
#[derive(Clone, Default)]
pub struct Path {
    /// The goals that were not evaluated, in order.
    pub residue: Vec<Formula>,
    /// The goals under a depth limit that were proved, and those that were given up, with where.
    pub proved: Vec<Term>,
    pub exceeded: Vec<(Term, Span)>,
    /// A counter has been used, or a cut has stopped it, so it no longer takes every value.
    pub has_counted: bool,
    values: Map<Term, Term>,
    /// The variables that may have a value when the residue runs. Any other is certainly unbound.
    exposed: Set<Term>,
}

impl Path {
    pub fn resolved(&self, term: Term, terms: &mut Terms) -> Term {
        terms.substituted(term, &mut |number, terms| {
            let variable = terms.variable(number);
            self.values.get(&variable).map_or(variable, |&value| self.resolved(value, terms))
        })
    }

    /// Whether a resolved term is a variable that certainly has no value.
    pub fn is_unbound(&self, term: Term, terms: &Terms) -> bool {
        terms.is_variable(term) && !self.exposed.contains(&term)
    }

    pub fn expose(&mut self, term: Term, terms: &Terms) {
        terms.walk(term, |part| {
            if terms.is_variable(part) {
                self.exposed.insert(part);
            }
            !terms.is_ground(part)
        });
    }

    /// Leaves a goal to be proved when the theory runs.
    pub fn postpone(&mut self, goal: &Formula, terms: &mut Terms) -> Result<(), Undecided> {
        let goal = goal.mapped(&mut |term| self.resolved(term, terms));
        let mut has_opaque = false;
        goal.each_term(&mut |term| {
            has_opaque |= terms.has_opaque(term);
            self.expose(term, terms);
        });
        if has_opaque {
            return Err(Undecided);
        }
        self.residue.push(goal);
        Ok(())
    }

    /// False if the terms cannot unify. What depends on the value of an exposed variable is postponed.
    pub fn unify(
        &mut self,
        left: Term,
        right: Term,
        span: Span,
        terms: &mut Terms,
    ) -> Result<bool, Undecided> {
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let mut left = self.resolved(left, terms);
            let mut right = self.resolved(right, terms);
            if left == right {
                continue;
            }
            if self.is_unbound(right, terms) || terms.is_variable(right) && !terms.is_variable(left) {
                std::mem::swap(&mut left, &mut right);
            }
            if terms.is_variable(left) {
                if terms.variables(left).is_subset(&terms.variables(right)) {
                    return Err(Undecided);
                }
                if !self.is_unbound(left, terms) {
                    self.postpone(&Formula::equation(left, right, span, terms), terms)?;
                }
                self.values.insert(left, right);
            } else if terms.functor(left).is_some() && terms.functor(left) == terms.functor(right) {
                let pairs = terms.arguments(left).iter().zip(terms.arguments(right));
                pending.extend(pairs.rev().map(|(&left, &right)| (left, right)));
            } else if may_be_equal(left, right, terms) || may_be_equal(right, left, terms) {
                return Err(Undecided);
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// An opaque term is a number or a list, and so no other atom.
fn may_be_equal(opaque: Term, other: Term, terms: &Terms) -> bool {
    let is_other_atom = terms.functor(other).is_some_and(|it| it.1 == 0 && it.0 != Symbol::NIL);
    matches!(terms.node(opaque), Node::Opaque(_)) && !is_other_atom
}

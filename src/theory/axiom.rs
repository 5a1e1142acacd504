//! One clause as a part of an action theory: its role, its action, its situation and its alternatives.

use std::cell::OnceCell;
use std::sync::Arc;

use super::branch::{Branch, branches, positives};
use super::situation::{action_of, objects, situation_variable};
use crate::diagnostic::Span;
use crate::logic::{Clause, FirstOrder, Formula, Functor, Symbol, Term, Terms};

/// A clause, with the action and the situation that it is about.
pub struct Axiom<'t> {
    pub clause: &'t Clause,
    /// The predicate of its head.
    pub functor: Functor,
    /// The action of a Poss axiom, or of a head that ends in `do(A, S)`.
    pub action: Option<Term>,
    /// The variable that the head ends in, alone or in `do(A, S)`.
    pub situation: Option<Term>,
    branches: OnceCell<Vec<Branch>>,
    terms: &'t Terms,
}

impl<'t> Axiom<'t> {
    pub(super) fn new(clause: &'t Clause, functor: Functor, successor: Symbol, terms: &'t Terms) -> Self {
        let action = action_of(clause, successor, terms);
        let situation = situation_variable(clause, terms);
        Self { clause, functor, action, situation, branches: OnceCell::new(), terms }
    }

    /// The alternatives of its body.
    pub fn branches(&self) -> &[Branch] {
        self.branches.get_or_init(|| branches(self.clause))
    }

    pub fn with_each_branch(&self) -> impl Iterator<Item = (&Self, &Branch)> {
        self.branches().iter().map(move |branch| (self, branch))
    }

    /// Whether some atom of its body passes the test, even one under a negation.
    pub fn any_goal(&self, test: impl Fn(Term) -> bool) -> bool {
        let mut found = false;
        self.clause.each_goal(|goal, _| found |= test(goal));
        found
    }

    /// Its body with quantifiers, whose free variables are those of the head. None if it has a cut.
    pub fn condition(&self) -> Option<FirstOrder> {
        let body = self.clause.body.as_deref().unwrap_or(const { &Formula::TRUE });
        FirstOrder::of(body, &self.terms.variables(self.clause.head), self.terms)
    }

    pub fn is_successor_axiom(&self) -> bool {
        self.action.is_some() && self.functor != Functor::POSS
    }

    /// The head's arguments without the last.
    pub fn objects(&self) -> &'t [Term] {
        objects(self.clause.head, self.terms)
    }

    /// The `move(X, Y)` of a goal `A = move(X, Y)`.
    pub fn pattern_in(&self, goal: Term) -> Option<Term> {
        let (Symbol::EQUALS, &[left, right]) = self.terms.parts(goal)? else { return None };
        let action = self.action.filter(|&action| self.terms.is_variable(action))?;
        let other = [(left, right), (right, left)].into_iter().find(|pair| pair.0 == action)?.1;
        self.terms.functor(other).map(|_| other)
    }

    /// Whether a condition is a goal such as `A = move(X, Y)`.
    pub fn is_pattern(&self, condition: &Formula) -> bool {
        matches!(condition, Formula::Atom(goal, _) if self.pattern_in(*goal).is_some())
    }

    /// Every action that the clause spells out, in its head or its body.
    pub fn patterns(&self) -> Vec<(Term, Option<Span>)> {
        let mut patterns = Vec::from_iter(self.head_pattern().map(|pattern| (pattern, self.clause.span)));
        self.clause.each_goal(|goal, span| {
            patterns.extend(self.pattern_in(goal).map(|pattern| (pattern, Some(span))))
        });
        patterns
    }

    /// The action that a branch is about. None if it may be about any.
    pub fn action_of(&self, branch: &Branch) -> Option<Term> {
        self.head_pattern().or_else(|| positives(branch).find_map(|(goal, _)| self.pattern_in(goal)))
    }

    /// Whether a branch carries the fluent over, as it is, from the situation before.
    pub fn is_frame(&self, branch: &Branch) -> bool {
        self.is_successor_axiom() && positives(branch).any(|(goal, _)| self.is_earlier_value(goal))
    }

    /// Whether a goal is the head itself, in the situation before the action.
    pub fn is_earlier_value(&self, goal: Term) -> bool {
        self.terms.functor(goal) == Some(self.functor)
            && objects(goal, self.terms) == self.objects()
            && self.terms.arguments(goal).last().copied() == self.situation
    }

    /// Whether its body is one call of its own predicate, as in a rule that makes a relation symmetric.
    pub fn is_mirror(&self) -> bool {
        matches!(self.clause.conjuncts(), [Formula::Atom(goal, _)] if self.terms.functor(*goal) == Some(self.functor))
    }

    /// Where a branch is written.
    pub fn span_of(&self, branch: &Branch) -> Option<Span> {
        // The first conditions may be common to all branches, and say nothing of this one.
        let is_own = |span: &Span| {
            self.branches().iter().filter(|other| other.iter().any(|part| part.span() == Some(*span))).count()
                == 1
        };
        let spans = || branch.iter().filter_map(Formula::span);
        spans().find(is_own).or(spans().next()).filter(|_| self.branches().len() > 1).or(self.clause.span)
    }

    /// The clause with only this branch for its body.
    pub fn narrowed(&self, branch: &Branch) -> Clause {
        Clause { body: Some(Arc::new(Formula::And(branch.clone()))), ..self.clause.clone() }
    }

    pub fn variables_in(&self, term: Term) -> Vec<u32> {
        let mut variables = Vec::new();
        self.terms.each_variable(term, &mut |number| variables.push(number));
        variables
    }

    pub fn name_of(&self, variable: u32) -> &'t str {
        &self.clause.variables[variable as usize]
    }

    pub fn show(&self, term: Term) -> String {
        self.clause.show(term, self.terms)
    }

    pub fn show_formula(&self, formula: &Formula) -> String {
        self.clause.show_formula(formula, self.terms)
    }

    fn head_pattern(&self) -> Option<Term> {
        self.action.filter(|&action| self.terms.functor(action).is_some())
    }
}

//! The built-in predicates that a proof can follow: unification, inequality and arithmetic.
//!
//! Adding a small number is a chain of [`Relation::Successor`]. Other arithmetic on symbolic objects is a relation about
//! which nothing is known, so two theories are proved alike only if they calculate in the same way.

use super::{Next, Scope, Test, Unfolder, Unfolding};
use crate::logic::{Symbol, Term};
use crate::proof::formula::{Guarded, Relation};
use crate::theory::builtins::Builtin;
use crate::theory::builtins::arithmetic::evaluate;

const LARGEST_OFFSET: i64 = 4;
const WIDEST_RANGE: i64 = 64;

impl<'d> Unfolder<'d> {
    /// None if the proof cannot follow this call.
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        goal: Term,
        scope: &Scope,
        next: Next<'_, 'd>,
    ) -> Option<Unfolding> {
        let goal = self.resolve(goal);
        let arguments = self.terms.arguments(goal).to_vec();
        let is_bound = |term: Term| self.substitution.unbound(term, &self.terms).is_empty();
        let is_known = |term: Term| self.terms.is_ground(term) && !self.terms.has_opaque(term);
        Some(match (builtin, &arguments[..]) {
            (Builtin::Output, _) => next(self),
            (Builtin::Unify, &[left, right]) => self.unify(left, right, next),
            (Builtin::Identical(true), &[left, right]) if is_bound(goal) => self.unify(left, right, next),
            (Builtin::Identical(false) | Builtin::Dif, _) => self.test(Test::Inequality(goal), scope, next),
            (Builtin::Kind(test), &[term]) if is_known(term) => self.provided(test(&self.terms, term), next),
            (Builtin::Compare(test), &[left, right]) if is_known(goal) => {
                let order = evaluate(left, &self.terms).ok()?.compare(evaluate(right, &self.terms).ok()?);
                self.provided(test(order), next)
            }
            (Builtin::Compare(_), _) if is_bound(goal) => self.uninterpreted(goal, None, next),
            (Builtin::Is, &[result, expression]) if is_known(expression) => {
                let value = evaluate(expression, &self.terms).ok()?.to_term(&mut self.terms);
                self.unify(result, value, next)
            }
            (Builtin::Is, &[result, expression]) if is_bound(expression) => {
                match self.offset_in(expression) {
                    Some((object, offset)) => self.add(object, offset, result, next),
                    None => self.uninterpreted(expression, Some(result), next),
                }
            }
            (Builtin::Succ, &[lower, higher]) if is_bound(lower) || is_bound(higher) => {
                let zero = self.terms.integer(0);
                let is_natural = self.terms.named(">=", &[lower, zero]);
                self.look_up(Relation::Successor, &[lower, higher], &mut |it| {
                    it.uninterpreted(is_natural, None, next)
                })
            }
            (Builtin::Between, &[low, high, result]) => {
                let [low, high] = [self.terms.integer_value(low)?, self.terms.integer_value(high)?];
                (high.checked_sub(low)? <= WIDEST_RANGE).then_some(())?;
                let mut each = |value: i64| {
                    let value = self.terms.integer(value);
                    self.unify(result, value, next)
                };
                (low..=high).map(&mut each).collect::<Result<Vec<_>, _>>().map(Guarded::any)
            }
            _ => return None,
        })
    }

    fn provided(&mut self, holds: bool, next: Next<'_, 'd>) -> Unfolding {
        if holds { next(self) } else { Ok(Guarded::FALSE) }
    }

    /// The `X` and the small integer of `X + 1`, `1 + X` or `X - 1`.
    fn offset_in(&self, expression: Term) -> Option<(Term, i64)> {
        let (name, &[left, right]) = self.terms.parts(expression)? else { return None };
        let (object, offset) = match (self.terms.name(name), self.terms.integer_value(right)) {
            ("+", Some(offset)) => (left, offset),
            ("-", Some(offset)) => (left, offset.checked_neg()?),
            ("+", None) => (right, self.terms.integer_value(left)?),
            _ => return None,
        };
        let is_small = (-LARGEST_OFFSET..=LARGEST_OFFSET).contains(&offset);
        (is_small && self.terms.is_variable(object)).then_some((object, offset))
    }

    fn add(&mut self, object: Term, offset: i64, result: Term, next: Next<'_, 'd>) -> Unfolding {
        if offset == 0 {
            return self.unify(result, object, next);
        }
        let variable = self.new_variable();
        let beside = if offset.abs() == 1 { result } else { self.terms.variable(variable as usize) };
        let pair = if offset > 0 { [object, beside] } else { [beside, object] };
        self.look_up(Relation::Successor, &pair, &mut |it| {
            it.add(beside, offset - offset.signum(), result, next)
        })
    }

    /// A relation between the symbolic objects of a comparison, or between those of an expression and its value.
    fn uninterpreted(&mut self, term: Term, value: Option<Term>, next: Next<'_, 'd>) -> Unfolding {
        let term = self.resolve(term);
        let mut arguments = Vec::new();
        let form = self.terms.substituted(term, &mut |number, terms| {
            arguments.push(terms.variable(number));
            terms.variable(0)
        });
        let form = if value.is_some() { self.terms.compound(Symbol::EQUALS, &[form]) } else { form };
        arguments.extend(value);
        self.look_up(Relation::Arithmetic(form), &arguments, next)
    }
}

//! Proves a call of a built-in predicate.

use super::{Flow, Next, Proof, Prover, Scope};
use crate::diagnostic::Span;
use crate::limits::PLAN_STEPS;
use crate::logic::{Arguments, FramedTerm, Functor, Node, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::theory::builtins::Builtin;
use crate::theory::builtins::arithmetic::{Number, evaluate};
use crate::theory::builtins::functions::{FunctionResult, needs};
use crate::theory::{Predicate, is_unsupported_builtin};

impl<'a> Prover<'a> {
    pub fn call_builtin(
        &mut self,
        builtin: Builtin,
        goal: FramedTerm,
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        let arguments = Arguments::from_slice(self.terms.arguments(goal.term));
        let argument = |position: usize| goal.with(arguments[position]);
        let holds = match builtin {
            Builtin::Unify => return self.unify(argument(0), argument(1), next),
            Builtin::Is => {
                let value = self.number(argument(1))?.to_term(self.terms);
                return self.unify(argument(0), FramedTerm::ground(value), next);
            }
            Builtin::Compare(accepts) => {
                accepts(self.number(argument(0))?.compare(self.number(argument(1))?))
            }
            Builtin::Order(accepts) => {
                let (both, _) = self.with_variables_by_age(goal)?;
                accepts(self.terms.compare(self.terms.arguments(both)[0], self.terms.arguments(both)[1]))
            }
            Builtin::Kind(test) => {
                let term = self.value(argument(0))?;
                test(self.terms, term)
            }
            Builtin::IsBound(wanted) => {
                self.terms.is_variable(self.work.bindings.follow(self.terms, argument(0)).term) != wanted
            }
            Builtin::Variant => self.value(argument(0))? == self.value(argument(1))?,
            Builtin::CurrentPredicate => self.is_defined(argument(0))?,
            Builtin::Output => true,
            Builtin::Dif => return self.dif(goal, next),
            Builtin::Identical(wanted) => self.are_identical(argument(0), argument(1))? == wanted,
            Builtin::Extension(extension) => {
                let Some(Functor(name, _)) = self.terms.functor(goal.term) else { return Ok(Flow::More) };
                let function = |terms: &mut Terms, arguments: &[Term]| Ok(extension(terms, name, arguments));
                return self.call_function(function, goal, next);
            }
            Builtin::Length => return self.length(argument(0), argument(1), next),
            Builtin::Succ => return self.succ(argument(0), argument(1), next),
            Builtin::Between => return self.between(argument(0), argument(1), argument(2), next),
            Builtin::Function(function, _) => return self.call_function(function, goal, next),
            Builtin::Call => {
                let extra: Vec<FramedTerm> = (1..arguments.len()).map(argument).collect();
                return self.call_closure(argument(0), &extra, scope, next);
            }
        };
        if holds { next(self) } else { Ok(Flow::More) }
    }

    /// Whether the theory's files define or declare `Name/Arity`.
    fn is_defined(&mut self, indicator: FramedTerm) -> Result<bool, Stop> {
        let indicator = self.value(indicator)?;
        let terms = &*self.terms;
        let wanted = "the name and arity of a predicate that is not built in";
        let refusal = || self.wrong_argument("current_predicate/1", wanted, indicator);
        let Some((Symbol::SLASH, &[name, arity])) = terms.parts(indicator) else { return Err(refusal()) };
        let (Some((symbol, [])), &Node::Integer(arity @ 0..)) = (terms.parts(name), terms.node(arity)) else {
            return Err(refusal());
        };
        let name = terms.name(symbol);
        let arity = usize::try_from(arity).unwrap_or(usize::MAX);
        // A predicate whose situation was moved has another symbol with the same spelling.
        let is_written = |predicate: &Predicate| {
            predicate.functor.1 == arity
                && terms.name(predicate.functor.0) == name
                && (predicate.declared_at.is_some()
                    || predicate.clauses().iter().any(|it| it.span.is_some_and(|span| span != Span::LIBRARY)))
        };
        if self.rules.predicates().iter().any(is_written) {
            return Ok(true);
        }
        if self.rules.knows(Functor(symbol, arity)) || is_unsupported_builtin(name, arity) {
            return Err(refusal());
        }
        Ok(false)
    }

    fn length(&mut self, list: FramedTerm, length: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let mut known = 0;
        let mut tail = self.work.bindings.follow(self.terms, list);
        while let Some((Symbol::CONS, &[_, rest])) = self.terms.parts(tail.term) {
            known += 1;
            tail = self.work.bindings.follow(self.terms, tail.with(rest));
        }
        self.work.bindings.effort += known as u64;
        let wanted = self.integer_if_bound(length, "length/2")?;
        if let Some(negative @ ..0) = wanted {
            return Err(Stop::input(format!("length/2 takes natural numbers, not {negative}")));
        }
        if self.terms.atom_name(tail.term) == Some("[]") {
            return self.unify_number(length, known, next);
        }
        if !self.terms.is_variable(tail.term) {
            let list = self.value(list)?;
            return Err(self.wrong_argument("length/2", "a list", list));
        }
        let totals = wanted.map_or(known..=i64::MAX, |wanted| wanted.max(known)..=wanted);
        self.try_each(totals, |prover, total| {
            prover.check_limits()?;
            let missing = usize::try_from(total - known).ok().filter(|&missing| missing <= PLAN_STEPS);
            let missing =
                missing.ok_or_else(|| Stop::input("length/2 makes lists of 0 to 2,000,000 items"))?;
            let items: Vec<Term> = (0..missing).map(|number| prover.terms.variable(number)).collect();
            let fresh = prover.terms.list(&items);
            prover.work.bindings.effort += missing as u64;
            prover.unify_with(tail, fresh, missing, &mut |prover| prover.unify_number(length, total, next))
        })
    }

    fn succ(&mut self, before: FramedTerm, after: FramedTerm, next: Next<'_, 'a>) -> Proof {
        match (self.integer_if_bound(before, "succ/2")?, self.integer_if_bound(after, "succ/2")?) {
            (Some(wrong @ (..0 | i64::MAX)), _) | (_, Some(wrong @ ..0)) => {
                Err(Stop::input(format!("succ/2 takes natural numbers, not {wrong}")))
            }
            (Some(known), _) => self.unify_number(after, known + 1, next),
            (None, Some(0)) => Ok(Flow::More),
            (None, Some(known)) => self.unify_number(before, known - 1, next),
            (None, None) => Err(Stop::input("succ/2 needs a number here, but a variable is unbound")),
        }
    }

    fn between(&mut self, low: FramedTerm, high: FramedTerm, value: FramedTerm, next: Next<'_, 'a>) -> Proof {
        let high = match self.terms.atom_name(self.work.bindings.follow(self.terms, high).term) {
            Some("inf" | "infinite") => Some(i64::MAX),
            _ => self.integer_if_bound(high, "between/3")?,
        };
        let (Some(low), Some(high)) = (self.integer_if_bound(low, "between/3")?, high) else {
            return Err(Stop::input("between/3 needs a number here, but a variable is unbound"));
        };
        if let Some(value) = self.integer_if_bound(value, "between/3")? {
            return if (low..=high).contains(&value) { next(self) } else { Ok(Flow::More) };
        }
        self.try_each(low..=high, |prover, number| {
            prover.check_limits()?;
            prover.unify_number(value, number, next)
        })
    }

    /// None for an unbound variable. Unlike `is`, these predicates evaluate no expression.
    fn integer_if_bound(&mut self, argument: FramedTerm, predicate: &str) -> Result<Option<i64>, Stop> {
        let term = self.value(argument)?;
        match *self.terms.node(term) {
            Node::Integer(value) => Ok(Some(value)),
            Node::Variable(_) => Ok(None),
            _ => Err(self.wrong_argument(predicate, "an integer", term)),
        }
    }

    pub fn wrong_argument(&self, predicate: &str, wanted: &str, found: Term) -> Stop {
        Stop::input(format!("{predicate} {}", needs(wanted, found, self.terms)))
    }

    fn number(&mut self, expression: FramedTerm) -> Result<Number, Stop> {
        let term = self.value(expression)?;
        self.work.bindings.effort += u64::from(self.terms.size(term));
        evaluate(term, self.terms).map_err(Stop::input)
    }

    pub fn unify_number(&mut self, bound: FramedTerm, value: i64, next: Next<'_, 'a>) -> Proof {
        let value = self.terms.integer(value);
        self.unify(bound, FramedTerm::ground(value), next)
    }

    /// Computes an answer from the arguments as they stand, and unifies with that.
    fn call_function(
        &mut self,
        function: impl FnOnce(&mut Terms, &[Term]) -> Result<FunctionResult, String>,
        goal: FramedTerm,
        next: Next<'_, 'a>,
    ) -> Proof {
        let (call, variables) = self.with_variables_by_age(goal)?;
        let arguments = Arguments::from_slice(self.terms.arguments(call));
        let bytes = self.terms.bytes();
        let answer = function(self.terms, &arguments).map_err(|cause| {
            // Where the library calls it, the user has written another predicate.
            let functor = self.terms.functor(call).filter(|&it| self.terms.written_functor(it) == it);
            let name = functor.map_or("this goal".into(), |functor| self.terms.show_functor(functor));
            Stop::input(format!("{name} {cause}"))
        })?;
        self.work.bindings.effort += u64::from(self.terms.size(call)) + (self.terms.bytes() - bytes) as u64;
        match answer {
            FunctionResult::Holds(true) => next(self),
            FunctionResult::Holds(false) => Ok(Flow::More),
            FunctionResult::Fresh(position, term) => {
                self.unify_with_fresh(goal.argument(position, self.terms), term, next)
            }
            FunctionResult::Values(values) => {
                let (given, wanted): (Vec<Term>, Vec<Term>) =
                    values.iter().map(|&(at, value)| (arguments[at], value)).unzip();
                let [given, wanted] = [given, wanted].map(|side| self.terms.compound(Symbol::EQUALS, &side));
                self.with_values(&variables, |prover, scope| {
                    prover.unify(scope.of(given), scope.of(wanted), next)
                })
            }
            FunctionResult::AnyOf(position, values) => self.with_values(&variables, |prover, scope| {
                let argument = scope.of(arguments[position]);
                prover.try_each(values, |prover, value| prover.unify(argument, scope.of(value), next))
            }),
        }
    }
}

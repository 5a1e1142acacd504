//! The predicates that no clause defines. None of them has an effect outside the proof.

use std::cmp::Ordering;

use super::arithmetic::{Number, evaluate};
use super::functions::{self, Function, is_atomic, is_number, needs};
use super::predicate::Predicate;
use super::prover::{Flow, Next, Proof, Prover, Scope};
use super::text::{self, Form, change_case, convert, parse_number};
use super::unsupported::is_unsupported_builtin;
use crate::diagnostic::Span;
use crate::limits::PLAN_STEPS;
use crate::logic::{Arguments, Bound, Functor, Node, Symbol, Term, Terms};
use crate::stop::Stop;

/// How a predicate that has no clauses is proved.
#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Unify,
    Is,
    /// Compares two numbers.
    Compare(fn(Ordering) -> bool),
    /// Compares two terms in the standard order.
    Order(fn(Ordering) -> bool),
    /// `==` if true, and `\==` if false.
    Identical(bool),
    /// `=@=`
    Variant,
    /// `var` if false, and `nonvar` if true.
    IsBound(bool),
    Kind(fn(&Terms, Term) -> bool),
    Dif,
    Length,
    Succ,
    Between,
    CurrentPredicate,
    /// With its [modes](Self::modes).
    Function(Function, Modes),
    Call,
    /// Succeeds, and prints nothing.
    Output,
    /// Any of a rulesheet's.
    Calculation,
}

type Modes = &'static [&'static [usize]];

/// The others follow from the first argument.
const FROM_FIRST: Modes = &[&[0]];

impl Builtin {
    #[rustfmt::skip]
    pub const ALL: &[(&str, usize, Self)] = &[
        ("=", 2, Self::Unify),
        ("is", 2, Self::Is),
        ("=:=", 2, Self::Compare(Ordering::is_eq)),
        ("=\\=", 2, Self::Compare(Ordering::is_ne)),
        ("<", 2, Self::Compare(Ordering::is_lt)),
        (">", 2, Self::Compare(Ordering::is_gt)),
        ("=<", 2, Self::Compare(Ordering::is_le)),
        (">=", 2, Self::Compare(Ordering::is_ge)),
        ("==", 2, Self::Identical(true)),
        ("\\==", 2, Self::Identical(false)),
        ("=@=", 2, Self::Variant),
        ("@<", 2, Self::Order(Ordering::is_lt)),
        ("@>", 2, Self::Order(Ordering::is_gt)),
        ("@=<", 2, Self::Order(Ordering::is_le)),
        ("@>=", 2, Self::Order(Ordering::is_ge)),
        ("var", 1, Self::IsBound(false)),
        ("nonvar", 1, Self::IsBound(true)),
        ("ground", 1, Self::Kind(Terms::is_ground)),
        ("atom", 1, Self::Kind(|terms, term| terms.atom_name(term).is_some_and(|name| name != "[]"))),
        ("atomic", 1, Self::Kind(is_atomic)),
        ("callable", 1, Self::Kind(|terms, term| terms.functor(term).is_some_and(|it| it.0 != Symbol::NIL))),
        ("compound", 1, Self::Kind(|terms, term| !terms.arguments(term).is_empty())),
        ("integer", 1, Self::Kind(|terms, term| matches!(terms.node(term), Node::Integer(_)))),
        ("float", 1, Self::Kind(|terms, term| matches!(terms.node(term), Node::Float(_)))),
        ("number", 1, Self::Kind(is_number)),
        ("string", 1, Self::Kind(|terms, term| matches!(terms.node(term), Node::Text(_)))),
        ("is_list", 1, Self::Kind(|terms, term| terms.items(term).is_some())),
        ("dif", 2, Self::Dif),
        ("length", 2, Self::Length),
        ("succ", 2, Self::Succ),
        ("between", 3, Self::Between),
        ("current_predicate", 1, Self::CurrentPredicate),
        ("plus", 3, Self::Function(functions::plus, &[&[0, 1], &[0, 2], &[1, 2]])),
        ("functor", 3, Self::Function(functions::functor, &[&[0], &[1, 2]])),
        ("=..", 2, Self::Function(functions::univ, &[&[0], &[1]])),
        ("copy_term", 2, Self::Function(functions::copy_term, FROM_FIRST)),
        ("term_variables", 2, Self::Function(functions::term_variables, FROM_FIRST)),
        ("compare", 3, Self::Function(functions::compare, &[&[1, 2]])),
        ("must_be", 2, Self::Function(functions::must_be, &[])),
        ("sort", 2, Self::Function(functions::sort, FROM_FIRST)),
        ("msort", 2, Self::Function(functions::msort, FROM_FIRST)),
        ("keysort", 2, Self::Function(functions::keysort, FROM_FIRST)),
        ("sort", 4, Self::Function(functions::sort_on_key, &[&[0, 1, 2]])),
        ("atom_length", 2, Self::Function(text::atom_length, FROM_FIRST)),
        ("atomic_list_concat", 2, Self::Function(text::atomic_list_concat, FROM_FIRST)),
        ("atomic_list_concat", 3, Self::Function(text::atomic_list_concat, &[&[0, 1]])),
        ("atom_number", 2, Self::Function(|terms, it| parse_number(0, Form::Atom, terms, it), FROM_FIRST)),
        ("number_string", 2, Self::Function(|terms, it| parse_number(1, Form::String, terms, it), &[&[1]])),
        ("atom_chars", 2, Self::Function(|terms, it| convert([Form::Atom, Form::Chars], terms, it), FROM_FIRST)),
        ("atom_codes", 2, Self::Function(|terms, it| convert([Form::Atom, Form::Codes], terms, it), FROM_FIRST)),
        ("atom_string", 2, Self::Function(|terms, it| convert([Form::Atom, Form::String], terms, it), FROM_FIRST)),
        ("number_chars", 2, Self::Function(|terms, it| convert([Form::Number, Form::Chars], terms, it), FROM_FIRST)),
        ("number_codes", 2, Self::Function(|terms, it| convert([Form::Number, Form::Codes], terms, it), FROM_FIRST)),
        ("string_chars", 2, Self::Function(|terms, it| convert([Form::String, Form::Chars], terms, it), FROM_FIRST)),
        ("string_codes", 2, Self::Function(|terms, it| convert([Form::String, Form::Codes], terms, it), FROM_FIRST)),
        ("name", 2, Self::Function(|terms, it| convert([Form::NumberOrAtom, Form::Codes], terms, it), FROM_FIRST)),
        ("upcase_atom", 2, Self::Function(|terms, it| change_case(str::to_uppercase, terms, it), FROM_FIRST)),
        ("downcase_atom", 2, Self::Function(|terms, it| change_case(str::to_lowercase, terms, it), FROM_FIRST)),
        ("call", 1, Self::Call), ("call", 2, Self::Call), ("call", 3, Self::Call), ("call", 4, Self::Call),
        ("call", 5, Self::Call), ("call", 6, Self::Call), ("call", 7, Self::Call), ("call", 8, Self::Call),
        ("write", 1, Self::Output), ("writeln", 1, Self::Output), ("writeq", 1, Self::Output),
        ("print", 1, Self::Output), ("write_canonical", 1, Self::Output), ("write_term", 2, Self::Output),
        ("format", 1, Self::Output), ("format", 2, Self::Output), ("writef", 1, Self::Output),
        ("writef", 2, Self::Output), ("portray_clause", 1, Self::Output), ("put_char", 1, Self::Output),
        ("nl", 0, Self::Output), ("tab", 1, Self::Output), ("flush_output", 0, Self::Output),
        ("ttyflush", 0, Self::Output),
    ];

    /// The arguments that it waits for. Prolog would stop with an error, or test an inequality too early.
    pub fn inputs(self, arguments: &[Term]) -> &[Term] {
        match self {
            Self::Is => &arguments[1..],
            Self::Compare(_) | Self::Identical(false) | Self::Between => &arguments[..2],
            _ => &[],
        }
    }

    /// Sets of argument positions. If all those of one set are ground, then binding the other arguments
    /// before the call gives the same answers as binding them after it. That always holds of a ground call.
    pub fn modes(self) -> Modes {
        match self {
            Self::Unify | Self::Dif | Self::Call | Self::Output | Self::Calculation => &[&[]],
            Self::Is => &[&[1]],
            Self::Between => &[&[0, 1]],
            Self::Length | Self::Succ => &[&[0], &[1]],
            Self::Function(_, modes) => modes,
            Self::Compare(_)
            | Self::Order(_)
            | Self::Identical(_)
            | Self::Variant
            | Self::CurrentPredicate
            | Self::IsBound(_)
            | Self::Kind(_) => &[],
        }
    }

    /// Whether it copes with opaque constants. The prover lets no other built-in see one.
    pub fn takes_opaque(self) -> bool {
        matches!(
            self,
            Self::Unify
                | Self::Dif
                | Self::Identical(_)
                | Self::Call
                | Self::Output
                | Self::IsBound(_)
                | Self::Calculation
        )
    }
}

impl<'a> Prover<'a> {
    pub(super) fn call_builtin(
        &mut self,
        builtin: Builtin,
        goal: Bound,
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        let arguments = Arguments::from_slice(self.terms.arguments(goal.term));
        let argument = |position: usize| goal.with(arguments[position]);
        let holds = match builtin {
            Builtin::Unify => return self.unify(argument(0), argument(1), next),
            Builtin::Is => {
                let value = self.number(argument(1))?.to_term(self.terms);
                return self.unify(argument(0), Bound::ground(value), next);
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
            Builtin::Calculation => return self.calculate(goal, next),
            Builtin::Length => return self.length(argument(0), argument(1), next),
            Builtin::Succ => return self.succ(argument(0), argument(1), next),
            Builtin::Between => return self.between(argument(0), argument(1), argument(2), next),
            Builtin::Function(function, _) => return self.call_function(function, goal, next),
            Builtin::Call => {
                let extra: Vec<Bound> = (1..arguments.len()).map(argument).collect();
                return self.call_closure(argument(0), &extra, scope, next);
            }
        };
        if holds { next(self) } else { Ok(Flow::More) }
    }

    /// Whether the theory's files define or declare `Name/Arity`.
    fn is_defined(&mut self, indicator: Bound) -> Result<bool, Stop> {
        let indicator = self.value(indicator)?;
        let terms = &*self.terms;
        let refusal = || {
            let wanted = "the name and arity of a predicate that is not built in";
            Stop::input(format!("current_predicate/1 {}", needs(wanted, indicator, terms)))
        };
        let Some((Symbol::SLASH, &[name, arity])) = terms.parts(indicator) else { return Err(refusal()) };
        let (Some((symbol, [])), &Node::Integer(arity @ 0..)) = (terms.parts(name), terms.node(arity)) else {
            return Err(refusal());
        };
        let (name, arity) = (terms.name(symbol), arity as usize);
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

    fn length(&mut self, list: Bound, length: Bound, next: Next<'_, 'a>) -> Proof {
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
            return Err(Stop::input(format!("length/2 {}", needs("a list", list, self.terms))));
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

    fn succ(&mut self, before: Bound, after: Bound, next: Next<'_, 'a>) -> Proof {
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

    fn between(&mut self, low: Bound, high: Bound, value: Bound, next: Next<'_, 'a>) -> Proof {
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
    fn integer_if_bound(&mut self, argument: Bound, predicate: &str) -> Result<Option<i64>, Stop> {
        let term = self.value(argument)?;
        match *self.terms.node(term) {
            Node::Integer(value) => Ok(Some(value)),
            Node::Variable(_) => Ok(None),
            _ => Err(Stop::input(format!("{predicate} {}", needs("an integer", term, self.terms)))),
        }
    }

    fn number(&mut self, expression: Bound) -> Result<Number, Stop> {
        let term = self.value(expression)?;
        self.work.bindings.effort += u64::from(self.terms.size(term));
        evaluate(term, self.terms).map_err(Stop::input)
    }

    pub(super) fn unify_number(&mut self, bound: Bound, value: i64, next: Next<'_, 'a>) -> Proof {
        let value = self.terms.integer(value);
        self.unify(bound, Bound::ground(value), next)
    }
}

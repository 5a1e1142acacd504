//! The predicates that no clause defines. None of them has an effect outside the proof.

pub mod arithmetic;
pub mod functions;
mod text;
pub mod unsupported;

use std::cmp::Ordering;

use self::functions::{Function, FunctionResult, is_atomic, is_number};
use self::text::{Form, change_case, convert, parse_number};
use crate::logic::{Node, Symbol, Term, Terms};

/// How a predicate that has no clauses is proved.
#[derive(Clone, Copy)]
pub enum Builtin {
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
    /// One that a front end adds. It is given the predicate's name, and it fails where Prolog's would be in error.
    Extension(Extension),
}

/// Answers a call of a built-in predicate that a front end adds, given its name and its arguments.
pub type Extension = fn(&mut Terms, Symbol, &[Term]) -> FunctionResult;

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
            Self::Unify | Self::Dif | Self::Call | Self::Output | Self::Extension(_) => &[&[]],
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
                | Self::Extension(_)
        )
    }
}

//! The constructs of programs and of the formulas that they test.

use crate::hash::Map;
use crate::logic::{Arguments, Functor, Node, Symbol, Term, Terms, with_stack};
use crate::theory::Theory;

/// A test that `if`, `while` or `achieve` makes. That it fails is no reason for a program to have no execution.
pub const GUARD: &str = "$guard";
/// `achieve`, where the planner is not to be asked.
pub const ACHIEVE_BY_STEPS: &str = "$achieve";

/// The outermost construct of a program.
#[derive(Clone, Copy)]
pub enum Program {
    Sequence(Term, Term),
    Choice(Term, Term),
    Test(Term),
    Guard(Term),
    If(Term, [Term; 2]),
    While(Term, Term),
    Star(Term),
    /// `pi`, with the name that it binds.
    Pick(Term, Term),
    Achieve(Term),
    AchieveBySteps(Term),
    /// An action or a procedure.
    Call,
}

impl Program {
    pub fn of(program: Term, theory: &Theory) -> Self {
        let Some((name, arguments)) = theory.terms.parts(program) else { return Self::Call };
        match (theory.terms.name(name), arguments) {
            (":", &[first, second]) => Self::Sequence(first, second),
            ("#", &[first, second]) => Self::Choice(first, second),
            ("?", &[test]) => Self::Test(test),
            (GUARD, &[test]) => Self::Guard(test),
            ("if", &[test, then, otherwise]) => Self::If(test, [then, otherwise]),
            ("while", &[test, body]) => Self::While(test, body),
            ("star", &[body]) => Self::Star(body),
            ("pi", &[name, body]) if theory.terms.arguments(name).is_empty() => Self::Pick(name, body),
            ("achieve", &[goal]) if !steps(theory).any(|it| it == Functor(name, 1)) => Self::Achieve(goal),
            (ACHIEVE_BY_STEPS, &[goal]) => Self::AchieveBySteps(goal),
            _ => Self::Call,
        }
    }
}

/// The procedures and the actions that the theory names, with repeats.
pub fn steps(theory: &Theory) -> impl Iterator<Item = Functor> {
    let clauses =
        [Functor::PROCEDURE, Functor::DECLARATION, Functor::POSS].map(|it| theory.rules.clauses(it));
    clauses
        .into_iter()
        .flatten()
        .filter_map(|clause| theory.terms.functor(theory.terms.arguments(clause.head)[0]))
}

/// The outermost connective of a formula.
#[derive(Clone, Copy)]
pub enum Connective {
    And(Term, Term),
    Or(Term, Term),
    Implies(Term, Term),
    Equivalent(Term, Term),
    Not(Term),
    /// Each with the name that it binds.
    Some(Term, Term),
    All(Term, Term),
    Atom,
}

impl Connective {
    pub fn of(formula: Term, terms: &Terms) -> Self {
        let Some((name, arguments)) = terms.parts(formula) else { return Self::Atom };
        match (terms.name(name), arguments) {
            ("&", &[left, right]) => Self::And(left, right),
            ("v", &[left, right]) => Self::Or(left, right),
            ("=>", &[left, right]) => Self::Implies(left, right),
            ("<=>", &[left, right]) => Self::Equivalent(left, right),
            ("-", &[inner]) => Self::Not(inner),
            ("some", &[name, inner]) => Self::Some(name, inner),
            ("all", &[name, inner]) => Self::All(name, inner),
            _ => Self::Atom,
        }
    }
}

/// Says that a formula has no proof. Unlike `-`, it never binds a variable.
pub fn unprovable(formula: Term, terms: &mut Terms) -> Term {
    let no_name = terms.named("$none", &[]);
    let closed = terms.named("some", &[no_name, formula]);
    terms.named("-", &[closed])
}

/// The term with a value in place of a name, except where `pi`, `some` or `all` binds that name again.
pub fn with_value(term: Term, name: Term, value: Term, terms: &mut Terms) -> Term {
    substituted(term, name, terms, &mut Map::from_iter([(name, value)]))
}

fn substituted(term: Term, name: Term, terms: &mut Terms, done: &mut Map<Term, Term>) -> Term {
    if let Some(&result) = done.get(&term) {
        return result;
    }
    let Some((symbol, arguments @ [first, ..])) = terms.parts(term) else { return term };
    if *first == name && arguments.len() == 2 && binds(symbol, terms) {
        return term;
    }
    let mut arguments = Arguments::from_slice(arguments);
    for argument in &mut arguments {
        *argument = with_stack(|| substituted(*argument, name, terms, done));
    }
    *done.entry(term).or_insert(terms.intern(Node::Compound(symbol, arguments)))
}

fn binds(symbol: Symbol, terms: &Terms) -> bool {
    matches!(terms.name(symbol), "pi" | "some" | "all")
}

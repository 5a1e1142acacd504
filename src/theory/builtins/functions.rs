//! The built-in predicates that work out their one answer from their arguments: those on terms, and sorting.

use std::cmp::Ordering;

use super::arithmetic::evaluate;
use crate::hash::Set;
use crate::logic::{Functor, Node, Term, Terms};

/// Computes a built-in predicate's answer from its arguments as they stand, or says what is wrong with them.
pub type Function = fn(&mut Terms, &[Term]) -> Computed;

/// What a [`Function`] returns.
pub type Computed = Result<FunctionResult, String>;

/// What a [`Function`] has found.
pub enum FunctionResult {
    /// The call holds or fails as it is.
    Holds(bool),
    /// The arguments at these positions must unify with these terms, whose variables are those of the call.
    Values(Vec<(usize, Term)>),
    /// The argument at this position must unify with a term whose variables are new.
    Fresh(usize, Term),
    /// The argument at this position unifies with each of these terms in turn, whose variables are those of the call.
    AnyOf(usize, Vec<Term>),
}

impl FunctionResult {
    pub fn at(position: usize, value: Term) -> Self {
        Self::Values(vec![(position, value)])
    }
}

const MOST_ARGUMENTS: i64 = 1 << 16;

/// The end of a message about an argument that is not what a predicate needs.
pub fn needs(what: &str, found: Term, terms: &Terms) -> String {
    match terms.node(found) {
        Node::Variable(_) => format!("needs {what} here, but a variable is unbound"),
        _ => format!("needs {what} here, not {:.60}", terms.show(found)),
    }
}

pub fn list_items(list: Term, terms: &Terms) -> Result<Vec<Term>, String> {
    terms.items(list).ok_or_else(|| needs("a list", list, terms))
}

pub fn plus(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let (position, sign, operands) = match arguments.iter().position(|&it| terms.is_variable(it)) {
        Some(position @ (0 | 1)) => (position, "-", [arguments[2], arguments[1 - position]]),
        _ => (2, "+", [arguments[0], arguments[1]]),
    };
    if let Some(&other) = operands.iter().find(|&&it| !is_number(terms, it)) {
        return Err(needs("a number", other, terms));
    }
    let expression = terms.named(sign, &operands);
    let value = evaluate(expression, terms).map_err(|cause| format!("fails: {cause}"))?;
    Ok(FunctionResult::at(position, value.to_term(terms)))
}

pub fn functor(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let [term, name, arity] = [0, 1, 2].map(|at| arguments[at]);
    if !terms.is_variable(term) {
        let arity = terms.integer(terms.arguments(term).len() as i64);
        return Ok(FunctionResult::Values(vec![(1, principal(term, terms)), (2, arity)]));
    }
    match (terms.node(arity), terms.parts(name)) {
        (Node::Integer(0), _) if is_atomic(terms, name) => Ok(FunctionResult::at(0, name)),
        (&Node::Integer(arity @ 1..=MOST_ARGUMENTS), Some((name, []))) => {
            Ok(FunctionResult::Fresh(0, terms.most_general(Functor(name, arity as usize))))
        }
        _ => Err("needs a term, or else a name and an arity of at most 65,536".into()),
    }
}

/// `=..`
pub fn univ(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let term = arguments[0];
    if !terms.is_variable(term) {
        let items = [&[principal(term, terms)], terms.arguments(term)].concat();
        return Ok(FunctionResult::at(1, terms.list(&items)));
    }
    match list_items(arguments[1], terms)?[..] {
        [only] if is_atomic(terms, only) => Ok(FunctionResult::at(0, only)),
        [first, ref rest @ ..] => match terms.parts(first) {
            Some((name, [])) => Ok(FunctionResult::at(0, terms.compound(name, rest))),
            _ => Err(needs("a name", first, terms)),
        },
        [] => Err("needs a list that starts with a name".into()),
    }
}

/// A compound's name, or any other term itself.
fn principal(term: Term, terms: &mut Terms) -> Term {
    terms.functor(term).map_or(term, |Functor(name, _)| terms.compound(name, &[]))
}

pub fn is_atomic(terms: &Terms, term: Term) -> bool {
    terms.is_ground(term) && terms.arguments(term).is_empty()
}

pub fn is_number(terms: &Terms, term: Term) -> bool {
    matches!(terms.node(term), Node::Integer(_) | Node::Float(_))
}

pub fn copy_term(_: &mut Terms, arguments: &[Term]) -> Computed {
    Ok(FunctionResult::Fresh(1, arguments[0]))
}

pub fn term_variables(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let mut seen = Set::default();
    let mut variables = Vec::new();
    terms.walk(arguments[0], |part| {
        if terms.is_variable(part) && seen.insert(part) {
            variables.push(part);
        }
        !terms.is_ground(part)
    });
    Ok(FunctionResult::at(1, terms.list(&variables)))
}

pub fn compare(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let sign = match terms.compare(arguments[1], arguments[2]) {
        Ordering::Less => "<",
        Ordering::Equal => "=",
        Ordering::Greater => ">",
    };
    Ok(FunctionResult::at(0, terms.named(sign, &[])))
}

pub fn must_be(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let term = arguments[1];
    let integer = terms.integer_value(term);
    let (is_right, what) = match terms.atom_name(arguments[0]) {
        Some("integer") => (integer.is_some(), "an integer"),
        Some("nonneg") => (integer >= Some(0), "a natural number"),
        Some("positive_integer") => (integer > Some(0), "a positive integer"),
        Some("number") => (is_number(terms, term), "a number"),
        Some("atom") => (terms.atom_name(term).is_some(), "an atom"),
        Some("compound") => (!terms.arguments(term).is_empty(), "a compound term"),
        Some("list") => (terms.items(term).is_some(), "a list"),
        Some("nonvar") => (!terms.is_variable(term), "a value"),
        Some("ground") => (terms.is_ground(term), "a term without variables"),
        _ => return Err(format!("with the type {} is not supported", terms.show(arguments[0]))),
    };
    if is_right { Ok(FunctionResult::Holds(true)) } else { Err(needs(what, term, terms)) }
}

pub fn sort(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let mut items = list_items(arguments[0], terms)?;
    sort_into_set(&mut items, terms);
    Ok(FunctionResult::at(1, terms.list(&items)))
}

pub fn sort_into_set(items: &mut Vec<Term>, terms: &Terms) {
    items.sort_by(|&left, &right| terms.compare(left, right));
    items.dedup();
}

pub fn msort(terms: &mut Terms, arguments: &[Term]) -> Computed {
    Ok(FunctionResult::at(1, sorted_by_key(0, "@=<", arguments[0], terms)?))
}

pub fn keysort(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let is_pair = |item: Term| {
        terms.functor(item).is_some_and(|Functor(name, arity)| (terms.name(name), arity) == ("-", 2))
    };
    if let Some(other) = list_items(arguments[0], terms)?.into_iter().find(|&item| !is_pair(item)) {
        return Err(needs("a pair Key-Value", other, terms));
    }
    Ok(FunctionResult::at(1, sorted_by_key(1, "@=<", arguments[0], terms)?))
}

/// `sort/4`
pub fn sort_on_key(terms: &mut Terms, arguments: &[Term]) -> Computed {
    let &Node::Integer(key @ 0..) = terms.node(arguments[0]) else {
        return Err(needs("the number of an argument", arguments[0], terms));
    };
    let mut orders = ["@<", "@=<", "@>", "@>=", "<", "=<", ">", ">="].into_iter();
    let order = orders.find(|&order| terms.atom_name(arguments[1]) == Some(order));
    let order = order.ok_or_else(|| needs("one of @<, @=<, @> and @>=", arguments[1], terms))?;
    let key = usize::try_from(key).unwrap_or(usize::MAX);
    Ok(FunctionResult::at(3, sorted_by_key(key, order, arguments[2], terms)?))
}

/// `key` counts an item's arguments from 1, and 0 is the whole item. A strict order keeps the first of equal keys.
fn sorted_by_key(key: usize, order: &str, list: Term, terms: &mut Terms) -> Result<Term, String> {
    let mut pairs = Vec::new();
    for item in list_items(list, terms)? {
        let value = if key == 0 { Some(&item) } else { terms.arguments(item).get(key - 1) };
        let value = value.ok_or_else(|| needs(&format!("a term with an argument {key}"), item, terms))?;
        pairs.push((*value, item));
    }
    if order.contains('<') {
        pairs.sort_by(|left, right| terms.compare(left.0, right.0));
    } else {
        pairs.sort_by(|left, right| terms.compare(right.0, left.0));
    }
    if !order.contains('=') {
        pairs.dedup_by_key(|pair| pair.0);
    }
    Ok(terms.list(&Vec::from_iter(pairs.into_iter().map(|pair| pair.1))))
}

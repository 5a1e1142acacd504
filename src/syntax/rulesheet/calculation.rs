//! The built-in relations of rulesheets. Numbers are symbols there, and are computed in floating point.
//!
//! Unlike Prolog's, they fail on an input that is unbound or of the wrong kind.

use crate::hash::Set;
use crate::logic::{Arguments, Node, Symbol, Term, Terms, with_stack};
use crate::theory::builtins::functions::FunctionResult;

/// As relations, these have their result last.
const FUNCTIONS: [&str; 17] = [
    "plus",
    "minus",
    "times",
    "quotient",
    "remainder",
    "max",
    "min",
    "abs",
    "floor",
    "ceil",
    "round",
    "sum",
    "maximum",
    "minimum",
    "length",
    "append",
    "reverse",
];
const RELATIONS: [&str; 7] = ["evaluate", "member", "leq", "less", "symleq", "symless", "mutex"];

/// What a file cannot define, beside the calculations.
const CONNECTIVES: [&str; 8] = ["true", "false", "same", "distinct", "countofall", "setofall", "and", "or"];

pub fn is_built_in(name: &str) -> bool {
    CONNECTIVES.contains(&name) || is_calculation(name) || ["not", "="].contains(&name)
}

pub fn is_function(name: &str) -> bool {
    FUNCTIONS.contains(&name)
}

pub fn is_calculation(name: &str) -> bool {
    is_function(name) || RELATIONS.contains(&name)
}

/// Only the usual spelling of an integer is one: `01` is another symbol than `1`.
pub fn named_or_number(name: &str, terms: &mut Terms) -> Term {
    match name.parse::<i64>().ok().filter(|value| value.to_string() == name) {
        Some(value) => terms.integer(value),
        None => terms.named(name, &[]),
    }
}

/// Answers a call of one of these relations.
pub fn calculate(terms: &mut Terms, relation: Symbol, arguments: &[Term]) -> FunctionResult {
    let value = match (terms.name(relation), arguments) {
        ("member", &[_, list]) => return FunctionResult::AnyOf(0, terms.unchain(Symbol::CONS, list).0),
        ("evaluate", &[expression, _]) => value_of(expression, terms),
        (name, [inputs @ .., _]) if is_function(name) => applied(relation, inputs, terms),
        (name, _) => return FunctionResult::Holds(holds(name, arguments, terms) == Some(true)),
    };
    value.map_or(FunctionResult::Holds(false), |value| FunctionResult::at(arguments.len() - 1, value))
}

fn holds(name: &str, arguments: &[Term], terms: &Terms) -> Option<bool> {
    Some(match (name, arguments) {
        ("leq", &[left, right]) => number(left, terms)? <= number(right, terms)?,
        ("less", &[left, right]) => number(left, terms)? < number(right, terms)?,
        ("symleq", &[left, right]) => spelling(left, terms)? <= spelling(right, terms)?,
        ("symless", &[left, right]) => spelling(left, terms)? < spelling(right, terms)?,
        ("mutex", _) => arguments.iter().collect::<Set<&Term>>().len() == arguments.len(),
        _ => false,
    })
}

fn value_of(expression: Term, terms: &mut Terms) -> Option<Term> {
    match terms.parts(expression) {
        Some((name, arguments @ [_, ..])) if is_function(terms.name(name)) => {
            let mut values = Arguments::from_slice(arguments);
            for value in &mut values {
                *value = with_stack(|| value_of(*value, terms))?;
            }
            applied(name, &values, terms)
        }
        _ => terms.is_ground(expression).then_some(expression),
    }
}

fn applied(function: Symbol, inputs: &[Term], terms: &mut Terms) -> Option<Term> {
    if !inputs.iter().all(|&input| terms.is_ground(input)) {
        return None;
    }
    let numbers =
        |items: &[Term]| items.iter().map(|&item| number(item, terms)).collect::<Option<Vec<f64>>>();
    let folded = |items: &[Term], step: fn(f64, f64) -> f64| numbers(items)?.into_iter().reduce(step);
    let result = match (terms.name(function), inputs) {
        ("append", lists) => {
            let items = lists.iter().map(|&list| terms.items(list)).collect::<Option<Vec<Vec<Term>>>>()?;
            return Some(terms.list(&items.concat()));
        }
        ("reverse", &[list]) => {
            return Some(terms.list(&terms.items(list)?.into_iter().rev().collect::<Vec<_>>()));
        }
        ("length", &[list]) => terms.items(list)?.len() as f64,
        ("sum", &[list]) => numbers(&terms.items(list)?)?.iter().sum(),
        ("maximum", &[list]) => folded(&terms.items(list)?, f64::max)?,
        ("minimum", &[list]) => folded(&terms.items(list)?, f64::min)?,
        ("plus", _) => numbers(inputs)?.iter().sum(),
        ("times", _) => numbers(inputs)?.iter().product(),
        ("minus", _) => folded(inputs, |x, y| x - y)?,
        ("quotient", _) => folded(inputs, |x, y| x / y)?,
        ("remainder", _) => folded(inputs, |x, y| x % y)?,
        ("max", _) => folded(inputs, f64::max)?,
        ("min", _) => folded(inputs, f64::min)?,
        ("abs", &[x]) => number(x, terms)?.abs(),
        ("floor", &[x]) => number(x, terms)?.floor(),
        ("ceil", &[x]) => number(x, terms)?.ceil(),
        ("round", &[x]) => (number(x, terms)? + 0.5).floor(),
        _ => return None,
    };
    // Adding zero takes the sign off a negative zero.
    result.is_finite().then(|| named_or_number(&(result + 0.0).to_string(), terms))
}

pub fn number(term: Term, terms: &Terms) -> Option<f64> {
    match terms.node(term) {
        Node::Integer(value) => Some(*value as f64),
        Node::Compound(name, arguments) if arguments.is_empty() => {
            terms.name(*name).parse().ok().filter(|value: &f64| value.is_finite())
        }
        _ => None,
    }
}

fn spelling(term: Term, terms: &Terms) -> Option<String> {
    match terms.parts(term) {
        Some((name, [])) => Some(terms.name(name).to_owned()),
        _ => terms.is_ground(term).then(|| terms.show(term)),
    }
}

//! The tests with which a wrapper looks at its limit, at the result of a call, and at whether its situation is given.

use super::calls::{is_own, spelled};
use super::counters::first_count;
use super::path::Path;
use crate::logic::{Node, Term, Terms};
use crate::theory::Theory;

pub const DEPTH_LIMIT: &str = "call_with_depth_limit";
pub const EXCEEDED: &str = "depth_limit_exceeded";

/// The value of a test that is the same for every ground situation and every limit that is large enough.
pub fn decide(
    atom: Term,
    situation: Option<Term>,
    has_depth_limit: bool,
    path: &Path,
    theory: &mut Theory,
) -> Option<bool> {
    let situation = situation.map(|it| path.resolved(it, &mut theory.terms));
    let terms = &theory.terms;
    if is_own(terms.functor(atom)?, theory) {
        return None;
    }
    let ground = situation.map(|it| terms.variables(it)).unwrap_or_default();
    let is_ground = |term: Term| terms.variables(term).is_subset(&ground);
    let is_bound = |term: Term| !terms.is_variable(term) || is_ground(term);
    let is_number = |term: Term| matches!(terms.node(term), Node::Opaque(_));
    let is_exceeded = |term: Term| terms.atom_name(term) == Some(EXCEEDED);
    let is_limit = |term: Term| {
        has_depth_limit && is_number(term) && first_count(term, terms).is_none() && !has_depth(term, terms)
    };
    let is_small = |term: Term| terms.integer_value(term).is_some_and(|value| value <= 1);
    let is_less = |left: Term, right: Term| match (is_limit(left), is_limit(right)) {
        (true, _) => Some(!is_small(right)),
        (_, true) => Some(is_small(left)),
        _ => None,
    };
    // Of the depth that was reached, all that is known is that it is positive.
    let is_below_depth = |left: Term, right: Term, margin: i64| {
        is_reached_depth(right, terms) && terms.integer_value(left).is_some_and(|value| value <= 1 - margin)
    };
    let compare = |left: Term, right: Term, is_strict: bool| {
        if is_below_depth(left, right, is_strict.into()) {
            Some(true)
        } else if has_depth(left, terms) {
            (is_reached_depth(left, terms) && is_limit(right)).then_some(true)
        } else if has_depth(right, terms) {
            (is_reached_depth(right, terms) && is_limit(left)).then_some(false)
        } else {
            is_less(left, right)
        }
    };
    match spelled(atom, terms)? {
        ("write" | "print" | "writeln" | "writeq" | "format", [_]) | ("format", [_, _]) | ("nl", []) => {
            Some(true)
        }
        (name @ ("var" | "nonvar"), &[term]) if is_bound(term) => Some(name == "nonvar"),
        (name @ ("var" | "nonvar"), &[term]) if path.is_unbound(term, terms) => Some(name == "var"),
        ("ground", &[term]) if is_ground(term) => Some(true),
        ("number" | "integer", &[term]) if is_number(term) || is_exceeded(term) => Some(is_number(term)),
        ("atom", &[term]) if is_number(term) || is_exceeded(term) => Some(is_exceeded(term)),
        (name @ ("==" | "\\==" | "dif"), &[left, right]) if is_exceeded(left) || is_exceeded(right) => {
            let is_known =
                |term: Term| !terms.is_variable(term) || name != "dif" && path.is_unbound(term, terms);
            (is_known(left) && is_known(right)).then_some((left == right) == (name == "=="))
        }
        (name @ ("<" | "=<"), &[left, right]) => compare(left, right, name == "<"),
        (name @ (">" | ">="), &[left, right]) => compare(right, left, name == ">"),
        _ => None,
    }
}

/// A depth limit, or a number that is computed from one.
pub fn some_number(terms: &mut Terms) -> Term {
    let label = terms.list(&[]);
    terms.intern(Node::Opaque(label))
}

const REACHED: &str = "reached";
const COMPUTED: &str = "computed";

/// The result of a call that stays within its limit.
pub fn reached_depth(terms: &mut Terms) -> Term {
    let label = terms.named(REACHED, &[]);
    terms.intern(Node::Opaque(label))
}

/// The value of an expression that has a limit or a depth in it.
pub fn computed_from(expression: Term, terms: &mut Terms) -> Term {
    if !has_depth(expression, terms) {
        return some_number(terms);
    }
    let label = terms.named(COMPUTED, &[]);
    terms.intern(Node::Opaque(label))
}

fn is_reached_depth(term: Term, terms: &Terms) -> bool {
    has_label(term, REACHED, terms)
}

/// Whether the term's value depends on the depth that a call reached.
fn has_depth(term: Term, terms: &Terms) -> bool {
    let mut found = false;
    terms.walk(term, |part| {
        found |= is_reached_depth(part, terms) || has_label(part, COMPUTED, terms);
        terms.has_opaque(part)
    });
    found
}

fn has_label(term: Term, name: &str, terms: &Terms) -> bool {
    matches!(*terms.node(term), Node::Opaque(label) if terms.atom_name(label) == Some(name))
}

/// Whether the atom sets a depth limit, or tests the result of one.
pub fn is_about_a_limit(atom: Term, terms: &Terms) -> bool {
    matches!(spelled(atom, terms), Some((DEPTH_LIMIT, [_, _, _])))
        || terms.arguments(atom).iter().any(|&argument| terms.atom_name(argument) == Some(EXCEEDED))
}

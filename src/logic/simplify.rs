//! Simplifies a formula by the unique-names axioms: terms that are written differently are different.

use super::first_order::FirstOrder;
use super::stack::with_stack;
use super::symbol::Symbol;
use super::term::{Node, Term, Terms, Variables};
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::watch;

impl FirstOrder {
    /// An equivalent formula, with its equations decided or solved as far as they can be. No two of its quantifiers
    /// may have the same variable.
    pub fn simplified(mut self, terms: &mut Terms) -> Self {
        watch::tick();
        for part in self.parts_mut() {
            *part = with_stack(|| std::mem::replace(part, Self::TRUE).simplified(terms));
        }
        match self {
            Self::Atom(atom, _) => match terms.parts(atom) {
                Some((Symbol::EQUALS, &[left, right])) => equation(left, right, terms),
                _ => self,
            },
            Self::Not(inner) => negation(*inner),
            Self::And(parts) => junction(parts, true),
            Self::Or(parts) => junction(parts, false),
            Self::Implies(sides) => implication(*sides),
            Self::Exists(variables, inner) => match *inner {
                Self::Or(branches) => junction(
                    branches.into_iter().map(|it| solved(false, &variables, it, terms)).collect(),
                    false,
                ),
                inner => solved(false, &variables, inner, terms),
            },
            Self::ForAll(variables, inner) => solved(true, &variables, *inner, terms),
        }
    }

    fn conjuncts(&self) -> &[Self] {
        if let Self::And(parts) = self { parts } else { std::slice::from_ref(self) }
    }
}

/// Equations that each have a variable on their left, or true, or false.
fn equation(left: Term, right: Term, terms: &mut Terms) -> FirstOrder {
    let mut equations = Vec::new();
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        let (left, right) = if terms.is_variable(left) { (left, right) } else { (right, left) };
        if left == right {
            continue;
        }
        if terms.is_variable(left) && !terms.variables(left).is_subset(&terms.variables(right)) {
            equations.push(FirstOrder::Atom(terms.compound(Symbol::EQUALS, &[left, right]), Span::LIBRARY));
        } else if terms.functor(left).is_some() && terms.functor(left) == terms.functor(right) {
            pending.extend(
                terms.arguments(right).iter().copied().zip(terms.arguments(left).iter().copied()).rev(),
            );
        } else {
            return FirstOrder::FALSE;
        }
    }
    junction(equations, true)
}

fn negation(inner: FirstOrder) -> FirstOrder {
    match inner {
        FirstOrder::Not(positive) => *positive,
        _ if inner == FirstOrder::TRUE => FirstOrder::FALSE,
        _ if inner == FirstOrder::FALSE => FirstOrder::TRUE,
        _ => inner.negated(),
    }
}

fn implication([condition, consequence]: [FirstOrder; 2]) -> FirstOrder {
    if condition == FirstOrder::TRUE || consequence == FirstOrder::TRUE {
        consequence
    } else if condition == FirstOrder::FALSE || consequence == FirstOrder::FALSE {
        negation(condition)
    } else {
        FirstOrder::Implies(Box::new([condition, consequence]))
    }
}

/// A flat conjunction or disjunction without repeats.
fn junction(parts: Vec<FirstOrder>, is_conjunction: bool) -> FirstOrder {
    let decisive = if is_conjunction { FirstOrder::FALSE } else { FirstOrder::TRUE };
    let mut flat = Vec::new();
    for part in parts {
        match (part, is_conjunction) {
            (FirstOrder::And(inner), true) | (FirstOrder::Or(inner), false) => flat.extend(inner),
            (part, _) if part == decisive => return decisive,
            (part, _) => flat.push(part),
        }
    }
    let mut seen = Set::default();
    flat.retain(|part| !matches!(part, FirstOrder::Atom(atom, _) if !seen.insert(*atom)));
    <[FirstOrder; 1]>::try_from(flat)
        .map_or_else(if is_conjunction { FirstOrder::And } else { FirstOrder::Or }, |[only]| only)
}

/// `∃x (x = t ∧ φ)` and `∀x (x = t → φ)` both say φ of t.
fn solved(is_universal: bool, variables: &Variables, mut inner: FirstOrder, terms: &mut Terms) -> FirstOrder {
    while let Some((variable, value)) = solution(&inner, is_universal, variables, terms) {
        inner.replace_atoms(&mut |atom| {
            Some(FirstOrder::Atom(terms.replaced(atom, variable, value), Span::LIBRARY))
        });
        inner = inner.simplified(terms);
    }
    let occurring: Variables = inner.atoms().into_iter().flat_map(|atom| terms.variables(atom)).collect();
    inner.quantified(
        if is_universal { FirstOrder::ForAll } else { FirstOrder::Exists },
        variables & &occurring,
    )
}

/// One of these variables, with the term that an equation in the quantifier's scope says it is.
fn solution(
    scope: &FirstOrder,
    is_universal: bool,
    variables: &Variables,
    terms: &Terms,
) -> Option<(Term, Term)> {
    let conditions = match scope {
        FirstOrder::Implies(sides) if is_universal => &sides[0],
        FirstOrder::Not(inner) if is_universal => inner,
        _ if is_universal => return None,
        _ => scope,
    };
    conditions.conjuncts().iter().find_map(|condition| {
        let FirstOrder::Atom(atom, _) = *condition else { return None };
        let (Symbol::EQUALS, &[left, right]) = terms.parts(atom)? else { return None };
        let is_quantified = |(side, _): &(Term, Term)| matches!(terms.node(*side), Node::Variable(number) if variables.contains(number));
        [(right, left), (left, right)].into_iter().find(is_quantified)
    })
}

//! Turns a first-order formula into a goal that Prolog can run.

use super::first_order::FirstOrder;
use super::formula::Formula;
use super::stack::with_stack;
use super::term::{Terms, Variables};
use crate::diagnostic::Span;

impl FirstOrder {
    /// The goal that says the same, if no quantifier has a variable of one around it. A free variable that only a
    /// negation has becomes that negation's own.
    pub fn to_goal(&self, terms: &mut Terms) -> Formula {
        with_stack(|| match self {
            Self::Atom(atom, span) => Formula::Atom(*atom, *span),
            Self::Not(inner) => inner.to_negated_goal(terms),
            Self::And(parts) => ordered_conjunction(&goals(parts, terms), terms),
            Self::Or(parts) => {
                Formula::any(goals(parts, terms).iter().flat_map(Formula::disjuncts).cloned().collect())
            }
            Self::Exists(variables, inner) => witness(variables, inner.to_goal(terms), terms),
            Self::Implies(_) | Self::ForAll(..) => self.to_negated_goal(terms).negated(),
        })
    }

    /// The goal that looks for a counterexample.
    fn to_negated_goal(&self, terms: &mut Terms) -> Formula {
        with_stack(|| match self {
            Self::Not(inner) => inner.to_goal(terms),
            Self::Implies(sides) => {
                ordered_conjunction(&[sides[0].to_goal(terms), sides[1].to_negated_goal(terms)], terms)
            }
            Self::ForAll(variables, inner) => witness(variables, inner.to_negated_goal(terms), terms),
            _ => self.to_goal(terms).negated(),
        })
    }
}

fn goals(formulas: &[FirstOrder], terms: &mut Terms) -> Vec<Formula> {
    formulas.iter().map(|formula| formula.to_goal(terms)).collect()
}

/// The goal that finds values of these variables. In `∃x ¬P(x)`, the variable must not be the negation's own, so it
/// gets `x = x` beside it, and then ranges over the objects.
fn witness(variables: &Variables, goal: Formula, terms: &mut Terms) -> Formula {
    let span = goal.span().unwrap_or(Span::LIBRARY);
    let tested = &(variables - &goal.passed_in_every_branch(terms)) & &needed(&goal, terms);
    let mut conjuncts = Vec::new();
    for number in tested {
        let variable = terms.variable(number as usize);
        conjuncts.push(Formula::equation(variable, variable, span, terms));
    }
    conjuncts.push(goal);
    ordered_conjunction(&conjuncts, terms)
}

/// One flat conjunction, in which a negation or arithmetic comes after the goals that bind its variables.
fn ordered_conjunction(goals: &[Formula], terms: &Terms) -> Formula {
    let parts: Vec<&Formula> = goals.iter().flat_map(Formula::conjuncts).collect();
    let binds = |part: &Formula| &part.bindable(terms) - &needed(part, terms);
    let mut unbound: Variables = parts.iter().flat_map(|part| binds(part)).collect();
    let mut ordered = Vec::new();
    let mut postponed = Vec::new();
    for part in parts {
        if needed(part, terms).iter().any(|number| unbound.contains(number)) {
            postponed.push(part.clone());
        } else {
            ordered.push(part.clone());
            binds(part).iter().for_each(|number| _ = unbound.remove(number));
        }
    }
    // What computes a value comes before the tests, which may need that value.
    postponed.sort_by_key(|part| binds(part).is_empty());
    Formula::all([ordered, postponed].concat())
}

/// The variables that a goal tests or computes with, before it has bound them itself.
fn needed(goal: &Formula, terms: &Terms) -> Variables {
    with_stack(|| match goal {
        Formula::Not(..) => goal.mentioned(terms),
        Formula::Atom(atom, _) => {
            match terms.parts(*atom).map(|(name, arguments)| (terms.name(name), arguments)) {
                Some(("is", &[_, sum])) => terms.variables(sum),
                Some(("<" | ">" | "=<" | ">=" | "=:=", [_, _])) => terms.variables(*atom),
                _ => Variables::new(),
            }
        }
        Formula::And(parts) => {
            let mut bound = Variables::new();
            let mut found = Variables::new();
            for part in parts {
                found.extend(needed(part, terms).into_iter().filter(|number| !bound.contains(number)));
                bound.extend(part.passed_in_every_branch(terms));
            }
            found
        }
        _ => goal.parts().iter().flat_map(|part| needed(part, terms)).collect(),
    })
}

//! A clause's body in disjunctive normal form.

use crate::diagnostic::Span;
use crate::logic::{Clause, Formula, Term, with_stack};

/// A body with more alternatives than this is left in one piece.
const MOST_BRANCHES: usize = 64;

/// One alternative of a body: conditions that must all hold. They are atoms and negations, for the most part.
pub type Branch = Vec<Formula>;

/// The conditions of a branch that are atoms.
pub fn positives(branch: &[Formula]) -> impl Iterator<Item = (Term, Span)> {
    branch
        .iter()
        .filter_map(|part| if let Formula::Atom(goal, span) = part { Some((*goal, *span)) } else { None })
}

/// The atom of `\+ Atom`, with the variables that are not the negation's own.
pub fn negated_atom(formula: &Formula) -> Option<(Term, &[u32])> {
    let Formula::Not(inner, shared) = formula else { return None };
    if let [Formula::Atom(goal, _)] = inner.conjuncts() { Some((*goal, shared)) } else { None }
}

pub fn branches(clause: &Clause) -> Vec<Branch> {
    product(clause.conjuncts()).unwrap_or_else(|| vec![clause.conjuncts().to_vec()])
}

fn product(conjuncts: &[Formula]) -> Option<Vec<Branch>> {
    let mut branches = vec![Branch::new()];
    for conjunct in conjuncts {
        match &with_stack(|| alternatives(conjunct))?[..] {
            [only] => branches.iter_mut().for_each(|branch| branch.extend_from_slice(only)),
            several if branches.len() * several.len() > MOST_BRANCHES => return None,
            several => {
                let continued = |branch: &Branch| {
                    several.iter().map(|rest| [&branch[..], rest].concat()).collect::<Vec<_>>()
                };
                branches = branches.iter().flat_map(continued).collect();
            }
        }
    }
    Some(branches)
}

fn alternatives(formula: &Formula) -> Option<Vec<Branch>> {
    let negations = |inner: &Formula, shared: &[u32]| -> Branch {
        inner.disjuncts().iter().map(|part| Formula::Not(Box::new(part.clone()), shared.to_vec())).collect()
    };
    Some(match formula {
        Formula::And(parts) => product(parts)?,
        Formula::Or(parts) => {
            parts.iter().map(|part| product(part.conjuncts())).collect::<Option<Vec<_>>>()?.concat()
        }
        Formula::Not(inner, shared) => vec![negations(inner, shared)],
        Formula::If(parts, shared) => {
            let otherwise = [Formula::And(negations(&parts[0], shared)), parts[2].clone()];
            [product(&parts[..2])?, product(&otherwise)?].concat()
        }
        _ => vec![vec![formula.clone()]],
    })
}

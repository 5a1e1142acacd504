//! What the branches of a partial evaluation leave to prove, as one clause.

use super::evaluation::Findings;
use super::path::{Path, Undecided};
use crate::diagnostic::Span;
use crate::hash::Map;
use crate::logic::{Clause, Formula, Term, Terms};

/// A clause with the answers of the question.
///
/// A cut may have dropped branches that the evaluation kept. That changes nothing if all of them ask the same.
pub fn residual_clause(
    question: &Clause,
    findings: &Findings,
    has_depth_limit: bool,
    terms: &mut Terms,
) -> Result<Clause, Undecided> {
    let Findings { variables, answers, commitments, .. } = findings;
    let span = question.span.ok_or(Undecided)?;
    let mut shown = terms.arguments(question.head).to_vec();
    if has_depth_limit {
        // No depth is counted, so there is none to show.
        shown.retain(|&variable| {
            !answers.iter().any(|path| {
                let value = path.resolved(variable, terms);
                terms.has_opaque(value)
            })
        });
    }
    let kept = question.variables.len();
    let mut branches: Vec<Formula> = Vec::new();
    let mut shapes = Vec::new();
    for path in answers {
        let branch = branch(path, &shown, span, terms)?;
        let shape = shape(&branch, kept, terms);
        if !shapes.contains(&shape) {
            shapes.push(shape);
            branches.push(branch);
        }
    }
    for commitment in commitments {
        let committed = shape(&Formula::And(commitment.residue.clone()), kept, terms);
        if answers.iter().any(|path| shape(&Formula::And(path.residue.clone()), kept, terms) != committed) {
            return Err(Undecided);
        }
    }
    let mut body = Formula::any(branches);
    if !commitments.is_empty() && shown.len() > 1 {
        body = Formula::conditional(body, Formula::TRUE, Formula::FALSE);
    }
    let (body, numbers) = renumbered(&body, kept, terms);
    let mut names = question.variables.to_vec();
    for number in numbers {
        let mut name = variables[number].to_string();
        while name != "_" && names.iter().any(|other| **other == name) {
            name.push('1');
        }
        names.push(name.into());
    }
    let name = terms.functor(question.head).ok_or(Undecided)?.0;
    let head = terms.compound(name, &shown);
    Ok(Clause { span: Some(span), ..Clause::rule(head, body, names.into(), terms) })
}

/// The residue, and an equation for each variable of the head that got its value during the evaluation.
fn branch(path: &Path, shown: &[Term], span: Span, terms: &mut Terms) -> Result<Formula, Undecided> {
    let mut goals = path.residue.clone();
    for &variable in shown {
        let value = path.resolved(variable, terms);
        if terms.has_opaque(value) {
            return Err(Undecided);
        }
        if value != variable && path.is_unbound(variable, terms) {
            goals.push(Formula::equation(variable, value, span, terms));
        }
    }
    Ok(Formula::all(goals))
}

/// The same term for formulas that differ only in the names of their own variables.
fn shape(formula: &Formula, kept: usize, terms: &mut Terms) -> Term {
    renumbered(formula, kept, terms).0.to_term(terms)
}

/// Numbers the variables from `kept` on in order of appearance. Returns their old numbers too.
fn renumbered(formula: &Formula, kept: usize, terms: &mut Terms) -> (Formula, Vec<usize>) {
    let mut old_numbers = Vec::new();
    let mut new_numbers = Map::default();
    let mut renumber = |number: usize, terms: &mut Terms| {
        if number < kept {
            return terms.variable(number);
        }
        terms.variable(*new_numbers.entry(number).or_insert_with(|| {
            old_numbers.push(number);
            kept + old_numbers.len() - 1
        }))
    };
    let formula = formula.mapped(&mut |term| terms.substituted(term, &mut renumber));
    (formula, old_numbers)
}

//! Where to point when the fault is an axiom that has not been written. The clauses around it may all be right.

use super::Blame;
use crate::check::reading::lookalike;
use crate::diagnostic::Span;
use crate::logic::{Functor, Terms};
use crate::theory::ActionTheory;

/// For a goal about an action, of Poss or a fluent. None if the theory has an axiom that is meant for it.
/// The action may be one that only the reference has, and `terms` has its name.
pub fn missing_axiom(theory: &ActionTheory, goal: Functor, action: Functor, terms: &Terms) -> Option<Blame> {
    match goal {
        Functor::POSS => missing_precondition(theory, action, terms),
        fluent => missing_successor_axiom(theory, fluent),
    }
}

fn missing_precondition(theory: &ActionTheory, action: Functor, terms: &Terms) -> Option<Blame> {
    let name = terms.name(action.0);
    if lookalike(theory, &theory.actions()?, name).is_some() {
        return None;
    }
    let mut declarations = theory.clauses(Functor::DECLARATION).iter();
    let declaration = declarations.find(|clause| theory.functor(terms.arguments(clause.head)[0]) == action);
    let span = comment_with(theory, &["poss", name]).or(declaration.and_then(|clause| clause.span));
    let advice = format!("add a Poss axiom for {}", terms.show_functor(action));
    Some(Blame { span, reason: None, reference_reason: None, advice, subject: None })
}

fn missing_successor_axiom(theory: &ActionTheory, fluent: Functor) -> Option<Blame> {
    let clauses = theory.clauses(fluent);
    if !clauses.iter().all(|clause| theory.is_about_the_start(clause)) {
        return None;
    }
    let names = [fluent.0, theory.successor].map(|symbol| theory.terms.name(symbol));
    let span = comment_with(theory, &names).or(clauses.last()?.span);
    let advice = format!("add a successor-state axiom for {}", theory.name(fluent));
    Some(Blame { span, reason: None, reference_reason: None, advice, subject: Some(fluent) })
}

/// The first line of comment that has a term with each of these names: the axiom commented out, or a note to write it.
fn comment_with(theory: &ActionTheory, names: &[&str]) -> Option<Span> {
    let has_term = |line: &str, name: &str| {
        let mut functors = line.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        functors.any(|word| word.strip_suffix('(') == Some(name))
    };
    for (source, file) in (0..).zip(&theory.program.sources) {
        let mut offset = 0;
        for line in file.text.split_inclusive('\n') {
            if line.trim_start().starts_with('%') && names.iter().all(|name| has_term(line, name)) {
                return Some(Span::new(source, offset..offset + line.trim_end().len()));
            }
            offset += line.len();
        }
    }
    None
}

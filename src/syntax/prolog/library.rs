//! Supplies the predicates of `library.pl` to a theory that calls them.
//!
//! A file may define `member/2` for itself, and `subtract/3` must not change when it does. So the library's clauses
//! call each other, and the built-in predicates, by private functors that no text can spell.

use super::clause::{Translator, head_and_body};
use super::is_fixed;
use super::library_index::{SECTIONS, WELL_FORMED, defines};
use super::statement::{Statement, StatementReader};
use crate::diagnostic::Span;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};
use crate::theory::Theory;

/// Adds the library's clauses for those of these goals that the theory does not define.
pub fn supply_library(theory: &mut Theory, called: Vec<Term>) {
    supply(theory, called.iter().filter_map(|&goal| theory.terms.functor(goal)).collect());
    let is_call = |goal: Term| theory.terms.functor(goal).is_some_and(|it| theory.rules.is_call(it));
    if called.into_iter().chain(theory.rules.goals()).any(is_call) {
        // A goal that is put together at run time may call whatever a text has named.
        let mentioned =
            |&(name, arity): &(&str, usize)| Some(Functor(theory.terms.find_symbol(name)?, arity));
        let named: Vec<Functor> = SECTIONS.keys().filter_map(mentioned).collect();
        let private = named.into_iter().map(|it| theory.terms.private_functor(it, it)).collect();
        supply(theory, private);
    }
}

fn supply(theory: &mut Theory, mut wanted: Vec<Functor>) {
    while let Some(functor) = wanted.pop() {
        if theory.rules.knows(functor) || theory.adopt_builtin(functor) {
            continue;
        }
        for clause in section(functor, theory) {
            clause.each_goal(|goal, _| wanted.extend(theory.terms.functor(goal)));
            if let Some(Ok(predicate)) = theory.terms.functor(clause.head).map(|it| theory.declare(it)) {
                predicate.is_library = true;
                predicate.add(clause);
            }
        }
    }
}

/// The clauses for a functor, public or private, and for those of its auxiliary predicates that the theory lacks.
fn section(functor: Functor, theory: &mut Theory) -> Vec<Clause> {
    let terms = &mut theory.terms;
    let main = terms.written_functor(functor);
    let Some(text) = SECTIONS.get(&(terms.name(main.0), main.1)) else { return Vec::new() };
    let mut clauses = read(text, terms);
    // Heads come first, so that an auxiliary predicate is shown as the one that it serves.
    for clause in &mut clauses {
        clause.head = renamed(clause.head, terms, |terms, written| match defines(written, terms) {
            _ if written == main => functor,
            true => terms.private_functor(written, written),
            false => terms.private_functor(written, main),
        });
    }
    clauses.retain(|clause| terms.functor(clause.head).is_some_and(|it| !theory.rules.knows(it)));
    let linked = clauses.into_iter().map(|clause| {
        let Some(body) = clause.body else { return Clause { span: None, ..clause } };
        let body = with_private_calls(&body, terms);
        Clause::rule(clause.head, body, clause.variables, terms)
    });
    linked.collect()
}

/// With the standard operators and names, whatever the theory has declared.
fn read(text: &str, terms: &mut Terms) -> Vec<Clause> {
    let operators = std::mem::take(&mut terms.operators);
    let has_hyphenated_names = std::mem::take(&mut terms.has_hyphenated_names);
    let mut reader = StatementReader::new(text, Span::LIBRARY.source);
    let mut clauses = Vec::new();
    while let Some(Statement::Clause(term, sentence)) = reader.next(terms).expect(WELL_FORMED) {
        let (head, body) = head_and_body(term, terms);
        clauses.push(Translator::for_library(terms, sentence).rule(head, body).expect(WELL_FORMED));
    }
    terms.operators = operators;
    terms.has_hyphenated_names = has_hyphenated_names;
    clauses
}

fn with_private_calls(body: &Formula, terms: &mut Terms) -> Formula {
    body.mapped(&mut |goal| {
        renamed(goal, terms, |terms, written @ Functor(name, arity)| {
            let is_aggregate =
                matches!(name, Symbol::FINDALL | Symbol::BAGOF | Symbol::SETOF | Symbol::AGGREGATE_ALL);
            if is_aggregate || is_fixed(terms.name(name), arity) {
                written
            } else {
                terms.private_functor(written, written)
            }
        })
    })
}

fn renamed(goal: Term, terms: &mut Terms, rename: impl FnOnce(&mut Terms, Functor) -> Functor) -> Term {
    let Some(functor) = terms.functor(goal) else { return goal };
    let Functor(name, _) = rename(terms, functor);
    terms.renamed(goal, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_defines_its_predicate_and_calls_only_what_exists() {
        let mut theory = Theory::default();
        let public =
            Vec::from_iter(SECTIONS.keys().map(|&(name, arity)| Functor(theory.terms.symbol(name), arity)));
        let goals = public.iter().map(|&functor| theory.terms.most_general(functor)).collect();
        supply_library(&mut theory, goals);
        let mut called = public.clone();
        theory
            .rules
            .bodies()
            .for_each(|body| body.each_atom(&mut |goal, _| called.extend(theory.terms.functor(goal))));
        for functor in called {
            assert!(
                theory.rules.knows(functor),
                "{}",
                theory.terms.show_functor(theory.terms.written_functor(functor))
            );
        }
        for predicate in theory.rules.predicates() {
            let shown = theory.terms.show_functor(predicate.functor);
            assert!(public.iter().any(|&it| theory.terms.show_functor(it) == shown), "{shown}");
        }
    }
}

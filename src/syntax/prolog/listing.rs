//! A theory back out as one text.

use std::sync::Arc;

use super::guarded::GuardWriter;
use super::parser::Parser;
use crate::diagnostic::Span;
use crate::hash::Set;
use crate::logic::{Dialect, Functor, quoted_if_needed};
use crate::theory::{ActionTheory, Theory};

/// The theory as one text that needs no other file: its sources as written, then the clauses without one.
pub fn listing(theory: &Theory) -> String {
    if theory.terms.dialect == Dialect::Logic {
        return listing_of_document(theory);
    }
    let mut listing = String::new();
    // A file comes before those that it consults, whose operators it may use.
    if theory.sources.iter().any(|source| !source.omitted.is_empty()) {
        for (priority, kind, name) in theory.terms.operators.declarations() {
            listing += &format!(":- op({priority}, {kind}, ({})).\n", quoted_if_needed(name));
        }
    }
    for source in &theory.sources {
        let mut from = 0;
        for omitted in &source.omitted {
            listing += &source.text[from..omitted.start];
            from = omitted.end;
        }
        listing += source.text[from..].trim_end();
        listing += "\n\n";
    }
    for predicate in theory.rules.predicates().iter().filter(|predicate| !predicate.is_supplied()) {
        let mut unwritten = predicate.clauses().iter().filter(|clause| clause.span.is_none()).peekable();
        if unwritten.peek().is_some() {
            listing.extend(unwritten.map(|clause| clause.to_prolog(&theory.terms) + "\n"));
            listing.push('\n');
        }
    }
    listing.pop();
    listing
}

/// Takes out the clauses that the first `sources` have for a predicate, from the listing too.
pub fn withdraw(theory: &mut Theory, functor: Functor, sources: usize) {
    let spans = theory.rules.clauses(functor).iter().filter_map(|clause| clause.span);
    withdraw_at(theory, functor, spans.filter(|span| (span.source as usize) < sources).collect());
}

/// Takes out the clauses of a predicate that are written at these places, from the listing too.
pub fn withdraw_at(theory: &mut Theory, functor: Functor, spans: Vec<Span>) {
    let is_prolog = theory.terms.dialect == Dialect::Prolog;
    for &Span { source, start, .. } in spans.iter().filter(|_| is_prolog) {
        let text = Arc::make_mut(&mut theory.sources[source as usize]);
        let start = start as usize;
        let mut parser = Parser::new(&text.text[start..], &mut theory.terms);
        parser.recover();
        text.omitted.push(start..start + parser.read_up_to);
        text.omitted.sort_by_key(|range| range.start);
    }
    let places = Set::from_iter(spans);
    if let Ok(predicate) = theory.declare(functor) {
        predicate.retain(|clause| clause.span.is_none_or(|it| !places.contains(&it)));
    }
}

/// A document in logic has no Prolog text to copy.
fn listing_of_document(program: &Theory) -> String {
    let theory = ActionTheory::new(program);
    let mut writer = GuardWriter::new(&theory);
    // Logic uses one name in several branches, once in each.
    let mut listing = String::from(":- style_check(-singleton).\n\n");
    for predicate in theory.predicates().filter(|it| !it.is_supplied() && !it.clauses().is_empty()) {
        listing.extend(predicate.clauses().iter().map(|clause| writer.write(clause) + "\n"));
        listing.push('\n');
    }
    listing + &writer.definition()
}

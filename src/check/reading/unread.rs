//! Initial facts that lack their situation, and so are about a predicate that nothing reads.

use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Symbol, Term};
use crate::theory::{ActionTheory, Sorts, objects};

pub fn check(theory: &ActionTheory, sorts: &Sorts, drafts: &mut Drafts) {
    let terms = theory.terms;
    let mut called = Set::default();
    let mut named_in_rules = Set::<Term>::default();
    for axiom in &theory.axioms {
        named_in_rules.extend(terms.arguments(axiom.clause.head));
        axiom.clause.each_goal(|goal, _| {
            called.insert(theory.functor(goal));
            named_in_rules.extend(terms.arguments(goal));
        });
    }
    let key = |Functor(name, arity): Functor| (terms.name(name), arity);
    let fluents: Map<_, Functor> = theory.fluents.iter().map(|&fluent| (key(fluent), fluent)).collect();
    for predicate in theory.predicates() {
        let functor @ Functor(name, arity) = predicate.functor;
        let Some(&fluent) = fluents.get(&key(Functor(name, arity + 1))) else { continue };
        if theory.is_used(functor) || called.contains(&functor) || !theory.is_static(functor) {
            continue;
        }
        let start: Set<&[Term]> = theory.facts(fluent).map(|fact| objects(fact.head, terms)).collect();
        // In robot(r1) beside robot(hall, s0), r1 is a thing of that type and not the fluent's argument.
        let is_a_type = |clause: &Clause| match *terms.arguments(clause.head) {
            [thing] if !start.is_empty() && !named_in_rules.contains(&thing) => {
                sorts.fits(thing, fluent, 0) == Some(false)
            }
            _ => false,
        };
        for clause in predicate.clauses() {
            let is_told = drafts.all.iter().any(|draft| draft.diagnostic.span() == clause.span);
            if !is_told && !start.contains(terms.arguments(clause.head)) && !is_a_type(clause) {
                drafts.add(lacks_its_situation(theory, clause, fluent).about([functor, fluent]));
            }
        }
    }
}

fn lacks_its_situation(theory: &ActionTheory, clause: &Clause, fluent: Functor) -> Draft {
    let functor = theory.functor(clause.head);
    let written = theory.axiom(clause).show(clause.head);
    let start = if theory.successor == Symbol::CONS { "[]" } else { "s0" };
    let message = format!(
        "{written} lacks its situation, so it is about {}, which nothing reads, and not about the fluent {}",
        theory.name(functor),
        theory.name(fluent)
    );
    let place = theory.situation_place(fluent);
    Draft::warning(Code::InitialSituation, clause.span, message).advise(format!("add {start} as {place}"))
}

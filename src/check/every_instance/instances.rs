//! Splits any theory into its rules and the facts of its instance.

use crate::hash::Set;
use crate::logic::{Clause, Functor, Term, Writer, distinct};
use crate::proof::Domain;
use crate::theory::{ActionTheory, Predicate, ROOTS, Role, Theory};

/// A reference's fluents are given by each instance, and so are the static predicates that have facts or are declared.
/// The facts in a domain file are rules, unless their predicate is declared there.
pub fn instance_predicates(theory: &ActionTheory) -> Set<Functor> {
    let source_of = |clause: &Clause| clause.span.map(|span| span.source);
    let all = || theory.predicates().flat_map(Predicate::clauses);
    let mut domain_files: Set<Option<u32>> = theory.clauses(Functor::POSS).iter().map(source_of).collect();
    all()
        .filter(|clause| theory.role(clause) == Role::Start)
        .for_each(|clause| _ = domain_files.remove(&source_of(clause)));
    let mut used =
        theory.program.rules.reachable(theory.terms, &[&ROOTS[..], &theory.fluents].concat(), |_| true);
    // Another theory may use what the reference only declares.
    used.extend(theory.program.rules.own_predicates().filter(|it| it.is_open).map(|it| it.functor));
    let is_given = |&functor: &Functor| {
        let has_facts = theory.facts(functor).any(|fact| !domain_files.contains(&source_of(fact)));
        let is_declared = theory.program.rules.predicate(functor).is_some_and(|predicate| predicate.is_open);
        theory.is_fluent(functor)
            || theory.is_static(functor)
                && !is_library(theory, functor)
                && (has_facts || is_declared || theory.is_missing(functor))
    };
    used.into_iter().filter(is_given).collect()
}

pub fn reference_domain(theory: &ActionTheory) -> Domain {
    without_facts(theory, instance_predicates(theory))
}

fn is_library(theory: &ActionTheory, functor: Functor) -> bool {
    theory.program.rules.predicate(functor).is_some_and(|predicate| predicate.is_library)
}

/// Takes the ground facts of these predicates out of a theory. Those of a fluent must be about the start.
pub fn without_facts(theory: &ActionTheory, given: Set<Functor>) -> Domain {
    let is_instance = |clause: &Clause| is_instance_fact(theory, &given, clause);
    Domain::of(theory, given.clone(), is_instance)
}

pub fn is_instance_fact(theory: &ActionTheory, given: &Set<Functor>, clause: &Clause) -> bool {
    clause.is_ground_fact(theory.terms)
        && given.contains(&theory.functor(clause.head))
        && theory.role(clause) != Role::SuccessorState
}

/// The ground terms in the clauses that these predicates depend on, outside the invariants' names and situations.
pub fn named_constants(domain: &Domain, roots: &[Functor]) -> Vec<Term> {
    let Theory { rules, terms, .. } = &domain.rules;
    let used = rules.reachable(terms, roots, |_| true);
    let clauses = rules.own_predicates().filter(|it| used.contains(&it.functor)).flat_map(Predicate::clauses);
    let mut constants = Vec::new();
    for atom in clauses.flat_map(|clause| [clause.head].into_iter().chain(clause.goals())) {
        for &argument in terms.arguments(atom) {
            terms.walk(argument, |part| {
                constants.extend(Some(part).filter(|&part| terms.is_ground(part)));
                !terms.is_ground(part)
            });
        }
    }
    distinct(constants)
}

/// The clauses that these predicates depend on, as text without the names of variables.
pub fn rule_texts(domain: &Domain, roots: &[Functor]) -> Vec<Vec<String>> {
    let Theory { rules, terms, .. } = &domain.rules;
    let text = |clause: &Clause| {
        format!(
            "{} :- {}",
            terms.show(clause.head),
            Writer::spaced(terms, &|_| None).formula(clause.body_or_true())
        )
    };
    let used = rules.reachable(terms, roots, |_| true);
    let predicates =
        rules.own_predicates().filter(|it| used.contains(&it.functor) && !it.clauses().is_empty());
    let mut texts: Vec<Vec<String>> = predicates.map(|it| it.clauses().iter().map(text).collect()).collect();
    texts.sort();
    texts
}

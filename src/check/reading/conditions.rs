//! Conditions that can never hold, or never fail.

use super::contradictions::{self, LONGEST_BRANCH};
use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::Code;
use crate::logic::{Clause, Formula, Functor, Term};
use crate::theory::{ActionTheory, Axiom, negated_atom, positives};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    for axiom in theory.axioms.iter().filter(|axiom| theory.used().contains(&axiom.functor)) {
        contradictions::check(theory, axiom, drafts);
        if let Some(draft) = backwards(theory, axiom) {
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
    }
    for &fluent in &theory.fluents {
        idle_frame_tests(theory, fluent).into_iter().for_each(|draft| drafts.add(draft.about([fluent])));
    }
}

/// A rule that derives a kind of fact that is given from a kind that is not.
fn backwards(theory: &ActionTheory, axiom: &Axiom) -> Option<Draft> {
    let (terms, [branch]) = (theory.terms, &axiom.branches()[..]) else { return None };
    let (goal, span) = positives(branch).next().filter(|_| branch.len() == 1)?;
    let (source, head) = (theory.functor(goal), axiom.clause.head);
    let constant = |atom: Term| terms.arguments(atom).iter().copied().find(|&it| terms.is_ground(it));
    let (derived, needed) = (constant(head)?, constant(goal)?);
    let is_few = theory.is_static(source) && theory.axioms_of(axiom.functor).len() <= LONGEST_BRANCH;
    let has = |clause: &Clause, value: Term| terms.arguments(clause.head).contains(&value);
    let leads_back = |clause: &Clause| matches!(clause.conjuncts(), [Formula::Atom(only, _)] if theory.functor(*only) == axiom.functor);
    let is_backwards = is_few
        && theory
            .clauses(source)
            .iter()
            .all(|clause| !terms.may_unify(clause.head, goal) || leads_back(clause))
        && !theory.clauses(axiom.functor).iter().any(|clause| has(clause, needed))
        && theory.facts(source).chain(theory.facts(axiom.functor)).any(|fact| has(fact, derived));
    is_backwards.then(|| {
        let ([head, goal], [derived, needed]) = ([head, goal].map(|it| axiom.show(it)), [derived, needed].map(|it| axiom.show(it)));
        let message = format!("this rule never applies: it derives {head} from {goal}, but the facts give {derived}, not {needed}");
        Draft::warning(Code::BackwardsRule, span, message).advise(format!("turn it round, so that {needed} follows from {derived}"))
    })
}

/// Two ways to persist, each barred by only one action: every action passes one of them.
fn idle_frame_tests(theory: &ActionTheory, fluent: Functor) -> Option<Draft> {
    let frames = theory
        .successor_branches(fluent)
        .filter(|(axiom, branch)| axiom.is_frame(branch) && axiom.action_of(branch).is_none());
    let tests = frames.filter(|(_, branch)| branch.len() == 2).filter_map(|(axiom, branch)| {
        let test = branch.iter().find_map(|part| Some((part, axiom.pattern_in(negated_atom(part)?.0)?)))?;
        theory.terms.are_distinct_variables(axiom.objects()).then_some((
            axiom,
            test.0,
            theory.functor(test.1),
        ))
    });
    let tests: Vec<_> = tests.collect();
    let (first, second) = (tests.first()?, tests.iter().find(|test| test.2 != tests[0].2)?);
    let [one, other] = [first, second].map(|(axiom, test, _)| axiom.show_formula(test));
    let message =
        format!("every action passes {one} or {other}, so nothing ever makes {} false", theory.name(fluent));
    Some(
        Draft::error(Code::IdleFrameTest, first.1.span(), message)
            .advise("join the two tests with a comma, in one branch"),
    )
}

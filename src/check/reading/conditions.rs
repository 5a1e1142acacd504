//! Conditions that can never hold, or never fail.

use super::contradictions::{self, LONGEST_BRANCH};
use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::Code;
use crate::logic::{Clause, Formula, Functor, Term};
use crate::theory::{ActionTheory, Axiom, negated_atom};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    for axiom in theory.used_axioms() {
        contradictions::check(theory, axiom, drafts);
        if let Some(draft) = backwards(theory, axiom) {
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
    }
    for &fluent in &theory.fluents {
        drafts.add_about(fluent, idle_frame_tests(theory, fluent));
    }
}

/// A rule that derives a kind of fact that is given from a kind that is not.
fn backwards(theory: &ActionTheory, axiom: &Axiom) -> Option<Draft> {
    let terms = theory.terms;
    let [branch] = axiom.branches() else { return None };
    let [Formula::Atom(goal, span)] = branch[..] else { return None };
    let source = theory.functor(goal);
    let constant = |atom: Term| terms.arguments(atom).iter().copied().find(|&it| terms.is_ground(it));
    let derived = constant(axiom.clause.head)?;
    let needed = constant(goal)?;
    let has = |clause: &Clause, value: Term| terms.arguments(clause.head).contains(&value);
    let leads_back = |clause: &Clause| match clause.conjuncts() {
        [Formula::Atom(only, _)] => theory.functor(*only) == axiom.functor,
        _ => false,
    };
    let is_backwards = theory.is_static(source)
        && theory.axioms_of(axiom.functor).len() <= LONGEST_BRANCH
        && theory.clauses(source).iter().all(|it| !terms.may_unify(it.head, goal) || leads_back(it))
        && !theory.clauses(axiom.functor).iter().any(|clause| has(clause, needed))
        && theory.facts(source).chain(theory.facts(axiom.functor)).any(|fact| has(fact, derived));
    if !is_backwards {
        return None;
    }
    let [head, goal, derived, needed] = [axiom.clause.head, goal, derived, needed].map(|it| axiom.show(it));
    let message = format!(
        "this rule never applies: it derives {head} from {goal}, but the facts give {derived}, not {needed}"
    );
    let advice = format!("turn it round, so that {needed} follows from {derived}");
    Some(Draft::warning(Code::BackwardsRule, span, message).advise(advice))
}

/// Two ways to persist, each barred by only one action: every action passes one of them.
fn idle_frame_tests(theory: &ActionTheory, fluent: Functor) -> Option<Draft> {
    let mut tests = Vec::new();
    for (axiom, branch) in theory.frame_branches(fluent) {
        let excluded = |test| axiom.pattern_in(negated_atom(test)?.0);
        if branch.len() == 2
            && axiom.action_of(branch).is_none()
            && theory.terms.are_distinct_variables(axiom.objects())
            && let Some((test, action)) = branch.iter().find_map(|test| Some((test, excluded(test)?)))
        {
            tests.push((axiom, test, theory.functor(action)));
        }
    }
    let first = tests.first()?;
    let second = tests.iter().find(|test| test.2 != first.2)?;
    let [one, other] = [first, second].map(|(axiom, test, _)| axiom.show_formula(test));
    let message =
        format!("every action passes {one} or {other}, so nothing ever makes {} false", theory.name(fluent));
    let advice = format!("join the two tests with {}, in one branch", theory.in_dialect("a comma", "∧"));
    Some(Draft::error(Code::IdleFrameTest, first.1.span(), message).advise(advice))
}

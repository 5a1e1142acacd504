//! Conditions that can never hold, or never fail.

use super::contradictions::{self, LONGEST_BRANCH};
use crate::check::draft::{Draft, Drafts};
use crate::check::outline::Outline;
use crate::check::rule::{Rule, negated_atom, positives};
use crate::diagnostic::Code;
use crate::logic::{Clause, Formula, Functor, Term};

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    for rule in outline.rules.iter().filter(|rule| outline.used.contains(&rule.functor)) {
        contradictions::check(outline, rule, drafts);
        if let Some(draft) = backwards(outline, rule) {
            drafts.add(draft.about(outline.subject_of(rule)));
        }
    }
    for &fluent in &outline.fluents {
        idle_frame_tests(outline, fluent).into_iter().for_each(|draft| drafts.add(draft.about([fluent])));
    }
}

/// A rule that derives a kind of fact that is given from a kind that is not.
fn backwards(outline: &Outline, rule: &Rule) -> Option<Draft> {
    let (terms, [branch]) = (outline.terms, &rule.branches[..]) else { return None };
    let (goal, span) = positives(branch).next().filter(|_| branch.len() == 1)?;
    let (source, head) = (outline.functor(goal), rule.clause.head);
    let constant = |atom: Term| terms.arguments(atom).iter().copied().find(|&it| terms.is_ground(it));
    let (derived, needed) = (constant(head)?, constant(goal)?);
    let is_few = outline.is_static(source) && outline.rules_of(rule.functor).len() <= LONGEST_BRANCH;
    let has = |clause: &Clause, value: Term| terms.arguments(clause.head).contains(&value);
    let leads_back = |clause: &Clause| matches!(clause.conjuncts(), [Formula::Atom(only, _)] if outline.functor(*only) == rule.functor);
    let is_backwards = is_few
        && outline
            .clauses(source)
            .iter()
            .all(|clause| !terms.may_unify(clause.head, goal) || leads_back(clause))
        && !outline.clauses(rule.functor).iter().any(|clause| has(clause, needed))
        && outline.facts(source).chain(outline.facts(rule.functor)).any(|fact| has(fact, derived));
    is_backwards.then(|| {
        let ([head, goal], [derived, needed]) = ([head, goal].map(|it| rule.show(it)), [derived, needed].map(|it| rule.show(it)));
        let message = format!("this rule never applies: it derives {head} from {goal}, but the facts give {derived}, not {needed}");
        Draft::warning(Code::BackwardsRule, span, message).advise(format!("turn it round, so that {needed} follows from {derived}"))
    })
}

/// Two ways to persist, each barred by only one action: every action passes one of them.
fn idle_frame_tests(outline: &Outline, fluent: Functor) -> Option<Draft> {
    let frames = outline
        .axiom_branches(fluent)
        .filter(|(rule, branch)| rule.is_frame(branch) && rule.action_of(branch).is_none());
    let tests = frames.filter(|(_, branch)| branch.len() == 2).filter_map(|(rule, branch)| {
        let test = branch.iter().find_map(|part| Some((part, rule.pattern_in(negated_atom(part)?.0)?)))?;
        outline.terms.are_distinct_variables(rule.objects()).then_some((
            rule,
            test.0,
            outline.functor(test.1),
        ))
    });
    let tests: Vec<_> = tests.collect();
    let (first, second) = (tests.first()?, tests.iter().find(|test| test.2 != tests[0].2)?);
    let [one, other] = [first, second].map(|(rule, test, _)| rule.show_formula(test));
    let message =
        format!("every action passes {one} or {other}, so nothing ever makes {} false", outline.name(fluent));
    Some(
        Draft::error(Code::IdleFrameTest, first.1.span(), message)
            .advise("join the two tests with a comma, in one branch"),
    )
}

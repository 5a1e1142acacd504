//! Conditions that can never hold, or never fail.

use crate::check::draft::{Draft, Drafts};
use crate::check::outline::Outline;
use crate::check::rule::{Branch, Rule, negated_atom, positives};
use crate::logic::{Clause, Formula, Functor, Node, Term, Terms};

/// Conditions are compared pair by pair.
const LONGEST_BRANCH: usize = 200;

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    for rule in outline.rules.iter().filter(|rule| outline.used.contains(&rule.functor)) {
        let branches = || rule.branches.iter().filter(|branch| branch.len() <= LONGEST_BRANCH);
        // One that is dead only as a combination of live alternatives is no mistake.
        let dead: Vec<(&Branch, Draft)> = branches()
            .filter_map(|branch| {
                Some((
                    branch,
                    contradiction(outline, rule, branch).or_else(|| two_actions(outline, rule, branch))?,
                ))
            })
            .collect();
        let is_live = |branch: &&Branch| !dead.iter().any(|it| std::ptr::eq(it.0, *branch));
        let live: Vec<_> = branches().filter(is_live).flatten().map(|part| part.span()).collect();
        let mistakes =
            dead.into_iter().filter(|(branch, _)| branch.iter().any(|part| !live.contains(&part.span())));
        for draft in mistakes.map(|it| it.1).chain(backwards(outline, rule)) {
            drafts.add(draft.about(outline.subject_of(rule)));
        }
    }
    for &fluent in &outline.fluents {
        idle_frame_tests(outline, fluent).into_iter().for_each(|draft| drafts.add(draft.about([fluent])));
    }
}

fn contradiction(outline: &Outline, rule: &Rule, branch: &Branch) -> Option<Draft> {
    branch.iter().find_map(|negation| {
        let (denied, shared) = negated_atom(negation)?;
        let (wanted, _) = positives(branch).find(|&(goal, _)| covers(denied, goal, shared, outline.terms))?;
        let subject = rule.action_of(branch).filter(|_| rule.functor == Functor::POSS);
        let outcome = subject.map_or("this can never hold".into(), |action| {
            format!("{} is never possible", rule.show(action))
        });
        let message =
            format!("{} contradicts {}, so {outcome}", rule.show_formula(negation), rule.show(wanted));
        Some(
            Draft::error("contradiction", negation.span(), message)
                .advise("see whether one of them is about the wrong variable"),
        )
    })
}

/// Whether `general` matches `special` by its own variables alone, which are those not `shared`. Each may occur once.
fn covers(general: Term, special: Term, shared: &[u32], terms: &Terms) -> bool {
    let mut own = Vec::new();
    let mut pairs = vec![(general, special)];
    while let Some((general, special)) = pairs.pop() {
        match terms.node(general) {
            _ if general == special => {}
            Node::Variable(number) if !shared.contains(number) && !own.contains(number) => own.push(*number),
            Node::Compound(_, arguments) if terms.functor(general) == terms.functor(special) => {
                pairs.extend(arguments.iter().copied().zip(terms.arguments(special).iter().copied()));
            }
            _ => return false,
        }
    }
    true
}

fn two_actions(outline: &Outline, rule: &Rule, branch: &Branch) -> Option<Draft> {
    let first = rule.action_of(branch)?;
    let mut patterns = positives(branch).filter_map(|(goal, span)| Some((rule.pattern_in(goal)?, span)));
    let (second, span) = patterns.find(|&(pattern, _)| !outline.terms.may_unify(first, pattern))?;
    let message =
        format!("no action is both {} and {}, so this can never hold", rule.show(first), rule.show(second));
    Some(
        Draft::error("contradiction", span, message)
            .advise("join alternatives with a semicolon, and negate an action that ends the fluent"),
    )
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
        Draft::warning("backwards-rule", span, message).advise(format!("turn it round, so that {needed} follows from {derived}"))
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
        Draft::error("idle-frame-test", first.1.span(), message)
            .advise("join the two tests with a comma, in one branch"),
    )
}

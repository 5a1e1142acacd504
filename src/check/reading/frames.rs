//! Frame branches that do not carry their fluent forward.

use super::contradictions::own_variables;
use crate::check::draft::{Draft, Drafts, Story};
use crate::check::outline::Outline;
use crate::check::rule::{Branch, Rule, objects, positives};
use crate::diagnostic::{Code, Severity};
use crate::hash::Set;
use crate::logic::{Formula, Functor, Term, Terms, Variables};
use crate::planner::Graph;

/// The branches of one fluent are compared pair by pair.
const MOST_BRANCHES: usize = 200;
/// For each fluent, the steps in which it is watched.
const MOST_STEPS: usize = 20_000;

pub fn check(outline: &Outline, graph: &Graph, drafts: &mut Drafts) {
    for &fluent in outline.fluents.iter().filter(|fluent| outline.used.contains(fluent)) {
        for (rule, branch) in outline.axiom_branches(fluent).take(MOST_BRANCHES) {
            if let Some(draft) = carries_another(outline, rule, branch) {
                drafts.add(draft.about([fluent]));
            }
        }
        if !drafts.doubts(fluent)
            && let Some(draft) = never_lasts(outline, graph, fluent)
        {
            drafts.add(draft.about([fluent]));
        }
    }
}

/// A branch in the place and the shape of the fluent's frame, which reads another fluent that has a frame of its own.
///
/// A fluent may rightly be another's previous value. It then has no effects of its own, and either no test of the
/// action or no initial facts.
fn carries_another(outline: &Outline, rule: &Rule, branch: &Branch) -> Option<Draft> {
    let terms = outline.terms;
    let head = rule.clause.head;
    let changing: Vec<_> = positives(branch).filter(|it| !outline.is_static(outline.functor(it.0))).collect();
    let [(carried, span)] = changing[..] else { return None };
    let variables = |atom: Term| -> Variables {
        objects(atom, terms).iter().flat_map(|&object| terms.variables(object)).collect()
    };
    let other = outline.functor(carried);
    let tests: Vec<&Formula> = branch.iter().filter(|part| matches!(part, Formula::Not(..))).collect();
    let is_shaped_so = other.1 == rule.functor.1
        && terms.arguments(carried).last().copied() == rule.situation
        && variables(carried) == variables(head)
        && !positives(branch).any(|(goal, _)| mentions_the_action(terms, rule, goal))
        && rule.action_of(branch).is_none()
        && tests.iter().all(|test| is_about_the_action(terms, rule, test));
    if !is_shaped_so || other == rule.functor && (variables(head).is_empty() || overlap(terms, head, carried))
    {
        return None;
    }
    let branches_about = |atom: Term| {
        let branches = outline.axiom_branches(outline.functor(atom));
        branches.filter(move |(rule, _)| overlap(terms, rule.clause.head, atom))
    };
    let lasts = |(rule, other): (&Rule, &Branch)| {
        let is_general = rule.action_of(other).is_none() && !std::ptr::eq(other, branch);
        rule.is_frame(other) || is_general && outline.needs(other).contains(&(rule.functor, true))
    };
    if branches_about(head).any(lasts) || !branches_about(carried).any(|(rule, it)| rule.is_frame(it)) {
        return None;
    }
    let has_effects = branches_about(head).any(|(rule, it)| rule.action_of(it).is_some());
    let mut clauses = outline.clauses(rule.functor).iter();
    let has_start = clauses.any(|it| outline.is_about_the_start(it) && overlap(terms, it.head, head));
    if !has_effects && (tests.is_empty() || !has_start) {
        return None;
    }
    let name = outline.name(rule.functor);
    let written = rule.show(carried);
    let message = format!(
        "this frame branch of {name} carries {written} forward, and no branch keeps what {name} itself was"
    );
    let mut arguments: Vec<String> = rule.objects().iter().map(|&object| rule.show(object)).collect();
    let position = terms.written_position(rule.functor).unwrap_or(arguments.len());
    arguments.insert(position, rule.show(rule.situation?));
    let meant = format!("{}({})", terms.name(rule.functor.0), arguments.join(", "));
    let advice = format!("see whether {meant} is meant, with a test for each action that ends it");
    Some(Draft::warning(Code::WrongFrame, span, message).advise(advice))
}

/// Whether two atoms of one fluent may be about the same objects.
fn overlap(terms: &Terms, one: Term, other: Term) -> bool {
    objects(one, terms).iter().zip(objects(other, terms)).all(|(&one, &other)| terms.may_unify(one, other))
}

fn mentions_the_action(terms: &Terms, rule: &Rule, goal: Term) -> bool {
    rule.action.is_some_and(|action| terms.arguments(goal).contains(&action))
}

fn is_about_the_action(terms: &Terms, rule: &Rule, test: &Formula) -> bool {
    test.contains(
        &mut |part| matches!(part, Formula::Atom(goal, _) if mentions_the_action(terms, rule, *goal)),
    )
}

/// A fluent's only frame branch has a test of the form "there is none", which is never seen to pass.
fn never_lasts(outline: &Outline, graph: &Graph, fluent: Functor) -> Option<Draft> {
    let terms = outline.terms;
    let frames: Vec<_> = outline.axiom_branches(fluent).filter(|(rule, it)| rule.is_frame(it)).collect();
    let [(rule, branch)] = frames[..] else { return None };
    let mut tests = branch.iter().filter(|part| !is_about_the_action(terms, rule, part));
    let test = tests.find(|part| !own_variables(terms, branch, part).is_empty())?;
    let mut names_its_actions = rule.action_of(branch).is_none() && positives(branch).count() == 1;
    rule.each_goal(|goal, _| {
        names_its_actions &= rule.pattern_in(goal).is_some() || !mentions_the_action(terms, rule, goal);
    });
    if !names_its_actions {
        return None;
    }
    let patterns = outline.rules_of(fluent).iter().flat_map(Rule::patterns);
    let named: Set<Functor> = patterns.map(|(pattern, _)| outline.functor(pattern)).collect();
    let nodes = graph.explored().iter().enumerate();
    let steps = nodes.flat_map(|(from, node)| node.edges.iter().map(move |&edge| (from, edge)));
    let mut first_loss = None;
    for (from, (action, to)) in steps.filter(|it| !named.contains(&outline.functor(it.1.0))).take(MOST_STEPS)
    {
        for &atom in graph.nodes[from].atoms.iter().filter(|&&atom| outline.fluent_of(atom) == fluent) {
            if graph.nodes[to].atoms.binary_search(&atom).is_ok() {
                return None;
            }
            first_loss.get_or_insert((atom, from, (action, to)));
        }
    }
    let (atom, from, step) = first_loss?;
    let elsewhere = branch.iter().filter(|part| !std::ptr::eq(*part, test));
    let elsewhere: Variables = elsewhere.flat_map(|part| part.mentioned(terms)).collect();
    // A name that two negations share shows that its author took it for one variable.
    let (severity, advice) = match own_variables(terms, branch, test).intersection(&elsewhere).next() {
        Some(&number) => {
            (Severity::Warning, format!("put all the tests of {} in one \\+ ( …, … )", rule.name_of(number)))
        }
        None => (Severity::Note, format!("see whether {} is meant", rule.show_formula(test))),
    };
    let message = format!(
        "the frame branch of {} was never seen to hold: {} is lost by {}, which its axiom does not name",
        outline.name(fluent),
        terms.show(atom),
        terms.show(step.0)
    );
    let draft = Draft::new(severity, Code::DeadFrame, test.span(), message);
    Some(draft.advise(advice).shown_by(Story::through(graph, from, step)))
}

//! Situations where they do not belong, and other things where they do.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::check::draft::{Draft, Drafts};
use crate::check::outline::Outline;
use crate::check::rule::{Rule, objects};
use crate::diagnostic::{Code, Diagnostic};
use crate::hash::{Map, Set};
use crate::kb::is_situation;
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::syntax::prolog::{is_transition, other_start};
use crate::text::listed;

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    let transitions = outline.predicates().filter(|it| is_transition(it, outline.successor, outline.terms));
    let transitions: Set<Functor> = transitions.map(|predicate| predicate.functor).collect();
    let is_situated = |functor: Functor| !outline.is_static(functor) && !transitions.contains(&functor);
    for predicate in outline.predicates().filter(|predicate| is_situated(predicate.functor)) {
        let needs_s0 = LazyCell::new(|| {
            outline.is_fluent(predicate.functor) || is_meant_as_a_fluent(outline, predicate.functor)
        });
        for clause in predicate.clauses() {
            head(outline, predicate.functor, clause, || *needs_s0)
                .into_iter()
                .for_each(|it| drafts.add(it.about([predicate.functor])));
        }
    }
    let mut values = Map::default();
    for rule in outline.rules.iter().filter(|rule| takes_a_situation(outline, rule)) {
        // A rule that is about two situations has no one place for "the" situation.
        let mut has_two = transitions.contains(&rule.functor);
        rule.each_goal(|goal, _| has_two |= transitions.contains(&outline.functor(goal)));
        if has_two {
            continue;
        }
        let mut mistakes = Vec::from_iter(in_head(outline, rule));
        rule.each_goal(|goal, span| {
            let mistake = in_pattern(outline, rule, goal).or_else(|| in_fluent(outline, rule, goal));
            let mistake = mistake.or_else(|| in_facts(outline, rule, goal, &mut values));
            mistakes.extend(mistake.map(|draft| draft.at(Some(span))));
        });
        mistakes.into_iter().for_each(|draft| drafts.add(draft.about(outline.subject_of(rule))));
    }
}

/// Any other rule that is given a situation may be so by its caller's mistake.
fn takes_a_situation(outline: &Outline, rule: &Rule) -> bool {
    let mut reads_a_fluent = false;
    rule.each_goal(|goal, _| reads_a_fluent |= outline.is_fluent(outline.functor(goal)));
    outline.is_fluent(rule.functor)
        || [Functor::POSS, Functor::GOAL].contains(&rule.functor)
        || reads_a_fluent && outline.situated.contains(&rule.functor)
}

pub fn wrong_start(fact: &Clause, situation: Term, terms: &Terms) -> Diagnostic {
    let message = format!("the initial situation is s0, not {}", terms.show(situation));
    let cure = "end each initial fact with s0";
    Diagnostic::error(Code::InitialSituation, fact.span, message).advise(cure)
}

pub fn no_situation(fact: &Clause) -> Diagnostic {
    Diagnostic::error(Code::InitialSituation, fact.span, "this fluent lacks its situation")
        .advise("add s0 as the last argument")
}

fn head(outline: &Outline, functor: Functor, clause: &Clause, needs_s0: impl Fn() -> bool) -> Option<Draft> {
    let (terms, is_fluent) = (outline.terms, outline.is_fluent(functor));
    let last = *terms.arguments(clause.head).last()?;
    if terms.is_variable(last) {
        let is_capitalised =
            clause.body.is_none() && clause.variables.last().is_some_and(|name| &**name == "S0");
        let message = "S0 is a variable, so this fact holds in every situation";
        return is_capitalised
            .then(|| Draft::warning(Code::InitialSituation, clause.span, message.into()).advise("write s0"));
    }
    if let Some(name) = clause.variables.iter().find(|name| !name.starts_with('_'))
        && clause.body.is_none()
        && outline.is_about_the_start(clause)
    {
        let message = format!("{name} is a variable, so this fact holds of every object");
        return Some(
            Draft::warning(Code::InitialSituation, clause.span, message)
                .advise("start a name with a lower-case letter, or write _ for any"),
        );
    }
    let (name, arguments) = terms
        .parts(last)
        .filter(|_| !is_situation(last, outline.successor, terms))
        .unwrap_or((Symbol::NIL, &[]));
    let is_like_do = matches!((name, arguments), (Symbol::DO | Symbol::RESULT, [_, _]));
    if is_like_s0(last, terms) && outline.successor != Symbol::CONS && needs_s0() {
        return Some(wrong_start(clause, last, terms).into());
    }
    if is_situation(last, outline.successor, terms) || !is_fluent && !is_like_do {
        return None;
    }
    if other_start(outline.theory).is_some_and(|(_, start)| start == last) {
        return Some(wrong_start(clause, last, terms).into());
    }
    let forms = match outline.successor {
        Symbol::CONS => "[] or [A|S]".into(),
        successor => format!("s0 or {}(A, S)", terms.name(successor)),
    };
    let written = Rule::new(clause, functor, outline.successor, terms).show(last);
    let place = outline.situation_place(functor);
    let message = format!("{place} of {} is a situation, and {written} is none", outline.name(functor));
    let advice = match terms.written_position(functor) {
        Some(_) => format!("write {forms} there"),
        None => format!("end the head with {forms}"),
    };
    Some(Draft::error(Code::MisplacedSituation, clause.span, message).advise(advice))
}

fn is_like_s0(term: Term, terms: &Terms) -> bool {
    matches!(terms.parts(term), Some((name, [])) if ["s", "so", "sO", "s_0", "S0", "init"].contains(&terms.name(name)))
}

/// Whether every fact ends in something like `s0`, and every call in a situation. If not, `s` may well be south.
fn is_meant_as_a_fluent(outline: &Outline, functor: Functor) -> bool {
    let terms = outline.terms;
    let last = |atom: Term| terms.arguments(atom).last().copied();
    let mut ends = outline.clauses(functor).iter().filter_map(|clause| last(clause.head));
    let mut is_meant = ends.all(|end| terms.is_variable(end) || is_like_s0(end, terms));
    for rule in &outline.rules {
        rule.each_goal(|goal, _| {
            if outline.functor(goal) == functor && last(goal) != rule.situation {
                is_meant &= last(goal).is_some_and(|it| is_situation(it, outline.successor, terms));
            }
        });
    }
    is_meant
}

fn misplaced(message: String) -> Draft {
    Draft::error(Code::MisplacedSituation, None, message)
}

fn in_head(outline: &Outline, rule: &Rule) -> Option<Draft> {
    let situation = rule.situation?;
    let actions =
        rule.action.iter().flat_map(|action| outline.terms.arguments(*action).iter().chain([action]));
    rule.objects().iter().chain(actions).find(|&&it| it == situation)?;
    let message = format!(
        "{} is the situation, and stands for something else too in {}",
        rule.show(situation),
        rule.show(rule.clause.head)
    );
    Some(misplaced(message).at(rule.clause.span))
}

/// `X = move(…)`, where `X` is not the action; or the situation among an action's arguments.
fn in_pattern(outline: &Outline, rule: &Rule, goal: Term) -> Option<Draft> {
    let (terms, action, situation) = (outline.terms, rule.action?, rule.situation?);
    let (Symbol::EQUALS, &[left, right]) = terms.parts(goal)? else { return None };
    let is_action = |term: Term| outline.actions.iter().flatten().any(|&it| terms.functor(term) == Some(it));
    let (variable, pattern) = [(left, right), (right, left)].into_iter().find(|it| is_action(it.1))?;
    if terms.arguments(pattern).contains(&situation) {
        return Some(misplaced(format!(
            "{} is a situation, and no argument of the action {}",
            rule.show(situation),
            rule.show(pattern)
        )));
    }
    let is_other =
        variable == situation || rule.objects().contains(&variable) && !terms.arguments(pattern).is_empty();
    (is_other && variable != action && terms.is_variable(variable)).then(|| {
        let [variable, action] = [variable, action].map(|it| rule.show(it));
        Draft::warning(
            Code::MisplacedAction,
            None,
            format!("{variable} is compared with an action, but the action here is {action}"),
        )
    })
}

fn in_fluent(outline: &Outline, rule: &Rule, goal: Term) -> Option<Draft> {
    let (terms, callee, situation) = (outline.terms, outline.functor(goal), rule.situation?);
    let is_derived = || outline.rules_of(callee).iter().take(10).any(|rule| takes_a_situation(outline, rule));
    let last = *terms.arguments(goal).last().filter(|_| outline.is_fluent(callee) || is_derived())?;
    let is_taken_apart = || {
        let mut found = is_earlier(outline, rule, last);
        rule.each_goal(|other, _| {
            found |= !outline.is_fluent(outline.functor(other))
                && terms.arguments(other).iter().any(|&side| is_situation(side, outline.successor, terms))
        });
        found
    };
    let is_sound = last == situation
        || is_situation(last, outline.successor, terms)
        || terms.is_variable(last) && is_taken_apart();
    let (name, written) = (outline.name(callee), rule.show(situation));
    (!is_sound || objects(goal, terms).contains(&situation)).then(|| {
        misplaced(format!(
            "in {}, the situation {written} must be {} of {name}, and no other",
            rule.show(goal),
            outline.situation_place(callee)
        ))
    })
}

/// By predicate and position: its values, if none is a situation or an action and no rule may make one.
type Values = Map<(Functor, usize), Option<String>>;

fn in_facts(outline: &Outline, rule: &Rule, goal: Term, values: &mut Values) -> Option<Draft> {
    let (callee, action) = (outline.functor(goal), rule.action.filter(|&it| outline.terms.is_variable(it)));
    let mut arguments = outline.terms.arguments(goal).iter().enumerate();
    let (position, &variable) = arguments.find(|(_, it)| [rule.situation, action].contains(&Some(**it)))?;
    let values = values
        .entry((callee, position))
        .or_insert_with(|| plain_values(outline, callee, position))
        .as_ref()?;
    let (written, name) = (rule.show(variable), outline.name(callee));
    let number = outline.argument_number(callee, position);
    let clash = format!("but argument {number} of {name} is only ever {values}");
    Some(match Some(variable) == action {
        true => Draft::warning(Code::MisplacedAction, None, format!("{written} is an action, {clash}")),
        false => misplaced(format!("{written} is a situation, {clash}"))
            .advise(format!("{name} does not change, so it takes no situation; put a value or _ there")),
    })
}

/// Whether the variable is the `S` of a head such as `f(do(A, do(B, S)))`.
fn is_earlier(outline: &Outline, rule: &Rule, variable: Term) -> bool {
    let last = outline.terms.arguments(rule.clause.head).last();
    last.is_some_and(|&last| outline.terms.unchain(outline.successor, last).1 == variable)
}

fn plain_values(outline: &Outline, functor: Functor, position: usize) -> Option<String> {
    let terms = outline.terms;
    let mirrors = outline.rules_of(functor).iter().filter(|rule| rule.is_mirror()).count();
    let values = outline.clauses(functor).iter().map(|clause| terms.arguments(clause.head)[position]);
    let (values, open): (BTreeSet<Term>, BTreeSet<Term>) = values.partition(|&value| terms.is_ground(value));
    let is_action =
        |value: Term| outline.actions.as_ref().is_none_or(|all| all.contains(&outline.functor(value)));
    let is_plain = |&value: &Term| !is_situation(value, outline.successor, terms) && !is_action(value);
    (!values.is_empty()
        && values.iter().all(is_plain)
        && (open.is_empty() || mirrors == outline.rules_of(functor).len()))
    .then(|| {
        listed(&values.iter().map(|&value| terms.show(value)).collect::<Vec<_>>()).replace(" and ", " or ")
    })
}

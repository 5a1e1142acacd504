//! Situations where they do not belong, and other things where they do.

use crate::check::draft::{Draft, Drafts};
use crate::check::outline::Outline;
use crate::check::rule::{Rule, objects};
use crate::hash::Map;
use crate::kb::{Remark, is_situation};
use crate::logic::{Clause, Functor, Span, Symbol, Term, Terms};
use crate::text::listed;

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    for predicate in outline.predicates().filter(|predicate| !outline.is_static(predicate.functor)) {
        for clause in predicate.clauses() {
            head(outline, predicate.functor, clause)
                .into_iter()
                .for_each(|it| drafts.add(it.about([predicate.functor])));
        }
    }
    let mut values = Map::default();
    let is_sure = |rule: &&Rule| {
        outline.is_fluent(rule.functor) || [Functor::POSS, Functor::GOAL].contains(&rule.functor)
    };
    for rule in outline.rules.iter().filter(is_sure) {
        rule.each_goal(|goal, span| {
            let draft = call(outline, rule, goal, span, &mut values);
            draft.into_iter().for_each(|draft| drafts.add(draft.about(outline.subject_of(rule))));
        });
    }
}

pub fn wrong_start(fact: &Clause, situation: Term, terms: &Terms) -> Remark {
    let message = format!("the initial situation is s0, not {}", terms.show(situation));
    let cure = "end each initial fact with s0".into();
    Remark { code: "initial-situation", is_error: true, span: fact.span, message, cure }
}

pub fn no_situation(fact: &Clause) -> Remark {
    let (message, cure) = ("this fluent lacks its situation".into(), "add s0 as the last argument".into());
    Remark { code: "initial-situation", is_error: true, span: fact.span, message, cure }
}

fn head(outline: &Outline, functor: Functor, clause: &Clause) -> Option<Draft> {
    let (terms, is_fluent) = (outline.terms, outline.is_fluent(functor));
    let last = *terms.arguments(clause.head).last()?;
    if terms.is_variable(last) {
        let is_capitalised =
            clause.body.is_none() && clause.variables.last().is_some_and(|name| &**name == "S0");
        let message = "S0 is a variable, so this fact holds in every situation";
        return is_capitalised
            .then(|| Draft::warning("initial-situation", clause.span, message.into()).advise("write s0"));
    }
    let (name, arguments) = terms
        .parts(last)
        .filter(|_| !is_situation(last, outline.successor, terms))
        .unwrap_or((Symbol::NIL, &[]));
    let is_like_s0 =
        arguments.is_empty() && ["s", "so", "sO", "s_0", "S0", "init"].contains(&terms.name(name));
    let is_like_do = matches!((name, arguments), (Symbol::DO | Symbol::RESULT, [_, _]));
    if is_like_s0 && outline.successor != Symbol::CONS {
        return Some(wrong_start(clause, last, terms).into());
    }
    if is_situation(last, outline.successor, terms) || !is_fluent && !is_like_do {
        return None;
    }
    let forms = match outline.successor {
        Symbol::CONS => "[] or [A|S]".into(),
        successor => format!("s0 or {}(A, S)", terms.name(successor)),
    };
    let written = Rule::new(clause, functor, outline.successor, terms).show(last);
    let message =
        format!("the last argument of {} is a situation, and {written} is none", outline.name(functor));
    Some(
        Draft::error("misplaced-situation", clause.span, message)
            .advise(format!("end the head with {forms}")),
    )
}

/// By predicate and position: some of its values, if it has only ground ones that are no situations.
type Values = Map<(Functor, usize), Option<Vec<String>>>;

fn call(outline: &Outline, rule: &Rule, goal: Term, span: Span, values: &mut Values) -> Option<Draft> {
    let (terms, callee, situation) = (outline.terms, outline.functor(goal), rule.situation?);
    let position = terms.arguments(goal).iter().position(|&argument| argument == situation);
    let mistake = |message: String| Some(Draft::error("misplaced-situation", span, message));
    if outline.is_fluent(callee) {
        let last = *terms.arguments(goal).last()?;
        let is_equated = || {
            let mut is_equated = false;
            rule.each_goal(|other, _| {
                is_equated |= !outline.is_fluent(outline.functor(other))
                    && terms.arguments(other).iter().any(|&side| is_situation(side, outline.successor, terms))
            });
            is_equated
        };
        let is_sound = last == situation
            || is_situation(last, outline.successor, terms)
            || terms.is_variable(last) && (is_equated() || is_earlier(outline, rule, last));
        if is_sound && !objects(goal, terms).contains(&situation) {
            return None;
        }
        let (name, situation) = (outline.name(callee), rule.show(situation));
        return mistake(format!(
            "in {}, the situation {situation} must be the last argument of {name}, and no other",
            rule.show(goal)
        ));
    }
    let position = position?;
    let values = values
        .entry((callee, position))
        .or_insert_with(|| plain_values(outline, callee, position))
        .as_ref()?;
    let (situation, name) = (rule.show(situation), outline.name(callee));
    let message = format!(
        "{situation} is a situation, but argument {} of {name} is only ever {}",
        position + 1,
        listed(values).replace(" and ", " or ")
    );
    Some(
        mistake(message)?
            .advise(format!("{name} does not change, so it takes no situation; put a value or _ there")),
    )
}

/// Whether the variable is the `S` of a head such as `f(do(A, do(B, S)))`.
fn is_earlier(outline: &Outline, rule: &Rule, variable: Term) -> bool {
    let last = outline.terms.arguments(rule.clause.head).last();
    last.is_some_and(|&last| outline.terms.unchain(outline.successor, last).1 == variable)
}

fn plain_values(outline: &Outline, functor: Functor, position: usize) -> Option<Vec<String>> {
    let terms = outline.terms;
    let mut values: Vec<Term> =
        outline.clauses(functor).iter().map(|clause| terms.arguments(clause.head)[position]).collect();
    values.sort();
    values.dedup();
    let is_plain = |&value: &Term| terms.is_ground(value) && !is_situation(value, outline.successor, terms);
    (!values.is_empty() && values.iter().all(is_plain))
        .then(|| values.iter().map(|&value| terms.show(value)).collect())
}

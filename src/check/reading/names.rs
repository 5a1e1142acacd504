//! Names that are misspelt, or used with the wrong number of arguments.

use super::is_misspelling;
use crate::check::draft::{Draft, Drafts};
use crate::check::outline::{Outline, ROOTS};
use crate::check::rule::Rule;
use crate::diagnostic::{Code, Severity, Span};
use crate::hash::Set;
use crate::kb::{Predicate, is_unsupported_builtin};
use crate::logic::{Formula, Functor};

/// Each comparison of one name with all the others costs as much as reading the theory.
const MOST_SEARCHES: usize = 200;

pub fn check(outline: &Outline, drafts: &mut Drafts) {
    let mut seen = Set::default();
    let mut rules: Vec<&Rule> = outline.rules.iter().collect();
    // A name is reported once, and best where it does harm.
    rules.sort_by_key(|rule| !outline.used.contains(&rule.functor));
    for rule in rules {
        rule.each_goal(|goal, span| {
            let functor = outline.functor(goal);
            if outline.is_missing(functor)
                && !asks_if_defined(outline, rule, functor)
                && seen.len() < MOST_SEARCHES
                && seen.insert(functor)
            {
                undefined(outline, (rule, span), functor, drafts);
            }
        });
        singletons(outline, rule, drafts);
    }
    let idle = outline.predicates().filter(|predicate| !outline.used.contains(&predicate.functor));
    for predicate in idle.take(MOST_SEARCHES) {
        if !drafts.doubts(predicate.functor)
            && let Some(draft) = stray(outline, predicate, &seen)
        {
            drafts.add(draft);
        }
    }
}

/// Whether the rule tests the predicate with `current_predicate/1`.
fn asks_if_defined(outline: &Outline, rule: &Rule, functor: Functor) -> bool {
    let mut found = false;
    rule.each_goal(|goal, _| {
        if let Some((name, &[indicator])) = outline.terms.parts(goal) {
            found |= outline.terms.name(name) == "current_predicate"
                && outline.terms.show(indicator) == outline.name(functor);
        }
    });
    found
}

fn undefined(outline: &Outline, (rule, span): (&Rule, Span), functor: Functor, drafts: &mut Drafts) {
    let (name, is_declared) = (outline.name(functor), outline.theory.rules.knows(functor));
    if !is_declared && is_unsupported_builtin(outline.terms.name(functor.0), functor.1) {
        // A course's own planner or printing code is never run here.
        if outline.used.contains(&rule.functor) {
            let message = format!("{name} is built into SWI-Prolog, but is not supported here");
            let advice = "say it without that predicate, or keep it out of what Poss and the goal call";
            drafts.add(
                Draft::error(Code::Undefined, span, message).advise(advice).about(outline.subject_of(rule)),
            );
        }
        return;
    }
    let known = || outline.predicates().filter(|other| other.functor != functor);
    let is_real = |other: &&Predicate| !other.clauses().is_empty() || !is_declared;
    let namesake = known()
        .filter(is_real)
        .filter(|other| outline.terms.name(other.functor.0) == outline.terms.name(functor.0));
    let namesake = namesake.min_by_key(|other| other.functor.1.abs_diff(functor.1));
    let lookalike = || {
        let is_free = |other: &&Predicate| !is_declared || !outline.used.contains(&other.functor);
        known().filter(is_real).filter(is_free).find(|other| is_alike(outline, other.functor, functor))
    };
    let meant = namesake.or_else(lookalike).map(|other| other.functor);
    let message = match meant {
        Some(meant) if is_declared => {
            format!("{name} is declared but has no clauses; did you mean {}?", outline.name(meant))
        }
        Some(meant) => format!("{name} has no clauses; did you mean {}?", outline.name(meant)),
        None if is_declared => format!("{name} is declared but has no clauses, so it is always false"),
        None => format!("{name} has no clauses and is not built in"),
    };
    let severity = match (outline.used.contains(&functor), outline.has_instance) {
        (true, true) => Severity::Error,
        (true, false) => Severity::Warning,
        (false, _) => Severity::Note,
    };
    let draft = Draft::new(severity, Code::Undefined, span, message).about(outline.subject_of(rule));
    let draft = match meant {
        Some(meant @ Functor(_, arity)) if outline.is_fluent(meant) && arity == functor.1 + 1 => {
            draft.advise(format!("give the situation as {}", outline.situation_place(meant)))
        }
        _ => draft,
    };
    match meant {
        // An instance may well have no facts for it.
        _ if is_declared && outline.has_instance => {
            drafts.suspect(functor, true, draft.with_severity(Severity::Warning));
        }
        Some(_) if is_declared => drafts.add(draft.with_severity(Severity::Note)),
        Some(_) => drafts.add(draft),
        None if severity == Severity::Error => {
            drafts.add(
                draft.advise(format!("define it, or declare `:- dynamic {name}.` if it may have no facts")),
            );
        }
        None => {}
    }
}

/// A predicate that nothing calls, beside one that is called and is easily mistaken for it.
fn stray(outline: &Outline, predicate: &Predicate, reported: &Set<Functor>) -> Option<Draft> {
    let (functor @ Functor(symbol, arity), first) = (predicate.functor, predicate.clauses().first());
    let is_meant = |other: &Functor| match other.0 == symbol {
        // A fact such as crate(a) gives a type, and may well stand beside crate/3.
        true => first.is_none() || arity > 1 || ROOTS.contains(other),
        false => is_alike(outline, *other, functor),
    };
    let used = outline.predicates().map(|other| other.functor).filter(|other| outline.used.contains(other));
    let meant = used.chain(ROOTS).filter(|other| !reported.contains(other)).find(is_meant)?;
    let [name, meant_name] = [functor, meant].map(|functor| outline.name(functor));
    let (span, verb) = first.map_or((predicate.declared_at, "declared"), |clause| (clause.span, "defined"));
    let message = format!("{name} is {verb} here, but nothing uses it; did you mean {meant_name}?");
    Some(Draft::warning(Code::StrayName, span, message).about([meant]))
}

fn is_alike(outline: &Outline, one: Functor, other: Functor) -> bool {
    one.1 == other.1 && is_misspelling(outline.terms.name(one.0), outline.terms.name(other.0))
}

fn singletons(outline: &Outline, rule: &Rule, drafts: &mut Drafts) {
    // The template of a findall is no goal, so its variables would be miscounted.
    let has_template = |body: &Formula| body.contains(&mut |part| matches!(part, Formula::FindAll(..)));
    if rule.clause.span.is_none()
        || rule.clause.body.as_deref().is_none_or(has_template)
        || !drafts.wants(Code::Singleton)
    {
        return;
    }
    let mut uses: Vec<(usize, Option<Span>)> = vec![(0, None); rule.clause.variables.len()];
    let mut count = |term, span: Option<Span>| {
        outline
            .terms
            .each_variable(term, &mut |number| uses[number as usize] = (uses[number as usize].0 + 1, span));
    };
    count(rule.clause.head, rule.clause.span);
    rule.each_goal(|goal, span| count(goal, Some(span)));
    let named = rule.clause.variables.iter().zip(&uses).filter(|(name, _)| !name.starts_with('_'));
    for (name, &(_, span)) in named.filter(|(_, uses)| uses.0 == 1).take(MOST_SEARCHES) {
        // `Loc1` beside `Loc2` is no slip.
        let stem = |name: &'_ str| {
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_uppercase()).to_owned()
        };
        let is_meant = |other: &&str| is_misspelling(name, other) && stem(name) != stem(other);
        drafts.add(
            match rule
                .clause
                .variables
                .iter()
                .map(|other| &**other)
                .filter(|other| !other.starts_with('_'))
                .find(is_meant)
            {
                Some(meant) => Draft::warning(
                    Code::MisspeltVariable,
                    span,
                    format!("{name} occurs only once; did you mean {meant}?"),
                )
                .about(outline.subject_of(rule)),
                None => {
                    let message =
                        format!("{name} occurs only once in this clause of {}", outline.name(rule.functor));
                    Draft::note(Code::Singleton, span, message).advise("write _ if any value will do")
                }
            },
        );
    }
}

//! Names that are misspelt, or used with the wrong number of arguments.

use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::{Code, Severity, Span};
use crate::hash::Set;
use crate::logic::{Dialect, Formula, Functor};
use crate::text::is_misspelling;
use crate::theory::{ActionTheory, Axiom, Predicate, ROOTS, is_unsupported_builtin};

/// Each comparison of one name with all the others costs as much as reading the theory.
const MOST_SEARCHES: usize = 200;

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    let mut seen = Set::default();
    let effect_axioms = theory.effect_axioms();
    let mut rules: Vec<&Axiom> = theory.axioms.iter().chain(&effect_axioms).collect();
    // A name is reported once, and best where it does harm.
    rules.sort_by_key(|axiom| !theory.is_used(axiom.functor));
    for axiom in rules {
        axiom.clause.each_goal(|goal, span| {
            let functor = theory.functor(goal);
            if theory.is_missing(functor)
                && !asks_if_defined(theory, axiom, functor)
                && seen.len() < MOST_SEARCHES
                && seen.insert(functor)
            {
                undefined(theory, axiom, span, functor, drafts);
            }
        });
        singletons(theory, axiom, drafts);
    }
    let idle = theory.predicates().filter(|predicate| !theory.is_used(predicate.functor));
    for predicate in idle.take(MOST_SEARCHES) {
        if !drafts.doubts(predicate.functor)
            && let Some(draft) = stray(theory, predicate, &seen)
        {
            drafts.add(draft);
        }
    }
}

/// Whether the rule tests the predicate with `current_predicate/1`.
fn asks_if_defined(theory: &ActionTheory, axiom: &Axiom, functor: Functor) -> bool {
    let terms = theory.terms;
    axiom.any_goal(|goal| {
        let Some((name, &[indicator])) = terms.parts(goal) else { return false };
        terms.name(name) == "current_predicate" && terms.show(indicator) == theory.name(functor)
    })
}

fn undefined(theory: &ActionTheory, axiom: &Axiom, span: Span, functor: Functor, drafts: &mut Drafts) {
    let name = theory.name(functor);
    let is_declared = theory.program.rules.knows(functor);
    if !is_declared && is_unsupported_builtin(theory.terms.name(functor.0), functor.1) {
        // A course's own planner or printing code is never run here.
        if theory.is_used(axiom.functor) {
            let message = format!("{name} is built into SWI-Prolog, but is not supported here");
            let advice = "say it without that predicate, or keep it out of what Poss and the goal call";
            let draft = Draft::error(Code::Undefined, span, message).advise(advice);
            drafts.add(draft.about(theory.subject_of(axiom)));
        }
        return;
    }
    let is_real = |other: &&Predicate| !other.clauses().is_empty() || !is_declared;
    let known = || theory.predicates().filter(is_real).map(|it| it.functor).filter(|&it| it != functor);
    let namesakes = known().filter(|other| theory.terms.name(other.0) == theory.terms.name(functor.0));
    let is_free = |&other: &Functor| !is_declared || !theory.is_used(other);
    let lookalike = || known().filter(is_free).find(|&other| is_alike(theory, other, functor));
    let meant = namesakes.min_by_key(|other| other.1.abs_diff(functor.1)).or_else(lookalike);
    let lack = theory.in_dialect("has no clauses", "is not defined by any fact or axiom");
    let message = match meant {
        Some(meant) if is_declared => {
            format!("{name} is declared but has no clauses; did you mean {}?", theory.name(meant))
        }
        Some(meant) => format!("{name} {lack}; did you mean {}?", theory.name(meant)),
        None if is_declared => format!("{name} is declared but has no clauses, so it is always false"),
        None => format!("{name} {lack}{}", theory.in_dialect(" and is not built in", "")),
    };
    let severity = match (theory.is_used(functor), theory.has_instance()) {
        (true, true) => Severity::Error,
        (true, false) => Severity::Warning,
        (false, _) => Severity::Note,
    };
    let mut draft = Draft::new(severity, Code::Undefined, span, message).about(theory.subject_of(axiom));
    if let Some(fluent) = meant.filter(|&it| theory.is_fluent(it) && it.1 == functor.1 + 1) {
        draft = draft.advise(format!("give the situation as {}", theory.situation_place(fluent)));
    }
    match meant {
        // An instance may well have no facts for it.
        _ if is_declared && theory.has_instance() => {
            drafts.add_tentatively(functor, true, draft.with_severity(Severity::Warning));
        }
        Some(_) if is_declared => drafts.add(draft.with_severity(Severity::Note)),
        Some(_) => drafts.add(draft),
        None if severity == Severity::Error => {
            let aside = format!(", or declare `:- dynamic {name}.` if it may have no facts");
            let advice = format!("define it{}", theory.in_dialect(&*aside, ""));
            drafts.add(draft.advise(advice));
        }
        None => {}
    }
}

/// A predicate that nothing calls, beside one that is called and is easily mistaken for it.
fn stray(theory: &ActionTheory, predicate: &Predicate, reported: &Set<Functor>) -> Option<Draft> {
    let functor @ Functor(symbol, arity) = predicate.functor;
    let first = predicate.clauses().first();
    let is_meant = |other: &Functor| match other.0 == symbol {
        // A fact such as crate(a) gives a type, and may well stand beside crate/3.
        true => first.is_none() || arity > 1 || ROOTS.contains(other),
        false => is_alike(theory, *other, functor),
    };
    let meant = theory.used_predicates().chain(ROOTS).filter(|it| !reported.contains(it)).find(is_meant)?;
    let [name, meant_name] = [functor, meant].map(|functor| theory.name(functor));
    let (span, verb) = first.map_or((predicate.declared_at, "declared"), |clause| (clause.span, "defined"));
    let message = format!("{name} is {verb} here, but nothing uses it; did you mean {meant_name}?");
    Some(Draft::warning(Code::StrayName, span, message).about([meant]))
}

fn is_alike(theory: &ActionTheory, one: Functor, other: Functor) -> bool {
    one.1 == other.1 && is_misspelling(theory.terms.name(one.0), theory.terms.name(other.0))
}

fn singletons(theory: &ActionTheory, axiom: &Axiom, drafts: &mut Drafts) {
    // The template of a findall is no goal, so its variables would be miscounted.
    let has_template = |body: &Formula| body.contains(&mut |part| matches!(part, Formula::FindAll(..)));
    if axiom.clause.span.is_none()
        || theory.terms.dialect == Dialect::Logic
        || axiom.clause.body.as_deref().is_none_or(has_template)
        || !drafts.wants(Code::Singleton)
    {
        return;
    }
    let mut uses: Vec<(usize, Option<Span>)> = vec![(0, None); axiom.clause.variables.len()];
    let mut count = |term, span: Option<Span>| {
        for number in axiom.variables_in(term) {
            uses[number as usize] = (uses[number as usize].0 + 1, span);
        }
    };
    count(axiom.clause.head, axiom.clause.span);
    axiom.clause.each_goal(|goal, span| count(goal, Some(span)));
    let named = axiom.clause.variables.iter().zip(&uses).filter(|(name, _)| !name.starts_with('_'));
    for (name, &(_, span)) in named.clone().filter(|(_, uses)| uses.0 == 1).take(MOST_SEARCHES) {
        // `Loc1` beside `Loc2` is no misspelling.
        let is_suffix = |c: char| c.is_ascii_digit() || c.is_uppercase();
        let has_own_stem =
            |other: &str| other.trim_end_matches(is_suffix) != name.trim_end_matches(is_suffix);
        if let Some((meant, _)) = named.clone().find(|it| is_misspelling(name, it.0) && has_own_stem(it.0)) {
            let message = format!("{name} occurs only once; did you mean {meant}?");
            drafts.add(Draft::warning(Code::MisspeltVariable, span, message).about(theory.subject_of(axiom)));
        } else {
            let message = format!("{name} occurs only once in this clause of {}", theory.name(axiom.functor));
            drafts.add(Draft::note(Code::Singleton, span, message).advise("write _ if any value will do"));
        }
    }
}

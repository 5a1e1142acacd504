//! Slips and assumptions that show in how a formula is written, and no longer in its clause.

use super::assertion::{Assertion, Force};
use super::excerpt::in_document;
use super::expression::{Expression, Shape};
use super::spelling::stem;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::hash::{Map, Set};
use crate::text::{counted, is_misspelling};

/// Names are compared pair by pair.
const MOST_NAMES: usize = 100;

pub fn in_formula(formula: &Expression) -> Vec<Diagnostic> {
    let mut slips = idle_quantifiers(formula);
    slips.extend(other_action(formula));
    if formula.shape == Shape::Equivalent
        && formula.parts[0].shape == Shape::Implies
        && formula.parts[0].parts[0].is_poss()
    {
        let message = "the equivalence after Poss has no brackets, and is read as if it had";
        slips.push(Diagnostic::note(
            Code::AssumedReading,
            in_document(formula.parts[0].bytes.clone()),
            message,
        ));
    }
    slips
}

pub fn in_assertions(assertions: &[Assertion]) -> Vec<Diagnostic> {
    let (facts, axioms): (Vec<&Assertion>, Vec<&Assertion>) =
        assertions.iter().partition(|it| it.force == Force::Fact);
    let constants: Set<&str> = facts.iter().flat_map(|fact| fact.names()).collect();
    let mut slips: Vec<Diagnostic> =
        axioms.iter().flat_map(|axiom| lookalike_names(axiom, &constants)).collect();
    let mut counts = Map::<Option<String>, usize>::default();
    for axiom in
        axioms.iter().filter(|it| it.head.successor().is_some() && !matches!(it.force, Force::Effect(_)))
    {
        *counts.entry(axiom.head.symbol()).or_default() += 1;
    }
    let is_one_way = |axiom: &&&Assertion| {
        let is_for_any_action =
            axiom.head.successor().is_some() && axiom.action().is_some_and(|it| it.name().is_some());
        axiom.force == Force::Rule
            && is_for_any_action
            && !axiom.is_prolog
            && counts[&axiom.head.symbol()] == 1
    };
    for axiom in axioms.iter().filter(is_one_way) {
        let message = format!(
            "this says only when {} holds, and is taken to say when it does not too",
            axiom.head.written_symbol()
        );
        let remark = Diagnostic::warning(Code::MendedFormula, in_document(axiom.head.bytes.clone()), message);
        slips.push(remark.advise("a successor-state axiom is an equivalence: write ≡"));
    }
    slips.extend(capitalised_variables(&axioms, &constants));
    slips.extend(drifting_arities(assertions));
    if let Some(first) =
        axioms.iter().find(|it| it.force == Force::Rule && it.head.is_poss() && !it.is_prolog)
    {
        let message =
            "a condition that implies Poss is read as its definition, so the action is possible only then";
        slips.push(Diagnostic::note(Code::AssumedReading, in_document(first.head.bytes.clone()), message));
    }
    slips
}

/// Quantified variables that their scope lacks.
fn idle_quantifiers(formula: &Expression) -> Vec<Diagnostic> {
    let mut slips = Vec::new();
    for part in formula.descendants().into_iter().take(MOST_NAMES * MOST_NAMES) {
        let (Shape::Exists(names) | Shape::ForAll(names)) = &part.shape else { continue };
        let used: Set<&str> = part.names().into_iter().flat_map(|name| name.split('-')).collect();
        for name in names.iter().filter(|name| !used.contains(name.as_str())) {
            let message = format!("{name} is quantified, but does not occur in the quantifier's scope");
            let remark =
                Diagnostic::warning(Code::MisspeltVariable, in_document(part.bytes.clone()), message);
            slips.push(remark.advise("see whether another name stands in its place"));
        }
    }
    slips
}

/// `Poss(go(x), s) → at(y, do(go(y), s))`, in which the guard says nothing of the effect's action.
fn other_action(formula: &Expression) -> Option<Diagnostic> {
    let parts = formula.descendants();
    let action_of =
        |part: &'_ Expression| part.parts.first().filter(|it| it.is_atom()).map(Expression::fingerprint);
    let guard = parts.iter().filter(|part| part.is_poss()).find_map(|part| action_of(part))?;
    let other =
        parts.iter().find(|part| part.is_successor() && action_of(part).is_some_and(|it| it != guard))?;
    let is_guard = formula.shape == Shape::Implies && formula.parts[0].contains(Expression::is_poss);
    let message = "this action is not written as in the Poss before it";
    let remark =
        Diagnostic::warning(Code::MisspeltVariable, in_document(other.parts[0].bytes.clone()), message);
    is_guard.then(|| remark.advise("give it the same name and arguments in both places"))
}

/// A name that an axiom has only once, beside one that it is easily mistaken for.
fn lookalike_names(axiom: &Assertion, constants: &Set<&str>) -> Vec<Diagnostic> {
    let places = [axiom.head.descendants(), axiom.condition.descendants()].concat();
    let named: Vec<(&str, &Expression)> =
        places.into_iter().filter_map(|it| Some((it.name()?, it))).collect();
    if named.len() > MOST_NAMES {
        return Vec::new();
    }
    let mut slips = Vec::new();
    for (index, &(name, place)) in named.iter().enumerate() {
        let is_lone = named.iter().filter(|other| other.0 == name).count() == 1;
        let is_meant = |other: &str| {
            let is_alike = name.eq_ignore_ascii_case(other) && name.len() > 1 || is_misspelling(name, other);
            // `loc1` beside `loc2` is no misspelling, and nor is `obj` beside `obj'`.
            is_alike && stem(name) != stem(other) && !constants.contains(other)
        };
        // Of two that each stand once, the later is taken for the slip.
        let meant = named[..index].iter().map(|other| other.0).find(|other| is_meant(other));
        if let Some(meant) = meant.filter(|_| is_lone && !constants.contains(name)) {
            let message = format!("{name} occurs only once; did you mean {meant}?");
            slips.push(Diagnostic::warning(
                Code::MisspeltVariable,
                in_document(place.bytes.clone()),
                message,
            ));
        }
    }
    slips
}

/// A name with a capital that no fact has, where other axioms have the same name without one.
fn capitalised_variables(axioms: &[&Assertion], constants: &Set<&str>) -> Vec<Diagnostic> {
    let names: Set<&str> = axioms.iter().filter(|it| !it.is_prolog).flat_map(|it| it.names()).collect();
    let mut reported = Set::default();
    let mut slips = Vec::new();
    for axiom in
        axioms.iter().filter(|it| !it.is_prolog && it.situation().and_then(Expression::name) == Some("s"))
    {
        for place in axiom.condition.descendants() {
            let Some(name) = place.name().filter(|name| name.len() > 2 && !constants.contains(name)) else {
                continue;
            };
            let small = name.to_lowercase();
            if small != name
                && names.contains(&*small)
                && !constants.contains(&*small)
                && !axiom.names().contains(&&*small)
                && reported.insert(name)
            {
                let message = format!(
                    "{name} is read as a constant, which no fact has; did you mean the variable {small}?"
                );
                slips.push(Diagnostic::warning(
                    Code::MisspeltVariable,
                    in_document(place.bytes.clone()),
                    message,
                ));
            }
        }
    }
    slips
}

/// For each of Poss, `do` and `Result`, the first place where its letter case differs from that at the first of all.
pub fn drifting_keywords(formulas: &[&Expression]) -> Vec<Diagnostic> {
    let drift = |keyword: &str| {
        // Golog's `Do` has three arguments.
        let parts =
            formulas.iter().flat_map(|formula| formula.descendants()).filter(|part| part.parts.len() < 3);
        let mut uses = parts.filter(|part| part.written_symbol().eq_ignore_ascii_case(keyword));
        let first = uses.next()?.written_symbol();
        let other = uses.find(|it| it.written_symbol() != first)?;
        Some(other_spelling(other.written_symbol(), first, in_document(other.bytes.clone())))
    };
    ["poss", "do", "result"].into_iter().filter_map(drift).collect()
}

pub fn other_spelling(name: &str, first: &str, span: Span) -> Diagnostic {
    let message = format!("{name} is taken for {first}, from which it differs only in letter case");
    Diagnostic::warning(Code::MendedFormula, span, message).advise("spell it one way")
}

/// The predicates and actions that a formula which is not used writes otherwise than those that are.
pub fn drifting_names(assertions: &[Assertion], left_out: &[Expression]) -> Vec<Diagnostic> {
    let is_own = |part: &&Expression| part.is_atom() && !part.is_poss() && !part.is_successor();
    let used = assertions.iter().flat_map(|it| [it.head.descendants(), it.condition.descendants()].concat());
    let mut uses = Map::<String, Vec<(&str, usize)>>::default();
    for part in used.filter(is_own) {
        let forms = uses.entry(part.written_symbol().to_lowercase()).or_default();
        let form = (part.written_symbol(), part.parts.len());
        forms.extend(Some(form).filter(|form| forms.len() < MOST_NAMES && !forms.contains(form)));
    }
    let mut slips = Vec::new();
    for part in left_out.iter().flat_map(Expression::descendants).filter(is_own) {
        let name = part.written_symbol();
        let Some(forms) = uses.get(&name.to_lowercase()) else { continue };
        let span = in_document(part.bytes.clone());
        if forms.iter().all(|form| form.1 != part.parts.len()) {
            let message = format!(
                "{name} has {} here, and {} in the axioms that are used",
                counted(part.parts.len(), "argument"),
                forms[0].1
            );
            slips.push(Diagnostic::warning(Code::StrayName, span, message));
        } else if forms.iter().all(|form| form.0 != name) {
            slips.push(other_spelling(name, forms[0].0, span));
        }
    }
    slips
}

/// Fluents that are defined with two numbers of arguments. Each form then seems to be a fluent of its own.
fn drifting_arities(assertions: &[Assertion]) -> Vec<Diagnostic> {
    let is_about_a_fluent = |head: &&Expression| {
        !head.is_poss() && head.parts.last().is_some_and(|it| it.is_successor() || it.is_initial_situation())
    };
    let mut arities = Map::<Option<String>, usize>::default();
    let mut seen = Set::default();
    let mut slips = Vec::new();
    for head in assertions.iter().map(|it| &it.head).filter(is_about_a_fluent) {
        let arity = head.parts.len();
        let first = *arities.entry(head.symbol()).or_insert(arity);
        if first != arity && seen.insert((head.symbol(), arity)) {
            let message = format!(
                "{} has {} here, and {first} further up",
                head.written_symbol(),
                counted(arity, "argument")
            );
            slips.push(Diagnostic::warning(Code::StrayName, in_document(head.bytes.clone()), message));
        }
    }
    slips
}

//! Situations where they do not belong, and other things where they do.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use crate::check::draft::{Draft, Drafts};
use crate::diagnostic::{Code, Diagnostic};
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::syntax::prolog::{is_transition, other_start};
use crate::text::listed;
use crate::theory::{ActionTheory, Axiom, is_situation, objects};

pub fn check(theory: &ActionTheory, drafts: &mut Drafts) {
    let transitions = theory.predicates().filter(|it| is_transition(it, theory.successor, theory.terms));
    let transitions: Set<Functor> = transitions.map(|predicate| predicate.functor).collect();
    let is_situated = |functor: Functor| !theory.is_static(functor) && !transitions.contains(&functor);
    for functor in theory.predicates().map(|predicate| predicate.functor).filter(|&it| is_situated(it)) {
        let needs_s0 = LazyCell::new(|| theory.is_fluent(functor) || is_meant_as_a_fluent(theory, functor));
        for clause in theory.clauses(functor) {
            drafts.add_about(functor, head(theory, clause, || *needs_s0));
        }
    }
    let mut values = Map::default();
    for axiom in theory.axioms.iter().filter(|axiom| takes_a_situation(theory, axiom)) {
        // A rule that is about two situations has no one place for "the" situation.
        let is_transition = |goal: Term| transitions.contains(&theory.functor(goal));
        if is_transition(axiom.clause.head) || axiom.any_goal(is_transition) {
            continue;
        }
        let mut mistakes = Vec::from_iter(in_head(theory, axiom));
        axiom.clause.each_goal(|goal, span| {
            let mistake = in_pattern(theory, axiom, goal).or_else(|| in_fluent(theory, axiom, goal));
            let mistake = mistake.or_else(|| in_facts(theory, axiom, goal, &mut values));
            mistakes.extend(mistake.map(|draft| draft.at(Some(span))));
        });
        mistakes.into_iter().for_each(|draft| drafts.add(draft.about(theory.subject_of(axiom))));
    }
}

/// Any other rule that is given a situation may be so by its caller's mistake.
fn takes_a_situation(theory: &ActionTheory, axiom: &Axiom) -> bool {
    let reads_a_fluent = axiom.any_goal(|goal| theory.is_fluent(theory.functor(goal)));
    theory.is_fluent(axiom.functor)
        || [Functor::POSS, Functor::GOAL].contains(&axiom.functor)
        || reads_a_fluent && theory.situated().contains(&axiom.functor)
}

pub fn wrong_start(fact: &Clause, situation: Term, terms: &Terms) -> Diagnostic {
    let message = format!("the initial situation is s0, not {}", terms.show(situation));
    let advice = "end each initial fact with s0";
    Diagnostic::error(Code::InitialSituation, fact.span, message).advise(advice)
}

pub fn no_situation(fact: &Clause) -> Diagnostic {
    Diagnostic::error(Code::InitialSituation, fact.span, "this fluent lacks its situation")
        .advise("add s0 as the last argument")
}

fn head(theory: &ActionTheory, clause: &Clause, needs_s0: impl Fn() -> bool) -> Option<Draft> {
    let terms = theory.terms;
    let functor = theory.functor(clause.head);
    let last = *terms.arguments(clause.head).last()?;
    if terms.is_variable(last) {
        let is_capitalised =
            clause.body.is_none() && clause.variables.last().is_some_and(|name| &**name == "S0");
        let message = "S0 is a variable, so this fact holds in every situation";
        return is_capitalised
            .then(|| Draft::warning(Code::InitialSituation, clause.span, message).advise("write s0"));
    }
    if let Some(name) = clause.variables.iter().find(|name| !name.starts_with('_'))
        && clause.body.is_none()
        && theory.is_about_the_start(clause)
    {
        let message = format!("{name} is a variable, so this fact holds of every object");
        let advice = "start a name with a lower-case letter, or write _ for any";
        return Some(Draft::warning(Code::InitialSituation, clause.span, message).advise(advice));
    }
    let is_like_do = matches!(terms.parts(last), Some((Symbol::DO | Symbol::RESULT, [_, _])));
    if is_like_s0(last, terms) && theory.successor != Symbol::CONS && needs_s0() {
        return Some(wrong_start(clause, last, terms).into());
    }
    if is_situation(last, theory.successor, terms) || !theory.is_fluent(functor) && !is_like_do {
        return None;
    }
    if other_start(theory.program).is_some_and(|(_, start)| start == last) {
        return Some(wrong_start(clause, last, terms).into());
    }
    let forms = match theory.successor {
        Symbol::CONS => "[] or [A|S]".into(),
        successor => format!("s0 or {}(A, S)", terms.name(successor)),
    };
    let written = theory.axiom(clause).show(last);
    let place = theory.situation_place(functor);
    let message = format!("{place} of {} is a situation, and {written} is none", theory.name(functor));
    let advice = match terms.written_position(functor) {
        Some(_) => format!("write {forms} there"),
        None => format!("end the head with {forms}"),
    };
    Some(Draft::error(Code::MisplacedSituation, clause.span, message).advise(advice))
}

fn is_like_s0(term: Term, terms: &Terms) -> bool {
    matches!(terms.atom_name(term), Some("s" | "so" | "sO" | "s_0" | "S0" | "init"))
}

/// Whether every fact ends in something like `s0`, and every call in a situation. If not, `s` may well be south.
fn is_meant_as_a_fluent(theory: &ActionTheory, functor: Functor) -> bool {
    let terms = theory.terms;
    let last = |atom: Term| terms.arguments(atom).last().copied();
    let mut ends = theory.clauses(functor).iter().filter_map(|clause| last(clause.head));
    let is_plain_call = |axiom: &Axiom, goal: Term| {
        theory.functor(goal) == functor
            && last(goal) != axiom.situation
            && !last(goal).is_some_and(|it| is_situation(it, theory.successor, terms))
    };
    ends.all(|end| terms.is_variable(end) || is_like_s0(end, terms))
        && !theory.axioms.iter().any(|axiom| axiom.any_goal(|goal| is_plain_call(axiom, goal)))
}

fn misplaced(message: String) -> Draft {
    Draft::error(Code::MisplacedSituation, None, message)
}

fn in_head(theory: &ActionTheory, axiom: &Axiom) -> Option<Draft> {
    let situation = axiom.situation?;
    let actions =
        axiom.action.iter().flat_map(|action| theory.terms.arguments(*action).iter().chain([action]));
    axiom.objects().iter().chain(actions).find(|&&it| it == situation)?;
    let [situation, head] = [situation, axiom.clause.head].map(|it| axiom.show(it));
    let message = format!("{situation} is the situation, and stands for something else too in {head}");
    Some(misplaced(message).at(axiom.clause.span))
}

/// `X = move(…)`, where `X` is not the action; or the situation among an action's arguments.
fn in_pattern(theory: &ActionTheory, axiom: &Axiom, goal: Term) -> Option<Draft> {
    let terms = theory.terms;
    let (action, situation) = axiom.action.zip(axiom.situation)?;
    let (Symbol::EQUALS, &[left, right]) = terms.parts(goal)? else { return None };
    let is_action = |term: Term| theory.actions().iter().flatten().any(|&it| terms.functor(term) == Some(it));
    let (variable, pattern) = [(left, right), (right, left)].into_iter().find(|it| is_action(it.1))?;
    if terms.arguments(pattern).contains(&situation) {
        let [situation, pattern] = [situation, pattern].map(|it| axiom.show(it));
        let message = format!("{situation} is a situation, and no argument of the action {pattern}");
        return Some(misplaced(message));
    }
    let is_other =
        variable == situation || axiom.objects().contains(&variable) && !terms.arguments(pattern).is_empty();
    (is_other && variable != action && terms.is_variable(variable)).then(|| {
        let [variable, action] = [variable, action].map(|it| axiom.show(it));
        let message = format!("{variable} is compared with an action, but the action here is {action}");
        Draft::warning(Code::MisplacedAction, None, message)
    })
}

fn in_fluent(theory: &ActionTheory, axiom: &Axiom, goal: Term) -> Option<Draft> {
    let terms = theory.terms;
    let callee = theory.functor(goal);
    let situation = axiom.situation?;
    let is_derived =
        || theory.axioms_of(callee).iter().take(10).any(|axiom| takes_a_situation(theory, axiom));
    let last = *terms.arguments(goal).last().filter(|_| theory.is_fluent(callee) || is_derived())?;
    let takes_one_apart = |other: Term| {
        !theory.is_fluent(theory.functor(other))
            && terms.arguments(other).iter().any(|&side| is_situation(side, theory.successor, terms))
    };
    let is_sound = last == situation
        || is_situation(last, theory.successor, terms)
        || terms.is_variable(last) && (is_earlier(theory, axiom, last) || axiom.any_goal(takes_one_apart));
    (!is_sound || objects(goal, terms).contains(&situation)).then(|| {
        let [goal, situation] = [goal, situation].map(|it| axiom.show(it));
        let place = format!("{} of {}", theory.situation_place(callee), theory.name(callee));
        misplaced(format!("in {goal}, the situation {situation} must be {place}, and no other"))
    })
}

/// By predicate and position: its values, if none is a situation or an action and no rule may make one.
type Values = Map<(Functor, usize), Option<String>>;

fn in_facts(theory: &ActionTheory, axiom: &Axiom, goal: Term, values: &mut Values) -> Option<Draft> {
    let callee = theory.functor(goal);
    let action = axiom.action.filter(|&it| theory.terms.is_variable(it));
    let mut arguments = theory.terms.arguments(goal).iter().enumerate();
    let (position, &variable) = arguments.find(|(_, it)| [axiom.situation, action].contains(&Some(**it)))?;
    let values = values.entry((callee, position)).or_insert_with(|| plain_values(theory, callee, position));
    let values = values.as_ref()?;
    let written = axiom.show(variable);
    let name = theory.name(callee);
    let number = theory.argument_number(callee, position);
    let clash = format!("but argument {number} of {name} is only ever {values}");
    Some(match Some(variable) == action {
        true => Draft::warning(Code::MisplacedAction, None, format!("{written} is an action, {clash}")),
        false => misplaced(format!("{written} is a situation, {clash}"))
            .advise(format!("{name} does not change, so it takes no situation; put a value or _ there")),
    })
}

/// Whether the variable is the `S` of a head such as `f(do(A, do(B, S)))`.
fn is_earlier(theory: &ActionTheory, axiom: &Axiom, variable: Term) -> bool {
    let last = theory.terms.arguments(axiom.clause.head).last();
    last.is_some_and(|&last| theory.terms.unchain(theory.successor, last).1 == variable)
}

fn plain_values(theory: &ActionTheory, functor: Functor, position: usize) -> Option<String> {
    let terms = theory.terms;
    let has_only_mirrors = theory.axioms_of(functor).iter().all(Axiom::is_mirror);
    let values = theory.clauses(functor).iter().map(|clause| terms.arguments(clause.head)[position]);
    let (values, open): (BTreeSet<Term>, BTreeSet<Term>) = values.partition(|&value| terms.is_ground(value));
    let is_action = |value: Term| theory.actions().is_none_or(|all| all.contains(&theory.functor(value)));
    let is_plain = |&value: &Term| !is_situation(value, theory.successor, terms) && !is_action(value);
    if values.is_empty() || !values.iter().all(is_plain) || !open.is_empty() && !has_only_mirrors {
        return None;
    }
    let shown: Vec<String> = values.iter().map(|&value| terms.show(value)).collect();
    Some(listed(&shown).replace(" and ", " or "))
}

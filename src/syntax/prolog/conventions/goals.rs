//! The goal of a theory that has no `goal/1`.

use super::calls::CallGraph;
use super::names::is_goal_name;
use super::positions::SituationPositions;
use super::reorder::{replace_clauses, set_goal_aside};
use crate::diagnostic::{Code, Diagnostic, Error, Span};
use crate::logic::{Clause, Formula, Functor, Symbol, Term};
use crate::syntax::prolog::withdraw;
use crate::text::listed;
use crate::theory::{Theory, is_situation, numbered_goals};

/// Defines `goal/1` by `goal_state/1`, a sole numbered goal, another usual name or a sole unused test, in that order.
pub fn choose_goal(theory: &mut Theory, graph: &CallGraph, positions: &SituationPositions) {
    if !theory.has_goal() {
        adopt_goal_state(theory);
    }
    if theory.has_goal() {
        return;
    }
    let situation = theory.terms.variable(0);
    match &theory.numbered_goals()[..] {
        [] => {}
        [only] => {
            let mut arguments = [situation; 2];
            arguments[only.position] = only.number;
            let call = theory.terms.compound(only.functor.0, &arguments);
            return define_goal(theory, call, only.span);
        }
        _ => return,
    }
    let tests = tests_of_a_situation(theory, graph, positions);
    let is_usual = |functor: &Functor| is_goal_name(theory.terms.name(functor.0));
    let mut candidates = outermost(tests.iter().copied().filter(is_usual).collect(), graph);
    let has_usual_name = !candidates.is_empty();
    if !has_usual_name && has_start(theory, positions) {
        candidates = outermost(unused(&tests, theory, graph), graph);
    }
    let Some(&first) = candidates.first() else { return };
    let span = theory.rules.clauses(first)[0].span;
    let names: Vec<String> = candidates.iter().map(|it| format!("{}(S)", theory.terms.name(it.0))).collect();
    if candidates.len() > 1 {
        let message = format!("there is no goal/1 clause, and {} could each be the goal", listed(&names));
        let advice = format!("choose one, as with --goal '{}'", names[0]);
        return theory.remarks.push(Diagnostic::warning(Code::UnclearGoal, span, message).advise(advice));
    }
    if !has_usual_name {
        let message =
            format!("there is no goal/1 clause, so {}, which no axiom uses, is taken as the goal", names[0]);
        let advice = format!("write `goal(S) :- {}.`, or give another with --goal", names[0]);
        theory.remarks.push(Diagnostic::warning(Code::AssumedGoal, span, message).advise(advice));
    }
    let call = theory.terms.compound(first.0, &[situation]);
    define_goal(theory, call, span);
}

/// Whether the theory has a rule with one of the usual names for a goal.
pub fn names_a_goal(theory: &Theory) -> bool {
    theory.rules.own_predicates().any(|predicate| {
        let Functor(name, arity) = predicate.functor;
        arity <= 2 && is_goal_name(theory.terms.name(name)) && predicate.bodies().next().is_some()
    })
}

/// Puts a level's `goal_state/1` in place of the goal of the axioms, which are the first `shared` sources.
/// Returns whether it did.
pub fn adopt_goal_of_level(theory: &mut Theory, shared: usize) -> bool {
    let goal_state = Functor(Symbol::GOAL_STATE, 1);
    let mut spans = theory.rules.clauses(goal_state).iter().filter_map(|clause| clause.span);
    let Some(span) = spans.find(|span| span.source as usize >= shared) else { return false };
    let graph = CallGraph::new(theory);
    if graph.below([Functor::GOAL]).contains(&goal_state) {
        return false;
    }
    withdraw(theory, goal_state, shared);
    if graph.below([goal_state]).contains(&Functor::GOAL) {
        set_goal_aside(theory);
    }
    withdraw(theory, Functor::GOAL, shared);
    replace_clauses(theory, Functor::GOAL, Vec::new());
    let call = theory.terms.most_general(goal_state);
    define_goal(theory, call, Some(span));
    true
}

fn adopt_goal_state(theory: &mut Theory) {
    for clause in theory.rules.clauses(Functor(Symbol::GOAL_STATE, 1)).to_vec() {
        let head = theory.terms.renamed(clause.head, Symbol::GOAL);
        _ = theory.add(Clause { head, ..clause });
    }
}

fn define_goal(theory: &mut Theory, call: Term, span: Option<Span>) {
    let Some(place) = span else { return };
    let head = theory.terms.most_general(Functor::GOAL);
    let clause = Clause::rule(head, Formula::Atom(call, place), ["S".into()].into(), &theory.terms);
    _ = theory.add(Clause { span, ..clause });
}

/// The predicates of a situation alone that ask something of another predicate, or else have a usual name.
fn tests_of_a_situation(theory: &Theory, graph: &CallGraph, positions: &SituationPositions) -> Vec<Functor> {
    let is_test = |&functor: &Functor| {
        let has_substance = !graph.callees(functor).is_empty() || is_goal_name(theory.terms.name(functor.0));
        functor.1 == 1 && positions.of(functor).is_some() && has_substance
    };
    theory.rules.own_predicates().map(|predicate| predicate.functor).filter(is_test).collect()
}

/// Those that neither Poss nor an invariant nor another fluent depends on.
///
/// One that carries itself from one situation to the next is more likely a fluent that the instance has no use for,
/// so it counts only if there is nothing else, and no Poss.
fn unused(tests: &[Functor], theory: &Theory, graph: &CallGraph) -> Vec<Functor> {
    let successor = [Symbol::DO, Symbol::RESULT, Symbol::CONS];
    let is_fluent = |functor: Functor| {
        let terms = &theory.terms;
        let is_start = |&argument: &Term| {
            terms.arguments(argument).is_empty()
                && successor.iter().any(|&it| is_situation(argument, it, terms))
        };
        theory.rules.clauses(functor).iter().any(|clause| terms.arguments(clause.head).iter().any(is_start))
    };
    let fluents =
        theory.rules.own_predicates().map(|predicate| predicate.functor).filter(|&it| is_fluent(it));
    let used = graph.below(fluents.chain([Functor::POSS, Functor::INVARIANT]));
    let unused = tests.iter().copied().filter(|functor| !used.contains(functor));
    let (recursive, others): (Vec<Functor>, Vec<Functor>) = unused.partition(|&it| graph.calls_itself(it));
    if others.is_empty() && theory.rules.clauses(Functor::POSS).is_empty() { recursive } else { others }
}

/// Those that none of the others calls.
fn outermost(mut candidates: Vec<Functor>, graph: &CallGraph) -> Vec<Functor> {
    let callees =
        candidates.iter().flat_map(|&it| graph.callees(it).iter().filter(move |&&callee| callee != it));
    let called = graph.below(callees.copied());
    candidates.retain(|functor| !called.contains(functor));
    candidates
}

/// Whether any clause is about the initial situation. A domain without its instance has no goal to find.
fn has_start(theory: &Theory, positions: &SituationPositions) -> bool {
    let terms = &theory.terms;
    theory.rules.own_predicates().any(|predicate| {
        let Some(position) = positions.of(predicate.functor) else { return false };
        let mut situations = predicate.clauses().iter().map(|clause| terms.arguments(clause.head)[position]);
        situations.any(|situation| terms.is_ground(situation))
    })
}

/// The error says why a theory without a `goal/1` clause has nothing to plan for.
pub fn require_goal(theory: &Theory) -> Result<(), Error> {
    if theory.has_goal() {
        return Ok(());
    }
    if let Some(remark) = theory.remarks.iter().find(|remark| remark.code() == Code::UnclearGoal) {
        return Err(theory.locate_with_advice(remark));
    }
    let Some(first) = theory.numbered_goals().into_iter().next() else {
        return Err(theory.error(None, "there is no goal/1 clause; is this a domain without its instance?"));
    };
    let goals = numbered_goals(theory);
    let message =
        format!("the goals are numbered: {}; choose one, as with --goal '{}'", goals.join(", "), goals[0]);
    Err(theory.error(first.span, message))
}

//! What a file holds beside its axioms: a Golog interpreter, a planner, plans to try, and code that prints them.

use super::calls::{CallGraph, spelled};
use super::limits::DEPTH_LIMIT;
use super::names::is_goal_name;
use super::positions::SituationPositions;
use crate::hash::Set;
use crate::logic::{Clause, Functor, Symbol, Term, Terms};
use crate::theory::{Predicate, Theory, is_listed, is_situation, is_unsupported_builtin};

const PRINTING: &str = "format/1-2 nl/0 print/1 write/1 writeln/1 writeq/1";

/// Whether the predicate leads from a situation to the next, as `do(A, S, do(A, S))` does. It is then no fluent.
pub fn is_transition(predicate: &Predicate, successor: Symbol, terms: &Terms) -> bool {
    let mut found = false;
    for clause in predicate.clauses() {
        let arguments = terms.arguments(clause.head);
        for &situation in arguments.iter().filter(|&&it| is_situation(it, successor, terms)) {
            let is_from_an_argument =
                matches!(terms.arguments(situation), [_, before] if arguments.contains(before));
            let is_recursive = |goal: Term| terms.functor(goal) == Some(predicate.functor);
            if !is_from_an_argument || clause.goals().into_iter().any(is_recursive) {
                return false;
            }
            found = true;
        }
    }
    // With lists for situations, `select/3` would have this shape too.
    found && successor != Symbol::CONS
}

/// Hides the transitions that no axiom needs, and the interpreters and planners that call them.
pub fn hide_transitions(theory: &mut Theory, graph: &CallGraph, successor: Symbol) -> bool {
    hide_with_callers(theory, graph, |predicate, terms| is_transition(predicate, successor, terms))
}

/// Hides the predicates that spell out several actions in a row, unless Poss or the goal needs them.
pub fn hide_example_plans(theory: &mut Theory, successor: Symbol) {
    if successor == Symbol::CONS || !theory.has_goal() {
        return;
    }
    let graph = CallGraph::new(theory);
    hide_with_callers(theory, &graph, |predicate, terms| {
        let is_plan = |&argument: &Term| terms.unchain(successor, argument).0.len() > 1;
        let has_plan = |clause: &Clause| terms.arguments(clause.head).iter().any(is_plan);
        !predicate.clauses().is_empty() && predicate.clauses().iter().all(has_plan)
    });
}

/// Hides the predicates that only turn their situation into a list, to print it or to hand it to a solver.
/// Such a list differs in every situation, so no two states would be the same if it were stored.
pub fn hide_reports(theory: &mut Theory, graph: &CallGraph, positions: &SituationPositions) -> bool {
    let functors = || theory.rules.own_predicates().map(|predicate| predicate.functor);
    let mut reports: Set<Functor> = functors().filter(|&it| is_report(it, theory, positions)).collect();
    if reports.is_empty() {
        return false;
    }
    let needed = needed(theory, graph);
    reports.retain(|report| !needed.contains(report));
    let serves_only_reports = |&functor: &Functor| {
        let mut callers = graph.callers(functor).iter().filter(|&&caller| caller != functor).peekable();
        callers.peek().is_some() && callers.all(|caller| reports.contains(caller))
    };
    let lists: Vec<Functor> =
        functors().filter(|&it| makes_a_list(it, theory)).filter(serves_only_reports).collect();
    reports.iter().chain(&lists).for_each(|&functor| hide(theory, functor));
    !reports.is_empty()
}

fn is_report(functor: Functor, theory: &Theory, positions: &SituationPositions) -> bool {
    if functor.1 != 1 || positions.of(functor).is_none() {
        return false;
    }
    let terms = &theory.terms;
    let goals: Vec<Term> = theory.rules.clauses(functor).iter().flat_map(Clause::goals).collect();
    let leaves_logic = |&goal: &Term| {
        let Some((name, arguments)) = spelled(goal, terms) else { return false };
        name != DEPTH_LIMIT
            && (is_listed(PRINTING, name, arguments.len()) || is_unsupported_builtin(name, arguments.len()))
    };
    let callees = goals.iter().filter_map(|&goal| terms.functor(goal));
    let situated: Vec<Functor> = callees.filter(|&callee| positions.of(callee).is_some()).collect();
    goals.iter().any(leaves_logic)
        && !situated.is_empty()
        && situated.iter().all(|&it| makes_a_list(it, theory))
}

/// Whether the predicate relates `s0` to `[]`.
fn makes_a_list(functor: Functor, theory: &Theory) -> bool {
    let starts_empty = |clause: &Clause| {
        let arguments = theory.terms.arguments(clause.head).iter();
        let names: Vec<_> = arguments.filter_map(|&it| theory.terms.functor(it)).collect();
        names.contains(&Functor(Symbol::S0, 0)) && names.contains(&Functor(Symbol::NIL, 0))
    };
    functor.1 == 2 && theory.rules.clauses(functor).iter().any(starts_empty)
}

/// A program is no axiom: it can be queried, but is neither stored in states, nor checked, nor shown as one.
pub fn hide(theory: &mut Theory, functor: Functor) {
    if let Ok(predicate) = theory.declare(functor) {
        predicate.is_library = true;
    }
}

/// Returns whether anything was hidden.
fn hide_with_callers(
    theory: &mut Theory,
    graph: &CallGraph,
    is_program: impl Fn(&Predicate, &Terms) -> bool,
) -> bool {
    let programs = theory.rules.own_predicates().filter(|predicate| is_program(predicate, &theory.terms));
    let mut programs: Vec<Functor> = programs.map(|predicate| predicate.functor).collect();
    if programs.is_empty() {
        return false;
    }
    let needed = needed(theory, graph);
    programs.retain(|functor| !needed.contains(functor));
    let hidden = graph.above(programs, |caller| !needed.contains(&caller));
    hidden.iter().for_each(|&functor| hide(theory, functor));
    !hidden.is_empty()
}

/// What Poss, the declarations, the invariants and the goals may call.
fn needed(theory: &Theory, graph: &CallGraph) -> Set<Functor> {
    let functors = theory.rules.own_predicates().map(|predicate| predicate.functor);
    let mut roots: Vec<Functor> = functors.filter(|it| is_goal_name(theory.terms.name(it.0))).collect();
    roots.extend([Functor::POSS, Functor::DECLARATION, Functor::INVARIANT]);
    graph.below(roots)
}

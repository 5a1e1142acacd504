//! Recursion that ends in logic, and never in Prolog.

use petgraph::graph::DiGraph;

use crate::check::cycles::cyclic_components;
use crate::check::draft::Draft;
use crate::diagnostic::{Code, Span};
use crate::hash::Map;
use crate::kb::Reasoner;
use crate::logic::{Formula, Functor, Term, Variables};
use crate::theory::{ActionTheory, Axiom};

/// Calls are compared with heads pair by pair.
const MOST_RULES: usize = 200;

/// Rules that call each other first thing, with nothing smaller than they were given.
pub fn left_recursion(theory: &ActionTheory) -> Vec<Draft> {
    let mut graph = DiGraph::<(&Axiom, Term), ()>::new();
    let mut by_functor = Map::<Functor, Vec<_>>::default();
    for axiom in theory.used_axioms().filter(|axiom| !axiom.clause.ordered) {
        for branch in axiom.branches() {
            if let Some(Formula::Atom(goal, _)) = branch.first()
                && !descends(theory, axiom, *goal)
            {
                by_functor.entry(axiom.functor).or_default().push(graph.add_node((axiom, *goal)));
            }
        }
    }
    for caller in graph.node_indices() {
        let goal = graph[caller].1;
        for &callee in by_functor.get(&theory.functor(goal)).into_iter().flatten().take(MOST_RULES) {
            if theory.terms.may_unify(goal, graph[callee].0.clause.head) {
                graph.add_edge(caller, callee, ());
            }
        }
    }
    let rules = cyclic_components(&graph).filter_map(|cycle| Some(graph[*cycle.iter().min()?].0));
    rules.filter_map(|axiom| endless(theory, axiom.functor, axiom.clause.span)).collect()
}

/// The predicates that have been seen to call themselves with the same arguments.
pub fn met_loops(theory: &ActionTheory, reasoner: &Reasoner) -> Vec<Draft> {
    let draft = |&functor: &Functor| {
        let mut calls = Vec::new();
        for axiom in theory.axioms_of(functor).iter().take(MOST_RULES) {
            axiom.clause.each_goal(|goal, span| {
                if theory.needs([&Formula::Atom(goal, span)]).iter().any(|need| need.0 == functor) {
                    calls.push((axiom, goal));
                }
            });
        }
        if calls.is_empty() {
            return endless(theory, functor, None);
        }
        let (axiom, _) = *circular(theory, calls).first()?;
        endless(theory, functor, axiom.clause.span)
    };
    reasoner.looping().iter().filter_map(draft).collect()
}

/// Of one predicate's recursive calls, those that can follow each other for ever.
///
/// Recursion on the parts of a term repeats itself only where the term is left open, to list a fluent.
fn circular<'r>(theory: &ActionTheory, mut calls: Vec<(&'r Axiom<'r>, Term)>) -> Vec<(&'r Axiom<'r>, Term)> {
    calls.retain(|&(axiom, goal)| !works_on_a_part(theory, axiom, goal));
    loop {
        let heads: Vec<Term> = calls.iter().map(|(axiom, _)| axiom.clause.head).collect();
        calls.retain(|&(axiom, goal)| {
            theory.functor(goal) != axiom.functor
                || heads.iter().any(|&head| theory.terms.may_unify(goal, head))
        });
        if calls.len() == heads.len() {
            return calls;
        }
    }
}

fn descends(theory: &ActionTheory, axiom: &Axiom, goal: Term) -> bool {
    let terms = theory.terms;
    let parts = terms.arguments(axiom.clause.head).iter().flat_map(|&given| terms.arguments(given));
    parts.filter(|&&part| terms.is_variable(part)).any(|part| terms.arguments(goal).contains(part))
}

/// Whether the goal is given a part of an argument of the head, or something that another goal makes of one.
fn works_on_a_part(theory: &ActionTheory, axiom: &Axiom, goal: Term) -> bool {
    let terms = theory.terms;
    let given = if axiom.is_successor_axiom() { axiom.objects() } else { terms.arguments(axiom.clause.head) };
    let structures = given.iter().filter(|&&argument| !terms.is_variable(argument));
    let mut parts: Variables = structures.flat_map(|&argument| axiom.variables_in(argument)).collect();
    let own = terms.variables(axiom.clause.head);
    let mut made = Variables::new();
    axiom.clause.each_goal(|other, _| {
        let takes_apart = terms.name(theory.functor(other).0) == "=..";
        if other != goal && (takes_apart || !terms.variables(other).is_disjoint(&parts)) {
            made.extend(terms.variables(other).difference(&own));
        }
    });
    parts.extend(made);
    let is_part =
        |&argument: &Term| terms.is_variable(argument) && terms.variables(argument).is_subset(&parts);
    descends(theory, axiom, goal) || terms.arguments(goal).iter().any(is_part)
}

fn endless(theory: &ActionTheory, functor: Functor, span: Option<Span>) -> Option<Draft> {
    theory.program.rules.predicate(functor).filter(|predicate| !predicate.is_declared_tabled)?;
    let name = theory.name(functor);
    let message = format!(
        "Prolog never finishes {name}, which calls itself in a circle; here it has its logical meaning"
    );
    let advice =
        format!("keep the facts under another name and derive {name} from that, or add `:- table {name}.`");
    Some(Draft::warning(Code::PrologLoops, span, message).advise(advice))
}

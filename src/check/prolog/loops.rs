//! Recursion that ends in logic, and never in Prolog.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::check::draft::Draft;
use crate::check::outline::Outline;
use crate::check::rule::Rule;
use crate::diagnostic::{Code, Span};
use crate::hash::Map;
use crate::kb::Reasoner;
use crate::logic::{Formula, Functor, Term, Variables};

/// Calls are compared with heads pair by pair.
const MOST_RULES: usize = 200;

/// Rules that call each other first thing, with nothing smaller than they were given.
pub fn left_recursion(outline: &Outline) -> Vec<Draft> {
    let mut graph = DiGraph::<(&Rule, Term), ()>::new();
    let mut by_functor = Map::<Functor, Vec<_>>::default();
    for rule in
        outline.rules.iter().filter(|rule| outline.used.contains(&rule.functor) && !rule.clause.ordered)
    {
        for branch in &rule.branches {
            if let Some(Formula::Atom(goal, _)) = branch.first()
                && !descends(outline, rule, *goal)
            {
                by_functor.entry(rule.functor).or_default().push(graph.add_node((rule, *goal)));
            }
        }
    }
    for caller in graph.node_indices() {
        let goal = graph[caller].1;
        for &callee in by_functor.get(&outline.functor(goal)).into_iter().flatten().take(MOST_RULES) {
            if outline.terms.may_unify(goal, graph[callee].0.clause.head) {
                graph.add_edge(caller, callee, ());
            }
        }
    }
    let cycles = kosaraju_scc(&graph)
        .into_iter()
        .filter(|cycle| cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]));
    let rules = cycles.filter_map(|cycle| Some(graph[*cycle.iter().min()?].0));
    rules.filter_map(|rule| endless(outline, rule.functor, rule.clause.span)).collect()
}

/// The predicates that have been seen to call themselves with the same arguments.
pub fn met_loops(outline: &Outline, reasoner: &Reasoner) -> Vec<Draft> {
    let draft = |&functor: &Functor| {
        let mut calls = Vec::new();
        for rule in outline.rules_of(functor).iter().take(MOST_RULES) {
            rule.each_goal(|goal, span| {
                if outline.needs([&Formula::Atom(goal, span)]).iter().any(|need| need.0 == functor) {
                    calls.push((rule, goal));
                }
            });
        }
        if calls.is_empty() {
            return endless(outline, functor, None);
        }
        let (rule, _) = *circular(outline, calls).first()?;
        endless(outline, functor, rule.clause.span)
    };
    reasoner.looping().iter().filter_map(draft).collect()
}

/// Of one predicate's recursive calls, those that can follow each other for ever.
///
/// Recursion on the parts of a term repeats itself only where the term is left open, to list a fluent.
fn circular<'r>(outline: &Outline, mut calls: Vec<(&'r Rule<'r>, Term)>) -> Vec<(&'r Rule<'r>, Term)> {
    calls.retain(|&(rule, goal)| !works_on_a_part(outline, rule, goal));
    loop {
        let heads: Vec<Term> = calls.iter().map(|(rule, _)| rule.clause.head).collect();
        calls.retain(|&(rule, goal)| {
            outline.functor(goal) != rule.functor
                || heads.iter().any(|&head| outline.terms.may_unify(goal, head))
        });
        if calls.len() == heads.len() {
            return calls;
        }
    }
}

fn descends(outline: &Outline, rule: &Rule, goal: Term) -> bool {
    let terms = outline.terms;
    let parts = terms.arguments(rule.clause.head).iter().flat_map(|&given| terms.arguments(given));
    parts.filter(|&&part| terms.is_variable(part)).any(|part| terms.arguments(goal).contains(part))
}

/// Whether the goal is given a part of an argument of the head, or something that another goal makes of one.
fn works_on_a_part(outline: &Outline, rule: &Rule, goal: Term) -> bool {
    let terms = outline.terms;
    let given = if rule.is_successor_axiom() { rule.objects() } else { terms.arguments(rule.clause.head) };
    let structures = given.iter().filter(|&&argument| !terms.is_variable(argument));
    let mut parts: Variables = structures.flat_map(|&argument| rule.variables_in(argument)).collect();
    let own = terms.variables(rule.clause.head);
    let mut made = Variables::new();
    rule.each_goal(|other, _| {
        let takes_apart = terms.name(outline.functor(other).0) == "=..";
        if other != goal && (takes_apart || !terms.variables(other).is_disjoint(&parts)) {
            made.extend(terms.variables(other).difference(&own));
        }
    });
    parts.extend(made);
    let is_part =
        |&argument: &Term| terms.is_variable(argument) && terms.variables(argument).is_subset(&parts);
    descends(outline, rule, goal) || terms.arguments(goal).iter().any(is_part)
}

fn endless(outline: &Outline, functor: Functor, span: Option<Span>) -> Option<Draft> {
    outline.theory.rules.predicate(functor).filter(|predicate| !predicate.is_declared_tabled)?;
    let name = outline.name(functor);
    let message = format!(
        "Prolog never finishes {name}, which calls itself in a circle; here it has its logical meaning"
    );
    let advice =
        format!("keep the facts under another name and derive {name} from that, or add `:- table {name}.`");
    Some(Draft::warning(Code::PrologLoops, span, message).advise(advice))
}

//! The call graph: which predicates are recursive, which depend on a fluent, and which are used at all.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::predicate::Predicate;
use super::program::Rules;
use super::situation::situation_variable;
use crate::hash::{Map, Set};
use crate::logic::{Clause, Functor, Term, Terms};

impl Rules {
    /// Tables the recursive predicates, so that cycles end and no subgoal is proved twice,
    /// and tells which depend on the fluents stored so far.
    pub fn table_recursion(&mut self, terms: &Terms) {
        let mut calls = DiGraph::<(), ()>::new();
        let nodes: Vec<NodeIndex> = self.predicates.iter().map(|_| calls.add_node(())).collect();
        for (index, &caller) in nodes.iter().enumerate() {
            let mut has_call = false;
            for clause in self.predicates[index].clauses() {
                clause.each_goal(|goal, _| {
                    let Some(functor) = terms.functor(goal) else { return };
                    match self.index_of(functor) {
                        Some(callee) => _ = calls.add_edge(caller, nodes[callee], ()),
                        None => has_call |= self.is_call(functor),
                    }
                });
            }
            // The goal of a `call/N` may be a fluent.
            self.predicates[index].reads_no_fluent &= !has_call;
        }
        // Callees come before their callers.
        for component in kosaraju_scc(&calls) {
            let mut reached = component.iter().flat_map(|&node| calls.neighbors(node).chain([node]));
            let reads_no_fluent = reached.all(|node| self.predicates[node.index()].reads_no_fluent);
            let is_recursive = component.len() > 1 || calls.contains_edge(component[0], component[0]);
            for node in &component {
                let predicate = &mut self.predicates[node.index()];
                if is_recursive && component.len() == 1 && predicate.relation.is_none() {
                    predicate.descents = descents(predicate, terms);
                }
                let runs_as_in_prolog = predicate.is_library
                    || predicate.clauses().iter().any(|clause| clause.ordered)
                    || !predicate.descents.is_empty();
                predicate.reads_no_fluent = reads_no_fluent;
                predicate.is_tabled = predicate.is_declared_tabled || is_recursive && !runs_as_in_prolog;
            }
        }
    }

    pub fn store(&mut self, fluent: Functor, relation: usize) {
        if let Some(index) = self.index_of(fluent) {
            self.predicates[index].relation = Some(relation);
            self.predicates[index].reads_no_fluent = false;
        }
    }

    /// The predicates that Poss and the goal hand their situation to, directly or not, as the last argument.
    pub fn situated(&self, terms: &Terms) -> Set<Functor> {
        let mut pending = vec![Functor::POSS, Functor::GOAL];
        let mut found: Set<Functor> = pending.iter().copied().collect();
        while let Some(functor) = pending.pop() {
            for clause in self.clauses(functor) {
                let Some(situation) = situation_variable(clause, terms) else { continue };
                clause.each_goal(|goal, _| {
                    if let Some((name, arguments @ [.., last])) = terms.parts(goal)
                        && terms.variables(situation).is_subset(&terms.variables(*last))
                        && found.insert(Functor(name, arguments.len()))
                    {
                        pending.push(Functor(name, arguments.len()));
                    }
                });
            }
        }
        found
    }

    /// The roots and all that they call, by the clauses that `counts` accepts.
    ///
    /// Where `call/N` is among those, as it is behind `maplist`, any term in their clauses may be a closure. A predicate
    /// of that name with at least as many arguments then counts as called.
    pub fn reachable(
        &self,
        terms: &Terms,
        roots: &[Functor],
        counts: impl Fn(&Clause) -> bool,
    ) -> Set<Functor> {
        let direct = self.search(roots, &counts, |atom, called| called.extend(terms.functor(atom)));
        if !direct.iter().any(|&functor| self.is_call(functor)) {
            return direct;
        }
        let mut by_name = Map::<&str, Vec<Functor>>::default();
        for predicate in self.own_predicates() {
            by_name.entry(terms.name(predicate.functor.0)).or_default().push(predicate.functor);
        }
        let mut seen = Set::default();
        self.search(roots, &counts, |atom, called| {
            called.extend(terms.functor(atom));
            for &argument in terms.arguments(atom) {
                terms.walk(argument, |term| {
                    if let Some(Functor(name, given)) = terms.functor(term) {
                        let namesakes = by_name.get(terms.name(name)).into_iter().flatten();
                        called.extend(namesakes.filter(|functor| functor.1 >= given));
                    }
                    seen.insert(term)
                });
            }
        })
    }

    /// `note_calls` adds what one atom of a clause leads to.
    fn search(
        &self,
        roots: &[Functor],
        counts: &impl Fn(&Clause) -> bool,
        mut note_calls: impl FnMut(Term, &mut Vec<Functor>),
    ) -> Set<Functor> {
        let mut found = Set::default();
        let mut pending = roots.to_vec();
        while let Some(functor) = pending.pop() {
            if found.insert(functor) {
                for clause in self.clauses(functor).iter().filter(|clause| counts(clause)) {
                    note_calls(clause.head, &mut pending);
                    clause.each_goal(|goal, _| note_calls(goal, &mut pending));
                }
            }
        }
        found
    }
}

/// The positions whose argument is a smaller part of itself in every recursive call, as in a walk along a list.
/// A predicate with one has no cycle for a table to end, and may have endless answers that a table cannot hold.
fn descents(predicate: &Predicate, terms: &Terms) -> Vec<usize> {
    let descends_in = |clause: &Clause, position: usize| {
        let parts = terms.arguments(terms.arguments(clause.head)[position]);
        let mut descends = true;
        clause.each_goal(|call, _| {
            if terms.functor(call) == Some(predicate.functor) {
                descends &= parts.contains(&terms.arguments(call)[position]);
            }
        });
        descends
    };
    let always_descends =
        |&position: &usize| predicate.clauses().iter().all(|clause| descends_in(clause, position));
    (0..predicate.functor.1).filter(always_descends).collect()
}

//! Effects that only the effect axioms have, or only the successor-state axioms.

use super::draft::{Draft, Drafts, Witness};
use super::effect_axioms::MOST_STEPS;
use super::explored::transitions;
use crate::diagnostic::{Code, Span};
use crate::hash::Set;
use crate::logic::{Formula, Functor, Term};
use crate::planner::Graph;
use crate::theory::{ActionTheory, Axiom, EffectAxiom};

/// Those of the two kinds are compared pair by pair.
const MOST_AXIOMS: usize = 1000;

/// Compares which actions the two kinds of axiom name. Where an explored step shows a difference, that is its story.
pub fn check(theory: &ActionTheory, graph: &Graph, drafts: &mut Drafts) {
    let stated = stated_effects(theory);
    if stated.is_empty() {
        return;
    }
    let described: Set<Functor> = stated.iter().map(|(change, _)| change.action).collect();
    let implied = implied_effects(theory);
    let lacks = |changes: &[(Change, Option<Span>)], change: &Change| {
        changes.iter().all(|other| !other.0.is_like(change))
    };
    let omitted =
        implied.iter().filter(|(change, _)| described.contains(&change.action) && lacks(&stated, change));
    let omitted = omitted.filter(|(change, _)| !theory.program.constructed_fluents.contains(&change.fluent));
    for &(change, span) in omitted {
        let message = format!("{}, but no effect axiom says so", change.told(theory));
        let draft = Draft::warning(Code::EffectDiffers, span, message)
            .advise("add that effect axiom, or take the action out here");
        let step = transitions(graph).take(MOST_STEPS).find(|&step| change.happens(theory, graph, step));
        drafts.add(Draft { witness: step.map(|(from, edge)| Witness::through(graph, from, edge)), ..draft });
    }
    let is_explored =
        |action: Functor| transitions(graph).take(MOST_STEPS).any(|step| theory.functor(step.1.0) == action);
    let is_named = |change: &Change| {
        let mut patterns = theory.axioms_of(change.fluent).iter().flat_map(Axiom::patterns);
        patterns.any(|(pattern, _)| theory.functor(pattern).0 == change.action.0)
    };
    for &(change, span) in
        stated.iter().filter(|(change, _)| !is_named(change) && !is_explored(change.action))
    {
        let message = format!(
            "{}, but the fluent's successor-state axiom does not name that action",
            change.told(theory)
        );
        drafts.add(
            Draft::warning(Code::EffectDiffers, span, message).advise("mend whichever of the two is wrong"),
        );
    }
}

/// An action gives a fluent a value, for some arguments.
#[derive(Clone, Copy)]
struct Change {
    action: Functor,
    fluent: Functor,
    value: bool,
}

impl Change {
    /// A wrong number of arguments has a finding of its own.
    fn is_like(&self, other: &Self) -> bool {
        (self.action.0, self.fluent.0, self.value) == (other.action.0, other.fluent.0, other.value)
    }
    fn told(&self, theory: &ActionTheory) -> String {
        format!("here {} makes {} {}", theory.name(self.action), theory.name(self.fluent), self.value)
    }

    fn happens(
        &self,
        theory: &ActionTheory,
        graph: &Graph,
        (from, (action, to)): (usize, (Term, usize)),
    ) -> bool {
        let [with, without] =
            if self.value { [to, from] } else { [from, to] }.map(|node| &graph.nodes[node].atoms);
        theory.functor(action) == self.action
            && with.iter().any(|atom| theory.fluent_of(*atom) == self.fluent && !without.contains(atom))
    }
}

fn stated_effects(theory: &ActionTheory) -> Vec<(Change, Option<Span>)> {
    let mut changes = Vec::new();
    for EffectAxiom { clause, value } in theory.program.effect_axioms.iter().take(MOST_AXIOMS) {
        let axiom = theory.axiom(clause);
        let is_unchanged = |condition: &Formula| match (condition, value) {
            (Formula::Atom(goal, _), true) => axiom.is_earlier_value(*goal),
            (Formula::Not(inner, _), false) => {
                matches!(**inner, Formula::Atom(goal, _) if axiom.is_earlier_value(goal))
            }
            _ => false,
        };
        let effects = axiom.branches().iter().filter(|branch| !branch.iter().any(is_unchanged));
        for action in effects.filter_map(|branch| axiom.action_of(branch)) {
            changes.push((
                Change { action: theory.functor(action), fluent: axiom.functor, value: *value },
                clause.span,
            ));
        }
    }
    changes
}

/// What the successor-state axioms say. An action that a frame branch excepts makes the fluent false.
fn implied_effects(theory: &ActionTheory) -> Vec<(Change, Option<Span>)> {
    let mut changes = Vec::new();
    for (axiom, branch) in
        theory.fluents.iter().flat_map(|&fluent| theory.successor_branches(fluent)).take(MOST_AXIOMS)
    {
        let change = |action: Term, value: bool| Change {
            action: theory.functor(action),
            fluent: axiom.functor,
            value,
        };
        if !axiom.is_frame(branch) {
            changes
                .extend(axiom.action_of(branch).map(|action| (change(action, true), axiom.span_of(branch))));
            continue;
        }
        // An action that makes the fluent true may be excepted to no effect.
        let causes: Vec<Term> = axiom.branches().iter().filter_map(|other| axiom.action_of(other)).collect();
        for test in branch.iter().filter(|test| matches!(test, Formula::Not(..))) {
            test.each_atom(&mut |goal, span| {
                changes.extend(
                    axiom
                        .pattern_in(goal)
                        .filter(|action| !causes.contains(action))
                        .map(|action| (change(action, false), Some(span))),
                )
            });
        }
    }
    changes
}

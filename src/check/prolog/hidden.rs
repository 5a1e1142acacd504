//! A cut or a conditional that hides a possible action from a planner written in Prolog.
//!
//! Such a planner asks `poss(A, S)` with `A` unbound, and gets only the actions before the cut.

use super::early::{is_among, without_commitment};
use crate::check::draft::{Draft, Witness};
use crate::check::explored::Explored;
use crate::diagnostic::Code;
use crate::kb::{Reasoner, State};
use crate::logic::{Clause, Term};
use crate::planner::Graph;
use crate::theory::ActionTheory;

const MOST_EFFORT: u64 = 2_000_000;
const MOST_SUSPECTS: usize = 20;

pub fn hidden_action(theory: &ActionTheory, explored: &Explored, graph: &Graph) -> Option<Draft> {
    let Explored { reasoner, start, .. } = explored;
    let rules = theory.used_axioms().filter(|axiom| axiom.clause.ordered);
    let tentative: Vec<&Clause> = rules.map(|axiom| axiom.clause).take(MOST_SUSPECTS).collect();
    let mut prolog = reasoner.rereading(&[(*tentative.first()?).clone()]);
    for node in 0..graph.explored {
        let way = graph.actions_to(node);
        let listed = listed_actions(&mut prolog, start, &way)?;
        let mut possible = graph.nodes[node].edges.iter().map(|edge| edge.0);
        let Some(hidden) = possible.find(|&action| !is_among(action, &listed, &prolog)) else { continue };
        let lists_it_without = |clause: &&Clause| {
            let mut other = reasoner.rereading(&[without_commitment(clause, reasoner.terms())]);
            listed_actions(&mut other, start, &way).is_some_and(|listed| is_among(hidden, &listed, &other))
        };
        let culprit = tentative.iter().copied().find(lists_it_without).unwrap_or(tentative[0]);
        let message = format!(
            "{} is possible, but a planner that asks Prolog for poss(A, S) never gets it, because this clause commits to its first answer",
            reasoner.terms().show(hidden)
        );
        let draft = Draft::warning(Code::EarlyCut, culprit.span, message).shown_by(Witness::to(graph, node));
        return Some(draft.advise("take the cut out, or write the cases with ; and \\+"));
    }
    None
}

fn listed_actions(prolog: &mut Reasoner, start: &State, way: &[Term]) -> Option<Vec<Term>> {
    let state = prolog.regressing(start, way);
    prolog.actions_as_prolog_lists_them(&state).ok().filter(|_| prolog.effort() < MOST_EFFORT)
}

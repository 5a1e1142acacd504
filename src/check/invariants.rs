//! The invariants that a theory declares: `invariant(Name, S) :- …` must hold in every reachable state.

use super::draft::{Draft, Drafts, Story};
use super::explored::{Explored, heed};
use super::outline::INVARIANT;
use crate::kb::Fault;
use crate::logic::{Symbol, Term};
use crate::search::Budget;

pub fn check(explored: &mut Explored, budget: &Budget, drafts: &mut Drafts) -> Result<(), Fault> {
    heed(&mut explored.reasoner, budget);
    let checked = in_every_state(explored, drafts);
    explored.reasoner.stop_when(None);
    if let Err(Fault::Interrupted) = checked {
        drafts.add(Draft::note(
            "limit",
            None,
            "the time ran out before the invariants were tested in every state".into(),
        ));
        return Ok(());
    }
    checked
}

fn in_every_state(explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Fault> {
    let mut names = names(explored)?;
    for node in 0..explored.graph.nodes.len() {
        if names.is_empty() {
            break;
        }
        let state = explored.state(node)?;
        for name in std::mem::take(&mut names) {
            let reasoner = &mut explored.reasoner;
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, state.situation()]);
            if !reasoner.instances(claim, &[&state])?.is_empty() {
                names.push(name);
                continue;
            }
            let clauses = reasoner.theory.rules.clauses(INVARIANT).to_vec();
            let failure = reasoner.furthest_failure(claim, &clauses, &state)?;
            let why = failure.as_ref().map(|failure| format!(": {}", failure.unplaced())).unwrap_or_default();
            let message = format!("the invariant {} is broken{why}", explored.show(name));
            let draft = Draft::error("invariant", failure.and_then(|failure| failure.span), message);
            drafts.add(match &explored.graph.way_to(node)[..] {
                [] => draft.shown_by(Story::to(&explored.graph, 0)).advise("look at the initial facts"),
                [earlier @ .., last] => draft
                    .shown_by(Story::through(&explored.graph, earlier.last().map_or(0, |step| step.1), *last))
                    .advise(format!("look at Poss and the effects of {}", explored.show(last.0))),
            });
        }
    }
    Ok(())
}

/// A name with variables stands for each instance that holds at the start.
fn names(explored: &mut Explored) -> Result<Vec<Term>, Fault> {
    let (reasoner, start) = (&mut explored.reasoner, &explored.start);
    let mut names = Vec::new();
    for clause in reasoner.theory.rules.clauses(INVARIANT).to_vec() {
        let name = reasoner.terms().arguments(clause.head)[0];
        if reasoner.terms().is_ground(name) {
            names.push(name);
        } else {
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, start.situation()]);
            let instances = reasoner.instances(claim, &[start])?;
            let instances = instances.iter().map(|&instance| reasoner.terms().arguments(instance)[0]);
            let ground: Vec<Term> = instances.filter(|&name| reasoner.terms().is_ground(name)).collect();
            if ground.is_empty() {
                let message =
                    "this invariant's name has a variable, and no instance of it holds at the start";
                return Err(reasoner.theory.error(clause.span, message).into());
            }
            names.extend(ground);
        }
    }
    names.sort();
    names.dedup();
    Ok(names)
}

//! The invariants that a theory declares: `invariant(Name, S) :- …` must hold in every reachable state.

use super::draft::{Draft, Drafts, Witness};
use super::explored::Explored;
use super::finding::{DeclaredInvariant, InvariantStatus};
use crate::diagnostic::Code;
use crate::kb::State;
use crate::logic::{Symbol, Term, distinct};
use crate::planner::Graph;
use crate::proof::Claim;
use crate::stop::Stop;
use crate::theory::ActionTheory;

/// The names of the declared invariants.
pub struct Invariants {
    all: Vec<Term>,
    unbroken: Vec<Term>,
}

impl Invariants {
    pub fn declared(explored: &mut Explored) -> Result<Self, Stop> {
        explored.invariant_names().map(|all| Self { unbroken: all.clone(), all })
    }

    /// Each invariant as it is written, before anything is known of it.
    pub fn untested(theory: &ActionTheory) -> Vec<DeclaredInvariant> {
        let names = distinct(theory.invariants().iter().map(|clause| theory.terms.arguments(clause.head)[0]));
        let untested = |name: Term| DeclaredInvariant {
            name: theory.terms.show_pattern(name),
            status: InvariantStatus::Unknown,
        };
        names.into_iter().map(untested).collect()
    }

    /// `is_exhaustive` says that they were tested in every reachable state.
    pub fn outcome(&self, is_exhaustive: bool, explored: &Explored) -> Vec<DeclaredInvariant> {
        let status = |name: &Term| match self.unbroken.contains(name) {
            true if is_exhaustive => InvariantStatus::Holds,
            true => InvariantStatus::Unknown,
            false => InvariantStatus::Broken,
        };
        self.all
            .iter()
            .map(|name| DeclaredInvariant { name: explored.show(*name), status: status(name) })
            .collect()
    }

    pub fn test_in_every_state(&mut self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
        for node in 0..explored.graph.nodes.len() {
            if self.unbroken.is_empty() {
                break;
            }
            let state = explored.state(node)?;
            self.test(explored, &state, |graph| Witness::arriving_at(graph, node), drafts)?;
        }
        Ok(())
    }

    pub fn test_along(
        &mut self,
        plan: &[Term],
        explored: &mut Explored,
        drafts: &mut Drafts,
    ) -> Result<(), Stop> {
        let mut state = explored.start.clone();
        for taken in 0..=plan.len() {
            if self.unbroken.is_empty() {
                break;
            }
            if let Some(&action) = plan[..taken].last() {
                explored.reasoner.progress(&mut state, action)?;
            }
            self.test(explored, &state, |_| Witness::undrawn(plan[..taken].to_vec()), drafts)?;
        }
        Ok(())
    }

    fn test(
        &mut self,
        explored: &mut Explored,
        state: &State,
        witness: impl Fn(&Graph) -> Witness,
        drafts: &mut Drafts,
    ) -> Result<(), Stop> {
        for name in self.unbroken.clone() {
            let reasoner = &mut explored.reasoner;
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, state.situation()]);
            if !reasoner.instances(claim, &[state])?.is_empty() {
                continue;
            }
            self.unbroken.retain(|&other| other != name);
            let clauses = ActionTheory::new(&reasoner.theory).invariants().to_vec();
            // It is broken, though there may be no time left to say why.
            let failure = reasoner.furthest_failure(claim, &clauses, state).unwrap_or(None);
            let why = failure.as_ref().map(|failure| format!(": {}", failure.unplaced())).unwrap_or_default();
            let message = format!("the invariant {} is broken{why}", explored.show(name));
            let witness = witness(&explored.graph);
            let advice = match witness.actions.last() {
                None => "look at the initial facts".into(),
                Some(&last) => format!("look at Poss and the effects of {}", explored.show(last)),
            };
            let span = failure.and_then(|failure| failure.span);
            let draft = Draft::error(Code::Invariant, span, message).shown_by(witness).advise(advice);
            drafts.add(Draft { claim: Some(Claim::Invariant(explored.show(name))), ..draft });
        }
        Ok(())
    }
}

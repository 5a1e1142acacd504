//! The invariants that a theory declares: `invariant(Name, S) :- …` must hold in every reachable state.

use super::draft::{Draft, Drafts, Witness};
use super::explored::Explored;
use crate::diagnostic::Code;
use crate::kb::State;
use crate::logic::{Symbol, Term};
use crate::planner::Graph;
use crate::stop::Stop;
use crate::theory::ActionTheory;

/// The names of the declared invariants that have not been seen to break.
pub struct Invariants(Vec<Term>);

impl Invariants {
    pub fn declared(explored: &mut Explored) -> Result<Self, Stop> {
        explored.invariant_names().map(Self)
    }

    pub fn test_in_every_state(&mut self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
        for node in 0..explored.graph.nodes.len() {
            if self.0.is_empty() {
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
            if self.0.is_empty() {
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
        for name in self.0.clone() {
            let reasoner = &mut explored.reasoner;
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, state.situation()]);
            if !reasoner.instances(claim, &[state])?.is_empty() {
                continue;
            }
            self.0.retain(|&other| other != name);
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
            drafts.add(Draft::error(Code::Invariant, span, message).shown_by(witness).advise(advice));
        }
        Ok(())
    }
}

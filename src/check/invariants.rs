//! The invariants that a theory declares: `invariant(Name, S) :- …` must hold in every reachable state.

use super::draft::{Draft, Drafts, Story};
use super::explored::Explored;
use crate::diagnostic::{Code, Error};
use crate::kb::State;
use crate::logic::{Functor, Symbol, Term};
use crate::stop::Stop;

/// The names of those that have not been seen to break.
pub struct Invariants(Vec<Term>);

impl Invariants {
    /// A name with variables stands for each instance that holds at the start.
    pub fn declared(explored: &mut Explored) -> Result<Self, Stop> {
        let (reasoner, start) = (&mut explored.reasoner, &explored.start);
        let mut names = Vec::new();
        for clause in reasoner.theory.rules.clauses(Functor::INVARIANT).to_vec() {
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
        Ok(Self(names))
    }

    pub fn test_in_every_state(&mut self, explored: &mut Explored, drafts: &mut Drafts) -> Result<(), Stop> {
        for node in 0..explored.graph.nodes.len() {
            if self.0.is_empty() {
                break;
            }
            let state = explored.state(node)?;
            let story = |explored: &Explored| match explored.graph.way_to(node)[..] {
                [] => Story::to(&explored.graph, 0),
                [ref earlier @ .., last] => {
                    Story::through(&explored.graph, earlier.last().map_or(0, |step| step.1), last)
                }
            };
            self.test(explored, &state, story, drafts)?;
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
            self.test(explored, &state, |_| Story::undrawn(plan[..taken].to_vec()), drafts)?;
        }
        Ok(())
    }

    fn test(
        &mut self,
        explored: &mut Explored,
        state: &State,
        story: impl Fn(&Explored) -> Story,
        drafts: &mut Drafts,
    ) -> Result<(), Stop> {
        for name in self.0.clone() {
            let reasoner = &mut explored.reasoner;
            let claim = reasoner.theory.terms.compound(Symbol::INVARIANT, &[name, state.situation()]);
            if !reasoner.instances(claim, &[state])?.is_empty() {
                continue;
            }
            self.0.retain(|&other| other != name);
            let clauses = reasoner.theory.rules.clauses(Functor::INVARIANT).to_vec();
            // It is broken, though there may be no time left to say why.
            let failure = reasoner.furthest_failure(claim, &clauses, state).unwrap_or(None);
            let why = failure.as_ref().map(|failure| format!(": {}", failure.unplaced())).unwrap_or_default();
            let message = format!("the invariant {} is broken{why}", explored.show(name));
            let story = story(explored);
            let advice = match story.actions.last() {
                None => "look at the initial facts".into(),
                Some(&last) => format!("look at Poss and the effects of {}", explored.show(last)),
            };
            let span = failure.and_then(|failure| failure.span);
            drafts.add(Draft::error(Code::Invariant, span, message).shown_by(story).advise(advice));
        }
        Ok(())
    }
}

/// Says why, if an invariant can tell apart situations that the graph has merged.
pub fn look_back(explored: &mut Explored) -> Option<Error> {
    let names =
        Invariants::declared(explored).ok().filter(|it| explored.graph.merges_states && !it.0.is_empty())?.0;
    let reasoner = &mut explored.reasoner;
    for node in &explored.graph.nodes {
        let state = reasoner.state_of(&node.atoms);
        for &name in &names {
            match reasoner.holds(Symbol::INVARIANT, &[name, state.situation()], &state) {
                Ok(true) => {}
                Err(Stop::Undetermined(why)) => return Some(why),
                Err(Stop::Refined) => {
                    let span = reasoner.theory.rules.clauses(Functor::INVARIANT)[0].span;
                    return Some(
                        reasoner.theory.error(span, "an invariant sees more than which fluents hold"),
                    );
                }
                // The test that follows reports it.
                Ok(false) | Err(_) => return None,
            }
        }
    }
    None
}

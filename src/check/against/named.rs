//! With one vocabulary: walks both graphs in step, to the first situation in which they differ.

use super::descent::{DisputedGoal, Divergence};
use super::{Comparison, Extent, TheoryPair, in_time};
use crate::check::draft::{Draft, Witness};
use crate::check::explored::Explored;
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Symbol, Term};
use crate::search::Budget;
use crate::stop::Stop;

/// A node of each graph, with the action and the visit that first led to them.
struct Visit {
    ours: usize,
    theirs: usize,
    way: Option<(Term, usize)>,
}

/// What differs, and whether it is our theory in which it holds.
enum Difference {
    Fluent(Term, bool),
    Action(Term, bool),
    Goal(bool),
}

const MOST_VISITS: usize = 1_000_000;
const VISITS_BETWEEN_CHECKS: usize = 256;

impl TheoryPair<'_> {
    pub(super) fn by_name(&mut self, budget: &Budget) -> Result<Comparison, Stop> {
        let mut is_whole = self.ours.is_exhaustive() && self.theirs.is_exhaustive();
        if self.ours.graph.nodes.is_empty() || self.theirs.graph.nodes.is_empty() {
            return Ok(Comparison::agrees(is_whole, Extent::Whole));
        }
        let mut visits = vec![Visit { ours: 0, theirs: 0, way: None }];
        let mut seen = Set::from_iter([(0, 0)]);
        for index in 0.. {
            let Some(&Visit { ours, theirs, .. }) = visits.get(index) else { break };
            if index % VISITS_BETWEEN_CHECKS == VISITS_BETWEEN_CHECKS - 1 {
                in_time(budget)?;
            }
            let mut difference = self.fluent_difference(ours, theirs)?;
            let (here, there) = (&self.ours.graph.nodes[ours], &self.theirs.graph.nodes[theirs]);
            let goal = (self.compares_goals && here.is_goal != there.is_goal)
                .then_some(Difference::Goal(here.is_goal));
            if ours < self.ours.graph.explored && theirs < self.theirs.graph.explored {
                let mut their_edges: Map<Term, usize> =
                    there.edges.iter().map(|&(action, to)| (self.imported[&action], to)).collect();
                let mut unmatched = Vec::new();
                for &(action, ours) in &here.edges {
                    match their_edges.remove(&action) {
                        None => unmatched.push((action, true)),
                        Some(_) if visits.len() == MOST_VISITS => is_whole = false,
                        Some(theirs) if seen.insert((ours, theirs)) => {
                            visits.push(Visit { ours, theirs, way: Some((action, index)) });
                        }
                        Some(_) => {}
                    }
                }
                let mut only_theirs: Vec<Term> = their_edges.into_keys().collect();
                only_theirs.sort_unstable();
                unmatched.extend(only_theirs.into_iter().map(|action| (action, false)));
                difference = difference.or(self.action_difference(unmatched, [ours, theirs])?);
            }
            if let Some(difference) = difference.or(goal) {
                return Ok(Comparison::Differs(Box::new(self.describe(&difference, &visits, index)?)));
            }
        }
        Ok(Comparison::agrees(is_whole, Extent::Whole))
    }

    /// Takes actions that only one has listed, each with whether that is our theory.
    /// One whose Poss leaves an argument open has listed it only with its own objects, and so is asked.
    fn action_difference(
        &mut self,
        actions: Vec<(Term, bool)>,
        nodes: [usize; 2],
    ) -> Result<Option<Difference>, Stop> {
        for (action, is_ours) in actions {
            let (other, node, theirs) = self.in_the_other(action, is_ours, nodes);
            if other.reasoner.open_action().is_some() {
                let state = other.state(node)?;
                if other.reasoner.is_possible(&state, theirs).unwrap_or(false) {
                    continue;
                }
            }
            return Ok(Some(Difference::Action(action, is_ours)));
        }
        Ok(None)
    }

    /// For a term that only one theory has: the other theory, its node, and the term as that has it.
    fn in_the_other(
        &mut self,
        term: Term,
        is_ours: bool,
        [ours, theirs]: [usize; 2],
    ) -> (&mut Explored, usize, Term) {
        if !is_ours {
            return (self.ours, ours, term);
        }
        let term = self.export(term, Map::default());
        (self.theirs, theirs, term)
    }

    fn their_atoms(&self, node: usize) -> Vec<Term> {
        let mut atoms: Vec<Term> =
            self.theirs.graph.nodes[node].atoms.iter().map(|atom| self.imported[atom]).collect();
        atoms.sort_unstable();
        atoms
    }

    fn fluent_difference(&mut self, ours: usize, theirs: usize) -> Result<Option<Difference>, Stop> {
        let here = &self.ours.graph.nodes[ours].atoms;
        let there = self.their_atoms(theirs);
        let is_shared = |atom: Term| {
            let functor = self.ours.reasoner.terms().functor(atom);
            functor.is_some_and(|Functor(name, arity)| self.shared.contains(&Functor(name, arity + 1)))
        };
        let only = |one: &[Term], other: &[Term], is_ours: bool| -> Vec<(Term, bool)> {
            let extra = one.iter().filter(|&&it| other.binary_search(&it).is_err() && is_shared(it));
            extra.map(|&it| (it, is_ours)).collect()
        };
        for (atom, is_ours) in [only(here, &there, true), only(&there, here, false)].concat() {
            // A fluent that cannot be listed may still hold when it is asked about.
            let other = if is_ours { &self.theirs } else { &self.ours };
            if other.graph.merges_states || !self.is_unlisted(atom, is_ours, [ours, theirs])? {
                return Ok(Some(Difference::Fluent(atom, is_ours)));
            }
        }
        Ok(None)
    }

    /// Whether an atom that only one has listed holds in the other all the same.
    fn is_unlisted(&mut self, atom: Term, is_ours: bool, nodes: [usize; 2]) -> Result<bool, Stop> {
        let (other, node, atom) = self.in_the_other(atom, is_ours, nodes);
        let state = other.state(node)?;
        let goal = other.reasoner.in_situation(atom, state.situation());
        Ok(other.reasoner.instances(goal, &[&state]).is_ok_and(|instances| !instances.is_empty()))
    }

    fn describe(&mut self, difference: &Difference, visits: &[Visit], index: usize) -> Result<Draft, Stop> {
        let way = std::iter::successors(visits[index].way, |&(_, before)| visits[before].way);
        let mut actions: Vec<Term> = way.map(|step| step.0).collect();
        actions.reverse();
        let divergence = Divergence::after(self, &actions, matches!(difference, Difference::Fluent(..)))?;
        let atoms = |index: usize| self.ours.graph.nodes[visits[index].ours].atoms.clone();
        let truth = |holds: bool| if holds { "holds" } else { "is false" };
        let mut witness = Witness { states: vec![("", atoms(index))], ..Witness::undrawn(actions) };
        let situation = divergence.situation;
        let (code, said, goal, holds) = match *difference {
            Difference::Fluent(atom, holds) => {
                witness.states =
                    Vec::from_iter(visits[index].way.map(|(_, before)| ("before", atoms(before))));
                witness.states.push(("yours", atoms(index)));
                witness.states.push(("reference", self.their_atoms(visits[index].theirs)));
                let said = format!("{} {}", self.ours.show(atom), truth(holds));
                (Code::FluentDiffers, said, self.ours.reasoner.in_situation(atom, situation), holds)
            }
            Difference::Action(action, holds) => {
                witness.disputed = Some(action);
                let said =
                    format!("{} is {}possible", self.ours.show(action), if holds { "" } else { "not " });
                let goal = self.ours.reasoner.theory.terms.compound(Symbol::POSS, &[action, situation]);
                (Code::PossDiffers, said, goal, holds)
            }
            Difference::Goal(holds) => {
                let goal = self.ours.reasoner.theory.terms.compound(Symbol::GOAL, &[situation]);
                (Code::GoalDiffers, format!("the goal {}", truth(holds)), goal, holds)
            }
        };
        let blame = self.blame(&divergence, DisputedGoal { goal, holds });
        let reason = blame.reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let message = format!("{}, {said}, unlike in the reference{reason}", self.when(&witness.actions));
        Ok(Draft::error(code, blame.span, message)
            .advise(blame.advice)
            .shown_by(witness)
            .about(blame.subject))
    }
}

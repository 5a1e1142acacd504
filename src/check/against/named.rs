//! With one vocabulary: walks both graphs in step, to the first situation in which each axiom differs.

use super::descent::{DisputedGoal, Divergence};
use super::{Comparison, Extent, TheoryPair, in_time, unused_fluent};
use crate::check::draft::{Draft, Witness};
use crate::check::explored::Explored;
use crate::diagnostic::Code;
use crate::hash::{Map, Set};
use crate::logic::{Functor, Symbol, Term};
use crate::proof::Claim;
use crate::search::Budget;
use crate::stop::Stop;

/// A node of each graph, with the action and the visit that first led to them.
struct Visit {
    ours: usize,
    theirs: usize,
    way: Option<(Term, usize)>,
}

/// What differs, and whether it is our theory in which it holds.
#[derive(Clone, Copy)]
enum Difference {
    Fluent(Term, bool),
    Action(Term, bool),
    Goal(bool),
}

/// An action that only one theory has listed.
struct UnmatchedAction {
    action: Term,
    is_ours: bool,
    /// The node that it leads to in that theory's graph.
    to: usize,
}

const MOST_VISITS: usize = 1_000_000;
const VISITS_BETWEEN_CHECKS: usize = 256;
/// A student can mend only so many at once.
const MOST_FAULTS: usize = 8;

impl TheoryPair<'_> {
    /// It does not go on from a situation whose fluents differ, since all that follows there would follow from that.
    pub(super) fn by_name(&mut self, budget: &Budget) -> Result<Comparison, Stop> {
        let mut is_whole = self.ours.is_exhaustive() && self.theirs.is_exhaustive();
        if self.ours.graph.nodes.is_empty() || self.theirs.graph.nodes.is_empty() {
            return Ok(Comparison::agrees(is_whole, Extent::Whole));
        }
        // One wrong fluent that the reference lacks would show in every axiom that reads it.
        let most_faults = if self.used.is_subset(&self.shared) { MOST_FAULTS } else { 1 };
        let mut faults: Vec<Draft> = Vec::new();
        let mut visits = vec![Visit { ours: 0, theirs: 0, way: None }];
        let mut seen = Set::from_iter([(0, 0)]);
        for index in 0.. {
            let Some(&Visit { ours, theirs, .. }) = visits.get(index).filter(|_| faults.len() < most_faults)
            else {
                break;
            };
            if index % VISITS_BETWEEN_CHECKS == VISITS_BETWEEN_CHECKS - 1 {
                match in_time(budget) {
                    Err(_) if !faults.is_empty() => break,
                    ended => ended?,
                }
            }
            let mut differences = self.fluent_differences(ours, theirs)?;
            if differences.is_empty() {
                let (matched, unmatched) = self.pair_actions(ours, theirs);
                for (action, ours, theirs) in matched {
                    is_whole &= visits.len() < MOST_VISITS;
                    if visits.len() < MOST_VISITS && seen.insert((ours, theirs)) {
                        visits.push(Visit { ours, theirs, way: Some((action, index)) });
                    }
                }
                differences = self.action_differences(unmatched, [ours, theirs])?;
                let is_goal = self.ours.graph.nodes[ours].is_goal;
                if self.compares_goals && is_goal != self.theirs.graph.nodes[theirs].is_goal {
                    differences.push(Difference::Goal(is_goal));
                }
            }
            for difference in differences {
                let claim = self.claim_of(difference);
                if faults.len() < most_faults && self.refuted.insert(claim.clone()) {
                    faults.push(Draft { claim: Some(claim), ..self.describe(difference, &visits, index)? });
                }
            }
        }
        Ok(if faults.is_empty() {
            Comparison::agrees(is_whole, Extent::Whole)
        } else {
            Comparison::Differs(faults)
        })
    }

    fn claim_of(&self, difference: Difference) -> Claim {
        let terms = self.ours.reasoner.terms();
        let name = |term: Term, more: usize| {
            terms.functor(term).map(|it| terms.show_functor(Functor(it.0, it.1 + more)))
        };
        match difference {
            Difference::Fluent(atom, _) => Claim::Fluent(name(atom, 1).unwrap_or_default()),
            Difference::Action(action, _) => Claim::Poss(name(action, 0).unwrap_or_default()),
            Difference::Goal(_) => Claim::Goal,
        }
    }

    /// The actions that both nodes have, each with the node after it in each graph; and those that only one has.
    fn pair_actions(&self, ours: usize, theirs: usize) -> (Vec<(Term, usize, usize)>, Vec<UnmatchedAction>) {
        let mut matched = Vec::new();
        let mut unmatched = Vec::new();
        if ours >= self.ours.graph.explored || theirs >= self.theirs.graph.explored {
            return (matched, unmatched);
        }
        let their_edges = self.theirs.graph.nodes[theirs].edges.iter();
        let mut their_edges: Map<Term, usize> =
            their_edges.map(|&(action, to)| (self.imported[&action], to)).collect();
        for &(action, to) in &self.ours.graph.nodes[ours].edges {
            match their_edges.remove(&action) {
                Some(theirs) => matched.push((action, to, theirs)),
                None => unmatched.push(UnmatchedAction { action, is_ours: true, to }),
            }
        }
        let mut only_theirs = Vec::from_iter(their_edges);
        only_theirs.sort_unstable();
        unmatched.extend(only_theirs.into_iter().map(|(action, to)| UnmatchedAction {
            action,
            is_ours: false,
            to,
        }));
        (matched, unmatched)
    }

    /// A theory whose Poss leaves an argument open has listed an action only with its own objects, and so is asked.
    fn action_differences(
        &mut self,
        actions: Vec<UnmatchedAction>,
        nodes: [usize; 2],
    ) -> Result<Vec<Difference>, Stop> {
        let mut differences = Vec::new();
        for unmatched @ UnmatchedAction { action, is_ours, .. } in actions {
            let (other, node, theirs) = self.in_the_other(action, is_ours, nodes);
            if other.reasoner.open_action().is_some() {
                let state = other.state(node)?;
                if other.reasoner.is_possible(&state, theirs).unwrap_or(false) {
                    continue;
                }
            }
            if self.changes_nothing(&unmatched, nodes) {
                self.note_idle(action, is_ours);
            } else {
                differences.push(Difference::Action(action, is_ours));
            }
        }
        Ok(differences)
    }

    /// A fluent that nothing uses, and that the reference lacks, does not count.
    fn changes_nothing(
        &self,
        &UnmatchedAction { is_ours, to, .. }: &UnmatchedAction,
        nodes: [usize; 2],
    ) -> bool {
        if !is_ours {
            return to == nodes[1];
        }
        let graph = &self.ours.graph;
        let counts = |atom: &&Term| {
            let fluent = self.fluent_of(**atom);
            self.used.contains(&fluent) || self.shared.contains(&fluent)
        };
        let [before, after] = [nodes[0], to].map(|node| graph.nodes[node].atoms.iter().filter(counts));
        graph.merges_states && before.eq(after)
    }

    fn note_idle(&mut self, action: Term, is_ours: bool) {
        let Some(schema) = self.ours.reasoner.terms().functor(action) else { return };
        if !self.notes.iter().any(|note| note.about == [schema]) {
            let place =
                if is_ours { "here and not in the reference" } else { "in the reference and not here" };
            let message = format!(
                "{} is possible {place}, but changes nothing, so no plan needs it",
                self.ours.show(action)
            );
            let mut preconditions = self.theory.preconditions();
            let span =
                preconditions.find(|it| self.theory.functor(it.2) == schema).and_then(|it| it.0.clause.span);
            self.notes.push(Draft::note(Code::IdleAction, span, message).about([schema]));
        }
    }

    fn fluent_of(&self, atom: Term) -> Functor {
        self.ours
            .reasoner
            .terms()
            .functor(atom)
            .map_or(Functor::GOAL, |Functor(name, arity)| Functor(name, arity + 1))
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

    /// One atom for each used fluent that differs.
    fn fluent_differences(&mut self, ours: usize, theirs: usize) -> Result<Vec<Difference>, Stop> {
        let here = &self.ours.graph.nodes[ours].atoms;
        let there = self.their_atoms(theirs);
        let only = |one: &[Term], other: &[Term], is_ours: bool| -> Vec<(Term, bool)> {
            let extra = one.iter().filter(|&&it| {
                other.binary_search(&it).is_err() && self.shared.contains(&self.fluent_of(it))
            });
            extra.map(|&it| (it, is_ours)).collect()
        };
        let mut differences = Vec::new();
        let mut differing = Vec::new();
        for (atom, is_ours) in [only(here, &there, true), only(&there, here, false)].concat() {
            let fluent = self.fluent_of(atom);
            // A fluent that cannot be listed may still hold when it is asked about.
            let other = if is_ours { &self.theirs } else { &self.ours };
            if differing.contains(&fluent)
                || !other.graph.merges_states && self.is_unlisted(atom, is_ours, [ours, theirs])?
            {
                continue;
            }
            differing.push(fluent);
            if self.used.contains(&fluent) {
                differences.push(Difference::Fluent(atom, is_ours));
            } else if !self.notes.iter().any(|note| note.about == [fluent]) {
                self.notes.push(unused_fluent(self.theory, fluent, "differs from the reference's"));
            }
        }
        Ok(differences)
    }

    /// Whether an atom that only one has listed holds in the other all the same.
    fn is_unlisted(&mut self, atom: Term, is_ours: bool, nodes: [usize; 2]) -> Result<bool, Stop> {
        let (other, node, atom) = self.in_the_other(atom, is_ours, nodes);
        let state = other.state(node)?;
        let goal = other.reasoner.in_situation(atom, state.situation());
        Ok(other.reasoner.instances(goal, &[&state]).is_ok_and(|instances| !instances.is_empty()))
    }

    fn describe(&mut self, difference: Difference, visits: &[Visit], index: usize) -> Result<Draft, Stop> {
        let way = std::iter::successors(visits[index].way, |&(_, before)| visits[before].way);
        let mut actions: Vec<Term> = way.map(|step| step.0).collect();
        actions.reverse();
        let divergence = Divergence::after(self, &actions, matches!(difference, Difference::Fluent(..)))?;
        let atoms = |index: usize| self.ours.graph.nodes[visits[index].ours].atoms.clone();
        let truth = |holds: bool| if holds { "holds" } else { "is false" };
        let mut witness = Witness { states: vec![("", atoms(index))], ..Witness::undrawn(actions) };
        let situation = divergence.situation;
        let (code, said, goal, holds) = match difference {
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
        let joint = if blame.reason.is_some() { ';' } else { ':' };
        let reference_reason = blame.reference_reason.map(|reason| format!("{joint} {reason}"));
        let reason = blame.reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let message = format!("{}, {said}, unlike in the reference{reason}", self.when(&witness.actions));
        let draft = Draft::error(code, blame.span, message).advise(blame.advice).shown_by(witness);
        Ok(Draft { reference_reason, ..draft.about(blame.subject) })
    }
}

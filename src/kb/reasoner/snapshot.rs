//! Merging of states. A *snapshot* is an opaque constant that stands for every situation with the same state.
//!
//! The prover refuses to look inside one. So while every question about a snapshot gets an answer, all the situations
//! that it stands for have the same future, and a search may count them as one.

use super::Reasoner;
use crate::kb::prover::{Flow, Tables};
use crate::kb::state::{Answers, Relation, State};
use crate::kb::storage::Coverage;
use crate::logic::{Symbol, Term};
use crate::stop::Stop;

/// For one demanded call, which goes back only one step.
const MOST_EFFORT: u64 = 1_000_000;

impl Reasoner {
    /// Must be asked before any answer about a merged situation is relied on.
    pub fn require_current_states(&self) -> Result<(), Stop> {
        if self.work.demands.is_stale { Err(Stop::Refined) } else { Ok(()) }
    }

    /// From now on, states answer every call that has been demanded.
    pub(super) fn meet_demands(&mut self) {
        if self.work.demands.meet() {
            self.work.tables = Tables::default();
        }
    }

    pub(super) fn demanded_answers(&mut self, situation: Term, known: &[&State]) -> Result<Answers, Stop> {
        let mut all = Answers::new();
        for number in 0..self.work.demands.answered().len() {
            let (atom, detail) = self.work.demands.answered()[number];
            let goal = self.in_situation(atom, situation);
            let variables = self.theory.terms.variable_count(atom);
            let mut prover = self.prover(known);
            prover.most_effort = MOST_EFFORT;
            let proof = prover.with_variables(variables, &[], |prover, scope| {
                let answers = prover.answers_to_call(goal, atom, scope.observing(detail))?;
                all.extend(answers.into_iter().map(|answer| (number, answer)));
                Ok(Flow::More)
            });
            // Prolog would meet the error only if the call were made in this very situation.
            match proof.map_err(|stop| self.complete(stop)) {
                Err(Stop::Input(error) | Stop::TooCostly(error)) => return Err(Stop::Undetermined(error)),
                proof => _ = proof?,
            }
        }
        Ok(all)
    }

    /// Whether the atoms of some fluent that is in use could not be listed.
    pub fn has_unlisted_fluent(&self) -> bool {
        self.work.storage.iter().any(|storage| storage.coverage == Coverage::Nothing)
    }

    /// Names the atoms, views and demanded answers of a state, and nothing of how it came about.
    pub fn snapshot(&mut self, state: &State) -> Term {
        let terms = &mut self.theory.terms;
        let mut parts = state.listed_atoms();
        for (_, answers) in state.relations.iter().flatten().flat_map(|relation| &relation.views) {
            parts.push(terms.compound(Symbol::STATE, answers));
        }
        let mut demanded = Vec::new();
        for &(number, answer) in state.demanded.iter().flatten() {
            demanded.extend([terms.integer(number as i64), answer]);
        }
        parts.push(terms.compound(Symbol::STATE, &demanded));
        terms.some_situation(&parts)
    }

    /// The state of a snapshot, which also serves as its situation. No view may have been added since it was taken.
    pub fn restore(&self, snapshot: Term) -> State {
        let mut parts = self.terms().state_in(snapshot).unwrap_or_default();
        let demanded = parts.split_off_last().map_or(&[][..], |&last| self.terms().arguments(last));
        let views: usize = self.work.storage.iter().map(|storage| storage.views.len()).sum();
        let (atoms, mut answers) = parts.split_at(parts.len() - views);
        let mut state = self.state_with(atoms.iter().copied(), snapshot);
        for (relation, storage) in state.relations.iter_mut().zip(&self.work.storage) {
            for &view in &storage.views {
                let answers = answers.split_off_first().map_or(&[][..], |&list| self.terms().arguments(list));
                if let Some(relation) = relation {
                    relation.views.push((view, answers.to_vec()));
                }
            }
        }
        let numbered = |pair: &[Term]| Some((self.terms().integer_value(pair[0])? as usize, pair[1]));
        state.demanded = Some(demanded.chunks(2).filter_map(numbered).collect());
        state
    }

    pub(super) fn stores_views(&self) -> bool {
        self.work.storage.iter().any(|storage| !storage.views.is_empty())
    }

    /// Whether the atoms that hold have so far been all there is to a state.
    pub fn states_are_sets(&self) -> bool {
        !self.stores_views() && !self.has_unlisted_fluent()
    }

    /// For a search that has given up merging states, and so has no use for views.
    pub fn forget_views(&mut self) {
        self.work.storage.iter_mut().for_each(|storage| storage.views.clear());
    }

    /// Any situation in which these atoms hold, and no others.
    pub fn state_of(&mut self, atoms: &[Term]) -> State {
        let situation = self.theory.terms.some_situation(atoms);
        self.state_with(atoms.iter().copied(), situation)
    }

    /// The state in which these atoms hold, in a situation that all such share. So it takes no lasting memory,
    /// and it is good only until the next.
    pub fn passing_state(&mut self, atoms: impl IntoIterator<Item = Term>) -> State {
        self.work.tables = Tables::default();
        let situation = self.unnamed_situation();
        self.state_with(atoms, situation)
    }

    /// An opaque situation that is no state's snapshot.
    pub(super) fn unnamed_situation(&mut self) -> Term {
        let no_atom = self.theory.terms.integer(0);
        self.theory.terms.some_situation(&[no_atom])
    }

    /// The state of a situation in which these atoms are known to hold, and no others.
    pub fn state_with(&self, atoms: impl IntoIterator<Item = Term>, situation: Term) -> State {
        let terms = self.terms();
        let empty = |coverage: Coverage| (coverage < Coverage::Nothing).then(Relation::default);
        let mut relations: Vec<_> = self.work.storage.iter().map(|storage| empty(storage.coverage)).collect();
        for atom in atoms {
            let fluent =
                self.fluents.iter().position(|fluent| terms.functor(fluent.atom) == terms.functor(atom));
            if let Some(relation) = fluent.and_then(|fluent| relations[fluent].as_mut()) {
                relation.insert(atom, terms);
            }
        }
        State { situation, relations, demanded: None }
    }
}

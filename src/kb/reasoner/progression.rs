//! The first state, and the state after an action.

use smallvec::SmallVec;

use super::Reasoner;
use crate::kb::state::{Relation, State, Views};
use crate::kb::storage::Coverage;
use crate::logic::{Arguments, Term};
use crate::stop::Stop;
use crate::theory::start_symbol;

/// What an action does to the atoms of one fluent.
pub enum RelationUpdate {
    Edit { deleted: Arguments, added: Arguments },
    Replace(Option<Relation>),
}

impl Reasoner {
    pub fn initial_state(&mut self) -> Result<State, Stop> {
        let situation = self.theory.terms.compound(start_symbol(self.work.successor), &[]);
        let relations = (0..self.fluents.len()).map(|fluent| self.derive(fluent, situation, &[]));
        Ok(State { situation, relations: relations.collect::<Result<_, _>>()?, demanded: None })
    }

    pub fn situation_after(&mut self, action: Term, state: &State) -> Term {
        self.history_after(action, state.situation)
    }

    pub fn history_after(&mut self, action: Term, situation: Term) -> Term {
        self.theory.terms.compound(self.work.successor, &[action, situation])
    }

    /// Makes `state` that of `do(action, S)`, whether or not the action is possible.
    pub fn progress(&mut self, state: &mut State, action: Term) -> Result<(), Stop> {
        let after = self.situation_after(action, state);
        let changes = (0..self.fluents.len()).map(|fluent| self.change(fluent, after, state));
        let changes = changes.collect::<Result<SmallVec<[RelationUpdate; 4]>, Stop>>()?;
        let views = if self.stores_views() { self.views(after, &[state])? } else { Vec::new() };
        if state.demanded.is_some() {
            state.demanded = Some(self.demanded_answers(after, &[state])?);
        }
        for (relation, change) in state.relations.iter_mut().zip(changes) {
            match (change, relation.as_mut()) {
                (RelationUpdate::Replace(new), _) => *relation = new,
                (RelationUpdate::Edit { deleted, added }, Some(relation)) => {
                    deleted.iter().for_each(|&atom| relation.remove(atom, self.terms()));
                    added.iter().for_each(|&atom| relation.insert(atom, self.terms()));
                }
                (RelationUpdate::Edit { .. }, None) => {}
            }
        }
        state.set_views(views);
        state.situation = after;
        Ok(())
    }

    /// The state of a real situation, with all that a search that merges states has turned out to need.
    pub fn ready_for_merging(&mut self, state: &State) -> Result<State, Stop> {
        self.meet_demands();
        let mut state = state.clone();
        for (relation, storage) in state.relations.iter_mut().zip(&self.work.storage) {
            relation.take_if(|_| storage.coverage >= Coverage::Nothing);
        }
        state.set_views(self.views(state.situation, &[])?);
        state.demanded = Some(self.demanded_answers(state.situation, &[])?);
        self.require_current_states()?;
        Ok(state)
    }

    pub(in crate::kb) fn change(
        &mut self,
        fluent: usize,
        after: Term,
        state: &State,
    ) -> Result<RelationUpdate, Stop> {
        if state.relations[fluent].is_none() || self.work.storage[fluent].coverage >= Coverage::Nothing {
            return Ok(RelationUpdate::Replace(None));
        }
        let known = [state];
        let mut prover = self.prover(&known);
        let stored = &prover.fluents[fluent];
        if let Some(effects) = &stored.effects {
            let effects = effects.of(prover.terms.arguments(after)[0], prover.terms);
            let edit = prover.atoms_of(stored, &effects.deletions, after).and_then(|deleted| {
                let added = prover.atoms_of(stored, &effects.additions, after)?;
                Ok(RelationUpdate::Edit { deleted, added })
            });
            match edit {
                Ok(edit) => return Ok(edit),
                // A deletion runs the axiom's goals in another order, in which they may go wrong.
                Err(Stop::Input(_)) if !prover.rules.is_datalog() => {}
                Err(stop) => return self.unlisted(fluent, stop).map(RelationUpdate::Replace),
            }
        }
        self.derive(fluent, after, &[state]).map(RelationUpdate::Replace)
    }

    /// All that the clauses of a fluent say of a situation.
    fn derive(&mut self, index: usize, situation: Term, known: &[&State]) -> Result<Option<Relation>, Stop> {
        if self.work.storage[index].coverage >= Coverage::Nothing {
            return Ok(None);
        }
        let mut prover = self.prover(known);
        let fluent = &prover.fluents[index];
        match prover.atoms_of(fluent, prover.rules.clauses(fluent.functor), situation) {
            Ok(atoms) => {
                let mut relation = Relation::default();
                atoms.iter().for_each(|&atom| relation.insert(atom, self.terms()));
                Ok(Some(relation))
            }
            Err(stop) => self.unlisted(index, stop),
        }
    }

    /// A fluent whose listing fails may still answer ground questions, and if not, the question that needs it
    /// reports the cause. A Datalog state is its list of atoms, so there it is an error at once.
    fn unlisted<T>(&mut self, fluent: usize, stop: Stop) -> Result<Option<T>, Stop> {
        if self.theory.rules.is_datalog() || !stop.is_rule_error() {
            let clauses = self.theory.rules.clauses(self.fluents[fluent].functor);
            return Err(self.complete(stop.at(clauses.last().and_then(|clause| clause.span))));
        }
        self.work.narrow(fluent, Coverage::Nothing);
        Ok(None)
    }

    /// The views of each fluent, with their answers in a situation.
    fn views(&mut self, situation: Term, known: &[&State]) -> Result<Vec<Views>, Stop> {
        let mut all = Vec::new();
        for fluent in 0..self.fluents.len() {
            let mut views = Views::new();
            for view in self.work.storage[fluent].views.clone() {
                let mut prover = self.prover(known);
                match prover.answers_to(&prover.fluents[fluent], view, situation) {
                    Ok(answers) => views.push((view, answers)),
                    Err(stop) => _ = self.unlisted::<()>(fluent, stop)?,
                }
            }
            all.push(views);
        }
        Ok(all)
    }
}

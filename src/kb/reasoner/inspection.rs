//! What a checker asks of a reasoner, beyond what holds.

use super::Reasoner;
use crate::hash::Set;
use crate::kb::prover::Flow;
use crate::kb::state::State;
use crate::kb::storage::{Coverage, Detail};
use crate::logic::{Clause, Functor, Term, distinct};
use crate::stop::Stop;
use crate::theory::Candidates;

impl Reasoner {
    /// The predicates that a state stores, each with its situation counted.
    pub fn fluents(&self) -> impl Iterator<Item = Functor> {
        self.fluents.iter().map(|fluent| fluent.functor)
    }

    /// The predicates that Poss and the goal hand their situation to.
    pub fn situated(&self) -> Set<Functor> {
        self.theory.rules.situated(self.terms())
    }

    /// The predicates on which Prolog would have looped so far.
    pub fn looping(&self) -> &[Functor] {
        &self.work.looping
    }

    /// The steps of unification in all questions so far.
    pub fn effort(&self) -> u64 {
        self.work.earlier_effort + self.work.bindings.effort
    }

    /// Gives up on a question after this many steps of unification.
    pub fn limit_effort(&mut self, effort: u64) {
        self.work.most_effort = effort;
    }

    /// The fluents that hold, without their situation. Of one that cannot be listed: what a call with variables finds,
    /// unless the state is merged.
    pub fn atoms(&mut self, state: &State) -> Result<Vec<Term>, Stop> {
        let mut atoms = Vec::new();
        for (index, relation) in state.relations.iter().enumerate() {
            if let Some(relation) = relation {
                atoms.extend(relation.matching(None));
            } else if self.work.storage[index].coverage != Coverage::Unused && state.demanded.is_none() {
                let Functor(name, arity) = self.fluents[index].functor;
                let arguments = [vec![None; arity - 1], vec![Some(state.situation)]].concat();
                for answer in self.solutions(name, &arguments, state)? {
                    atoms.push(self.theory.terms.compound(name, &answer[..arity - 1]));
                }
            }
        }
        Ok(atoms)
    }

    /// An atom of a state as a goal about a situation.
    pub fn in_situation(&mut self, atom: Term, situation: Term) -> Term {
        self.theory.terms.extended(atom, situation)
    }

    /// The distinct instances of a goal that hold. Its variables are numbered from 0.
    pub fn instances(&mut self, goal: Term, known: &[&State]) -> Result<Vec<Term>, Stop> {
        let mut instances = Vec::new();
        let mut seen = Set::default();
        let variables = self.terms().variable_count(goal);
        let proof = self.prover(known).with_variables(variables, &[], |prover, scope| {
            prover.call_whole(scope.of(goal), &mut |prover| {
                let instance = prover.value(scope.of(goal))?;
                if seen.insert(instance) {
                    instances.push(instance);
                }
                Ok(if variables == 0 { Flow::Stop } else { Flow::More })
            })
        });
        proof.map(|_| instances).map_err(|stop| self.complete(stop))
    }

    /// The distinct calls that trying all of a goal's clauses makes, as far as they can be run.
    pub fn calls(&mut self, goal: Term, known: &[&State]) -> Vec<Term> {
        let Some(functor) = self.terms().functor(goal) else { return Vec::new() };
        let variables = self.theory.terms.variable_count(goal);
        self.work.log = Some(Vec::new());
        _ = self.prover(known).with_variables(variables, &[], |prover, scope| {
            let clauses = Candidates::all(prover.rules.clauses(functor));
            prover.resolve_whole(scope.of(goal), clauses, Detail::Set, &mut |_| Ok(Flow::More))
        });
        distinct(self.work.log.take().unwrap_or_default())
    }

    /// The same theory with another reading of some clauses.
    pub fn rereading(&self, clauses: &[Clause]) -> Self {
        let mut theory = self.theory.clone();
        clauses.iter().for_each(|clause| theory.rewrite(clause));
        let mut reasoner = Self::new(theory);
        reasoner.limit_effort(self.work.most_effort);
        reasoner
    }

    /// The state after these actions with no fluent stored, so that every question is regressed.
    pub fn regressing(&mut self, start: &State, actions: &[Term]) -> State {
        let mut state =
            State { situation: start.situation, relations: vec![None; self.fluents.len()], demanded: None };
        actions.iter().for_each(|&action| state.situation = self.situation_after(action, &state));
        state
    }
}

//! Questions to a theory.

mod actions;
mod explain;
mod first_answers;
mod grounding;
mod inspection;
mod open_action;
mod progression;
mod snapshot;

use smallvec::SmallVec;

pub use self::explain::FalseCondition;
pub use self::first_answers::OrderedAnswers;
pub use self::grounding::{GroundAction, GroundEffect, GroundTheory};
pub(super) use self::progression::RelationUpdate;

use crate::hash::Set;
use crate::kb::prover::{Flow, Proof, Prover, Workspace};
use crate::kb::state::State;
use crate::kb::storage::{Coverage, Fluent};
use crate::logic::{Arguments, Clause, FramedTerm, Functor, Symbol, Term, Terms};
use crate::stop::Stop;
use crate::theory::{ActionTheory, PLANNER_ROOTS, Theory};
use crate::watch;
use crate::watch::Limit;

/// A theory that is ready to answer questions and to be progressed.
pub struct Reasoner {
    /// Its terms and sources may grow; its clauses must stay as they are.
    pub theory: Theory,
    pub(super) work: Workspace,
    pub(super) fluents: Vec<Fluent>,
}

impl Reasoner {
    pub fn new(mut theory: Theory) -> Self {
        let reading = ActionTheory::new(&theory);
        let successor = reading.successor;
        let effects: Vec<_> =
            reading.fluents.iter().map(|&fluent| (fluent, reading.effects(fluent))).collect();
        let mut fluents = Vec::new();
        for (number, (functor @ Functor(name, arity), effects)) in effects.into_iter().enumerate() {
            theory.rules.store(functor, number);
            let pattern = theory.terms.most_general(functor);
            let atom = theory.terms.most_general(Functor(name, arity - 1));
            fluents.push(Fluent { number, functor, pattern, atom, effects });
        }
        theory.rules.table_recursion(&theory.terms);
        Self { theory, work: Workspace::new(successor, fluents.len()), fluents }
    }

    /// Starts a question. What stops its proof must go through [`Self::complete`].
    pub(super) fn prover<'a>(&'a mut self, known: &'a [&'a State]) -> Prover<'a> {
        Prover::new(&mut self.theory, &mut self.work, &self.fluents, known)
    }

    /// From now on, states leave out the fluents that neither Poss nor the goal depends on. They are regressed if asked about.
    pub fn store_only_what_plans_need(&mut self) {
        let used = self.theory.rules.reachable(self.terms(), &PLANNER_ROOTS, |_| true);
        for fluent in self.fluents.iter().filter(|fluent| !used.contains(&fluent.functor)) {
            self.work.narrow(fluent.number, Coverage::Unused);
        }
    }

    /// From now on, questions end in [`Stop::Limit`] once its terms and tables have grown by this much.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.work.most_bytes = self.terms().bytes().saturating_add(bytes);
    }

    /// From now on, questions end in [`Stop::Limit`] once `alarm` names one.
    pub fn stop_when(&mut self, alarm: Option<Box<dyn Fn() -> Option<Limit>>>) {
        self.work.alarm = alarm;
    }

    /// The functor that makes a situation of an action and the one before.
    pub fn successor(&self) -> Symbol {
        self.work.successor
    }

    pub fn terms(&self) -> &Terms {
        &self.theory.terms
    }

    /// The actions of a situation term, first to last, and the term that they start from.
    pub fn history(&self, situation: Term) -> (Vec<Term>, Term) {
        let (mut actions, start) = self.terms().unchain(self.successor(), situation);
        actions.reverse();
        (actions, start)
    }

    pub fn is_goal(&mut self, state: &State) -> Result<bool, Stop> {
        self.holds(Symbol::GOAL, &[state.situation], state)
    }

    pub fn holds(&mut self, name: Symbol, arguments: &[Term], state: &State) -> Result<bool, Stop> {
        let arguments: SmallVec<[Option<Term>; 4]> = arguments.iter().copied().map(Some).collect();
        Ok(self.call(name, &arguments, state, false, |_, _| Ok(Flow::Stop))?.0 == Flow::Stop)
    }

    /// All the arguments of each answer to a call, which has a fresh variable wherever it is given None.
    pub fn solutions(
        &mut self,
        name: Symbol,
        arguments: &[Option<Term>],
        state: &State,
    ) -> Result<Vec<Arguments>, Stop> {
        Ok(self.all_answers(name, arguments, state, false)?.0)
    }

    /// Answers that cover every ground instance of the call that holds, and whether they cover no other.
    pub fn listing(
        &mut self,
        name: Symbol,
        arguments: &[Option<Term>],
        state: &State,
    ) -> Result<(Vec<Arguments>, bool), Stop> {
        self.all_answers(name, arguments, state, true)
    }

    fn all_answers(
        &mut self,
        name: Symbol,
        arguments: &[Option<Term>],
        state: &State,
        is_listing: bool,
    ) -> Result<(Vec<Arguments>, bool), Stop> {
        let mut solutions = Vec::new();
        let (_, is_in_doubt) = self.call(name, arguments, state, is_listing, |prover, goal| {
            let wanted = Arguments::from_slice(prover.terms.arguments(goal.term));
            let values = wanted.iter().map(|&argument| prover.value(goal.with(argument)));
            solutions.push(values.collect::<Result<_, _>>()?);
            prover.work.bindings.effort += 64;
            prover.check_limits().map(|()| Flow::More)
        })?;
        Ok((solutions, !is_in_doubt))
    }

    /// The distinct instances of a question's head for which its body holds, in the order they are proved.
    /// `inputs` give some of its variables their values, and `known` are states that it may look in.
    pub fn answers(
        &mut self,
        question: &Clause,
        inputs: &[(usize, Term)],
        known: &[&State],
    ) -> Result<Vec<Term>, Stop> {
        let mut answers = Vec::new();
        self.each_answer(question, inputs, known, |answer, _| answers.push(answer))?;
        Ok(answers)
    }

    /// Gives each of [`Self::answers`] as soon as it is proved.
    pub fn each_answer(
        &mut self,
        question: &Clause,
        inputs: &[(usize, Term)],
        known: &[&State],
        mut each: impl FnMut(Term, &Terms),
    ) -> Result<(), Stop> {
        let mut seen = Set::default();
        let proof = self.prover(known).with_clause(question, inputs, |prover, scope| {
            let is_yes_or_no = prover.work.bindings.is_ground(prover.terms, scope.of(question.head))?;
            prover.prove_whole(question.conjuncts(), scope, question.ordered, &mut |prover| {
                let answer = prover.value(scope.of(question.head))?;
                watch::require_room_to_grow::<Term>(seen.len(), seen.capacity());
                if seen.insert(answer) {
                    each(answer, prover.terms);
                }
                Ok(if is_yes_or_no { Flow::Stop } else { Flow::More })
            })
        });
        proof.map(drop).map_err(|stop| self.complete(stop))
    }

    fn call(
        &mut self,
        name: Symbol,
        arguments: &[Option<Term>],
        state: &State,
        is_listing: bool,
        mut each: impl FnMut(&mut Prover, FramedTerm) -> Proof,
    ) -> Result<(Flow, bool), Stop> {
        let pattern = self.theory.terms.most_general(Functor(name, arguments.len()));
        let given = arguments.iter().enumerate().filter_map(|(number, value)| Some((number, (*value)?)));
        let inputs: SmallVec<[(usize, Term); 4]> = given.collect();
        let known = [state];
        let mut prover = self.prover(&known);
        let proof = prover.with_variables(arguments.len(), &inputs, |prover, scope| {
            let goal = scope.of(pattern);
            let mut prove = |prover: &mut Prover| prover.call_whole(goal, &mut |prover| each(prover, goal));
            if is_listing { prover.with_unknown(goal, &mut prove) } else { prove(prover) }
        });
        let is_in_doubt = prover.is_in_doubt;
        proof.map(|flow| (flow, is_in_doubt)).map_err(|stop| self.complete(stop))
    }

    /// Completes what came out of a proof: an error gets its file and line, and a missing view is stored from now on.
    fn complete(&mut self, mut stop: Stop) -> Stop {
        if let (Stop::Refined, Some((fluent, view))) = (&stop, self.work.missing_view.take()) {
            stop = self.work.storage[fluent].add(view).err().unwrap_or(stop);
        }
        stop.map_error(|error| self.theory.locate(error))
    }
}

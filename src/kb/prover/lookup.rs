//! Answers a call of a fluent from a state, wherever that gives just what regression through its axioms would.

use super::listing::Dependence;
use super::symbolic::{Mode, not_ground};
use super::{Flow, Invocation, Next, Proof, Prover};
use crate::kb::condition::Condition;
use crate::kb::state::Relation;
use crate::kb::storage::{Coverage, Detail, View};
use crate::logic::{Arguments, FramedTerm, Functor, Node, Slots, Term, with_stack};
use crate::stop::Stop;

/// What can answer a call.
enum Source {
    Atoms,
    View(View),
    Axioms,
    /// In a listing: the stored atoms may miss some instances of the call.
    Nothing,
}

/// A call with each ground part made a variable of its own.
struct Generalisation {
    /// The unknown variables that count as ground.
    asked: Slots,
    /// By number: the slot of a variable that the call leaves unbound, or None for an input.
    variables: Vec<Option<u32>>,
    inputs: Vec<Term>,
    has_only_objects: bool,
}

impl<'a> Prover<'a> {
    pub fn call_fluent(&mut self, call: Invocation<'a>, fluent: usize, next: Next<'_, 'a>) -> Proof {
        let Invocation { predicate, goal, .. } = call;
        let situation = self.value(goal.argument(predicate.functor.1 - 1, self.terms))?;
        let Some(state) = self.known.iter().find(|state| state.situation == situation) else {
            return self.call_clauses(call, next);
        };
        if matches!(self.mode, Mode::Unconditional) {
            return Err(not_ground());
        }
        let is_merged = self.terms.state_in(situation).is_some();
        let coverage = self.work.storage[fluent].coverage;
        if coverage != Coverage::EveryCall && self.is_constrained(goal)? {
            return match self.dependence_of(goal)? {
                _ if !is_merged => self.call_clauses(call, next),
                Dependence::None => {
                    Err(Stop::undetermined("the axioms of this fluent may notice the dif/2 before it"))
                }
                Dependence::Asked | Dependence::Loose => self.pass_over(goal, next),
            };
        }
        if let Some(relation) = &state.relations[fluent] {
            match self.source(call, coverage, relation)? {
                Source::Atoms => return self.look_up(relation, goal, next),
                Source::Nothing => return self.pass_over(goal, next),
                Source::View(view) => match relation.view(view) {
                    Some(answers) => {
                        let atom = self.without_situation(goal);
                        return self.try_each(answers, |prover, &it| prover.unify_with_fresh(atom, it, next));
                    }
                    None if is_merged => {
                        self.work.missing_view = Some((fluent, view));
                        return Err(Stop::Refined);
                    }
                    None => {}
                },
                Source::Axioms if is_merged && state.demanded.is_some() => {
                    self.work.narrow(fluent, Coverage::Nothing)
                }
                Source::Axioms => {}
            }
        }
        match &state.demanded {
            _ if !is_merged => self.call_clauses(call, next),
            Some(_) if self.dependence_of(goal)? != Dependence::None => self.pass_over(goal, next),
            Some(answers) => self.call_on_demand(call, answers, next),
            None => {
                let name = self.terms.show_functor(predicate.functor);
                Err(Stop::undetermined(format!("the axioms of {name} do not list its atoms")))
            }
        }
    }

    fn source(&mut self, call: Invocation, coverage: Coverage, atoms: &'a Relation) -> Result<Source, Stop> {
        match coverage {
            Coverage::EveryCall if self.atoms_suffice(call, atoms)? => Ok(Source::Atoms),
            // Prolog's answers to such a call are among those to the most general one, in the same order.
            Coverage::EveryCall => {
                let Functor(name, arity) = call.predicate.functor;
                let atom = self.terms.most_general(Functor(name, arity - 1));
                Ok(Source::View(View { atom, inputs: self.terms.list(&[]), detail: call.detail }))
            }
            Coverage::GroundCalls => self.source_for_kind_of_call(call, false),
            Coverage::GroundCallsOnObjects => self.source_for_kind_of_call(call, true),
            Coverage::Nothing | Coverage::Unused => Ok(Source::Axioms),
        }
    }

    /// Whether the atoms show all that the caller can observe. A single answer has no order, and no answer has no repeats.
    fn atoms_suffice(&mut self, call: Invocation, relation: &'a Relation) -> Result<bool, Stop> {
        let most = match call.detail {
            Detail::Set => return Ok(true),
            Detail::Order => 1,
            Detail::Repeats => 0,
        };
        let mut count = 0;
        self.each_match(relation, call.goal, &mut |_, _| {
            count += 1;
            Ok(if count > most { Flow::Stop } else { Flow::More })
        })?;
        Ok(count <= most)
    }

    fn source_for_kind_of_call(&mut self, call: Invocation, needs_objects: bool) -> Result<Source, Stop> {
        let Invocation { predicate, goal, detail } = call;
        let Functor(name, arity) = predicate.functor;
        let mut asked = Slots::new();
        match self.dependence_of(goal)? {
            Dependence::None => {}
            Dependence::Asked if !needs_objects => {
                self.is_in_doubt = true;
                asked = self.unknown_variables(Dependence::Asked)?;
            }
            Dependence::Asked | Dependence::Loose => return Ok(Source::Nothing),
        }
        let mut call =
            Generalisation { asked, variables: Vec::new(), inputs: Vec::new(), has_only_objects: true };
        let mut arguments = Arguments::from_slice(&self.terms.arguments(goal.term)[..arity - 1]);
        for argument in &mut arguments {
            *argument = self.generalise(goal.with(*argument), &mut call)?;
        }
        if needs_objects && !call.has_only_objects {
            return Ok(Source::Axioms);
        }
        if call.variables.iter().all(Option::is_none) && detail != Detail::Repeats {
            return Ok(Source::Atoms);
        }
        let atom = self.terms.compound(name, &arguments);
        Ok(Source::View(View { atom, inputs: self.terms.list(&call.inputs), detail }))
    }

    fn generalise(&mut self, part: FramedTerm, call: &mut Generalisation) -> Result<Term, Stop> {
        let part = self.work.bindings.follow(self.terms, part);
        let unbound = self.unbound_in(part)?;
        if unbound.iter().all(|slot| call.asked.contains(slot)) {
            let value = self.value(part)?;
            call.has_only_objects &= self.objects().contains(value);
            let input = self.terms.variable(call.variables.len());
            call.variables.push(None);
            call.inputs.push(input);
            return Ok(input);
        }
        if let Node::Compound(name, mut arguments) = self.terms.node(part.term).clone() {
            for argument in &mut arguments {
                *argument = with_stack(|| self.generalise(part.with(*argument), call))?;
            }
            return Ok(self.terms.compound(name, &arguments));
        }
        let slot = Some(unbound[0]);
        if !call.variables.contains(&slot) {
            call.variables.push(slot);
        }
        Ok(self.terms.variable(call.variables.iter().position(|&other| other == slot).unwrap_or_default()))
    }

    fn look_up(&mut self, relation: &'a Relation, goal: FramedTerm, next: Next<'_, 'a>) -> Proof {
        self.each_match(relation, goal, &mut |prover, atom| prover.assume(Condition::Is(atom, true), next))
    }

    fn each_match(
        &mut self,
        relation: &'a Relation,
        goal: FramedTerm,
        each: &mut dyn FnMut(&mut Self, Term) -> Proof,
    ) -> Proof {
        let arity = self.terms.arguments(goal.term).len() - 1;
        if arity > 1
            && self.work.fresh_constants.is_empty()
            && let Some(values) =
                (0..arity).map(|at| self.plain_argument(goal, at)).collect::<Option<Arguments>>()
            && let Some((name, _)) = self.terms.parts(goal.term)
        {
            let atom = self
                .terms
                .find(&Node::Compound(name, values))
                .filter(|&it| relation.contains(it, self.terms));
            return atom.map_or(Ok(Flow::More), |atom| each(self, atom));
        }
        let mut known = (0..arity).find_map(|at| Some((at, self.plain_argument(goal, at)?)));
        if !self.work.fresh_constants.is_empty() {
            // A fresh constant may stand for this value, unless that is an object.
            known = known.filter(|&(_, value)| self.objects().contains(value));
        }
        self.try_each(relation.matching(known), |prover, atom| {
            prover.with_variables(0, &[], |prover, _| {
                for position in 0..arity {
                    let value = FramedTerm::ground(atom).argument(position, prover.terms);
                    if !prover.unifies(value, goal.argument(position, prover.terms))? {
                        return Ok(Flow::More);
                    }
                }
                each(prover, atom)
            })
        })
    }

    pub fn without_situation(&mut self, goal: FramedTerm) -> FramedTerm {
        let Some((name, [objects @ .., _])) = self.terms.parts(goal.term) else { return goal };
        let objects = Arguments::from_slice(objects);
        goal.with(self.terms.compound(name, &objects))
    }
}

//! Lists the ground instances of a goal that hold when each is asked about by name.
//!
//! Asking the goal with variables is not the same: a cut may hide instances, and a test may see a variable where
//! it would have seen a value. So a listing keeps track of its *unknown* variables. Whatever depends on one of
//! them in such a way is passed over, which can only let more instances through, and puts the listing in doubt.
//! Each instance that is found in doubt is then asked about by name.

use super::symbolic::Mode;
use super::{Flow, Next, Proof, Prover, Scope};
use crate::hash::Set;
use crate::logic::{Formula, FramedTerm, Slots, Term};
use crate::stop::Stop;
use crate::theory::Predicate;
use crate::theory::builtins::Builtin;

/// A term that has variables during a listing, and would have values for them in a question about one instance.
#[derive(Clone, Copy)]
pub struct Unknown {
    term: FramedTerm,
    dependence: Dependence,
}

/// How a goal depends on the unknown variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    None,
    /// Only on those of the term that is being listed, which are ground in each instance.
    Asked,
    /// On one that may or may not be bound, because a goal that has it was passed over.
    Loose,
}

/// One way of proving the goal that is listed, which calls its second argument for each proof.
pub type ListedGoal<'g, 'a> = &'g dyn Fn(&mut Prover<'a>, Next<'_, 'a>) -> Proof;

/// Gives ground values to the variables that a proof has left in the listed term, in each way that is to be tried.
pub type Range<'r, 'a> = &'r mut dyn FnMut(&mut Prover<'a>, Next<'_, 'a>) -> Proof;

impl<'a> Prover<'a> {
    /// Calls `each` for the proofs of the goal in which `asked` is ground, with its value.
    /// Afterwards `is_in_doubt` tells whether the goal itself, asked with variables, may answer otherwise.
    pub fn list(
        &mut self,
        asked: FramedTerm,
        goal: ListedGoal<'_, 'a>,
        range: Range<'_, 'a>,
        each: &mut dyn FnMut(&mut Self, Term) -> Proof,
    ) -> Proof {
        let mut confirmed = Set::default();
        let mut take = |prover: &mut Self, instance: Term| {
            if !prover.is_in_doubt {
                each(prover, instance)
            } else if confirmed.insert(instance) {
                prover.confirm(goal, &mut |prover| each(prover, instance))
            } else {
                Ok(Flow::More)
            }
        };
        self.with_unknown(asked, &mut |prover| {
            goal(prover, &mut |prover| {
                let instance = prover.value(asked)?;
                if prover.terms.is_ground(instance) {
                    return take(prover, instance);
                }
                range(prover, &mut |prover| prover.value(asked).and_then(|instance| take(prover, instance)))
            })
        })
    }

    /// Runs `next` as a listing of the term. In Datalog, goals mean what they answer when asked with variables.
    pub fn with_unknown(&mut self, term: FramedTerm, next: Next<'_, 'a>) -> Proof {
        if self.rules.is_datalog() {
            return next(self);
        }
        self.unknown.push(Unknown { term, dependence: Dependence::Asked });
        let flow = next(self);
        self.unknown.pop();
        flow
    }

    pub fn with_loose(&mut self, terms: &[FramedTerm], next: Next<'_, 'a>) -> Proof {
        let before = self.unknown.len();
        self.unknown.extend(terms.iter().map(|&term| Unknown { term, dependence: Dependence::Loose }));
        let flow = next(self);
        self.unknown.truncate(before);
        flow
    }

    /// Proves the goal afresh, now that the listed term is ground. One proof is enough, unless it has a condition.
    fn confirm(&mut self, goal: ListedGoal<'_, 'a>, each: Next<'_, 'a>) -> Proof {
        let is_actual = matches!(self.mode, Mode::Actual);
        let unknown = std::mem::take(&mut self.unknown);
        let afresh = if is_actual { Mode::Actual } else { Mode::Symbolic(Vec::new()) };
        let mode = std::mem::replace(&mut self.mode, afresh);
        let mut wanted = Flow::More;
        let proof = goal(self, &mut |prover| {
            wanted = each(prover)?;
            Ok(if is_actual { Flow::Stop } else { wanted })
        });
        self.mode = mode;
        self.unknown = unknown;
        proof.map(|_| wanted)
    }

    /// How the goal that has these unbound variables depends on the unknown ones.
    pub fn dependence(&mut self, variables: &[u32]) -> Result<Dependence, Stop> {
        if self.unknown.is_empty() || variables.is_empty() {
            return Ok(Dependence::None);
        }
        let asked = self.unknown_variables(Dependence::Asked)?;
        let mut loose = self.unknown_variables(Dependence::Loose)?;
        self.add_constrained(&asked, &mut loose)?;
        let of_one = |slot: &u32| match slot {
            _ if asked.contains(slot) => Dependence::Asked,
            _ if loose.contains(slot) => Dependence::Loose,
            _ => Dependence::None,
        };
        Ok(variables.iter().map(of_one).max().unwrap_or(Dependence::None))
    }

    pub fn unknown_variables(&mut self, dependence: Dependence) -> Result<Slots, Stop> {
        let mut slots = Slots::new();
        for unknown in self.unknown.iter().filter(|unknown| unknown.dependence == dependence) {
            self.work.bindings.note_unbound(self.terms, unknown.term, &mut slots)?;
        }
        Ok(slots)
    }

    /// A variable that `dif/2` keeps apart from an unknown one has values ruled out that are not known.
    fn add_constrained(&mut self, asked: &Slots, loose: &mut Slots) -> Result<(), Stop> {
        let mut pending = self.disequalities.clone();
        let mut index = 0;
        while let Some(&[left, right]) = pending.get(index) {
            let mut variables = self.unbound_in(left)?;
            variables.extend(self.unbound_in(right)?);
            index += 1;
            if variables.iter().any(|slot| asked.contains(slot) || loose.contains(slot)) {
                loose.extend(variables);
                pending.swap_remove(index - 1);
                index = 0;
            }
        }
        Ok(())
    }

    pub fn dependence_of(&mut self, goal: FramedTerm) -> Result<Dependence, Stop> {
        if self.unknown.is_empty() {
            return Ok(Dependence::None);
        }
        let variables = self.unbound_in(goal)?;
        self.dependence(&variables)
    }

    pub fn value_if_unknown(&mut self, goal: FramedTerm) -> Result<Option<Term>, Stop> {
        if self.dependence_of(goal)? == Dependence::None { Ok(None) } else { self.value(goal).map(Some) }
    }

    pub fn formula_is_unknown(&mut self, goal: &Formula, scope: Scope) -> Result<bool, Stop> {
        if self.unknown.is_empty() {
            return Ok(false);
        }
        let variables = self.unbound_in_goals(std::slice::from_ref(goal), scope)?;
        Ok(self.dependence(&variables)? != Dependence::None)
    }

    /// Its result may be unknown, since that is only unified with what the template and the goal give.
    pub fn aggregate_is_unknown(&mut self, call: FramedTerm) -> Result<bool, Stop> {
        let [template, goal] = [0, 1].map(|position| call.argument(position, self.terms));
        Ok(self.dependence_of(template)?.max(self.dependence_of(goal)?) != Dependence::None)
    }

    /// Goes on as if the goal held. It might have bound any of its variables.
    pub fn pass_over(&mut self, goal: FramedTerm, next: Next<'_, 'a>) -> Proof {
        self.is_in_doubt = true;
        self.with_loose(&[goal], next)
    }

    /// Goes on as if a goal that binds nothing held.
    pub fn pass_over_test(&mut self, next: Next<'_, 'a>) -> Proof {
        self.is_in_doubt = true;
        next(self)
    }

    /// Runs a built-in only where its answer holds for all that its unknown variables and opaque constants stand for.
    pub fn call_builtin_safely(
        &mut self,
        builtin: Builtin,
        goal: FramedTerm,
        scope: Scope,
        next: Next<'_, 'a>,
    ) -> Proof {
        if self.dependence_of(goal)? != Dependence::None && !self.is_in_a_mode(builtin, goal)? {
            return self.pass_over(goal, next);
        }
        if !builtin.takes_opaque() {
            self.require_transparent(goal)?;
        }
        if !self.may_be_unreachable() || builtin.takes_opaque() {
            return self.call_builtin(builtin, goal, scope, next);
        }
        let mut has_answered = false;
        let proof = self.call_builtin(builtin, goal, scope, &mut |prover| {
            has_answered = true;
            next(prover)
        });
        match proof {
            Err(Stop::Input(_)) if !has_answered => self.pass_over(goal, next),
            proof => proof,
        }
    }

    /// What a listing has passed over may have been there to keep the present goal from going wrong.
    pub fn may_be_unreachable(&self) -> bool {
        self.is_in_doubt && !self.unknown.is_empty()
    }

    /// Whether the call would walk down a term that a goal which was passed over should have given it.
    /// It would then try every term there is.
    pub fn would_guess_a_list(&mut self, predicate: &Predicate, goal: FramedTerm) -> Result<bool, Stop> {
        if !self.may_be_unreachable() {
            return Ok(false);
        }
        let mut is_loose = false;
        for &position in &predicate.descents {
            let argument = goal.argument(position, self.terms);
            if !self.terms.is_variable(self.work.bindings.follow(self.terms, argument).term) {
                return Ok(false);
            }
            is_loose |= self.dependence_of(argument)? == Dependence::Loose;
        }
        Ok(is_loose)
    }

    fn is_in_a_mode(&mut self, builtin: Builtin, goal: FramedTerm) -> Result<bool, Stop> {
        'modes: for positions in builtin.modes() {
            for &position in *positions {
                let argument = goal.argument(position, self.terms);
                if !self.work.bindings.is_ground(self.terms, argument)? {
                    continue 'modes;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}

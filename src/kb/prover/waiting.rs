//! Tests that are reached before their variables are bound.
//!
//! A negation, an inequality or arithmetic waits until later goals have bound its variables. If none does,
//! the variables of a negation or an inequality range over the objects. It does not wait for a variable that
//! a clause has left open, as `target(_, c)` does: there it asks, as Prolog does, whether there is no value at all.

use super::listing::Dependence;
use super::{Next, Proof, Prover, Scope};
use crate::logic::{Formula, Slots, Terms, with_stack};
use crate::stop::Stop;
use crate::theory::builtins::Builtin;
use crate::theory::{Meaning, Rules};

/// What a goal needs bound before it can run.
enum Needs {
    Nothing,
    /// The variables of a negation or an inequality.
    Objects(Slots),
    Numbers,
}

impl Rules {
    /// Whether the goal asks what a term is like so far, as `var/1` does. Its negation has no logical reading.
    pub fn is_type_test(&self, goal: &Formula, terms: &Terms) -> bool {
        let Formula::Atom(atom, _) = goal else { return false };
        let meaning = terms.functor(*atom).and_then(|functor| self.meaning(functor));
        matches!(meaning, Some(Meaning::Builtin(Builtin::IsBound(_) | Builtin::Kind(_))))
    }
}

impl<'a> Prover<'a> {
    pub fn must_wait(&mut self, goal: &Formula, scope: Scope) -> Result<bool, Stop> {
        Ok(!self.rules.is_datalog() && !matches!(self.needs(goal, scope)?, Needs::Nothing))
    }

    fn needs(&mut self, goal: &Formula, scope: Scope) -> Result<Needs, Stop> {
        let mut unbound = Slots::new();
        let mut is_arithmetic = false;
        match goal {
            Formula::Not(inner, _) if self.rules.is_type_test(inner, self.terms) => {}
            Formula::Not(_, shared) => {
                for number in shared {
                    self.work.bindings.note_unbound_in(self.terms, scope.frame + number, &mut unbound)?;
                }
            }
            Formula::Atom(term, _) => {
                let meaning = self.terms.functor(*term).and_then(|functor| self.rules.meaning(functor));
                let Some(Meaning::Builtin(builtin)) = meaning else { return Ok(Needs::Nothing) };
                for &input in builtin.inputs(self.terms.arguments(*term)) {
                    self.work.bindings.note_unbound(self.terms, scope.of(input), &mut unbound)?;
                }
                is_arithmetic = !matches!(builtin, Builtin::Identical(_));
            }
            _ => {}
        }
        if unbound.is_empty() {
            return Ok(Needs::Nothing);
        }
        if is_arithmetic {
            return Ok(Needs::Numbers);
        }
        let open = self.open_variables()?;
        let is_open = |slot: &u32| open.binary_search(slot).is_ok();
        match self.dependence(&unbound)? {
            Dependence::None => unbound.retain(|slot| !is_open(slot)),
            // Whether the test waits may depend on what the unknown variables are, so it is passed over.
            Dependence::Loose if self.is_in_doubt => unbound.clear(),
            _ if unbound.iter().any(is_open) => unbound.clear(),
            Dependence::Asked | Dependence::Loose => {}
        }
        Ok(if unbound.is_empty() { Needs::Nothing } else { Needs::Objects(unbound) })
    }

    /// The variables that clauses have left open and that are still unbound, in sorted order.
    fn open_variables(&mut self) -> Result<Slots, Stop> {
        let mut open = Slots::new();
        for &slot in &self.left_open[self.open_outside..] {
            self.work.bindings.note_unbound_in(self.terms, slot, &mut open)?;
        }
        self.work.bindings.effort += (self.left_open.len() - self.open_outside) as u64;
        open.sort_unstable();
        Ok(open)
    }

    pub fn postpone(&mut self, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        self.waiting.push((goal, scope));
        let flow = match goal {
            // For a ground instance it would have run, and bound its result.
            Formula::Atom(term, _) if self.formula_is_unknown(goal, scope)? => {
                self.with_loose(&[scope.of(*term)], next)
            }
            _ => next(self),
        };
        self.waiting.pop();
        flow
    }

    /// Runs the goals that have waited since the list was `from` long, the ready ones first.
    pub fn settle(&mut self, from: usize, next: Next<'_, 'a>) -> Proof {
        self.settle_as(from, false, next)
    }

    /// As [`Self::settle`]. With `as_prolog`, a test whose variables are still unbound runs with them unbound.
    pub fn settle_as(&mut self, from: usize, as_prolog: bool, next: Next<'_, 'a>) -> Proof {
        if self.waiting.len() == from {
            // A deep proof ends in as many of these in a row as it has goals.
            return with_stack(|| next(self));
        }
        let mut ready = None;
        let mut unknown = None;
        let mut stuck = None;
        for index in from..self.waiting.len() {
            let (goal, scope) = self.waiting[index];
            match self.needs(goal, scope)? {
                Needs::Nothing => {
                    ready = Some(index);
                    break;
                }
                _ if self.formula_is_unknown(goal, scope)? => unknown = unknown.or(Some(index)),
                Needs::Objects(slots) if !as_prolog => stuck = stuck.or(Some((slots[0], goal.span()))),
                Needs::Objects(_) | Needs::Numbers => {}
            }
        }
        let index = match (ready.or(unknown), stuck) {
            (None, Some((slot, span))) => {
                let flow =
                    self.nested(|prover| prover.each_object(slot, &mut |prover| prover.settle(from, next)));
                return flow.map_err(|stop| stop.at(span));
            }
            (chosen, _) => chosen.unwrap_or(from),
        };
        let (goal, scope) = self.waiting.remove(index);
        let flow = self.nested(|prover| {
            prover.prove_now(goal, scope, &mut |prover| prover.settle_as(from, as_prolog, next))
        });
        self.waiting.insert(index, (goal, scope));
        flow
    }
}

//! Actions that Poss allows with a variable in them, as `poss(put(_), _)` does.

use std::rc::Rc;

use super::effects::Fluent;
use super::objects::Objects;
use super::prover::{Flow, Next, Proof, Prover, Scope};
use super::reasoner::Reasoner;
use super::storage::Coverage;
use super::symbolic::Mode;
use super::theory::Theory;
use crate::diagnostic::Error;
use crate::hash::Set;
use crate::logic::{Bound, Functor, Node, Term, Writer};
use crate::stop::Stop;

/// An action that Poss allows with variables in it. It has endless instances, so only some are ever listed.
#[derive(Clone, Copy)]
pub(super) struct OpenAction {
    pattern: Term,
    /// The most variables that any has had. None if fresh constants cannot stand for its other instances.
    variables: Option<usize>,
}

impl Reasoner {
    /// Says so if Poss has allowed an action with a variable in it, so that no list of actions was complete.
    pub fn open_action(&self) -> Option<Error> {
        let (pattern, terms) = (self.work.open_action?.pattern, self.terms());
        let is_about_it = |head: Term| terms.may_unify(terms.arguments(head)[0], pattern);
        let clause = self.theory.rules.clauses(Functor::POSS).iter().find(|clause| is_about_it(clause.head));
        let shown = Writer::spaced(terms, &|term| terms.is_variable(term).then(|| "_".into())).term(pattern);
        let message = match terms.is_variable(pattern) {
            true => "Poss does not say which action this is, so the actions cannot all be listed".to_owned(),
            false => {
                format!("{shown} may be possible with any term for _, so the actions cannot all be listed")
            }
        };
        Some(self.theory.error(clause.and_then(|clause| clause.span), message))
    }

    /// The most variables that Poss has left in one action. None if no number of fresh constants would cover them.
    pub fn open_arguments(&self) -> Option<usize> {
        self.work.open_action.map_or(Some(0), |open| open.variables)
    }

    /// From now on, an open argument of an action also ranges over this many fresh constants.
    pub fn use_fresh_constants(&mut self, count: usize) -> Vec<Term> {
        let names = self.new_names(count);
        self.work.fresh_constants =
            names.into_iter().map(|name| self.theory.terms.intern(Node::Opaque(name))).collect();
        self.work.fresh_constants.clone()
    }

    /// From now on, it also ranges over this many new names, and over the integers next to the theory's own.
    /// They stand only for themselves, so they can show that there is a plan, and never that there is none.
    pub fn use_sample_values(&mut self, names: usize) {
        let mut values = self.new_names(names);
        let objects = self.objects();
        for &object in &objects.in_order {
            if let Node::Integer(number) = *self.terms().node(object) {
                let neighbours = [number.saturating_add(1), number.saturating_sub(1)];
                values.extend(neighbours.map(|neighbour| self.theory.terms.integer(neighbour)));
            }
        }
        let mut seen = Set::default();
        values.retain(|&value| !objects.contains(value) && seen.insert(value));
        self.work.fresh_constants = values;
    }

    fn new_names(&mut self, count: usize) -> Vec<Term> {
        let objects = self.objects();
        let names = (1..).map(|number| self.theory.terms.named(&format!("other{number}"), &[]));
        names.filter(|&name| !objects.contains(name)).take(count).collect()
    }

    fn objects(&mut self) -> Rc<Objects> {
        let Theory { terms, rules, .. } = &mut self.theory;
        Prover::new(rules, terms, &mut self.work, &[]).objects()
    }

    /// The action with a plain name for each fresh constant.
    pub fn without_fresh_constants(&mut self, action: Term) -> Term {
        match self.terms().node(action).clone() {
            Node::Opaque(name) => name,
            Node::Compound(name, arguments) if self.terms().has_opaque(action) => {
                let arguments = arguments.into_iter().map(|it| self.without_fresh_constants(it)).collect();
                self.theory.terms.intern(Node::Compound(name, arguments))
            }
            _ => action,
        }
    }
}

impl<'a> Prover<'a> {
    /// Tries an open action with the objects and the fresh constants, and with the values that its effects compute.
    pub(super) fn each_instance_of_action(
        &mut self,
        scope: Scope,
        fluents: &[Fluent],
        next: Next<'_, 'a>,
    ) -> Proof {
        let action = scope.of(self.terms.variable(0));
        let pattern = self.value(action)?;
        if self.rules.is_eager {
            return Err(Stop::input(format!("nothing binds the variable in {}", self.terms.show(pattern))));
        }
        self.note_open_action(pattern);
        // An action on which Poss stops with an error is left out, and then nothing can be claimed.
        // A symbolic proof also stops where it
        // cannot be put as a condition, which says nothing about the action.
        let mut attempt =
            |prover: &mut Self| match prover.try_effects(scope, fluents).and_then(|_| next(prover)) {
                Err(Stop::Input(_)) if matches!(prover.mode, Mode::Actual) => {
                    prover.work.tables.recover();
                    prover.work.open_action = Some(OpenAction { pattern, variables: None });
                    Ok(Flow::More)
                }
                proof => proof,
            };
        let flow = if self.terms.is_variable(pattern) {
            let objects = self.objects();
            self.try_each(&objects.actions, |prover, &named| {
                let variables = prover.terms.variable_count(named);
                prover.unify_with(action, named, variables, &mut |prover| {
                    prover.each_argument(action, &mut attempt)
                })
            })?
        } else {
            self.each_argument(action, &mut attempt)?
        };
        if flow != Flow::More {
            return Ok(flow);
        }
        self.try_each(fluents, |prover, fluent| {
            if prover.work.storage[fluent.number].coverage == Coverage::Unused {
                return Ok(Flow::More);
            }
            prover.each_instance_with_effect(scope, fluent, &mut attempt)
        })
    }

    /// In a theory without Poss the conditions are in the axioms, so those must be able to run on the action.
    fn try_effects(&mut self, scope: Scope, fluents: &[Fluent]) -> Proof {
        let has_own_poss = self.rules.predicate(Functor::POSS).is_none_or(|poss| !poss.is_supplied());
        if has_own_poss || !matches!(self.mode, Mode::Actual) {
            return Ok(Flow::More);
        }
        self.apart(|prover| {
            prover.try_each(fluents, |prover, fluent| {
                if prover.work.storage[fluent.number].coverage != Coverage::EveryCall {
                    return Ok(Flow::More);
                }
                prover
                    .with_call_after_action(scope, fluent, |prover, goal| {
                        prover.with_unknown(goal, &mut |prover| {
                            prover.call_whole(goal, &mut |prover| {
                                Ok(if prover.is_in_doubt { Flow::Stop } else { Flow::More })
                            })
                        })
                    })
                    .map(|_| Flow::More)
            })
        })
    }

    /// Runs `body` on the most general call of a fluent in the situation that follows the scope's action.
    fn with_call_after_action(
        &mut self,
        scope: Scope,
        fluent: &Fluent,
        body: impl FnOnce(&mut Self, Bound) -> Proof,
    ) -> Proof {
        let after = scope.of(self.terms.most_general(Functor(self.work.successor, 2)));
        let arity = fluent.functor.1;
        self.with_variables(arity, &[], |prover, inner| {
            prover.work.bindings.bind(inner.frame + arity as u32 - 1, after);
            body(prover, inner.of(fluent.pattern))
        })
    }

    fn note_open_action(&mut self, pattern: Term) {
        let variables = (!self.terms.is_variable(pattern)).then(|| self.terms.variable_count(pattern));
        let open = self.work.open_action.get_or_insert(OpenAction { pattern, variables });
        open.variables = open.variables.zip(variables).map(|(one, other)| one.max(other));
    }

    fn each_argument(&mut self, action: Bound, next: Next<'_, 'a>) -> Proof {
        let mut slots = self.unbound_in(action)?;
        slots.sort_unstable();
        slots.dedup();
        let variables: Vec<Bound> = self.variables_in(&slots);
        let values = [&self.objects().in_order[..], &self.work.fresh_constants].concat();
        self.each_value(&variables, &values, next)
    }

    /// Runs a fluent's axioms on the open action, and takes the ground instances that they make of it.
    fn each_instance_with_effect(&mut self, scope: Scope, fluent: &Fluent, next: Next<'_, 'a>) -> Proof {
        let action = scope.of(self.terms.variable(0));
        let proof = self.with_call_after_action(scope, fluent, |prover, goal| {
            prover.pass_over(goal, &mut |prover| {
                prover.call_whole(goal, &mut |prover| {
                    if prover.work.bindings.is_ground(prover.terms, action)? {
                        next(prover)
                    } else {
                        Ok(Flow::More)
                    }
                })
            })
        });
        match proof {
            Err(Stop::Input(_)) if matches!(self.mode, Mode::Actual) => {
                self.work.tables.recover();
                Ok(Flow::More)
            }
            proof => proof,
        }
    }
}

//! Reads the effects of actions out of successor-state axioms, so that a step costs only what it changes.
//!
//! An axiom in Reiter's form says `f(X, do(A, S)) :- Made ; f(X, S), \+ Unmade`. Then the answers to `Made`
//! are added to the state and those to `Unmade, f(X, S)` are deleted.

use std::sync::Arc;

use super::action_theory::{ActionTheory, Role};
use super::axiom::Axiom;
use super::situation::step_of;
use crate::hash::Map;
use crate::logic::{Clause, Formula, Functor, Symbol, Term, Terms};

/// The positive and negative effect axioms of one fluent, as clauses with the head of its successor-state axiom.
#[derive(Default)]
pub struct Effects {
    pub additions: Vec<Clause>,
    pub deletions: Vec<Clause>,
}

/// The effect axioms of one fluent. Where each begins by naming its action, an action need try only its own.
pub enum FluentEffects {
    Mixed(Effects),
    ByAction(Map<Functor, Effects>),
}

impl FluentEffects {
    pub fn of(&self, action: Term, terms: &Terms) -> &Effects {
        static NONE: Effects = Effects { additions: Vec::new(), deletions: Vec::new() };
        match self {
            Self::Mixed(effects) => effects,
            Self::ByAction(effects) => terms.functor(action).and_then(|it| effects.get(&it)).unwrap_or(&NONE),
        }
    }
}

impl Effects {
    pub fn is_empty(&self) -> bool {
        self.additions.is_empty() && self.deletions.is_empty()
    }
}

impl ActionTheory<'_> {
    /// None unless the fluent's axioms have Reiter's form.
    pub fn effects(&self, fluent: Functor) -> Option<FluentEffects> {
        let effects = self.mixed_effects(fluent)?;
        if effects
            .additions
            .iter()
            .chain(&effects.deletions)
            .any(|clause| self.named_action(clause).is_none())
        {
            return Some(FluentEffects::Mixed(effects));
        }
        let mut by_action = Map::<Functor, Effects>::default();
        for clause in effects.additions {
            by_action.entry(self.named_action(&clause)?).or_default().additions.push(clause);
        }
        for clause in effects.deletions {
            by_action.entry(self.named_action(&clause)?).or_default().deletions.push(clause);
        }
        Some(FluentEffects::ByAction(by_action))
    }

    /// The action that an effect axiom has in its head, or in an equation that is its first goal.
    fn named_action(&self, clause: &Clause) -> Option<Functor> {
        let [action, _] = step_of(clause, self.successor, self.terms)?;
        let mut first = clause.body_or_true();
        while let Formula::And(parts) = first
            && let Some(part) = parts.first()
        {
            first = part;
        }
        let named = match first {
            Formula::Atom(goal, _) if self.terms.is_variable(action) => match self.terms.parts(*goal)? {
                (Symbol::EQUALS, &[left, right]) if left == action => right,
                _ => return None,
            },
            _ => action,
        };
        self.terms.functor(named)
    }

    fn mixed_effects(&self, fluent: Functor) -> Option<Effects> {
        let mut effects = Effects::default();
        let mut has_frame = false;
        for clause in self.clauses(fluent).iter().filter(|clause| self.role(clause) != Role::Start) {
            if clause.ordered {
                return None;
            }
            let Some(body) = &clause.body else {
                effects.additions.push(clause.clone());
                continue;
            };
            let axiom = self.axiom(clause);
            let with_body = |body: Formula| Clause { body: Some(Arc::new(body)), ..clause.clone() };
            for branch in body.disjuncts() {
                match frame_of(&axiom, branch, self.terms) {
                    Some((held, exceptions)) if !has_frame => {
                        has_frame = true;
                        let deletion =
                            |unmade: &Formula| with_body(Formula::And(vec![unmade.clone(), held.clone()]));
                        effects.deletions.extend(exceptions.into_iter().map(deletion));
                    }
                    _ => effects.additions.push(with_body(branch.clone())),
                }
            }
        }
        has_frame.then_some(effects)
    }
}

/// Splits `f(X, S), \+ Unmade, …` into `f(X, S)` and each `Unmade`, if the head covers every atom and action.
fn frame_of<'a>(
    axiom: &Axiom,
    branch: &'a Formula,
    terms: &Terms,
) -> Option<(&'a Formula, Vec<&'a Formula>)> {
    let step = terms.arguments(*terms.arguments(axiom.clause.head).last()?);
    if !axiom.is_successor_axiom() || !terms.are_distinct_variables(&[axiom.objects(), step].concat()) {
        return None;
    }
    let mut held = None;
    let mut exceptions = Vec::new();
    for conjunct in branch.conjuncts() {
        match conjunct {
            Formula::Atom(goal, _) if axiom.is_earlier_value(*goal) => held = Some(conjunct),
            Formula::Not(unmade, _) => exceptions.push(&**unmade),
            _ => return None,
        }
    }
    Some((held?, exceptions))
}

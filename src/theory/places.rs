//! Where the parts of an action theory are written, and what their author calls them.

use super::action_theory::ActionTheory;
use super::axiom::Axiom;
use crate::diagnostic::Span;
use crate::logic::{Dialect, Functor, Term};

impl ActionTheory<'_> {
    /// The one of two texts that is in the author's notation.
    pub fn in_dialect<T>(&self, prolog: T, logic: T) -> T {
        if self.terms.dialect == Dialect::Logic { logic } else { prolog }
    }

    pub fn name(&self, functor: Functor) -> String {
        self.terms.show_functor(functor)
    }

    /// Which argument this is where the author writes it, counted from 1.
    pub fn argument_number(&self, functor: Functor, index: usize) -> usize {
        match self.terms.written_position(functor) {
            Some(situation) if index + 1 == functor.1 => situation + 1,
            Some(situation) if index >= situation => index + 2,
            _ => index + 1,
        }
    }

    /// Where the author writes a predicate's situation, in words.
    pub fn situation_place(&self, functor: Functor) -> String {
        match self.terms.written_position(functor) {
            Some(index) if index + 1 < functor.1 => format!("argument {}", index + 1),
            _ => "the last argument".into(),
        }
    }

    /// The action that a Poss axiom is about, or any other rule's own predicate.
    pub fn subject_of(&self, axiom: &Axiom) -> Option<Functor> {
        match axiom.functor {
            Functor::POSS => self.terms.functor(axiom.action?),
            functor => Some(functor),
        }
    }

    /// Where a fluent's axiom carries it over, or else starts.
    pub fn frame_span(&self, fluent: Functor) -> Option<Span> {
        let frame = self.frame_branches(fluent).next();
        frame.and_then(|(axiom, branch)| axiom.span_of(branch)).or(self.axiom_span(fluent))
    }

    /// The branch by which an action makes a fluent true.
    pub fn effect_span(&self, fluent: Functor, action: Term) -> Option<Span> {
        let effect = self.effect_branches(fluent).find(|(axiom, branch)| {
            axiom.action_of(branch).is_some_and(|it| self.terms.may_unify(it, action))
        });
        effect.and_then(|(axiom, branch)| axiom.span_of(branch)).or(self.axiom_span(fluent))
    }

    pub fn axiom_span(&self, fluent: Functor) -> Option<Span> {
        let axiom = self.successor_branches(fluent).next().map(|(axiom, _)| axiom.clause);
        axiom.or(self.clauses(fluent).first())?.span
    }

    /// Where a predicate's first clause is written.
    /// For the span of a goal, that of its clause. Any other stays as it is.
    pub fn clause_around(&self, span: Option<Span>) -> Option<Span> {
        let has_it = |axiom: &&Axiom| {
            let mut has_it = false;
            axiom.clause.each_goal(|_, goal| has_it |= Some(goal) == span);
            has_it
        };
        self.axioms.iter().find(has_it).map_or(span, |axiom| axiom.clause.span)
    }

    pub fn first_span(&self, functor: Functor) -> Option<Span> {
        self.clauses(functor).first()?.span
    }

    pub fn precondition_span(&self, action: Term) -> Option<Span> {
        let mut preconditions = self.preconditions();
        let (axiom, branch, _) = preconditions.find(|found| self.terms.may_unify(found.2, action))?;
        axiom.span_of(branch)
    }
}

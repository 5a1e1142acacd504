//! Finds the clause behind a difference.
//!
//! The reference serves as an oracle: while some call that a wrong answer rests on is itself answered otherwise
//! there, the search goes on from that call.

use super::TheoryPair;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::kb::State;
use crate::logic::{Clause, Functor, Symbol, Term, Terms, Writer};
use crate::stop::Stop;

const MOST_CALLS: usize = 500;
const MOST_DESCENTS: usize = 50;

/// Where a difference shows.
pub struct Divergence {
    /// The situation in which they differ, in our terms.
    pub situation: Term,
    /// In each theory, the state that questions may look in: for a fluent, the one before.
    pub ours: State,
    pub theirs: State,
    /// Our situations and theirs.
    situations: Vec<(Term, Term)>,
}

/// A goal that the reference answers otherwise.
#[derive(Clone, Copy)]
pub struct DisputedGoal {
    pub goal: Term,
    /// Whether it holds in our theory.
    pub holds: bool,
}

impl Divergence {
    pub fn after(pair: &mut TheoryPair, actions: &[Term], is_about_a_fluent: bool) -> Result<Self, Stop> {
        let mut ours = pair.ours.start.clone();
        let mut theirs = pair.theirs.start.clone();
        let mut situations = vec![(ours.situation(), theirs.situation())];
        for (index, &action) in actions.iter().enumerate() {
            let theirs_too = pair.export(action, Map::default());
            let our_situation = pair.ours.reasoner.situation_after(action, &ours);
            situations.push((our_situation, pair.theirs.reasoner.situation_after(theirs_too, &theirs)));
            if !is_about_a_fluent || index + 1 < actions.len() {
                pair.ours.reasoner.progress(&mut ours, action)?;
                pair.theirs.reasoner.progress(&mut theirs, theirs_too)?;
            }
        }
        let situation = situations[actions.len()].0;
        Ok(Self { situation, ours, theirs, situations })
    }
}

impl TheoryPair<'_> {
    /// The innermost goal that the two answer differently, among those that the first rests on.
    pub(super) fn descend(&mut self, divergence: &Divergence, first: DisputedGoal) -> DisputedGoal {
        let mut claim = self.undeclared(divergence, first).unwrap_or(first);
        let mut seen = Set::from_iter([first.goal]);
        for _ in 0..MOST_DESCENTS {
            let Some(inner) = self.disputed_call(divergence, claim, &mut seen) else { break };
            claim = inner;
        }
        claim
    }

    /// Where Poss itself agrees, the action's declaration is what differs.
    fn undeclared(&mut self, divergence: &Divergence, claim: DisputedGoal) -> Option<DisputedGoal> {
        let (Symbol::POSS, &[action, _]) = self.ours.reasoner.terms().parts(claim.goal)? else { return None };
        let goal = self.ours.reasoner.theory.terms.compound(Symbol::PRIMITIVE_ACTION, &[action]);
        let is_declared = self.our_instances(divergence, goal).map(|instances| !instances.is_empty());
        let agrees = self.disagreement(divergence, claim.goal).is_none()
            && !self.theory.clauses(Functor::DECLARATION).is_empty();
        (agrees && is_declared == Some(claim.holds)).then_some(DisputedGoal { goal, ..claim })
    }

    fn disputed_call(
        &mut self,
        divergence: &Divergence,
        claim: DisputedGoal,
        seen: &mut Set<Term>,
    ) -> Option<DisputedGoal> {
        let is_own = !self.novel(self.ours.reasoner.terms().functor(claim.goal)?).is_empty();
        let calls = self.ours.reasoner.calls(claim.goal, &[&divergence.ours]);
        calls.into_iter().take(MOST_CALLS).find_map(|call| {
            let functor =
                self.ours.reasoner.terms().functor(call).filter(|it| !self.homonyms.contains(it))?;
            let terms = self.ours.reasoner.terms();
            // Without its situation, a fluent has endless answers.
            if self.theory.is_fluent(functor)
                && terms.arguments(call).last().is_some_and(|&it| terms.is_variable(it))
            {
                return None;
            }
            let inner = self.disagreement(divergence, call).filter(|inner| !seen.contains(&inner.goal))?;
            // Facts that the reference has too may be read another way by rules of our own.
            let may_be_at_fault = !is_own || !self.novel(functor).is_empty();
            (may_be_at_fault && seen.insert(inner.goal)).then_some(inner)
        })
    }

    /// An instance of the call that holds in only one of the two, if both define it.
    fn disagreement(&mut self, divergence: &Divergence, call: Term) -> Option<DisputedGoal> {
        let ours = self.our_instances(divergence, call)?;
        let theirs = self.their_instances(divergence, call)?;
        let shared = &Set::from_iter(&ours) & &Set::from_iter(&theirs);
        let claims = ours.iter().map(|goal| (goal, true)).chain(theirs.iter().map(|goal| (goal, false)));
        for (&goal, holds) in claims.filter(|claim| !shared.contains(claim.0)).take(MOST_CALLS) {
            let other = if holds {
                self.their_instances(divergence, goal)
            } else {
                self.our_instances(divergence, goal)
            };
            if other.is_some_and(|instances| !instances.contains(&goal)) {
                return Some(DisputedGoal { goal, holds });
            }
        }
        None
    }

    pub(super) fn our_instances(&mut self, divergence: &Divergence, goal: Term) -> Option<Vec<Term>> {
        self.ours.reasoner.instances(goal, &[&divergence.ours]).ok()
    }

    fn their_instances(&mut self, divergence: &Divergence, goal: Term) -> Option<Vec<Term>> {
        let goal = self.exported(divergence, goal);
        let (ours, theirs) = (&mut self.ours.reasoner, &mut self.theirs.reasoner);
        theirs.theory.rules.clauses(theirs.terms().functor(goal)?).first()?;
        let mut known = divergence.situations.iter().map(|&(ours, theirs)| (theirs, ours)).collect();
        let instances = theirs.instances(goal, &[&divergence.theirs]).ok()?;
        let imported = |instance| ours.theory.terms.import(theirs.terms(), instance, &mut known);
        Some(instances.into_iter().map(imported).collect())
    }

    pub(super) fn exported(&mut self, divergence: &Divergence, term: Term) -> Term {
        self.export(term, divergence.situations.iter().copied().collect())
    }

    /// Where a predicate's clauses that the reference lacks start.
    pub(super) fn novel(&mut self, functor: Functor) -> Set<Option<Span>> {
        let text = |clause: &Clause, terms: &Terms| {
            let body = clause.body.as_deref().map(|body| Writer::spaced(terms, &|_| None).formula(body));
            (terms.show(clause.head), body)
        };
        let theirs = &mut self.theirs.reasoner.theory;
        let same = Functor(theirs.terms.symbol(self.ours.reasoner.terms().name(functor.0)), functor.1);
        let mut known = Map::<_, usize>::default();
        let their_texts: Vec<_> =
            theirs.rules.clauses(same).iter().map(|clause| text(clause, &theirs.terms)).collect();
        their_texts.iter().for_each(|text| *known.entry(text).or_default() += 1);
        // Of two equal clauses, the one in the reference's own place is the original.
        let our_texts = self.theory.clauses(functor).iter().map(|it| (text(it, self.theory.terms), it.span));
        let mut ours: Vec<_> = our_texts.enumerate().collect();
        ours.sort_by_key(|(index, (text, _))| their_texts.get(*index) != Some(text));
        let mut is_known =
            |text: &_| known.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        ours.iter().filter(|(_, (text, _))| !is_known(text)).map(|(_, (_, span))| *span).collect()
    }

    pub(super) fn spell(&self, divergence: &Divergence, goal: Term) -> String {
        let is_long = |term: Term| term == divergence.ours.situation() && divergence.situations.len() > 1;
        Writer::spaced(self.ours.reasoner.terms(), &|term| is_long(term).then(|| "S".into())).term(goal)
    }
}

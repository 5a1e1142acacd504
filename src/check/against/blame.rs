//! Finds the clause behind a difference.
//!
//! The reference serves as an oracle: while some call that a wrong answer rests on is itself answered otherwise
//! there, the search goes on from that call.

use super::Pair;
use super::verdict::Verdict;
use crate::diagnostic::Span;
use crate::hash::{Map, Set};
use crate::kb::State;
use crate::logic::{Clause, Functor, Symbol, Term, Terms, Writer};
use crate::stop::Stop;

const MOST_CALLS: usize = 500;
const MOST_DESCENTS: usize = 50;

/// Where a difference shows.
pub struct Scene {
    /// In our terms.
    pub situation: Term,
    /// In each theory, the state that questions may look in: for a fluent, the one before.
    pub ours: State,
    pub theirs: State,
    /// Our situations and theirs.
    situations: Vec<(Term, Term)>,
}

/// A goal that the reference answers otherwise.
#[derive(Clone, Copy)]
pub struct Claim {
    pub goal: Term,
    /// In our theory.
    pub holds: bool,
}

impl Scene {
    pub fn after(pair: &mut Pair, actions: &[Term], is_about_a_fluent: bool) -> Result<Self, Stop> {
        let (mut ours, mut theirs) = (pair.ours.start.clone(), pair.theirs.start.clone());
        let mut situations = vec![(ours.situation(), theirs.situation())];
        for (index, &action) in actions.iter().enumerate() {
            let theirs_too = pair.theirs.reasoner.theory.terms.import(
                pair.ours.reasoner.terms(),
                action,
                &mut Map::default(),
            );
            situations.push((
                pair.ours.reasoner.situation_after(action, &ours),
                pair.theirs.reasoner.situation_after(theirs_too, &theirs),
            ));
            if !is_about_a_fluent || index + 1 < actions.len() {
                pair.ours.reasoner.progress(&mut ours, action)?;
                pair.theirs.reasoner.progress(&mut theirs, theirs_too)?;
            }
        }
        let situation = situations[actions.len()].0;
        Ok(Self { situation, ours, theirs, situations })
    }
}

impl Pair<'_> {
    pub(super) fn blame(&mut self, scene: Scene, first: Claim) -> Verdict {
        let (mut claim, mut seen) =
            (self.undeclared(&scene, first).unwrap_or(first), Set::from_iter([first.goal]));
        for _ in 0..MOST_DESCENTS {
            let Some(deeper) = self.deeper(&scene, claim, &mut seen) else { break };
            claim = deeper;
        }
        let mut verdict =
            if claim.holds { self.too_much(&scene, claim.goal) } else { self.too_little(&scene, claim.goal) };
        if claim.goal != first.goal {
            let state = if claim.holds { "holds only here" } else { "holds only there" };
            let cause = format!("{} {state}", self.spell(&scene, claim.goal));
            verdict.reason =
                Some(verdict.reason.map_or(cause.clone(), |reason| format!("{cause}; {reason}")));
        }
        verdict
    }

    /// Where Poss itself agrees, the action's declaration is what differs.
    fn undeclared(&mut self, scene: &Scene, claim: Claim) -> Option<Claim> {
        let (Symbol::POSS, &[action, _]) = self.ours.reasoner.terms().parts(claim.goal)? else { return None };
        let goal = self.ours.reasoner.theory.terms.compound(Symbol::PRIMITIVE_ACTION, &[action]);
        let is_declared = self.our_instances(scene, goal).map(|instances| !instances.is_empty());
        let agrees = self.disagreement(scene, claim.goal).is_none()
            && !self.theory.clauses(Functor::DECLARATION).is_empty();
        (agrees && is_declared == Some(claim.holds)).then_some(Claim { goal, ..claim })
    }

    fn deeper(&mut self, scene: &Scene, claim: Claim, seen: &mut Set<Term>) -> Option<Claim> {
        let is_own = !self.novel(self.ours.reasoner.terms().functor(claim.goal)?).is_empty();
        let calls = self.ours.reasoner.calls(claim.goal, &[&scene.ours]);
        calls.into_iter().take(MOST_CALLS).find_map(|call| {
            let functor =
                self.ours.reasoner.terms().functor(call).filter(|it| !self.estranged.contains(it))?;
            let deeper = self.disagreement(scene, call).filter(|deeper| !seen.contains(&deeper.goal))?;
            // Facts that the reference has too may be read another way by rules of our own.
            let may_be_at_fault = !is_own || !self.novel(functor).is_empty();
            (may_be_at_fault && seen.insert(deeper.goal)).then_some(deeper)
        })
    }

    /// An instance of the call that holds in only one of the two, if both define it.
    fn disagreement(&mut self, scene: &Scene, call: Term) -> Option<Claim> {
        let (ours, theirs) = (self.our_instances(scene, call)?, self.their_instances(scene, call)?);
        let claims = ours
            .iter()
            .map(|&goal| Claim { goal, holds: true })
            .chain(theirs.iter().map(|&goal| Claim { goal, holds: false }));
        let (ours, theirs): (Set<Term>, Set<Term>) =
            (ours.iter().copied().collect(), theirs.iter().copied().collect());
        claims
            .filter(|claim| !(ours.contains(&claim.goal) && theirs.contains(&claim.goal)))
            .take(MOST_CALLS)
            .find(|claim| {
                let other = if claim.holds {
                    self.their_instances(scene, claim.goal)
                } else {
                    self.our_instances(scene, claim.goal)
                };
                other.is_some_and(|instances| !instances.contains(&claim.goal))
            })
    }

    pub(super) fn our_instances(&mut self, scene: &Scene, goal: Term) -> Option<Vec<Term>> {
        self.ours.reasoner.instances(goal, &[&scene.ours]).ok()
    }

    fn their_instances(&mut self, scene: &Scene, goal: Term) -> Option<Vec<Term>> {
        let goal = self.exported(scene, goal);
        let (ours, theirs) = (&mut self.ours.reasoner, &mut self.theirs.reasoner);
        theirs.theory.rules.clauses(theirs.terms().functor(goal)?).first()?;
        let mut known = scene.situations.iter().map(|&(ours, theirs)| (theirs, ours)).collect();
        let instances = theirs.instances(goal, &[&scene.theirs]).ok()?;
        Some(
            instances
                .into_iter()
                .map(|it| ours.theory.terms.import(theirs.terms(), it, &mut known))
                .collect(),
        )
    }

    pub(super) fn exported(&mut self, scene: &Scene, term: Term) -> Term {
        let mut known = scene.situations.iter().copied().collect();
        self.theirs.reasoner.theory.terms.import(self.ours.reasoner.terms(), term, &mut known)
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
        let mut ours: Vec<_> = self
            .theory
            .clauses(functor)
            .iter()
            .map(|it| (text(it, self.theory.terms), it.span))
            .enumerate()
            .collect();
        ours.sort_by_key(|(index, (text, _))| their_texts.get(*index) != Some(text));
        let mut is_known =
            |text: &_| known.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        ours.iter().filter(|(_, (text, _))| !is_known(text)).map(|(_, (_, span))| *span).collect()
    }

    fn spell(&self, scene: &Scene, goal: Term) -> String {
        let is_long = |term: Term| term == scene.ours.situation() && scene.situations.len() > 1;
        Writer::spaced(self.ours.reasoner.terms(), &|term| is_long(term).then(|| "S".into())).term(goal)
    }
}

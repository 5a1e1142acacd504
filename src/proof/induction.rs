//! Proves by induction over actions that two domains agree on every well-formed instance.
//!
//! An instance is well formed if the reference's invariants hold at its start. The hypothesis is that both domains
//! have the same fluents now, and that those invariants hold which every action preserves.

use super::background;
use super::claim::Claim;
use super::domain::Domain;
use super::formula::{Guarded, LookUp, Moment};
use super::instantiation::{Satisfiability, decide, is_refuted_at_once};
use super::unfold::{Obstacle, Side, Unfolder, Unfolding};
use crate::hash::{Map, Set};
use crate::logic::{Functor, Term, Terms, distinct};
use crate::search::{Budget, Limit};
use crate::theory::ActionTheory;

const SIDES: [Side; 2] = [Side::Ours, Side::Reference];

/// A proof, or why there is none.
pub type Attempt = Result<(), Obstacle>;

/// What came of trying to prove one claim.
#[derive(Clone)]
pub struct Obligation {
    pub claim: Claim,
    pub attempt: Attempt,
    /// False for a fluent that our Poss and goal do not depend on.
    pub matters: bool,
}

/// A reference that comes with the program.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    /// Its predicate that says which atoms each instance gives our domain.
    pub interpretation: Functor,
}

pub struct Induction<'d> {
    pub(super) unfolder: Unfolder<'d>,
    pub(super) budget: &'d Budget<'d>,
    /// An action of each name and arity that either domain has, with symbolic objects for its arguments.
    pub(super) actions: Result<Vec<Term>, Obstacle>,
    /// The invariants of a built-in reference are proved once, by the tests.
    pub(super) is_built_in: bool,
    /// What may be assumed at the start, and now.
    pub(super) assumptions: [Vec<Guarded>; 2],
    pub(super) is_function: Map<(Moment, LookUp), bool>,
}

impl<'d> Induction<'d> {
    pub fn new(
        ours: &'d Domain,
        reference: &'d Domain,
        built_in: Option<BuiltIn>,
        budget: &'d Budget,
    ) -> Result<Self, Limit> {
        let mut unfolder = Unfolder::new(ours, reference, built_in.map(|it| it.interpretation));
        let actions = symbolic_actions(&mut unfolder);
        let is_built_in = built_in.is_some();
        let mut induction = Self {
            unfolder,
            budget,
            actions,
            is_built_in,
            assumptions: Default::default(),
            is_function: Map::default(),
        };
        induction.assume_invariants()?;
        Ok(induction)
    }

    /// The terms of both domains. Ours have the numbers that they have at home.
    pub fn terms(&self) -> &Terms {
        &self.unfolder.terms
    }

    /// Tries to prove each claim. The domains agree if all that matter are proved.
    pub fn agreement(&mut self) -> Result<Vec<Obligation>, Limit> {
        let ours = self.unfolder.domain(Side::Ours);
        let mut obligations = Vec::new();
        for action in self.actions.clone().unwrap_or_default() {
            let claim = self.poss_claim(action);
            obligations.push(Obligation { claim, attempt: self.prove_poss(action)?, matters: true });
        }
        if let Err(obstacle) = self.actions.clone() {
            obligations.push(Obligation {
                claim: Claim::Poss("any action".into()),
                attempt: Err(obstacle),
                matters: true,
            });
        }
        let used = ours.used_fluents();
        for &fluent in &ours.fluents {
            if self.unfolder.is_shared(fluent) {
                let claim = self.fluent_claim(Side::Ours, fluent);
                let attempt = self.prove_fluent(fluent, &[Side::Reference])?;
                obligations.push(Obligation { claim, attempt, matters: used.contains(&fluent) });
            }
        }
        if SIDES.iter().any(|&side| self.unfolder.domain(side).rules.has_goal()) {
            obligations.push(Obligation { claim: Claim::Goal, attempt: self.prove_goal()?, matters: true });
        }
        for (claim, obstacle) in self.unproved_call_modes()? {
            match obligations.iter_mut().find(|it| it.claim == claim) {
                Some(known) => known.attempt = known.attempt.clone().and(Err(obstacle)),
                None => obligations.push(Obligation { claim, attempt: Err(obstacle), matters: true }),
            }
        }
        Ok(obligations)
    }

    /// Whether a fluent is proved right after the actions that both domains allow. No story can then show it wrong.
    pub fn is_right_where_both_act(&mut self, claim: &Claim) -> Result<bool, Limit> {
        let Some(fluent) = self.fluent_of(claim) else { return Ok(false) };
        Ok(self.prove_fluent(fluent, &SIDES)?.is_ok())
    }

    /// Whether the goals agree, provided that the fluents do.
    pub fn proves_goal(&mut self) -> Result<bool, Limit> {
        Ok(self.prove_goal()?.is_ok() && self.unproved_call_modes()?.is_empty())
    }

    fn prove_goal(&mut self) -> Result<Attempt, Limit> {
        let violation = self.goal_differs(Moment::Now);
        self.prove_unsatisfiable(violation, Moment::Now, &[])
    }

    /// A formula that says that a claim fails at the start, or after one action from there.
    pub(super) fn violation_at_the_start(&mut self, claim: &Claim) -> Unfolding {
        let actions = self.actions.clone()?;
        if let Some(&action) = actions.iter().find(|&&action| self.poss_claim(action) == *claim) {
            return self.poss_matters(action, Moment::Start);
        }
        let Some(fluent) = self.fluent_of(claim) else { return self.goal_differs(Moment::Start) };
        let mut cases = vec![self.fluent_differs(fluent, Moment::Start, None)?];
        for action in actions {
            cases.push(self.effect_differs(fluent, Moment::Start, action, &SIDES)?);
        }
        Ok(Guarded::any(cases))
    }

    /// What holds in every well-formed instance at this moment.
    pub(super) fn assumptions(&mut self, moment: Moment) -> Vec<Guarded> {
        [background::axioms(&mut self.unfolder), self.assumptions[moment as usize].clone()].concat()
    }

    /// The look-ups in these formulas that the assumptions allow at most one answer. Knowing them saves many objects.
    pub(super) fn functions(&mut self, formulas: &[&Guarded], moment: Moment) -> Set<LookUp> {
        let mut look_ups = Vec::new();
        for formula in formulas {
            formula.walk(&mut |part| {
                if let Guarded::Exists(existential) = part
                    && !existential.variables.is_empty()
                {
                    look_ups.push((existential.look_up(), existential.guard.arguments.len()));
                }
            });
        }
        let mut functions = Set::default();
        for (look_up, arity) in look_ups {
            let key = (moment, look_up.clone());
            if !self.is_function.contains_key(&key) {
                let [one, other] =
                    [(); 2].map(|()| Vec::from_iter((0..arity).map(|_| self.unfolder.new_variable())));
                let has_two_answers = background::determined(look_up.0, &one, &other, &look_up.1).negated();
                let assumptions = self.assumptions(moment);
                let formulas: Vec<&Guarded> = [&has_two_answers].into_iter().chain(&assumptions).collect();
                self.is_function.insert(key.clone(), is_refuted_at_once(&formulas));
            }
            if self.is_function[&key] {
                functions.insert(look_up);
            }
        }
        functions
    }

    fn poss_claim(&self, action: Term) -> Claim {
        let terms = self.terms();
        Claim::Poss(terms.functor(action).map(|it| terms.show_functor(it)).unwrap_or_default())
    }

    pub(super) fn fluent_claim(&self, side: Side, fluent: Functor) -> Claim {
        Claim::Fluent(self.unfolder.domain(side).rules.terms.show_functor(fluent))
    }

    fn fluent_of(&self, claim: &Claim) -> Option<Functor> {
        let fluents = &self.unfolder.domain(Side::Ours).fluents;
        fluents.iter().copied().find(|&fluent| self.fluent_claim(Side::Ours, fluent) == *claim)
    }

    /// Proves that a formula is false in every well-formed instance in which the hypotheses hold.
    pub(super) fn prove_unsatisfiable(
        &mut self,
        violation: Unfolding,
        moment: Moment,
        hypotheses: &[Guarded],
    ) -> Result<Attempt, Limit> {
        let violation = match violation {
            Ok(violation) => violation,
            Err(obstacle) => return Ok(Err(obstacle)),
        };
        let assumptions = self.assumptions(moment);
        let formulas: Vec<&Guarded> =
            [&violation].into_iter().chain(hypotheses).chain(&assumptions).collect();
        let functions = self.functions(&formulas, moment);
        Ok(match decide(&formulas, &functions, None, self.budget)? {
            Satisfiability::Unsatisfiable => Ok(()),
            _ => Err(Obstacle::NO_PROOF),
        })
    }

    fn prove_poss(&mut self, action: Term) -> Result<Attempt, Limit> {
        let both = self.both(|it, side| it.possible(side, action, Moment::Now));
        let attempt = self.prove_unsatisfiable(
            both.map(|[ours, theirs]| ours.differs_from(&theirs)),
            Moment::Now,
            &[],
        )?;
        if !matches!(attempt, Err(Obstacle { construct: None, .. })) {
            return Ok(attempt);
        }
        let violation = self.poss_matters(action, Moment::Now);
        Ok(self.prove_unsatisfiable(violation, Moment::Now, &[])?.or(attempt))
    }

    /// `acting` are the domains whose Poss the action meets.
    fn prove_fluent(&mut self, fluent: Functor, acting: &[Side]) -> Result<Attempt, Limit> {
        let violation = self.fluent_differs(fluent, Moment::Start, None);
        let mut attempt = self.prove_unsatisfiable(violation, Moment::Start, &[])?;
        for action in self.actions.clone().unwrap_or_default() {
            if attempt.is_ok() {
                let violation = self.effect_differs(fluent, Moment::Now, action, acting);
                attempt = self.prove_unsatisfiable(violation, Moment::Now, &[])?;
            }
        }
        Ok(attempt.and(self.actions.clone().map(drop)))
    }

    fn both(
        &mut self,
        mut unfold: impl FnMut(&mut Self, Side) -> Unfolding,
    ) -> Result<[Guarded; 2], Obstacle> {
        Ok([unfold(self, Side::Ours)?, unfold(self, Side::Reference)?])
    }

    pub(super) fn possible(&mut self, side: Side, action: Term, moment: Moment) -> Unfolding {
        let situation = self.unfolder.situation(side, moment, None);
        let mut conditions = vec![self.unfolder.question(side, Functor::POSS, &[action, situation])?];
        if !self.unfolder.domain(side).rules.rules.clauses(Functor::DECLARATION).is_empty() {
            conditions.push(self.unfolder.question(side, Functor::DECLARATION, &[action])?);
        }
        Ok(Guarded::all(conditions))
    }

    /// The action is possible in only one domain, and changes something there.
    fn poss_matters(&mut self, action: Term, moment: Moment) -> Unfolding {
        let [ours, theirs] = self.both(|it, side| it.possible(side, action, moment))?;
        let mut cases = Vec::new();
        for (side, only_here) in
            [(Side::Ours, ours.without(&theirs)), (Side::Reference, theirs.without(&ours))]
        {
            let domain = self.unfolder.domain(side);
            let used = domain.used_fluents();
            let mut changes = Vec::new();
            for &fluent in &domain.fluents {
                let counts = match side {
                    Side::Ours => used.contains(&fluent) || self.unfolder.is_shared(fluent),
                    Side::Reference => used.contains(&fluent) || !self.is_built_in,
                };
                if counts {
                    let objects = self.unfolder.objects(fluent.1 - 1);
                    let before = self.holds(side, fluent, &objects, moment, None)?;
                    changes.push(before.differs_from(&self.holds(
                        side,
                        fluent,
                        &objects,
                        moment,
                        Some(action),
                    )?));
                }
            }
            cases.push(Guarded::all([only_here, Guarded::any(changes)]));
        }
        Ok(Guarded::any(cases))
    }

    fn holds(
        &mut self,
        side: Side,
        fluent: Functor,
        objects: &[Term],
        moment: Moment,
        action: Option<Term>,
    ) -> Unfolding {
        let situation = self.unfolder.situation(side, moment, action);
        self.unfolder.question(side, fluent, &[objects, &[situation]].concat())
    }

    fn fluent_differs(&mut self, fluent: Functor, moment: Moment, action: Option<Term>) -> Unfolding {
        let counterpart = self.unfolder.counterpart(fluent).ok_or(Obstacle::NO_PROOF)?;
        let objects = self.unfolder.objects(fluent.1 - 1);
        let ours = self.holds(Side::Ours, fluent, &objects, moment, action)?;
        Ok(ours.differs_from(&self.holds(Side::Reference, counterpart, &objects, moment, action)?))
    }

    fn effect_differs(
        &mut self,
        fluent: Functor,
        moment: Moment,
        action: Term,
        acting: &[Side],
    ) -> Unfolding {
        let mut conditions =
            acting.iter().map(|&side| self.possible(side, action, moment)).collect::<Result<Vec<_>, _>>()?;
        if !conditions.iter().any(Guarded::is_false) {
            conditions.push(self.fluent_differs(fluent, moment, Some(action))?);
        }
        Ok(Guarded::all(conditions))
    }

    fn goal_differs(&mut self, moment: Moment) -> Unfolding {
        let [ours, theirs] = self.both(|it, side| {
            let situation = it.unfolder.situation(side, moment, None);
            it.unfolder.question(side, Functor::GOAL, &[situation])
        })?;
        Ok(ours.differs_from(&theirs))
    }
}

fn symbolic_actions(unfolder: &mut Unfolder) -> Result<Vec<Term>, Obstacle> {
    let mut schemas = Vec::new();
    for side in SIDES {
        let theory = ActionTheory::new(&unfolder.domain(side).rules);
        let declarations = theory.clauses(Functor::DECLARATION).iter();
        let declared: Option<Vec<Functor>> =
            declarations.map(|clause| theory.terms.functor(theory.terms.arguments(clause.head)[0])).collect();
        let own = theory.actions().or(declared.filter(|declared| !declared.is_empty()));
        let place = theory.first_span(Functor::POSS).map(|span| (side, span));
        let own = own.ok_or(Obstacle { place, ..Obstacle::of("a Poss axiom that names no action") })?;
        schemas.extend(own.into_iter().map(|schema| unfolder.import_functor(side, schema)));
    }
    let action = |Functor(name, arity): Functor| {
        let arguments = unfolder.objects(arity);
        unfolder.terms.compound(name, &arguments)
    };
    Ok(distinct(schemas).into_iter().map(action).collect())
}
